"""The lint rules that need nothing but the note itself."""

import ipaddress
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from cardkeep.core.indexed_layout import dialect
from cardkeep.errors import Message
from cardkeep.notes.links import mentions
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import Note
from cardkeep.system.patterns import lazy_pattern

_REQUIRED = ("title", "type", "domain", "scope", "summary", "status", "created", "updated")
_CHOICES = {
    "type": dialect.TYPES,
    "domain": dialect.DOMAINS,
    "scope": dialect.SCOPES,
    "status": dialect.STATUSES,
}
_PRIVATE_NETWORKS = [
    ipaddress.ip_network(network)
    for network in ("10.0.0.0/8", "127.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10")
]
_PERSONAL = lazy_pattern(
    r"(?P<login>https?://[^\s/:@]{1,200}:[^\s/@]{1,200}@)"
    r"|(?<![0-9A-Za-z.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)"
)


class LintFinding(msgspec.Struct, frozen=True):
    """One breach of a numbered lint rule in one note."""

    path: str
    rule: int
    message: Message

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class Linted(msgspec.Struct, frozen=True):
    """The findings and link targets of one note, cached until its stamp changes."""

    stamp: int
    findings: list[LintFinding]
    targets: list[str]


def lint_note(note: Note, stamp: int) -> Linted:
    masker = Masker(note)
    findings = [LintFinding(note.path, rule, message) for rule, message in _broken(note, masker)]
    return Linted(stamp, findings, [mention.target for mention in mentions(masker.body)])


def _broken(note: Note, masker: Masker) -> Iterator[tuple[int, Message]]:
    if note.problem:  # One cause, not eight missing properties.
        yield 1, note.problem.message
        return
    for key in _REQUIRED:
        if not (note.summary if key == "summary" else note.prop(key)):
            yield 1, Message.of("{key} is missing or empty", key=key)
    for key, choices in _CHOICES.items():
        if (value := masker.field(note.prop(key))) and value not in choices:
            yield 2, Message.of("{key} cannot be {value}", key=key, value=value[:80])
    length, limit = len(note.summary), dialect.LONGEST_SUMMARY
    if length > limit:
        yield (
            3,
            Message.of("summary has {length} characters, over {limit}", length=length, limit=limit),
        )
    if len(note.keywords) < dialect.FEWEST_KEYWORDS:
        yield 4, Message.of("keywords needs at least {count} items", count=dialect.FEWEST_KEYWORDS)
    if note.status == "superseded" and not note.value("superseded_by"):
        yield 5, Message.of("status is superseded, but superseded_by is missing")
    top, domain = note.path.partition("/")[0], masker.field(note.prop("domain"))
    if top in dialect.DOMAINS and domain and domain != top:
        yield 7, Message.of("domain is {domain}, but the folder is {top}", domain=domain, top=top)
    if domain == dialect.KNOWLEDGE:
        if not note.value("source"):
            yield 8, Message.of("a kb note needs a source")
        yield from ((9, message) for message in _personal_values(note))


def _personal_values(note: Note) -> Iterator[Message]:
    """Report logins and private addresses, each by its line and never by its value."""
    for line, text in enumerate(note.body.split("\n"), note.body_line):
        for found in _PERSONAL.finditer(text):
            if found["login"]:
                yield Message.of("line {line} of a kb note holds a URL with a login", line=line)
                continue
            with suppress(ValueError):
                if any(ipaddress.ip_address(found[0]) in net for net in _PRIVATE_NETWORKS):
                    yield Message.of("line {line} of a kb note holds a private address", line=line)
