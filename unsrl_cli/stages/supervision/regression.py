"""Multinomial logistic regression that corrects a prior."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array
from scipy.special import log_softmax
lazy from scipy.optimize import minimize

from unsrl_cli.errors import InvalidModelError
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.stage import SavedState

_MAX_ITERATIONS = 40
_MIN_ACTIVE_PROBABILITY = 0.2  # A feature gets a weight for the classes that are correct, or this likely, with it.


@dataclass(frozen=True)
class Examples:
    log_priors: Matrix  # [examples, classes]
    features: list[list[str]]
    vectors: Matrix  # [examples, width]; the width may be 0.


@dataclass(frozen=True)
class OffsetRegression:
    """log P(class) = log prior + feature weights + vector @ `vector_weights`, normalized.

    The L2 penalty draws the weights to zero, so few examples leave the prior nearly unchanged.
    """

    vocabulary: Vocabulary
    feature_weights: csr_array  # [`vocabulary.size`, classes]
    vector_weights: Matrix  # [width, classes]

    def predict_probabilities(self, examples: Examples) -> Matrix:
        feature_scores = (_build_design_matrix(self.vocabulary, examples.features) @ self.feature_weights).toarray()
        scores = examples.log_priors + feature_scores + examples.vectors @ self.vector_weights
        probabilities: Matrix = np.exp(log_softmax(scores, axis=1))
        return probabilities

    @classmethod
    def fit(cls, examples: Examples, targets: list[int], feature_l2: float, vector_l2: float = 1) -> Self:
        """Minimize the summed cross-entropy plus the L2 penalties with L-BFGS."""
        vocabulary = Vocabulary.from_tokens(feature for row in examples.features for feature in row)
        design, vectors = _build_design_matrix(vocabulary, examples.features), examples.vectors
        transposed_design, class_count = design.T.tocsr(), examples.log_priors.shape[1]
        one_hot = np.eye(class_count, dtype=np.float32)[targets]
        is_active = one_hot + np.exp(examples.log_priors) > _MIN_ACTIVE_PROBABILITY
        active = coo_array(transposed_design @ csr_array(is_active, dtype=np.float32)).coords
        split_index, vector_weight_count = len(active[0]), vectors.shape[1] * class_count
        penalties = np.repeat([feature_l2, vector_l2], [split_index, vector_weight_count])
        # A diagonal preconditioner: the Hessian grows with a feature's frequency.
        frequencies = np.diff(transposed_design.indptr)[active[0]], np.square(vectors).sum(0).repeat(class_count) / 5
        scales = (2 * penalties + 0.1 * np.concatenate(frequencies)) ** -0.5
        dense_weights = np.zeros((vocabulary.size, class_count), np.float32)

        def compute_loss(parameters: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            weights = parameters * scales
            dense_weights[active] = weights[:split_index]
            vector_weights = weights[split_index:].reshape(-1, class_count).astype(np.float32)
            scores = log_softmax(examples.log_priors + design @ dense_weights + vectors @ vector_weights, axis=1)
            errors = np.exp(scores) - one_hot
            gradient = np.concatenate([(transposed_design @ errors)[active], (vectors.T @ errors).ravel()])
            loss = penalties @ weights**2 - (scores * one_hot).sum(dtype=np.float64)
            return loss, scales * (gradient + 2 * penalties * weights)

        options = {"maxiter": _MAX_ITERATIONS, "maxcor": 5}
        result = minimize(compute_loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options=options)
        weights = (result.x * scales).astype(np.float32)
        feature_weights = csr_array((weights[:split_index], active), dense_weights.shape)
        return cls(vocabulary, feature_weights, weights[split_index:].reshape(-1, class_count))

    @classmethod
    def load(cls, state: SavedState, features: list[str], class_count: int) -> Self:
        vocabulary, vector_weights = Vocabulary(features), state.get_array("vectors")
        try:
            coordinates = state.get_array("feature_ids"), state.get_array("class_ids")
            weights = csr_array((state.get_array("weights"), coordinates), (vocabulary.size, class_count))
            return cls(vocabulary, weights, vector_weights.reshape(len(vector_weights), class_count))
        except ValueError, TypeError:
            raise InvalidModelError("the weights do not match the vocabularies") from None

    def get_arrays(self) -> dict[str, NDArray[np.generic]]:
        weights = self.feature_weights.tocoo()
        feature_ids, class_ids = weights.coords
        return {"weights": weights.data, "feature_ids": feature_ids, "class_ids": class_ids} | {
            "vectors": self.vector_weights
        }


def _build_design_matrix(vocabulary: Vocabulary, rows: list[list[str]]) -> csr_array:
    """Return the [rows, `vocabulary.size`] indicators. Unknown features fall in column 0, which has no weights."""
    ids = np.array([feature_id for row in rows for feature_id in vocabulary.encode_tokens(row)], np.int32)
    row_starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(ids), np.float32), ids, row_starts), (len(rows), vocabulary.size))
