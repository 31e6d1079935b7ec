"""The app as it is started, on a real X server with a real tray."""

import signal
import subprocess

import pytest

from tests.support.desktop import AVAILABLE, PROGRAMS, Desktop
from tests.support.vaults import eventually

pytestmark = pytest.mark.skipif(not AVAILABLE, reason=f"needs {', '.join(PROGRAMS)}")


def launch(installation, desktop):
    installation.env |= desktop.env
    app = installation.start(stderr=subprocess.PIPE)
    eventually(lambda: installation.endpoint().get("pid") == app.pid, 60)
    return app, eventually(desktop.windows)[0]


def test_closing_keeps_serving_and_the_tray_opens_and_quits(installation, tmp_path):
    with Desktop(tmp_path) as desktop:
        app, window = launch(installation, desktop)
        desktop.press(window, "ctrl+w")
        eventually(lambda: not desktop.windows())
        assert installation.pipe().save(title="Tea", content="green")["action"] == "created"
        assert installation.endpoint()["pid"] == app.pid

        desktop.click_tray(1)
        desktop.press(eventually(desktop.windows)[0], "ctrl+w")
        eventually(lambda: not desktop.windows())
        assert installation.run().returncode == 0  # A second launch raises the first window.
        eventually(desktop.windows)

        desktop.click_tray(3)
        desktop.do("sleep", 1, "key", "--delay", 100, "Up", "Return")
        assert (app.wait(30), app.stderr.read()) == (0, b"")
        assert not installation.endpoint()


def test_without_a_tray_closing_quits(installation, tmp_path):
    with Desktop(tmp_path, tray=False) as desktop:
        app, window = launch(installation, desktop)
        desktop.press(window, "ctrl+w")
        assert app.wait(30) == 0


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGINT", "SIGKILL"])
def test_typed_text_outlives_the_process(installation, tmp_path, ending):
    (card := installation.vault / "Tea.md").write_text("green")

    def open_card(window):
        eventually(lambda: installation.json("search", "green")["total"])
        for keys in (("ctrl+3",), ("ctrl+f", "Return"), ("ctrl+End",)):
            desktop.press(window, "shift", "sleep", 1, "key", *keys)

    with Desktop(tmp_path) as desktop:
        app, window = launch(installation, desktop)
        open_card(window)
        desktop.do("type", "!")
        eventually(lambda: list(installation.home.data.rglob("*.draft")))
        app.send_signal(signal.Signals[ending])
        assert app.wait(30) == (-9 if ending == "SIGKILL" else 0)
        assert card.read_text() == "green"

        app, window = launch(installation, desktop)
        open_card(window)
        desktop.press(window, "ctrl+s")
        eventually(lambda: card.read_text() == "green!")
        app.terminate()
        assert (app.wait(30), app.stderr.read()) == (0, b"")
