"""Naming one verb's clusters from labelled instances."""

from collections import Counter, defaultdict

from unsrl_cli.papers.titov_klementiev.likelihood import Role
from unsrl_cli.papers.titov_klementiev.search import Verb, find_components

type LabelCounts = dict[str, Counter[str]]  # The gold roles of each key.


def name_clusters(verb: Verb, links: list[int], verb_labels: LabelCounts, corpus_labels: LabelCounts) -> dict[str, str]:
    """Return the name of each key's cluster: its clamped role, or else its keys' majority label with this verb.

    Failing both, it takes its keys' majority label over all verbs, largest cluster first, unless it shares a frame with
    a cluster of that name: the model seldom repeats a role in a frame. The remaining clusters are numbered.
    """
    names: dict[str, str] = {}
    frame_bits_by_name: dict[str, int] = defaultdict(int)
    unnamed_clusters, key_count = [], len(verb.keys)
    for number, nodes in enumerate(find_components(links, len(verb.nodes))):
        key_sizes = {verb.keys[node]: verb.nodes[node].fillers.total() for node in nodes if node < key_count}
        frame_bits = sum((verb.nodes[node] for node in nodes), Role()).frame_bits
        votes = Counter(verb.role_names[node - key_count] for node in nodes if node >= key_count)
        if votes := votes or sum((verb_labels.get(key, Counter()) for key in key_sizes), Counter()):
            name = votes.most_common(1)[0][0]
            names |= dict.fromkeys(key_sizes, name)
            frame_bits_by_name[name] |= frame_bits
        else:
            unnamed_clusters.append((frame_bits, number, key_sizes))
    for frame_bits, number, key_sizes in sorted(unnamed_clusters, key=lambda cluster: -cluster[0].bit_count()):
        label = _find_majority_label(key_sizes, corpus_labels)
        name = f"C{number}" if label is None or frame_bits_by_name[label] & frame_bits else label
        names |= dict.fromkeys(key_sizes, name)
        frame_bits_by_name[name] |= frame_bits
    return names


def _find_majority_label(key_sizes: dict[str, int], labels: LabelCounts) -> str | None:
    expected_counts: dict[str, float] = defaultdict(float)
    for key, size in key_sizes.items():
        for role, count in labels.get(key, {}).items():
            expected_counts[role] += size * count / labels[key].total()
    return max(expected_counts, key=expected_counts.__getitem__, default=None)
