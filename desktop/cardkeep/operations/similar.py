"""The cards that are about the same subject as a given one."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import msgspec

from cardkeep.core.access import Access
from cardkeep.errors import CardkeepError
from cardkeep.notes.edit import new_note
from cardkeep.notes.gist import gist, newest_first
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import without_relation_lines
from cardkeep.search.catalog import Entry
from cardkeep.search.index import IndexDamaged
from cardkeep.search.labels import OUTDATED
from cardkeep.search.query import Query
from cardkeep.search.similar import WordOverlap, alike_in_words
from cardkeep.search.snapshot import Scope
from cardkeep.search.subject import Subject, subject_of
from cardkeep.search.tokens import RUN
from cardkeep.semantic.nearest import Nearest
from cardkeep.semantic.service import SemanticSearch

NEAREST = 12
"""How many cards to ask for by meaning."""
_MOST = 3
_GIST_LENGTH = 120
_EMBEDDED_LENGTH = 1000

# What is just enough to name a card: a cosine of words alone, or a sum of the two shares.
_WORDS_ALONE = 0.085
_WORDS, _STANDING = 0.6, 3.5
# A card that tells of a change needs less, and one of another kind needs more.
_CHANGE, _OTHER_KIND = 2.0, 0.7
# A large vault has cards near to anything, so a card must also lead the one in this place.
_CROWD, _LEAD = 4, 1.25
# A card in the other language shares no words, and a model sets it a little further off.
_OTHER_SCRIPT = 1.2
_SAME_TITLE = 5.0
_TEMPLATE_SHARE = 0.3
_COPY_NEARNESS = 0.7


class Similar(msgspec.Struct, frozen=True):
    """A card about the same subject as another, and what it says now."""

    title: str
    path: str
    says: str


class Alike(NamedTuple):
    """A card that seems to be about a subject."""

    entry: Entry
    strength: float
    """1 is just enough to name it."""
    repeats: bool
    """Whether it says much the same."""


def similar_cards(access: Access, note: Note) -> list[Similar]:
    """The current cards about the same subject as a note's latest addition, or else as the note.

    This may wait for the model, so the caller must not hold the writer's lock.
    """
    if note.is_credential:
        return []
    masker = access.masker(note)
    text = next(newest_first(masker.body))
    subject = subject_of(note.path, note.title, note.keywords, text)
    meaning, nearest = access.vault.service(SemanticSearch), None
    meaning.settled()
    if engine := meaning.engine():
        names = {"title": masker.field(note.title), "keywords": [*masker.fields(note.keywords)]}
        news = new_note(note.path, names, text[:_EMBEDDED_LENGTH])
        nearest = engine.nearest_to_note(access, news, NEAREST, partial(is_in_reach, access))
    entry = access.catalog.get(note.path)
    is_indexed = bool(entry and entry.version == note.version)
    with suppress(IndexDamaged):  # The next search mends that.
        alike = ranked(access, subject, nearest, is_indexed=is_indexed)
        return [card for each in alike[:_MOST] if (card := described(access, each.entry))]
    return []


def described(access: Access, entry: Entry) -> Similar | None:
    """A card with what it says now, unless it can no longer be shown."""
    with suppress(CardkeepError):
        if not (note := access.load(entry.path)).is_credential:
            body = without_relation_lines(access.masker(note).body, note.relations)
            says = gist(body or entry.summary, _GIST_LENGTH)
            return Similar(entry.title, entry.path, says)
    return None


def is_in_reach(access: Access, entry: Entry) -> bool:
    """Whether a card is current, and belongs to this call's project or to none."""
    is_current = entry.is_live and not entry.is_outdated
    return is_current and access.listable(entry) and not access.is_foreign(entry)


def _by_words(access: Access, subject: Subject, *, is_indexed: bool) -> list[WordOverlap]:
    others = Query(
        "",
        hidden=access.hidden,
        without=frozenset([subject.path]),
        project=access.project,
        only_project=True,
    )
    scope = Scope.of(others)
    scope = replace(scope, barred=(*scope.barred, OUTDATED))
    return access.vault.indexes.words.read(
        partial(alike_in_words, subject=subject, scope=scope, is_indexed=is_indexed)
    )


def ranked(
    access: Access, subject: Subject, nearest: Nearest | None, *, is_indexed: bool
) -> list[Alike]:
    """Weigh words and meaning together. Returns the cards worth naming, the likeliest first."""
    words = {each.path: each for each in _by_words(access, subject, is_indexed=is_indexed)}
    # A vector cannot leave a template out, as the words do.
    if subject.is_form or any(each.template > _TEMPLATE_SHARE for each in words.values()):
        nearest = None
    nearness = dict(nearest.cards) if nearest else {}
    covers, kind_of = access.vault.service(SemanticSearch).covers, access.layout.kind_of
    found = []
    for path in words.keys() | nearness.keys():
        if not ((entry := access.catalog.get(path)) and is_in_reach(access, entry)):
            continue
        overlap, near = words.get(path), nearness.get(path, 0.0)
        cosine = overlap.cosine if overlap else 0.0
        if nearest and covers(path):
            standing = max(nearest.standing(near), 0)
            if bool(RUN.search(entry.title)) != bool(RUN.search(subject.title)):
                standing *= _OTHER_SCRIPT
            strength = cosine / _WORDS + standing / _STANDING
        else:
            strength = cosine / _WORDS_ALONE
        strength *= _CHANGE if subject.tells_of_change else 1
        strength *= 1 if kind_of(path) == kind_of(subject.path) else _OTHER_KIND
        strength += _SAME_TITLE if overlap and overlap.same_title else 0
        # The vector of a long card is an average, which is near to all others on its subject.
        repeats = bool(overlap and overlap.is_copy) or (
            near >= _COPY_NEARNESS and entry.length <= _EMBEDDED_LENGTH
        )
        found.append(Alike(entry, max(strength, repeats), repeats))
    found.sort(key=lambda each: (-each.strength, each.entry.path))
    crowd = found[_CROWD - 1].strength if len(found) >= _CROWD else 0.0
    return [each for each in found if each.strength >= max(1, _LEAD * crowd)]
