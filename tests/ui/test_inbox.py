import pytest
from PySide6.QtCore import Qt

from cardkeep.core.requests import Keep, ListInbox
from cardkeep.server.resources import Resources
from cardkeep.ui.dialogs.comparing import Comparison
from cardkeep.ui.pages.inbox import InboxPage
from cardkeep.ui.pages.memory import MemoryPage
from cardkeep.ui.parts.diff_view import DiffView
from tests.support.vaults import Refused, backdate, snapshot
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


@pytest.fixture
def inbox(app):
    """Starts the app, so a test calls it once the vault is filled."""

    def start():
        page = app.start().window.current
        assert isinstance(page, InboxPage)
        app.activate()
        return page

    return start


@pytest.fixture
def forty(keeper):
    for number, agent in enumerate([keeper.agent("claude-code"), keeper.agent("codex")] * 20):
        agent.save(title=f"Fact {number}", content=f"w{number}")


def titles(feed):
    return [item.title for item in feed.rows]


def waiting(keeper):
    return len(keeper.person(ListInbox()))


def click(app, feed, item, name):
    index = feed.model().index(feed.items.index(item))
    (box,) = (box for box, offer in feed.shape(index.row()).buttons() if offer.name == name)
    point = feed.visualRect(index).topLeft() + box.center()
    app.qtbot.mouseClick(feed.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_forty_changes_take_forty_keys_however_fast(forty, inbox, app, keeper):
    page = inbox()
    assert app.window.sidebar.pages.views["inbox"].count == 40
    app.press(*"KKKU" * 10)
    app.until(lambda: not waiting(keeper) and "Nothing to review" in words_in(page))
    assert len(list(keeper.vault.rglob("Fact*.md"))) == 30
    app.until(lambda: not app.window.sidebar.pages.views["inbox"].count)


@pytest.mark.parametrize(
    ("keys", "left", "files"),
    [
        (["Alt+K"], 1, 41),
        (["Alt+U", "Return"], 1, 1),
        (["Shift+K"], 21, 41),
        (["Shift+U", "Return"], 21, 21),
    ],
)
def test_a_day_or_a_conversation_goes_whole(keeper, agent, request, inbox, app, keys, left, files):
    agent.save(title="Fact of yesterday", content="Old.")
    backdate(keeper, days=1)
    request.getfixturevalue("forty")
    headings = [item.title for item in inbox().feed.items if item.look != "row"]
    assert headings == ["Today", "Codex", "Claude Code", "Yesterday", "tester"]
    app.press(*keys)
    app.until(lambda: waiting(keeper) == left)
    assert len(list(keeper.vault.rglob("Fact*.md"))) == files


def test_a_row_shows_the_words_that_changed_and_folds_the_properties(keeper, agent, inbox, app):
    agent.save(title="Tea", content="Steep the leaves for two minutes.")
    keeper.person(Keep(all=True))
    agent.update(title="Tea", mode="str", find="two", content="three")
    agent.save(title="Milk", content="<b>Oat</b>.", tags=["drink"])
    feed = inbox().feed
    milk, tea = feed.rows
    assert "Steep the leaves for − two\u2009+ three minutes." in tea.spoken()
    assert milk.text == (("same", "<b>Oat</b>."),)
    assert ("muted", "drink") in milk.details
    folded = feed.visualRect(feed.currentIndex()).height()
    app.press("Space")
    assert feed.visualRect(feed.currentIndex()).height() > folded
    app.press("D")
    app.until(lambda: "formatVersion" in app.dialog().findChild(DiffView).toPlainText())


@pytest.mark.parametrize(("key", "back"), [("K", "Z"), ("U", "Ctrl+Z")])
def test_the_last_keep_or_undo_can_be_taken_back(keeper, agent, inbox, app, key, back):
    agent.save(title="Tea", content="Green.")
    before, page = snapshot(keeper.vault), inbox()
    app.press(key)
    app.until(lambda: "“Tea”" in page.review.done.text() and not waiting(keeper))
    app.press(back)
    app.until(lambda: titles(page.feed) == ["Tea"])
    assert (waiting(keeper), snapshot(keeper.vault)) == (1, before)


def test_edit_opens_the_card_and_back_returns_to_the_row(agent, inbox, app):
    path = agent.save(title="Tea", content="Green.")["path"]
    agent.save(title="Milk", content="Oat.")
    page = inbox()
    app.press("Down", "E")
    app.until(app.window.page(MemoryPage).editor.body.hasFocus)
    assert app.window.place.card == path
    app.press("Alt+Left")
    assert (app.window.current, page.feed.current.title) == (page, "Tea")
    assert page.feed.hasFocus()
    app.press("Alt+Right")
    assert app.window.place.card == path


def test_keeping_a_row_does_not_move_its_group_away(keeper, inbox, app):
    one, other = keeper.agent("claude-code"), keeper.agent("codex")
    one.save(title="Older", content="Tea.")
    for number in range(51):
        other.save(title=f"Fact {number}", content=f"w{number}")
    one.save(title="Newer", content="Milk.")
    feed = inbox().feed
    app.press("K")
    app.until(lambda: waiting(keeper) == 52)
    app.settle()
    assert feed.current.title == titles(feed)[0] == "Older"


def test_a_conflict_names_its_card_and_offers_to_undo_the_rest(keeper, agent, inbox, app):
    for title in ("Tea", "Milk", "Rice"):
        agent.save(title=title, content=f"Buy {title} today.")
    (path,) = keeper.vault.rglob("Milk.md")
    path.write_text(path.read_text().replace("today", "tomorrow"))
    keeper.rescan()
    page = inbox()
    app.press("Shift+U", "Return")
    app.until(lambda: "Nothing was undone: “Milk”" in words_in(page))
    assert waiting(keeper) == 3
    app.click(page, "Undo the other 2 changes")
    app.until(lambda: waiting(keeper) == 1 and titles(page.feed) == ["Milk"])
    assert "tomorrow" in path.read_text()


def test_the_buttons_work_by_mouse(keeper, agent, inbox, app):
    for title in ("A", "B", "C"):
        agent.save(title=title, content=title)
    page = inbox()
    click(app, page.feed, page.feed.rows[1], "undo")
    app.until(lambda: not list(keeper.vault.rglob("B.md")))
    click(app, page.feed, page.feed.heading("group"), "keep")
    app.until(lambda: not waiting(keeper))
    agent.save(title="D", content="D")
    app.click(page, "Keep everything")
    app.until(lambda: not waiting(keeper))


def test_a_change_that_arrives_moves_no_selection_and_is_not_kept_unseen(keeper, agent, inbox, app):
    agent.save(title="Tea", content="Green.")
    feed = inbox().feed
    agent.save(title="Milk", content="Oat.")
    app.press("Alt+K")
    app.until(lambda: titles(feed) == ["Milk"])
    agent.save(title="Sugar", content="None.")
    app.until(lambda: titles(feed) == ["Sugar", "Milk"])
    assert (feed.current.title, waiting(keeper)) == ("Milk", 2)
    app.press("Home")
    assert feed.current.title == "Sugar"


def test_a_key_does_not_act_on_a_row_that_is_out_of_sight(forty, inbox, app, keeper):
    feed = inbox().feed
    feed.verticalScrollBar().setValue(1000)
    app.press("U")
    app.settle()
    assert (waiting(keeper), feed.verticalScrollBar().value()) == (40, 0)


def test_more_is_listed_on_scrolling(agent, inbox, app):
    for number in range(60):
        agent.save(title=f"Fact {number}", content=f"w{number}")
    feed = inbox().feed
    assert len(feed.rows) == 50
    feed.scrollToBottom()
    app.until(lambda: len(feed.rows) == 60)


def test_an_undo_that_cannot_be_made_says_why_and_the_row_returns(keeper, agent, inbox, app):
    path = agent.save(title="Tea", content="Green tea.")["path"]
    keeper.write(path, keeper.text(path).replace("Green", "Black"))
    page = inbox()
    app.press("U")
    app.until(lambda: "“Tea” has been changed" in words_in(page) and titles(page.feed) == ["Tea"])
    assert "Black" in keeper.text(path)


def test_what_needs_the_person_comes_first_and_does_not_answer_to_k(keeper, agent, inbox, app):
    keeper.write("Plan.md", "mine")
    keeper.write("Plan (Conflicted copy phone 202601011200).md", "theirs")
    keeper.set(hidden_folders=["Diary"])
    agent.save(title="Tea", content="Green.")
    feed = inbox().feed
    app.until(lambda: len(feed.rows) == 3)
    conflict, lost, tea = feed.rows
    assert conflict.title == "“Plan” was changed on two devices"
    assert app.window.status.sync.text() == "1 sync conflict"
    app.press("K")
    assert (feed.current, waiting(keeper)) == (tea, 1)
    click(app, feed, lost, "drop")
    app.until(lambda: not app.session.state.settings.hidden_folders and len(feed.rows) == 2)
    click(app, feed, conflict, "open")
    assert app.dialog(Comparison)


@pytest.mark.parametrize("answer", ["both", "first", "second"])
def test_cards_that_contradict_each_other_are_settled(keeper, agent, inbox, app, answer):
    agent.save(title="Celery", content="The queue is Celery.")
    agent.save(title="Queue", content="The queue is arq.")
    agent.link(source="Queue", target="Celery", type="contradicts")
    keeper.person(Keep(all=True))
    feed = inbox().feed
    (pair,) = app.until(lambda: feed.rows)
    assert all(f"The queue is {name}." in pair.spoken() for name in ("Celery", "arq"))
    click(app, feed, pair, answer)
    app.until(lambda: not feed.rows)
    replaced = ["superseded_by" in keeper.text(path) for path in pair.key]
    assert replaced == [answer == "second", answer == "first"]


def test_history_brings_back_a_text_that_was_set_aside(keeper, inbox, app):
    keeper.write("Plan.md", "one")
    page = inbox()
    app.open("Plan.md")
    app.type(" and mine")
    app.note.take_theirs()
    app.visit("inbox/history")
    click(app, page.feed, app.until(lambda: page.feed.rows)[0], "bring")
    app.click(app.dialog(), "Save")
    app.until(lambda: "one and mine" in keeper.text("Plan.md"))


def test_history_is_searched_filtered_and_undoes(keeper, agent, inbox, app):
    agent.save(title="绿茶", content="green")
    agent.update(title="绿茶", content="black")
    agent.read(title="绿茶")
    keeper.agent("codex-mcp-client").search(query="which Coffee")
    history = inbox().history
    app.press("Ctrl+F")
    app.until(lambda: len(history.feed.rows) >= 4)
    history.field.setText("coffee")
    app.until(lambda: titles(history.feed) == ["which Coffee"])
    history.field.setText("绿")
    app.until(lambda: titles(history.feed) == ["绿茶"] * 3)
    app.press("Down", "Down", "U")
    app.until(lambda: "green" in keeper.text("03-Knowledge/绿茶.md"))
    history.field.clear()
    history.agents.setCurrentIndex(app.until(lambda: max(history.agents.findText("Codex"), 0)))
    history.agents.activated.emit(0)
    app.until(lambda: {row.note[:5] for row in history.feed.rows} == {"Codex"})
    history.field.setText("nothing")
    app.until(lambda: "Nothing matches" in words_in(history))


def test_history_shows_refusals_and_context_and_clears_the_record(keeper, agent, inbox, app):
    agent.save(title="Tea", content="green")
    keeper.write("Rules.md", "Be brief.")
    with pytest.raises(Refused):
        agent.read(title="Milk")
    Resources(agent.caller).read(agent.actor, "cardkeep://context")
    history = inbox().history
    app.session.page_requested.emit("inbox/history")
    context, refusal, _ = app.until(lambda: history.feed.rows)
    assert (context.title, context.details) == ("1 card", (("muted", "Rules"),))
    assert refusal.note == "tester · Refused · read (not_found)"
    app.command(history.menu, "Clear the record…")
    app.click(app.dialog(), "Clear the record")
    app.until(lambda: titles(history.feed) == ["Tea"])


def test_the_tray_counts_changes_and_leads_to_the_newest(keeper, app):
    tray, agent = app.start(hidden=True).shell.tray, keeper.agent("claude-code")
    plain = tray.icon().pixmap(24).toImage()
    agent.save(title="Tea", content="Green.")
    agent.save(title="Milk", content="Oat.")
    app.until(lambda: "2 changes to review" in tray.toolTip())
    assert tray.icon().pixmap(24).toImage() != plain
    app.settle()
    app.command(tray.menu, "Tea · Claude Code · just now")
    feed = app.window.current.feed
    app.until(lambda: app.window.isVisible() and feed.current and feed.current.title == "Tea")
    keeper.person(Keep(all=True))
    app.until(lambda: tray.icon().pixmap(24).toImage() == plain)
