"""memory_save: a new card or note, or an addition to the one with that title."""

import posixpath
from collections.abc import Iterator
from typing import Any, Literal

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.changes import version_to_show, writing
from cardkeep.core.daily_note import daily_template, daily_warnings
from cardkeep.core.edits import load_for_edit, write_card
from cardkeep.core.given_text import GivenText, given_text, with_addition
from cardkeep.core.images import ImageImport
from cardkeep.core.indexed_layout.dialect import DOMAINS, new_indexed_note
from cardkeep.core.landing import Landing, landing, new_scope
from cardkeep.core.lookup import link_target, titled
from cardkeep.core.moving import link_name
from cardkeep.core.properties import is_blank, property_changes, requested_properties
from cardkeep.core.requests import Save
from cardkeep.core.rewrites import WriteState
from cardkeep.core.screening import one_line
from cardkeep.core.superseding import Replacing, outdated_warnings, reviving_properties
from cardkeep.errors import Invalid, Message
from cardkeep.notes.additions import repeats
from cardkeep.notes.edit import new_note, with_properties
from cardkeep.notes.head import key_in
from cardkeep.notes.links import Relation
from cardkeep.notes.names import aliases_for, fold
from cardkeep.notes.note import CARD_FORMAT, DEFAULT_IMPORTANCE, DEFAULT_STATUS, Note, parse_note
from cardkeep.notes.values import as_list, today
from cardkeep.operations.similar import Similar, similar_cards

_MOST_NAMESAKES = 5


class Saved(msgspec.Struct, frozen=True):
    """The result of save: the card that was created or appended to, and similar ones."""

    action: Literal["created", "appended", "unchanged"]
    title: str
    path: str
    words: int
    """Characters in the body."""
    version: str
    warnings: list[Message]
    similar: list[Similar]
    state: WriteState = "done"
    """`pending` while the addition, or the retiring of a card in `waiting`, needs approval."""
    project: str = ""
    replaced: list[str] = []
    waiting: list[str] = []
    """The cards in `replaces` that are the person's to retire."""


def save(access: Access, request: Save) -> Saved:
    saved, note = _save(access, request)
    if saved.action == "unchanged" or not access.is_memory(note):
        return saved
    # This may wait for the model, so it comes after the writer's lock is free.
    named = {*saved.replaced, *saved.waiting}
    similar = [card for card in similar_cards(access, note) if card.path not in named]
    return msgspec.structs.replace(saved, similar=similar)


@writing
def _save(access: Access, request: Save) -> tuple[Saved, Note]:
    place = landing(access, one_line("title", request.title), request.kind)
    old = load_for_edit(
        access,
        place.path,
        request,
        request.content.strip(),
        only_adds=True,
        not_written=("replaces",),
    )
    given = given_text(access, old or parse_note(b"", place.path), request.content)
    properties = given.properties | requested_properties(request)
    properties = {key: value for key, value in properties.items() if not is_blank(value)}
    # A note may be nothing but properties, as a record of a book or a film is.
    needs_no_text = (old and request.replaces) or (properties and (old or place.makes != "memory"))
    if not (given.body or needs_no_text):
        if request.replaces:
            raise Invalid(
                "content is empty, and this project has no card {title} to replace the others.",
                title=place.title,
            )
        raise Invalid("content is empty.")
    replacing = Replacing(access, request.replaces, place)
    if access.is_memory(old) if old else place.makes == "memory":
        properties = replacing.inherited(old) | properties
    is_blind = bool(old and _is_blind(access, old))
    passed_over = [] if is_blind else replacing.passed_over(place.path)
    if old:
        saved, note = _append(access, request, old, given, properties, replacing)
    else:
        saved, note = _create(access, request, place, given, properties, replacing)
    if saved.state == "done" and not is_blind:
        saved.warnings.extend([*passed_over, *outdated_warnings(note)])
    return _with_replaced(saved, note, replacing), note


def _is_blind(access: Access, note: Note) -> bool:
    """Whether the actor may add to a note, but learn nothing of what it holds."""
    return note.is_credential and not access.has_grant()


def new_card(access: Access, path: str, title: str, body: str, given: dict[str, Any]) -> Note:
    """A new card in the dialect of the vault's layout, with no empty property."""
    if access.layout.indexed:
        mark = {"formatVersion": CARD_FORMAT} if access.is_agent else {}
        return new_indexed_note(path, body, {"title": title, **given, **mark})
    properties: dict[str, Any] = {
        "formatVersion": CARD_FORMAT,
        "kind": access.layout.kind_of(path),
        "title": title,
        "tags": None,
        "keywords": None,
        "importance": DEFAULT_IMPORTANCE,
        "created": today(),
        "updated": today(),
        "status": DEFAULT_STATUS,
        "severity": "info",
        "source": access.actor.name,
        "occurred_at": None,
        "links": None,
        "aliases": aliases_for([title], path),
    }
    properties |= {key_in(properties, key): value for key, value in given.items()}
    return new_note(path, {k: v for k, v in properties.items() if not is_blank(v)}, body)


def _changes(access: Access, request: Save, note: Note, given: dict[str, Any]) -> dict[str, Any]:
    """The properties that the request changes in a note. Lists are merged."""
    changes = property_changes(access, note, given, merge=True)
    linked = {fold(relation.target) for relation in note.relations}
    targets = as_list([link.removeprefix("[[").removesuffix("]]") for link in request.links])
    targets = tuple(_in_this_project(access, target, note) for target in targets)
    if new := [target for target in targets if fold(target) not in linked]:
        plain = not access.is_memory(note) and not note.relations
        entries = [f"[[{target}]]" if plain else Relation(target) for target in new]
        changes["links"] = [*note.link_entries, *entries]
    return changes


def _in_this_project(access: Access, target: str, note: Note) -> str:
    path = link_target(access, target, note.path)
    return link_name(access.catalog, path) if path else target


def _create(
    access: Access,
    request: Save,
    place: Landing,
    given: GivenText,
    properties: dict[str, Any],
    replacing: Replacing,
) -> tuple[Saved, Note]:
    path, warnings = place.path, list(given.warnings)
    if place.makes == "memory":
        # The parameter names the card, whatever a block in the content says.
        properties.pop(key_in(properties, "title"), None)
        blank = parse_note(f"---\nformatVersion: {CARD_FORMAT}\n---\n".encode(), path)
        changes = _changes(access, request, blank, properties)
        note = new_card(access, path, place.title, given.body, changes | new_scope(access, path))
        warnings += _namesakes(access, place.title, replacing)
    else:
        note = parse_note(b"", path)
        if place.makes == "daily note":
            note = daily_template(access, path)
            warnings += daily_warnings(access, note)
        note = with_addition(access, note, given.body)
        note = with_properties(note, _changes(access, request, note, properties))
    folder = posixpath.dirname(path)
    is_usual = not folder or folder in DOMAINS or access.layout.is_for_memories(folder)
    if not is_usual and not access.folder.is_folder(folder):
        warnings.append(Message.of("Created the folder {folder}.", folder=folder))
    written = write_card(
        access,
        None,
        note,
        action="save",
        text=given.body,
        widens=replacing.widens(note),
        others=replacing.at_once,
    )
    version = version_to_show(access, written.note, known=place.makes != "daily note")
    length = len(written.note.body)
    saved = Saved("created", place.title, path, length, version, written.warnings + warnings, [])
    return saved, written.note


def _namesakes(access: Access, title: str, replacing: Replacing) -> list[Message]:
    others = [e for e in titled(access, title, any_case=True) if not access.is_foreign(e)]
    live = {e.path for e in others if e.is_live and access.listable(e)}
    if not (paths := sorted(live.difference(replacing.paths))):
        return []
    return [
        Message.of(
            "This is a new card, beside others of that title: {paths}. To add to one of those, "
            "use memory_update with its path.",
            paths="; ".join(paths[:_MOST_NAMESAKES]),
        )
    ]


def _append(
    access: Access,
    request: Save,
    old: Note,
    given: GivenText,
    properties: dict[str, Any],
    replacing: Replacing,
) -> tuple[Saved, Note]:
    masker, is_memory = access.masker(old), access.is_memory(old)
    # To say that a credential note already holds some text would confirm a guess.
    blind = _is_blind(access, old)
    if blind and (given.properties or request.properties):
        access.check_grant(old)
    as_stored = ImageImport(access, old.path, old).imported(given.body)
    repeated = (
        bool(given.body) and not blind and repeats(masker.body, as_stored, is_memory=is_memory)
    )
    new = old if repeated else with_addition(access, old, given.body)
    revived = {} if blind or old.problem else reviving_properties(access, old)
    changes = _changes(access, request, old, revived | properties)
    new = with_properties(new, changes)
    kind = access.layout.kind_of(old.path)
    moved_by_hand = old.is_card_format and kind and old.prop("kind") not in ("", kind)
    if moved_by_hand and not blind and new.data != old.data and not new.problem:
        new = with_properties(new, {"kind": kind})
    written = write_card(
        access,
        old,
        new,
        action="save",
        text=given.body,
        appended=True,
        widens=replacing.widens(old),
        others=replacing.at_once,
    )
    warnings = written.warnings + given.warnings
    added = written.state == "done" and bool(given.body) and not repeated
    if written.state == "done":
        warnings += _about_scope_and_truth(access, old, written.note, is_revived=bool(revived))
    if changes and written.state == "done" and not added:
        keys = ", ".join(changes)
        warnings.append(Message.of("No text was added; {keys} changed.", keys=keys))
    saved = Saved(
        "appended" if added else "unchanged",
        masker.field(old.title),
        old.path,
        len(written.note.body),
        version_to_show(access, written.note, known=access.actor.knows(old.version)),
        warnings,
        [],
        written.state,
    )
    return saved, written.note


def _about_scope_and_truth(
    access: Access, old: Note, new: Note, *, is_revived: bool
) -> Iterator[Message]:
    if access.is_agent and access.project and access.is_memory(old) and not old.project:
        yield Message.of("This card belongs to no project, so all projects see it.")
    if is_revived and not outdated_warnings(new):
        yield Message.of("The card was superseded or had expired, and is current again.")


def _with_replaced(saved: Saved, note: Note, replacing: Replacing) -> Saved:
    """The result once the person has been asked about the cards that are theirs to retire."""
    done, waiting = (
        [old.path for old, _ in pairs] for pairs in (replacing.at_once, replacing.held)
    )
    state = replacing.ask(note)
    if saved.state != "done":
        done, waiting, state = [], [], saved.state
    facts = {"project": note.project, "replaced": done, "waiting": waiting}
    return msgspec.structs.replace(saved, state=state, **facts)
