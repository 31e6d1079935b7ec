from functools import partial

import pytest

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.core.requests import Forget, Maintain, Undo, Update
from cardkeep.curation.drafts import Draft, Drafts
from cardkeep.curation.editing import read_disk, save_over, save_text
from cardkeep.curation.health import fix, report
from cardkeep.curation.new_vault import start_vault
from cardkeep.curation.organising import templates
from cardkeep.curation.retiring import mark_replaced
from cardkeep.errors import Conflict, Invalid
from tests.support.vaults import snapshot


@pytest.fixture
def do(keeper):
    return lambda work, **given: with_access(keeper.open_vault, PERSON, partial(work, **given))


def findings(do):
    return [found.finding for found in do(report, memories=False, seconds=60).found]


def test_a_card_cannot_be_marked_as_replaced_by_itself(keeper, do):
    keeper.write("A.md", "draft")
    with pytest.raises(Invalid, match="cannot replace itself"):
        do(mark_replaced, paths=["A.md"], successor="A.md")
    assert keeper.text("A.md") == "draft"


def test_saving_over_an_outside_edit_is_refused(keeper, do):
    keeper.write("A.md", "draft")
    base = do(read_disk, path="A.md").note
    keeper.write("A.md", "theirs")
    with pytest.raises(Conflict):
        do(save_text, base=base, text="mine")
    assert keeper.text("A.md") == "theirs"


def test_outside_the_vault_the_replaced_text_is_kept_in_a_copy(do, tmp_path):
    (file := tmp_path / "me.md").write_text("theirs")
    theirs = do(read_disk, path=str(file))
    do(save_over, theirs=theirs, base=theirs.note, text="mine")
    assert (file.read_text(), (tmp_path / "me copy 1.md").read_text()) == ("mine", "theirs")


def test_erasing_without_the_window_removes_a_draft_made_under_an_earlier_name(keeper):
    for name in "AB":
        keeper.write(f"{name}.md", name)
        keeper.open_vault.service(Drafts).keep(Draft(f"{name}.md", name.encode(), "typed", 0))
    keeper.restart()
    keeper.person(Update("A", "rename", new_title="C"))
    keeper.person(Forget("C", confirm=True, permanent=True))
    assert keeper.open_vault.service(Drafts).paths() == {"B.md"}


@pytest.mark.parametrize(
    ("files", "remedy"),
    [
        ({"A.md": "[[Gone]]", "_trashed/Gone.md": "gone"}, "restore"),
        ({"A.md": "[[New]]"}, "create"),
        ({"A.md": "[[Bee|it]]", "b.md": "---\naliases: [Bee]\n---\nb"}, "relink"),
        ({"A.md": "password: hunter2hunter2"}, "guard"),
    ],
)
def test_a_fix_clears_its_finding_and_can_be_undone(keeper, do, files, remedy):
    for path, text in files.items():
        keeper.write(path, text)
    before = snapshot(keeper.vault)
    (finding,) = findings(do)
    assert finding.fix == remedy
    do(fix, finding=finding)
    assert findings(do) == []
    keeper.person(Undo())
    assert snapshot(keeper.vault) == before


def test_near_duplicates_are_found_and_forgotten(keeper, do):
    text = "Descale the kettle monthly with citric acid, then rinse it twice with fresh water."
    keeper.write("Kettle.md", text)
    keeper.write("Descaling.md", text + " Dry it.")
    assert [{f.path, f.other} for f in findings(do)] == [{"Kettle.md", "Descaling.md"}]
    keeper.write("Descaling.md", "Bicycles need oil.")
    assert findings(do) == []


def test_what_a_template_or_a_convention_gives_many_notes_is_no_duplicate(keeper, do):
    form = "What went well today?\nWhat could improve tomorrow?\nHabits tracked, water drunk\n"
    keeper.write(".obsidian/templates.json", '{"folder": "Templates"}')
    keeper.write("Templates/Day.md", form + "[[Habits]]")
    for day, said in (("01", "Rain."), ("02", "Swam."), ("03", "Swam.")):
        keeper.write(f"2026-01-{day}.md", f"{form}{said}")
        keeper.write(f"{day}/README.md", f"{day} [[Habits]]")
    keeper.restart()
    pair, dead = findings(do)
    assert {pair.path, pair.other} == {"2026-01-02.md", "2026-01-03.md"}
    assert (dead.path, dead.also) == ("01/README.md", ("02/README.md", "03/README.md"))


@pytest.mark.parametrize("language", ["en", "zh_CN"])
def test_a_new_indexed_vault_has_templates_that_pass_lint(keeper, do, language):
    start_vault(keeper.vault, indexed=True, language=language)
    for name in ("", *do(templates)):
        keeper.person(Maintain("new", name, f"From {name}"))
    assert len(list(keeper.vault.glob("inbox/*.md"))) == 6
    assert findings(do) == []
    keeper.write("work/Bare.md", "Some words about the migration plan")
    do(fix, finding=next(found for found in findings(do) if found.fix == "complete"))
    assert findings(do) == []


def test_a_folder_with_notes_is_not_made_a_new_vault(tmp_path):
    (tmp_path / "MEMORY.md").write_text("mine")
    with pytest.raises(Invalid, match="not empty"):
        start_vault(tmp_path, indexed=True, language="en")
    assert snapshot(tmp_path) == {"MEMORY.md": b"mine"}
