"""Which card a caller means."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from cardkeep.core.access import Access
from cardkeep.core.addresses import Address, readings
from cardkeep.core.daily_note import daily_path, means_today
from cardkeep.errors import (
    Ambiguous,
    Invalid,
    Message,
    NotFound,
    OutsideVault,
    Protected,
    Unreadable,
)
from cardkeep.limits import MAX_QUERY_CHARACTERS
from cardkeep.notes.names import file_stem, fold, has_md, slug, with_md, without_md
from cardkeep.notes.roles import Role
from cardkeep.notes.secrets import MASK, mask
from cardkeep.notes.sections import find_section, no_such_section
from cardkeep.search.catalog import Entry, name_key
from cardkeep.search.index import IndexDamaged
from cardkeep.search.query import Query
from cardkeep.vault.folder import has_dot_part, in_packages

_MOST_CANDIDATES = 20
_VAULT_ID = re.compile("[0-9a-f]{16}")


def find_note(access: Access, name: str) -> str:
    """The path of any note: a card first, else one in the trash."""
    return find_address(access, name)[0]


def find_address(access: Access, text: str, *, to_change: bool = False) -> tuple[str, Address]:
    """The path of the note that a name, a hit or a link means, and the reading that led to it."""
    text = text.strip()
    if not text:
        raise Invalid("Give the card's title or path.")
    if len(text) > MAX_QUERY_CHARACTERS:
        raise Invalid("That is too long for a title or a path.")
    *literal, last = readings(text)
    path = None
    for address in literal:
        with suppress(Invalid, OutsideVault, Protected):  # It was no path after all.
            if path := _find(access, address, to_change=to_change, by_slug=False):
                break
    else:
        address, path = last, _find(access, last, to_change=to_change, by_slug=True)
    if not path:
        raise _not_found(access, last.name)
    if to_change and (mismatch := vault_mismatch(access, address)):
        raise NotFound.saying(mismatch)
    return path, address


def vault_mismatch(access: Access, address: Address) -> Message | None:
    """A warning if an Obsidian address names a vault, and not by a name or id that may be this."""
    names = map(fold, access.folder.root.parts)
    if not address.vault or fold(address.vault) in names or _VAULT_ID.fullmatch(address.vault):
        return None
    return Message.of(
        "The address is for the vault {name}, which may be another. Check the card, and give its "
        "path.",
        name=mask(address.vault),
    )


def _find(access: Access, address: Address, *, to_change: bool, by_slug: bool) -> str | None:
    name = address.name
    if means_today(access, name):
        if path := _at(access, daily_path(access)):
            return path
        raise NotFound("There is no daily note for today yet. Saving to the title today starts it.")
    outside = None
    try:
        if ("/" in name or "\\" in name or has_md(name)) and (path := _at(access, name)):
            return path
    except OutsideVault as error:
        outside = error  # Unless it is a title after all, such as "/etc/hosts".
    for role in (Role.CARD, Role.TRASHED, Role.CONFLICT_COPY, Role.RESERVED):
        foreign: list[Entry] = []
        for tier in _tiers(access, address, role, by_slug=by_slug):
            tier = [entry for entry in tier if entry.is_live] or tier
            if near := nearest_in_scope(access, tier):
                return only(name, near).path
            foreign = foreign or tier
        if foreign:
            return _of_another_project(access, name, foreign, to_change=to_change)
    if outside:
        raise outside
    return None


def find_card(access: Access, name: str, *, or_trashed: bool = False, whole: bool = False) -> str:
    """The path of a card that is to be changed. A link to a section names its card.

    With `whole` it does not, because the caller would retire or erase more than was named.
    """
    path, address = find_address(access, name, to_change=True)
    if address.section and whole:
        raise Invalid(
            "That names a section. Give {path} for the whole card, or update the section.",
            path=path,
        )
    # Otherwise "Bug#12", a title that no card has, would mean the card "Bug".
    if address.section and not (note := access.load(path)).is_credential:
        with suppress(Ambiguous):
            if not find_section(body := access.masker(note).body, address.section):
                raise no_such_section(body)
    access.check_place(path)
    role = access.layout.role(path)
    if role is Role.TRASHED and not or_trashed:
        raise NotFound("{path} is in the trash. The user can restore it.", path=path)
    if role is Role.CONFLICT_COPY and access.is_agent and (problem := access.load(path).problem):
        raise Unreadable.saying(problem.message)
    if role is Role.RESERVED and access.is_agent:
        access.check_is_card(path)
    return path


def titled(
    access: Access, title: str, role: Role = Role.CARD, *, any_case: bool = False
) -> list[Entry]:
    """The cards with exactly this title, or else, or with `any_case` also, in another case."""
    key = fold(title)
    named = _named(access, key, role)
    same = [e for e in named if fold(e.title) == key]
    if not same:  # The catalog has a title with a secret only masked, beside the file's name.
        return [e for e in named if MASK in e.title and e.title == mask(title)]
    return same if any_case else [entry for entry in same if entry.title == title] or same


def nearest_in_scope(access: Access, entries: list[Entry]) -> list[Entry]:
    """Those of the call's project, or else those of none."""
    in_scope = without_replaced(access, [e for e in entries if not access.is_foreign(e)])
    return [entry for entry in in_scope if entry.project] or in_scope


def without_replaced(access: Access, namesakes: list[Entry]) -> list[Entry]:
    """The cards of one name, less those that another of them has replaced."""
    paths = {entry.path for entry in namesakes}
    return [e for e in namesakes if not ((new := access.successor(e)) and new.path in paths)]


def link_target(access: Access, target: str, source: str) -> str | None:
    """The path of this project's card of that title, if a link would lead to another's."""
    found = access.resolve(target, source) if access.project else None
    if not (found and access.is_foreign(found.entry)):
        return None
    own = nearest_in_scope(access, list(filter(access.listable, titled(access, target))))
    return own[0].path if len(own) == 1 else None


def _of_another_project(access: Access, name: str, entries: list[Entry], *, to_change: bool) -> str:
    """A title alone lets an agent read another project's card, but not change it."""
    entry = only(name, entries)
    if to_change and access.is_agent and entry.path != with_md(name):
        raise NotFound(
            "The only card called {name} belongs to the project {project}. If you mean that one, "
            "give its path, {path}.",
            name=name,
            project=entry.project,
            path=entry.path,
        )
    return entry.path


def only(name: str, entries: list[Entry]) -> Entry:
    if len(entries) > 1:
        paths = sorted(entry.path for entry in entries)[:_MOST_CANDIDATES]
        raise Ambiguous(
            "{name} fits several cards: {paths}. Give the path of one.",
            name=name,
            paths="; ".join(paths),
        )
    return entries[0]


def _at(access: Access, name: str) -> str | None:
    """The note at a path, under the spelling that it has on disk."""
    path = with_md(access.folder.relative(name))
    if access.hides(path):
        return None
    if has_dot_part(path):
        raise Protected("{path} is a dot file or in a dot folder.", path=path)
    if in_packages(path):
        return None
    if access.catalog.get(path):
        return path
    if twins := access.catalog.twins(path):
        return only(name, twins).path
    if os.path.isfile(access.folder.absolute(path)):
        access.vault.indexer.mark_dirty([path])
        return path
    return path if access.layout.is_user_file(path) else None


def _named(access: Access, key: str, role: Role) -> list[Entry]:
    return [e for e in access.catalog.named(key) if e.role is role and access.visible(e)]


def _tiers(access: Access, address: Address, role: Role, *, by_slug: bool) -> Iterator[list[Entry]]:
    """Yield the candidates for a name, best first: by title, file name, alias and slug."""

    def where(key: str, fits: Callable[[Entry], bool]) -> list[Entry]:
        return list(filter(fits, _named(access, key, role)))

    name, key = address.name, fold(address.name)
    stem = without_md(key)
    by_stem = where(stem, lambda entry: name_key(entry.path) == stem)
    if by_title := titled(access, name, role):
        # A file that somebody named so is as good a match; one named after another title is not.
        yield by_title + [
            e for e in by_stem if fold(file_stem(e.title)) != stem and e not in by_title
        ]
    yield by_stem
    if has_md(name):  # This project's card of that title may have the project in its file's name.
        yield titled(access, without_md(name), role)
    yield where(key, lambda entry: key in map(fold, entry.aliases))
    if address.is_link and "/" in name:
        yield where(name_key(name), lambda entry: fold(entry.path).endswith(f"/{stem}.md"))
    if by_slug and "/" not in name and "\\" not in name:
        slugged = fold(slug(name))
        yield where(slugged, lambda entry: name_key(entry.path) == slugged != "card")


def _not_found(access: Access, name: str) -> NotFound:
    from rapidfuzz import fuzz

    if not access.complete:
        return NotFound("No card is called {name} so far: indexing goes on.", name=mask(name))
    wanted = name_key(name)
    titles: list[str] = []
    with suppress(IndexDamaged):  # The next search mends that.
        query = Query(wanted, hidden=access.hidden, limit=30, excerpt=1, prefix=True)
        hits = access.vault.indexes.words.search(query).hits
        titles = [entry.title for hit in hits if (entry := access.catalog.get(hit.path))]
    likeness = {title: fuzz.WRatio(wanted, fold(title)) for title in titles}
    near = sorted((t for t in likeness if likeness[t] >= 55), key=lambda t: -likeness[t])[:3]
    if near:
        return NotFound(
            "No card is called {name}. Near titles: {titles}.",
            name=mask(name),
            titles="; ".join(near),
        )
    return NotFound("No card is called {name}.", name=mask(name))
