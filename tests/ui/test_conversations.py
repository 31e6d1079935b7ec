import threading

import pytest
from PySide6.QtCore import Qt

from cardkeep.conversations.keeper import Keeper
from tests.conversations.conftest import talk  # noqa: F401
from tests.support.conversations import days_ago, id_of, kept
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


@pytest.fixture
def held(keeper, talk):  # noqa: F811
    writers = (
        talk("Which queue?", "Use <b>arq</b>.", "And retries?", "Three, with backoff."),
        talk(
            "Fix the feed", "It is RSS now.", client="claude-code", project="blog", time=days_ago(1)
        ),
    )
    kept(keeper)
    return writers


def titles(view):
    return [row.title for row in view.list.rows]


def test_while_they_are_off_the_view_leads_to_the_privacy_settings(app):
    view = app.start().visit("memory/conversations").conversations
    assert "Past conversations are not kept" in words_in(view)
    app.click(view, "Open privacy settings")
    assert app.window.place[:2] == ("settings", "privacy")


def test_they_are_browsed_by_day_and_project_and_read_as_they_grow(app, keeper, held, qtbot):
    view = app.start().visit("memory/conversations").conversations
    assert [(row.section, row.detail) for row in view.list.rows] == [
        ("Today", "Codex · app · 2 exchanges"),
        ("Yesterday", "Claude Code · blog · 1 exchange"),
    ]
    view.list.choose(0)
    app.until(lambda: "Use <b>arq</b>." in view.reader.text.toPlainText())
    view.reader.text.find("Three")
    held[0].user("Ship it")
    kept(keeper)
    app.until(lambda: "Ship it" in view.reader.text.toPlainText())
    assert view.reader.text.textCursor().selectedText() == "Three"
    qtbot.keyClick(view.projects, Qt.Key.Key_End)
    app.until(lambda: titles(view) == ["Fix the feed"])
    view.field.setText("retries")
    app.until(lambda: not titles(view))


def test_a_passage_of_a_hit_becomes_a_memory_of_its_project(app, agent, held):
    view = app.start().visit("memory/conversations?backoff").conversations
    (row,) = view.list.rows
    assert [row.snippet[start:end] for start, end in row.marks] == ["backoff"]
    view.list.choose(0)
    app.until(lambda: view.reader.text.find("Three, with backoff."))
    app.click(view, "Make a memory…")
    app.dialog().title.setText("Retries")
    app.click(app.dialog(), "Create")
    card = agent.read(path=app.until(lambda: app.note.path))
    assert (card["body"].strip(), card["project"]) == ("Three, with backoff.", "app")


def test_a_long_conversation_opens_at_the_exchange_and_is_paged(app, keeper, talk):  # noqa: F811
    writer = talk(*(f"Message {number}. " + "word " * 200 for number in range(60)))
    kept(keeper)
    address = f"memory/conversations/conversation:{id_of(writer)}/15"
    reader = app.start().visit(address).conversations.reader
    text = reader.text
    app.until(lambda: text.cursorForPosition(text.rect().topLeft()).block().next().text())
    assert text.textCursor().block().next().text().startswith("Message 28.")
    assert text.viewport().rect().contains(text.cursorRect().center())
    app.click(reader, "")
    app.until(lambda: "Message 0." in text.toPlainText())


def test_erasing_asks_first_and_is_for_good(app, keeper, held):
    view = app.start().visit(f"memory/conversations/conversation:{id_of(held[0])}").conversations
    app.click(view, "Erase…")
    assert "Which queue?" in words_in(app.dialog())
    app.click(app.dialog(), "Cancel")
    assert len(kept(keeper)) == 2
    app.click(view, "Erase…")
    app.click(app.dialog(), "Erase for good")
    app.until(lambda: titles(view) == ["Fix the feed"])
    assert not view.reader.text.toPlainText()
    held[0].user("More")
    assert [each.title for each in kept(keeper)] == ["Fix the feed"]


def test_what_was_kept_is_still_listed_once_they_are_turned_off(app, keeper, held):
    keeper.set(conversations=())
    view = app.start().visit("memory/conversations").conversations
    assert "agents cannot see these" in words_in(view)
    assert len(titles(view)) == 2


def test_the_first_reading_shows_its_progress(app, keeper, talk, monkeypatch):  # noqa: F811
    go_on, read_some = threading.Event(), Keeper.read_some
    monkeypatch.setattr("cardkeep.conversations.keeper._MANY_TRANSCRIPTS", 0)
    monkeypatch.setattr(Keeper, "read_some", lambda *given: go_on.wait(30) and read_some(*given))
    talk("Hello", "Hi")
    try:
        view = app.start().visit("memory/conversations").conversations
        app.until(lambda: "Reading conversations: 0 of 1" in words_in(view))
    finally:
        go_on.set()
    app.until(lambda: titles(view) == ["Hello"] and not view.bar.isVisible())
