"""Predicates and their arguments: the annotation of a sentence."""

from dataclasses import dataclass, field
from typing import NamedTuple

from unsrl_cli.core.roles import UNLABELLED


class Embedding(NamedTuple):
    """One row of an embedding matrix, on its way to or from a stream."""

    embedding_id: str  # Equal for two vectors only if they are comparable.
    data: bytes  # Little-endian float16.


@dataclass(slots=True)
class Argument:
    token_index: int  # The highest token of the phrase in the input's tree.
    role: str = UNLABELLED
    confidence: float | None = None
    description: str | None = None  # The role's meaning for this predicate, such as "buyer".
    embedding: Embedding | None = None
    gold_role: str | None = None  # Set by `score --diff` where it differs from `role`.
    extra_attributes: tuple[str, ...] = ()  # Other tools' attributes, which `convert` preserves.


@dataclass(slots=True)
class Proposition:
    predicate_index: int
    sense: str
    arguments: list[Argument] = field(default_factory=list)  # Sorted by `token_index`.
