"""Agglomerative clustering under the similarity of Munir, Zhao and Li (2021), eq. 9 and 10."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from unsrl_cli.papers import gram


class Agglomeration:
    """The clusters of one verb. Each has the index of its first seed.

    S(C, C') = cos(centroid C, centroid C') - α (|V(C, C')| + |V(C', C)|) / (|C| + |C'|), where V(C, C') is the members
    of C that share a frame with C'. `vector_sums[seed]` is the sum of a seed's argument vectors, and
    `frames_by_seed[seed]` has the frame index of each of its arguments. A merge updates one row and one
    column, so its cost does not depend on the verb's argument count.
    """

    def __init__(self, vector_sums: NDArray[np.float64], frames_by_seed: list[list[int]], alpha: float) -> None:
        self.alpha = alpha
        self.sizes = np.array([len(frames) for frames in frames_by_seed])
        self.cluster_by_seed = np.arange(len(self.sizes))
        self.dot_products = vector_sums @ vector_sums.T
        self.frames_by_cluster = [set(frames) for frames in frames_by_seed]
        self.seeds_by_frame: dict[int, list[int]] = defaultdict(list)
        for seed, frames in enumerate(frames_by_seed):
            for frame in frames:
                self.seeds_by_frame[frame].append(seed)
        coordinates = np.repeat(self.cluster_by_seed, self.sizes), np.concatenate(frames_by_seed)
        counts = csr_array((np.ones(self.sizes.sum()), coordinates))
        self.violations = (counts @ counts.sign().T).toarray()  # [C, C'] is |V(C, C')|.

    def compute_similarities(self, cluster: int) -> NDArray[np.float64]:
        """Return S between `cluster` and every index; -inf for an index that has been merged away."""
        norms = np.sqrt(np.maximum(self.dot_products.diagonal(), 1e-12))
        penalties = (self.violations[cluster] + self.violations[:, cluster]) / (self.sizes[cluster] + self.sizes)
        similarities: NDArray[np.float64] = self.dot_products[cluster] / norms[cluster] / norms - self.alpha * penalties
        similarities[self.sizes == 0] = -np.inf
        return similarities

    def merge_clusters(self, target: int, source: int) -> None:
        gram.merge_clusters(self.dot_products, target, source)
        gram.merge_clusters(self.violations, target, source)
        self.sizes[target] += self.sizes[source]
        self.sizes[source] = 0
        self.cluster_by_seed[self.cluster_by_seed == source] = target
        smaller, larger = sorted((self.frames_by_cluster[index] for index in (target, source)), key=len)
        for frame in smaller & larger:  # The column sum counted each argument of this frame twice.
            for seed in self.seeds_by_frame[frame]:
                self.violations[self.cluster_by_seed[seed], target] -= 1
        larger |= smaller
        self.frames_by_cluster[target] = larger

    def merge_until(self, threshold: float) -> list[list[int]]:
        """Merge the most similar pair while S >= `threshold`. Return the seeds of each cluster, largest first."""
        # upper_bounds[c] is at least the similarity of c to any later cluster. The largest is made exact.
        upper_bounds = np.full(len(self.sizes), np.inf)
        while (bound := upper_bounds[target := int(upper_bounds.argmax())]) >= threshold:
            later_similarities = self.compute_similarities(target)[target + 1 :]
            upper_bounds[target] = later_similarities.max(initial=-np.inf)
            if upper_bounds[target] >= bound:
                source = target + 1 + int(later_similarities.argmax())
                self.merge_clusters(target, source)
                upper_bounds[:target] = np.maximum(upper_bounds[:target], self.compute_similarities(target)[:target])
                upper_bounds[target], upper_bounds[source] = np.inf, -np.inf
        clusters = np.argsort(-self.sizes, kind="stable")[: np.count_nonzero(self.sizes)]
        return [np.flatnonzero(self.cluster_by_seed == cluster).tolist() for cluster in clusters]
