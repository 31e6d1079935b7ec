"""A search: BM25 over whole cards, re-ranking the best by their passages, then one page."""

from dataclasses import dataclass, replace

from cardkeep.search.document import OUTDATED, SearchRecord, importance_factor
from cardkeep.search.passages import PassageFinder
from cardkeep.search.planning import plan
from cardkeep.search.query import Query
from cardkeep.search.snapshot import Place, Scope, Snapshot, Wanted
from cardkeep.search.snippets import Hit, make_hit
from cardkeep.search.spelling import Speller
from cardkeep.search.tokens import sequence

# The same cards are re-ranked whatever page is asked for, and that only ever adds to a score.
# So they stay ahead of the rest, and pages fit together.
_RERANKED = 20
# A card with less than this share of the best BM25 score is not re-ranked.
_RERANK_SHARE = 0.5
_STRONG = 0.4


@dataclass(frozen=True)
class SearchHits:
    """One page of hits, and how many there are in all."""

    total: int
    hits: tuple[Hit, ...]


@dataclass(slots=True)
class _Ranked:
    score: float
    place: Place
    record: SearchRecord | None = None
    line: int | None = None


def list_cards(query: Query, snapshot: Snapshot) -> SearchHits:
    if query.threshold > 1:
        return SearchHits(0, ())
    total, places = snapshot.listing(Scope.of(query), query.offset, query.limit)
    hits = (make_hit(snapshot.record(place), 1.0, None, {}, query.excerpt) for place in places)
    return SearchHits(total, tuple(hits))


class RankedSearch:
    """One search by words, on one snapshot."""

    def __init__(self, query: Query, snapshot: Snapshot, speller: Speller) -> None:
        self._query = query
        self._snapshot = snapshot
        self._plan = plan(query, snapshot, speller)
        self._passages = PassageFinder(self._plan.needles, sequence(query.text))

    def run(self) -> SearchHits:
        query = self._query
        total, ranked = self._rank(self._plan.wanted)
        if not total and self._plan.looser:
            total, ranked = self._rank(self._plan.looser)
        return SearchHits(total, tuple(map(self._hit, ranked[query.offset :][: query.limit])))

    def _rank(self, wanted: Wanted) -> tuple[int, list[_Ranked]]:
        """The total, and the ranking as far as the page's end, with scores up to 1."""
        query = self._query
        depth = max(query.offset + query.limit, _RERANKED)
        while True:
            total, ranked = self._tiers(wanted, depth)
            if query.threshold <= 0:
                return total, ranked
            # Callers show three decimals, and a hit must pass a threshold equal to its shown score.
            passed = [
                entry
                for entry in ranked
                if round(entry.score, 3) >= query.threshold or entry.score >= query.threshold
            ]
            if len(passed) < len(ranked) or len(ranked) == total:
                return len(passed), passed
            depth *= 16

    def _tiers(self, wanted: Wanted, depth: int) -> tuple[int, list[_Ranked]]:
        """Rank the current cards, and then the outdated ones below them."""
        scope = Scope.of(self._query)
        if not self._snapshot.has_outdated:
            return self._tier(wanted, scope, depth, 1.0)
        total, ranked = self._tier(
            wanted, replace(scope, barred=(*scope.barred, OUTDATED)), depth, 1.0
        )
        scope = replace(scope, required=(*scope.required, OUTDATED))
        if total >= depth:
            return total + self._snapshot.best(wanted, scope, 1)[0], ranked
        more, outdated = self._tier(wanted, scope, depth, ranked[-1].score / 2 if ranked else 1.0)
        return total + more, ranked + outdated

    def _tier(
        self, wanted: Wanted, scope: Scope, depth: int, top: float
    ) -> tuple[int, list[_Ranked]]:
        """The total and the ranking in one scope, scaled so that the best card scores `top`."""
        total, matches = self._snapshot.best(wanted, scope, depth)
        ranked = [_Ranked(match.score, match.place) for match in matches]
        for entry in ranked[:_RERANKED]:
            if entry.score < _RERANK_SHARE * matches[0].score:
                break
            entry.record = self._snapshot.record(entry.place)
            bonus, entry.line = self._passages.best(entry.record)
            entry.score += bonus * importance_factor(entry.record.importance)
        ranked[:_RERANKED] = sorted(ranked[:_RERANKED], key=lambda entry: -round(entry.score, 3))
        best = ranked[0].score if ranked else 1.0
        for entry in ranked:
            entry.score = top * min(entry.score / best, 1.0)
        return total, ranked

    def _hit(self, entry: _Ranked) -> Hit:
        record = entry.record or self._snapshot.record(entry.place)
        line = entry.line if entry.record else self._passages.best(record)[1]
        hit = make_hit(record, entry.score, line, self._plan.needles, self._query.excerpt)
        needles = self._plan.needles.items()
        held = sum(weight for needle, weight in needles if f" {needle} ".encode() in record.stream)
        coverage = min(held / self._plan.weight, 1.0) if self._plan.weight else 1.0
        return replace(hit, coverage=coverage, is_strong=coverage >= _STRONG)
