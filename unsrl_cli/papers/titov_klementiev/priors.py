"""Informed priors: the posterior-to-prior ratio, given labels, of two keys sharing a role and of a key being alone."""

from collections import Counter
from itertools import permutations

import numpy as np

from unsrl_cli.papers.titov_klementiev.graph import Array

_PROBABILITY_FLOOR = 1e-12


def compute_role_posteriors(labels: list[Counter[str]], roles: list[str], gamma: float) -> Array:
    """Return q[key, role], from P(X_k | g(k) = r) = (1 - γ)^N_kr (γ / (R - 1))^(N_k - N_kr)."""
    counts = np.array([[key_labels[role] for role in roles] for key_labels in labels], np.float64)
    log_likelihoods = counts * (np.log(1 - gamma) - np.log(gamma / max(len(roles) - 1, 1)))
    odds = np.exp(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True))
    posteriors: Array = odds / odds.sum(axis=1, keepdims=True)
    return posteriors


def compute_verb_priors(posteriors: Array) -> Array:
    """Return d̂_p(k, k') = R Σ_r q_k(r) q_k'(r), with α̂_p(k) on the diagonal. All are 1 without labels."""
    role_count = posteriors.shape[1]
    priors: Array = role_count * posteriors @ posteriors.T
    if role_count > 1:
        log_absence_ratios = np.log(np.maximum(1 - posteriors, _PROBABILITY_FLOOR)) - np.log(1 - 1 / role_count)
        other_keys_ratios = np.exp(log_absence_ratios.sum(axis=0) - log_absence_ratios)
        np.fill_diagonal(priors, (posteriors * other_keys_ratios).sum(axis=1))
    return priors


def compute_informed_priors(keys: list[list[str]], labels: list[dict[str, Counter[str]]], gamma: float) -> list[Array]:
    """Return each verb's d̂_p times the cross-verb d̂: a smoothed mean over verbs where both keys have labels."""
    roles = sorted({role for verb_labels in labels for counts in verb_labels.values() for role in counts})
    verb_priors, priors_by_pair = [], dict[tuple[str, str], list[float]]()
    for verb_keys, verb_labels in zip(keys, labels, strict=True):
        posteriors = compute_role_posteriors([verb_labels.get(key, Counter()) for key in verb_keys], roles, gamma)
        verb_priors.append(compute_verb_priors(posteriors))
        labelled_keys = [(index, key) for index, key in enumerate(verb_keys) if key in verb_labels]
        for (row, first), (column, second) in permutations(labelled_keys, 2):
            priors_by_pair.setdefault((first, second), [1.0]).append(verb_priors[-1][row, column])
    means = {pair: sum(values) / len(values) for pair, values in priors_by_pair.items()}
    for verb_keys, priors in zip(keys, verb_priors, strict=True):
        priors *= [[means.get((first, second), 1.0) for second in verb_keys] for first in verb_keys]
    return [np.maximum(priors, _PROBABILITY_FLOOR) for priors in verb_priors]
