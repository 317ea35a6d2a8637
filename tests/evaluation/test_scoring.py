import json
from pathlib import Path

import pytest
from sklearn.metrics import homogeneity_completeness_v_measure
from support import (
    INPUTS,
    ROOT,
    SAMPLE,
    build_conllx,
    compute_scores,
    format_rows,
    parse_frames,
    parse_rows,
    read_corpus,
    run_expecting_error,
    run_shell,
    run_successfully,
    run_unsrl,
)

SYNTF = [
    ("ewt/train.ud.conll.gz ewt/dev.ud.conll.gz", "gold", (78.1, 76.8, 77.4)),
    ("ewt/train.ud.conll.gz ewt/dev.ud.conll.gz", "predicted", (75.4, 71.2, 73.2)),
    ("ewt/train.lth.conll.gz ewt/dev.lth.conll.gz", "gold", (71.1, 83.9, 77.0)),
    ("ewt/train.lth.conll.gz ewt/dev.lth.conll.gz", "predicted", (69.7, 76.9, 73.1)),
    ("ewt/train.spacy.conll.gz ewt/dev.spacy.conll.gz", "gold", (79.1, 74.4, 76.7)),
    ("up/de-up-dev.conllu.gz", "auto", (86.0, 89.4, 87.7)),
    ("up/es_ancora-up-dev.conllu.gz", "auto", (82.3, 83.8, 83.1)),
]


@pytest.mark.parametrize("files, syntax, expected", SYNTF)
def test_syntf_agrees_with_an_independent_scorer(files, syntax, expected):
    Path("gold").write_text(read_corpus(*files.split()), "utf-8")
    scores = compute_scores(run_successfully("cluster", "gold", "--method", "syntactic", "--syntax", syntax), "gold")
    for name in ("clustering", "baseline"):
        assert [scores[name][key] for key in ("purity", "collocation", "f1")] == pytest.approx(expected, abs=0.1)


def build_sentence(roles, marked=True):
    """Return a sentence whose verb has these cells on the words after it."""
    nouns = " ".join(f"n{n}/NN/1/{'obj' if n < 2 else 'obl'}" for n in range(len(roles.split())))
    sentence = parse_rows(run_successfully("silver", stdin=build_conllx(f"sell/VB/0/root {nouns}")))[0]
    if not marked:
        return format_rows([[[*row[:12], "_", "_"] for row in sentence]])
    return format_rows([[[*row[:14], cell] for row, cell in zip(sentence, ["_", *roles.split()], strict=True)]])


@pytest.fixture
def gold():
    Path("gold").write_text(build_sentence("ARG0 ARG1 ARG1 R-ARG0 ARGM-TMP _"))
    return "gold"


def test_scores_match_manual_computation(gold):
    scores = compute_scores(build_sentence("A0 A0 A1|p=0.5 R-A0 _ A1"), gold)
    assert scores["identification"] == {"precision": 80, "recall": 80, "f1": 80}
    assert scores["labelled"] == {"precision": 60, "recall": 60, "f1": 60}
    clustering = scores["clustering"]
    assert (clustering["purity"], clustering["collocation"], clustering["f1"]) == (50, 75, 60)
    expected = homogeneity_completeness_v_measure(["A0", "A1", "A1", "false"], ["A0", "A0", "A1", "A1"])
    assert [clustering[key] / 100 for key in ("homogeneity", "completeness", "v_measure")] == pytest.approx(expected)


def test_scoring_options_change_counts_and_signature(gold):
    system = build_sentence("A0 A0 A1 R-A0 _ A1")
    runs = [compute_scores(system, gold, *o) for o in ([], ["--false-arguments", "matched"], ["--prefixed", "strip"])]
    assert [scores["clustering"]["arguments"] for scores in runs] == [4, 3, 5]
    assert len({scores["signature"] for scores in runs}) == 3


def test_unnamed_clusters_have_no_labelled_score(gold):
    assert compute_scores(build_sentence("C1 C2 C2 C1 C3 _"), gold)["labelled"] is None


def test_a_missed_predicate_loses_its_arguments_and_an_extra_one_is_ignored():
    Path("gold").write_text(build_sentence("A1") + build_sentence("A1") + build_sentence("A1", marked=False))
    scores = compute_scores(build_sentence("A1") + build_sentence("A1", marked=False) + build_sentence("A1"), "gold")
    assert (scores["labelled"]["precision"], scores["labelled"]["recall"], scores["predicates"]["f1"]) == (
        100,
        50,
        50,
    )


def test_diff_marks_wrong_cells_and_sends_scores_to_stderr(gold):
    system = build_sentence("A0 A0 A1 R-A0 _ A1")
    result = run_unsrl("score", "--gold", gold, "--diff", stdin=system)
    assert list(parse_frames(result.stdout)["sell"].values()) == [
        "A0",
        "A0|gold=A1",
        "A1",
        "R-A0",
        "_|gold=AM-TMP",
        "A1|gold=_",
    ]
    assert "SyntF" in result.stderr
    second = json.loads(run_successfully("score", "--gold", gold, "--diff", "--to", "jsonl", stdin=system))["frames"][
        0
    ]["arguments"][1]
    assert (second["role"], second["gold"]) == ("A0", "A1")


def test_mismatch_reports_first_differing_sentence():
    sentences = parse_rows(SAMPLE.read_text("utf-8") * 6)
    Path("gold").write_text(format_rows(sentences))
    assert "sentence 301, " in run_expecting_error("score", "--gold", "gold", stdin=format_rows(sentences[:300]))
    assert "sentence 601, " in run_expecting_error("score", "--gold", "gold", stdin=format_rows(sentences * 2))
    sentences[400][0][1] = "Other"
    assert "sentence 401 differs" in run_expecting_error("score", "--gold", "gold", stdin=format_rows(sentences))


def test_alignment_ignores_comments_file_ends_and_skipped_sentences():
    text = SAMPLE.read_text("utf-8")
    Path("gold").write_text(text.replace("\n\n", "\n\n# a note\n\n") * 2)
    scores = compute_scores(text * 4, "gold", "--gold", "gold")
    assert (scores["sentences"], scores["labelled"]["f1"]) == (400, 100)
    bad = INPUTS / "bad-cycle.conll"
    assert (
        compute_scores(run_successfully("silver", bad, "--on-error", "skip"), bad, "--on-error", "skip")["sentences"]
        == 3
    )


def test_tables_escape_markup():
    Path("gold").write_text(build_sentence("[bold]A1 \x1b[31m").replace("sell", "[red]sell"))
    printed = run_successfully("score", "gold", "--gold", "gold")
    assert all(text in printed for text in ("[red]sell", "[bold]A1", "\\x1b[31m"))
    assert "\x1b" not in printed


def test_undefined_scores_are_null(gold):
    scores = compute_scores(Path(gold).read_text(), gold)
    assert [scores["roles"]["R-A0"][key] for key in ("purity", "collocation", "f1")] == [None] * 3
    scores = compute_scores(build_sentence("_ _ _ _ _ _"), gold)
    assert scores["identification"] == {"precision": None, "recall": 0, "f1": 0}
    assert scores["clustering"]["f1"] is None
    Path("empty").touch()
    assert compute_scores("", "empty")["identification"] == {"precision": None, "recall": None, "f1": None}
    assert "0.0" not in run_successfully("score", "empty", "--gold", "empty").partition("Signature")[0]


def test_pnc_equals_prp():
    Path("gold").write_text(build_sentence("AM-PNC C-ARGM-PNC AM-PRP"))
    system = build_sentence("AM-PRP C-AM-PRP AM-PNC")
    assert compute_scores(system, "gold")["labelled"]["f1"] == 100
    assert "gold=" not in run_successfully("score", "--gold", "gold", "--diff", stdin=system)


def test_verb_continuation_is_not_an_argument():
    Path("gold").write_text(build_sentence("A1 C-V"))
    assert compute_scores(build_sentence("A1 _"), "gold")["identification"]["recall"] == 100


@pytest.mark.parametrize(
    ("tag", "options", "expected"), [("VBZ", ["--copulas"], 50), ("AUX", ["--copulas"], 50), ("AUX", [], None)]
)
def test_copulas_option_scores_a_copula_under_either_tag_set(tag, options, expected):
    Path("gold").write_text(build_sentence("A1 A2").replace("\tVB", f"\t{tag}"))
    assert compute_scores(Path("gold").read_text().replace("A2", "A0"), "gold", *options)["labelled"]["f1"] == expected


def test_noun_predicate_is_scored_only_with_nominals():
    nominal = build_sentence("A1").replace("\tVB", "\tNN")
    Path("gold").write_text(build_sentence("A1") + nominal)
    system = build_sentence("A1") + nominal.replace("A1", "A0")
    assert compute_scores(system, "gold")["labelled"]["f1"] == 100
    scores = compute_scores(system, "gold", "--nominals")
    assert scores["labelled"]["f1"] == 50
    assert scores["signature"].startswith("predicates:verbs+nominals|")
    assert "A0|gold=A1" in run_successfully("score", "--gold", "gold", "--diff", "--nominals", stdin=system)


def test_documented_eval09_command_writes_what_that_scorer_requires():
    """eval09.pl pairs lines by number, needs one width per sentence, and compares senses and labels as strings."""
    gold_text = SAMPLE.read_text("utf-8").replace(".01\t", ".99\t")
    Path("gold.conll").write_text(gold_text, "utf-8")
    command = next(
        line for line in (ROOT / "docs" / "evaluation.md").read_text("utf-8").split("\n") if "sed" in line.split()
    )
    process = run_shell(command)
    assert process.returncode == 0, process.stderr
    text = Path("system.conll").read_text("utf-8")
    assert [line.split()[:6] for line in text.splitlines()] == [line.split()[:6] for line in gold_text.splitlines()]
    for rows in parse_rows(text):
        assert {len(row) for row in rows} == {14 + sum(row[13] != "_" for row in rows)}
    roles = {cell for rows in parse_rows(text) for row in rows for cell in row[14:]}
    assert "AM-PNC" in roles
    assert [role for role in roles if "PRP" in role or "|" in role] == []
    assert ".99" not in text
