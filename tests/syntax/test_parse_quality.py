"""The estimate of parser quality."""

import pytest
from support import build_conllx

from unsrl_cli.pipeline.corpus import InputOptions, split_into_chunks

WELL_FORMED = "She/PRP/2/nsubj left/VBD/0/root"


def estimate_quality(*counted_sentences):
    text = "".join(build_conllx(words) * count for words, count in counted_sentences)
    chunk = next(split_into_chunks([("text", [text])], InputOptions(scheme="ud2", language="en")))
    return chunk.segments[0][1].has_unreliable_parses


@pytest.mark.parametrize(
    "words",
    [
        "Ada/NNP/3/nsubj Tom/NNP/3/nsubj left/VBD/0/root",
        "She/PRP/2/nsubj sold/VBD/0/root cars/NNS/2/obj bikes/NNS/2/obj",
        "She/PRP/2/nsubj sold/VBD/0/root cars/NNS/0/root",
        "She/PRP/2/nsubj wants/VBZ/0/root he/PRP/4/nsubj go/VB/2/xcomp",
        "She/PRP/2/nsubj left/VBD/0/root and/CC/4/cc ran/VBD/2/parataxis",
    ],
)
def test_one_malformed_clause_in_short_input_shows_weak_parser(words):
    assert estimate_quality((WELL_FORMED, 60), (words, 1)) is True


@pytest.mark.parametrize(
    ("sentence_count", "error_count", "expected"), [(60, 0, None), (1000, 3, False), (1000, 15, None), (1000, 30, True)]
)
def test_error_rate_thresholds(sentence_count, error_count, expected):
    two_roots = "She/PRP/0/root left/VBD/0/root"
    assert estimate_quality((WELL_FORMED, sentence_count - error_count), (two_roots, error_count)) is expected
