"""The ways to write which card is meant: a name, a search hit, a link or an Obsidian address."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from cardkeep.notes.links import WIKILINK
from cardkeep.notes.names import has_md
from cardkeep.system.patterns import lazy_pattern

_MOST_SPLITS = 6
_QUOTED = lazy_pattern(r"`(.+)`|\"(.+)\"|<(.+)>")
_MARKDOWN_LINK = lazy_pattern(r"\[(?>[^\[\]]|\[[^\[\]]*+\])*+\]\((.+)\)")
_DESTINATION = lazy_pattern(r"<([^<>]+)>.*|(.+?)(?: \"[^\"]*+\")?")
_AFTER_HIT_PATH = lazy_pattern(r"(?<=\.md)(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?:?)?(?=\s|\Z)", re.I)
# A space beside it makes the sign part of a title, as in "C# tips" and "Issue #12".
_ANCHOR_SIGN = lazy_pattern(r"(?<=\S)#(?=[^\s#])")
_LEADING_DOTS = lazy_pattern(r"\A(?:\.\.?/)+")
_OBSIDIAN = "obsidian://"


class Address(NamedTuple):
    """One way to read what a caller wrote."""

    name: str
    """A title or a path."""
    section: str = ""
    """A heading, `Parent#Child` or `^block`."""
    line: int = 0
    """The line of the file that a hit names."""
    is_link: bool = False
    """Whether the name may be only the end of a path, as in a link."""
    vault: str = ""
    """The vault that an Obsidian address names."""


def readings(text: str) -> list[Address]:
    """What a text may mean, the most literal first, so that a real title always wins."""
    found = [Address(text)]
    if quoted := _QUOTED.fullmatch(text):
        found.append(Address(text := quoted[quoted.lastindex or 0].strip()))
    anchored = [] if has_md(text) else [*_anchored(text)]  # A file's name may hold the sign.
    found += _links(text) or [*_hits(text)] or _encoded(text) + anchored
    return [address for address in found if address.name]


def _links(text: str) -> list[Address]:
    text = text.removeprefix("!")
    if text.startswith("[[") and text.endswith("]]"):
        # A title that Obsidian could not link to may stand between the brackets too.
        if text.count("[[") > 1 and not WIKILINK.fullmatch(text):
            return []
        return _targets(text[2:-2].partition("|")[0].removesuffix("\\"), is_sure=True)
    if link := _MARKDOWN_LINK.fullmatch(text):
        place = _DESTINATION.fullmatch(link[1].strip())
        target = place[place.lastindex or 0] if place else ""
        return _in_obsidian(target) or _targets(unquote(target), is_sure=True)
    return _in_obsidian(text)


def _targets(target: str, *, is_sure: bool) -> list[Address]:
    """The readings of what stands in a link. If that `is_sure`, any # may start a heading."""
    target = _LEADING_DOTS.sub("", target.strip())
    found = [Address(target, is_link=True), *_anchored(target)]
    name, sign, section = target.partition("#")
    if is_sure and sign and len(found) == 1:
        found.append(Address(name.strip(), section.strip(), is_link=True))
    return found


def _anchored(text: str) -> Iterator[Address]:
    for sign in reversed([*islice(_ANCHOR_SIGN.finditer(text), _MOST_SPLITS)]):
        section = text[sign.end() :].partition("|")[0].strip()
        yield Address(text[: sign.start()], section, is_link=True)


def _encoded(text: str) -> list[Address]:
    return _targets(plain, is_sure=False) if (plain := unquote(text)) != text else []


def _hits(text: str) -> Iterator[Address]:
    """The readings of `- Folder/Note.md:12 Title (details)`, of which only the path is needed."""
    bare = text.removeprefix("- ")
    for end in islice(_AFTER_HIT_PATH.finditer(bare), _MOST_SPLITS):
        path, rest = bare[: end.start()], bare[end.end() :]
        # Without some sign of a hit, "README.md conventions" is a title that no card has.
        if end[1] or bare != text or (rest and ("/" in path or re.search(r" \(\d", rest))):
            yield Address(path, line=int(end[1] or 0))


def _in_obsidian(text: str) -> list[Address]:
    """The readings of `open?vault=&file=`, `open?path=`, their short forms and Advanced URI's."""
    if not text.lower().startswith(_OBSIDIAN):
        return []
    action, _, query = text[len(_OBSIDIAN) :].partition("?")
    # Not `parse_qs`, which would read the + of "C++" as a space.
    given = {key: unquote(value) for key, _, value in (p.partition("=") for p in query.split("&"))}
    vault, target = given.get("vault", ""), given.get("file") or given.get("filepath", "")
    if action.startswith("vault/"):
        vault, _, target = unquote(action).removeprefix("vault/").partition("/")
    elif path := given.get("path") or (unquote(action) if action.startswith("/") else ""):
        vault, target = "", path
    if section := f"^{given['block']}" if given.get("block") else given.get("heading"):
        target += f"#{section}"
    return [address._replace(vault=vault) for address in _targets(target, is_sure=True)]
