"""A merge sends no text that git would have encrypted or ignored."""

import shutil

import pytest

from cardkeep.sync.git.failures import Blocked
from tests.support.systems import needs_shell
from tests.sync.machines import everything_in
from tests.sync.passes import settle

pytestmark = needs_shell

DIARY = "Diary.md"
DAY = "Daily/Monday.md"


@pytest.fixture(params=["base64", "git-crypt", "lfs"])
def hiding(request, desk, laptop, tmp_path):
    """Both machines store the diary, and no other name, through a filter."""
    name = request.param
    if not shutil.which("git-lfs" if name == "lfs" else name):
        pytest.skip(f"{name} is not installed")
    if name == "git-crypt":
        desk.git("crypt", "init")
        desk.git("crypt", "export-key", tmp_path / "key")
        laptop.git("crypt", "unlock", tmp_path / "key")
    for machine in (desk, laptop):
        if name == "lfs":
            machine.git("lfs", "install", "--local")
        elif name == "base64":
            machine.git("config", "filter.base64.clean", "base64")
            machine.git("config", "filter.base64.smudge", "base64 -d")
    desk.write(".gitattributes", f"/{DIARY} filter={name}\n")
    desk.write(DIARY, "walrus one\n\nwalrus two\n")
    settle(desk, laptop)
    return name


def test_a_filtered_note_merges_as_its_text_and_is_stored_filtered(desk, laptop, remote, hiding):
    desk.write(DIARY, "walrus ONE\n\nwalrus two\n\ndesk\n")
    laptop.write(DIARY, "walrus one\n\nwalrus two\n\nlaptop\n")
    settle(desk, laptop)
    assert desk.text(DIARY) == laptop.text(DIARY) == "walrus ONE\n\nwalrus two\n\ndesk\n\nlaptop\n"
    assert "walrus" not in everything_in(remote)

    desk.write(DIARY, "walrus here\n")
    laptop.write(DIARY, "walrus there\n")
    settle(desk, laptop)

    assert (laptop.text(DIARY), *laptop.copies().values()) == ("walrus there\n", "walrus here\n")
    assert hiding == "lfs" or "walrus" not in everything_in(remote) + everything_in(laptop.top)


def test_a_filters_rule_need_not_be_committed(machine, remote):
    one, two = machine("one", inside=True), machine("two", inside=True)
    for each in (one, two):
        each.git("config", "filter.hide.clean", "base64")
        each.git("config", "filter.hide.smudge", "base64 -d")
        (each.top / ".gitattributes").write_text("*.md filter=hide\n")
    one.write(DIARY, "A walrus.\n")
    two.write(DIARY, "Another walrus.\n")

    settle(one, two)

    assert one.text(DIARY) == two.text(DIARY) == "A walrus.\n\nAnother walrus.\n"
    assert "walrus" not in everything_in(remote)


def test_an_ignored_file_takes_in_what_arrives_and_gives_nothing(desk, laptop, remote):
    (laptop.top / ".git/info/exclude").write_text("Daily/\n")
    laptop.write(DAY, "A private walrus.\n")
    laptop.write("Daily/photo.png", "\0walrus")
    desk.write(DAY, "Shared text.\n")
    desk.write("Daily/photo.png", "\0shared")
    settle(desk, laptop)
    assert laptop.text(DAY) == "Shared text.\n\nA private walrus.\n"
    assert (laptop.text("Daily/photo.png"), *laptop.copies().values()) == ("\0walrus", "\0shared")

    desk.write(DAY, "Shared words.\n")
    laptop.write(DAY, laptop.text(DAY) + "\nA second walrus.\n")
    laptop.write("Other.md", "So that there is a merge.\n")
    settle(desk, laptop)
    laptop.git("add", "--all")

    assert laptop.text(DAY) == "Shared words.\n\nA private walrus.\n\nA second walrus.\n"
    assert desk.text(DAY) == "Shared words.\n"
    assert "walrus" not in everything_in(remote) + everything_in(laptop.top)


def test_the_changelog_does_not_quote_such_a_file(desk, laptop, remote):
    path = "life/Monday.md"
    (laptop.top / ".git/info/exclude").write_text("life/\n")
    laptop.set(layout="indexed")
    laptop.write(path, "Private.\n")
    desk.write(path, "Shared.\n")
    settle(desk, laptop)

    laptop.agent().write(path=path, text="A walrus.", append=True)
    laptop.sync()

    assert "walrus" in laptop.text("CHANGELOG.md")
    assert "walrus" not in everything_in(remote)


def test_a_copy_whose_name_would_hide_its_origin_is_not_made(desk, laptop, remote):
    name = "n" * 240 + ".md"
    for machine in (desk, laptop):
        machine.git("config", "filter.hide.clean", "base64")
        machine.git("config", "filter.hide.smudge", "base64 -d")
    desk.write(".gitattributes", f"{name} filter=hide\n")
    desk.write(name, "walrus\n")
    settle(desk, laptop)
    desk.write(name, "walrus here\n")
    laptop.write(name, "walrus there\n")
    desk.sync()

    with pytest.raises(Blocked, match="shorter name"):
        laptop.sync()

    assert "walrus" not in everything_in(remote)


def test_a_filter_that_another_machine_drops_uncovers_nothing_unasked(desk, laptop, remote):
    for each in (desk, laptop):
        each.git("config", "filter.hide.clean", "base64")
        each.git("config", "filter.hide.smudge", "base64 -d")
    desk.write(".gitattributes", "*.md filter=hide\n")
    settle(desk, laptop)
    laptop.write(DIARY, "A walrus.\n")
    laptop.sync()
    desk.write(".gitattributes", "")
    settle(desk, laptop)
    laptop.write(DIARY, "Another walrus.\n")

    assert DIARY in laptop.sync().uncovered
    assert "walrus" not in everything_in(remote)
