"""Short ways to fill a word index and ask it."""

from cardkeep.search.document import Document, prepare
from cardkeep.search.query import Query


def card(title, body="", *, folder="", day="", **fields):
    fields.setdefault("days", (day,) if day else ())
    return Document(f"{folder}/{title}.md".lstrip("/"), title, body, **fields)


class Shelf:
    """An index whose cards are committed or left waiting: both must answer alike."""

    def __init__(self, index, committing):
        self.index = index
        self._committing = committing

    def add(self, *cards):
        for document in cards:
            self.index.put(prepare(document))
        if self._committing:
            self.index.commit()

    def search(self, text, **options):
        return self.index.search(Query(text, **options))

    def titles(self, text, **options):
        hits = self.search(text, **options).hits
        return [hit.path.rpartition("/")[2].removesuffix(".md") for hit in hits]
