"""Links, embeds and tags in text, and the relations that a card declares."""

import html
import math
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, unquote

import msgspec

from cardkeep.notes.markdown import Outline, outline
from cardkeep.notes.names import composed, without_md
from cardkeep.notes.text import spliced
from cardkeep.system.patterns import lazy_pattern

RELATED = "related"
DEFAULT_WEIGHT = 0.7
IMAGE_EXTENSIONS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg", ".avif")

# Single brackets may stand in the display text, as in [[File|Title [draft]]].
WIKILINK = lazy_pattern(
    r"\[\[(?P<name>[^\[\]|#\r\n]*+)(?P<anchor>#[^\[\]|\r\n]*+)?"
    r"(?:\|(?P<label>(?>[^\[\]\r\n]++|\[[^\[\]\r\n]*+\]|\[(?!\[)|\](?!\]))*+))?\]\]"
)
# Not Markdown, for the space; but it is how people and agents write a screenshot's path.
_SPACED_IMAGE = lazy_pattern(
    r"!\[[^\[\]\r\n]*+\]\(([^\s<>()\[\]\"]++ (?:[^<>()\[\]\"\r\n]|\(\d+\)){0,255}?"
    rf"(?:{'|'.join(map(re.escape, IMAGE_EXTENSIONS))}))\)",
    re.I,
)
_URL = lazy_pattern(r"[a-z][a-z0-9+.-]++:|//|www\.", re.I)
# Parsing is slow, and a text needs none if all its links lead to the web or to its own headings.
_MAYBE_LOCAL = lazy_pattern(r"\](?:\((?!https?://|#[^\s)]*+\))|:(?! *+https?://))")
_WINDOWS_PATH = lazy_pattern(r"[a-z]:(?:[\\/]|%5c)|\\\\", re.I)
_ESCAPE = lazy_pattern(r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};")
_BEFORE_ANCHOR = lazy_pattern(r"(?>&#\w{1,8};|\\.|[^#])*+")
_UNSAFE_IN_DESTINATION = lazy_pattern(r"[\s\x00-\x1f\"#%&():<>?\[\\\]^`|]")
TAG_TEXT = lazy_pattern(
    r"(?:[^\s\x00-\x1f!-,.:-@\[-^`{-~\u2000-\u206f\u3000-\u3004\u3008-\u303f"
    r"\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65]|\u200d)++"
)
_TAG = lazy_pattern(rf"#(?<!\S#)({TAG_TEXT.pattern})")


class Relation(msgspec.Struct, frozen=True):
    """An entry of a card's `links`."""

    target: str
    type: str = RELATED
    weight: float = DEFAULT_WEIGHT
    description: str = ""
    incoming: bool = False


class Link(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """An edge from a note to a target, from its `links` or from its text."""

    target: str
    type: str


class Mention(msgspec.Struct, frozen=True, gc=False):
    """A link or embed in a text. `start:end` spans its target as written, less any `.md`."""

    target: str
    start: int
    end: int
    embed: bool
    markdown: bool


def mentions(text: str, outline_of: Callable[[str], Outline] = outline) -> list[Mention]:
    """Every link and embed of a local file outside code, in order."""
    if "[" not in text or not ("[[" in text or _MAYBE_LOCAL.search(text)):
        return []
    shape = outline_of(text)
    found = []
    wikilinks = set()
    for link in WIKILINK.finditer(text):
        start = link.start()
        if shape.in_code(start) or shape.in_code(link.end() - 1) or _escaped(text, start):
            continue
        embed = text[start - 1 : start] == "!" and not _escaped(text, start - 1)
        wikilinks.add(start - 1 if embed else start)
        if mention := wikilink_mention(link, embed):
            found.append(mention)
    places = [
        (d.start, d.end, d.image) for d in shape.destinations if d.link_start not in wikilinks
    ]
    if "![" in text:
        images = _SPACED_IMAGE.finditer(text)
        places += [(*image.span(1), True) for image in images if not shape.in_code(image.start())]
    if not places:
        return found
    found += filter(None, (_markdown_mention(text, *place) for place in places))
    return list(_apart(sorted(found, key=lambda mention: mention.start)))


def retarget(text: str, new_target: Callable[[Mention], str | None]) -> str:
    """The text with each target that `new_target` answers for replaced, and nothing else."""
    splices = []
    for mention in mentions(text):
        target = new_target(mention)
        if target is not None and target != mention.target:
            if mention.markdown:
                target = _UNSAFE_IN_DESTINATION.sub(lambda unsafe: quote(unsafe[0]), target)
            splices.append((mention.start, mention.end, target))
    return spliced(text, splices)


def hashtags(text: str, outline_of: Callable[[str], Outline] = outline) -> list[str]:
    """The #tags outside code and wikilinks."""
    bare = WIKILINK.sub(lambda link: "]" * len(link[0]), text) if "[[" in text else text
    found = ((tag.start(), tag[1].rstrip("/")) for tag in _TAG.finditer(bare))
    if not (tags := [(at, tag) for at, tag in found if tag.strip("-/") and not tag.isdigit()]):
        return []
    shape = outline_of(text)
    return [tag for at, tag in tags if not shape.in_code(at)]


def wikilink_mention(link: re.Match[str], embed: bool = False) -> Mention | None:
    """The target of a match of WIKILINK; None for a link within the note."""
    written = link["name"].removesuffix("\\")  # A table escapes the pipe.
    start = link.start("name") + len(written) - len(written.lstrip())
    name = without_md(written.strip())
    if not name or "://" in name:
        return None
    return Mention(composed(name), start, start + len(name), embed, False)


def relation_of(entry: object) -> Relation | None:
    """What an item of `links` declares; None for one that is something else, such as a URL."""
    if isinstance(entry, str):
        holds_links = "](" in entry or ("[[" in entry and not WIKILINK.fullmatch(entry.strip()))
        if holds_links or "://" in entry:
            return None
        entry = {"target": entry}
    if not isinstance(entry, dict):
        return None
    fields = {key: value.strip() for key, value in entry.items() if isinstance(value, str)}
    target = composed(fields.get("target", ""))
    if link := WIKILINK.fullmatch(target):
        mention = wikilink_mention(link)
        target = mention.target if mention else ""
    if not target:
        return None
    return Relation(
        target,
        fields.get("type", "").lower() or RELATED,
        _weight(fields.get("weight", "")),
        fields.get("description", ""),
        fields.get("direction", "").lower() == "incoming",
    )


def _weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        return DEFAULT_WEIGHT
    return min(max(weight, 0.0), 1.0) if math.isfinite(weight) else DEFAULT_WEIGHT


def _escaped(text: str, position: int) -> bool:
    start = position
    while start and text[start - 1] == "\\":
        start -= 1
    return (position - start) % 2 == 1


def _markdown_mention(text: str, start: int, end: int, image: bool) -> Mention | None:
    path = _BEFORE_ANCHOR.match(text, start, end)
    written = without_md(path[0]) if path else ""
    on_windows = _WINDOWS_PATH.match(written)
    if not written or _URL.match(written) or (not image and (on_windows or written[:2] == "~/")):
        return None
    # In C:\Users\me\_shots, a backslash escapes nothing.
    plain = written if on_windows else _ESCAPE.sub(lambda m: m[1] or html.unescape(m[0]), written)
    target = composed(unquote(plain))
    return Mention(target, start, start + len(written), image, True)


def _apart(ordered: Iterable[Mention]) -> Iterator[Mention]:
    """Leave out a mention that lies inside another, as in [text]([[Note]])."""
    end = 0
    for mention in ordered:
        if mention.start >= end and not (mention.markdown and mention.target.startswith("[[")):
            yield mention
            end = mention.end
