import pytest

from cardkeep.transcripts.readers import READERS
from tests.support.transcripts import transcript


@pytest.fixture(params=READERS)
def client(request):
    return request.param


@pytest.fixture
def talk(keeper):
    """Turns all clients on. `talk(question, answer, ...)` holds a conversation in a project."""
    keeper.set(conversations=tuple(READERS))

    def hold(*texts, client="codex", project="app", time=None, cwd=None):
        writer = transcript(client, cwd or keeper.checkout(project))
        for number, text in enumerate(texts):
            say = writer.assistant if number % 2 else writer.user
            say(text, time and time + number)
        return writer

    return hold


@pytest.fixture
def agent(keeper):
    return keeper.agent(project="app")
