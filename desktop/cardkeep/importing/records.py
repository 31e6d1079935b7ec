"""What a reader makes of a source, whatever its format."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from cardkeep.errors import Message, TooLong
from cardkeep.limits import MAX_NOTES
from cardkeep.notes.links import RELATED, Relation
from cardkeep.notes.names import fold
from cardkeep.notes.note import Note
from cardkeep.notes.relation_lines import INCOMING_WORDS
from cardkeep.notes.secrets import find_secrets, mask
from cardkeep.vault.folder import Folder

Format = Literal["mcp-memory", "basic-memory", "markdown"]
Stage = Literal["reading", "comparing", "planning", "writing"]
Progress = Callable[[Stage, int, int], None]
"""A callback that gets the stage, the number done and the total. It raises to cancel."""

_TYPES = (
    dict.fromkeys((RELATED, "related_to", "relates_to"), (RELATED, False))
    | {kind: (kind, False) for kind in (*INCOMING_WORDS, "contradicts")}
    | {word: (kind, True) for kind, word in INCOMING_WORDS.items()}
)


class Remark(msgspec.Struct, frozen=True):
    """A warning about a place in the source, or the reason why it was skipped.

    `reason` names that place too, so it can be shown alone.
    """

    file: str
    line: int
    reason: Message

    @classmethod
    def of(cls, file: str, line: int, reason: Message) -> "Remark":
        # Even a file's name can hold a secret.
        facts = {k: mask(v) if isinstance(v, str) else v for k, v in reason.facts.items()}
        return cls(mask(file), line, Message(reason.template, facts))


@dataclass(frozen=True)
class ImportRecord:
    """One note or entity of the source, which will become one card."""

    file: str
    line: int
    origin: str
    """Its identity, which stays the same when the other tool changes the record."""
    title: str
    note: Note
    """Its properties and text, at the path from which its links start."""
    folder: str = ""
    names: tuple[str, ...] = ()
    """What else the source's links may call it."""
    relations: tuple[Relation, ...] = ()
    """Their targets are names in the source."""
    day: str = ""
    cwd: str = ""
    """A folder of the project that it is about, if it is about one."""


@dataclass
class ImportSource:
    """Everything that was read from the file or folder to import."""

    format: Format
    root: Folder
    records: list[ImportRecord] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    """The files that are not notes."""
    skipped: list[Remark] = field(default_factory=list)

    @property
    def is_graph(self) -> bool:
        """Whether relations stand apart from the records' text."""
        return self.format == "mcp-memory"

    def skip(self, file: str, line: int, reason: Message) -> None:
        self.skipped.append(Remark.of(file, line, reason))


def relation_from(words: str, target: str, context: str = "") -> Relation:
    """The relation that another tool's `words` describe.

    A type that Cardkeep lacks becomes `related`, and its words the description.
    """
    words, context = " ".join(words.split()), " ".join(context.split())
    if known := _TYPES.get(re.sub(r"[ -]", "_", fold(words)).removeprefix("is_")):
        return Relation(target, known[0], description=context, incoming=known[1])
    return Relation(target, description=f"{words}: {context}" if context else words)


def secret_in(text: str, file: str, line: int = 0) -> Remark | None:
    """A remark on the first secret in the text, if any.

    `line` is where the text stands in the file. Leave it out if the text is the whole file.
    """
    if not (found := find_secrets(text)):
        return None
    line = line or text.count("\n", 0, found[0].start) + 1
    reason = Message.of(
        "{path}, line {line} holds a secret ({kind}). Take it out and import again.",
        path=file,
        line=line,
        kind=found[0].kind,
    )
    return Remark.of(file, line, reason)


def check_count(count: int) -> None:
    if count > MAX_NOTES:
        raise TooLong("That would be more than the {limit} notes of a vault.", limit=MAX_NOTES)
