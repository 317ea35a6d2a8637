"""The `bayes` stage: alternate between partitioning each verb's keys and fitting the graph that couples the verbs."""

from collections import Counter
from typing import Self

import numpy as np

from unsrl_cli.papers.argument_keys import Instance, KeyClusterer, KeyDefinition, Partition, extract_instances
from unsrl_cli.papers.titov_klementiev.graph import SimilarityGraph
from unsrl_cli.papers.titov_klementiev.likelihood import BayesSettings, Likelihood, Role
from unsrl_cli.papers.titov_klementiev.naming import LabelCounts, name_clusters
from unsrl_cli.papers.titov_klementiev.priors import compute_informed_priors
from unsrl_cli.papers.titov_klementiev.search import Verb, search_coupled_links, search_factored_links
from unsrl_cli.runtime.progress import Reporter
from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.stage import TrainingOptions

type LabelledInstance = tuple[Instance, str]


class BayesClusterer(KeyClusterer[BayesSettings]):
    Settings = BayesSettings
    uses_labels = True

    @staticmethod
    def get_key_definition(settings: BayesSettings) -> KeyDefinition:
        return settings.keys

    @classmethod
    def fit(cls, batches: list[Batch], settings: BayesSettings, options: TrainingOptions) -> Self:
        clusterer = super().fit(batches, settings, options)
        for key, roles in _count_labels(_extract_labelled_instances(options, settings)).items():
            clusterer.state.fallback_clusters[key] = roles.most_common(1)[0][0]
        return clusterer

    @classmethod
    def partition_keys(
        cls, instances: list[Instance], batches: list[Batch], settings: BayesSettings, options: TrainingOptions
    ) -> Partition:
        labelled = _extract_labelled_instances(options, settings)
        all_instances = instances + [instance for instance, _ in labelled]
        filler_counts, key_counts = Counter(i.filler for i in all_instances), Counter(i.key for i in all_instances)
        base_distribution = {filler: count / len(all_instances) for filler, count in filler_counts.items()}
        groups: dict[str, tuple[list[Instance], list[LabelledInstance]]] = {i.verb: ([], []) for i in all_instances}
        for instance in instances:
            groups[instance.verb][0].append(instance)
        for instance, role in labelled:
            groups[instance.verb][1].append((instance, role))
        verb_labels = [_count_labels(verb_labelled) for _, verb_labelled in groups.values()]
        verbs = [_build_verb(*group, key_counts, base_distribution, settings) for group in groups.values()]
        links, corpus_labels = (
            _search_links(verbs, verb_labels, settings, options.runtime.reporter),
            _count_labels(labelled),
        )
        return {
            lemma: name_clusters(verbs[index], links[index], verb_labels[index], corpus_labels)
            for index, lemma in enumerate(groups)
        }


def _extract_labelled_instances(options: TrainingOptions, settings: BayesSettings) -> list[LabelledInstance]:
    if options.labelled is None:
        return []
    instances = extract_instances(options.labelled.batch.frames, settings.keys)
    return list(zip(instances, options.labelled.roles, strict=True))


def _count_labels(labelled: list[LabelledInstance]) -> LabelCounts:
    counts: LabelCounts = {}
    for instance, role in labelled:
        counts.setdefault(instance.key, Counter())[role] += 1
    return counts


def _build_verb(
    unlabelled: list[Instance],
    labelled: list[LabelledInstance],
    key_counts: Counter[str],
    base_distribution: dict[str, float],
    settings: BayesSettings,
) -> Verb:
    instances: list[tuple[Instance, str | None]] = [*((instance, None) for instance in unlabelled), *labelled]
    keys = sorted({instance.key for instance, _ in instances}, key=lambda key: (-key_counts[key], key))
    clamped = labelled if settings.clamp else []
    role_names = sorted({role for _, role in clamped})
    nodes = [Role(frozenset([key_index])) for key_index in range(len(keys))] + [Role() for _ in role_names]
    frame_ids: dict[object, int] = {}
    for instance, role in instances:
        key_index = keys.index(instance.key)
        node = nodes[key_index]
        if clamped and role is not None:
            node = nodes[len(keys) + role_names.index(role)]
            node.clamped_counts[key_index] += 1
        node.fillers[instance.filler] += 1
        node.frame_bits |= 1 << frame_ids.setdefault(instance.frame, len(frame_ids))
    initial_links, first_key_by_role, labels = list(range(len(keys))), dict[str, int](), _count_labels(clamped)
    for key_index, key in enumerate(keys):
        if key in labels:  # A labelled key starts in its majority role.
            role = labels[key].most_common(1)[0][0]
            initial_links[key_index] = first_key_by_role.get(role, len(keys) + role_names.index(role))
            first_key_by_role.setdefault(role, key_index)
    likelihood = Likelihood(settings, base_distribution, len(frame_ids), len(keys), settings.epsilon if clamped else 0)
    return Verb(keys, role_names, nodes, initial_links, likelihood)


def _search_links(
    verbs: list[Verb], labels: list[LabelCounts], settings: BayesSettings, reporter: Reporter
) -> list[list[int]]:
    if settings.model == "factored":
        return [search_factored_links(verb, settings.alpha) for verb in verbs]
    keys = [verb.keys for verb in verbs]
    if settings.priors and any(labels):
        fixed_weights = compute_informed_priors(keys, labels, settings.gamma)
    else:
        fixed_weights = [np.ones((len(verb_keys), len(verb_keys))) for verb_keys in keys]
    for weights in fixed_weights:
        weights[np.diag_indices_from(weights)] *= settings.alpha
    graph = SimilarityGraph(keys, fixed_weights)
    links: list[list[int]] = []
    for _ in reporter.track_progress(range(settings.rounds + 1), "Clustering", settings.rounds + 1):
        if links:
            graph.fit(links)
        links = [
            search_coupled_links(verb, weights, settings.temperature)
            for verb, weights in zip(verbs, graph.compute_weights(), strict=True)
        ]
    return links
