import sys
from pathlib import Path

import pytest

from cardkeep.clients import agents, probing
from cardkeep.errors import CardkeepError, Invalid, Unreadable
from cardkeep.server.server import Server


@pytest.fixture
def home(keeper, monkeypatch):
    monkeypatch.setenv("CARDKEEP_HOME", str(keeper.home.data))
    (server := Server(keeper.manager, "window")).start()
    yield keeper.home
    server.stop()


@pytest.mark.parametrize("id_", ["cursor", "codex", "opencode", "dsh"])
def test_a_call_goes_through_each_form_of_entry_and_does_not_pass_for_the_agent(home, id_):
    with pytest.raises(Invalid, match="Connect it"):
        agents.configured_server(home, id_)
    agents.connect(home, id_)

    assert probing.probe(agents.configured_server(home, id_)).tools == 7
    assert agents.find_agent(home, id_).last_seen is None
    assert agents.other_agents(home) == {}


@pytest.mark.parametrize("id_", ["cursor", "codex"])
def test_a_file_that_was_broken_since_is_named(home, id_):
    file = Path(agents.connect(home, id_).changed[0])
    file.write_text("{ = [")

    with pytest.raises(Unreadable, match="cannot be parsed"):
        agents.configured_server(home, id_)


def test_a_vault_that_has_gone_fails_the_test(home, tmp_path):
    agents.connect(home, "cursor", str(tmp_path / "gone"))
    with pytest.raises(CardkeepError, match="no_vault"):
        probing.probe(agents.configured_server(home, "cursor"))


@pytest.mark.parametrize(
    ("server", "said"),
    [
        ({"command": "/old/cardkeep", "args": ["mcp"]}, "cannot start /old/cardkeep"),
        ({"command": sys.executable, "args": ["-m", "uninstalled"]}, "No module named uninstalled"),
        ({"command": sys.executable, "disabled": True}, "switched off"),
        ({"type": "http"}, "no command"),
    ],
)
def test_a_broken_entry_says_what_is_wrong(server, said):
    with pytest.raises(CardkeepError, match=said):
        probing.probe(server)


def test_a_command_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(probing, "PATIENCE_SECONDS", 0.1)
    with pytest.raises(CardkeepError, match="did not answer"):
        probing.probe({"command": sys.executable, "args": ["-c", "import time; time.sleep(60)"]})
