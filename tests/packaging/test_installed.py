"""Cardkeep, installed outside the checkout in each way that the manual offers.

The wheel and the git URL borrow this environment's dependencies, unless CARDKEEP_FULL_SIZE=1.
CARDKEEP_PROGRAM names the console program that an installer has put in place.
"""

import itertools
import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
from PySide6.QtCore import QTranslator

from cardkeep import __version__
from cardkeep.transcripts.readers import READERS
from tests.semantic.conftest import model  # noqa: F401
from tests.semantic.test_download import NAME, hub  # noqa: F401
from tests.support import processes
from tests.support.sizes import size
from tests.support.systems import HAS_GIT
from tests.support.transcripts import transcript
from tests.support.vaults import eventually, snapshot
from tests.sync.machines import git

ROOT = Path(__file__).parents[2]
OFFLINE = size(["--no-deps", "--no-build-isolation", "--no-index"], full=[])


def pip(*arguments, python=sys.executable):
    done = subprocess.run([python, "-m", "pip", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def install(folder, source):
    venv.create(folder, with_pip=not OFFLINE, symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    if OFFLINE:  # Python does not follow .pth files from there, so the checkout stays unseen.
        Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip("install", "--ignore-installed", *OFFLINE, source, python=Path(paths["scripts"], "python"))
    return Path(paths["scripts"], "cardkeep")


@pytest.fixture(scope="module", params=["wheel", "git", "installer"])
def installed(request, tmp_path_factory):
    """The command, and the folder that holds all of the installation."""
    if request.param == "installer":
        if not (named := os.environ.get("CARDKEEP_PROGRAM")):
            pytest.skip("CARDKEEP_PROGRAM names no installed bundle")
        folder = Path(named).resolve().parent
        return Path(named), folder.parent if sys.platform == "darwin" else folder
    folder = tmp_path_factory.mktemp("安装 here")
    if request.param == "wheel":
        pip("wheel", "--no-deps", *OFFLINE, "--wheel-dir", folder, ROOT)
        (source,) = folder.glob("*.whl")
    elif HAS_GIT and (ROOT / ".git").exists():
        source = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this copy is no git repository")
    return install(folder / "environment", source), folder


@pytest.fixture
def app(installed, installation, tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "own_command", lambda: [installed[0]])
    monkeypatch.chdir(tmp_path)
    installation.env["DSH_HOME"] = str(tmp_path / "dsh")
    installation.env.pop("PYTHONPATH", None)
    return installation


def log_of(app):
    file = app.home.logs / "cardkeep.log"
    return file.read_text("utf-8") if file.exists() else ""


def test_the_program_the_project_and_the_changelog_name_one_version(app):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert app.run("--version").stdout.split() == ["Cardkeep", version]
    assert f"## {version}" in (ROOT / "CHANGELOG.md").read_text("utf-8").splitlines()


def test_it_holds_every_committed_resource(installed):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is no git repository")
    packed = snapshot(next(installed[1].glob("**/cardkeep/resources")))
    committed = git(ROOT / "resources", "ls-tree", "-r", "--name-only", "HEAD").splitlines()
    assert set(committed) <= packed.keys()
    kinds = {(path.partition("/")[0], Path(path).suffix) for path in packed}
    assert kinds >= {
        *(("icons", ".svg"), ("i18n", ".qm"), ("templates", ".md")),
        *(("search", ".txt"), ("dsh-bridge", ".mjs")),
    }


def test_its_translation_loads(installed):
    translator = QTranslator()
    assert translator.load(str(next(installed[1].glob("**/i18n/cardkeep_zh_CN.qm"))))
    assert translator.translate("Cardkeep", "Inbox") == "收件箱"


def test_the_window_opens_and_serves_an_agent(app):
    # Enough notes to start the index workers, which are copies of the program.
    for number in range(2000):
        (app.vault / f"Note {number}.md").write_text(f"Shelf {number} is empty.\n")
    (app.vault / "Tea.md").write_text("記憶體 of the kettle\n", "utf-8")
    app.configure(language="zh_CN")
    app.env["QT_QPA_PLATFORM"] = "offscreen"
    window = app.start()
    eventually(lambda: app.endpoint() or window.poll() is not None, 120)
    agent = app.pipe()
    saved = agent.save(title="发布流程", content="We shipped on Wednesday.")
    assert agent.stats()["total"] == 2002
    assert agent.found("记忆") == ["Tea.md"]  # Needs the table of traditional characters.
    assert agent.found("shipping") == [saved["path"]]
    assert agent.found("wednesday") == [saved["path"]]  # Needs patterns that suit its Python.
    assert window.poll() is None
    assert log_of(app) == ""


def test_a_backlog_of_every_clients_conversations_is_read(app, tmp_path):
    # Enough to start a worker, which imports what it is sent by name, and logs if it cannot.
    for number, client in zip(range(150), itertools.cycle(READERS)):
        talk = transcript(client, tmp_path)
        talk.user(f"Where is walrus{number}?")
        talk.assistant(f"It lies on ice floe {number}.")
    del app.env["DSH_HOME"]
    app.configure(conversations=list(READERS))
    app.serve()
    eventually(lambda: len(app.json("conversations", "--limit", 200)) == 150, 120)
    agent = app.pipe()
    eventually(lambda: agent.found("walrus77", source="conversations"), 60)
    assert log_of(app) == ""


@pytest.mark.parametrize("installed", ["installer"], indirect=True)
def test_it_downloads_a_model_and_searches_by_meaning(app, hub):  # noqa: F811
    (app.vault / "Tesla.md").write_text("A white Model 3 sedan, which I drive to work.\n")
    (app.vault / "Lease.md").write_text("We pay 1,400 a month for the apartment.\n")
    app.configure(semantic_search=True, semantic_model=NAME, model_mirror=hub.address)
    app.serve()
    agent = app.pipe()
    eventually(lambda: agent.found("my car")[:1] == ["Tesla.md"], 120)
    assert log_of(app) == ""


def test_dsh_gets_the_bridge_and_a_command_that_starts_a_server(app, installed, monkeypatch):
    app.json("connect", "dsh")
    bridge = Path(app.env["DSH_HOME"], "cardkeep-bridge")
    assert "cardkeep" in (bridge / "index.mjs").read_text("utf-8")
    launch = json.loads((bridge / "launch.json").read_bytes())
    assert Path(launch["command"]).is_relative_to(installed[1])
    assert __version__ not in launch["command"]
    monkeypatch.setattr(processes, "own_command", lambda: [launch["command"], *launch["args"][:-1]])
    assert app.pipe().save(title="Tea", content="Green.")["action"] == "created"


def test_sync_runs_the_systems_git_with_the_persons_environment(app, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    git(app.vault, "init")
    git(app.vault, "config", "user.name", "Test")
    git(app.vault, "config", "user.email", "test@example.invalid")
    git(app.vault, "remote", "add", "origin", tmp_path / "remote.git")
    hook = app.vault / ".git/hooks/pre-push"
    hook.write_bytes(b'#!/bin/sh\necho "$LD_LIBRARY_PATH" > .git/seen\n')
    hook.chmod(0o755)
    app.json("save", "Tea", stdin="Green.")
    app.json("sync")
    assert "Green." in git(tmp_path / "remote.git", "log", "--all", "--patch")
    seen = (app.vault / ".git/seen").read_text().strip()
    assert seen == app.env.get("LD_LIBRARY_PATH", "")


@pytest.mark.parametrize("installed", ["installer"], indirect=True)
def test_the_bundle_has_its_notices_and_leaves_out_the_gpl_plugins(installed):
    text = next(installed[1].glob("**/NOTICES.txt")).read_text("utf-8")
    for needed in ("GNU LESSER GENERAL PUBLIC", "OpenCC", "\nPython 3", "\ntantivy ", "\nnumpy "):
        assert needed in text
    names = " ".join(file.name.lower() for file in installed[1].rglob("*"))
    assert "virtualkeyboard" not in names
    assert "libreadline" not in names
