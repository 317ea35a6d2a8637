"""Cosines between clusters that are sums of vectors, kept up to date as clusters merge."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

type GramMatrix = NDArray[np.float64]


def build_count_matrix(groups: Iterable[Iterable[Hashable]]) -> NDArray[np.float64]:
    """Return how often each group, a row, holds each item, a column."""
    columns: dict[Hashable, int] = {}
    rows = [[columns.setdefault(item, len(columns)) for item in group] for group in groups]
    return np.array([np.bincount(row, minlength=len(columns)) for row in rows], np.float64)


def compute_cosines(gram: GramMatrix) -> GramMatrix:
    """Turn dot products, on the last two axes, into cosines."""
    norms = np.sqrt(np.maximum(np.diagonal(gram, axis1=-2, axis2=-1), 1e-12))
    cosines: GramMatrix = gram / norms[..., :, None] / norms[..., None, :]
    return cosines


def merge_clusters(gram: GramMatrix, target_index: int, source_index: int) -> None:
    gram[..., target_index, :] += gram[..., source_index, :]
    gram[..., :, target_index] += gram[..., :, source_index]
