"""The cards at one moment: those committed, overlaid with the changes that wait for a commit."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self, cast

import tantivy
from tantivy import Occur

from cardkeep.notes.names import has_md
from cardkeep.notes.values import today
from cardkeep.search.conditions import Condition, Days, Keys, Label, any_of, holds, to_query
from cardkeep.search.document import (
    SearchRecord,
    TokenisedCard,
    decode_record,
    importance_factor,
    key_of,
)
from cardkeep.search.labels import (
    EVERY_CARD,
    EXPIRES,
    OUTDATED,
    folder_label,
    project_label,
    tag_label,
)
from cardkeep.search.query import Query
from cardkeep.search.schema import (
    KEY,
    LABELS,
    LENGTH,
    ORDER,
    RECENCY,
    RECORD,
    SPELLINGS,
    TERMS,
    WEIGHT,
    term_query,
)

Place = tantivy.DocAddress | TokenisedCard
Clause = tuple[Occur, tantivy.Query]
# How many stored cards hold a term, and the waiting ones that do, with how often.
_Holders = tuple[int, list[tuple[TokenisedCard, int]]]

# tantivy's own BM25 constants, which waiting cards must be scored with too.
_K1, _B = 1.2, 0.75


class Match(NamedTuple):
    """A card that matches: its score, its key, and where its record is."""

    score: float
    key: int
    place: Place


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a search looks up: which cards match, and how they score.

    A card matches if it meets `condition` or, without one, holds any of `terms`. Terms and hints
    add their BM25 to its score, each times its weight. Each bonus that a card meets adds its
    figure.
    """

    terms: Mapping[str, float]
    hints: Mapping[str, float]
    condition: Condition | None = None
    bonuses: tuple[tuple[Condition, float], ...] = ()

    def among(self, condition: Condition) -> Self:
        """The same scoring for the cards that meet another condition, whatever words they hold."""
        return replace(self, condition=condition)


@dataclass(frozen=True, slots=True)
class Scope:
    """The cards that a search may see."""

    required: tuple[Condition, ...] = ()
    barred: tuple[str, ...] = ()
    """Labels that a card must not have."""
    without: frozenset[int] = frozenset()

    @classmethod
    def outside(cls, hidden: tuple[str, ...]) -> Self:
        notes = frozenset(key_of(path) for path in hidden if has_md(path))
        return cls(barred=tuple(folder_label(p) for p in hidden if not has_md(p)), without=notes)

    @classmethod
    def of(cls, query: Query) -> Self:
        groups = [*query.labels, *((tag_label(tag),) for tag in query.tags)]
        if query.folder:
            groups.append((folder_label(query.folder),))
        if query.only_project:
            groups.append((project_label(query.project or ""), project_label("")))
        required = [any_of([*map(Label, labels)]) for labels in groups]
        if query.start or query.end:
            required.append(Days(query.start or date.min, query.end or date.max))
        scope = cls.outside(query.hidden).less(_keys_of(query.without))
        return replace(scope, required=tuple(required)) if required else scope

    def less(self, keys: Iterable[int]) -> Self:
        without = self.without.union(keys)
        return self if len(without) == len(self.without) else replace(self, without=without)

    def with_one_of(self, labels: tuple[str, ...]) -> Self:
        return replace(self, required=(*self.required, any_of([*map(Label, labels)])))

    def admits(self, card: TokenisedCard) -> bool:
        return (
            card.key not in self.without
            and not any(label in card.labels for label in self.barred)
            and all(holds(condition, card) for condition in self.required)
        )

    def clauses(self) -> list[Clause]:
        clauses = [_filter(to_query(condition)) for condition in self.required]
        clauses += [(Occur.MustNot, term_query(LABELS, label)) for label in self.barred]
        if self.without:
            clauses.append((Occur.MustNot, to_query(Keys(self.without))))
        return clauses


@lru_cache(maxsize=4)
def _keys_of(paths: frozenset[str]) -> frozenset[int]:
    """Cached, as the window leaves out the same thousands of cards at each key of a search."""
    return frozenset(map(key_of, paths))


class Committed:
    """One commit of the stored index."""

    def __init__(self, searcher: tantivy.Searcher) -> None:
        self.searcher = searcher
        # Like every count of a term's cards, this includes removed ones until segments merge.
        self.rows = searcher.doc_freq(LABELS, EVERY_CARD)

    @cached_property
    def mean_length(self) -> float:
        mean = self.searcher.aggregate(tantivy.Query.all_query(), {"": {"avg": {"field": LENGTH}}})
        return float(mean[""]["value"] or 0)

    def find(self, query: tantivy.Query, limit: int, **options: Any) -> tuple[int, list[Any]]:
        # tantivy refuses a limit of 0, and reserves memory for a huge one.
        result = self.searcher.search(query, max(1, min(limit, self.rows)), **options)
        return cast(Any, result).count, result.hits


class Snapshot:
    """The searchable cards at one moment. It never changes, so threads share it with no lock."""

    def __init__(self, committed: Committed, changes: Mapping[int, TokenisedCard | None]) -> None:
        self._committed = committed
        self._searcher = committed.searcher
        self.waiting = [card for card in changes.values() if card]
        self.rows = committed.rows + len(self.waiting)
        """About how many cards there are, counted as `frequency` counts them."""
        self._stale = to_query(Keys(frozenset(changes))) if changes and committed.rows else None
        self._frequencies: dict[str, _Holders] = {}
        self._labels: dict[str, list[str]] = {}

    @cached_property
    def count(self) -> int:
        stale = self._committed.find(self._stale, 1)[0] if self._stale else 0
        return self._searcher.num_docs - stale + len(self.waiting)

    def labels(self, prefix: str) -> list[str]:
        """The labels that start so. Those of hidden and lately removed cards are among them."""
        found = self._labels.get(prefix)
        if found is None:
            stored = [label for label, _ in self._searcher.terms_with_prefix(LABELS, prefix)]
            waiting = [label for label in self._waiting_labels if label.startswith(prefix)]
            found = list(dict.fromkeys(stored + waiting))
            if len(prefix) == 1:
                self._labels[prefix] = found
        return found

    def outdated_labels(self) -> tuple[str, ...]:
        """The labels that make a card outdated today."""
        ends = self.labels(EXPIRES)
        now = EXPIRES + today() if ends else ""
        expired = tuple(label for label in ends if label < now)
        return (OUTDATED, *expired) if self._has_outdated else expired

    @cached_property
    def _has_outdated(self) -> bool:
        return self.may_have_label(OUTDATED)

    def may_have_label(self, label: str) -> bool:
        return bool(self._searcher.doc_freq(LABELS, label)) or label in self._waiting_labels

    def has_label(self, label: str, scope: Scope) -> bool:
        wanted = Wanted({}, {}, Label(label))
        return self.may_have_label(label) and bool(self.newest(wanted, scope, 1)[0])

    @cached_property
    def _waiting_labels(self) -> set[str]:
        return {label for card in self.waiting for label in card.labels}

    def frequency(self, term: str) -> int:
        """About how many cards hold a term. Hidden and lately removed ones count."""
        stored, waiting = self._frequencies.get(term) or self._frequency(term)
        return stored + len(waiting)

    def rarity(self, term: str) -> float:
        return _idf(self.frequency(term), self.rows)

    def has(self, term: str, scope: Scope) -> bool:
        stored, waiting = self._frequency(term)
        if any(scope.admits(card) for card, _ in waiting):
            return True
        if not stored:
            return False
        query = self._within(scope, [(Occur.Must, term_query(TERMS, term))])
        return bool(self._committed.find(query, 1, count=False)[1])

    def record(self, place: Place) -> SearchRecord:
        if isinstance(place, TokenisedCard):
            return decode_record(place.record)
        return decode_record(cast(bytes, self._searcher.doc(place).get_first(RECORD)))

    def best(self, wanted: Wanted, scope: Scope, depth: int) -> tuple[int, list[Match]]:
        """How many cards match, and the best `depth` of them by BM25 and importance."""
        query = self._within(scope, self._scored(wanted))
        limit = depth + 8
        while True:
            total, hits = self._committed.find(query, limit, weight_by_field=WEIGHT)
            # Ties go by key, not by place in the index, so that a commit does not reorder pages.
            if len(hits) >= total or hits[-1][0] < hits[depth - 1][0] * 0.9999:
                break
            limit *= 8
        places = [place for _, place in hits]
        keys = cast(list[int], self._searcher.fast_field_values(KEY, places))
        matches = list(map(Match, [score / 2 for score, _ in hits], keys, places))
        waiting = self._best_waiting(wanted, scope) if self.waiting else []
        matches += waiting
        matches.sort(key=lambda match: (-round(math.log(match.score), 5), match.key))
        return total + len(waiting), matches[:depth]

    def newest(self, wanted: Wanted, scope: Scope, depth: int) -> tuple[int, list[Match]]:
        """How many cards match, and the `depth` most recent of them. Their scores mean nothing."""
        query = self._within(scope, self._scored(wanted))
        total, hits = self._committed.find(query, depth, order_by_field=RECENCY)
        keys = cast(list[int], self._searcher.fast_field_values(KEY, [place for _, place in hits]))
        found = [(at, Match(1.0, key, place)) for (at, place), key in zip(hits, keys, strict=True)]
        waiting = self._best_waiting(wanted, scope) if self.waiting else []
        found += [(cast(TokenisedCard, match.place).recency, match) for match in waiting]
        found.sort(key=lambda entry: -entry[0])
        return total + len(waiting), [match for _, match in found[:depth]]

    def listing(self, scope: Scope, offset: int, limit: int) -> tuple[int, list[Place]]:
        """How many cards there are, and a page of them by importance and title."""
        query = self._within(scope, [(Occur.Must, tantivy.Query.all_query())])
        if offset > 50 + self._committed.rows // 25:
            return self._deep_page(query, self._admitted(scope), slice(offset, offset + limit))
        waiting: list[tuple[str, Place]] = [(card.order, card) for card in self._admitted(scope)]
        # However the waiting cards fall, this many stored ones come before the page.
        skipped = min(max(0, offset - len(waiting)), self._committed.rows)
        total, stored = self._committed.find(
            query,
            offset - skipped + limit,
            offset=skipped,
            order_by_field=ORDER,
            order=tantivy.Order.Asc,
        )
        merged = sorted(stored + waiting, key=lambda entry: entry[0])
        return total + len(waiting), [place for _, place in merged[offset - skipped :][:limit]]

    def stored_spellings(self, prefix: str) -> list[str]:
        """The committed words that begin with `prefix`, the commonest first."""
        return [word for word, _ in self._searcher.terms_with_prefix(SPELLINGS, prefix)]

    @cached_property
    def waiting_spellings(self) -> str:
        """The words of the cards that wait, each between spaces."""
        return " " + "".join(card.spellings for card in self.waiting)

    def _deep_page(
        self, query: tantivy.Query, waiting: list[TokenisedCard], page: slice
    ) -> tuple[int, list[Place]]:
        """A page far down the listing, found by reading all the sort keys.

        That is quicker, because tantivy is slow to skip rows in text order.
        """
        places: dict[str, Place | None] = {card.order: card for card in waiting}
        places.update(
            (order, None)
            for order, count in self._searcher.terms_with_prefix(ORDER, "", query)
            if count
        )

        def stored(order: str) -> Place:
            _, rows = self._committed.find(query.and_must_match(term_query(ORDER, order)), 1)
            return cast(Place, rows[0][1])

        return len(places), [places[order] or stored(order) for order in sorted(places)[page]]

    def _frequency(self, term: str) -> _Holders:
        holders = self._frequencies.get(term)
        if holders is None:
            waiting = [(card, count) for card in self.waiting if (count := card.count(term))]
            if len(self._frequencies) > 500:
                self._frequencies.clear()
            holders = self._frequencies[term] = self._searcher.doc_freq(TERMS, term), waiting
        return holders

    def _admitted(self, scope: Scope) -> list[TokenisedCard]:
        return self.waiting if scope == Scope() else list(filter(scope.admits, self.waiting))

    def _within(self, scope: Scope, clauses: list[Clause]) -> tantivy.Query:
        stale = [(Occur.MustNot, self._stale)] if self._stale else []
        return tantivy.Query.boolean_query(clauses + scope.clauses() + stale)

    def _scored(self, wanted: Wanted) -> list[Clause]:
        terms, hints = self._weighted(wanted.terms), self._weighted(wanted.hints)
        for met, bonus in wanted.bonuses:
            hints.append((Occur.Should, tantivy.Query.const_score_query(to_query(met), bonus)))
        if wanted.condition is None:
            return [(Occur.Must, tantivy.Query.boolean_query(terms)), *hints]
        return [_filter(to_query(wanted.condition), _FLOOR), *terms, *hints]

    def _weighted(self, weights: Mapping[str, float]) -> list[Clause]:
        clauses = []
        for term, weight in weights.items():
            if stored := self._frequency(term)[0]:
                # The boost swaps tantivy's idea of the term's rarity for one with waiting cards.
                boost = weight * self.rarity(term) / _idf(stored, self._committed.rows)
                clauses.append(
                    (Occur.Should, tantivy.Query.boost_query(term_query(TERMS, term), boost))
                )
        return clauses

    def _best_waiting(self, wanted: Wanted, scope: Scope) -> list[Match]:
        stored = self._searcher.num_docs
        mean = self._committed.mean_length if stored else self._mean_waiting_length
        terms, hints = (
            self._waiting_bm25(wanted.terms, mean),
            self._waiting_bm25(wanted.hints, mean),
        )
        matches = []
        for card in self._admitted(scope):
            if card.key in terms if wanted.condition is None else holds(wanted.condition, card):
                score = terms.get(card.key, 0) + hints.get(card.key, 0)
                if wanted.condition is not None:
                    score += _FLOOR
                score += sum(bonus for met, bonus in wanted.bonuses if holds(met, card))
                matches.append(Match(score * importance_factor(card.importance), card.key, card))
        return matches

    def _waiting_bm25(self, weights: Mapping[str, float], mean_length: float) -> dict[int, float]:
        scores: dict[int, float] = {}
        for term, weight in weights.items():
            most = weight * self.rarity(term) * (_K1 + 1)
            for card, count in self._frequency(term)[1]:
                damping = _K1 * (1 - _B + _B * _stored_length(card.length) / mean_length)
                scores[card.key] = scores.get(card.key, 0) + most * count / (count + damping)
        return scores

    @cached_property
    def _mean_waiting_length(self) -> float:
        return sum(card.length for card in self.waiting) / len(self.waiting)


# The score for meeting a condition, so that no match scores nothing.
_FLOOR = 0.01


def _filter(query: tantivy.Query, score: float = 0.0) -> Clause:
    return Occur.Must, tantivy.Query.const_score_query(query, score)


def _idf(frequency: int, cards: int) -> float:
    return math.log(1 + (cards - frequency + 0.5) / (frequency + 0.5))


def _stored_length(length: int) -> int:
    """A length as tantivy keeps it in one byte: beyond 24, to four significant bits."""
    spare = max(0, (length - 24).bit_length() - 4) if length > 24 else 0
    return 24 + ((length - 24) >> spare << spare)
