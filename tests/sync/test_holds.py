"""A file that newly seems to hold a secret waits for the person. Every secret is made up."""

import json

import pytest

from cardkeep.core.requests import AllowSecret, Forget, Save, Sync
from cardkeep.sync import holds, subjects
from cardkeep.sync.git.failures import SecretCommitted
from tests.sync.machines import everything_in, git

KEY = "s" + "k-proj-Zq7Lm2Xc9Vb4Nn8Kd3Fs6Hj1Tw5Ry0PaQe4U"
OTHER = "gh" + "p_Hj1Tw5Ry0PaQe4UZq7Lm2Xc9Vb4Nn8Kd3Fs6"
DATA = ".obsidian/plugins/assistant/data.json"


def commit(machine, message="by hand"):
    machine.git("add", "--all")
    machine.git("commit", "--allow-empty", "--message", message)


@pytest.fixture
def pushed(desk):
    desk.write("Api.md", f"How to call it.\n\n{KEY}\n\nAsk for more.\n")
    desk.sync()
    desk.answer(True)
    assert desk.sync().sent == 1


def test_a_held_file_holds_no_other_and_allowing_covers_its_findings_only(desk, remote):
    desk.write(DATA, json.dumps({"apiKey": KEY}))
    desk.write("New.md", "new\n")

    assert desk.sync().held == desk.sync().held == [DATA]

    assert git(remote, "show", "main:New.md") == "new"
    assert KEY not in everything_in(desk.top)
    desk.restart()
    [request] = desk.waiting()
    assert (request.kind, request.path, request.detail) == ("push", DATA, "API key on line 1")
    desk.answer(True)
    desk.restart()
    desk.write(DATA, json.dumps({"apiKey": KEY, "other": OTHER}))
    desk.write(".env", f"KEY={KEY}\n")
    assert desk.sync().held == [".env", DATA]
    desk.write(DATA, json.dumps({"apiKey": KEY, "theme": "dark"}))
    assert desk.sync().held == [".env"]
    assert KEY in git(remote, "show", f"main:{DATA}")
    assert OTHER not in everything_in(remote)
    stored = b"".join(file.read_bytes() for file in desk.open_vault.data.glob("*.json"))
    assert KEY.encode() not in stored


def test_a_declined_file_stays_unasked_until_it_has_another_secret(desk, remote):
    desk.write(".env", f"KEY={KEY}\n")
    desk.sync()
    desk.answer(False)
    desk.restart()
    desk.write(".env", f"DEBUG=1\nKEY={KEY}\n")

    assert (desk.sync().held, desk.waiting()) == ([".env"], [])

    desk.write(".env", f"KEY={KEY}\nOTHER={OTHER}\n")
    desk.sync()
    assert len(desk.waiting()) == 1
    assert KEY not in everything_in(remote)


def test_a_refusal_can_be_taken_back(desk, remote):
    desk.write(".env", f"KEY={KEY}\n")
    desk.sync()
    desk.answer(False)

    assert desk.person(Sync(ask_again=True)).held == [".env"]

    desk.answer(True)
    desk.sync()
    assert KEY in everything_in(remote)


def test_an_image_waits_with_the_only_note_that_embeds_it(desk, remote):
    desk.write("Api.md", f"{KEY}\n\n![[console.png]]\n")
    desk.write("console.png", "\0walrus")
    desk.rescan()

    assert desk.sync().kept_back == ["console.png"]

    assert "walrus" not in everything_in(remote)
    desk.answer(True)
    desk.sync()
    assert "walrus" in everything_in(remote)


def test_a_request_does_not_show_a_secret_in_the_name(desk, remote):
    desk.write(f"Key {KEY}.md", "See the name.\n")
    desk.rescan()
    desk.sync()

    [request] = desk.waiting()

    assert request.path.startswith("Key ")
    assert KEY not in str(request) + everything_in(remote)
    desk.answer(True)
    assert desk.sync().sent == 1


def test_an_allowed_secret_is_not_new_in_an_archived_part(desk):
    desk.set(soft_limit=1000, hard_limit=1000)
    path = desk.person(Save("Log", "The start.")).path
    desk.person(Save("Log", "The key is HERE for now."))
    desk.write(path, desk.text(path).replace("HERE", KEY))
    desk.sync()
    desk.answer(True)
    desk.sync()
    for number in range(6):
        desk.agent().save(title="Log", content=f"{number} " + "and so on " * 20)

    assert KEY not in desk.text(path)
    assert desk.sync().held == []


@pytest.mark.parametrize("way", ["removed", "deleted", "marked"])
def test_a_request_is_withdrawn_with_its_secret(desk, way):
    file = desk.write("Api.md", f"{KEY}\n")
    desk.sync()
    desk.write("Api.md", f"Moved down.\n{KEY}\n")
    desk.sync()
    assert len(desk.waiting()) == 1

    if way == "removed":
        desk.write("Api.md", "Gone.\n")
    elif way == "deleted":
        file.unlink()
    else:
        desk.person(AllowSecret("Api.md"))

    assert desk.waiting() == []
    preview = desk.person(Sync(preview=True))
    assert preview.held == desk.sync().held == []
    assert way != "marked" or preview.with_secrets == []
    assert desk.git("status", "--short", "--branch") == "## main...origin/main"


@pytest.mark.usefixtures("pushed")
def test_a_pushed_secret_is_not_new_after_an_edit_a_rename_or_a_conflict(desk, laptop):
    for machine, word in ((desk, "Desk"), (laptop, "Laptop")):
        machine.write("Api.md", machine.text("Api.md").replace("How", word))
        assert machine.sync().held == []
    assert laptop.copies()
    (laptop.vault / "Api.md").rename(laptop.vault / "Calls.md")
    laptop.write("Calls.md", laptop.text("Calls.md") + "More.\n")
    assert laptop.sync().held == []
    laptop.rescan()
    laptop.person(Forget("Calls.md", confirm=True))

    assert laptop.sync().held == laptop.waiting() == []
    assert laptop.git("status", "--short", "--branch") == "## main...origin/main"


def test_a_renamed_note_that_is_held_keeps_its_old_name_elsewhere(desk, remote):
    (desk.vault / "Plan.md").rename(desk.vault / "Aims.md")
    desk.write("Aims.md", desk.text("Aims.md") + f"{KEY}\n")

    assert desk.sync().held == ["Aims.md"]
    assert git(remote, "ls-tree", "--name-only", "main") == "Plan.md"

    desk.answer(True)
    desk.sync()
    assert git(remote, "ls-tree", "--name-only", "main") == "Aims.md"


@pytest.mark.parametrize("path", ["Plan.md", "New.md"])
@pytest.mark.parametrize("theirs", ["arrived\n\ntwo\n\nthree\n", "one\n\ntwo\n\narrived\n"])
def test_an_incoming_edit_to_a_held_file_loses_and_leaks_nothing(
    desk, laptop, remote, path, theirs
):
    desk.write(path, f"one\n\ntwo\n\nwalrus {KEY}\n")
    desk.sync()
    laptop.write(path, theirs)
    laptop.sync()

    desk.sync()
    desk.sync()

    here = "".join(desk.files().values())
    assert KEY in here
    assert "arrived" in here
    assert "walrus" not in everything_in(remote)
    assert git(remote, "show", f"main:{path}") == theirs.rstrip()


def test_the_generated_files_and_the_subject_tell_nothing_of_a_held_note(desk, remote):
    desk.use("indexed")
    desk.sync()
    desk.agent().write(path="work/Aardvark.md", text="The walrus plan.")
    desk.write("work/Aardvark.md", desk.text("work/Aardvark.md") + f"\n{KEY}\n")
    desk.agent().write(path="work/Open.md", text="An open plan.")

    assert desk.sync().held == ["work/Aardvark.md"]

    assert all("Aardvark" in desk.text(name) for name in ("CHANGELOG.md", "INDEX.md", "MEMORY.md"))
    assert "An open plan." in git(remote, "show", "main:CHANGELOG.md")
    file = (desk.vault / "work/Aardvark.md").rename(desk.vault.parent / "Aardvark.md")
    desk.rescan()
    desk.sync()
    assert not [word for word in ("Aardvark", "walrus") if word in everything_in(remote)]
    file.rename(desk.vault / "work/Aardvark.md")
    desk.rescan()
    desk.sync()
    desk.answer(True)
    desk.sync()
    assert "walrus" in git(remote, "show", "main:CHANGELOG.md")
    assert desk.git("status", "--short", "INDEX.md", "MEMORY.md", "work") == ""


def test_nor_of_an_ignored_one(desk, remote):
    desk.use("indexed")
    desk.write(".gitignore", "Aardvark.md\n")
    desk.agent().write(path="work/Aardvark.md", text="The walrus plan.")

    desk.sync()

    assert "walrus" not in everything_in(remote)
    assert "Aardvark" not in git(remote, "show", "main:MEMORY.md", "main:INDEX.md")


@pytest.mark.parametrize("place", ["deleted since", "outside the vault", "message", "merge"])
def test_a_secret_in_the_persons_own_commit_holds_the_push(machine, remote, place):
    own = machine("own", inside=True)
    own.write("Plan.md", "plan\n")
    own.sync()
    file = own.top / ("deploy.sh" if place == "outside the vault" else "my notes/Api.md")
    if place == "merge":
        own.git("switch", "--create", "side")
        commit(own)
        own.git("switch", "main")
        own.git("merge", "--no-ff", "--no-commit", "side")
    if place != "message":
        file.write_text(f"{KEY}\n")
    commit(own, f"Use {KEY}" if place == "message" else "by hand")
    if place in ("deleted since", "merge"):
        file.unlink()
        commit(own)

    for _ in range(2):
        with pytest.raises(SecretCommitted) as stopped:
            own.sync()

    assert KEY not in everything_in(remote) + str(stopped.value) + str(own.waiting())
    own.answer(True)
    own.sync()
    assert KEY in everything_in(remote)


@pytest.mark.parametrize(
    "message",
    [
        "Set up the router\n\nDevice: hall\n{}",
        "memory: sync\n\n{}\n\nDevice: desk",
        "memory: sync with {}\n\nDevice: desk",
        "memory: sync\n\nDevice: {}",
    ],
)
def test_a_message_that_names_a_device_is_checked_too(desk, remote, message):
    commit(desk, message.format(KEY))

    with pytest.raises(SecretCommitted):
        desk.sync()

    assert KEY not in everything_in(remote)


def test_the_machines_name_does_not_hold_the_push(desk, monkeypatch):
    monkeypatch.setattr("platform.node", lambda: OTHER)
    desk.write("Plan.md", "plan\n")

    assert desk.sync().sent == 1


def test_nor_does_a_subject_that_sync_has_worded(desk, monkeypatch):
    # No ordinary wording is known to pass for a secret, but the rules for secrets may change.
    monkeypatch.setattr(subjects, "_WRITE", (OTHER, OTHER))
    desk.agent().save(title="Plan", content="A plan.")

    assert desk.sync().sent == 1
    assert desk.git("log", "-1", "--format=%s").strip() == "memory: sync"


def test_taking_it_out_of_the_commit_lets_the_rest_go(desk, remote):
    desk.write("Api.md", f"{KEY}\n")
    desk.write("New.md", "new\n")
    commit(desk)
    with pytest.raises(SecretCommitted):
        desk.sync()
    desk.git("reset", "HEAD~")

    assert desk.sync().held == ["Api.md"]

    assert [request.detail for request in desk.waiting()] == ["API key on line 1"]
    assert git(remote, "show", "main:New.md") == "new"


@pytest.mark.usefixtures("pushed")
def test_an_answer_counts_for_one_remote(desk, tmp_path):
    git(tmp_path, "init", "--bare", "team.git")
    desk.git("remote", "set-url", "origin", str(tmp_path / "team.git"))

    with pytest.raises(SecretCommitted):
        desk.sync()

    assert KEY not in everything_in(tmp_path / "team.git")


def test_many_held_files_are_asked_about_a_few_at_a_time(desk, monkeypatch):
    monkeypatch.setattr(holds, "_MOST_ASKED", 1)
    for name in ("a.txt", "b.txt"):
        desk.write(name, KEY)

    assert desk.sync().held == ["a.txt", "b.txt"]
    desk.answer(False)
    desk.sync()

    assert [request.path for request in desk.waiting()] == ["b.txt"]


@pytest.mark.parametrize("app_runs", [False, True])
def test_the_commands(desk, remote, installation, app_runs):
    installation.configure(vault=str(desk.vault))
    if app_runs:
        installation.serve()
    desk.write(".env", f"KEY={KEY}\n")

    assert "seem to hold a secret: .env" in installation.run("sync").stdout
    assert installation.json("sync")["held"] == [".env"]
    id_, *words = installation.run("approvals").stdout.split()
    assert " ".join(words) == "push sync .env API key on line 1"
    installation.run("approvals", "allow", id_)

    assert installation.json("sync")["held"] == []
    assert KEY in everything_in(remote)


@pytest.mark.parametrize(
    ("language", "system", "subjects"),
    [
        ("en", "zh_CN", ["memory: merge", "memory: write {} and 1 more"]),
        ("system", "en_GB", ["memory: merge", "memory: write {} and 1 more"]),
        ("system", "zh_CN", ["memory: 合并", "memory: 写入 {} 等 2 篇"]),
    ],
)
def test_subjects_follow_the_language(desk, laptop, monkeypatch, language, system, subjects):
    monkeypatch.setenv("LANGUAGE", system)
    laptop.write("Other.md", "other\n")
    laptop.sync()
    desk.set(language=language)
    path = desk.person(Save("Tea", "Green.")).path
    desk.person(Save("Coffee", "Black."))

    desk.sync()

    log = desk.git("log", "-2", "--first-parent", "--format=%s")
    assert log.splitlines() == [subject.format(path) for subject in subjects]
