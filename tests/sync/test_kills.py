"""A pass is killed, and the next one completes it."""

import itertools
import random
import re
import shutil

import pytest

from cardkeep.core.requests import Forget, Save, Update
from cardkeep.sync.git.failures import Locked, Offline
from tests.support.sizes import size
from tests.support.systems import needs_signals
from tests.sync.machines import everything_in, git

pytestmark = needs_signals

TOKEN = re.compile(r"edit\d+x")


@pytest.mark.timeout(1200)
def test_a_kill_at_any_step_ends_as_if_there_had_been_none(desk, laptop, remote, tmp_path):
    for name in ("Gone", "Moved", "Clash"):
        desk.write(f"{name}.md", f"{name}\n")
    desk.sync()
    laptop.sync()
    desk.write("Plan.md", "ONE\n\ntwo\n\nthree\n")
    desk.write("Clash.md", "theirs\n")
    desk.write("new/Theirs.md", "new\n")
    (desk.vault / "Gone.md").unlink()
    (desk.vault / "Moved.md").rename(desk.vault / "new/Moved.md")
    desk.sync()
    laptop.write("Plan.md", "one\n\ntwo\n\nTHREE\n")
    laptop.write("Clash.md", "mine\n")
    laptop.restart()
    folders = (remote, laptop.vault.parent)
    saved = [shutil.copytree(folder, tmp_path / "saved" / folder.name) for folder in folders]

    for moment in itertools.count(0, size(11, full=1)):
        killed = laptop.sync_until_killed(moment)
        assert not any("<<<<" in text for text in laptop.files().values())
        with (laptop.vault / "Plan.md").open("a") as note:
            note.write("after\n")
        laptop.sync()

        files = laptop.files()
        assert [files.pop(copy) for copy in laptop.copies()] == ["theirs\n"], moment
        assert files == {
            "Plan.md": "ONE\n\ntwo\n\nTHREE\nafter\n",
            "Clash.md": "mine\n",
            "new/Theirs.md": "new\n",
            "new/Moved.md": "Moved\n",
        }, moment
        assert laptop.git("status", "--short", "--branch") == "## main...origin/main", moment
        assert not list((laptop.top / ".git").rglob("*.lock")), moment
        if not killed:
            break
        laptop.restart()
        for folder, copy in zip(folders, saved, strict=True):
            shutil.rmtree(folder)
            shutil.copytree(copy, folder)
    assert moment > 100


@pytest.mark.parametrize("ref", ["refs/heads/main", "refs/remotes/origin/main"])
def test_locks_of_a_git_that_died_with_the_pass_are_cleared(desk, laptop, ref):
    desk.write("Theirs.md", "theirs\n")
    desk.sync()
    hook = laptop.hook("reference-transaction", f"! grep -q {ref} || kill -9 $CARDKEEP_PID $PPID")
    assert laptop.sync_until_killed(None)
    assert (laptop.top / ".git" / f"{ref}.lock").exists()
    hook.unlink()

    laptop.sync()

    assert laptop.text("Theirs.md") == "theirs\n"
    assert laptop.git("status", "--short", "--branch") == "## main...origin/main"


def test_the_persons_lock_after_a_kill_is_not_taken_for_ours(desk):
    desk.write("New.md", "new\n")
    desk.hook("pre-push", "kill -9 $CARDKEEP_PID $PPID")
    assert desk.sync_until_killed(None)
    (desk.top / ".git/index.lock").touch()

    with pytest.raises(Locked):
        desk.sync()


def act(machine, rng, token):
    """One thing that a person or an agent does. True if it wrote the token in an ordinary note."""
    machine.rescan()
    machine.open_vault.indexer.wait_until_current(60)
    entries = machine.open_vault.catalog.entries()
    cards = sorted(entry.path for entry in entries if entry.is_live and not entry.credential)
    kinds = ["save", "append", "hand", "rename", "forget", "credential"]
    [kind] = rng.choices(kinds, [5, 5, 5, 2, 2, 1]) if cards else ["save"]
    title = f"Topic {rng.randrange(25)}"
    if kind == "save":
        taken = [path for path in cards if path.endswith(f"/{title}.md")]
        machine.person(Save(f"{title} {token[4:]}" if taken else title, f"Saved {token}."))
    elif kind == "append":
        machine.person(Update(rng.choice(cards), mode="append", content=f"Added {token}."))
    elif kind == "hand":
        path = rng.choice(cards)
        head, fence, body = machine.text(path).rpartition("---\n")
        lines = body.splitlines(keepends=True)
        lines.insert(rng.randint(0, len(lines)), f"Typed {token}.\n")
        machine.write(path, head + fence + "".join(lines))
    elif kind == "rename":
        machine.person(Update(rng.choice(cards), mode="rename", new_title=f"Name {token[4:]}"))
    elif kind == "forget":
        machine.person(Forget(rng.choice(cards), confirm=True))
    elif rng.random() < 0.5:
        machine.write(f"me/credentials/Login {token[4:]}.md", "planted-password\n")
    else:
        machine.write(f"me/Key {token[4:]}.md", "---\ntype: credential\n---\nplanted-password\n")
    return kind in ("save", "append", "hand")


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_three_clones_converge_through_offline_spells_and_kills(machine, desk, remote, layout):
    rng = random.Random(layout)
    clones = [desk, machine("laptop"), machine("server")]
    for clone in clones:
        clone.set(layout=layout)
        clone.write("Plan.md", "put aside\n")
        clone.git("stash")
    stashes = [clone.git("stash", "list", "--format=%H") for clone in clones]
    offline, written, kills, failures = set(), set(), 0, 0

    for number in range(size(45, full=300)):
        clone, token = rng.choice(clones), f"edit{number}x"
        if act(clone, rng, token):
            written.add(token)
        if rng.random() < (0.3 if clone in offline else 0.1):
            offline ^= {clone}
            clone.git("remote", "set-url", "origin", f"{remote}{'-away' * (clone in offline)}")
        if rng.random() < 0.5:
            continue
        if clone in offline:
            with pytest.raises(Offline):
                clone.sync()
            failures += 1
        elif rng.random() < 0.4:
            kills += clone.sync_until_killed(rng.randrange(130))
        else:
            clone.sync()
        assert not any("<<<<<<<" in text for text in clone.files().values())

    for clone in clones * 3:
        clone.git("remote", "set-url", "origin", str(remote))
        clone.sync()

    shared = [{p: t for p, t in c.files().items() if "planted-password" not in t} for c in clones]
    print(f"{len(written)} edits, {kills} kills, {failures} offline, {len(desk.copies())} copies")
    assert kills
    assert failures
    assert shared[0] == shared[1] == shared[2]
    assert {clone.git("rev-parse", "HEAD") for clone in clones} == {
        git(remote, "rev-parse", "main")
    }
    notes = (
        text for path, text in shared[0].items() if "/" in path or path.startswith(("Plan", "Name"))
    )
    assert set(TOKEN.findall("".join(notes))) == written
    assert [clone.git("stash", "list", "--format=%H") for clone in clones] == stashes
    assert any(clone.syncer.result.kept_back for clone in clones)
    for repository in (remote, *(clone.top for clone in clones)):
        assert not re.search("planted-password|<<<<<<<|cardkeep-", everything_in(repository))
