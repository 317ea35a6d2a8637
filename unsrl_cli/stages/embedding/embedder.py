"""The default embedder: the encoder's vectors of an argument's content word and predicate, and category scores."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from unsrl_cli.neural.encoder import (
    DEFAULT_LAYER_COUNT,
    STATIC_KEY_SUFFIX,
    Encoder,
    EncoderReference,
    HalfMatrix,
    StaticEncoder,
    restore_encoder,
    select_encoder,
)
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, concatenate_batches
from unsrl_cli.stages.embedding.semantic_categories import TENSOR_KEYS, SemanticCategoryScorer
from unsrl_cli.stages.embedding.vectors import Embedder, normalize_rows
from unsrl_cli.stages.stage import SavedState, TrainingOptions
from unsrl_cli.stages.token_vectors import encode_batch, needs_contextual_vectors

RECIPE = "fast"


@dataclass(frozen=True)
class EmbedderSettings:
    layers: int | None = None  # Of contextual vectors; 0 for all.
    static: bool | None = None  # Whether a default encoder is static, if `layers` is None. None decides by language.


class EmbedderState(Struct, forbid_unknown_fields=True):
    encoder: EncoderReference


class DefaultEmbedder(Embedder[EmbedderSettings]):
    Settings, State = EmbedderSettings, EmbedderState

    def __init__(self, settings: EmbedderSettings, encoder: Encoder, category_scorer: SemanticCategoryScorer) -> None:
        super().__init__(settings, f"{RECIPE}-{encoder.key}")
        self.encoder, self.category_scorer = encoder, category_scorer

    @classmethod
    def fit(cls, batches: list[Batch], settings: EmbedderSettings, options: TrainingOptions) -> Self:
        """Only the language of `batches` is used."""
        corpus = concatenate_batches(batches)
        prefers_static = not needs_contextual_vectors(corpus) if settings.static is None else settings.static
        encoder = select_encoder(corpus.is_english, settings.layers, options.runtime, prefers_static=prefers_static)
        return cls(settings, encoder, SemanticCategoryScorer.fit(encoder))

    @classmethod
    def load(cls, state: SavedState, settings: EmbedderSettings, runtime: RuntimeOptions) -> Self:
        scorer = SemanticCategoryScorer(**{name: state.get_array(key) for name, key in TENSOR_KEYS.items()})
        return cls(settings, restore_encoder(state.values.encoder, runtime), scorer)

    def get_state(self) -> SavedState:
        arrays = {key: getattr(self.category_scorer, name) for name, key in TENSOR_KEYS.items()}
        return SavedState(EmbedderState(self.encoder.reference), arrays)

    def embed_arguments(self, batch: Batch) -> NDArray[Any]:
        """Return rows of [content word, predicate, category scores]. Each word's part has unit length."""
        vectors, (content_rows, predicate_rows, marker_rows) = self._encode_argument_words(batch)
        unit_vectors, scorer = normalize_rows(vectors), self.category_scorer
        scores = np.hstack(
            [scorer.score_words(unit_vectors)[content_rows], scorer.score_markers(unit_vectors)[marker_rows]]
        )
        half_vectors = unit_vectors.astype(np.float16)
        half_scores = (scores * batch.trees[0].language.uses_cue_words).astype(np.float16)
        return np.hstack([half_vectors[content_rows], half_vectors[predicate_rows], half_scores])

    def _encode_argument_words(self, batch: Batch) -> tuple[HalfMatrix, NDArray[np.int64]]:
        """Return distinct vectors, and the [3, arguments] rows in them of content words, predicates and markers."""
        tokens = [
            (argument.tree, index)
            for argument in batch.arguments
            for index in (argument.content_index, argument.clause.predicate_index, argument.marker_index)
        ]
        if isinstance(self.encoder, StaticEncoder):
            forms, rows = _index_distinct(tree.sentence.forms[index] for tree, index in tokens)
            return self.encoder.encode_words(forms), rows.reshape(-1, 3).T
        vectors_by_tree = dict(zip(batch.trees, encode_batch(self.encoder, batch), strict=True))
        tokens, rows = _index_distinct(tokens)
        return np.array([vectors_by_tree[tree][index] for tree, index in tokens]), rows.reshape(-1, 3).T


def infer_embedder_settings(embedding_id: str) -> EmbedderSettings:
    """Return the settings with which this embedder wrote `embedding_id`, or the defaults if it is another's."""
    match = re.fullmatch(rf"{RECIPE}-[0-9a-f]{{8}}([0-9]{{2,9}})", embedding_id)
    if match:
        return EmbedderSettings(layers=int(match[1]))
    return EmbedderSettings(static=embedding_id.endswith(STATIC_KEY_SUFFIX) or None)


def has_other_default_vectors(batch: Batch, expected_id: str) -> bool:
    """Return True if `batch` came with static vectors for the default contextual ones of `expected_id`, or vice versa.

    `embed` chooses between them by its input, and format-1 models expect contextual ones.
    """
    ids = {
        expected_id,
        *(embedding.embedding_id for f in batch.frames for embedding in f.input_embeddings if embedding),
    }
    return ids == {expected_id[:-2] + suffix for suffix in (STATIC_KEY_SUFFIX, f"{DEFAULT_LAYER_COUNT:02}")}


def _index_distinct[T](items: Iterable[T]) -> tuple[list[T], NDArray[np.int64]]:
    """Return the distinct `items`, and each item's index among them."""
    indices: dict[T, int] = {}
    rows = [indices.setdefault(item, len(indices)) for item in items]
    return list(indices), np.array(rows)
