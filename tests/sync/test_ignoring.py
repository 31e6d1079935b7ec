"""The text of a file that git ignores on a machine stays there, whatever becomes of the file."""

import pytest

from cardkeep.core.requests import Forget, Sync
from tests.sync.machines import everything_in, git
from tests.sync.passes import settle

DAY = "Daily/Monday.md"


def ignore(machine, rule):
    (machine.top / ".git/info/exclude").write_text(f"{rule}\n")


def test_edits_to_a_file_that_arrived_in_an_ignored_folder_stay(desk, laptop, remote):
    ignore(laptop, "/Daily/")
    desk.write(DAY, "Shared.\n")
    desk.write("Daily/Other.md", "Other.\n")
    settle(desk, laptop)
    laptop.write(DAY, "Shared.\n\nA walrus.\n")
    (laptop.vault / "Daily/Other.md").rename(laptop.vault / "Daily/Renamed.md")
    desk.write(DAY, "First.\n\nShared.\n")

    settle(desk, laptop)

    assert laptop.text(DAY) == "First.\n\nShared.\n\nA walrus.\n"
    assert laptop.sync().ignored == [DAY, "Daily/Other.md"]
    assert "walrus" not in everything_in(remote)
    assert desk.text("Daily/Other.md") == "Other.\n"
    ignore(laptop, "")
    assert laptop.sync().ignored == []
    assert "walrus" in git(remote, "show", f"main:{DAY}")


def test_a_folder_that_became_a_link_hides_no_rule(desk, remote, tmp_path):
    desk.write("A/Note.md", "note\n")
    desk.sync()
    (desk.vault / "A").rename(tmp_path / "A")
    try:
        (desk.vault / "A").symlink_to(tmp_path / "A")
    except OSError:
        pytest.skip("no symbolic links here")
    ignore(desk, "Plan.md")
    desk.write("Plan.md", "A walrus.\n")

    assert desk.sync().ignored == ["Plan.md"]
    assert "walrus" not in everything_in(remote)


@pytest.mark.parametrize(
    ("cover", "layout"), [("ignored", "indexed"), ("encrypted", "indexed"), ("ignored", "cards")]
)
@pytest.mark.parametrize("fate", ["archived", "forgotten twice", "renamed"])
def test_the_text_does_not_leave_under_another_name(desk, remote, cover, layout, fate):
    desk.set(layout=layout, soft_limit=1000, hard_limit=1000)
    agent = desk.agent()
    path = agent.save(title="Log", content="The first walrus.")["path"]
    if cover == "ignored":
        ignore(desk, f"/{path}")
    else:
        desk.git("config", "filter.hide.clean", "base64")
        desk.git("config", "filter.hide.smudge", "base64 -d")
        desk.write(".gitattributes", f"/{path} filter=hide\n")
    for number in range(6 if fate == "archived" else 2):
        agent.save(title="Log", content=f"walrus {number} " + "and so on " * 20)
        if fate == "forgotten twice":
            desk.person(Forget("Log", confirm=True))
    if fate == "renamed":
        agent.update(title="Log", mode="rename", newTitle="Journal")

    desk.sync()
    result = desk.sync()

    assert result.ignored + result.kept_back + result.uncovered
    assert "walrus" not in everything_in(remote)
    assert "archive 1" not in everything_in(remote)
    if fate == "renamed":
        desk.answer(True)
        desk.sync()
        assert "walrus" in git(remote, "show", f"main:{path}".replace("Log", "Journal"))


@pytest.mark.parametrize("inside", [False, True])
def test_a_rule_that_another_machine_drops_uncovers_nothing_unasked(machine, remote, inside):
    one, two = machine("one", inside=inside), machine("two", inside=inside)
    one.write(".gitignore", "Daily/\n*.log\n")
    settle(one, two)
    two.write(DAY, "A walrus.\n")
    two.write("run.log", "Still ignored.\n")
    one.write(".gitignore", "*.log\n")
    settle(one, two)
    two.restart()
    two.write("Daily/Tuesday.md", "Another walrus.\n")
    two.write("Open.md", "Open.\n")

    assert "Daily/Tuesday.md" not in two.person(Sync(preview=True)).files
    result = two.sync()

    assert (result.uncovered, result.sent) == (["Daily"], 1)
    assert [(request.kind, request.path) for request in two.waiting()] == [("push", "Daily")]
    two.answer(False)
    assert (two.sync().uncovered, two.waiting()) == (["Daily"], [])
    assert "walrus" not in everything_in(remote)
    two.person(Sync(ask_again=True))
    two.answer(True)
    assert two.sync().uncovered == []
    assert "Another walrus" in everything_in(remote)


def test_putting_the_rule_back_ends_the_question_and_dropping_it_here_asks_none(desk, laptop):
    desk.write(".gitignore", "Daily/\n")
    settle(desk, laptop)
    laptop.write(DAY, "A walrus.\n")
    desk.write(DAY.replace("Mon", "Sun"), "Meant to go.\n")
    (desk.vault / ".gitignore").unlink()
    settle(desk, laptop)
    assert (desk.waiting(), len(laptop.waiting())) == ([], 1)
    assert laptop.text("Daily/Sunday.md") == "Meant to go.\n"

    ignore(laptop, "Daily/")

    assert laptop.sync().uncovered == laptop.waiting() == []


def test_an_image_that_only_an_ignored_note_embeds_stays(desk, remote):
    ignore(desk, "Daily/")
    desk.write(DAY, "![[scan.png]] ![[logo.png]]\n")
    desk.write("Open.md", "![[logo.png]]\n")
    desk.write("scan.png", "\0walrus")
    desk.write("logo.png", "\0logo")
    desk.rescan()

    assert desk.sync().kept_back == ["scan.png"]
    assert git(remote, "ls-tree", "--name-only", "main").split() == [
        "Open.md",
        "Plan.md",
        "logo.png",
    ]
