from cardkeep.ui.dialogs.comparing import MergeReview
from tests.support.window import offscreen_remarks

pytestmark = offscreen_remarks


def choose(app, title):
    """Open the history, and choose the oldest state with that title."""
    history = app.editor.history
    if not history.isVisible():
        app.click(app.editor.heading, "History")
    app.until(lambda: title in [row.title for row in history.list.rows])
    app.settle()
    history.list.choose(max(n for n, row in enumerate(history.list.rows) if row.title == title))
    return history


def test_every_state_can_be_restored_the_first_and_hand_edits_too(app, keeper, agent):
    keeper.write("A.md", "first\n")
    agent.update(title="A", mode="str", find="first", content="second")
    keeper.write("A.md", "by hand\n")
    agent.update(title="A", mode="str", find="hand", content="foot")
    keeper.write("A.md", "last\n")
    app.start().open("A.md")
    history = choose(app, "First known text")
    assert len(history.list.rows) == 5
    for title, text in (
        ("First known text", "first\n"),
        ("Updated", "second\n"),
        ("Edited outside Cardkeep", "by hand\n"),
    ):
        app.click(choose(app, title), "Restore")
        app.until(lambda text=text: app.note.text == keeper.text("A.md") == text)
    app.until(lambda: len(history.list.rows) == 8)
    history.list.choose(3)
    app.click(history, "Restore")
    app.until(lambda: keeper.text("A.md") == "last\n")


def test_a_restored_card_keeps_its_present_name(app, agent):
    agent.save(title="Plan", content="North.")
    agent.update(title="Plan", content="South.")
    app.start().open(agent.update(title="Plan", mode="rename", newTitle="Route")["path"])
    app.click(choose(app, "Saved"), "Restore")
    app.until(lambda: "North" in app.note.text)
    card = agent.read(title="Route")
    assert (card["title"], card["body"]) == ("Route", "North.")


def test_restore_waits_for_unsaved_text_and_undo_goes_around_it(app, keeper, agent):
    keeper.write("A.md", "one\ntwo")
    agent.update(title="A", mode="str", find="one", content="uno")
    app.start().open("A.md")
    app.type("!")
    app.click(choose(app, "First known text"), "Restore")
    app.settle()
    assert keeper.text("A.md") == "uno\ntwo"
    app.click(choose(app, "Updated"), "Undo this change")
    app.until(lambda: app.note.text == "one\ntwo!")
    assert keeper.text("A.md") == "one\ntwo"


def test_text_that_was_set_aside_comes_back_beside_all_that_agents_wrote(app, keeper, agent):
    path = agent.save(title="A", content="Tea.")["path"]
    app.start().open(path)
    app.note.put(app.note.text.replace("Tea.", "Tea, mine."))
    agent.update(title="A", mode="str", find="Tea.", content="Tea, theirs.")
    app.until(lambda: app.note.in_conflict)
    app.note.take_theirs()
    app.until(lambda: not app.note.modified)
    agent.update(title="A", mode="str", find="theirs", content="theirs again", tags=["drink"])
    app.until(lambda: "again" in app.note.text)
    app.click(choose(app, "Unsaved text set aside"), "Bring this text back…")
    app.click(app.dialog(MergeReview), "Save")
    app.until(lambda: not app.dialogs())
    card = agent.read(title="A")
    assert (card["body"], card["tags"]) == ("Tea, mine.\nTea, theirs again.", ["drink"])


def test_a_state_is_shown_by_what_it_changed_what_restoring_would_or_whole(app, keeper, agent):
    keeper.write("A.md", "---\ntags: [a]\n---\nGreen <tea> is best.")
    agent.update(title="A", mode="str", find="Green", content="White", tags=["b"])
    agent.update(title="A", mode="str", find="best", content="fine")
    app.start().open("A.md")
    history = choose(app, "Updated")
    app.until(lambda: history.words.toPlainText() == "Green\u2009White <tea> is best.\ntags: a b")
    history.view.setCurrentText("What Restore would change")
    app.until(lambda: history.words.toPlainText() == "White <tea> is fine\u2009best.")
    history.view.setCurrentText("The whole text")
    app.until(lambda: history.lines.isVisible() and "tags: [b]" in history.lines.toPlainText())


def test_in_a_narrow_window_the_list_gives_way_to_the_history(app, keeper):
    keeper.write("A.md", "a")
    app.start().window.resize(1024, 640)
    app.open("A.md")
    app.editor.toggle_history()
    app.until(lambda: app.editor.title.isVisible() and not app.cards.list.isVisible())
    assert app.editor.history.isVisible()
    app.window.start_search()
    assert app.cards.list.isVisible()
