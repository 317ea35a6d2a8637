"""One self-contained page: a template, with the corpus summary as JSON that its script turns into text nodes."""

import json
from collections import Counter
from dataclasses import asdict
from importlib.resources import read_text
from typing import Any

from unsrl_cli.core.roles import NO_ROLE
from unsrl_cli.evaluation.counts import EvaluationCounts
from unsrl_cli.evaluation.scores import ScoringOptions, compute_scores
from unsrl_cli.report.summary import CorpusSummary

_MATRIX_SIZE = 12
_MAX_WORST_VERBS = 15


def build_page(summary: CorpusSummary, counts: EvaluationCounts | None, title: str) -> str:
    data = {
        "title": title[:200],
        "sentences": summary.sentence_count,
        "frames": summary.frame_count,
        "arguments": summary.argument_count,
        "verbs": summary.serialize_verbs(),
        "more_verbs": len(summary.verb_counts),
        "roles": summary.role_counts.most_common(40),
        "gold": counts and _serialize_scores(counts),
    }
    # With no "<" in it, no word can end the script element or open a comment. ASCII escapes cover the rest.
    embedded_json = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    template, style, script = (read_text("unsrl_cli.report", f"report.{suffix}") for suffix in ("html", "css", "js"))
    return template.replace("/* style */", style).replace("/* script */", script).replace("/* data */", embedded_json)


def _serialize_scores(counts: EvaluationCounts) -> dict[str, Any]:
    scores = compute_scores(counts, ScoringOptions())
    confusions: Counter[tuple[str, str]] = Counter()
    gold_counts, system_counts = Counter[str](), Counter[str]()
    for (_, system_role, gold_role, _), count in counts.outcomes.items():
        confusions[gold_role, system_role] += count
        gold_counts[gold_role] += count
        system_counts[system_role] += count
    rows, columns = (
        [role for role, _ in role_counts.most_common() if role != NO_ROLE][:_MATRIX_SIZE]
        for role_counts in (gold_counts, system_counts)
    )
    columns.sort(key=lambda role: rows.index(role) if role in rows else len(rows))
    matrix = [[0] * (len(columns) + 2) for _ in range(len(rows) + 2)]
    for (gold_role, system_role), count in confusions.items():
        matrix[_get_matrix_index(gold_role, rows)][_get_matrix_index(system_role, columns)] += count
    # The verbs that lower the overall figure most, not the rare ones with the lowest scores.
    losses = {verb: (100 - (s.clustering.f1 or 0)) * s.clustering.arguments for verb, s in scores.verbs.items()}
    worst_verbs = sorted(filter(losses.__getitem__, losses), key=lambda verb: -losses[verb])[:_MAX_WORST_VERBS]
    figures = {name: value for name, value in asdict(scores).items() if name not in ("verbs", "roles")}
    return figures | {
        "confusion": {"rows": [*rows, "other", "none"], "columns": [*columns, "other", "missed"], "counts": matrix},
        "worst": [{"lemma": verb, **asdict(scores.verbs[verb])} for verb in worst_verbs],
    }


def _get_matrix_index(role: str, roles: list[str]) -> int:
    return roles.index(role) if role in roles else len(roles) + (role == NO_ROLE)
