"""The properties of a note in the indexed layout."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

from cardkeep.notes.edit import new_note, with_properties
from cardkeep.notes.head import key_in
from cardkeep.notes.names import fold, in_credentials, stem_of
from cardkeep.notes.note import Note, parse_note
from cardkeep.notes.secrets import find_secrets
from cardkeep.notes.values import as_list, today
from cardkeep.system.patterns import lazy_pattern

INBOX, KNOWLEDGE = "inbox", "kb"
PERSONAL_DOMAINS = ("me", "work", "life", "memory", INBOX)
DOMAINS = (*PERSONAL_DOMAINS, KNOWLEDGE)
TYPES = (
    *("credential", "device", "network", "service", "project", "problem", "career", "finance"),
    *("preference", "memory", "note", "silicon", "protocol", "tooling"),
)
SCOPES = ("instance", "method", "reference")
STATUSES = ("active", "superseded", "draft", "archived")
LONGEST_SUMMARY = 80
FEWEST_KEYWORDS = 3

_SHORT_PHRASE = lazy_pattern(r"(?<![\u4e00-\u9fff])[\u4e00-\u9fff]{2,12}(?![\u4e00-\u9fff])")
_WORD = lazy_pattern(r"[^\W\d_\u4e00-\u9fff][^\W\u4e00-\u9fff]{3,}")


def new_indexed_note(path: str, body: str, given: Mapping[str, Any]) -> Note:
    """A note with every property that lint asks for, as far as its text can supply them."""
    header = {"title": stem_of(path), "type": "note", "domain": "", "scope": "", "summary": ""}
    header |= {"keywords": "", "status": "draft", "created": today(), "updated": today()}
    properties: dict[str, Any] = header | {k: v for k, v in given.items() if v not in (None, "")}
    properties |= _filled(path, body, properties)
    head = new_note(path, properties, "").data
    return parse_note(head + f"\n{body}\n".encode(), path)


def completed(note: Note) -> Note:
    """A new note that came with its own properties, and the ones it lacks added."""
    defaults = new_indexed_note(note.path, note.body, {"title": note.title}).properties
    missing = {key: value for key, value in defaults.items() if not note.value(key)}
    if note.summary:
        missing.pop("summary", None)
    return with_properties(note, missing)


def with_fresh_summary(old: Note, new: Note) -> Note:
    """An edited note whose summary follows its first line, if it was taken from there."""
    if new.is_credential or not old.summary == new.summary == _shortened(first_line(old.body)):
        return new
    # Cut short, a secret would no longer be recognised.
    line = "" if find_secrets(new.body[:10_000]) else first_line(new.body)
    key = key_in(dict(new.properties), "summary")
    return with_properties(new, {key: _shortened(line or new.title)}) if new.value(key) else new


def _filled(path: str, body: str, properties: Mapping[str, Any]) -> dict[str, Any]:
    domain = fold(path.partition("/")[0])
    # Nothing is taken from a credential's text, so that its secret stands in one place only.
    text = "" if in_credentials(path) else body[:2000]
    title = properties["title"]
    return {
        "domain": domain if domain in DOMAINS else INBOX,
        "scope": properties["scope"] or ("reference" if domain == KNOWLEDGE else "instance"),
        "summary": properties["summary"] or _shortened(first_line(text) or title),
        "keywords": _keywords(as_list(properties["keywords"]), title, text),
    }


def first_line(body: str) -> str:
    """The first line with words on it, without its Markdown marker."""
    lines = (line.strip().lstrip("#>-*+ \t") for line in body[:10_000].splitlines())
    return next((line for line in lines if any(map(str.isalnum, line))), "")


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_SUMMARY else text[: LONGEST_SUMMARY - 1].rstrip() + "…"


def _keywords(given: Iterable[str], title: str, text: str) -> list[str]:
    # Keywords trigger reminders, so long words come first: they are the least likely to be noise.
    found = sorted(_WORD.findall(text) + _SHORT_PHRASE.findall(text), key=len, reverse=True)
    keywords = {fold(keyword): keyword for keyword in given}
    spare = chain(as_list(title), _WORD.findall(title), found)
    distinct = {fold(word): word for word in spare if fold(word) not in keywords}
    needed = max(FEWEST_KEYWORDS - len(keywords), 0)
    return [*keywords.values(), *islice(distinct.values(), needed)]
