"""Text to a model's tokens, by the rules in its tokenizer.json."""

from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np
import regex

_ABSENT = 2**31 - 1
# Merging takes time by the square of a word's length, so an absurdly long one is cut.
_LONGEST_WORD = 1000
# A byte-level vocabulary writes a printable byte as itself, and the others as U+0100 and onwards.
_UNPRINTABLE = (*range(33), *range(127, 161), 173)
_BYTE_LETTERS = {byte: 256 + number for number, byte in enumerate(_UNPRINTABLE)}
# The library's patterns are Oniguruma's. Groups that capture, anchors, most escapes, nested sets
# and `{1,3}+` would mean something else here.
_UNSURE_SYNTAX = regex.compile(r"\((?!\?(?:i?:|[!=]))|(?<!\[)\^|\$|\\[^psSrn]|&&|\[[^\]]*\[|\d\}\+")


class LibraryTokeniser:
    """Any tokeniser, run by the `tokenizers` library."""

    def __init__(self, file: Path, max_tokens: int) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(file))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_tokens)
        self._tokenizer = tokenizer.compile()
        self._unknown = {self._tokenizer.token_to_id(token) for token in ("[UNK]", "<unk>")}

    def tokens(self, text: str, *, framed: bool = True) -> list[int]:
        valid = text.encode(errors="replace").decode()
        return self._tokenizer.encode(
            valid, add_special_tokens=framed, encode_special_tokens=True
        ).ids

    def can_read(self, text: str) -> bool:
        """False for a script that the model lacks, in which all texts look alike to it."""
        tokens = self.tokens(text, framed=False)
        return 4 * sum(token in self._unknown for token in tokens) < len(tokens)


class _Vocabulary(msgspec.Struct, forbid_unknown_fields=True):
    type: Literal["BPE"]
    vocab: dict[str, int]
    merges: list[msgspec.Raw]
    ignore_merges: bool = False
    fuse_unk: bool = False
    byte_fallback: bool = False
    dropout: None = None
    unk_token: None = None
    continuing_subword_prefix: None = None
    end_of_word_suffix: None = None


class _Rules(msgspec.Struct):
    normalizer: None
    added_tokens: list[dict[str, Any]]
    pre_tokenizer: dict[str, Any]
    post_processor: dict[str, Any]
    model: _Vocabulary


class BytePairTokeniser:
    """A plain byte-level BPE tokeniser, which is the default model's kind.

    It gives the library's tokens from 7 MB of tables, where the library takes 130 MB.
    Markers such as `<|return|>` are read as plain text. Rules of any other kind raise an error.
    """

    def __init__(self, file: Path, max_tokens: int) -> None:
        rules = msgspec.json.decode(file.read_bytes(), type=_Rules)
        split, to_bytes = rules.pre_tokenizer["pretokenizers"]
        pattern = split["pattern"]["Regex"]
        if (
            _UNSURE_SYNTAX.search(pattern)
            or (split["behavior"], split["invert"]) != ("Isolated", False)
            or to_bytes["type"] != "ByteLevel"
            or to_bytes["add_prefix_space"]
            or to_bytes["use_regex"]
            or not all(t["special"] or t["content"].startswith("<|") for t in rules.added_tokens)
        ):
            raise ValueError("These rules need the library.")
        self._words = regex.compile(f"({pattern})")
        first, _, last = rules.post_processor["single"]
        self._first, self._last = (
            rules.post_processor["special_tokens"][end["SpecialToken"]["id"]]["ids"]
            for end in (first, last)
        )
        self._room = max_tokens - len(self._first) - len(self._last)
        self._whole_words = rules.model.ignore_merges
        self._ids = _Table(rules.model.vocab, rules.model.vocab.values())
        merges = map(msgspec.json.Decoder(tuple[str, str]).decode, rules.model.merges)
        self._ranks = _Table(merges, range(len(rules.model.merges)))

    def tokens(self, text: str) -> list[int]:
        ids = (self._ids[part] for word in self._split(text) for part in self._merged(word))
        known = (number for number in ids if number != _ABSENT)
        return [*self._first, *islice(known, self._room), *self._last]

    def can_read(self, text: str) -> bool:
        return bool(text)

    def _split(self, text: str) -> Iterator[str]:
        for word in self._words.splititer(text):
            letters = word.encode(errors="replace").decode("latin-1").translate(_BYTE_LETTERS)
            for start in range(0, len(letters), _LONGEST_WORD):
                yield letters[start : start + _LONGEST_WORD]

    def _merged(self, word: str) -> list[str]:
        """A word's tokens: its letters, with the best-ranked pair joined until none is left."""
        if self._whole_words and self._ids[word] != _ABSENT:
            return [word]
        parts = list(word)
        ranks = [self._ranks[pair] for pair in pairwise(parts)]
        while (best := min(ranks, default=_ABSENT)) != _ABSENT:
            at = ranks.index(best)
            parts[at] += parts.pop(at + 1)
            del ranks[at]
            for left in range(max(at - 1, 0), min(at + 1, len(ranks))):
                ranks[left] = self._ranks[parts[left], parts[left + 1]]
        return parts


class _Table:
    """A mapping to numbers that keeps only its keys' hashes. It gives `_ABSENT` for other keys."""

    def __init__(self, keys: Iterable[Hashable], values: Iterable[int]) -> None:
        hashes = np.fromiter(map(hash, keys), np.int64)
        order = hashes.argsort()
        self._hashes = array("q", hashes[order].tobytes())
        self._values = array("i", np.fromiter(values, np.intc)[order].tobytes())

    def __getitem__(self, key: Hashable) -> int:
        code = hash(key)
        at = bisect_left(self._hashes, code)
        return self._values[at] if at < len(self._hashes) and self._hashes[at] == code else _ABSENT


def load_tokeniser(file: Path, max_tokens: int) -> BytePairTokeniser | LibraryTokeniser:
    with suppress(ValueError, LookupError, TypeError, msgspec.DecodeError, regex.error):
        return BytePairTokeniser(file, max_tokens)
    return LibraryTokeniser(file, max_tokens)
