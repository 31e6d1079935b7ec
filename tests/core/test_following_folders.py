"""Guards stay on their folders, whatever another program does to those."""

import json
import shutil

import pytest

from cardkeep.core import new_folders
from cardkeep.core.access import Access
from cardkeep.core.requests import Decide, Forget, ListApprovals, Restore, Undo
from cardkeep.errors import NotFound
from tests.support.vaults import Refused, eventually

NOTES = {
    "Day.md": "marzipan one\n",
    "Night.md": "marzipan two\n",
    "May/Week.md": "marzipan three\n",
}


@pytest.fixture(autouse=True)
def quick_to_settle(monkeypatch):
    monkeypatch.setattr(new_folders, "SETTLE_SECONDS", 0.3)


def indexed(keeper):
    keeper.rescan()
    assert keeper.open_vault.indexer.wait_until_current(20)


def fill(keeper, folder="Life/Journal", **settings):
    keeper.set(**settings)
    keeper.write("Notes/Open.md", "plain\n")
    keeper.write("Life/Recipe.md", "plain cake\n")
    for name, text in NOTES.items():
        keeper.write(f"{folder}/{name}", text)
    indexed(keeper)
    return keeper.vault / folder


@pytest.fixture
def journal(keeper):
    return fill(keeper, hidden_folders=["Life/Journal"])


def found(keeper, query="marzipan"):
    indexed(keeper)
    return sorted(keeper.agent().found(query))


def questions(keeper):
    indexed(keeper)
    return {request.path: request.id for request in keeper.person(ListApprovals())}


def notices(keeper):
    return " ".join(map(str, keeper.open_vault.notices()))


def by_rename(old, new, check):
    old.rename(new)


def by_copy(old, new, check):
    for file in sorted(old.rglob("*.md")):
        target = new / file.relative_to(old)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)
        check()
    shutil.rmtree(old)


def file_by_file(old, new, check):
    for file in sorted(old.rglob("*.md"), reverse=True):
        target = new / file.relative_to(old)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.rename(target)
        check()
    # Windows keeps a deleted folder for as long as a scan is in it.
    eventually(lambda: shutil.rmtree(old, ignore_errors=True) or not old.exists())


def deleting_first(old, new, check):
    files = {file.relative_to(old): file.read_bytes() for file in old.rglob("*.md")}
    shutil.rmtree(old)
    for name, data in files.items():
        check()
        (new / name).parent.mkdir(parents=True, exist_ok=True)
        (new / name).write_bytes(data)


def without_a_trace(keeper, journal):
    keeper.manager.close()
    (keeper.vault / "Diary").mkdir()
    (keeper.vault / "Diary/Other.md").write_text("marzipan, rewritten\n")
    shutil.rmtree(journal)
    keeper.restart()


WAYS = pytest.mark.parametrize("move", [by_rename, by_copy, file_by_file, deleting_first])


@WAYS
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "now"), [("Life/Journal", "Diary", "Diary"), ("Life", "Me", "Me/Journal")]
)
def test_a_hidden_folder_is_followed(keeper, journal, monkeypatch, move, closed, old, new, now):
    monkeypatch.setattr(new_folders, "SETTLE_SECONDS", 60)

    def check():
        assert closed or found(keeper) == []

    if closed:
        keeper.manager.close()
        shutil.rmtree(keeper.home.cache)
    move(keeper.vault / old, keeper.vault / new, check)
    if closed:
        keeper.restart()

    assert found(keeper) == []
    assert len(found(keeper, "plain")) == 2
    assert keeper.open_vault.settings().hidden_folders == (now,)
    assert f"Life/Journal is now {now}" in notices(keeper)
    assert questions(keeper) == {}


def test_a_call_under_way_cannot_read_what_the_index_has_yet_to_see(keeper, journal, agent):
    access = Access(keeper.open_vault, agent.actor)
    with keeper.open_vault.indexer.paused():
        journal.rename(keeper.vault / "Diary")
        with pytest.raises(NotFound):
            access.load("Diary/Day.md")
    assert "Diary" in access.hidden


def test_a_folder_is_followed_there_and_back_with_its_trash(keeper, journal, agent):
    keeper.write("_trashed/Life/Journal/Old.md", "marzipan\n")
    indexed(keeper)
    journal.rename(keeper.vault / "Diary")
    assert found(keeper) == []
    with pytest.raises(Refused, match="not_found"):
        agent.read(path="_trashed/Life/Journal/Old.md")
    (keeper.vault / "Diary").rename(journal)
    assert found(keeper) == []
    assert keeper.open_vault.settings().hidden_folders == ("Life/Journal",)


def test_both_are_hidden_if_the_old_name_is_used_again(keeper, journal):
    keeper.manager.close()
    journal.rename(keeper.vault / "Diary")
    journal.mkdir()
    (journal / "Today.md").write_text("marzipan today\n")
    keeper.restart()
    assert found(keeper) == []
    assert keeper.open_vault.settings().hidden_folders == ("Life/Journal", "Diary")


def test_a_folder_may_take_the_name_of_another(keeper, journal):
    keeper.manager.close()
    (keeper.vault / "Notes").rename(keeper.vault / "Old notes")
    journal.rename(keeper.vault / "Notes")
    keeper.restart()
    assert found(keeper) == []
    assert found(keeper, "plain") == ["Life/Recipe.md", "Old notes/Open.md"]


@pytest.mark.parametrize("folder", ["Notes", "New"])
def test_one_note_that_is_moved_out_becomes_visible(keeper, journal, folder):
    (keeper.vault / folder).mkdir(exist_ok=True)
    (journal / "Day.md").rename(keeper.vault / folder / "Day.md")
    eventually(lambda: found(keeper) == [f"{folder}/Day.md"])
    assert questions(keeper) == {}
    assert keeper.open_vault.settings().hidden_folders == ("Life/Journal",)


@pytest.mark.parametrize("allow", [True, False])
def test_the_person_decides_about_a_folder_that_cannot_be_traced(keeper, journal, allow):
    without_a_trace(keeper, journal)
    assert found(keeper) == []
    asked = questions(keeper)
    keeper.restart()
    assert found(keeper) == []
    assert len(found(keeper, "plain")) == 2
    assert questions(keeper) == asked
    assert "Diary may hold the notes of Life/Journal" in notices(keeper)

    keeper.person(Decide(asked["Diary"], allow))
    keeper.restart()
    keeper.write("Later/Plan.md", "quince\n")

    assert found(keeper) == (["Diary/Other.md"] if allow else [])
    assert ("Diary" in keeper.open_vault.settings().hidden_folders) is not allow
    assert found(keeper, "quince") == ["Later/Plan.md"]
    assert questions(keeper) == {}


def test_agents_keep_saving_into_new_folders_while_one_is_lost(keeper, journal):
    without_a_trace(keeper, journal)
    agent = keeper.agent()
    paths = [agent.save(title=k, kind=k, content="quince")["path"] for k in ("Trips", "tools/a")]
    keeper.restart()
    assert found(keeper, "quince") == sorted(paths)
    assert list(questions(keeper)) == ["Diary"]


def test_a_vault_that_comes_back_in_pieces_is_not_hidden(keeper, journal, tmp_path):
    for name in ("Notes", "Life"):
        (keeper.vault / name).rename(tmp_path / name)
        indexed(keeper)
    shutil.copytree(tmp_path / "Notes", keeper.vault / "Notes")
    keeper.write("New/Plan.md", "plain\n")
    assert found(keeper, "plain") == ["Notes/Open.md"]

    shutil.copytree(tmp_path / "Life", keeper.vault / "Life")

    assert len(found(keeper, "plain")) == 3
    assert (found(keeper), questions(keeper)) == ([], {})


def test_a_typo_hides_nothing(keeper):
    fill(keeper, hidden_folders=["Jornal"])
    keeper.write("New/Plan.md", "plain\n")
    assert (len(found(keeper, "plain")), questions(keeper)) == (3, {})


def test_a_copy_waits_for_the_person_and_goes_with_the_guard(keeper, journal):
    shutil.copytree(journal, keeper.vault / "Backup")
    assert list(eventually(lambda: questions(keeper))) == ["Backup"]
    assert found(keeper) == []
    keeper.set(hidden_folders=[])
    assert (len(found(keeper)), questions(keeper)) == (6, {})


def test_a_folder_stays_hidden_while_the_settings_cannot_be_written(keeper, journal):
    with keeper.home.settings_file.open("a") as file:
        file.write("half a line = \n")
    journal.rename(keeper.vault / "Diary")
    assert found(keeper) == []


@WAYS
def test_a_read_only_folder_is_followed(keeper, agent, move):
    move(fill(keeper, read_only_folders=["Life/Journal"]), keeper.vault / "Diary", lambda: None)
    assert len(found(keeper)) == 3
    with pytest.raises(Refused, match="protected"):
        agent.update(title="Diary/Day.md", mode="append", content="More.")
    assert keeper.open_vault.settings().read_only_folders == ("Diary",)


@WAYS
@pytest.mark.parametrize("closed", [False, True])
def test_credentials_stay_credentials(keeper, monkeypatch, move, closed):
    monkeypatch.setattr(new_folders, "SETTLE_SECONDS", 60)
    folder = fill(keeper, "credentials")

    def check():
        assert closed or found(keeper) == []

    if closed:
        keeper.manager.close()
    move(folder, keeper.vault / "Logins", check)
    if closed:
        keeper.restart()
    keeper.write("Logins/New.md", "marzipan four\n")

    assert found(keeper) == []
    with pytest.raises(Refused, match="consent"):
        keeper.agent().read(path="Logins/Day.md")
    assert keeper.open_vault.settings().credential_folders == ("Logins",)
    keeper.restart()
    assert found(keeper) == []
    files = filter(lambda file: file.is_file(), keeper.home.cache.rglob("*"))
    assert not [f for f in files if b"marzipan" in f.read_bytes() or b"Logins" in f.read_bytes()]


def test_the_setting_makes_and_unmakes_credentials(keeper, agent):
    fill(keeper, "Logins")
    keeper.set(credential_folders=["Logins"])
    assert agent.found("marzipan") == []
    with pytest.raises(Refused, match="consent"):
        agent.read(path="Logins/Day.md")
    keeper.person(Decide(*questions(keeper).values(), True))
    agent.update(title="Logins/Day.md", mode="append", content="More.")
    with pytest.raises(Refused, match="credential"):
        agent.update(title="Logins/Day.md", kind="Notes")
    keeper.set(credential_folders=[])
    assert len(keeper.agent().found("marzipan")) == 3


def test_a_folder_that_obsidian_excludes_becomes_a_hidden_one(keeper):
    keeper.write(".obsidian/app.json", json.dumps({"userIgnoreFilters": ["Life/Journal/"]}))
    fill(keeper).rename(keeper.vault / "Diary")
    assert found(keeper) == []
    assert keeper.open_vault.settings().hidden_folders == ("Diary",)


def test_a_card_from_the_trash_is_not_opened_under_the_folders_old_name(keeper, journal):
    keeper.write("_trashed/Life/Journal/Old.md", "marzipan\n")
    indexed(keeper)
    journal.rename(keeper.vault / "Diary")
    indexed(keeper)
    keeper.person(Restore("_trashed/Life/Journal/Old.md"))
    assert (journal / "Old.md").exists()
    assert found(keeper) == []


@pytest.mark.parametrize("restart", [False, True])
def test_undoing_an_old_forget_does_not_open_the_folders_old_name(keeper, journal, restart):
    keeper.person(Forget("Day", confirm=True))
    indexed(keeper)
    journal.rename(keeper.vault / "Diary")
    eventually(
        lambda: not found(keeper) and keeper.open_vault.settings().hidden_folders == ("Diary",)
    )
    if restart:
        keeper.restart()
    keeper.person(Undo())
    assert (journal / "Day.md").exists()
    assert found(keeper) == []
    eventually(lambda: "Life/Journal" in questions(keeper))
    assert found(keeper) == []


def test_a_guard_does_not_follow_its_notes_into_the_trash(keeper, journal):
    (keeper.vault / "_trashed/Life").mkdir(parents=True)
    journal.rename(keeper.vault / "_trashed/Life/Journal")
    assert questions(keeper) == {}
    assert keeper.open_vault.settings().hidden_folders == ("Life/Journal",)


def test_a_new_folder_with_a_namesake_stays_usable(keeper, journal, agent):
    keeper.write("Work/Day.md", "quince\n")
    eventually(lambda: found(keeper, "quince"))
    for number in range(3):
        agent.update(title="Work/Day.md", mode="append", content=f"Line {number}.")
        assert found(keeper, "quince") == ["Work/Day.md"]


def test_a_name_that_was_emptied_is_recognised_when_the_folder_comes_back(keeper, journal):
    diary = keeper.vault / "Diary"
    file_by_file(journal, diary, lambda: indexed(keeper))
    indexed(keeper)
    by_copy(diary, journal, lambda: indexed(keeper))
    assert found(keeper) == []
    eventually(
        lambda: not found(keeper) and "Diary" not in keeper.open_vault.settings().hidden_folders
    )
    assert keeper.open_vault.settings().hidden_folders == ("Life/Journal",)


def test_a_held_folder_that_moves_on_stays_hidden_while_the_index_has_it(keeper, journal):
    shutil.copytree(journal, keeper.vault / "Copy")
    indexed(keeper)
    vault = keeper.open_vault
    with vault.indexer.paused():
        (keeper.vault / "Copy").rename(keeper.vault / "Diary")
        vault.guards.look_at("Diary/Day.md")
        access = Access(vault, keeper.agent().actor)
        assert not [e for e in vault.catalog.entries_under("Copy/") if access.visible(e)]
    assert found(keeper) == []
