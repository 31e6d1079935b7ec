import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.processes import Installation
from tests.support.vaults import Keeper

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if windows := os.environ.get("WINDIR"):  # Off the screen, Qt does not ask Windows for its fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(windows, "Fonts"))

# Variables that lead a program to the files of whoever runs the tests, wherever HOME points.
_PERSONAL = re.compile(
    r"CARDKEEP_HOME|CLAUDE_CONFIG_DIR|CODEX_HOME|DSH_\w+|HOMEDRIVE|HOMEPATH|XDG_\w+_(HOME|DIRS)"
    r"|WIN_PD_OVERRIDE_\w+|GIT_\w+|SSH_\w+|EMAIL|NPM_CONFIG_\w+|NODE_COMPILE_CACHE"
    r"|CLINE_DIR|COPILOT_HOME|GEMINI_CLI_\w+|QWEN_HOME"
    r"|HF_HOME|HF_TOKEN\w*|(HF|HUGGINGFACE)_\w+_CACHE",
    re.IGNORECASE,
)


def _move_home(patch, folder):
    """Make `folder` the home folder of this process and its children, on every system."""
    for name in list(filter(_PERSONAL.fullmatch, os.environ)):
        patch.delenv(name)
    roaming, local = folder / "AppData" / "Roaming", folder / "AppData" / "Local"
    variables = {
        "HOME": folder,
        "CFFIXED_USER_HOME": folder,  # For macOS's own libraries, which Qt asks.
        "USERPROFILE": folder,
        "APPDATA": roaming,
        "LOCALAPPDATA": local,
        # On Windows, platformdirs asks the system and ignores the two above.
        "WIN_PD_OVERRIDE_APPDATA": roaming,
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": local,
        # Neither pip's cache nor ONNX Runtime's device id is sure to follow any of these.
        "PIP_NO_CACHE_DIR": 1,
        "ORT_DISABLE_TELEMETRY": 1,
    }
    for name, value in variables.items():
        patch.setenv(name, str(value))


def pytest_configure(config):
    """A home for what runs outside any one test: imports, and fixtures that tests share."""
    folder = TemporaryDirectory(prefix="cardkeep-tests-", ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    _move_home(pytest.MonkeyPatch(), Path(folder.name).resolve())


@pytest.fixture(autouse=True)
def account(tmp_path_factory, monkeypatch):
    """The test's own home folder, empty as a new user's."""
    folder = tmp_path_factory.mktemp("account") / "小安 Smith"
    folder.mkdir()
    _move_home(monkeypatch, folder)
    # No variable moves Windows' registry, so a child process must not turn on start_at_login.
    monkeypatch.setattr("cardkeep.system.login._set_run_value", lambda command: None)
    return folder


@pytest.fixture
def keeper(tmp_path):
    keeper = Keeper(tmp_path)
    yield keeper
    keeper.manager.close()


@pytest.fixture
def agent(keeper):
    return keeper.agent()


@pytest.fixture
def installation(tmp_path):
    installation = Installation(tmp_path)
    yield installation
    installation.close()
