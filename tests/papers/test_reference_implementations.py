"""The papers' methods against slow, obvious versions of their formulas."""

import random
from collections import Counter
from itertools import combinations, product
from math import exp, log, prod
from unittest.mock import patch

import numpy as np
import pytest
import torch

from unsrl_cli.neural.layers import BiLstm
from unsrl_cli.papers.lang_lapata.split_merge import SplitMergeSettings, run_merge_passes
from unsrl_cli.papers.munir.agglomeration import Agglomeration
from unsrl_cli.papers.munir.identifier import compute_zeta
from unsrl_cli.papers.munir.network import MunirNetwork
from unsrl_cli.papers.relation_embeddings import RelationMatrices, compute_negative_sampling_loss
from unsrl_cli.papers.titov_klementiev.graph import SimilarityGraph
from unsrl_cli.papers.titov_klementiev.likelihood import BayesSettings, Likelihood, Role
from unsrl_cli.papers.titov_klementiev.naming import name_clusters
from unsrl_cli.papers.titov_klementiev.priors import compute_role_posteriors, compute_verb_priors
from unsrl_cli.papers.titov_klementiev.search import Verb, find_components, search_coupled_links, search_factored_links


def compute_cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def run_all_passes(words, tags, frames):
    clusters = {seed: [seed] for seed in range(len(words))}
    for gamma, beta in product(range(19, 0, -1), repeat=2):
        larger = []
        for current in sorted(clusters, key=lambda c: (-frames[clusters[c]].sum(), c)):
            lexical = {}
            for other in larger:
                (w, t, f), (w2, t2, f2) = (
                    [m[clusters[c]].sum(0) for m in (words, tags, frames)] for c in (current, other)
                )
                if (
                    compute_cosine(t, t2) >= beta / 20 - 1e-9
                    and 1 - 2 * (f @ f2) / (f.sum() + f2.sum()) >= gamma / 20 - 1e-9
                ):
                    lexical[other] = compute_cosine(w, w2)
            if max(lexical.values(), default=0) >= 0.1:
                clusters[max(lexical, key=lexical.get)] += clusters.pop(current)
            else:
                larger.append(current)
    return sorted(map(sorted, clusters.values()))


@pytest.mark.parametrize("seed", range(8))
def test_split_merge_equals_all_361_passes(seed):
    random_generator = np.random.default_rng(seed)
    sizes = random_generator.integers(1, 12, 7)
    counts = [
        np.array([np.bincount(random_generator.integers(kinds, size=n), minlength=kinds) for n in sizes])
        for kinds in (25, 5, 9)
    ]
    grams = np.array([matrix @ matrix.T for matrix in counts], float)
    merged = run_merge_passes(grams, list(sizes), SplitMergeSettings(least_gamma=0.05))
    assert sorted(map(sorted, merged)) == run_all_passes(*counts)


def test_munir_similarity_is_cosine_minus_shared_frame_penalty():
    agglomeration = Agglomeration(np.array([[1.0, 0], [1, 1], [0, 1]]), [[0, 1], [0, 0, 2], [2]], 0.1)
    assert agglomeration.compute_similarities(0)[1] == pytest.approx(0.5**0.5 - 0.1 * (1 + 2) / (2 + 3))
    assert agglomeration.merge_until(0.6) == [[1, 2], [0]]


def agglomerate_by_recomputing(vectors, frames_by_seed, alpha, threshold):
    def compute_similarity(pair):
        first, second = ([frame for seed in cluster for frame in frames_by_seed[seed]] for cluster in pair)
        violation_count = sum(frame in second for frame in first) + sum(frame in first for frame in second)
        cosine = compute_cosine(*(vectors[cluster].sum(0) for cluster in pair))
        return cosine - alpha * violation_count / (len(first) + len(second))

    clusters = [[seed] for seed in range(len(vectors))]
    while len(clusters) > 1:
        pair = max(combinations(clusters, 2), key=compute_similarity)
        if compute_similarity(pair) < threshold:
            break
        clusters = [cluster for cluster in clusters if cluster not in pair] + [sorted(pair[0] + pair[1])]
    return sorted(clusters)


def build_random_seeds(seed, seed_count):
    random_generator = np.random.default_rng(seed)
    sizes = random_generator.integers(1, 6, seed_count)
    frames_by_seed = [random_generator.integers(2 * seed_count, size=size).tolist() for size in sizes]
    return random_generator.normal(0.7, size=(seed_count, 6)), frames_by_seed


@pytest.mark.parametrize("alpha", [0.1, 1])
def test_agglomeration_equals_recomputing_every_similarity(alpha):
    for seed in range(30):
        seeds = build_random_seeds(seed, 1 + seed % 15)
        assert sorted(Agglomeration(*seeds, alpha).merge_until(0.3)) == agglomerate_by_recomputing(*seeds, alpha, 0.3)


def test_agglomeration_computes_a_few_similarity_rows_per_seed():
    agglomeration = Agglomeration(*build_random_seeds(0, 500), 0.1)
    with patch.object(agglomeration, "compute_similarities", wraps=agglomeration.compute_similarities) as spy:
        assert len(agglomeration.merge_until(0.3)) < 20
    assert spy.call_count < 10 * 500


SETTINGS = BayesSettings(beta=2.0, eta0=1.5, eta1=0.5, presence="coin")
BASE = {"a": 0.5, "b": 0.3, "c": 0.2}


def test_likelihood_equals_sequential_predictive_probabilities():
    fillers, choices = "aaba", ["stop", "repeat", "stop", "stop"]  # Four instances in three of five frames.
    probability = prod((fillers[:n].count(x) + 2 * BASE[x]) / (n + 2) for n, x in enumerate(fillers))
    probability *= prod((choices[:n].count(c) + (1.5 if c == "stop" else 0.5)) / (n + 2) for n, c in enumerate(choices))
    role = Role(frozenset((0, 1)), Counter(fillers), 0b111)
    assert exp(Likelihood(SETTINGS, BASE, 5, 3, 0)(role)) == pytest.approx(probability * 0.5**4 * 0.5**5)


def test_clamped_instance_of_mismatched_key_costs_epsilon():
    likelihood = Likelihood(SETTINGS, BASE, 5, 4, 0.01)
    matched, mismatched = (likelihood(Role(frozenset([0]), Counter("a"), 1, Counter([key]))) for key in (0, 1))
    assert exp(mismatched - matched) == pytest.approx((0.01 / 4) / (0.99 + 0.01 / 4))


def build_random_verb(seed, key_count=4):
    random_generator = random.Random(seed)
    frames = [random_generator.sample(range(9), random_generator.randint(1, 4)) for _ in range(key_count)]
    nodes = [
        Role(
            frozenset([key]),
            Counter(random_generator.choices("abc", k=len(indices))),
            sum(1 << frame for frame in indices),
        )
        for key, indices in enumerate(frames)
    ]
    return Verb(list("wxyz"), [], nodes, list(range(key_count)), Likelihood(SETTINGS, BASE, 9, key_count, 0))


@pytest.mark.parametrize("seed", range(6))
def test_each_search_move_maximizes_full_posterior(seed):
    verb, weights = build_random_verb(seed), np.random.default_rng(seed).uniform(0.1, 2, (4, 4))

    def compute_log_posterior(links):
        roles = [sum((verb.nodes[node] for node in group), Role()) for group in find_components(links, 4)]
        return (
            sum(log(weights[key, partner]) for key, partner in enumerate(links)) + sum(map(verb.likelihood, roles)) / 5
        )

    links = list(range(4))
    for key in range(4):
        links = max(([*links[:key], partner, *links[key + 1 :]] for partner in range(4)), key=compute_log_posterior)
    assert search_coupled_links(verb, weights, 5) == links


def test_alpha_decides_between_few_roles_and_many():
    few, many = (len(find_components(search_factored_links(build_random_verb(0), alpha), 4)) for alpha in (1e-30, 1e30))
    assert few <= 2 < many == 4


def test_clusters_that_share_a_frame_do_not_borrow_the_same_name():
    nodes = [Role(frozenset([key]), Counter("a"), bits) for key, bits in enumerate((0b0111, 0b0001, 0b1000, 0b1000))]
    verb = Verb(list("wxyz"), [], nodes, [], Likelihood(SETTINGS, BASE, 4, 4, 0))
    names = name_clusters(verb, [0, 1, 2, 3], {"z": Counter(A0=1)}, {key: Counter(A1=2) for key in "wxyz"})
    assert names == {"w": "A1", "x": "C1", "y": "A1", "z": "A0"}


def test_graph_gradient_equals_finite_differences():
    graph = SimilarityGraph([["x", "y", "z"], ["y", "z"]], [np.ones((3, 3)), np.ones((2, 2))])
    links, start = [[1, 1, 0], [1, 0]], np.array([0, 0.3, -0.2, 0.5])

    def compute_log_prior(phi):
        graph.phi = phi
        verbs = zip(graph.compute_weights(), links, strict=True)
        return sum(log(w[key, partner] / w[key].sum()) for w, partners in verbs for key, partner in enumerate(partners))

    expected = [(compute_log_prior(start + 1e-6 * step) - compute_log_prior(start)) / 1e-6 for step in np.eye(4)[1:]]
    assert graph.compute_gradient(links)[1:] == pytest.approx(expected, abs=1e-4)


def test_informed_priors_equal_enumeration():
    labels, roles = [Counter(A=2), Counter(A=1, B=1), Counter()], "ABC"
    weight = {
        truth: prod(
            0.9 if label == role else 0.05
            for key_labels, role in zip(labels, truth, strict=True)
            for label in key_labels.elements()
        )
        for truth in product(roles, repeat=3)
    }
    together = sum(w for truth, w in weight.items() if truth[0] == truth[1]) / sum(weight.values())
    alone = sum(w for truth, w in weight.items() if truth[0] not in truth[1:]) / sum(weight.values())
    priors = compute_verb_priors(compute_role_posteriors(labels, list(roles), 0.1))
    assert (priors[0, 1], priors[0, 0], priors[0, 2]) == pytest.approx((3 * together, alone / (2 / 3) ** 2, 1))


def test_zeta_rises_exponentially_through_each_models_range():
    assert [compute_zeta(model, epoch, 24) for model in (0, 3) for epoch in (0, 23)] == pytest.approx(
        [0.09, 0.095, 0.105, 0.11]
    )
    assert compute_zeta(0, 1, 3) == pytest.approx((0.09 * 0.095) ** 0.5)


def test_a_mirrored_adversary_only_scales_the_loss():
    torch.manual_seed(0)
    network, hidden, targets = MunirNetwork([2] * 4, 4, 0), torch.randn(6, 4), torch.tensor([0, 1, 1, 0, 0, 0])
    network.adversary.load_state_dict({name: w.flip(0) for name, w in network.classifier.state_dict().items()})
    plain, literal = (network.compute_loss(hidden, targets, 0.1, mode, True).item() for mode in ("off", "literal"))
    assert literal == pytest.approx(1.1 * plain)


def test_padding_does_not_affect_lstm_output():
    torch.manual_seed(0)
    lstm, values = BiLstm(3, 2), torch.randn(2, 5, 3)
    together, alone = lstm(values, torch.tensor([5, 2]))[1, :2], lstm(values[1:, :2], torch.tensor([2]))[0]
    assert torch.allclose(together, alone, atol=1e-6)


def test_relation_matrices_and_negative_sampling():
    torch.manual_seed(0)
    matrices, labels, vectors = RelationMatrices(3, 2), torch.tensor([2, 0, 2]), torch.randn(3, 2)
    matrices.matrices.data.normal_()
    expected = torch.stack(
        [(matrices.matrices[label] @ vector).tanh() for label, vector in zip(labels, vectors, strict=True)]
    )
    assert torch.allclose(matrices(labels, vectors), expected, atol=1e-6)
    loss = compute_negative_sampling_loss(torch.tensor([[[2.0], [1.0]]]), torch.tensor([[1.0]]))
    assert loss.item() == pytest.approx(log(1 + exp(-2)) + log(1 + exp(1)))
