"""Two machines with the real git-crypt and the real Git LFS."""

import random
import shutil
import subprocess

import pytest

from cardkeep.core.requests import Decide, Forget, ListApprovals, Save
from cardkeep.sync.git.failures import FilterFailed
from tests.sync.machines import everything_in, git

KEY = "s" + "k-proj-Zq7Lm2Xc9Vb4Nn8Kd3Fs6Hj1Tw5Ry0PaQe4U"
DIARY = "diary/Monday.md"


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def crypt(machine, *arguments):
    subprocess.run(["git-crypt", *arguments], cwd=machine.top, check=True, capture_output=True)


def settle(*machines):
    for machine in (*machines, machines[0]):
        machine.sync()


@pytest.fixture
def locked(desk, machine):
    """A second clone, which lacks the key to the first one's diary."""
    needs("git-crypt")
    crypt(desk, "init")
    desk.write(".gitattributes", "diary/** filter=git-crypt diff=git-crypt\n")
    desk.write(DIARY, f"walrus {KEY}\n")
    assert desk.sync().held == []
    return machine("laptop")


@pytest.fixture
def unlocked(desk, locked, tmp_path):
    crypt(desk, "export-key", tmp_path / "key")
    crypt(locked, "unlock", tmp_path / "key")
    locked.rescan()
    return locked


def test_appends_on_both_machines_to_an_encrypted_card_are_joined(desk, unlocked, remote):
    path = desk.person(Save("Health", "About the walrus.", kind="diary")).path
    desk.write(".gitattributes", desk.text(".gitattributes") + f"{path} filter=git-crypt\n")
    settle(desk, unlocked)
    desk.agent().save(title="Health", content="The aardvark is well.")
    unlocked.agent().save(title="Health", content="The buffalo is ill.")

    settle(desk, unlocked)

    assert desk.files() == unlocked.files()
    assert not desk.copies()
    assert all(word in desk.text(path) for word in ("walrus", "aardvark", "buffalo"))
    assert not [w for w in (KEY, "walrus", "aardvark", "buffalo") if w in everything_in(remote)]
    assert desk.git("status", "--short") == unlocked.git("status", "--short") == ""


def test_no_copy_or_quote_of_an_encrypted_note_goes_in_the_clear(desk, unlocked, remote):
    desk.write(".gitattributes", desk.text(".gitattributes") + "Solo.md filter=git-crypt\n")
    desk.write("Solo.md", "walrus\n")
    desk.set(layout="indexed")
    desk.agent().write(path="life/Solo.md", text="The walrus again.")
    settle(desk, unlocked)
    desk.write("Solo.md", "walrus here\n")
    unlocked.write("Solo.md", "walrus there\n")
    desk.person(Forget(DIARY, confirm=True))

    settle(desk, unlocked)

    assert "walrus" in desk.text("CHANGELOG.md")
    assert {"walrus here\n", "walrus there\n"} <= set(unlocked.files().values())
    assert "walrus" not in everything_in(remote)


def test_a_secret_that_is_moved_out_of_encryption_is_new(desk, locked):
    (desk.vault / DIARY).rename(desk.vault / "Monday.md")

    assert desk.sync().held == ["Monday.md"]


def test_a_locked_clone_syncs_the_rest_and_sends_nothing_in_the_clear(desk, locked, remote):
    locked.write("Open.md", "open\n")
    desk.write(DIARY, "walrus again\n")
    settle(desk, locked)
    assert desk.text("Open.md") == "open\n"
    locked.write("diary/Tuesday.md", "walrus\n")

    with pytest.raises(FilterFailed, match=r"Tuesday\.md .* git-crypt unlock"):
        locked.sync()
    locked.git("add", "--all")
    locked.git("commit", "--message", "by hand")
    with pytest.raises(FilterFailed, match=r"Tuesday\.md in the clear"):
        locked.sync()

    assert "walrus" not in everything_in(remote)


def test_a_missing_git_crypt_is_named(desk, locked, remote):
    desk.git("config", "filter.git-crypt.clean", '"/moved/git-crypt" clean')
    desk.write(DIARY, "walrus again\n")

    with pytest.raises(FilterFailed, match="git-crypt"):
        desk.sync()

    assert "walrus" not in everything_in(remote)


def test_files_in_git_lfs_arrive_merge_and_are_checked(desk, laptop, remote):
    needs("git-lfs")
    for machine in (desk, laptop):
        machine.git("remote", "set-url", "origin", remote.as_uri())
        machine.git("lfs", "install", "--local")
    desk.git("lfs", "track", "*.pdf", "*.txt", "Long.md")
    paper = random.Random(1).randbytes(200_000)
    desk.write("Paper.pdf", paper)
    desk.write("Long.md", "one\n\ntwo\n\nthree\n")
    desk.write("key.txt", KEY)

    def uploaded():
        return [file.read_bytes() for file in (remote / "lfs").rglob("*") if file.is_file()]

    assert desk.sync().held == ["key.txt"]
    laptop.sync()

    assert (laptop.vault / "Paper.pdf").read_bytes() == paper
    assert git(remote, "show", "main:Paper.pdf").startswith("version https://git-lfs")
    assert paper in uploaded()
    assert KEY.encode() not in uploaded()
    desk.person(Decide(desk.person(ListApprovals())[0].id, True))
    desk.write("Long.md", "ONE\n\ntwo\n\nthree\n")
    laptop.write("Long.md", "one\n\ntwo\n\nTHREE\n")
    settle(desk, laptop)
    assert desk.text("Long.md") == laptop.text("Long.md") == "ONE\n\ntwo\n\nTHREE\n"
    laptop.write("key.txt", f"{KEY}\nmore\n")
    assert laptop.sync().held == []
    assert laptop.git("status", "--short") == ""
