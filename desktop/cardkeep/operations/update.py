"""memory_update: the body, the properties, the title or the folder of one card."""

from contextlib import suppress
from typing import Any

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.addresses import readings
from cardkeep.core.changes import version_to_show, writing
from cardkeep.core.daily_note import daily_path, daily_template, daily_warnings, means_today
from cardkeep.core.edits import load_for_edit, write_card
from cardkeep.core.given_text import (
    GivenText,
    given_text,
    mended_links,
    with_addition,
    with_new_body,
)
from cardkeep.core.lookup import find_address, find_card, titled
from cardkeep.core.properties import is_blank, property_changes, requested_properties
from cardkeep.core.requests import Update
from cardkeep.core.rewrites import WriteState
from cardkeep.core.screening import (
    one_line,
)
from cardkeep.core.superseding import outdated_warnings
from cardkeep.errors import Ambiguous, CardkeepError, Invalid, Message, NotFound
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.edit import with_body, with_properties
from cardkeep.notes.inline_data import PLACEHOLDER, with_data, with_lost_data
from cardkeep.notes.names import fold, with_md
from cardkeep.notes.note import Note
from cardkeep.notes.sections import (
    Section,
    add_section,
    append_to_section,
    find_section,
    first_section,
    replace_section,
)
from cardkeep.notes.text import to_lf
from cardkeep.operations.read import unread_conflict
from cardkeep.search.catalog import keys_of

_NEEDS = {
    "replace": (),
    "append": ("content",),
    "section": ("section", "content"),
    "str": ("find", "content"),
    "rename": ("newTitle",),
}
_ALSO_TAKES = {"replace": ("content",), "append": ("section",)}


class Updated(msgspec.Struct, frozen=True):
    """The result of update: what changed in the card, and which links were repaired."""

    title: str
    path: str
    changed: list[str]
    words: int
    version: str
    warnings: list[Message]
    renamed_from: str | None = msgspec.field(name="renamedFrom")
    referrers: int
    """Cards whose links were repaired."""
    referrer_failures: list[str] = msgspec.field(name="referrerFailures")
    state: WriteState


@writing
def update(access: Access, request: Update) -> Updated:
    if request.content is not None and not (request.content.strip() or request.find):
        request = msgspec.structs.replace(request, content=None)
    if request.path.strip():
        request = msgspec.structs.replace(request, title=_path_of(access, request), path="")
    request = _with_linked_section(access, request)
    _check_parameters(request)
    text, kind, appended = request.content, request.kind.strip(), request.mode == "append"
    properties = _properties(request)
    if not (properties or kind or request.new_title) and text is None:
        raise Invalid("Nothing to change: give content or a property.")
    path = _find(access, request)
    only_adds = appended and not (properties or kind)
    old = load_for_edit(
        access, path, request, (text or "").strip(), only_adds=only_adds, not_written=("title",)
    )
    if not (old or means_today(access, request.title.strip())):
        raise NotFound("There is no file {path}.", path=path)
    base = old or daily_template(access, path)

    new, warnings = base, [] if old else daily_warnings(access, base)
    if text is not None:
        given = _given(access, request, base)
        if given.properties:
            access.check_grant(base)
        properties = {k: v for k, v in given.properties.items() if not is_blank(v)} | properties
        if given.body or request.mode == "str":
            section = _section(access, base, request.section)
            warnings += given.warnings + ([] if section else _new_section(access, request, base))
            text = given.body
            new = _edited(access, request, base, section, text, seen=not old)
        else:
            text = None
    changed = ["body"] if new.data != base.data else []
    changes = property_changes(access, new, properties)
    new = with_properties(new, changes)
    title = one_line("newTitle", request.new_title) if request.mode == "rename" else ""
    written = write_card(access, old, new, text=text, appended=appended, title=title, kind=kind)
    if (text is not None or "expires" in changes) and base.status == new.status:
        warnings += outdated_warnings(written.note)
    new, move, is_done = written.note, written.move, written.state == "done"

    known = access.actor.knows(base.version, request.version)
    if is_done and request.mode == "section":
        _saw_section(access, new, request.section, section)
    return Updated(
        title=access.masker(base).field(new.title) if title else access.title_of(base),
        path=new.path,
        changed=[*changed, *changes, *move.changed] if is_done else [],
        words=len(new.body),
        version=version_to_show(access, new, known=known),
        warnings=written.warnings + warnings if is_done else [],
        renamed_from=access.title_of(base) if title and is_done else None,
        referrers=sum(1 for edit in move.repairs if not access.hides(edit.path)),
        referrer_failures=move.left,
        state=written.state,
    )


def _saw_section(access: Access, note: Note, name: str, old: Section | None) -> None:
    """Count the section that an actor has just written as read by it."""
    # A section keeps its heading's place, and the text above that need not be parsed again.
    heading = old.heading if old else None
    below = note.prose[heading.start if heading else 0 :]
    with suppress(Ambiguous):  # The content may hold a heading of the same name.
        if section := first_section(below) if heading else find_section(below, name):
            access.actor.saw_section(below[section.start : section.end], 0, 0, 0)


def _path_of(access: Access, request: Update) -> str:
    """The card that `path` names. A title beside it must be that card's."""
    path, title = find_address(access, request.path, to_change=True)[0], request.title.strip()
    entry = access.catalog.get(path)
    if title and entry and fold(title) not in keys_of(entry) and fold(with_md(title)) != fold(path):
        raise Invalid("title and path name different cards. Give only one of them.")
    return request.path


def _with_linked_section(access: Access, request: Update) -> Update:
    """The request with `Note#Heading` as a card and a section, so that no more is replaced."""
    every = readings(request.title.strip()[:MAX_QUERY_CHARACTERS])
    if not (address := next((each for each in every if each.section), None)):
        return request
    title = request.title
    if means_today(access, address.name) and not titled(access, title):
        # That note and its section may have to be started.
        title = path = address.name
    else:
        path, address = find_address(access, title, to_change=True)
    if not address.section:
        return request
    if request.mode == "rename" or fold(request.section.strip()) not in ("", fold(address.section)):
        raise Invalid("That names a section. Give only the card, {path}.", path=path)
    if request.mode == "str" or request.content is None:
        return request
    mode = "append" if request.mode == "append" else "section"
    return msgspec.structs.replace(request, title=title, mode=mode, section=address.section)


def _find(access: Access, request: Update) -> str:
    """The card's path. Adding to today's daily note starts it, if that has not been done."""
    if request.mode in ("append", "section") and means_today(access, request.title.strip()):
        access.check_is_card(path := daily_path(access))
        return path
    return find_card(access, request.title)


def _check_parameters(request: Update) -> None:
    """Refuse what the mode would ignore: a stray `section` must not replace a whole body."""
    mode = request.mode
    given = {
        "content": request.content is not None,
        "section": bool(request.section.strip()),
        "find": bool(request.find),
        "newTitle": bool(request.new_title.strip()),
    }
    for name, present in given.items():
        if name in _NEEDS[mode] and not present:
            raise Invalid("Mode {mode} needs {name}.", mode=mode, name=name)
        if present and name not in _NEEDS[mode] + _ALSO_TAKES.get(mode, ()):
            fitting = next(other for other, needs in _NEEDS.items() if name in needs)
            raise Invalid(
                "Mode {mode} takes no {name}. Did you mean mode {other}?",
                mode=mode,
                name=name,
                other=fitting,
            )


def _properties(request: Update) -> dict[str, Any]:
    """The properties to set. An empty list clears one only if the call asks for nothing else."""
    named = requested_properties(request)
    given = {key: value for key, value in named.items() if not is_blank(value)}
    if given or request.content is not None or request.kind.strip() or request.new_title:
        return given
    lists = {"tags": request.tags, "keywords": request.keywords}
    empty = [key for key, value in lists.items() if value is not None]
    empty += [key for key, value in named.items() if value == []]
    return {empty[0]: []} if len(empty) == 1 else {}


def _given(access: Access, request: Update, note: Note) -> GivenText:
    assert request.content is not None
    if request.mode == "str":  # The text may be part of a line, so its spacing counts.
        text, warnings = mended_links(access, note, to_lf(request.content), replaces=True)
        return GivenText(text, {}, warnings)
    return given_text(access, note, request.content, replaces=request.mode != "append")


def _section(access: Access, note: Note, name: str) -> Section | None:
    try:
        return find_section(note.prose, one_line("section", name)) if name.strip() else None
    except Ambiguous:
        access.check_grant(note)  # The refusal names the note's headings.
        raise


def _new_section(access: Access, request: Update, note: Note) -> list[Message]:
    blind = note.is_credential and not access.has_grant()
    if blind or not request.section.strip():
        return []
    return [Message.of("The section {name} is new.", name=request.section.strip())]


def _edited(
    access: Access, request: Update, old: Note, section: Section | None, content: str, *, seen: bool
) -> Note:
    """The note with its body changed as the mode says. `seen` waives reading it first."""
    actor, body = access.actor, old.prose
    if request.mode == "append" and not request.section.strip():
        return with_addition(access, old, content)
    if request.mode == "str":
        body = _replace_once(access, old, to_lf(request.find), content)
    elif request.mode == "replace":
        new = with_new_body(old, content)
        if new.data == old.data:
            actor.saw(old.version)  # It has supplied all of it.
        elif old.body and not actor.knows(old.version, request.version):
            raise unread_conflict(access, old)
        return new
    elif not section:
        try:
            body = add_section(body, one_line("section", request.section), content)
        except CardkeepError:
            access.check_grant(old)  # The refusal names the note's headings.
            raise
    elif request.mode == "append":
        body = append_to_section(body, section, content)
    else:
        text = body[section.start : section.end]
        if text.strip() and not (seen or actor.knows_section(old.version, text, request.version)):
            raise unread_conflict(access, old, request.section)
        body = replace_section(body, section, with_lost_data(content, text))
    if not body.strip():
        raise Invalid("That would leave the card empty. To delete a card, forget it.")
    return with_body(old, with_data(body, old.body))


def _replace_once(access: Access, note: Note, find: str, content: str) -> str:
    body = note.prose
    # Only the stretches between secrets are searched, so a guess at one cannot be confirmed.
    edges = [0, *(edge for span in access.masker(note).spans() for edge in span), len(body)]
    stretches = list(zip(edges[::2], edges[1::2], strict=True))
    count = sum(body.count(find, start, end) for start, end in stretches)
    if not count:
        raise Invalid("find does not occur in the body. Read the card, and copy the text exactly.")
    at, end = next(
        (at, end) for start, end in stretches if (at := body.find(find, start, end)) >= 0
    )
    count = max(count, 2) if body.find(find, at + 1, end) >= 0 else count
    if count > 1:
        raise Invalid("find occurs {count} times. Give more of the text around it.", count=count)
    new = body[:at] + content + body[at + len(find) :]
    for name in set(PLACEHOLDER.findall(body)) - set(PLACEHOLDER.findall(find)):
        if name not in new:
            raise Invalid("find cuts into {name}, which stands for inline data.", name=name)
    return new
