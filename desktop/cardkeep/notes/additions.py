"""The additions to a memory: a heading for each day, and a stamp above each addition."""

import re
from datetime import datetime
from itertools import pairwise

import msgspec

from cardkeep.notes.appending import add_block, add_text, writable_end
from cardkeep.notes.markdown import closed, heading_starts
from cardkeep.notes.names import composed
from cardkeep.notes.relation_lines import relation_lines
from cardkeep.notes.sections import Heading, Section, headings, section_under
from cardkeep.notes.text import as_body, line_end, line_start, spliced
from cardkeep.system.patterns import lazy_pattern

_DAY_HEADING = lazy_pattern(r"(?:更新|Update) (\d{4}-\d\d-\d\d)")
STAMP = lazy_pattern(
    r"<!-- (?<![^\n]<!-- )(?P<client>[^\n]{1,80}?) · "
    r"(?P<day>\d{4}-\d\d-\d\d)T(?P<time>\d\d:\d\d):\d\d[+-][\d:]{5,8} -->$",
    re.M,
)
"""A line that says who made the addition below it, and when. Readers of Markdown do not show it."""
_STAMP_OF_NOTHING = lazy_pattern(rf"\n+{STAMP.pattern}(?=\n*(?:\Z|<!-- [^\n]+ · |## ))", re.M)
_HAS_BLOCK_ID = lazy_pattern(r"(?<!\S)\^[A-Za-z0-9-]+[ \t]*$", re.M)
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff\uff01-\uff0f\uff1a-\uff20"
_SPACE_BESIDE_UNSPACED = lazy_pattern(f" (?:(?=[{_UNSPACED}])|(?<=[{_UNSPACED}] ))")
_FENCED = lazy_pattern(r"^ *(```|~~~).*?(?:^ *\1|\Z)", re.M | re.S)
_INDENT = lazy_pattern(r"^[ \t]+(?=\S)", re.M)


class Addition(msgspec.Struct, frozen=True):
    """The span of one addition, with its stamp if it has one."""

    start: int
    end: int
    heading: Heading

    @property
    def day(self) -> str:
        return _day_of(self.heading)


def add_addition(body: str, content: str, client: str, when: datetime, *, chinese: bool) -> str:
    """The body with stamped text under the heading of that day, which is added if it is missing."""
    day = when.date().isoformat()
    name = re.sub("-{2,}|[<>]|%%", "-", client)
    time = when.astimezone().isoformat(timespec="seconds")
    addition = f"<!-- {name} · {time} -->\n{_nested(content)}"
    today = (
        [s for s in _day_sections(body) if s.heading and day in s.heading.name]
        if day in body
        else []
    )
    if today:
        return add_text(body, addition, today[-1].end)
    return add_block(body, f"## {'更新' if chinese else 'Update'} {day}\n\n{addition}")


def additions(body: str) -> list[Addition]:
    """All of a memory's additions, in the order of the text."""
    found = []
    for section in _day_sections(body):
        stamps = (stamp.start() for stamp in STAMP.finditer(body, section.start, section.end))
        for start, end in pairwise(sorted({section.start, *stamps, section.end})):
            assert section.heading
            found.append(Addition(start, start + len(body[start:end].rstrip()), section.heading))
    return found


def without_stamps(text: str) -> str:
    """The text with an empty line in place of each stamp."""
    return STAMP.sub("", text)


def repeats(body: str, content: str, *, is_memory: bool = True) -> bool:
    """Whether the content, spacing aside, is the whole body or its latest addition.

    In an own note, additions are not marked, so it is compared with the last lines.
    """
    if is_memory:
        texts = [body[last.start : last.end] for last in additions(body)[-1:]]
    else:
        count = content.count("\n") + 1
        texts = ["\n".join(body[: writable_end(body)].rsplit("\n", count)[-count:])]
    if len(body) < 20 * len(content) + 10_000:  # Spacing explains no greater difference.
        texts.append(body)
    wanted = {_squeezed(content), _squeezed(_nested(content))}
    forms = (form for text in texts for form in (text, _without_relations(text)))
    return any(_squeezed(without_stamps(form)) in wanted for form in forms)


def split_off_oldest(body: str, length: int) -> tuple[str, str]:
    """Take a body's oldest additions out, until it has at most `length` characters if it can.

    Returns what stays, and what goes with its headings. The newest addition stays, and so do
    relation lines and whatever a link may name by a block id.
    """
    every = additions(body)
    newest = max(reversed(every), key=lambda addition: addition.day, default=None)
    going, excess = [], len(body) - length
    for addition in every:
        is_linked = _HAS_BLOCK_ID.search(body, addition.start, addition.end)
        if excess > 0 and addition is not newest and not is_linked:
            going.append(addition)
            excess -= addition.end - addition.start
    staying = {addition.heading for addition in every if addition not in going}
    pieces, removals, relations, seen = [], [], [], set()
    for addition in going:
        heading, text = addition.heading, body[addition.start : addition.end]
        if heading not in seen:
            seen.add(heading)
            pieces.append(body[heading.start : heading.end])
            if heading not in staying:
                removals.append((len(body[: heading.start].rstrip()), heading.end, ""))
        pieces.append(closed(_without_relations(text)))
        relations += [text[line.start : line.end] for line in relation_lines(text)]
        removals.append((len(body[: addition.start].rstrip()), addition.end, ""))
    rest = add_block(as_body(spliced(body, removals)), "\n\n".join(relations))
    return rest, "\n\n".join(pieces)


def join_additions(earlier: str, later: str) -> str:
    """Two runs of additions as one, with one heading for a day that both have."""
    heading, _, below = later.partition("\n\n")
    last = additions(earlier)[-1:]
    return add_block(earlier, below if last and heading == f"## {last[0].heading.name}" else later)


def with_day_headings(body: str, earlier: str) -> str:
    """A body that has lost additions, with a heading for just those days that still have one."""
    known = {addition.day: addition.heading for addition in additions(earlier)}
    if not known:
        return body
    body = _STAMP_OF_NOTHING.sub("", body)
    days, splices = set(), []
    for section in _day_sections(body):
        assert section.heading
        days.add(day := _day_of(section.heading))
        if section.start == section.end and day in known:
            splices.append((len(body[: section.heading.start].rstrip()), section.end, ""))
    for stamp in STAMP.finditer(body):
        if (heading := known.get(stamp["day"])) and stamp["day"] not in days:
            days.add(stamp["day"])
            splices.append((stamp.start(), stamp.start(), f"## {heading.name}\n\n"))
    return spliced(body, splices)


def _day_of(heading: Heading) -> str:
    return heading.name[-len("2026-03-04") :]


def _day_sections(body: str) -> list[Section]:
    if not (("Update " in body or "更新 " in body) and _DAY_HEADING.search(body)):
        return []
    every = headings(body)
    days = (h for h in every if h.level == 2 and _DAY_HEADING.fullmatch(h.name))
    return [section_under(body, every, heading) for heading in days]


def _nested(content: str) -> str:
    """The content fit to stand under a day: its headings below that one, and with no stamp."""
    content = as_body(without_stamps(content))
    starts = heading_starts(content)
    deeper = max(3 - min((level for level, _ in starts), default=3), 0)
    splices = []
    for level, at in starts if deeper else ():
        start, end = line_start(content, at), line_end(content, at)
        splices.append((start, at, "#" * min(level + deeper, 6) + " "))
        if "#" not in content[start:at]:  # It is underlined.
            splices.append((end, line_end(content, end + 1), ""))
    return spliced(content, splices)


def _without_relations(text: str) -> str:
    lines = [
        (
            max(line.start - 2, 0) if text.endswith("\n\n", 0, line.start) else line.start,
            line.end,
            "",
        )
        for line in relation_lines(text)
    ]
    return spliced(text, lines).rstrip()


def _squeezed(text: str) -> str:
    """The text with one space between words, and none beside Chinese. Code keeps its indents."""
    text = _FENCED.sub(lambda code: _INDENT.sub(lambda gap: "→" * len(gap[0]), code[0]), text)
    return _SPACE_BESIDE_UNSPACED.sub("", " ".join(composed(text).split()))
