"""From a parsed query to the terms that are looked up, with their weights."""

from dataclasses import dataclass, replace
from datetime import date

from cardkeep.search.conditions import AtLeast, Condition, Days, Keys, Phrase, all_of, any_of
from cardkeep.search.dates import Period, When, when_in
from cardkeep.search.languages import function_words, languages_of, plain, words_of
from cardkeep.search.parsing import (
    FUNCTION_CHARACTERS,
    Item,
    Part,
    Quoted,
    Run,
    Wildcard,
    activity_terms,
    asks_only_what_happened,
    framing_terms,
    is_stop_word,
    parse,
    split,
    synonyms,
    without_question_words,
)
from cardkeep.search.query import Query
from cardkeep.search.snapshot import Scope, Snapshot, Wanted
from cardkeep.search.spelling import Speller, is_english
from cardkeep.search.tokens import Compound, flatten, needle_of, normalise, pairs, stem

# How many cards are read to see whether a wildcard's pieces stand in one line.
MAX_WILDCARD_READS = 2000
# The most typo and wildcard look-ups in one query: each of them reads the vocabulary.
MAX_GUESSES = 16

_DATE_WEIGHT = 3.0
_MONTH_WEIGHT = 1.0
_DAYS_LATER, _LATER_WEIGHT = 4, 1.0
# What a card of the days asked for gains, as a share of the query's weight: for being of those
# days, and for also holding the whole subject. The second outweighs a title.
_THEN_WEIGHT, _THEN_AND_ALL_WEIGHT = 0.3, 4.0
# What it gains if the days are all that is asked for.
_ONLY_THEN = 40.0
_TIME_WORD_WEIGHT = 0.2
# Cardkeep has a dictionary for English only. In another language, a shorter word that is one edit
# from a card's is too often a word itself.
_SHORTEST_FOREIGN_TYPO = 8
_GUESS_WEIGHT = 0.8
_PHRASE_WEIGHT = 1.5
_STRADDLING_WEIGHT = 0.25
_SYNONYM_WEIGHT = 0.5
_FRAMING_WEIGHT = 0.4
_HOLDS_ALL_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class QueryPlan:
    """What one query looks up in the index, and what it then looks for in passages."""

    wanted: Wanted
    # Tried when nothing matches `wanted`.
    looser: Wanted | None
    # What passages are searched for, as it stands in a stream, with its weight.
    needles: dict[str, float]
    # Each word or character that a card would hold if it answered all of the query.
    asked: list[Condition]
    # The words that were taken for typos, with what is looked up instead.
    corrections: dict[str, str]
    days: Days | None = None
    # Whether the days are all that is asked, as in "what did we do last week".
    asks_only_when: bool = False


def plan(query: Query, snapshot: Snapshot, speller: Speller) -> QueryPlan:
    """Plan a query. Cards of the time that it speaks of rank higher, and no card is dropped."""
    when = when_in(normalise(query.text).lower(), date.today())
    found = _plan_words(query, snapshot, speller, when.periods)
    if not when.days or '"' in query.text:
        return found
    days, wanted = Days(*when.days), found.wanted
    # A date by itself is also looked for as text, but "last week" seldom is.
    if asks_only_what_happened(when.rest) and (when.rest.strip() or not when.periods):
        condition = any_of([days, *([wanted.condition] if wanted.condition else wanted.terms)])
        wanted = replace(wanted, condition=condition, bonuses=((days, _ONLY_THEN),))
        return replace(found, wanted=wanted, needles={}, days=days, asks_only_when=True)
    if when.is_vague or not _names_subject(when):
        return found
    subject = _plan_words(replace(query, text=when.rest), snapshot, speller, [])
    found = replace(found, asked=subject.asked, days=days)
    return found if when.periods else _preferring(days, found, subject)


def _preferring(days: Days, found: QueryPlan, subject: QueryPlan) -> QueryPlan:
    """The plan with a bonus for the cards of some days, and less weight for the words for those."""
    wanted, weight = found.wanted, sum(subject.needles.values())
    whole = all_of([days, *(part for part in subject.asked if part not in activity_terms())])
    bonuses = (days, _THEN_WEIGHT * weight), (whole, _THEN_AND_ALL_WEIGHT * weight)
    terms = dict.fromkeys(wanted.terms, _TIME_WORD_WEIGHT) | dict(subject.wanted.terms)
    wanted = replace(wanted, terms=terms, bonuses=subject.wanted.bonuses + bonuses)
    return replace(found, wanted=wanted, needles=subject.needles)


def _names_subject(when: When) -> bool:
    """Whether words are left beside the time. A year alone may be any number, such as a port."""
    return bool(when.rest.strip()) and all(period.month for period in when.periods)


def _plan_words(
    query: Query, snapshot: Snapshot, speller: Speller, periods: list[Period]
) -> QueryPlan:
    """Stop words are left out, unless the query has no other words."""
    choices = parse(query.text)
    found = _Planner(query, snapshot, speller, keep_all=False).plan(choices, periods)
    if not found.wanted.terms and found.wanted.condition is None:
        # "The Who" has nothing else to go by.
        found = _Planner(query, snapshot, speller, keep_all=True).plan(choices, periods)
    return found


class _Planner:
    """The builder of one `QueryPlan`. With `keep_all`, stop and question words count too."""

    def __init__(
        self, query: Query, snapshot: Snapshot, speller: Speller, *, keep_all: bool
    ) -> None:
        self._query = query
        self._snapshot = snapshot
        self._speller = speller
        self._keep_all = keep_all
        self._terms: dict[str, float] = {}
        self._hints: dict[str, float] = {}
        self._needles: dict[str, float] = {}
        self._characters: list[Condition] = []
        self._exact: list[Condition] = []
        self._phrases: dict[Phrase, float] = {}
        self._guesses = 0
        self._unfinished: Part | None = None
        self._synonyms: set[str] = set()
        self._corrections: dict[str, str] = {}
        self._accented: dict[str, str] = {}
        self._languages: list[str] = []
        if speller.languages:
            text = normalise(query.text)
            self._accented = {plain(word): word for word in words_of(text)}
            self._languages = [*{*languages_of(text)}.intersection(speller.languages)]

    def plan(self, choices: list[list[Item]], periods: list[Period]) -> QueryPlan:
        query = self._query
        if query.prefix and choices and query.text[-1].isalnum():
            self._unfinished = choices[-1][-1][-1]
        required, asked = [], []
        for items in choices:
            if alternatives := [parts for parts in map(self._item, items) if parts]:
                required.append(any_of([all_of(parts) for parts in alternatives]))
                asked += alternatives[0] if len(alternatives) == 1 else required[-1:]
        self._dates(periods)
        hints = {term: weight for term, weight in self._hints.items() if term not in self._terms}
        condition = looser = None
        if query.match_all and required:
            condition = all_of(required)
        elif self._exact:
            condition = any_of([*self._exact, *self._terms])
        elif len(characters := tuple(dict.fromkeys(self._characters))) > 1 and len(query.text) > 2:
            most = max(2, (2 * len(characters) + 2) // 3)
            looser = Wanted(self._terms, dict(hints), AtLeast(most, characters))
        bonuses: list[tuple[Condition, float]] = [*self._phrases.items()]
        if not query.match_all and len(self._terms) > 1 and required:
            # In a large vault, cards that repeat part of the query would crowd this one out.
            whole = sum(
                weight * self._snapshot.rarity(term)
                for term, weight in self._terms.items()
                if self._snapshot.frequency(term)
            )
            bonuses.append((all_of(required), _HOLDS_ALL_WEIGHT * whole))
        # A synonym makes a card match, though only weakly, as it is none of what was asked.
        terms = self._terms | {
            term: hints.pop(term) for term in sorted(self._synonyms & hints.keys())
        }
        return QueryPlan(
            Wanted(terms, hints, condition, tuple(bonuses)),
            looser,
            self._needles,
            list(dict.fromkeys(asked)),
            self._corrections,
        )

    def _item(self, item: Item) -> list[Condition]:
        """Note an item's terms, and return what a card needs in order to hold all of it."""
        conditions: list[Condition] = []
        for part in item:
            match part:
                case Compound():
                    conditions += self._compound(part)
                case Run():
                    for text in [part.text] if self._keep_all else without_question_words(part):
                        conditions += self._run(text)
                case Quoted():
                    conditions.append(self._quoted(part))
                case Wildcard():
                    conditions.append(self._wildcard(part))
        return conditions

    def _add(self, term: str, weight: float = 1.0, *, hint: bool = False) -> str:
        """Record a term and return it. A hint adds to a card's score, but makes no card match."""
        weights = self._hints if hint else self._terms
        if term in framing_terms():
            weight *= _FRAMING_WEIGHT
        weights[term] = max(weight, weights.get(term, 0))
        if self._snapshot.frequency(term):
            self._needles[needle_of(term)] = weights[term] * self._snapshot.rarity(term)
        return term

    def _compound(self, compound: Compound) -> list[Condition]:
        unfinished = compound is self._unfinished
        *others, last = compound.words
        if not others and not compound.asides:
            skipped = self._is_stop_word(last) and not (self._keep_all or unfinished)
            return [] if skipped else [self._word(last, unfinished)]
        whole = stem("".join(compound.words))
        # A name that the vault holds whole is no typo, whatever its parts look like.
        known = self._speller.knows(whole)
        words = [
            self._word(word, unfinished and word is last, sure=known or not others)
            for word in compound.words
        ]
        parts: list[Condition] = [
            self._add(stem(word), 0.5, hint=word.isdigit() or is_stop_word(word))
            for word in compound.asides
        ]
        self._add(whole)
        return [any_of([whole, all_of(words), *([all_of(parts)] if len(parts) > 1 else [])])]

    def _word(self, word: str, unfinished: bool, *, sure: bool = False) -> Condition:
        term = self._add(stem(word), hint=is_stop_word(word) and not (self._keep_all or unfinished))
        for synonym in synonyms().get(term, ()):
            self._synonyms.add(self._add(synonym, _SYNONYM_WEIGHT, hint=True))
        guesses = [*map(stem, self._speller.complete(word, 30))] if unfinished else []
        if word in self._accented and not is_stop_word(word):
            guesses += self._speller.other_forms(self._accented[word])
        if not sure and not guesses and len(word) >= 4 and word.isalpha():
            guesses = [*map(stem, self._meant(word, term))]
        return any_of([term, *(self._add(guess, _GUESS_WEIGHT) for guess in guesses)])

    def _meant(self, word: str, term: str) -> list[str]:
        """The words that a typo or a word cut short may mean. A real word means only itself."""
        if self._speller.knows(term) or is_english(word) or not self._may_guess():
            return []
        is_long = len(word) >= _SHORTEST_FOREIGN_TYPO
        is_foreign = self._languages or not self._accented.get(word, word).isascii()
        edits = is_long + (not is_foreign)
        words = self._speller.correct(word, edits) if edits else []
        if words := words or self._speller.complete(word, 5):
            self._corrections[word] = words[0]
        return words

    def _is_stop_word(self, word: str) -> bool:
        return is_stop_word(word) or any(word in function_words(each) for each in self._languages)

    def _may_guess(self) -> bool:
        """Count one more costly look-up, and say whether it is within `MAX_GUESSES`."""
        self._guesses += 1
        return self._guesses <= MAX_GUESSES

    def _run(self, text: str) -> list[Condition]:
        """Record the terms of text without spaces, and return a condition for each character.

        A card matches by a pair of characters. Single ones only add to its score.
        """
        couples = pairs([text])
        filler = [not self._keep_all and character in FUNCTION_CHARACTERS for character in text]
        for at, couple in enumerate(couples):
            # 指的 is no word, however rare it is.
            weight = _STRADDLING_WEIGHT if len(text) > 2 and any(filler[at : at + 2]) else 1.0
            self._add(couple, weight, hint=filler[at] and filler[at + 1])
        conditions: list[Condition] = []
        for at, character in enumerate(text):
            if filler[at]:
                continue
            # Between function words, as in 我的猫, a character is a word by itself.
            alone = len(text) != 2 and all(filler[max(at - 1, 0) : at] + filler[at + 1 : at + 2])
            self._characters.append(self._add(character, hint=not alone))
            conditions.append(character if alone else any_of([*couples[max(at - 1, 0) : at + 1]]))
        return conditions

    def _quoted(self, quoted: Quoted) -> Condition:
        for part in quoted.parts:
            terms = (pairs([part.text]) or [part.text]) if isinstance(part, Run) else part.words
            for term in terms:
                self._add(stem(term), 0.2 if is_stop_word(term) else 1.0, hint=True)
        if len(quoted.terms) == 1:
            return self._add(quoted.terms[0])
        phrase = Phrase(quoted.terms)
        weight = _PHRASE_WEIGHT * sum(self._snapshot.rarity(term) for term in quoted.terms)
        self._needles[" ".join(quoted.terms)] = self._phrases[phrase] = weight
        self._exact.append(phrase)
        return phrase

    def _wildcard(self, wildcard: Wildcard) -> Condition:
        needs: list[Condition] = []
        parts = [part for piece in wildcard.pieces for part in split(piece)]
        for part in parts:
            if isinstance(part, Run):
                needs += [self._add(term, hint=True) for term in pairs([part.text]) or [part.text]]
                continue
            for word in part.words:
                terms = [stem(word)]
                if self._may_guess():
                    starts = wildcard.starts_word and not needs
                    completions = self._speller.complete(word) if starts else []
                    terms += map(stem, completions or self._speller.containing(word))
                needs.append(any_of([self._add(term, _GUESS_WEIGHT, hint=True) for term in terms]))
        condition = all_of(needs)
        if len(needs) > 1 and self._may_guess():
            wanted, scope = Wanted({}, self._hints, condition), Scope.of(self._query)
            _, matches = self._snapshot.best(wanted, scope, MAX_WILDCARD_READS // self._guesses)
            fitting = (
                m.key for m in matches if _fits(wildcard, self._snapshot.record(m.place).lines())
            )
            condition = Keys(frozenset(fitting))
        self._exact.append(condition)
        return condition

    def _dates(self, periods: list[Period]) -> None:
        for period in periods:
            self._terms[period.term] = _DATE_WEIGHT
            if period.day:
                self._hints.setdefault(Period(period.year, period.month).term, _MONTH_WEIGHT)
                # What happened on one day is often written down in the next few.
                for later in period.following_days(_DAYS_LATER):
                    self._hints.setdefault(later.term, _LATER_WEIGHT)


def _fits(wildcard: Wildcard, text: str) -> bool:
    for line in flatten(text).split("\n"):
        at = 0
        for piece in wildcard.pieces:
            at = line.find(piece, at)
            if at < 0:
                break
            at += len(piece)
        else:
            return True
    return False
