"""Static word vectors whose dot product is a similarity."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Self

import numpy as np

from unsrl_cli.neural.encoder import Encoder
from unsrl_cli.neural.word_embeddings import WordEmbeddings
from unsrl_cli.stages.embedding.vectors import Matrix, normalize_rows

_MAX_CACHED_WORD_COUNT = 1 << 16


class WordVectors:
    """`vectors[word]` is the encoder's input embedding less `mean_vector`, at unit length. The empty word's is zero."""

    def __init__(self, encoder: Encoder, embeddings: WordEmbeddings, mean_vector: Matrix) -> None:
        self.encoder, self.mean_vector, self.width, self._embeddings = (
            encoder,
            mean_vector,
            len(mean_vector),
            embeddings,
        )
        self._get_vector = lru_cache(_MAX_CACHED_WORD_COUNT)(self._compute_vector)

    @classmethod
    def fit(cls, encoder: Encoder, words: Iterable[str]) -> Self:
        """Centre the vectors on those of `words`."""
        embeddings = WordEmbeddings(encoder.checkpoint)
        return cls(encoder, embeddings, np.mean(list(map(embeddings.get_vector, words)), 0, dtype=np.float32))

    def __getitem__(self, word: str) -> Matrix:
        return self._get_vector(word)

    def stack_vectors(self, words: list[str]) -> Matrix:
        """Return [words, `width`], or one row of zeros if there are no `words`."""
        return np.array(list(map(self._get_vector, words or [""])))

    def _compute_vector(self, word: str) -> Matrix:
        if not word:
            return np.zeros_like(self.mean_vector)
        return normalize_rows(self._embeddings.get_vector(word) - self.mean_vector)
