"""A search: BM25 over whole cards, re-ranking the best by their passages, then one page."""

import heapq
from datetime import date

import msgspec

from cardkeep.search.conditions import Days, Keys, Label
from cardkeep.search.document import SearchRecord, importance_factor, key_of
from cardkeep.search.labels import EVERY_CARD, OPEN_TASKS, name_label
from cardkeep.search.passages import PassageFinder
from cardkeep.search.planning import plan
from cardkeep.search.query import Query
from cardkeep.search.snapshot import Match, Place, Scope, Snapshot, Wanted
from cardkeep.search.snippets import Focus, Hit, make_hit
from cardkeep.search.spelling import Speller
from cardkeep.search.strength import STRONG, Coverage
from cardkeep.search.tiers import Tiers
from cardkeep.search.tokens import sequence

# The same cards are re-ranked whatever page is asked for, and that only ever adds to a score.
# So they stay ahead of the rest, and pages fit together.
_RERANKED = 12
# A card with less than this share of the best BM25 score is not re-ranked.
_RERANK_SHARE = 0.5
# Another project's card keeps at most this share of its score. It keeps less if it would pass
# one of this project's best few that holds nearly as much of the query.
_FOREIGN_SHARE = 0.6
_RIVALS, _NEARLY = 3, 0.8


class SearchHits(msgspec.Struct, frozen=True):
    """One page of hits, and how many there are in all."""

    total: int
    hits: tuple[Hit, ...]


class _Ranked(msgspec.Struct):
    score: float
    key: int
    place: Place
    record: SearchRecord | None = None
    line: int | None = None
    is_examined: bool = False
    coverage: float | None = None
    is_named: bool = False


def list_cards(query: Query, snapshot: Snapshot) -> SearchHits:
    if query.threshold > 1:
        return SearchHits(0, ())
    total = 0
    places: list[Place] = []
    for scope in Tiers.of(query, snapshot).in_order():
        offset, limit = max(query.offset - total, 0), query.limit - len(places)
        if query.newest_first:
            count, matches = snapshot.newest(
                Wanted({}, {}, Label(EVERY_CARD)), scope, offset + limit
            )
            page = [match.place for match in matches[offset:]]
        else:
            count, page = snapshot.listing(scope, offset, limit)
        total += count
        places += page
    focus = _focus(query, {}, None)
    hits = (make_hit(snapshot.record(place), 1.0, (), focus) for place in places)
    return SearchHits(total, tuple(hits))


def _focus(query: Query, needles: dict[str, float], days: Days | None) -> Focus:
    if query.start or query.end:
        days = Days(query.start or date.min, query.end or date.max)
    return Focus(query.excerpt, needles, days, (OPEN_TASKS,) in query.labels)


class RankedSearch:
    """One search by words, on one snapshot."""

    def __init__(self, query: Query, snapshot: Snapshot, speller: Speller) -> None:
        self._query = query
        self._snapshot = snapshot
        self._tiers = Tiers.of(query, snapshot)
        self._plan = plan(query, snapshot, speller)
        self._passages = PassageFinder(self._plan.needles, sequence(query.text))
        self._coverage = Coverage(self._plan.asked, snapshot, speller.frequency)
        self._focus = _focus(query, self._plan.needles, self._plan.days)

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
        if query.newest_first:
            found = [self._snapshot.newest(wanted, s, depth) for s in self._tiers.in_order()]
            newest = [_Ranked(1.0, m.key, m.place) for _, matches in found for m in matches]
            return sum(count for count, _ in found), newest
        while True:
            total, ranked = self._by_relevance(wanted, depth)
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

    def _by_relevance(self, wanted: Wanted, depth: int) -> tuple[int, list[_Ranked]]:
        """Rank the cards that the query names, the other current ones, and the outdated ones."""
        tiers, snapshot = self._tiers, self._snapshot
        named = self._named(wanted)
        taken = frozenset(entry.key for entry in named)
        old_total, old = snapshot.best(wanted, tiers.outdated, depth) if tiers.outdated else (0, [])
        successors = self._successors(old)
        taken |= frozenset(successors.values())
        found = [snapshot.best(wanted, scope.less(taken), depth) for scope in tiers.current]
        best = max((matches[0].score for _, matches in [*found, (0, old)] if matches), default=0.0)
        total = len(named) + old_total + sum(count for count, _ in found)
        # Outdated cards matter only if they lift a successor or reach the page.
        outdated = self._reranked(old, best) if successors or total - old_total < depth else []
        groups: list[list[_Ranked]] = []
        for scope, (_, matches) in zip(tiers.current, found, strict=True):
            heirs = self._heirs(wanted, scope.less({e.key for e in named}), outdated, successors)
            total += len(heirs)
            # A card of this project is compared with its own kind, or a foreign one would bury it.
            lead = matches[0].score if matches else 0.0
            groups.append(_in_order(self._reranked(matches, lead if not groups else best), heirs))
        if len(groups) > 1:
            self._lower_foreign(*groups)
        current = _in_order(*groups)
        floor = current[0].score if current else 0.0
        for entry in reversed(named):
            floor = entry.score = max(entry.score, floor)
        current = _scaled(named + current, 1.0)[:depth]
        if total - old_total >= depth:
            return total, current
        return total, current + _scaled(outdated, current[-1].score / 2 if current else 1.0)

    def _named(self, wanted: Wanted) -> list[_Ranked]:
        """The current cards whose title, file name or alias is the query, this project's first."""
        text = self._query.text.strip()
        labels = {name_label(text), name_label(text.strip('"“”'))}
        named: list[_Ranked] = []
        for label in filter(self._snapshot.may_have_label, sorted(labels)):
            for scope in self._tiers.current:
                rest = scope.less({entry.key for entry in named})
                _, matches = self._snapshot.best(wanted.among(Label(label)), rest, _RERANKED)
                entries = self._reranked(matches, 0)
                # Whose title it is comes before whose alias it is.
                named += sorted(entries, key=lambda e: name_label(self._title(e)) != label)
        for entry in named:
            entry.coverage, entry.is_named = 1.0, True
        return named

    def _successors(self, outdated: list[Match]) -> dict[int, int]:
        """For the best of the outdated cards, the key of the card that replaced each."""
        find = self._query.successor
        if not (find and self._tiers.current):
            return {}
        paths = {m.key: find(self._snapshot.record(m.place).path) for m in outdated[:_RERANKED]}
        return {key: key_of(path) for key, path in paths.items() if path}

    def _heirs(
        self, wanted: Wanted, scope: Scope, outdated: list[_Ranked], successors: dict[int, int]
    ) -> list[_Ranked]:
        """The successors in a scope, each ranked at least as well as the card that it replaced."""
        if not successors:
            return []
        keys = Keys(frozenset(successors.values()))
        _, matches = self._snapshot.best(wanted.among(keys), scope, _RERANKED)
        heirs = {entry.key: entry for entry in self._reranked(matches, 0)}
        for old in outdated:
            if heir := heirs.get(successors.get(old.key, -1)):
                heir.score = max(heir.score, old.score)
                heir.coverage = max(self._covered(heir), self._covered(old))
        return sorted(heirs.values(), key=lambda entry: -entry.score)

    def _lower_foreign(self, own: list[_Ranked], foreign: list[_Ranked]) -> None:
        if not (own and foreign):
            return
        enough = _NEARLY * self._covered(foreign[0])
        rivals = [entry.score for entry in own[:_RIVALS] if self._covered(entry) >= enough]
        share = min([_FOREIGN_SHARE, *(0.9 * score / foreign[0].score for score in rivals)])
        for entry in foreign:
            entry.score *= share

    def _reranked(self, matches: list[Match], best: float) -> list[_Ranked]:
        """The matches, with those that come near the `best` score ordered by their passages too."""
        ranked = [_Ranked(*match) for match in matches]
        for entry in ranked[:_RERANKED]:
            if entry.score < _RERANK_SHARE * best:
                break
            record = self._record(entry)
            bonus, entry.line = self._passages.best(record)
            entry.score += bonus * importance_factor(record.importance)
            entry.is_examined = True
        ranked[:_RERANKED] = sorted(ranked[:_RERANKED], key=lambda entry: -round(entry.score, 3))
        return ranked

    def _record(self, entry: _Ranked) -> SearchRecord:
        entry.record = entry.record or self._snapshot.record(entry.place)
        return entry.record

    def _line(self, entry: _Ranked) -> int | None:
        if not entry.is_examined:
            entry.line, entry.is_examined = self._passages.best(self._record(entry))[1], True
        return entry.line

    def _title(self, entry: _Ranked) -> str:
        return self._record(entry).document().title

    def _covered(self, entry: _Ranked) -> float:
        if entry.coverage is None:
            record, days = self._record(entry), self._plan.days
            if days and self._plan.asks_only_when:
                entry.coverage = float(any(day in days for day in record.document().all_days))
            else:
                entry.coverage = self._coverage.of(record, self._line(entry))
        return entry.coverage

    def _hit(self, entry: _Ranked) -> Hit:
        record = self._record(entry)
        line = self._line(entry)
        coverage = self._covered(entry)
        return make_hit(
            record,
            entry.score,
            () if line is None else self._passages.lines(record, line),
            self._focus,
            coverage=coverage,
            is_strong=coverage >= STRONG,
            is_named=entry.is_named,
            corrections=self._plan.corrections,
        )


def _in_order(*rankings: list[_Ranked]) -> list[_Ranked]:
    """Rankings merged into one. Each keeps its own order among equals."""
    filled = [ranking for ranking in rankings if ranking]
    if len(filled) == 1:
        return filled[0]
    return list(heapq.merge(*filled, key=lambda entry: -entry.score))


def _scaled(ranked: list[_Ranked], top: float) -> list[_Ranked]:
    best = ranked[0].score if ranked else 1.0
    for entry in ranked:
        entry.score = top * min(entry.score / best, 1.0)
    return ranked
