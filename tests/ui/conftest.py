import pytest

from tests.support.window import App


@pytest.fixture
def app(qtbot, keeper, tmp_path, monkeypatch):
    """Not started yet, so that a test can fill the vault first."""
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "user" / ".config"))
    for name in ("DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    keeper.set(language="en")
    app = App(qtbot, keeper)
    yield app
    app.stop()


@pytest.fixture(params=["en", "zh_CN"])
def either_language(app, keeper, request):
    """Such a test names what it clicks and reads with `tr`."""
    keeper.set(language=request.param)
