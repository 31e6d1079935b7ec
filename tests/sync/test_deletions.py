"""A pull that would delete much of the vault waits for the person."""

import shutil

import pytest

from cardkeep.core.requests import Forget
from tests.support.vaults import eventually


def card(number):
    return f"---\nsource: tester\n---\nFact {number} is about item {number * 7919}.\n"


def fill(machine, count, folder="Old"):
    for number in range(count):
        machine.write(f"{folder}/Note {number}.md", card(number) + folder)


@pytest.fixture
def pair(desk, machine):
    fill(desk, 21)
    desk.write("Old/photo.png", b"image")
    desk.sync()
    return desk, machine("laptop")


@pytest.fixture
def held(pair):
    desk, laptop = pair
    shutil.rmtree(desk.vault / "Old")
    desk.write("Theirs.md", "theirs\n")
    desk.sync()
    laptop.write("Mine.md", "mine\n")
    before = laptop.files()
    assert len(laptop.sync().would_delete) == 21
    assert laptop.files() == before
    return pair


def test_it_asks_once_and_deletes_when_allowed(held):
    desk, laptop = held
    laptop.restart()
    [request] = laptop.waiting()
    laptop.sync()
    assert laptop.waiting() == [request]
    assert (request.kind, request.detail) == ("pull", "would delete 21 notes")
    assert "Old/Note 20.md" in request.diff

    laptop.answer(allow=True)
    laptop.restart()

    assert not laptop.sync().would_delete
    desk.sync()
    assert set(laptop.files()) == set(desk.files()) == {"Plan.md", "Mine.md", "Theirs.md"}


def test_declining_brings_the_notes_back_everywhere_and_a_second_time_asks_again(held):
    desk, laptop = held
    kept = laptop.files() | {"Theirs.md": "theirs\n"}

    laptop.answer(allow=False)
    laptop.sync()
    desk.sync()

    assert laptop.files() == desk.files() == kept
    assert not laptop.waiting()
    shutil.rmtree(desk.vault / "Old")
    desk.sync()
    assert laptop.sync().would_delete
    assert len(laptop.waiting()) == 1


def test_the_app_goes_on_by_itself_after_the_answer(held):
    _, laptop = held
    laptop.answer(allow=True)
    laptop.open_vault.tick()
    eventually(lambda: laptop.syncer.result.received)
    assert not (laptop.vault / "Old").exists()


def test_the_request_lapses_when_the_notes_are_back(held):
    desk, laptop = held
    desk.git("revert", "--no-edit", "HEAD")
    desk.sync()
    assert not laptop.sync().would_delete
    assert not laptop.waiting()


def test_an_answer_does_not_cover_later_deletions(desk, machine):
    fill(desk, 21)
    fill(desk, 21, "Work")
    desk.sync()
    laptop = machine("laptop")
    shutil.rmtree(desk.vault / "Old")
    desk.sync()
    laptop.sync()
    laptop.answer(allow=True)
    shutil.rmtree(desk.vault / "Work")
    desk.sync()

    assert len(laptop.sync().would_delete) == 42


@pytest.mark.parametrize(
    ("deleted", "others", "waits"), [(20, 0, False), (21, 188, False), (21, 187, True)]
)
def test_both_limits_must_be_passed(desk, machine, deleted, others, waits):
    fill(desk, deleted)
    fill(desk, others, "Work")
    desk.sync()
    laptop = machine("laptop")
    shutil.rmtree(desk.vault / "Old")
    desk.sync()
    assert bool(laptop.sync().would_delete) == waits == (laptop.vault / "Old").exists()


@pytest.mark.parametrize(
    ("name", "text", "waits"),
    [
        ("New/Note {}.md", "{}", False),
        ("Card {}.md", "{}", False),
        ("New/Note {}.md", "Rewritten.", False),
        ("Card {}.md", "{}\nAnd more.\n", False),
        ("Card {}.md", "---\nsource: tester\n---\nAnother matter.\n", True),
    ],
)
def test_renames_are_no_deletions_but_replacements_are(pair, name, text, waits):
    desk, laptop = pair
    for number in range(21):
        desk.write(name.format(number), text.format(desk.text(f"Old/Note {number}.md")))
    shutil.rmtree(desk.vault / "Old")
    desk.sync()
    assert bool(laptop.sync().would_delete) == waits


def test_moves_into_the_trash_count_and_declining_takes_them_out(pair):
    desk, laptop = pair
    before = laptop.files()
    for number in range(21):
        desk.person(Forget(f"Note {number}", confirm=True))
    desk.sync()
    assert len(laptop.sync().would_delete) == 21

    laptop.answer(allow=False)
    laptop.sync()
    desk.sync()

    assert laptop.files() == desk.files() == before


def test_the_commands_name_it_without_the_app(held, installation):
    _, laptop = held
    laptop.manager.close()
    installation.configure(vault=str(laptop.vault), sync_enabled=True)

    assert "would delete 21 notes" in installation.run("sync").stdout
    doctor = installation.run("doctor")
    assert (doctor.returncode, "cardkeep approvals" in doctor.stdout) == (1, True)
    assert "delete many notes" in installation.json("context")["notices"][0]
    [request] = installation.json("approvals")
    installation.json("approvals", "allow", request["id"])
    installation.json("sync")

    assert not (laptop.vault / "Old").exists()
    assert not installation.json("context")["notices"]


def test_a_note_that_icloud_has_offloaded_is_not_deleted_elsewhere(desk, laptop):
    (desk.vault / "Plan.md").rename(desk.vault / ".Plan.md.icloud")
    desk.sync()
    laptop.sync()
    assert [path.name for path in laptop.vault.glob("*Plan*")] == ["Plan.md"]
