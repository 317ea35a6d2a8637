"""A paired bootstrap over sentences, for the difference in F1 between two systems."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from unsrl_cli.core.roles import NO_ROLE
from unsrl_cli.evaluation.counts import EvaluationCounts, Outcome
from unsrl_cli.evaluation.scores import ScoringOptions, compute_scores, get_contingency_cell

type Array = NDArray[np.float64]
type Cell = tuple[str, str, str]  # Verb, cluster and gold role.

RESAMPLE_COUNT = 2000
MEASURES = ("identification", "labelled", "clustering")
_STATISTIC_COUNT = 7
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Difference:
    difference: float  # In F1 points: the system less the other.
    interval: tuple[float, float]  # 95%.
    p_value: float  # Two-sided.


def compare_systems(
    system: list[list[Outcome]], other: list[list[Outcome]], options: ScoringOptions, seed: int
) -> dict[str, Difference | None]:
    """Return the difference in each of `MEASURES`, or None where either system's F1 is undefined.

    `system` and `other` hold the outcomes of the same sentences. The interval is symmetric about the observed
    difference, and the p-value is the share of resamples that deviate from it by at least its own size.
    """
    if not system:
        return dict.fromkeys(MEASURES)
    system_f1, other_f1 = (_compute_observed_f1(sentences, options) for sentences in (system, other))
    statistics = np.stack([_compute_sentence_statistics(sentences, options) for sentences in (system, other)], axis=1)
    random_generator, sentence_count = np.random.default_rng(seed), len(system)
    flat_statistics = statistics.reshape(sentence_count, 2 * _STATISTIC_COUNT)
    totals = [flat_statistics.sum(axis=0)]
    for _ in range(RESAMPLE_COUNT):
        sample = random_generator.integers(sentence_count, size=sentence_count)
        totals.append(np.bincount(sample, minlength=sentence_count) @ flat_statistics)
    f1_scores = _compute_f1_from_totals(np.reshape(totals, (-1, 2, _STATISTIC_COUNT)))
    differences = f1_scores[..., 0] - f1_scores[..., 1]
    deviations = np.abs(differences[:, 1:] - differences[:, :1])
    return {
        measure: None if first is None or second is None else _summarize_deviations(first - second, row)
        for measure, first, second, row in zip(MEASURES, system_f1, other_f1, deviations, strict=True)
    }


def _summarize_deviations(difference: float, deviations: Array) -> Difference:
    margin = float(np.quantile(deviations, 0.95))
    extreme_count = int(np.count_nonzero(deviations >= abs(difference) - _TOLERANCE))
    p_value = (extreme_count + 1) / (len(deviations) + 1)
    return Difference(difference, (difference - margin, difference + margin), p_value)


def _compute_observed_f1(sentences: list[list[Outcome]], options: ScoringOptions) -> list[float | None]:
    scores = compute_scores(EvaluationCounts(Counter(chain.from_iterable(sentences))), options)
    return [scores.identification.f1, scores.labelled.f1 if scores.labelled else None, scores.clustering.f1]


def _compute_sentence_statistics(sentences: list[list[Outcome]], options: ScoringOptions) -> Array:
    """Return [sentence, statistic] counts, whose column sums `_compute_f1_from_totals` takes."""
    outcome_counts = Counter(chain.from_iterable(sentences))
    cells: dict[Outcome, Cell] = {}
    cell_counts: Counter[Cell] = Counter()
    for outcome, count in outcome_counts.items():
        if cell := get_contingency_cell(outcome[1], outcome[2], options):
            cells[outcome] = outcome[0], *cell
            cell_counts[cells[outcome]] += count
    purity, collocation = (_compute_majority_credits(cell_counts, axis) for axis in (1, 2))
    rows = {}
    for outcome in outcome_counts:
        _, system_role, gold_role, _ = outcome
        in_system, in_gold = system_role != NO_ROLE, gold_role != NO_ROLE
        clustering = (1, purity[cells[outcome]], collocation[cells[outcome]]) if outcome in cells else (0, 0, 0)
        rows[outcome] = np.array([in_system, in_gold, in_system and in_gold, system_role == gold_role, *clustering])
    zeros = np.zeros(_STATISTIC_COUNT)
    return np.array([sum(map(rows.__getitem__, outcomes), zeros) for outcomes in sentences])


def _compute_majority_credits(cell_counts: Counter[Cell], axis: int) -> dict[Cell, float]:
    """Return what one argument of each cell adds to purity (`axis` 1) or to collocation (`axis` 2).

    The majorities are those of the whole corpus. Choosing them anew in each resample inflates both measures, because
    duplicated sentences agree with themselves, and underestimates the variance. A cell in a k-way tie gets 1 / (2k):
    for simulated equal systems, 1 / k rejects too often at the 5% level (up to 11%), and 0 too seldom (2%).
    """
    groups: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for cell in cell_counts:
        groups[cell[0], cell[axis]].append(cell)
    credits = dict.fromkeys(cell_counts, 0.0)
    for group in groups.values():
        maximum = max(cell_counts[cell] for cell in group)
        majorities = [cell for cell in group if cell_counts[cell] == maximum]
        credits |= dict.fromkeys(majorities, 1 if len(majorities) == 1 else 1 / (2 * len(majorities)))
    return credits


def _compute_f1_from_totals(totals: Array) -> Array:
    """Return the F1 of each of `MEASURES` on a new first axis. A resample with no argument has an F1 of 0."""
    system, gold, identified, labelled, clustered, purity, collocation = np.moveaxis(totals, -1, 0)
    numerators = np.array([identified, labelled, purity * collocation])
    denominators = np.array([system + gold, system + gold, clustered * (purity + collocation)])
    f1_scores: Array = 200 * numerators / np.maximum(denominators, _TOLERANCE)
    return f1_scores
