"""Scores from counts. All run from 0 to 100, and are None where the denominator is zero."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import log

type ContingencyTable = Counter[tuple[str, str]]  # One verb's arguments, by cluster and gold role.


@dataclass(frozen=True)
class PrecisionRecallF1:
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class ClusteringScores:
    purity: float | None
    collocation: float | None
    f1: float | None
    homogeneity: float | None
    completeness: float | None
    v_measure: float | None
    arguments: int


def compute_harmonic_mean(first: float | None, second: float | None) -> float | None:
    if first is None or second is None:
        return None
    return 2 * first * second / (first + second) if first + second else 0.0


def compute_percentage(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def compute_precision_recall_f1(correct_count: int, system_count: int, gold_count: int) -> PrecisionRecallF1:
    precision, recall = compute_percentage(correct_count, system_count), compute_percentage(correct_count, gold_count)
    return PrecisionRecallF1(precision, recall, compute_percentage(2 * correct_count, system_count + gold_count))


def compute_clustering_scores(tables: Iterable[ContingencyTable]) -> ClusteringScores:
    """Return the scores of each verb, averaged by its number of arguments; F1 and V come from the averages.

    Munir, Zhao and Li (2021), eq. 11, and Rosenberg and Hirschberg's V-measure.
    """
    total = 0
    sums = [0.0] * 4
    for table in tables:
        total += table.total()
        transposed = Counter({(role, cluster): count for (cluster, role), count in table.items()})
        parts = (
            _sum_row_maxima(table),
            _sum_row_maxima(transposed),
            _compute_weighted_homogeneity(table),
            _compute_weighted_homogeneity(transposed),
        )
        sums = [subtotal + part for subtotal, part in zip(sums, parts, strict=True)]
    purity, collocation, homogeneity, completeness = (compute_percentage(part, total) for part in sums)
    f1, v_measure = compute_harmonic_mean(purity, collocation), compute_harmonic_mean(homogeneity, completeness)
    return ClusteringScores(purity, collocation, f1, homogeneity, completeness, v_measure, total)


def compute_role_scores(tables: Iterable[ContingencyTable]) -> dict[str, tuple[float | None, float | None]]:
    """Return each gold role's purity, over the clusters where it is the majority, and its collocation."""
    majority, cluster_size, collocated, role_size = (Counter[str]() for _ in range(4))
    for table in tables:
        for roles in _group_rows(table).values():
            role = max(sorted(roles), key=roles.__getitem__)
            majority[role] += roles[role]
            cluster_size[role] += roles.total()
        for role, clusters in _group_rows(Counter({key[::-1]: count for key, count in table.items()})).items():
            collocated[role] += max(clusters.values())
            role_size[role] += clusters.total()
    return {
        r: (compute_percentage(majority[r], cluster_size[r]), compute_percentage(collocated[r], role_size[r]))
        for r in role_size
    }


def _group_rows(table: ContingencyTable) -> dict[str, Counter[str]]:
    rows: dict[str, Counter[str]] = {}
    for (row, column), count in table.items():
        rows.setdefault(row, Counter())[column] = count
    return rows


def _sum_row_maxima(table: ContingencyTable) -> int:
    return sum(max(row.values()) for row in _group_rows(table).values())


def _compute_weighted_homogeneity(table: ContingencyTable) -> float:
    """Return N (1 - H(column | row) / H(column)), or N if there is one column."""
    columns = Counter[str]()
    for (_, column), count in table.items():
        columns[column] += count
    if len(columns) < 2:
        return table.total()
    return table.total() * (
        1 - sum(map(_compute_weighted_entropy, _group_rows(table).values())) / _compute_weighted_entropy(columns)
    )


def _compute_weighted_entropy(counts: Counter[str]) -> float:
    total = counts.total()
    return sum(count * log(total / count) for count in counts.values())
