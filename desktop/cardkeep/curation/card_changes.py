"""What recorded changes did to a card, in the form in which a person reviews it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cardkeep.core.access import Access
from cardkeep.curation.guarding import as_agent
from cardkeep.notes.additions import additions, without_stamps
from cardkeep.notes.names import has_md
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.word_diff import Span, word_diff
from cardkeep.vault.folder import is_under
from cardkeep.vault.history import History
from cardkeep.vault.history_queries import ChangeHead
from cardkeep.vault.lineage import Lineage, Recorded

_MOST_CHARACTERS = 4000
_MOST_RUNS = 20
_LOOKED_AT = 5
_BOOKKEEPING = {"formatVersion", "created", "updated", "source", "repository"}

_Edit = tuple[Recorded, Lineage | None]


@dataclass(frozen=True)
class CardChange:
    """One or more changes to one card, taken together."""

    changes: tuple[ChangeHead, ...]
    """Newest first."""
    title: str
    path: str = ""
    """Where the card is now. Empty if it is gone."""
    project: str = ""
    is_new: bool = False
    is_own_note: bool = False
    is_hidden: bool = False
    """From agents, as it is now."""
    is_credential: bool = False
    """Its text and properties are left out, as anyone near the screen can read a list."""
    text: tuple[Span, ...] = ()
    is_cut: bool = False
    """Whether more has changed than `text` holds."""
    properties: tuple[tuple[str, str, str], ...] = ()
    """Each changed property's name, old value and new value."""
    moved: tuple[str, str] | None = None
    replaces: tuple[str, ...] = ()
    """The titles of the cards that it has superseded."""
    others: tuple[str, ...] = ()
    """The paths of the other files that changed with it."""

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(change.id for change in self.changes)


Known = Mapping[tuple[int, ...], CardChange]
"""Earlier results by their `ids`, which spare reading and comparing the texts again."""


def card_changes(access: Access, changes: Sequence[ChangeHead], known: Known) -> list[CardChange]:
    """Take changes, given newest first, together by the card that each is mainly about."""
    history = access.vault.history
    by_card: dict[object, list[tuple[ChangeHead, list[_Edit]]]] = {}
    for change in changes:
        steps = history.edits_in(change.id)
        by_card.setdefault(_file_id(_main_edit(steps)) if steps else change, []).append(
            (change, steps)
        )
    found, agent = [], as_agent(access)
    for every in by_card.values():
        heads = tuple(change for change, _ in every)
        steps = [step for _, own in reversed(every) for step in own]
        if not steps:  # An undo of what had been taken back by hand.
            found.append(CardChange(heads, ""))
            continue
        _, file = main = _main_edit(every[0][1])
        card = known.get(tuple(c.id for c in heads)) or _described(access, steps, main)
        entry = access.catalog.get(file.path) if file and file.placed else None
        card = replace(card, changes=heads, path=entry.path if entry else "")
        card = replace(card, is_hidden=bool(entry and entry.is_live and not agent.visible(entry)))
        found.append(_concealed(card) if entry and entry.credential else card)
    return found


def _main_edit(steps: list[_Edit]) -> _Edit:
    return next((step for step in steps if has_md(step[0].path)), steps[0])


def _file_id(step: _Edit) -> int | str:
    edit, file = step
    return file.id if file else edit.path


def _described(access: Access, steps: list[_Edit], main: _Edit) -> CardChange:
    history = access.vault.history
    own = [step[0] for step in steps if _file_id(step) == _file_id(main)]
    others = [step[0] for step in steps if _file_id(step) != _file_id(main)]
    paths = tuple(dict.fromkeys(edit.path for edit in others))
    first, last = own[0], own[-1]
    if not has_md(last.path):
        return CardChange((), last.path.rpartition("/")[2], others=paths)
    version = partial(_version, access, last.path)
    runs = list(_runs(own))
    versions = [(version(before), version(after)) for before, after in runs[-_MOST_RUNS:]]
    note = versions[-1][bool(last.after)]
    text: list[Span] = []
    properties: dict[str, tuple[str, str]] = {}
    for old, new in versions:
        spans = changed_words(old, new)
        text += [("same", "\n"), *spans] if text and spans else spans
        for key, before, after in changed_properties(old, new):
            properties[key] = properties.get(key, (before,))[0], after
    shown = tuple(_within_limit(text))
    card = CardChange(
        (),
        note.title,
        project=note.project,
        is_new=first.before is None,
        is_own_note=not access.is_memory(note),
        text=shown,
        is_cut=len(runs) > _MOST_RUNS or list(shown) != text,
        properties=tuple((key, *values) for key, values in properties.items()),
        moved=(start, last.path) if (start := first.source or first.path) != last.path else None,
        replaces=tuple(_superseded(history, others[:_LOOKED_AT])),
        others=paths,
    )
    is_credential = any(each.is_credential for pair in versions for each in pair)
    return _concealed(card) if is_credential else card


def _version(access: Access, path: str, key: bytes | None) -> Note:
    data = access.vault.history.content(key) if key else b""
    return Note(data, path, among_credentials=is_under(path, access.folder.credential_folders))


def _concealed(card: CardChange) -> CardChange:
    return replace(card, is_credential=True, text=(), properties=(), is_cut=False)


def _runs(edits: list[Recorded]) -> Iterator[tuple[bytes | None, bytes | None]]:
    """The versions at the ends of each run of edits, so that none shows somebody else's work."""
    start, end = edits[0].before, edits[0].after
    for edit in edits[1:]:
        if edit.before != end:
            yield start, end
            start = edit.before
        end = edit.after
    yield start, end


def changed_words(old: Note, new: Note) -> list[Span]:
    return word_diff(*_differing(_readable(old), _readable(new)))


def parted(spans: Iterable[Span]) -> Iterator[Span]:
    """The spans, with a thin space between old words and the new ones that follow them."""
    last = ""
    for mark, text in spans:
        if (last, mark) == ("removed", "added"):
            yield "same", "\u2009"
        yield mark, text
        last = mark


def _readable(note: Note) -> str:
    """A note's body without what Cardkeep puts around additions."""
    if not note.is_marked_memory:
        return note.prose
    days = {f"## {addition.heading.name}" for addition in additions(note.prose)}
    return "\n".join(line for line in without_stamps(note.prose).split("\n") if line not in days)


def _differing(old: str, new: str) -> tuple[str, str]:
    """Two texts without the lines that both start with, so that a long note compares quickly."""
    one, other = old.split("\n"), new.split("\n")
    most = min(len(one), len(other))
    same = next((n for n in range(most) if one[n] != other[n]), most)
    return "\n".join(one[same:]), "\n".join(other[same:])


def changed_properties(old: Note, new: Note) -> Iterator[tuple[str, str, str]]:
    for key in dict.fromkeys([*new.properties, *old.properties]):
        before, after = (_as_text(note.properties.get(key)) for note in (old, new))
        if before != after and key not in _BOOKKEEPING:
            yield key, before[:_MOST_CHARACTERS], after[:_MOST_CHARACTERS]


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(map(_as_text, value.values()))
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    return "" if value is None else str(value)


def _within_limit(spans: list[Span]) -> Iterator[Span]:
    """Half of the room at most goes to one removal, so that what replaces it is seen too."""
    room = _MOST_CHARACTERS
    for mark, text in spans:
        most = room // 2 if mark == "removed" else room
        if most <= 0:
            return
        yield mark, text if len(text) <= most else f"{text[:most]}…"
        room -= min(len(text), most)


def _superseded(history: History, edits: list[Recorded]) -> Iterator[str]:
    for edit in edits:
        if edit.before and edit.after and has_md(edit.path):
            old, new = (
                parse_note(history.content(k), edit.path) for k in (edit.before, edit.after)
            )
            if new.superseded_by and not old.superseded_by and not new.archive_of:
                yield new.title
