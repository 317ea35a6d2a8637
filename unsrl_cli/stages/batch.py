"""The typed value that stages read and annotate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from unsrl_cli.core.proposition import Argument, Embedding, Proposition
from unsrl_cli.core.sentence import Sentence
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.tree import Tree
lazy from unsrl_cli.syntax.arguments import ArgumentSyntax, analyze_arguments

if TYPE_CHECKING:
    from unsrl_cli.neural.encoder import HalfMatrix
    from unsrl_cli.stages.embedding.vectors import Matrix


class Frame:
    """A predicate that is being labelled. It never holds the input's roles or sense."""

    __slots__ = (
        "_argument_syntax",
        "_clause",
        "argument_indices",
        "input_embeddings",
        "predicate_index",
        "predictions",
        "role_descriptions",
        "sense",
        "tree",
    )

    def __init__(self, tree: Tree, predicate_index: int) -> None:
        self.tree, self.predicate_index = tree, predicate_index
        self.sense: str | None = None  # Set by a stage that disambiguates senses.
        self.role_descriptions: dict[str, str] | None = None  # By role, for `sense`.
        self.argument_indices: list[int] = []  # Sorted. Change it with `set_argument_indices`.
        self.input_embeddings: Sequence[Embedding | None] = ()  # From an earlier stage of a pipe.
        self.predictions: list[Argument] | None = None  # Set by a clusterer, one per argument index.
        self._clause: Clause | None = None
        self._argument_syntax: list[ArgumentSyntax] | None = None

    @property
    def clause(self) -> Clause:
        if self._clause is None:
            self._clause = Clause(self.tree, self.predicate_index)
        return self._clause

    @property
    def arguments(self) -> list[ArgumentSyntax]:
        """The syntactic analysis of each of `argument_indices`, computed once."""
        if self._argument_syntax is None:
            self._argument_syntax = analyze_arguments(self.clause, self.argument_indices)
        return self._argument_syntax

    def set_argument_indices(self, token_indices: Iterable[int]) -> None:
        self.argument_indices, self._argument_syntax, self.input_embeddings = sorted(token_indices), None, ()

    def set_roles(self, roles: Iterable[str]) -> None:
        self.predictions = [Argument(index, role) for index, role in zip(self.argument_indices, roles, strict=True)]


@dataclass(frozen=True, slots=True)
class EmbeddingMatrix:
    embedding_id: str  # Equal for two matrices only if their rows are comparable.
    rows: HalfMatrix  # One per argument of the batch: by sentence, then predicate, then token.


@dataclass(frozen=True, slots=True)
class RoleScores:
    """A scorer's output, which the next scorer takes as its prior. The rows are the batch's arguments."""

    names: Sequence[str]
    probabilities: Matrix
    vectors: Matrix  # The standardized embeddings.


@dataclass(slots=True)
class Batch:
    trees: list[Tree] = field(default_factory=list)  # Those that have a frame.
    frames: list[Frame] = field(default_factory=list)  # By sentence, then predicate.
    embeddings: EmbeddingMatrix | None = None  # Set by an embedder.
    token_vectors: dict[str, list[Any]] = field(default_factory=dict)  # By encoder key; one matrix per tree.
    role_scores: RoleScores | None = None
    nominal_frames: list[Frame] = field(default_factory=list)  # Noun and adjective predicates, with `--nominals`.
    unmarked_trees: list[Tree] = field(default_factory=list)  # Those in which the lexicon is to find such predicates.
    sentences: list[Sentence] = field(default_factory=list)  # Including those without a frame.
    annotations: dict[Sentence, list[Proposition]] = field(default_factory=dict)  # These replace the predictions.

    @property
    def nonempty_frames(self) -> list[Frame]:
        return [frame for frame in self.frames if frame.argument_indices]

    @property
    def arguments(self) -> list[ArgumentSyntax]:
        return [argument for frame in self.frames if frame.argument_indices for argument in frame.arguments]

    @property
    def has_input_embeddings(self) -> bool:
        return any(any(frame.input_embeddings) for frame in self.frames)

    @property
    def is_english(self) -> bool:
        return all(tree.language.is_english for tree in self.trees)

    def group_frames_by_tree(self) -> dict[Tree, list[Frame]]:
        frames_by_tree: dict[Tree, list[Frame]] = {tree: [] for tree in self.trees}
        for frame in self.frames:
            frames_by_tree[frame.tree].append(frame)
        return frames_by_tree


def concatenate_batches(batches: Sequence[Batch]) -> Batch:
    """Return a batch that shares the trees and frames of `batches`, without their vectors."""
    return Batch([tree for b in batches for tree in b.trees], [frame for b in batches for frame in b.frames])


@dataclass(frozen=True, slots=True)
class LabelledBatch:
    """The sentences of `--labeled`: the only gold roles that a stage ever receives."""

    batch: Batch
    roles: list[str]  # One per argument of `batch`.
    propositions: dict[Sentence, list[Proposition]]  # Of the completely annotated sentences.
    identified: Batch  # The same frames, with the identifier's arguments in place of the file's.
