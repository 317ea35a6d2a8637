"""Greedy search for the most probable partition of one verb's keys."""

from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

from unsrl_cli.papers.titov_klementiev.likelihood import Likelihood, Role


@dataclass
class Verb:
    """Nodes are the verb's keys, most frequent in the corpus first, and then the roles that labels name."""

    keys: list[str]
    role_names: list[str]
    nodes: list[Role]
    initial_links: list[int]  # The partner node of each key.
    likelihood: Likelihood


def find_components(links: list[int], node_count: int) -> list[list[int]]:
    """Return the groups of nodes that links join, in order of their first node."""
    group = [[node] for node in range(node_count)]
    for key, partner in enumerate(links):
        if group[key] is not group[partner]:
            small, large = sorted((group[key], group[partner]), key=len)
            large += small
            for node in small:
                group[node] = large
    return [sorted(members) for node, members in enumerate(group) if node == min(members)]


class _Search:
    def __init__(self, verb: Verb) -> None:
        self.verb, self.links = verb, verb.initial_links.copy()
        self._roles: dict[tuple[int, ...], Role] = {}

    def compute_merge_gain(self, first: list[int], second: list[int]) -> float:
        return self.verb.likelihood.compute_merge_gain(self._get_merged_role(first), self._get_merged_role(second))

    def _get_merged_role(self, nodes: list[int]) -> Role:
        if tuple(nodes) not in self._roles:
            self._roles[tuple(nodes)] = sum((self.verb.nodes[node] for node in nodes[1:]), self.verb.nodes[nodes[0]])
        return self._roles[tuple(nodes)]

    def find_groups(self) -> list[list[int]]:
        return find_components(self.links, len(self.verb.nodes))


def search_coupled_links(verb: Verb, weights: NDArray[np.float64], temperature: float) -> list[int]:
    """Let each key in turn pick its best partner under the dd-CRP; keys linked to it move with it.

    `weights[k, k']` is d(k, k'), with α on the diagonal. A key opens an empty named role by a self-link.
    """
    search, key_count, log_weights = _Search(verb), len(verb.keys), np.log(weights).tolist()
    for key in range(key_count):
        search.links[key] = key
        groups, key_weights = search.find_groups(), log_weights[key]
        key_group = next(group for group in groups if key in group)
        candidates = [(key_weights[key], key), *((key_weights[other], other) for other in key_group)]
        for group in groups:
            if group is not key_group:
                gain = search.compute_merge_gain(key_group, group) / temperature
                key_links = [(gain + key_weights[other], other) for other in group if other < key_count]
                candidates += key_links or [(gain + key_weights[key], group[0])]
        search.links[key] = max(candidates, key=lambda candidate: candidate[0])[1]
    return search.links


def search_factored_links(verb: Verb, alpha: float) -> list[int]:
    """Move each key in turn, alone, to its best role under the CRP: one of n keys has weight n, and a new one α."""
    search, key_count = _Search(verb), len(verb.keys)
    groups = search.find_groups()
    for key in range(key_count):
        groups = [rest for group in groups if (rest := [node for node in group if node != key])]
        scores = [
            search.compute_merge_gain([key], group) + log(sum(node < key_count for node in group) or alpha)
            for group in groups
        ]
        if scores and max(scores) > log(alpha):
            groups[scores.index(max(scores))].append(key)
        else:
            groups.append([key])
    partner = {node: max(group) for group in groups for node in group}
    return [partner[key] for key in range(key_count)]
