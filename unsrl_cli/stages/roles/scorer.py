"""The unsupervised role scorer: heuristics over verb statistics, combined with a network distilled from them."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np

from unsrl_cli.neural.encoder import HalfMatrix
from unsrl_cli.stages.batch import Batch, Frame
from unsrl_cli.stages.embedding.semantic_categories import CATEGORIES, WORD_CATEGORIES
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.roles.features import RoleFeatures, extract_role_features, infer_marker_categories
from unsrl_cli.stages.roles.heuristics import compute_heuristic_probabilities
from unsrl_cli.stages.roles.network import RoleNetwork, compute_link_reliabilities
from unsrl_cli.stages.roles.role_columns import expand_to_role_names, reduce_to_basic_roles
from unsrl_cli.stages.roles.verb_statistics import VerbStatistics
from unsrl_cli.stages.shipped_data import VerbCounts
from unsrl_cli.syntax.arguments import ArgumentSyntax
from unsrl_cli.syntax.parse_quality import is_error_prone

_EQUAL_WEIGHT_ARGUMENT_COUNT = 1000  # With this many training arguments, network and heuristics weigh the same.
_MEAN_SHRINKAGE_COUNT = 50  # Pseudocount that shrinks the mean vector of a small sample towards zero.
_PROBABILITY_FLOOR = 0.01
# The weight of the heuristics relative to the shipped network's.
_RELIABLE_TREE_WEIGHT, _ERROR_PRONE_TREE_WEIGHT = 2.0, 0.5


@dataclass(frozen=True)
class FeatureExtractor:
    """Turns frames and their embeddings into role features."""

    uses_category_scores: bool
    mean_vector: Matrix
    vector_scale: float
    marker_categories: dict[str, str]

    @classmethod
    def fit(cls, corpus: Batch, vectors: HalfMatrix, uses_category_scores: bool) -> Self:
        scores = vectors[:, -len(CATEGORIES) :].astype(np.float32)
        return cls(
            uses_category_scores,
            mean_vector=vectors.sum(0, dtype=np.float32) / np.float32(len(vectors) + _MEAN_SHRINKAGE_COUNT),
            vector_scale=0.5 / max(float(vectors[:: len(vectors) // 1000 + 1].astype(np.float32).std()), 1e-3),
            marker_categories=infer_marker_categories(corpus.arguments, scores) if uses_category_scores else {},
        )

    def extract_features(self, frames: list[Frame], vectors: HalfMatrix) -> list[list[RoleFeatures]]:
        scores = np.zeros((len(vectors), len(WORD_CATEGORIES)), np.float32)
        if self.uses_category_scores and frames[0].tree.language.uses_cue_words:
            columns = slice(-len(CATEGORIES), len(WORD_CATEGORIES) - len(CATEGORIES))
            scores = vectors[:, columns].astype(np.float32) - self.mean_vector[columns]
        return extract_role_features(frames, scores, self.marker_categories)

    def standardize_vectors(self, vectors: HalfMatrix) -> Matrix:
        standardized = vectors.astype(np.float32)
        standardized -= self.mean_vector
        standardized *= self.vector_scale
        return standardized


@dataclass(frozen=True)
class UnsupervisedScorer:
    """A weighted geometric mean of the heuristics and the network."""

    statistics: VerbStatistics
    network: RoleNetwork | None
    training_argument_count: int
    is_network_shipped: bool

    def predict_probabilities(self, frames: list[Frame], features: list[list[RoleFeatures]], vectors: Matrix) -> Matrix:
        """Return the [arguments, `ROLE_NAMES`] distributions, given standardized `vectors`."""
        heuristic_probabilities = compute_heuristic_probabilities(features, self.statistics)
        logits = np.log(reduce_to_basic_roles(heuristic_probabilities) + _PROBABILITY_FLOOR)
        if self.network:
            logits += self._compute_network_weights(frames) * (self.network.compute_logits(frames, vectors) - logits)
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return expand_to_role_names(frames, odds / odds.sum(1, keepdims=True), heuristic_probabilities)

    def _compute_network_weights(self, frames: list[Frame]) -> Matrix | float:
        if not self.is_network_shipped:
            return self.training_argument_count / (self.training_argument_count + _EQUAL_WEIGHT_ARGUMENT_COUNT)
        tree_weights = [
            _ERROR_PRONE_TREE_WEIGHT if is_error_prone(frame.tree.syntax) else _RELIABLE_TREE_WEIGHT for frame in frames
        ]
        heuristic_weights = np.repeat(tree_weights, [len(frame.argument_indices) for frame in frames])
        weights: Matrix = 1 / (1 + heuristic_weights * compute_link_reliabilities(frames))[:, None]
        # The shipped network was trained without the user's cue words, and must not overrule them.
        weights[[_has_custom_cue(argument) for frame in frames for argument in frame.arguments]] = 0
        return weights


def _has_custom_cue(argument: ArgumentSyntax) -> bool:
    custom_words = argument.tree.language.custom_cue_words
    return bool(custom_words) and not custom_words.isdisjoint(
        (argument.tree.get_form(argument.content_index), argument.content_lemma, *argument.marker.split())
    )


def add_verb_counts(counts: VerbCounts, additional_counts: VerbCounts) -> VerbCounts:
    """Return the sum. Neither argument is modified."""
    total = dict(counts)
    for verb, event_counts in additional_counts.items():
        verb_total = Counter(counts.get(verb))
        verb_total.update(event_counts)
        total[verb] = {event: round(count, 2) for event, count in verb_total.items()}
    return total
