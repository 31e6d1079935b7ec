"""What must hold for any text at all, as a query and as a card."""

from functools import cache

from cardkeep.search.document import FIRST_SENTENCE, Document, decode_record, prepare
from cardkeep.search.index import TextIndex
from cardkeep.search.query import Query


@cache
def _index():
    index = TextIndex(None)
    index.put(
        prepare(Document("a.md", "The gateway", "getUserId 手冲咖啡 a*b", days=("2023-05-08",)))
    )
    index.commit()
    return index


def check_text(text):
    prepared = prepare(Document("b.md", text, text, tags=(text,), summary=text, extra=text))
    record = decode_record(prepared.record)
    starts = memoryview(record.sentence_starts).cast("I")
    assert starts[-1] == len(text)
    assert len(memoryview(record.line_ends).cast("I")) == FIRST_SENTENCE + len(starts)

    index = _index()
    index.put(prepared)
    for options in {}, {"match_all": True}, {"prefix": True, "excerpt": 12}:
        query = Query(text, **options)
        found = index.search(query)
        assert found.total == len(found.hits) <= 2
        for hit in found.hits:
            assert 0 < hit.score <= 1
            assert len(hit.snippet) <= query.excerpt
            assert len(hit.snippet.splitlines()) <= 1
            assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.marks)
