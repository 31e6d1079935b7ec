import pytest

from cardkeep.ui.dialogs.quick_open import QuickOpen
from tests.support.vaults import Refused
from tests.support.window import offscreen_remarks

pytestmark = offscreen_remarks


def test_ctrl_k_opens_a_note_by_name_even_if_enter_comes_first(app, keeper, qtbot):
    keeper.write("Apple.md", "zebra")
    keeper.write("Zoo/Zebra.md", "stripes")
    app.start().activate()
    app.press("Ctrl+K")
    qtbot.keyClicks(app.dialog(QuickOpen).field, "zeb\r")
    app.until(lambda: app.window.place.card == "Zoo/Zebra.md")


def test_ctrl_k_runs_commands_and_goes_to_pages(app, agent, qtbot):
    app.start()
    for text, check in (
        ("sett", lambda: app.window.place.page == "settings"),
        ("pause", lambda: app.session.state.settings.writes_paused),
    ):
        app.window.quick_open()
        qtbot.keyClicks(app.dialog(QuickOpen).field, f"{text}\r")
        app.until(check)
    with pytest.raises(Refused, match="paused"):
        agent.save(title="Tea", content="Green.")
    app.click(app.window.status, "Let agents write again")
    app.until(lambda: app.window.status.text.text() == "Ready for agents")


def test_back_and_forward_retrace_pages_tabs_and_cards(app, keeper):
    keeper.write("A.md", "a")
    keeper.write("B.md", "b")
    window = app.start().window
    assert not window.back.isEnabled()
    places = [window.place]
    for move, where in ((window.go, "inbox/history"), (app.open, "A.md"), (app.open, "B.md")):
        move(where)
        places.append(window.place)
    for button, expected in ((window.back, places[-2::-1]), (window.forward, places[1:])):
        for place in expected:
            button.click()
            app.settle()
            assert window.place == place
        assert not button.isEnabled()
    window.step(-1)
    window.go("agents")
    assert not window.forward.isEnabled()


def test_the_status_line_names_the_agent_that_called_last(app, keeper):
    status = app.start().window.status
    assert status.agents.text() == "No agent has called yet"
    keeper.agent("claude-code").stats()
    app.until(lambda: status.agents.text() == "Claude Code, just now")


def test_a_message_moves_nothing(app):
    page = app.start().window.current
    before = page.geometry()
    app.session.told.emit("Something failed. " * 20, "error")
    app.settle()
    toast = app.window.toast
    assert toast.isVisible()
    assert page.geometry() == before
    assert toast.parentWidget().rect().contains(toast.geometry())


def test_the_first_window_fits_a_small_screen(app):
    window = app.start().window
    screen = window.screen().availableSize()
    assert window.width() <= max(screen.width(), window.minimumWidth())
    assert window.height() <= screen.height()
