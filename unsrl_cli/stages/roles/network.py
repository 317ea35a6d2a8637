"""A small network distilled from the heuristics. It sees no tree, so it can correct the effects of parse errors.

Prediction uses numpy alone: importing torch takes longer than labelling a small file.
"""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from unsrl_cli.errors import InvalidModelError
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.roles.role_columns import BASIC_ROLES
from unsrl_cli.stages.roles.surface_features import list_surface_features
from unsrl_cli.stages.stage import SavedState
from unsrl_cli.syntax.functions import LinkType
lazy from unsrl_cli.stages.roles.network_training import train_role_network

_TENSOR_NAMES = ("features.weight", "vectors.weight", "vectors.bias", "roles.weight", "roles.bias")
_TENSOR_PREFIX = "network."


class RoleNetwork:
    """One hidden layer over surface features and standardized argument vectors."""

    def __init__(self, vocabulary: Vocabulary, weights: dict[str, NDArray[Any]]) -> None:
        self.vocabulary, self.weights = vocabulary, weights

    @classmethod
    def fit(cls, frames: list[Frame], vectors: Matrix, targets: Matrix, seed: int, min_feature_count: int = 2) -> Self:
        """Learn the [arguments, `BASIC_ROLES`] `targets`."""
        features = list_surface_features(frames)
        vocabulary = Vocabulary.from_tokens(features, min_feature_count)
        feature_ids = _encode_features(vocabulary, features, len(vectors))
        sample_weights = compute_link_reliabilities(frames)
        return cls(vocabulary, train_role_network(vocabulary.size, feature_ids, vectors, targets, sample_weights, seed))

    @classmethod
    def load(cls, state: SavedState, features: list[str]) -> Self:
        weights = {name: state.get_array(_TENSOR_PREFIX + name) for name in _TENSOR_NAMES}
        vocabulary = Vocabulary(features)
        if len(weights["features.weight"]) != vocabulary.size or len(weights["roles.bias"]) != len(BASIC_ROLES):
            raise InvalidModelError("the weights do not match the settings and vocabularies")
        return cls(vocabulary, weights)

    def export_weights(self) -> dict[str, NDArray[Any]]:
        return {_TENSOR_PREFIX + name: array for name, array in self.weights.items()}

    def compute_logits(self, frames: list[Frame], vectors: Matrix) -> Matrix:
        """Return [arguments, `BASIC_ROLES`] unnormalized log-probabilities."""
        feature_ids = _encode_features(self.vocabulary, list_surface_features(frames), len(vectors))
        feature_table, vector_weight, vector_bias, role_weight, role_bias = map(self.weights.__getitem__, _TENSOR_NAMES)
        hidden = feature_table.take(feature_ids.T, axis=0).sum(0) + vectors @ vector_weight.T + vector_bias
        logits: Matrix = np.maximum(hidden, 0) @ role_weight.T + role_bias
        return logits


def _encode_features(vocabulary: Vocabulary, features: list[str], argument_count: int) -> NDArray[np.int64]:
    return np.fromiter(vocabulary.encode_tokens(features), np.int64, len(features)).reshape(argument_count, -1)


def compute_link_reliabilities(frames: list[Frame]) -> Matrix:
    """Return 0.2 for an argument that the tree does not link, 0.5 for the others of its frame, and else 1."""
    reliabilities: list[float] = []
    for frame in frames:
        is_unlinked = [argument.link_type is LinkType.POSITIONAL for argument in frame.arguments]
        linked_reliability = 0.5 if any(is_unlinked) else 1.0
        reliabilities += [0.2 if flag else linked_reliability for flag in is_unlinked]
    return np.array(reliabilities, np.float32)
