"""The small byte-level tokeniser, against the library."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkeep.semantic.tokeniser import BytePairTokeniser, LibraryTokeniser, load_tokeniser

PIECES = [
    "a",
    "b",
    "ab",
    "B",
    " ",
    "\n",
    "7",
    "'s",
    "咖",
    "啡",
    "é",
    "🎉",
    "\0",
    "<|end|>",
    "\ud83d",
]
WORDS = r" ?\p{L}+(?i:'s)?|\p{N}{1,3}|\s+(?!\S)|\s+"
LETTERS = [chr(code) for code in (*range(33, 127), *range(161, 173), *range(174, 324))]


def write_rules(file, *, whole_words=True, normalizer=None, pattern=WORDS):
    chance, common, merges = random.Random(1), list("abĠåĴĸķ¡"), {}
    while len(merges) < 120:
        left, right = chance.choices(common[: 8 + len(merges) // 4], k=2)
        merges[left, right] = None
        common.append(left + right)
    vocab = {token: number for number, token in enumerate(dict.fromkeys(LETTERS + common))}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    frame, text = {"SpecialToken": {"id": "<|end|>", "type_id": 0}}, {"id": "A", "type_id": 0}
    words = {"Regex": pattern}
    steps = [
        {"type": "Split", "pattern": words, "behavior": "Isolated", "invert": False},
        {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": False},
    ]
    rules = {
        "version": "1.0",
        "normalizer": normalizer,
        "added_tokens": [{"id": len(vocab), "content": "<|end|>", "special": True, **flags}],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": steps},
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [frame, {"Sequence": text}, frame],
            "pair": [{"Sequence": text}, {"Sequence": {"id": "B", "type_id": 1}}],
            "special_tokens": {
                "<|end|>": {"id": "<|end|>", "ids": [len(vocab)], "tokens": ["<|end|>"]}
            },
        },
        "model": {"type": "BPE", "vocab": vocab, "merges": [*merges], "ignore_merges": whole_words},
    }
    file.write_text(json.dumps(rules))
    return file


@pytest.fixture(scope="module", params=[True, False])
def both(request, tmp_path_factory):
    file = write_rules(tmp_path_factory.mktemp("rules") / "t.json", whole_words=request.param)
    return BytePairTokeniser(file, 40), LibraryTokeniser(file, 40)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_the_tokens_are_those_of_the_library(both, text):
    assert both[0].tokens(text) == both[1].tokens(text)


def test_only_plain_rules_are_run_without_the_library(tmp_path):
    assert isinstance(load_tokeniser(write_rules(tmp_path / "a.json"), 9), BytePairTokeniser)
    folding = load_tokeniser(write_rules(tmp_path / "b.json", normalizer={"type": "Lowercase"}), 9)
    assert folding.tokens("AB") == folding.tokens("ab")


@pytest.mark.parametrize("pattern", ["(a)b|(c)", "^ab", r"\h+", "[a-z&&[^b]]+", "[ab]{1,2}+"])
def test_a_pattern_in_the_librarys_own_dialect_is_left_to_it(tmp_path, pattern):
    file, text = write_rules(tmp_path / "t.json", pattern=pattern), "abba ab\nabab baab"
    assert load_tokeniser(file, 40).tokens(text) == LibraryTokeniser(file, 40).tokens(text)
