import os

import pytest
from PySide6.QtCore import Qt

from cardkeep.core.requests import Update
from cardkeep.ui.dialogs.deleting import DeleteDialog
from cardkeep.ui.pages.memory import MemoryPage
from tests.support.vaults import Refused
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks

KETTLE = "Descale the kettle monthly with citric acid, then rinse it twice with fresh water."


def view(app, part):
    return app.window.sidebar.views.views[part]


def row_of(app, title):
    return app.until(lambda: [row for row in app.cards.list.rows if row.title == title])[0]


def test_each_view_of_memory_lists_and_counts_its_memories_and_no_own_note(app, keeper, agent):
    keeper.write("Diary.md", "Mine.")
    keeper.write("Rule.md", "---\nformatVersion: 1\npinned: true\n---\nBe brief.")
    agent.save(title="Allergy", content="Peanuts.", kind="user")
    agent.save(title="Queue", content="Celery.", project="shop")
    agent.save(title="Arq", content="It is arq.", project="shop", replaces=["Queue"])
    agent.read(title="Allergy")
    agent.search(query="brief")
    app.start()
    for part, titles in {
        "": ["Allergy", "Arq", "Queue", "Rule"],
        "pinned": ["Rule"],
        "me": ["Allergy", "Your profile"],
        "project/shop": ["Arq", "Queue"],
        "superseded": ["Queue"],
        "unused": ["Arq"],
        "trash": [],
    }.items():
        app.visit(f"memory/{part}")
        assert (sorted(app.titles), view(app, part).count) == (titles, len(titles))
    charts = app.visit("memory/overview").charts
    assert sorted(charts.by_project.bars) == [("No project", 2), ("shop", 2)]
    assert charts.by_month.bars[-1][1] == 4
    app.visit("vault")
    assert app.titles == ["Diary"]


def test_a_row_pairs_the_last_edit_with_its_editor_and_keeps_its_use_through_a_rename(app, keeper):
    page = app.start().go(MemoryPage)
    page.new_card()
    app.dialog().title.setText("Tea")
    app.click(app.dialog(), "Create")
    assert row_of(app, "Tea").detail == "You · just now · never used"
    agent = keeper.agent("claude-code")
    path = agent.save(title="Tea", content="Green, at **80** degrees.")["path"]
    app.until(lambda: row_of(app, "Tea").detail == "Claude Code · just now · never used")
    assert row_of(app, "Tea").snippet == "Green, at 80 degrees."
    agent.read(path=path)
    keeper.person(Update(path, "rename", new_title="Sencha"))
    assert row_of(app, "Sencha").detail == "Claude Code · just now · used just now"
    path = path.replace("Tea", "Sencha")
    os.utime(keeper.write(path, keeper.text(path) + "\nOr cooler."), (1e9 + 50_000,) * 2)
    app.until(lambda: row_of(app, "Sencha").detail.startswith("Another editor · 2001-09"))


def test_a_folder_is_set_to_hidden_read_and_back_and_agents_are_bound_at_once(app, keeper, agent):
    keeper.write("Diary/2026/May.md", "Walked by the weir. #walks")
    page = app.start().visit("vault/folder/Diary")
    app.click(page, "Hidden")
    app.until(lambda: row_of(app, "May").icon == "lock")
    app.until(lambda: view(app, "folder/Diary/2026").mark == "lock")
    assert agent.found("weir") == []
    app.visit("vault/tag/walks")
    assert row_of(app, "May").icon == "lock"
    app.visit("vault/folder/Diary/2026")
    assert "“Diary” above it is set to Hidden." in words_in(page)
    assert [b.isEnabled() for b in page.rights.buttons.values()] == [True, False, False]

    menu = page.view_menu("folder/Diary")
    app.settle()
    app.command(menu, "Read")
    app.until(lambda: view(app, "folder/Diary").mark == "eye" and not row_of(app, "May").icon)
    assert agent.found("weir") == ["Diary/2026/May.md"]
    with pytest.raises(Refused, match=r"^protected"):
        agent.update(path="Diary/2026/May.md", mode="str", find="weir", content="mill")
    app.click(app.visit("vault/folder/Diary"), "Read and write")
    app.until(lambda: not view(app, "folder/Diary").mark)
    agent.update(path="Diary/2026/May.md", mode="str", find="weir", content="mill")


def test_a_folder_that_obsidian_excludes_says_why_it_is_hidden(app, keeper):
    keeper.write(".obsidian/app.json", '{"userIgnoreFilters": ["Old/"]}')
    keeper.write("Old/A.md", "a")
    keeper.restart()
    page = app.start().visit("vault/folder/Old")
    assert "Obsidian's excluded files" in words_in(page)
    assert not page.rights.buttons["read"].isEnabled()
    assert row_of(app, "A").icon == "lock"


def test_a_search_names_its_view_can_be_widened_and_ends_with_the_view(app, keeper, agent):
    keeper.write("Work/Plan.md", "Tea at noon. #rare #often")
    keeper.write("Home/List.md", "Buy tea. #often")
    keeper.write("Home/Bike.md", "Oil it.")
    agent.save(title="Drink", content="Likes tea.")
    page = app.start().visit("vault/folder/Work")
    assert [tag.text for tag in view(app, "tags").children] == ["often", "rare"]
    page.finder.field.setText("tea")
    app.settle()
    assert (page.heading.title.text(), app.titles) == ("Work", ["Plan"])
    app.click(page, "Search the whole vault")
    app.settle()
    assert (page.heading.title.text(), len(app.titles)) == ("Whole vault", 3)
    app.visit("vault/folder/Home")
    assert (page.finder.field.text(), sorted(app.titles)) == ("", ["Bike", "List"])


def test_unsaved_text_follows_a_memory_from_one_page_to_the_other(app, keeper, agent):
    path = agent.save(title="Drink", content="Likes tea.")["path"]
    app.start().open(path)
    app.type(" Typed.")
    app.visit("vault/folder/03-Knowledge").list.choose(0)
    app.until(lambda: "Typed." in app.note.text)
    assert not app.window.page(MemoryPage).note.path


def test_a_pair_is_settled_by_replacing_and_a_deletion_is_previewed(app, keeper, agent):
    old = agent.save(title="Job queue", content="Background jobs run on Celery.")["path"]
    new = agent.save(title="Move to arq", content="Background jobs now run on arq.")["path"]
    findings = app.start().visit("memory/tidy").findings
    app.until(lambda: "Celery" in words_in(findings) and view(app, "tidy").count == 1)
    app.click(findings, "Delete this one…")
    assert "Move to arq" in words_in(app.dialog(DeleteDialog))
    app.click(app.dialog(), "Cancel")
    app.click(findings, "Compare…")
    app.click(app.dialog(), "Keep only this one…")
    app.click(app.dialog(DeleteDialog), "Cancel")
    app.click(findings, "Replace the other")
    app.until(lambda: "Nothing needs tidying" in words_in(findings))
    assert agent.read(path=old)["successor"] == new


def test_a_finding_is_dismissed_for_good_and_can_be_brought_back(app, keeper, qtbot):
    keeper.write("Kettle.md", KETTLE)
    keeper.write("Descaling.md", KETTLE + " [[Acid]]")
    findings = app.start().visit("vault/health").findings
    app.click(findings, "Keep both")
    app.until(lambda: [row.section for row in findings.list.rows] == ["Dead links"])
    app.window.activateWindow()
    findings.list.setFocus()
    app.until(findings.list.hasFocus)
    qtbot.keyClick(findings.list, Qt.Key.Key_Delete)
    app.until(lambda: not findings.list.rows)

    findings = app.restart().visit("vault/health").findings
    assert "Nothing to mend" in words_in(findings)
    qtbot.keyClick(findings.kinds, Qt.Key.Key_End)
    assert findings.kinds.currentText() == "Dismissed (2)"
    app.click(findings, "Bring back")
    app.until(lambda: findings.count == 1)


def test_an_expired_memory_is_archived(app, keeper):
    keeper.write("Offer.md", "---\nformatVersion: 1\nexpires: 2020-01-31\n---\nHalf price.")
    findings = app.start().visit("memory/tidy").findings
    app.click(findings, "Archive")
    app.until(lambda: not findings.list.rows)
    assert "status: archived" in keeper.text("Offer.md")


def test_a_secret_is_shown_masked_with_its_line_and_marked_as_none(app, keeper, agent):
    keeper.write("Tutorial.md", "---\ntags: [a]\n---\nFirst.\nLog in with password: Walrus7demo")
    findings = app.start().visit("vault/health").findings
    app.until(lambda: "Line 5: Log in with password: ⟦secret hidden⟧" in words_in(findings))
    assert "Walrus7demo" not in words_in(findings)
    app.click(findings, "Not a secret")
    app.until(lambda: not findings.list.rows)
    agent.read(title="Tutorial")
    assert "Walrus7demo" in agent.text


def test_health_settles_a_conflict_copy_and_mends_a_link(app, keeper):
    keeper.write("b-file.md", "---\ntitle: Bee\n---\nb")
    keeper.write("A.md", "see [[Bee]]")
    keeper.write("b-file (Conflicted copy phone 202601011200).md", "---\ntitle: Bee\n---\nphone")
    findings = app.start().visit("vault/health").findings
    app.click(findings, "Compare…")
    app.click(app.dialog(), "Use the copy")
    app.click(findings, "Link by file name")
    app.until(lambda: not findings.list.rows)
    assert (keeper.text("A.md"), keeper.text("b-file.md")[-5:]) == ("see [[b-file]]", "phone")


@pytest.mark.parametrize("layout", ["cards", "indexed"])
@pytest.mark.parametrize("address", ["memory/", "memory/me", "memory/project/shop", "vault/"])
def test_a_new_card_turns_up_in_the_list_where_it_was_begun(app, keeper, layout, address):
    keeper.set(layout=layout)
    app.start().visit(address).new_card()
    app.dialog().title.setText("Fresh")
    app.click(app.dialog(), "Create")
    app.until(lambda: app.note.path and "Fresh" in app.titles)
    assert "/".join(app.window.place[:2]) == address


def test_back_returns_from_a_findings_card_to_the_findings(app, keeper):
    keeper.write("A.md", "[[Gone]]")
    app.click(app.start().visit("vault/health").findings, "Open")
    app.until(lambda: app.note.path == "A.md")
    app.window.step(-1)
    assert app.window.place == ("vault", "health", "")


def test_a_folder_that_has_gone_offers_no_rights(app, keeper):
    keeper.write("Work/A.md", "a")
    page = app.start().visit("vault/folder/Work")
    assert page.rights.isVisible()
    (keeper.vault / "Work").rename(keeper.vault / "Job")
    app.until(lambda: not page.rights.isVisible())
