"""The default role stage: features, then a scorer, then the decoder."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from msgspec import Meta, Struct, field

from unsrl_cli.errors import UnsrlError
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, EmbeddingMatrix, LabelledBatch, RoleScores, concatenate_batches
from unsrl_cli.stages.embedding.embedder import RECIPE
from unsrl_cli.stages.embedding.semantic_categories import CATEGORIES
from unsrl_cli.stages.embedding.vectors import concatenate_embeddings, get_embeddings
from unsrl_cli.stages.roles.decoder import decode_roles
from unsrl_cli.stages.roles.heuristics import compute_heuristic_probabilities
from unsrl_cli.stages.roles.network import RoleNetwork
from unsrl_cli.stages.roles.role_columns import (
    ROLE_NAMES,
    reduce_to_basic_roles,
)
from unsrl_cli.stages.roles.scorer import FeatureExtractor, UnsupervisedScorer, add_verb_counts
from unsrl_cli.stages.roles.verb_statistics import VerbStatistics
from unsrl_cli.stages.shipped_data import load_shipped_state, load_shipped_verb_counts
from unsrl_cli.stages.stage import SavedState, Stage, TrainingOptions
from unsrl_cli.syntax.parse_quality import is_error_prone

_MIN_NETWORK_ARGUMENT_COUNT = 200  # A network trained on fewer would have too little weight to change a role.

type _Count = Annotated[float, Meta(ge=0)]


@dataclass(frozen=True)
class RoleSettings:
    """Ablation switches."""

    kinds: bool = True  # Semantic category scores.
    habits: bool = True  # Verb statistics.
    network: bool = True


class RoleState(Struct, forbid_unknown_fields=True, omit_defaults=True):
    embedding_id: str = field(name="vectors")
    training_argument_count: Annotated[int, Meta(ge=0)] = field(name="seen")
    vector_scale: float = field(name="scale")
    surface_features: list[str] = field(name="features")
    verb_counts: dict[str, dict[str, _Count]] = field(name="habits")
    marker_categories: dict[str, str] = field(name="glossary")
    has_network: bool = True
    is_network_shipped: bool = False


class RoleClassifier(Stage[RoleSettings]):
    Settings, State = RoleSettings, RoleState
    uses_labels = predicts_confidence = True

    def __init__(
        self,
        settings: RoleSettings,
        embedding_id: str,
        extractor: FeatureExtractor,
        scorer: UnsupervisedScorer,
    ) -> None:
        super().__init__(settings)
        self.embedding_id, self.extractor, self.scorer = embedding_id, extractor, scorer

    @classmethod
    def get_required_embedder(cls, is_fitted: bool) -> str:
        return RECIPE

    @classmethod
    def fit(cls, batches: list[Batch], settings: RoleSettings, options: TrainingOptions) -> Self:
        corpus = concatenate_batches(batches)
        embedding_id = get_embeddings(next(batch for batch in batches if batch.nonempty_frames)).embedding_id
        shipped = load_shipped_state("role_network", RoleState)
        # The shipped data was learned with every word list and feature, so it would undo an ablation.
        is_default = settings.kinds and settings.habits and corpus.trees[0].language.uses_cue_words
        if is_default and corpus.is_english and embedding_id == shipped.values.embedding_id:
            extractor, scorer = _adapt_shipped_scorer(cls.load(shipped, settings, options.runtime), batches)
        else:
            extractor, scorer = _fit_scorer(corpus, concatenate_embeddings(batches), settings, options.seed)
        if options.labelled:
            _validate_labelled_embeddings(options.labelled, embedding_id)
        return cls(settings, embedding_id, extractor, scorer)

    @classmethod
    def load(cls, state: SavedState, settings: RoleSettings, runtime: RuntimeOptions) -> Self:
        values: RoleState = state.values
        mean_vector = state.get_array("centre")
        uses_scores = _has_category_scores(settings, values.embedding_id, len(mean_vector))
        extractor = FeatureExtractor(uses_scores, mean_vector, values.vector_scale, values.marker_categories)
        network = RoleNetwork.load(state, values.surface_features) if settings.network and values.has_network else None
        statistics = VerbStatistics(values.verb_counts)
        scorer = UnsupervisedScorer(statistics, network, values.training_argument_count, values.is_network_shipped)
        return cls(settings, values.embedding_id, extractor, scorer)

    def get_state(self) -> SavedState:
        extractor, scorer = self.extractor, self.scorer
        values = RoleState(
            self.embedding_id,
            scorer.training_argument_count,
            extractor.vector_scale,
            scorer.network.vocabulary.tokens if scorer.network else [],
            scorer.statistics.counts,
            extractor.marker_categories,
            has_network=scorer.network is not None,
            is_network_shipped=scorer.is_network_shipped,
        )
        arrays = {"centre": extractor.mean_vector} | (scorer.network.export_weights() if scorer.network else {})
        return SavedState(values, arrays)

    def apply(self, batch: Batch) -> None:
        if not (frames := batch.nonempty_frames):
            return
        vectors = get_embeddings(batch, self.embedding_id, len(self.extractor.mean_vector)).rows
        features = self.extractor.extract_features(frames, vectors)
        standardized_vectors = self.extractor.standardize_vectors(vectors)
        probabilities = self.scorer.predict_probabilities(frames, features, standardized_vectors)
        batch.role_scores = RoleScores(ROLE_NAMES, probabilities, standardized_vectors)
        decode_roles(frames, probabilities, ROLE_NAMES)


def _has_category_scores(settings: RoleSettings, embedding_id: str, width: int) -> bool:
    return settings.kinds and embedding_id.startswith(f"{RECIPE}-") and width > len(CATEGORIES)


def _adapt_shipped_scorer(shipped: RoleClassifier, batches: list[Batch]) -> tuple[FeatureExtractor, UnsupervisedScorer]:
    """Add the verb counts of `batches` to the shipped ones. Nothing is trained."""
    extractor, width = shipped.extractor, len(shipped.extractor.mean_vector)
    features = [
        frame_features
        for batch in batches
        if (frames := batch.nonempty_frames)
        for frame_features in extractor.extract_features(
            frames, get_embeddings(batch, shipped.embedding_id, width).rows
        )
    ]
    statistics = VerbStatistics(add_verb_counts(load_shipped_verb_counts(), VerbStatistics.fit(features).counts))
    return extractor, replace(shipped.scorer, statistics=statistics)


def _fit_scorer(
    corpus: Batch, embeddings: EmbeddingMatrix, settings: RoleSettings, seed: int
) -> tuple[FeatureExtractor, UnsupervisedScorer]:
    """Learn from `corpus` alone. On reliable trees a network would only copy the heuristics, so none is trained."""
    frames, vectors = corpus.nonempty_frames, embeddings.rows
    uses_scores = _has_category_scores(settings, embeddings.embedding_id, vectors.shape[1])
    extractor = FeatureExtractor.fit(corpus, vectors, uses_scores)
    features = extractor.extract_features(frames, vectors)
    statistics, network = VerbStatistics.fit(features if settings.habits else []), None
    is_large = len(vectors) >= _MIN_NETWORK_ARGUMENT_COUNT
    if settings.network and is_large and any(is_error_prone(tree.syntax) for tree in corpus.trees):
        targets = reduce_to_basic_roles(compute_heuristic_probabilities(features, statistics))
        network = RoleNetwork.fit(frames, extractor.standardize_vectors(vectors), targets, seed)
    return extractor, UnsupervisedScorer(statistics, network, len(vectors), is_network_shipped=False)


def _validate_labelled_embeddings(labelled: LabelledBatch, embedding_id: str) -> None:
    embeddings = get_embeddings(labelled.batch)
    if embeddings.embedding_id != embedding_id:
        raise UnsrlError(
            f"embedding mismatch: the input uses {embedding_id:.40}, but --labeled uses {embeddings.embedding_id}. "
            "Remove `embed` from the pipe, or give it and `cluster` the same --encoder."
        )
