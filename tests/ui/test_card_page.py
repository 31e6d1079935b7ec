"""What the card's page says of a card, and the ways around it."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor

from cardkeep.core.inbox import Inbox
from cardkeep.ui.dialogs.comparing import Comparison, compare_files
from cardkeep.ui.dialogs.deleting import DeleteDialog, ask_to_delete
from cardkeep.ui.theme import DARK
from tests.support.conversations import id_of, kept
from tests.support.transcripts import transcript
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks

Key, Modifier = Qt.Key, Qt.KeyboardModifier


def says(app, text):
    return app.until(lambda: text in words_in(app.editor))


def test_the_heading_says_who_wrote_it_and_how_often_it_was_read(app, keeper):
    agent = keeper.agent("claude-code")
    path = agent.save(title="Tea", content="Green.")["path"]
    app.start().open(path)
    app.window.resize(1024, 640)
    says(app, "Saved by Claude Code · just now\nCurrent\nAgents can read and edit it\nNot reviewed")
    app.type("Or white.")
    app.save()
    agent.read(title="Tea")
    agent.update(title="Tea", mode="rename", newTitle="Drinks")
    agent.read(title="Drinks")
    says(app, "Saved by Claude Code · edited by you · just now · read 2 times")
    keeper.open_vault.service(Inbox).keep()
    app.until(lambda: "Not reviewed" not in words_in(app.editor))


def test_the_heading_follows_what_agents_may_do(app, keeper):
    keeper.write("Diary/Monday.md", "Rain.")
    keeper.write("credentials/Bank.md", "In the safe.")
    app.start().open("credentials/Bank.md")
    says(app, "Agents must ask to read it")
    app.open("Diary/Monday.md")
    says(app, "Your own note")
    keeper.set(read_only_folders=["Diary"])
    app.until(lambda: app.editor.heading.reach.text() == "Agents can read it")
    keeper.set(hidden_folders=["Diary"])
    says(app, "Hidden from agents")


def test_a_pin_is_written_at_once_and_leaves_unsaved_text_unsaved(app, keeper, agent):
    keeper.write("A.md", "Mine.")
    app.start().open("A.md")
    app.type(" More ")
    app.click(app.editor, "Pin")
    says(app, "ask to edit")
    assert keeper.text("A.md").startswith("---\npinned: true\n---\n")
    assert "More" not in keeper.text("A.md")
    assert app.note.text.endswith("Mine. More ")
    assert not app.note.in_conflict
    app.click(app.editor, "Pinned")
    app.until(lambda: "pinned" not in app.note.text)
    app.save()
    assert agent.read(title="A")["body"] == "Mine. More"


def test_a_replaced_card_and_its_successor_name_each_other(app, keeper):
    old = keeper.agent("claude-code").save(title="Queue", content="It is Celery.")["path"]
    new = keeper.agent("codex").save(title="Arq", content="It is arq.", replaces=[old])["path"]
    app.start().open(old)
    says(app, "“Arq” replaces it")
    assert "No longer true" in words_in(app.editor)
    assert "edited" not in words_in(app.editor)
    assert not app.editor.links.isVisible()
    app.click(app.editor, "Open that card")
    app.until(lambda: app.editor.links.view.toPlainText() == "This card replaced Queue.")
    assert app.note.path == new


def test_a_link_reads_the_same_way_from_both_ends(app, keeper, agent):
    keeper.write("Rain.md", "Wet. [[Nowhere]]")
    keeper.write("Flood.md", "Deep.")
    agent.link(source="Rain", target="Flood", type="causes", description="<b>in May</b>")
    app.start().open("Flood.md")
    links = app.editor.links.view
    assert links.toPlainText() == "Rain causes this card.\n<b>in May</b>"
    assert app.editor.preview.toPlainText() == "Deep."
    links.anchorClicked.emit(QUrl("card:Rain.md"))
    app.until(lambda: links.toPlainText().startswith("This card causes Flood."))
    assert "This card mentions “Nowhere”. (no such card)" in links.toPlainText()


def test_find_steps_through_the_matches_in_both_views(app, keeper, qtbot):
    keeper.write("A.md", "**tea** first\n\n" + "filler\n\n" * 100 + "Tea last")
    app.start().open("A.md")
    editor, bar = app.editor, app.editor.find_bar
    qtbot.keyClick(editor.preview, Key.Key_F, Modifier.ControlModifier)
    qtbot.keyClicks(bar.field, "tea")
    assert bar.count.text() == "1 of 2"
    app.until(editor.sheet.verticalScrollBar().maximum)
    qtbot.keyClick(bar.field, Key.Key_Return)
    assert bar.count.text() == "2 of 2"
    assert editor.sheet.verticalScrollBar().value() > 1000
    editor.toggle_preview()
    qtbot.keyClick(bar.field, Key.Key_Return, Modifier.ShiftModifier)
    assert editor.body.textCursor().block().text() == "Tea last"
    qtbot.keyClick(bar.field, Key.Key_Escape)
    assert not (bar.isVisible())
    assert not (editor.body.extraSelections())
    assert not (app.note.modified)


@pytest.mark.parametrize(
    ("text", "indented"),
    [("- a\n- b", "- a\n\t- b"), ("1. a\n   - b\n2. c", "1. a\n   - b\n   2. c"), ("a", "a")],
)
def test_tab_indents_only_in_a_list(app, keeper, qtbot, text, indented):
    keeper.write("A.md", text)
    app.start().open("A.md")
    app.type("")
    qtbot.keyClick(app.editor.body, Key.Key_Tab)
    assert app.note.text == indented
    for _ in range(2):
        qtbot.keyClick(app.editor.body, Key.Key_Backtab, Modifier.ShiftModifier)
    assert app.note.text == text


def test_the_limits_are_held_only_against_a_memory(app, keeper, agent):
    path = agent.save(title="Memory", content="x " * 600)["path"]
    keeper.write("Own.md", "x" * 5000)
    app.start().open(path)
    assert app.editor.meter.text.text() == "1,199 characters · long for a memory"
    app.open("Own.md")
    assert app.editor.meter.text.text() == "5,000 characters"


def test_code_follows_the_theme(app, keeper):
    keeper.set(theme="light")
    keeper.write("A.md", "```\ncode\n```")
    app.start().open("A.md")
    keeper.set(theme="dark")
    app.until(lambda: f'bgcolor="{DARK.side}"' in app.editor.preview.toHtml())


def test_edits_apart_merge_and_the_cursor_stays_with_its_words(app, keeper, qtbot):
    keeper.write("A.md", "one\ntwo\nthree\n")
    app.start().open("A.md")
    app.editor.start_typing()
    app.editor.body.moveCursor(QTextCursor.MoveOperation.Down)
    qtbot.keyClicks(app.editor.body, "not ")
    agent = keeper.agent("codex")
    agent.update(title="A", mode="str", find="one", content="zero\nand one")
    agent.update(title="A", mode="append", content="four")
    app.until(lambda: "four" in app.editor.body.text())
    qtbot.keyClicks(app.editor.body, "yet ")
    app.editor.body.undo()
    app.editor.body.undo()  # It does not reach back to the agent's edit.
    qtbot.keyClicks(app.editor.body, "quite ")
    assert "merged with an edit by Codex" in words_in(app.editor)
    assert not app.editor.banner.isVisible()
    app.save()
    assert keeper.text("A.md") == "zero\nand one\nnot quite two\nthree\n\nfour\n"


def test_a_conflict_names_who_made_the_other_edit(app, keeper):
    keeper.write("A.md", "one")
    app.start().open("A.md")
    app.type(" mine")
    keeper.agent("claude-code").update(title="A", mode="str", find="one", content="uno")
    says(app, "changed by Claude Code at")
    app.click(app.editor, "Compare…")
    assert "Saved by Claude Code at" in words_in(app.dialog())


@pytest.mark.parametrize("stays_open", [True, False])
def test_a_card_that_is_edited_and_renamed_outside_is_followed(app, keeper, stays_open):
    file = keeper.write("Plan.md", "Sail north.\nBuy rope.\nMend the sail.")
    keeper.write("Other.md", "Something else.")
    app.start().open("Plan.md")
    app.type(" Soon.")
    if not stays_open:
        app.open("Other.md")
    file.write_bytes(b"Sail north by the coast, in May.\nBuy rope.\nMend the sail.")
    file.rename(keeper.vault / "Voyage.md")
    if not stays_open:
        app.until(lambda: keeper.open_vault.catalog.get("Voyage.md"))
        app.open("Voyage.md")
    app.until(lambda: app.note.path == "Voyage.md" and "coast" in app.note.text)
    assert "merged with an edit by another editor" in words_in(app.editor)
    app.save()
    assert keeper.text("Voyage.md").endswith("in May.\nBuy rope.\nMend the sail. Soon.")


def test_a_save_that_fails_unexpectedly_stops_no_other(app, keeper):
    keeper.write("A.md", "a")
    keeper.write("B.md", "b")
    told = []
    app.start().open("A.md")
    app.session.told.connect(lambda text, tone: told.append(tone))
    app.note.put("half a character: \ud83d")
    app.editor.save()
    app.until(lambda: "error" in told)
    for path, text in (("B.md", "b"), ("A.md", "half a character: ?")):
        app.open(path)
        assert app.note.text == text
        app.note.put("whole")
        app.save()
        assert keeper.text(path) == "whole"


def test_the_delete_preview_leaves_nothing_out(app, keeper):
    body = "[locker]: B12\n\n[^1]: word\n\n%%aside%% [a](b 'title')\n" + "line\n" * 8000 + "end"
    keeper.write("A.md", f"---\nroom: 7\n---\n{body}")
    ask_to_delete(app.start().session, app.window, ["A.md"])
    assert app.dialog().preview.card.text() == f"{body}\n\n---\nroom: 7\n---"


def test_keeping_one_of_two_cards_shows_what_deleting_the_other_breaks(app, keeper):
    for name, text in (("A", "Tea."), ("B", "Tea!"), ("C", "[[B]]")):
        keeper.write(f"{name}.md", text)
    compare_files(app.start().session, app.window, "A.md", "B.md", copy=False)
    app.click(app.dialog(Comparison), "Keep only this one…")
    dialog = app.dialog(DeleteDialog)
    assert "Delete “B”?" in words_in(dialog)
    assert "1 link will lead nowhere" in words_in(dialog)
    assert keeper.text("B.md") == "Tea!"


@pytest.mark.parametrize(
    ("choice", "text"), [("Keep the card", "white"), ("Use the copy", "black")]
)
def test_a_conflict_copy_is_settled_by_name(app, keeper, choice, text):
    keeper.write("Tea.md", "white")
    copy = keeper.write("Tea (Conflicted copy 2027-01-04).md", "black")
    compare_files(app.start().session, app.window, "Tea.md", copy.name, copy=True)
    app.click(app.dialog(Comparison), choice)
    app.until(lambda: not app.dialogs())
    assert (keeper.text("Tea.md"), copy.exists()) == (text, False)


@pytest.fixture
def saver(keeper, agent):
    """A kept conversation, in which the card Walrus was saved."""
    keeper.set(conversations=["codex"])
    writer = transcript("codex", keeper.checkout("app"))
    writer.user("Remember the walrus.")
    agent.save(title="Walrus", content="It is slow.")
    writer.tool("memory_save", {"title": "Walrus"}, agent.text)
    writer.assistant("Saved.")
    kept(keeper)
    return writer


def test_a_card_leads_to_the_conversation_that_saved_it(app, agent, saver, qtbot):
    app.start().open(agent.read(title="Walrus")["path"])
    links = app.editor.links.view
    assert links.toPlainText() == "Codex wrote here in the conversation Remember the walrus."
    with qtbot.waitSignal(app.session.page_requested) as asked:
        qtbot.keyClick(links, Key.Key_Tab)
        qtbot.keyClick(links, Key.Key_Return)
    assert asked.args == [f"memory/conversations/conversation:{id_of(saver)}/1"]


def test_an_erasure_offers_to_search_past_conversations(app, keeper, agent, saver, qtbot):
    path = agent.read(title="Walrus")["path"]
    ask_to_delete(app.start().session, app.window, [path])
    dialog = app.dialog()
    app.settle()
    assert not dialog.preview.search.isVisible()
    dialog.preview.erase.click()
    assert dialog.preview.search.isVisible()
    dialog.preview.search.click()
    with qtbot.waitSignal(app.session.page_requested, timeout=30_000) as asked:
        app.click(dialog, "Erase for good")
    assert asked.args == ["memory/conversations?Walrus"]
    assert not (keeper.vault / path).exists()
