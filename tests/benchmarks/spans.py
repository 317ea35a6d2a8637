"""Span F1 against PropBank's own phrases: `python tests/benchmarks/spans.py SYSTEM.jsonl GOLD.spans.jsonl.gz`.

An argument is correct if its predicate, its role and both ends of its phrase equal the gold ones. Punctuation at the
ends is ignored. Only predicates whose gold part of speech is a verb count, whatever the system's tagger made of them;
a system predicate that the gold file lacks counts against precision.
"""

import gzip
import json
import sys
from pathlib import Path

SYMBOLS = frozenset("$%#&")  # Words, although they have no letter or digit.


def read_json_lines(path):
    data = Path(path).read_bytes()
    return [json.loads(line) for line in (gzip.decompress(data) if str(path).endswith(".gz") else data).splitlines()]


def trim_punctuation(words, first_id, last_id):
    """Return the ids, counted from 1, of the span's first and last words that are not punctuation."""
    word_ids = [
        word_id
        for word_id in range(first_id, last_id + 1)
        if any(character.isalnum() or character in SYMBOLS for character in words[word_id - 1])
    ]
    return (word_ids[0], word_ids[-1]) if word_ids else (first_id, last_id)


def collect_spans(sentence, excluded_predicates):
    return {
        (frame["predicate"], argument["role"], *trim_punctuation(sentence["words"], *argument["span"]))
        for frame in sentence["frames"]
        if frame["predicate"] not in excluded_predicates
        for argument in frame["arguments"]
    }


def score_spans(system_path, gold_path):
    """Return the precision, recall and F1, from 0 to 100, of `--to jsonl` output for the sentences of `gold_path`."""
    correct_count = system_count = gold_count = 0
    for system, gold in zip(read_json_lines(system_path), read_json_lines(gold_path), strict=True):
        if system["words"] != gold["words"]:
            raise ValueError(f"{system_path} has {system['words'][:8]} where {gold_path} has {gold['words'][:8]}.")
        nonverbal_predicates = {frame["predicate"] for frame in gold["frames"] if frame["pos"] not in ("VERB", "AUX")}
        system_spans, gold_spans = (collect_spans(sentence, nonverbal_predicates) for sentence in (system, gold))
        correct_count += len(system_spans & gold_spans)
        system_count += len(system_spans)
        gold_count += len(gold_spans)
    return {
        "precision": 100 * correct_count / max(system_count, 1),
        "recall": 100 * correct_count / max(gold_count, 1),
        "f1": 200 * correct_count / max(system_count + gold_count, 1),
    }


if __name__ == "__main__":
    print(json.dumps(score_spans(*sys.argv[1:])))
