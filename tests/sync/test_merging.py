"""Two machines change one vault."""

import os
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.core.requests import Forget, ListHistory, Undo
from cardkeep.notes.names import original_of
from cardkeep.sync.git.failures import Blocked
from cardkeep.sync.git.texts import copy_path, merge_log
from tests.support.systems import needs_modes, needs_shell
from tests.sync.passes import edit_while_merging, settle


def test_a_card_saved_here_is_found_there(desk, laptop):
    path = desk.agent().save(title="发布流程", content="先跑测试，再打标签。")["path"]
    assert desk.sync().sent == 1

    assert laptop.sync().received == [path]

    assert laptop.agent().found("打标签") == [path]
    assert laptop.git("status", "--porcelain") == desk.git("status", "--porcelain") == ""


def test_subjects_say_what_was_recorded(desk):
    desk.set(language="zh_CN")
    desk.write("Hand.md", "typed\n")

    def subject():
        desk.sync()
        return desk.git("log", "-1", "--format=%s")

    assert subject() == "memory: 自动同步"
    path = desk.agent().save(title="Tea", content="Green.")["path"]
    assert subject() == f"memory: 写入 {path}"
    desk.agent().save(title="Tea", content="Black.")
    desk.restart()
    assert subject() == f"memory: 追加 {path}"
    for title in ("Tea", "Coffee", "Tea"):
        desk.agent().update(title="Plan", mode="append", content=title)
        desk.agent().save(title=title, content=f"More on {title}.")
    assert subject() == "memory: 追加 Plan.md 等 3 篇"
    desk.person(Forget("Tea", confirm=True))
    assert subject() == f"memory: 删除 {path}"


def test_a_pass_with_nothing_to_do_commits_nothing(desk):
    head = desk.git("rev-parse", "HEAD")
    desk.write(".cardkeep-7-0.tmp", "half a note")

    assert desk.sync().sent == 0
    assert desk.git("rev-parse", "HEAD") == head


def test_edits_to_different_lines_on_different_days_merge(desk, laptop):
    note = "---\nupdated: {}\n---\n\n{}\n\ntwo\n\n{}\n".format
    desk.write("Plan.md", note("2026-01-01", "one", "three"))
    settle(desk, laptop)
    desk.write("Plan.md", note("2026-01-03", "ONE", "three"))
    laptop.write("Plan.md", note("2026-01-02", "one", "THREE"))

    settle(desk, laptop)

    assert desk.files() == laptop.files() == {"Plan.md": note("2026-01-03", "ONE", "THREE")}


@pytest.mark.parametrize(
    ("name", "base", "here", "there"),
    [
        ("Plan.md", "one\n", "mine\n", "theirs\n"),
        ("新 [*].txt", None, "mine\n", "theirs\n"),
        ("photo.png", "\0a\n\nb\n\nc", "\0A\n\nb\n\nc", "\0a\n\nb\n\nC"),
        ("Keys.md", *(f"---\na: 1\n{key}---\n" for key in ("", "k: x\n", "k: y\n"))),
    ],
)
def test_in_a_conflict_the_other_version_becomes_a_copy(desk, laptop, name, base, here, there):
    if base:
        desk.write(name, base)
        settle(desk, laptop)
    desk.write(name, there)
    desk.sync()
    laptop.write(name, here)

    [copy] = laptop.sync().conflicts

    assert original_of(copy) == name
    assert (laptop.text(name), laptop.text(copy)) == (here, there)
    desk.sync()
    assert desk.files() == laptop.files()


@pytest.mark.parametrize("renamer_first", [True, False])
def test_an_edit_follows_a_rename(desk, laptop, renamer_first):
    desk.agent().update(title="Plan", mode="rename", newTitle="Roadmap")
    laptop.write("Plan.md", "one\n\ntwo\n\nthree\n\nfour\n")

    settle(*((desk, laptop) if renamer_first else (laptop, desk)))

    assert list(laptop.files()) == ["Roadmap.md"]
    assert laptop.text("Roadmap.md").endswith("three\n\nfour\n")


def test_a_copy_is_named_after_the_device_that_it_came_from(desk, laptop, monkeypatch):
    for machine, device in ((desk, "Study PC.local"), (laptop, "travel")):
        monkeypatch.setattr("platform.node", lambda device=device: device)
        machine.write("Plan.md", device)
        machine.sync()

    [copy] = laptop.copies()
    assert re.fullmatch(r"Plan \(Conflicted copy Study-PC \d{12}\)\.md", copy)


def test_an_edit_keeps_a_card_that_was_forgotten_elsewhere_and_joins_no_other(desk, laptop):
    desk.agent().save(title="Port A", content="Use 80.")
    settle(desk, laptop)
    desk.person(Forget("Port A", confirm=True))
    desk.agent().save(title="Port B", content="Use 81.")
    laptop.agent().save(title="Port A", content="Behind the proxy.")

    settle(desk, laptop)

    assert desk.agent().found("proxy") == ["03-Knowledge/Port A.md"]


def test_a_deletion_arrives_and_can_be_undone(desk, laptop):
    desk.write("old/deep/Note.md", "text\n")
    settle(desk, laptop)
    (desk.vault / "old/deep/Note.md").unlink()
    settle(desk, laptop)
    assert not (laptop.vault / "old").exists()
    assert laptop.person(ListHistory())[0].client == "sync"

    laptop.person(Undo())

    assert laptop.text("old/deep/Note.md") == "text\n"


@pytest.mark.parametrize(
    ("command", "note", "copies"),
    [
        ("echo four >> Plan.md", "ONE\n\ntwo\n\nthree\nfour\n", []),
        ("echo mine > Plan.md", "mine\n", ["ONE\n\ntwo\n\nthree\n"]),
        ("rm Plan.md", "ONE\n\ntwo\n\nthree\n", []),
    ],
)
@needs_shell
def test_a_hand_edit_during_the_merge_is_kept(desk, laptop, tmp_path, command, note, copies):
    desk.write("Plan.md", "ONE\n\ntwo\n\nthree\n")
    desk.sync()
    edit_while_merging(laptop, tmp_path, command)

    laptop.sync()
    desk.sync()

    assert (tmp_path / "edited").exists()
    assert (desk.text("Plan.md"), list(desk.copies().values())) == (note, copies)


def test_a_push_that_is_overtaken_merges_again(desk, laptop):
    desk.write("Desk.md", "desk\n")
    desk.git("add", ".")
    desk.git("commit", "-m", "desk")
    laptop.hook("pre-push", f"unset GIT_DIR; git -C {desk.top} push --quiet origin main")
    laptop.write("Laptop.md", "laptop\n")

    assert laptop.sync().received == ["Desk.md"]
    assert desk.sync().received == ["Laptop.md"]


def test_converted_line_ends_are_no_conflict(desk, laptop):
    laptop.git("config", "core.autocrlf", "true")
    laptop.write("Crlf.md", "a\r\nb\r\n")
    desk.write("Plan.md", "ONE\n")

    settle(desk, laptop)

    assert (desk.text("Crlf.md"), laptop.text("Plan.md")) == ("a\nb\n", "ONE\r\n")
    assert not laptop.copies()


def test_the_repositorys_filters_apply_both_ways(desk, laptop):
    for machine in (desk, laptop):
        for direction in ("clean", "smudge"):
            machine.git("config", f"filter.rot.{direction}", "tr a-z n-za-m")
    desk.write(".gitattributes", "diary/* filter=rot\n")
    settle(desk, laptop)
    desk.write("diary/Monday.md", "rain\n")

    settle(desk, laptop)

    assert desk.git("show", "origin/main:diary/Monday.md") == "enva"
    assert laptop.text("diary/Monday.md") == "rain\n"


@needs_modes
def test_links_modes_and_odd_names_arrive_and_ignored_files_do_not(desk, laptop):
    desk.write("run.sh", "true\n").chmod(0o755)
    (desk.vault / "link.md").symlink_to("Plan.md")
    desk.write(".gitignore", "*.log\n")
    desk.write("debug.log", "noise")
    names = ["-a b\n'c\".md", ":(top)x.md", "Cafe\u0301.md"]
    for name in names:
        desk.write(name, name)

    settle(desk, laptop)

    assert os.access(laptop.vault / "run.sh", os.X_OK)
    assert os.readlink(laptop.vault / "link.md") == "Plan.md"
    assert [laptop.text(name) for name in names] == names
    assert "debug.log" not in laptop.files()
    assert laptop.git("status", "--porcelain") == ""


def test_clones_of_an_empty_remote_meet(machine):
    one, two = machine("one"), machine("two")
    assert one.sync().sent == 0
    one.write("One.md", "1\n")
    two.write("Two.md", "2\n")

    settle(one, two)

    assert one.files() == two.files() == {"One.md": "1\n", "Two.md": "2\n"}


def test_a_file_against_a_folder_waits_for_a_rename(desk, laptop):
    desk.write("ideas/One.md", "1\n")
    desk.sync()
    laptop.write("ideas", "2\n")
    with pytest.raises(Blocked, match="folder at ideas"):
        laptop.sync()

    (laptop.vault / "ideas").rename(laptop.vault / "Two.md")
    settle(laptop, desk)

    assert {"ideas/One.md", "Two.md"} < desk.files().keys()


def test_generated_files_are_merged_and_then_rest(desk, laptop):
    desk.use("indexed")
    settle(desk, laptop)
    desk.agent().write(path="work/From desk.md", text="Desk text.")
    laptop.agent().write(path="life/From laptop.md", text="Laptop text.")
    laptop.write("MEMORY.md", laptop.text("MEMORY.md") + "\nA line by hand.\n")

    settle(desk, laptop, desk)

    assert not desk.copies()
    for name in ("INDEX.md", "CHANGELOG.md", "MEMORY.md"):
        assert "From desk" in desk.text(name)
        assert "From laptop" in desk.text(name)
        assert desk.text(name).endswith(laptop.text(name)[-90:])
    assert desk.text("INDEX.md") == laptop.text("INDEX.md")
    assert desk.text("MEMORY.md").endswith("A line by hand.\n")
    # Only the desk has the credential note, so the two would count differently.
    assert [machine.sync().sent for machine in (desk, laptop, desk)] == [0, 0, 0]


def test_a_hand_written_index_is_a_note_like_any_other(desk, laptop):
    for machine, text in ((desk, "# Desk\n"), (laptop, "# Laptop\n")):
        machine.set(layout="indexed")
        machine.write("INDEX.md", text)
        machine.sync()

    assert laptop.text("INDEX.md") == "# Desk\n\n# Laptop\n"


ENTRIES = st.integers(0, 30).map(lambda n: f"- 2026-01-01 10:{n // 2:02} `{n}.md` 写入".encode())


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(ENTRIES), st.sets(ENTRIES), st.sets(ENTRIES))
def test_a_merged_changelog_has_what_was_added_and_not_what_was_erased(base, ours, theirs):
    logs = (b"\n".join([b"# log", b"", *sorted(side), b""]) for side in (base, ours, theirs))

    heading, _, *lines = merge_log(*logs).splitlines()

    assert heading == b"# log"
    assert Counter(lines) == Counter((ours & theirs) | ((ours | theirs) - base))
    assert [line[:18] for line in lines] == sorted(line[:18] for line in lines)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(), st.sampled_from(["Plan", "长" * 83, "v1.2 (draft)"]))
def test_a_copy_is_recognised_whatever_the_device_is_called(device, stem):
    first = copy_path(f"a/{stem}.md", device, lambda path: False)
    second = copy_path(f"a/{stem}.md", device, lambda path: path == first)

    assert first != second
    for copy in (first, second):
        assert f"a/{stem}".startswith(original_of(copy).removesuffix(".md"))
        assert len(copy.encode()) < 255


def test_an_edit_follows_a_note_to_an_extension_in_capitals(desk, laptop):
    desk.write("Roadmap.MD", desk.text("Plan.md"))
    (desk.vault / "Plan.md").unlink()
    laptop.write("Plan.md", "one\n\ntwo\n\nthree\n\nfour\n")

    settle(desk, laptop)

    assert laptop.text("Roadmap.MD") == "one\n\ntwo\n\nthree\n\nfour\n"
    assert not (laptop.vault / "Plan.md").exists()


def test_a_conflict_leaves_the_persons_stash_alone(desk, laptop):
    laptop.write("Plan.md", "stashed\n")
    laptop.git("stash")
    stash = laptop.git("rev-parse", "stash")
    for machine, text in ((desk, "theirs\n"), (laptop, "mine\n")):
        machine.write("Plan.md", text)
        machine.sync()

    assert len(laptop.copies()) == 1
    assert laptop.git("rev-parse", "stash") == stash
