import pytest

from cardkeep.context.preview import preview
from cardkeep.server.context import answer_context_call
from tests.support.vaults import SAMPLES, copy_vault


@pytest.fixture
def sample(keeper, tmp_path):
    """The context sample, set up as its global folder and a trusted repository."""
    folder = copy_vault(SAMPLES / "context", tmp_path / "sample")
    (folder / "project" / ".git").mkdir()
    keeper.set(memory_directory=str(folder / "global"), trusted_projects=(str(folder / "project"),))
    return folder


@pytest.fixture
def given(keeper):
    return lambda message="", cwd="": preview(keeper.manager, str(cwd), message)


@pytest.fixture
def reminded(given):
    return lambda message, cwd="": [r.path for r in given(message, cwd).reminders]


@pytest.fixture
def say(keeper, agent):
    """One conversation, as a bridge holds it. Gives the text that a step adds."""
    step = {}

    def say(said, cwd=""):
        keeper.open_vault.indexer.wait_until_current(20)  # A step would not wait that long.
        request = agent.caller.context_request(agent.actor)
        reply = answer_context_call(
            request, "cardkeep/remind", step | {"said": said, "cwd": str(cwd)}
        )
        step["memo"] = reply["memo"]
        return "\n".join(reply["messages"])

    return say
