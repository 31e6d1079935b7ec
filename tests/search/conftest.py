import pytest

from cardkeep.search.index import TextIndex
from tests.search.cards import Shelf


@pytest.fixture(params=["committed", "waiting"])
def shelf(request):
    index = TextIndex(None)
    yield Shelf(index, committing=request.param == "committed")
    index.close()
