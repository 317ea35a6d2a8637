"""The figures that `score` prints, computed from evaluation counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from unsrl_cli import __version__
from unsrl_cli.core.roles import NO_ROLE, is_named_role
from unsrl_cli.evaluation import metrics
from unsrl_cli.evaluation.counts import ArgumentOutcome, EvaluationCounts
from unsrl_cli.evaluation.metrics import ClusteringScores, ContingencyTable, PrecisionRecallF1
from unsrl_cli.papers.syntactic_function import select_frequent_relations

_PREFIXES = ("R-", "C-")


@dataclass(frozen=True)
class ScoringOptions:
    false_arguments: str = "extra-class"  # Or matched. It affects only clustering scores, as does `prefixed`.
    prefixed: str = "drop"  # Or strip, or keep: the treatment of gold roles that start with R- or C-.


@dataclass(frozen=True)
class VerbScores:
    clustering: ClusteringScores
    baseline: ClusteringScores


@dataclass(frozen=True)
class RoleScores:
    arguments: int
    purity: float | None  # None if the role is the majority of no cluster.
    collocation: float | None
    f1: float | None
    labelled: PrecisionRecallF1 | None


@dataclass(frozen=True)
class Scores:
    sentences: int
    predicates: PrecisionRecallF1
    identification: PrecisionRecallF1
    clustering: ClusteringScores
    baseline: ClusteringScores
    labelled: PrecisionRecallF1 | None  # None for unnamed clusters.
    verbs: dict[str, VerbScores]  # Most frequent first, as are the roles.
    roles: dict[str, RoleScores]
    signature: str


def compute_scores(counts: EvaluationCounts, options: ScoringOptions) -> Scores:
    outcomes = {ArgumentOutcome(*key): count for key, count in sorted(counts.outcomes.items())}
    system_counts, gold_counts, correct_counts, relations = (Counter[str]() for _ in range(4))
    for outcome, count in outcomes.items():
        system_counts[outcome.system_role] += count
        gold_counts[outcome.gold_role] += count
        correct_counts[outcome.gold_role] += count * (outcome.system_role == outcome.gold_role)
        relations[outcome.relation] += count * (outcome.system_role != NO_ROLE)
    missed_count, false_count = system_counts.pop(NO_ROLE, 0), gold_counts.pop(NO_ROLE, 0)
    has_named_roles = not system_counts or any(map(is_named_role, system_counts))
    system, baseline = _build_contingency_tables(outcomes, set(select_frequent_relations(relations)), options)
    by_role = metrics.compute_role_scores(system.values())

    def compute_role_scores(role: str) -> RoleScores:
        purity, collocation = by_role.get(role, (None, None))
        labelled = (
            metrics.compute_precision_recall_f1(correct_counts[role], system_counts[role], gold_counts[role])
            if has_named_roles
            else None
        )
        return RoleScores(
            gold_counts[role], purity, collocation, metrics.compute_harmonic_mean(purity, collocation), labelled
        )

    shared_count, system_only_count, gold_only_count = (
        counts.predicates[key] for key in ((True, True), (True, False), (False, True))
    )
    return Scores(
        sentences=counts.sentence_count,
        predicates=metrics.compute_precision_recall_f1(
            shared_count, shared_count + system_only_count, shared_count + gold_only_count
        ),
        identification=metrics.compute_precision_recall_f1(
            system_counts.total() - false_count,
            system_counts.total(),
            system_counts.total() - false_count + missed_count,
        ),
        clustering=metrics.compute_clustering_scores(system.values()),
        baseline=metrics.compute_clustering_scores(baseline.values()),
        labelled=metrics.compute_precision_recall_f1(correct_counts.total(), system_counts.total(), gold_counts.total())
        if has_named_roles
        else None,
        verbs={
            verb: VerbScores(
                metrics.compute_clustering_scores([system[verb]]), metrics.compute_clustering_scores([baseline[verb]])
            )
            for verb in sorted(system, key=lambda verb: -system[verb].total())
        },
        roles={role: compute_role_scores(role) for role, _ in gold_counts.most_common()},
        signature=f"predicates:{counts.predicate_filter.format_signature()}|false:{options.false_arguments}"
        f"|r-c:{options.prefixed}|senses:no|version:{__version__}",
    )


def _build_contingency_tables(
    outcomes: dict[ArgumentOutcome, int], frequent_relations: set[str], options: ScoringOptions
) -> tuple[dict[str, ContingencyTable], dict[str, ContingencyTable]]:
    """Return each verb's table of clusters against gold roles, for the system and for SyntF."""
    system: dict[str, ContingencyTable] = defaultdict(Counter)
    baseline: dict[str, ContingencyTable] = defaultdict(Counter)
    for (verb, system_role, gold_role, relation), count in outcomes.items():
        if cell := get_contingency_cell(system_role, gold_role, options):
            system[verb][cell] += count
            baseline[verb][relation if relation in frequent_relations else "", cell[1]] += count
    return system, baseline


def get_contingency_cell(cluster: str, role: str, options: ScoringOptions) -> tuple[str, str] | None:
    """Return the (cluster, gold role) under which clustering scores count an argument, or None if they omit it."""
    if cluster == NO_ROLE or (role == NO_ROLE and options.false_arguments == "matched"):
        return None
    if role.startswith(_PREFIXES) and options.prefixed == "drop":
        return None
    if options.prefixed == "strip":
        cluster, role = (name[2:] if name.startswith(_PREFIXES) else name for name in (cluster, role))
    return cluster, role
