"""A commit holds what `git add` would store, and `pre-commit` has its say."""

import pytest

from cardkeep.sync.git.failures import FilterFailed, HookRefused
from tests.support.systems import needs_shell
from tests.sync.machines import everything_in, git, script

pytestmark = needs_shell

KEY = "s" + "k-proj-Zq7Lm2Xc9Vb4Nn8Kd3Fs6Hj1Tw5Ry0PaQe4U"
SCRAMBLE = "tr a-z n-za-m"


def test_the_tree_is_the_one_that_git_add_makes(machine, account):
    own = machine("own", inside=True)
    for direction in ("clean", "smudge"):
        own.git("config", f"filter.hide.{direction}", SCRAMBLE)
    (own.top / ".gitattributes").write_text("Diary.md filter=hide\n*.txt text\n")
    (own.top / ".git/info/attributes").write_text("Info.md filter=hide\n")
    (own.top / ".gitignore").write_text("above.log\n")
    (own.top / ".git/info/exclude").write_text("excluded.log\n")
    (account / "ignore").write_text("global.log\n")
    own.git("config", "core.excludesFile", str(account / "ignore"))
    own.write("deep/.gitattributes", "*.md filter=hide\n.gitattributes -filter\n")
    own.write("deep/.gitignore", ".gitattributes\n")
    for name in ("Diary.md", "Info.md", "deep/A.md", "above.log", "excluded.log", "global.log"):
        own.write(name, "plain words\n")
    own.write("lines.txt", b"a\r\nb\r\n")
    own.write("run.sh", "true\n").chmod(0o755)
    own.write("swap", "a file\n")
    (own.vault / "link").symlink_to("deep")

    for _ in range(2):
        own.sync()
        own.git("add", "--all", "my notes")
        assert own.git("diff", "--cached", "--name-only") == ""
        if (own.vault / "swap").is_file():
            (own.vault / "swap").unlink()
            own.write("swap/inner.md", "a folder\n")
            (own.vault / "run.sh").chmod(0o644)

    assert "plain words" not in everything_in(own.top)
    assert own.git("cat-file", "-s", "HEAD:my notes/lines.txt") == "4"


def test_a_rule_that_is_not_committed_applies_to_what_arrives(machine):
    one, two = (machine(name, inside=True) for name in ("one", "two"))
    for each in (one, two):
        for direction in ("clean", "smudge"):
            each.git("config", f"filter.hide.{direction}", SCRAMBLE)
        (each.top / ".gitattributes").write_text("*.md filter=hide\n")
    one.write("Diary.md", "plain words\n")
    one.sync()

    two.sync()

    assert two.text("Diary.md") == "plain words\n"


def test_a_repository_in_the_vault_is_named_and_left_out(desk):
    desk.write("project/Notes.md", "inner\n")
    git(desk.vault / "project", "init")
    desk.write("New.md", "new\n")

    assert desk.sync().repositories == ["project/"]
    assert desk.git("ls-files").splitlines() == ["New.md", "Plan.md"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "Diary.md must pass through git's filter hide"),
        ({"clean": "no-such-program"}, "no-such-program"),
        ({"clean": "false"}, "filters did not run"),
        ({"process": "no-such-program", "required": "true"}, "no-such-program"),
    ],
)
def test_a_filter_that_does_not_run_lets_nothing_out(desk, settings, words):
    for key, value in settings.items():
        desk.git("config", f"filter.hide.{key}", value)
    desk.write(".gitattributes", "Diary.md filter=hide\n")
    desk.write("Diary.md", "plain words\n")

    with pytest.raises(FilterFailed, match=words):
        desk.sync()

    assert "plain words" not in everything_in(desk.top)


def test_a_filter_that_only_disguises_a_secret_does_not_free_it(desk):
    desk.git("config", "filter.pack.clean", "base64")
    desk.write(".gitattributes", "*.txt filter=pack\n")
    desk.write("key.txt", KEY)

    assert desk.sync().held == ["key.txt"]


def test_a_hook_sees_the_commit_and_may_refuse_it(desk, tmp_path):
    head = desk.git("rev-parse", "HEAD")
    desk.git("config", "core.hooksPath", str(tmp_path))
    hook = script(tmp_path / "pre-commit", "echo not $(git diff --cached --name-only); exit 1")
    desk.sync()
    desk.write("New.md", "new\n")
    desk.write("key.txt", KEY)

    with pytest.raises(HookRefused, match=r"\(not New.md\)"):
        desk.sync()

    assert desk.git("rev-parse", "HEAD") == head
    assert desk.git("status", "--short") == "?? New.md\n?? key.txt"
    hook.chmod(0o644)
    assert desk.sync().sent == 1


def test_a_hook_may_reformat_but_stages_nothing_that_stays(machine, remote):
    own = machine("own", inside=True)
    (own.top / "code.py").write_text("unfinished\n")
    (own.top / "staged.py").write_text("staged\n")
    own.git("add", "staged.py")
    own.write("New.md", "new\n")
    own.write("Late.md", "late\n")
    own.write("Unwanted.md", "unwanted\n")
    own.write("key.txt", KEY)
    own.write("credentials/Bank.md", "walrus\n")
    lines = [
        "cd 'my notes'",
        "echo formatted >> New.md",
        "cat key.txt >> Late.md",
        "echo made > Made.md",
        "git add --all ..",
        "git rm --quiet --cached Unwanted.md",
    ]
    own.hook("pre-commit", "\n".join(lines))

    assert own.sync().held == ["Late.md", "key.txt"]

    assert git(remote, "show", "main:my notes/New.md") == "new\nformatted"
    assert git(remote, "show", "main:my notes/Made.md") == "made"
    assert own.text("Late.md") == f"late\n{KEY}"
    assert own.git("diff", "--cached", "--name-only") == "staged.py"
    stored = everything_in(remote)
    assert not [
        text for text in (KEY, "walrus", "unfinished", "staged", "unwanted") if text in stored
    ]
