"""A card as the word index takes it, and tokenising it for the index."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate

import msgspec

from cardkeep.notes.markdown import outline
from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.secrets import mask
from cardkeep.search.dates import day_terms
from cardkeep.search.days import day_of
from cardkeep.search.labels import (
    EVERY_CARD,
    EXPIRES,
    LANGUAGE,
    OPEN_TASKS,
    OUTDATED,
    folder_label,
    name_label,
    project_label,
    tag_label,
    valid_text,
)
from cardkeep.search.languages import forms, languages_of
from cardkeep.search.subject import title_term
from cardkeep.search.tokens import ASIDE, analyse, pairs
from cardkeep.system.patterns import lazy_pattern

# A stream's lines are the title, other names, the summary, each sentence, and the low-weight text.
FIRST_SENTENCE = 3

_SENTENCE = lazy_pattern(r"(?=.)(?>[^\n.!?。！？]++|[.!?](?!\s))*+[.!?。！？]*+\s*+", re.DOTALL)
_LONGEST_SENTENCE = 500
_SENTENCE_PART = lazy_pattern(r".{1,500}\Z|.{1,499}[\s,;，；、]|.{1,500}", re.DOTALL)
_TASK = lazy_pattern(r"^[ \t>]*+(?:[-*+]|\d++[.)]) ++\[ \] ++(\S.*)", re.MULTILINE)
# No text gives this term, so no phrase matches across it.
_GAP = " ¶ "
_TIE_BITS = 14
# Turns white space into spaces and all else into "a", so that terms are counted without a split.
_SHAPES = bytes(ord(" " if bytes([code]).isspace() else "a") for code in range(256))


class Document(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The searchable text and facts of one card."""

    path: str
    title: str
    body: str
    body_line: int = 1
    aliases: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    summary: str = ""
    extra: str = ""
    days: tuple[str, ...] = ()
    """The days that are written in the card or its name."""
    importance: int = 3
    outdated: bool = False
    project: str = ""
    expires: str = ""
    created: str = ""
    moment: int = 0
    """When it last changed, as `days.moment_of` gives it."""
    additions: tuple[tuple[int, int, str, str], ...] = ()
    """Each one's first and last line in the body, counted from 0, its day and its client."""
    properties: tuple[str, ...] = ()
    """The labels of its properties and their values."""

    @property
    def all_days(self) -> tuple[str, ...]:
        """Its written days, or with none the day of its file."""
        return self.days or (day_of(self.moment).isoformat(),)


class SearchRecord(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A card's stored text and terms, so that ranking and snippets never tokenise it again."""

    raw_path: bytes
    packed_document: msgspec.Raw
    importance: int
    stream: bytes
    line_ends: bytes
    sentence_starts: bytes

    @property
    def path(self) -> str:
        return self.raw_path.decode(errors="surrogatepass")

    def document(self) -> Document:
        """The card, with an empty path: a file's name need not be valid Unicode."""
        return _decode_document(self.packed_document)

    def lines(self) -> str:
        """All the card's text, with each name on a line of its own."""
        card = self.document()
        names = [stem_of(self.path), card.title, *card.aliases, *card.keywords, *card.tags]
        return "\n".join([*names, card.summary, card.body, card.extra])


class TokenisedCard(msgspec.Struct, frozen=True, array_like=True, dict=True):
    """A tokenised card, ready to be written to the index and searchable until then."""

    key: int
    terms: bytes
    length: int
    spellings: str
    labels: tuple[str, ...]
    days: tuple[int, ...]
    recency: int
    """Its moment, with a few bits of its key so that no two cards are level."""
    importance: int
    order: str
    record: bytes

    def count(self, term: str) -> int:
        """How often the card has a term, for searches that come before its commit."""
        code = hash(term)
        codes = self._codes
        end = bisect_right(codes, code)
        return end - bisect_left(codes, code, 0, end) if codes[end - 1] == code else 0

    @cached_property
    def _codes(self) -> "array[int]":
        # A tenth of the size of a Counter, which matters with thousands of cards waiting.
        return array("q", sorted(map(hash, self.terms.decode().split())))


_decode_document = msgspec.msgpack.Decoder(Document).decode
decode_record = msgspec.msgpack.Decoder(SearchRecord).decode


def key_of(path: str) -> int:
    """A card's id in the index: a 63-bit hash of its path."""
    digest = blake2b(path.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest) >> 1


def open_tasks(body: str) -> Iterator[re.Match[str]]:
    """The unticked tasks outside code. Group 1 is a task's text."""
    if "[ ]" in body:
        shape = outline(body)
        yield from (task for task in _TASK.finditer(body) if not shape.in_code(task.start(1)))


def importance_factor(importance: int) -> float:
    return 1 + 0.05 * (importance - 3)


def prepare(document: Document) -> TokenisedCard:
    """Do all the tokenising that a card needs."""
    path = document.path
    document, packed = _pack(document)
    sentences = _sentences(document.body)
    file_stem = stem_of(path)
    names = [*document.aliases, *document.keywords, *document.tags]
    own_names = [document.title, *document.aliases]
    if fold(file_stem) != fold(document.title):
        names.append(mask(file_stem))
        own_names.append(names[-1])
    head = analyse([document.title, *dict.fromkeys(names)])
    rest = analyse([document.summary, *sentences, document.extra])
    title, _, other_names = head.stream.partition("\n")
    stream = f"{title}\n{other_names.replace(chr(10), '¶') or ' '}\n{rest.stream}".encode()

    summary, _, after = rest.stream.partition("\n")
    body, _, extra = after.rpartition("\n")
    # A term weighs more for being repeated: three times in the title, twice in another name.
    heading = head.stream.replace("\n", _GAP)
    text = _GAP.join([title, heading, heading, summary, body, extra])
    if "\t" in text:
        parts = ASIDE.split(text)
        text = _GAP.join(["".join(parts[::2]), *parts[1::2]])
    title_runs = analyse([document.title]).runs if head.runs else []
    dates = {term: None for day in document.days for term in day_terms(date.fromisoformat(day))}
    loose = [*pairs(title_runs + 2 * head.runs + rest.runs), *dates]
    loose.append(title_term(document.title))
    terms = f"{text}{_GAP}{' '.join(loose)} ".encode()

    importance = document.importance
    spaced = f"{head.spaced} {rest.spaced}"
    languages = languages_of(spaced)
    record = SearchRecord(
        raw_path=path.encode(errors="surrogatepass"),
        packed_document=msgspec.Raw(packed),
        importance=importance,
        stream=stream,
        line_ends=array("I", accumulate(map(len, stream.splitlines(keepends=True)))).tobytes(),
        sentence_starts=array("I", accumulate(map(len, sentences), initial=0)).tobytes(),
    )
    key = key_of(path)
    return TokenisedCard(
        key=key,
        terms=terms,
        length=terms.translate(_SHAPES).count(b"a "),
        spellings=head.spellings() + rest.spellings() + forms(spaced, languages),
        labels=_labels(path, document, own_names, languages),
        days=tuple(date.fromisoformat(day).toordinal() for day in document.all_days),
        recency=document.moment << _TIE_BITS | key % (1 << _TIE_BITS),
        importance=importance,
        order=f"{5 - importance}{fold(document.title)[:200]}\1{key:x}",
        record=msgspec.msgpack.encode(record),
    )


def _pack(document: Document) -> tuple[Document, bytes]:
    """The document without its path and with valid values, and its encoded bytes."""
    importance = min(max(document.importance, 1), 5)
    document = msgspec.structs.replace(document, path="", importance=importance)
    try:
        return document, msgspec.msgpack.encode(document)
    except UnicodeEncodeError:
        # YAML escapes and file names can hold half a surrogate pair, which UTF-8 cannot.
        fields = [_valid_value(value) for value in msgspec.structs.astuple(document)]
        return _pack(msgspec.convert(fields, Document))


def _valid_value(value: object) -> object:
    if isinstance(value, tuple | list):
        return [_valid_value(item) for item in value]
    return valid_text(value) if isinstance(value, str) else value


def _sentences(body: str) -> list[str]:
    """The body split into sentences that add up to it. None has text on two lines."""
    sentences = _SENTENCE.findall(body)
    if max(map(len, sentences), default=0) > _LONGEST_SENTENCE:
        return [part for sentence in sentences for part in _SENTENCE_PART.findall(sentence)]
    return sentences


def _labels(
    path: str, document: Document, names: list[str], languages: list[str]
) -> tuple[str, ...]:
    labels = [EVERY_CARD, project_label(document.project), *document.properties]
    labels += map(name_label, {*names})
    labels += [LANGUAGE + language for language in languages]
    if document.outdated:
        labels.append(OUTDATED)
    elif document.expires:
        labels.append(EXPIRES + document.expires)
    if any(open_tasks(document.body)):
        labels.append(OPEN_TASKS)
    nested = [tag_label(tag) for tag in document.tags]
    if folder := path.rpartition("/")[0]:
        nested.append(folder_label(folder))
    for label in nested:
        while label:
            labels.append(label)
            label = label.rpartition("/")[0]
    return tuple(dict.fromkeys(labels))
