"""Text to vectors."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardkeep.semantic.model_files import TOKENIZER, Recipe, files_in
from cardkeep.semantic.network import Network
from cardkeep.semantic.tokeniser import load_tokeniser
from cardkeep.system.allocator import release_free_memory

Floats = NDArray[np.float32]


class Model:
    """An embedding model with its tokeniser. Thread-safe."""

    def __init__(self, folder: Path) -> None:
        network = folder / files_in(folder)[-1]
        self._recipe = Recipe.of(folder)
        self._tokeniser = load_tokeniser(folder / TOKENIZER, self._recipe.max_tokens)
        release_free_memory()
        self._network = Network(network)

    def query(self, text: str) -> Floats:
        return self._embed(self._recipe.query_prefix + text)

    def passage(self, text: str) -> Floats:
        return self._embed(self._recipe.passage_prefix + text)

    def can_read(self, text: str) -> bool:
        return self._tokeniser.can_read(text)

    def _embed(self, text: str) -> Floats:
        states = self._network.states(self._tokeniser.tokens(text))
        if states.ndim > 1:
            states = states[0] if self._recipe.pooling == "cls" else states.mean(axis=0)
        return unit(states.astype(np.float32))


def unit(vectors: Floats) -> Floats:
    """The vectors scaled to length 1."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Floats = vectors / np.maximum(lengths, 1e-9)
    return scaled
