"""The paired bootstrap, against a slow version and on simulated systems."""

import random
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLE, compute_scores, format_rows, parse_rows, run_expecting_error, run_successfully, run_unsrl

from unsrl_cli.evaluation import significance
from unsrl_cli.evaluation.scores import ScoringOptions
from unsrl_cli.evaluation.significance import MEASURES, compare_systems

ROLES = ["A0", "A1", "A1", "A2", "AM-TMP", "R-A0"]


def simulate_gold(random_generator, sentence_count):
    """Return sentences of (verb, role) candidates, with Zipfian verbs. The role `_` marks a non-argument."""
    verbs = random_generator.choices(range(40), [1 / rank for rank in range(1, 41)], k=sentence_count)
    return [[(f"v{verb}", role) for role in random_generator.sample([*ROLES, "_"], 3)] for verb in verbs]


def simulate_system(random_generator, gold, error_rate):
    def predict_role(role):
        return random_generator.choice([*ROLES, "_", "_"]) if random_generator.random() < error_rate else role

    sentences = [[(verb, predict_role(role), role, "dep") for verb, role in sentence] for sentence in gold]
    return [[outcome for outcome in sentence if outcome[1:3] != ("_", "_")] for sentence in sentences]


def compute_reference_f1(corpus, sample, tie_weight):
    """Return the three F1 scores of `sample`, with the majority roles and clusters of `corpus`."""
    outcomes = [outcome[:3] for outcome in chain(*sample)]
    system_count, gold_count = (sum(outcome[column] != "_" for outcome in outcomes) for column in (1, 2))
    correct_counts = sum("_" not in outcome for outcome in outcomes), sum(s == g for _, s, g in outcomes)
    cells = Counter(outcome[:3] for outcome in chain(*corpus) if outcome[1] != "_" and outcome[2] != "R-A0")

    def compute_credit(cell, axis):
        counts = [count for other, count in cells.items() if (other[0], other[axis]) == (cell[0], cell[axis])]
        tie_count = counts.count(max(counts))
        return (cells[cell] == max(counts)) * (1 if tie_count == 1 else tie_weight / tie_count)

    purity, collocation = (np.mean([compute_credit(o, axis) for o in outcomes if o in cells]) for axis in (1, 2))
    retrieval_scores = [200 * count / (system_count + gold_count) for count in correct_counts]
    return np.array([*retrieval_scores, 200 * purity * collocation / (purity + collocation)])


@pytest.mark.parametrize("seed", range(3))
def test_bootstrap_equals_rescoring_each_resample(seed, monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLE_COUNT", 40)
    random_generator, index_generator = random.Random(seed), np.random.default_rng(seed)
    gold = simulate_gold(random_generator, 25)
    systems = [simulate_system(random_generator, gold, error_rate) for error_rate in (0.3, 0.4)]

    def compute_differences(indices, tie_weight=0.5):
        first, second = (compute_reference_f1(system, [system[i] for i in indices], tie_weight) for system in systems)
        return first - second

    resampled = np.array([compute_differences(index_generator.integers(25, size=25)) for _ in range(40)])
    deviations, observed = abs(resampled - compute_differences(range(25))), compute_differences(range(25), 1)
    comparison = compare_systems(*systems, ScoringOptions(), seed)
    for measure, difference, column in zip(MEASURES, observed, deviations.T, strict=True):
        margin = np.quantile(column, 0.95)
        assert comparison[measure].difference == pytest.approx(difference)
        assert comparison[measure].interval == pytest.approx((difference - margin, difference + margin))
        assert comparison[measure].p_value == pytest.approx((1 + sum(column >= abs(difference) - 1e-9)) / 41)


def test_equal_systems_differ_in_about_five_percent_of_trials(monkeypatch):
    monkeypatch.setattr(significance, "RESAMPLE_COUNT", 199)
    random_generator, rejection_counts = random.Random(0), Counter()
    for trial in range(400):
        gold = simulate_gold(random_generator, 100)
        systems = [simulate_system(random_generator, gold, 0.25) for _ in range(2)]
        comparison = compare_systems(*systems, ScoringOptions(), trial)
        rejection_counts.update(measure for measure in MEASURES if comparison[measure].p_value <= 0.05)
    assert {measure: rejection_counts[measure] / 400 for measure in MEASURES} == pytest.approx(
        dict.fromkeys(MEASURES, 0.05), abs=0.025
    )


def test_better_system_is_significantly_better():
    random_generator = random.Random(0)
    gold = simulate_gold(random_generator, 300)
    systems = [simulate_system(random_generator, gold, error_rate) for error_rate in (0.1, 0.3)]
    for result in compare_systems(*systems, ScoringOptions(), 0).values():
        assert result.interval[0] > 0
        assert result.p_value < 0.001


@pytest.fixture
def other():
    Path("other").write_text(SAMPLE.read_text("utf-8").replace("\tA1", "\tA0").replace("\tAM-TMP", "\t_"), "utf-8")
    return "other"


def test_compare_reports_system_less_other(other):
    scores = compute_scores(SAMPLE.read_text("utf-8"), SAMPLE, "--compare", other)
    other_scores = compute_scores(Path(other).read_text("utf-8"), SAMPLE)
    assert "comparison" not in other_scores
    assert list(scores["comparison"]) == list(MEASURES)
    for measure, result in scores["comparison"].items():
        assert result["difference"] == pytest.approx(100 - other_scores[measure]["f1"])
        assert 0 < result["interval"][0] < result["difference"] < result["interval"][1]
        assert 0 < result["p_value"] < 0.05


def test_compare_depends_on_seed_but_not_on_jobs(other):
    text = SAMPLE.read_text("utf-8")
    Path("gold").write_text(text * 6, "utf-8")
    command = ["score", "gold", "--gold", "gold", *["--compare", other] * 6]
    output = run_successfully(*command, "--jobs", 1)
    assert "95% interval" in output
    assert run_successfully(*command, "--jobs", 2) == output
    assert run_successfully(*command, "--seed", 1).partition("Signature")[0] != output.partition("Signature")[0]


def test_identical_systems_have_p_value_one(other):
    comparison = compute_scores(Path(other).read_text("utf-8"), SAMPLE, "--compare", other)["comparison"]
    assert list(comparison.values()) == [{"difference": 0, "interval": [0, 0], "p_value": 1}] * 3


def test_undefined_comparisons_are_null():
    Path("clusters").write_text(run_successfully("cluster", SAMPLE, "--method", "syntactic"), "utf-8")
    comparison = compute_scores(SAMPLE.read_text("utf-8"), SAMPLE, "--compare", "clusters")["comparison"]
    assert comparison["labelled"] is None
    assert comparison["clustering"]["difference"] > 0
    Path("empty").touch()
    assert compute_scores("", "empty", "--compare", "empty")["comparison"] == dict.fromkeys(MEASURES)


@pytest.mark.parametrize(("count", "message"), [(99, "end of the compared file"), (101, "end of the gold file")])
def test_compared_file_must_have_the_same_sentences(count, message):
    Path("other").write_text(format_rows((parse_rows(SAMPLE.read_text("utf-8")) * 2)[:count]), "utf-8")
    assert message in run_expecting_error("score", SAMPLE, "--gold", SAMPLE, "--compare", "other")


def test_compare_notes_small_corpus_and_rejects_second_stdin():
    Path("gold").write_text(format_rows(parse_rows(SAMPLE.read_text("utf-8"))[:3]), "utf-8")
    assert "unreliable" in run_unsrl("score", "gold", "--gold", "gold", "--compare", "gold").stderr
    assert run_unsrl("score", "--gold", "gold", "--compare", "-").exit_code == 2
