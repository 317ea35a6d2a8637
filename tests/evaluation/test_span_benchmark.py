import json
import runpy
from pathlib import Path

import pytest
from support import ROOT

score_spans = runpy.run_path(str(ROOT / "tests" / "benchmarks" / "spans.py"))["score_spans"]
WORDS = ["She", "sold", "the", "lease", ",", "today", "."]


def write_sentence(name, *frames):
    objects = [
        {"predicate": predicate, "pos": pos, "arguments": [{"role": role, "span": span} for role, *span in arguments]}
        for predicate, pos, arguments in frames
    ]
    Path(name).write_text(json.dumps({"words": WORDS, "frames": objects}) + "\n")
    return name


def test_span_needs_role_and_both_ends_but_ignores_punctuation_and_nouns():
    gold_arguments = [("A0", 1, 1), ("A1", 3, 4), ("AM-TMP", 5, 7)]
    gold = write_sentence("gold.jsonl", (2, "VERB", gold_arguments), (4, "NOUN", [("A0", 1, 1)]))
    system = write_sentence("system.jsonl", (2, "", [("A1", 4, 4), ("AM-TMP", 6, 6)]), (4, "", [("A1", 1, 1)]))
    assert score_spans(system, gold) == pytest.approx({"precision": 50, "recall": 100 / 3, "f1": 40})
