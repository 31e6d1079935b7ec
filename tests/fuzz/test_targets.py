"""The fuzz targets on seeded input, which needs no fuzzer."""

import random

import pytest

from tests.fuzz.targets import TARGETS, material


def mutated(chance, samples, words):
    data = chance.choice([chance.choice(samples), b"", b"---\na: b\n---\n"])
    for _ in range(chance.randint(1, 8)):
        at = chance.randint(0, len(data))
        data = data[:at] + chance.choice(words).encode() + data[at + chance.choice([0, 0, 1, 9]) :]
    return data


@pytest.mark.parametrize("target", TARGETS)
def test_a_parser_keeps_its_promises_on_damaged_samples(target):
    chance = random.Random(1)
    for _ in range(1000):
        TARGETS[target](mutated(chance, *material(target)))
