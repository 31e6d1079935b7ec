"""The sections and blocks of a body, found by name and edited. Bodies have LF line ends."""

import re
from collections.abc import Callable

import msgspec

from cardkeep.errors import Ambiguous, NotFound
from cardkeep.notes.appending import RULE, add_block, add_text, writable_end
from cardkeep.notes.head import block_end
from cardkeep.notes.links import WIKILINK
from cardkeep.notes.markdown import blocks, closed, comments, heading_starts, outline
from cardkeep.notes.names import composed, fold
from cardkeep.notes.secrets import mask
from cardkeep.notes.text import as_body, line_end, line_start, trimmed_span
from cardkeep.system.patterns import lazy_pattern

_MOST_NAMED = 30
_BLOCK_ID = lazy_pattern(r"#?\^([A-Za-z0-9-]+)")
_ITEM_MARKER = lazy_pattern(r"[ \t]*(?:[-*+]|\d{1,9}[.)]) +(?:\[.\] +)?")
_LINK_ADDRESS = lazy_pattern(r"\]\([^()]*\)")
_WORD = lazy_pattern(r"[^\W_]+(?:\+\+|#)?")
_NUMBERING = lazy_pattern(
    r"\A[\W_]*+(\d{1,2}(?>\.\d{1,2})*+|[一二三四五六七八九十]+)(?:[.)、]|(?<=\.\d)\s)\s*(?=\D)"
)
_EMOJI = lazy_pattern("[\u2190-\u21ff\u2300-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]")
_TRAILING_MARKS = lazy_pattern(r"(?<=\S)(?> (?:\^[A-Za-z0-9-]++|#[^\W\d][\w/-]*+))++\Z")
_PATH_SEPARATOR = lazy_pattern(r"(?<=\S)#+(?=[^\s#])|\s+(?:#+|>)\s+")


class Heading(msgspec.Struct, frozen=True, gc=False):
    """A heading, with the span of its lines."""

    name: str
    level: int
    start: int
    end: int
    """The end of its last line, before the line break."""


class Section(msgspec.Struct, frozen=True):
    """The span of what stands under a heading, or of a block, without blank lines around it."""

    start: int
    end: int
    heading: Heading | None = None
    """None for a block."""
    block_id: str = ""


def headings(body: str) -> list[Heading]:
    """The headings that a reader sees: none in code, quotations or comments."""
    found, leading_block, hidden = [], block_end(body), comments(body)
    for level, position in heading_starts(body):
        start, end = line_start(body, position), line_end(body, position)
        name = _name(body[position:end])
        if "#" not in body[start:position]:
            if start < leading_block:
                continue  # Broken properties, which their closing line seems to underline.
            end = line_end(body, end + 1)
        if not (hidden and any(first <= start < last for first, last in hidden)):
            found.append(Heading(name, level, start, end))
    return found


def find_section(body: str, name: str) -> Section | None:
    """The one section that a heading, `Parent#Child` or `^block` names. Raises `Ambiguous`."""
    if block_id := _BLOCK_ID.fullmatch(name.strip()):
        return _block(body, block_id[1])
    every = headings(body)
    fitting = _named(every, name) or _at_path(every, _PATH_SEPARATOR.split(name.strip("# ")))
    if len(fitting) > 1:
        raise Ambiguous(
            "{name} fits several sections: {paths}. Name one as Parent#Child, or use mode str.",
            name=mask(name),
            paths=mask("; ".join(_path_of(every, each) for each in fitting[:_MOST_NAMED])),
        )
    return section_under(body, every, fitting[0]) if fitting else None


def first_section(body: str) -> Section | None:
    every = headings(body)
    return section_under(body, every, every[0]) if every else None


def section_under(body: str, every: list[Heading], heading: Heading) -> Section:
    later = (h.start for h in every if h.start > heading.start and h.level <= heading.level)
    # Nothing is open at a heading, so the text above it need not be parsed again.
    stop = next(later, None) or heading.start + writable_end(body[heading.start :])
    start, end = trimmed_span(body, heading.end, stop)
    # A rule before the next heading parts the two, and belongs to neither.
    last = line_start(body, end)
    is_rule = RULE.fullmatch(body, last, end) and (last <= start or body[last - 2] == "\n")
    if start < end and is_rule and body[end:].strip():
        start, end = trimmed_span(body, heading.end, last)
    return Section(start, end, heading) if start < end else Section(*(heading.end,) * 2, heading)


def no_such_section(body: str) -> NotFound:
    known = mask("; ".join(heading.name for heading in headings(body)[:_MOST_NAMED])) or "-"
    return NotFound("The card has no such section. It has: {headings}.", headings=known)


def replace_section(body: str, section: Section, content: str) -> str:
    content = _without_heading(as_body(content), section.heading.name if section.heading else "")
    if not section.heading:
        return _replace_block(body, section, content)
    if body[section.start : section.end] == content:
        return body
    if section.start == section.end:
        return append_to_section(body, section, content)
    after = body[section.end :]
    if not content:
        return body[: section.heading.end] + after
    # A fence that the content leaves open would swallow the sections below.
    return body[: section.start] + (closed(content) if after.strip() else content) + after


def append_to_section(body: str, section: Section, content: str) -> str:
    content = _without_heading(as_body(content), section.heading.name if section.heading else "")
    if not section.heading:
        return add_text(body, content, _end_of_item(body, section))
    if section.start < section.end:
        top = section.heading.start
        return body[:top] + add_text(body[top:], content, section.end - top)
    if not content:
        return body
    after = body[section.end :]
    if after.strip():
        content = closed(content)
        if RULE.match(after, 1):  # Right below text, a rule would make that text a heading.
            content += "\n"
    return f"{body[: section.end]}\n{content}{after}"


def add_section(body: str, name: str, content: str) -> str:
    """The body with a new section, at the end of its parent if `name` is `Parent#Child`."""
    *parents, last = _PATH_SEPARATOR.split(name.strip("# "))
    parent = find_section(body, "#".join(parents)) if parents else None
    if parent and parent.heading:
        level, title = min(parent.heading.level + 1, 6), _name(last)
    elif _BLOCK_ID.fullmatch(name.strip()) or re.search(r"[^\s#]#[^\s#]|\w > \D", name):
        raise no_such_section(body)
    else:
        level, title = min(_asked_level(name), 6) or 2, _name(name.strip().lstrip("#"))
    block = f"{'#' * level} {title}\n{_without_heading(as_body(content), title)}".rstrip()
    return add_text(body, block, parent.end) if parent else add_block(body, block)


def _name(text: str) -> str:
    words = composed(text).split()
    while words and not words[-1].strip("#"):
        words.pop()  # As in "## Name ##".
    return " ".join(words)


def _plain(name: str) -> str:
    """A name without case, emphasis, emoji, numbering, tags, block id or links' addresses."""
    if "[" in name:
        name = _LINK_ADDRESS.sub("", WIKILINK.sub(lambda link: link["label"] or link["name"], name))
    words = " ".join(_WORD.findall(fold(_TRAILING_MARKS.sub("", _NUMBERING.sub("", name)))))
    return words.replace("更新 ", "update ", 1) if words.startswith("更新 2") else words


def _contradict(name: str, other: str) -> bool:
    """Whether both names have a number, or both an emoji, and these tell them apart."""
    for pattern in (_NUMBERING, _EMOJI):
        one, two = (pattern.findall(text) for text in (name, other))
        if one and two and one != two:
            return True
    return False


def _asked_level(name: str) -> int:
    name = name.strip()
    return len(name) - len(name.lstrip("#"))


def _named(among: list[Heading], name: str) -> list[Heading]:
    """The headings that fit a name best. `## Name` prefers that level."""
    bare = _name(name.strip().lstrip("#"))
    forms: tuple[tuple[Callable[[str], str], str], ...] = (
        (fold, _name(name)),  # A name may begin with a tag.
        (fold, bare),
        (_plain, bare),
    )
    for form, given in forms:
        wanted = form(given)
        fitting = [h for h in among if form(h.name) == wanted and not _contradict(h.name, given)]
        if wanted and fitting:
            return [h for h in fitting if h.level == _asked_level(name)] or fitting
    return []


def _at_path(every: list[Heading], names: list[str]) -> list[Heading]:
    if len(names) < 2:
        return []
    fitting = _named(every, names[0])
    for name in names[1:]:
        below = dict.fromkeys(h for parent in fitting for h in _descendants(every, parent))
        fitting = _named(list(below), name)
    return fitting


def _descendants(every: list[Heading], parent: Heading) -> list[Heading]:
    later = every[every.index(parent) + 1 :]
    return later[: next((n for n, h in enumerate(later) if h.level <= parent.level), None)]


def _path_of(every: list[Heading], heading: Heading) -> str:
    """A name that tells a heading from its namesakes, if its parent or level can."""
    above = reversed(every[: every.index(heading)])
    parent = next((other for other in above if other.level < heading.level), None)
    return f"{parent.name}#{heading.name}" if parent else f"{'#' * heading.level} {heading.name}"


def _without_heading(content: str, name: str) -> str:
    """The content without a copy of its section's heading at the start."""
    first, _, rest = content.partition("\n")
    is_copy = re.match(r"#{1,6}\s", first) and _named([Heading(name, 0, 0, 0)], first)
    return as_body(rest) if name and is_copy else content


def _block(body: str, block_id: str) -> Section | None:
    """The paragraph, list item, or whole list, table or quotation that an id marks."""
    pattern = re.compile(rf"\^(?<!\S\^){block_id}(?=[ \t]*$)", re.M | re.I)
    marks = list(pattern.finditer(body))
    if len(marks) > 1 or (marks and "```" in body):
        shape = outline(body)
        marks = [mark for mark in marks if not shape.in_code(mark.start())]
    if len(marks) > 1:
        raise Ambiguous("Several blocks have the id ^{id}. Use mode str.", id=block_id)
    if not marks:
        return None
    text_end = len(body[: marks[0].start()].rstrip())
    start = line_start(body, text_end)
    if "\n" in body[text_end : marks[0].start()]:  # On a line of its own, it marks a whole block.
        start = next((block.start for block in reversed(blocks(body[:text_end]))), start)
    else:
        while start and not _starts_block(body, start):
            start = line_start(body, start - 1)
    return Section(start, marks[0].end(), block_id=marks[0][0])


def _starts_block(body: str, start: int) -> bool:
    above = body[line_start(body, start - 1) : start - 1]
    if not above.strip() or re.match(r"#{1,6}\s", above) or body.startswith("#", start):
        return True
    return bool(_ITEM_MARKER.match(body, start)) or above.startswith(("```", "~~~"))


def _end_of_item(body: str, block: Section) -> int:
    """The end of a block, or if it is a list item, of the lines indented below it."""
    below = re.compile(r"[ \t]*(?:\n[ \t]+\S.*)*").match(body, block.end)
    return below.end() if below and _ITEM_MARKER.match(body, block.start) else block.end


def _replace_block(body: str, block: Section, content: str) -> str:
    """The body with a block's text replaced. Its id stays, so that links to it still work."""
    old = body[block.start : block.end].removesuffix(block.block_id)
    gap = old[len(old.rstrip()) :]
    content = closed(content.removesuffix(block.block_id).rstrip())
    marker = _ITEM_MARKER.match(old)
    if marker and "\n" not in gap:
        indent = old[: len(old) - len(old.lstrip())]
        content = (indent if _ITEM_MARKER.match(content) else marker[0]) + content.lstrip()
    elif content.endswith(("|", "```", "~~~")):
        gap = "\n\n"
    return body[: block.start] + content + gap + block.block_id + body[block.end :]
