import pytest

from cardkeep.errors import CardkeepError
from cardkeep.semantic.download import ModelSource
from cardkeep.semantic.service import SemanticSearch
from tests.support.vaults import eventually

SMALL_MODEL = "Xenova/all-MiniLM-L6-v2"
CARDS = {
    "Things/Tesla.md": "---\ntags: [owned]\ncreated: 2026-03-01\n---\n"
    "Bought a white Model 3 sedan in March. I drive it to work and charge it in the garage.\n",
    "People/Lena.md": "She swells up and cannot breathe if she eats peanuts. She has an EpiPen.\n",
    "Home/Lease.md": "We pay 1,400 a month for the apartment. The landlord is Mr Okafor.\n",
    "Work/Postgres.md": "A nightly pg_dump goes to the NAS and is kept for 30 days.\n",
}


@pytest.fixture(scope="session")
def model(pytestconfig):
    """A real small model's folder, downloaded once into pytest's cache."""
    from filelock import FileLock

    from cardkeep.semantic.engine import Engine

    cache = pytestconfig.cache.mkdir("meaning")
    source = ModelSource(SMALL_MODEL, cache)
    try:
        with FileLock(cache / "lock"):
            if source.download_size():
                source.download(lambda done, total: None)
    except CardkeepError as error:
        pytest.skip(f"needs the model {SMALL_MODEL}: {error}")
    loaded = Engine(source.folder)  # While one engine holds the model, the others share it.
    yield source.folder
    del loaded


@pytest.fixture
def ready(keeper):
    """Waits for the background work, and gives the status in which it ended."""

    def wait():
        keeper.open_vault.indexer.wait_until_current(60)
        meaning = keeper.open_vault.service(SemanticSearch)
        eventually(lambda: not meaning.status.is_busy, 240)
        return meaning.status

    return wait


@pytest.fixture
def cards(keeper):
    for path, text in CARDS.items():
        keeper.write(path, text)
    return CARDS


@pytest.fixture
def switched_on(keeper, cards, model, ready):
    keeper.set(semantic_search=True, semantic_model=str(model))
    assert ready().stage == "ready"


@pytest.fixture
def embedded(monkeypatch, model):
    """The passages that the real model is given from now on."""
    from cardkeep.semantic.space import Space

    texts, passage = [], Space.passage
    monkeypatch.setattr(Space, "passage", lambda s, text: texts.append(text) or passage(s, text))
    return texts
