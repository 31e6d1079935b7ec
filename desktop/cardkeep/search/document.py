"""A card as the word index takes it, and tokenising it for the index."""

import re
from array import array
from bisect import bisect_left, bisect_right
from datetime import date
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate

import msgspec

from cardkeep.notes.names import fold, stem_of
from cardkeep.notes.secrets import mask
from cardkeep.notes.values import valid_tag
from cardkeep.search.dates import day_terms
from cardkeep.search.tokens import ASIDE, analyse, pairs

# Labels are what filters match: a card's folders, its tags and these.
EVERY_CARD, OUTDATED = "card", "outdated"

# A stream's lines are the title, other names, the summary, each sentence, and the low-weight text.
FIRST_SENTENCE = 3

_SENTENCE = re.compile(r"(?=.)(?:[^\n.!?。！？]++|[.!?](?!\s))*+[.!?。！？]*+\s*+", re.DOTALL)
_LONGEST_SENTENCE = 500
_SENTENCE_PART = re.compile(r".{1,500}\Z|.{1,499}[\s,;，；、]|.{1,500}", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
# No text gives this term, so no phrase matches across it.
_GAP = " ¶ "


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
    day: str = ""
    importance: int = 3
    outdated: bool = False
    project: str = ""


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
    day: int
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


def folder_label(folder: str) -> str:
    path = fold(_valid(folder)).strip("/")
    return f"/{path}" if path else EVERY_CARD


def tag_label(tag: str) -> str:
    return "#" + fold(valid_tag(_valid(tag)[:1000].strip().lstrip("#")))


def project_label(project: str) -> str:
    """The label of a project's cards, or for "" of those of no project."""
    return "@" + fold(_valid(project))[:200]


def importance_factor(importance: int) -> float:
    return 1 + 0.05 * (importance - 3)


def prepare(document: Document) -> TokenisedCard:
    """Do all the tokenising that a card needs."""
    path = document.path
    document, packed = _pack(document)
    sentences = _sentences(document.body)
    file_stem = stem_of(path)
    names = [*document.aliases, *document.keywords, *document.tags]
    if fold(file_stem) != fold(document.title):
        names.append(mask(file_stem))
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
    day = date.fromisoformat(document.day) if document.day else None
    loose = pairs(title_runs + 2 * head.runs + rest.runs) + (day_terms(day) if day else [])
    terms = f"{text}{_GAP}{' '.join(loose)} ".encode()

    importance = document.importance
    ordinal = day.toordinal() if day else 0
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
        length=len(text.split()) + len(loose) + 1,
        spellings=head.spellings() + rest.spellings(),
        labels=_labels(path, document),
        day=ordinal,
        importance=importance,
        order=f"{document.outdated:d}{5 - importance}{fold(document.title)[:200]}\1{key:x}",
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
        return [_valid(item) for item in value]
    return _valid(value) if isinstance(value, str) else value


def _valid(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def _sentences(body: str) -> list[str]:
    """The body split into sentences that add up to it. None has text on two lines."""
    sentences = _SENTENCE.findall(body)
    if max(map(len, sentences), default=0) > _LONGEST_SENTENCE:
        return [part for sentence in sentences for part in _SENTENCE_PART.findall(sentence)]
    return sentences


def _labels(path: str, document: Document) -> tuple[str, ...]:
    labels = [EVERY_CARD, OUTDATED] if document.outdated else [EVERY_CARD]
    labels.append(project_label(document.project))
    nested = [tag_label(tag) for tag in document.tags]
    if folder := path.rpartition("/")[0]:
        nested.append(folder_label(folder))
    for label in nested:
        while label:
            labels.append(label)
            label = label.rpartition("/")[0]
    return tuple(dict.fromkeys(labels))
