"""Mapping strings to the rows of an embedding table."""

from collections import Counter
from collections.abc import Iterable
from itertools import repeat
from typing import Self


class Vocabulary:
    """`tokens` have ids from 1; every other string has id 0."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.size = len(tokens) + 1
        self._ids = {token: token_id for token_id, token in enumerate(tokens, 1)}

    @classmethod
    def from_tokens(cls, tokens: Iterable[str], min_count: int = 1) -> Self:
        """Keep the tokens that occur at least `min_count` times, most frequent first."""
        return cls([token for token, count in Counter(tokens).most_common() if count >= min_count])

    def encode_tokens(self, tokens: Iterable[str]) -> list[int]:
        return list(map(self._ids.get, tokens, repeat(0)))
