"""The similarity graph D over argument keys, which all verbs share."""

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.float64]

_STEP_COUNT = 100
_LEARNING_RATE = 0.5


class SimilarityGraph:
    """d = exp(φ) for each pair of keys that some verb has, with a flat prior on d.

    Each verb's [keys, keys] matrix in `fixed_weights` multiplies d, and holds α on its diagonal.
    """

    def __init__(self, keys: list[list[str]], fixed_weights: list[Array]) -> None:
        pairs: dict[tuple[str, str] | None, int] = {None: 0}  # Self-links share the id 0, whose φ stays 0.
        pair_ids = [
            pairs.setdefault(None if first == second else (min(first, second), max(first, second)), len(pairs))
            for verb_keys in keys
            for first in verb_keys
            for second in verb_keys
        ]
        self.pair_ids, self.phi = np.array(pair_ids), np.zeros(len(pairs))
        self.fixed_weights = np.concatenate([weights.ravel() for weights in fixed_weights])
        self.sizes = np.array([len(verb_keys) for verb_keys in keys])
        self.row_sizes = np.repeat(self.sizes, self.sizes)
        self.row_starts = np.cumsum(self.row_sizes) - self.row_sizes

    def _compute_flat_weights(self) -> Array:
        weights: Array = np.exp(self.phi)[self.pair_ids] * self.fixed_weights
        return weights

    def compute_weights(self) -> list[Array]:
        """Return each verb's [keys, keys] link weights."""
        flat_weights = np.split(self._compute_flat_weights(), np.cumsum(self.sizes**2)[:-1])
        return [weights.reshape(size, size) for weights, size in zip(flat_weights, self.sizes, strict=True)]

    def compute_gradient(self, links: list[list[int]]) -> Array:
        """Return the gradient of Σ ln(d(k, c_k) / Z_k) by φ: the links chosen, less those expected."""
        partners = [
            partner if partner < len(verb_links) else key
            for verb_links in links
            for key, partner in enumerate(verb_links)
        ]
        weights = self._compute_flat_weights()
        probabilities = weights / np.repeat(np.add.reduceat(weights, self.row_starts), self.row_sizes)
        probabilities[self.row_starts + partners] -= 1
        gradient: Array = -np.bincount(self.pair_ids, probabilities).astype(np.float64)
        gradient[0] = 0
        return gradient

    def fit(self, links: list[list[int]]) -> None:
        """Maximize the prior by AdaGrad, then scale D to a mean of 1 so that its scale does not change α's effect."""
        squared_gradients = np.zeros_like(self.phi)
        for _ in range(_STEP_COUNT):
            gradient = self.compute_gradient(links)
            squared_gradients += gradient**2
            self.phi += _LEARNING_RATE * gradient / np.sqrt(squared_gradients + 1e-8)
        if self.pair_ids.any():
            self.phi[1:] -= np.log(np.exp(self.phi)[self.pair_ids[self.pair_ids > 0]].mean())
