"""Guards travel with the vault, and what arrives can only tighten them."""

import shutil

import pytest

from cardkeep.sync import incoming
from tests.support.vaults import Refused, snapshot
from tests.sync.machines import everything_in
from tests.sync.passes import settle

MARKER = ".cardkeep/hidden_folders/Private.guard"


def sees(machine, path="Private/Diary.md"):
    agent = machine.agent()
    assert (machine.vault / path).exists()
    try:
        agent.read(path=path)
    except Refused:
        return bool(agent.found("zanzibar"))
    return True


def hide_diary(desk):
    desk.write("Private/Diary.md", "Zanzibar.\n")
    desk.write("Private/Dreams.md", "Flying.\n")
    desk.set(hidden_folders=["Private"])
    desk.sync()


def guards(machine, key="hidden_folders"):
    machine.open_vault.guards.catch_up()
    return sorted(getattr(machine.open_vault.settings(), key))


@pytest.fixture
def lifted(desk, laptop):
    hide_diary(desk)
    laptop.sync()
    desk.set(hidden_folders=[])
    desk.sync()
    laptop.sync()


def test_every_kind_of_guard_travels(desk, laptop):
    desk.set(hidden_folders=["日记/2026"], read_only_folders=["."], credential_folders=["Keys"])
    laptop.write("Keys/Bank.md", "walrus\n")
    desk.sync()
    laptop.git("pull")

    assert guards(laptop) == ["日记/2026"]
    with pytest.raises(Refused, match=r"^protected"):
        laptop.agent().save(title="Tea", content="Green.")
    assert laptop.sync().kept_back == ["Keys/Bank.md"]
    assert "walrus" not in everything_in(laptop.remote)


def test_a_guard_is_in_force_before_its_notes_are_written(desk, laptop, monkeypatch):
    hide_diary(desk)
    bring, in_force = incoming.bring, []
    monkeypatch.setattr(incoming, "bring", lambda *a: in_force.extend(guards(laptop)) or bring(*a))

    laptop.sync()

    assert in_force == ["Private"]
    assert not sees(laptop)
    assert not laptop.waiting()


@pytest.mark.parametrize("content", [None, b"", b"\xff\0<<<<<<< HEAD"])
def test_a_fresh_clone_is_guarded_whatever_the_marker_holds(desk, machine, content):
    hide_diary(desk)
    clone = machine("clone")
    if content is not None:
        (clone.vault / MARKER).write_bytes(content)
    before = snapshot(clone.vault)

    assert not sees(clone)
    assert snapshot(clone.vault) == before


def test_it_holds_even_if_the_settings_cannot_be_written(desk, laptop):
    hide_diary(desk)
    assert guards(laptop) == []
    with laptop.home.settings_file.open("a") as file:
        file.write("oops = [")
    laptop.git("pull")
    laptop.rescan()
    assert not sees(laptop)


def test_nothing_is_written_into_the_vault_without_a_pass(desk):
    desk.write("Private/Diary.md", "Zanzibar.\n")
    before = snapshot(desk.vault)
    desk.set(hidden_folders=["Private"])
    desk.restart()
    desk.open_vault.tick()
    assert not sees(desk)
    assert snapshot(desk.vault) == before


def test_markers_that_name_no_folder_are_passed_over(desk):
    for name in ("hidden_folders/..guard", "hidden_folders/a.md.guard", "vault/x.guard", "x"):
        desk.write(f".cardkeep/{name}", "")
    assert desk.agent().found("two") == ["Plan.md"]
    desk.sync()
    assert guards(desk) == []


@pytest.mark.parametrize("layout", ["cards", "indexed"])
def test_agents_can_neither_reach_a_marker_nor_learn_of_it(desk, laptop, layout):
    for each in (desk, laptop):
        each.set(layout=layout, approve_forget=False)
    hide_diary(desk)
    laptop.sync()
    agent, files = laptop.agent(), laptop.files()

    def refusals(path):
        for call in (
            lambda: agent.read(path=path),
            lambda: agent.update(title=path, mode="append", content="x"),
            lambda: agent.forget(title=path, confirm=True),
        ):
            with pytest.raises(Refused) as refused:
                call()
            yield str(refused.value).replace("Nothing", "Private")

    assert list(refusals(MARKER)) == list(refusals(MARKER.replace("Private", "Nothing")))
    assert laptop.files() == files
    assert "Private" not in str([agent.stats(), agent.search(query="*")])
    assert not [path for path, text in files.items() if ".guard" in text]


def test_a_loosening_waits_and_can_be_allowed(desk, laptop, lifted):
    laptop.restart()
    assert (sees(desk), sees(laptop)) == (True, False)
    [request] = laptop.waiting()
    assert (request.kind, request.path, request.detail) == ("guard", "Private", "hidden_folders")
    assert laptop.sync().lifted_guards == ["Private"]
    desk.sync()
    assert (sees(desk), laptop.waiting()) == (True, [request])

    laptop.answer(allow=True)

    laptop.sync()
    assert sees(laptop)
    assert MARKER not in laptop.files()


def test_a_declined_loosening_is_undone_everywhere(desk, laptop, lifted):
    laptop.answer(allow=False)
    laptop.sync()
    desk.sync()
    assert not any(sees(each) or each.waiting() for each in (desk, laptop))

    desk.set(hidden_folders=[])
    desk.sync()
    laptop.sync()
    assert len(laptop.waiting()) == 1


def test_deleting_the_markers_lifts_nothing(desk):
    hide_diary(desk)
    shutil.rmtree(desk.vault / ".cardkeep")
    desk.sync()
    assert not sees(desk)
    assert [request.kind for request in desk.waiting()] == ["guard"]


def test_the_person_lifts_a_guard_here_at_once_and_for_good(desk, machine):
    hide_diary(desk)
    clone = machine("clone")
    assert not sees(clone)
    clone.set(hidden_folders=[])
    clone.restart()
    assert sees(clone)


def test_two_machines_change_guards_at_once(desk, laptop):
    desk.set(hidden_folders=["Both", "Desk"])
    laptop.set(hidden_folders=["Laptop", "Both"], read_only_folders=["Desk"])
    for each in (desk, laptop, desk):
        each.sync()

    assert guards(desk) == guards(laptop) == ["Both", "Desk", "Laptop"]
    assert guards(desk, "read_only_folders") == ["Desk"]
    assert desk.files() == laptop.files()
    assert not any(each.copies() or each.waiting() for each in (desk, laptop))


def test_a_renamed_folder_stays_hidden_everywhere_without_a_question(desk, laptop, machine):
    hide_diary(desk)
    laptop.sync()
    assert not sees(laptop)
    (desk.vault / "Private").rename(desk.vault / "Mine")
    desk.sync()
    clone = machine("clone")
    laptop.sync()

    assert not any(sees(each, "Mine/Diary.md") for each in (clone, laptop))
    for each in (desk, laptop, clone):
        each.sync()
        assert not each.waiting()
        assert guards(each) == ["Mine"]


def test_a_marker_that_git_ignores_is_named(desk):
    desk.write(".gitignore", ".*\n")
    hide_diary(desk)
    assert desk.sync().ignored_markers == [MARKER]


def test_a_folder_that_may_be_the_hidden_one_travels_guarded(desk, machine):
    hide_diary(desk)
    shutil.copytree(desk.vault / "Private", desk.vault / "Copy")
    desk.sync()
    assert not sees(machine("clone"), "Copy/Diary.md")


def test_a_new_folder_with_a_namesake_of_a_hidden_note_stays_open_everywhere(desk, laptop):
    hide_diary(desk)
    laptop.sync()
    desk.write("Work/Diary.md", "Meetings.\n")
    for each in (desk, laptop, desk):
        each.sync()
    assert guards(desk) == guards(laptop) == ["Private"]
    assert [path for path in laptop.files() if path.endswith(".guard")] == [MARKER]


def test_a_guard_holds_although_the_pull_that_brings_it_waits(desk, laptop):
    desk.write("Diary/Day.md", "A walrus.\n")
    notes = [desk.write(f"Old/{number}.md", f"Note {number}.\n") for number in range(25)]
    settle(desk, laptop)
    for note in notes:
        note.unlink()
    desk.set(hidden_folders=["Diary"])
    desk.sync()

    assert laptop.sync().would_delete

    assert laptop.agent().found("walrus") == []
    laptop.answer(True)
    settle(laptop, desk)
    assert laptop.waiting() == desk.waiting() == []


def test_a_guard_within_a_credentials_folder_keeps_no_marker_back(desk, laptop):
    desk.set(hidden_folders=["A/credentials/old", "Diary"])
    desk.write("Diary/Day.md", "A walrus.\n")

    settle(desk, laptop)

    assert laptop.agent().found("walrus") == []
