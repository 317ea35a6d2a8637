"""The default identifier: pair construction, decoding, and which networks are trained and run."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import SAMPLE, build_conllx, format_rows, parse_frames, parse_role_cells, parse_rows, run_successfully

from unsrl_cli.neural.weights import export_weights
from unsrl_cli.pipeline.corpus import InputOptions, split_into_chunks
from unsrl_cli.pipeline.parsing import parse_chunk
from unsrl_cli.stages.identification.decoding import decode_content_scores, decode_head_scores
from unsrl_cli.stages.identification.network import ArgumentScorer, Example, list_pairs
from unsrl_cli.stages.identification.network_training import TrainableArgumentScorer

MISATTACHED_PHRASE = (
    "She/PRP/2/nsubj bought/VBD/0/ROOT shares/NNS/2/dobj on/IN/3/prep Monday/NNP/4/pobj today/NN/2/npadvmod"
)


def build_clause(words, scheme):
    chunk = next(split_into_chunks([("text", [build_conllx(words)])], InputOptions(scheme=scheme, language="en")))
    return parse_chunk(chunk).batch.frames[0].clause


def damage_trees(text):
    """Return CoNLL-2009 `text` with every object detached as a second root, as a weak parser might leave it."""
    sentences = parse_rows(text)
    for row in (row for sentence in sentences for row in sentence if row[10] == "OBJ"):
        row[8:12] = "0", "0", "ROOT", "ROOT"
    return format_rows(sentences)


def count_saved_networks(model_directory):
    weights = Path(model_directory, "weights.safetensors").read_bytes()
    header = json.loads(weights[8 : 8 + int.from_bytes(weights[:8], "little")])
    return sum(key.startswith("identifier/") and key.endswith("score.bias") for key in header)


def test_pairs_match_direct_enumeration():
    verb, punctuation = 1, 2
    examples = [
        Example(None, [], [0, verb, punctuation, 0], [1]),
        Example(None, [], [verb, 0, punctuation, verb, 0] * 12, [0, 28, 58]),
    ]
    predicates = [(row, example, index) for row, example in enumerate(examples) for index in example.predicate_indices]
    expected = []
    for number, (row, example, predicate) in enumerate(predicates):
        for index, class_id in enumerate(example.class_ids):
            if 0 < abs(index - predicate) <= 25 and class_id != punctuation:
                between = example.class_ids[min(index, predicate) + 1 : max(index, predicate)]
                between_id = 12 * (index > predicate) + 3 * min(between.count(verb), 3)
                between_id += min(between.count(punctuation), 2)
                expected.append(
                    (number, index, 4 * row + predicate, 4 * row + index, index - predicate + 25, between_id)
                )
    pairs = list_pairs(examples)
    assert list(zip(pairs.predicate_numbers, pairs.token_indices, *pairs.inputs, strict=True)) == expected


@pytest.mark.parametrize("lengths", [[1], [7], [3, 40, 1, 9, 9]])
def test_numpy_scores_match_torch(lengths):
    generator, module = np.random.default_rng(0), TrainableArgumentScorer(width=5, tag_count=3)
    for parameter in module.parameters():
        parameter.data *= 3  # So that every gate affects the scores.
    examples = [
        Example(
            generator.normal(size=(length, 5)).astype(np.float16),
            generator.integers(6, size=length).tolist(),
            generator.integers(3, size=length).tolist(),
            sorted({0, length // 2}),
        )
        for length in lengths
    ]
    pairs = list_pairs(examples)
    actual = ArgumentScorer(export_weights(module)).score_pairs(examples, pairs)
    assert actual == pytest.approx(module(examples, pairs).detach().numpy(), abs=1e-4)


@pytest.mark.parametrize(("noun_score", "expected"), [(5, {0, 2, 3}), (3, {0, 2})])
def test_content_word_above_prior_adds_its_preposition_and_unscored_link_is_removed(noun_score, expected):
    clause = build_clause(MISATTACHED_PHRASE, "clearnlp")
    assert set(clause.links) == {0, 2, 5}
    assert decode_content_scores(clause, {0: -3, 2: 5, 4: noun_score}, prior=4) == expected


def test_score_on_another_head_choice_supports_the_linked_phrase():
    clause = build_clause("Ada/NNP/2/compound King/NNP/3/nsubj left/VBD/0/ROOT", "clearnlp")
    assert decode_content_scores(clause, {0: 9}, prior=4) == {1}


@pytest.mark.parametrize("decode", [decode_content_scores, decode_head_scores])
def test_link_beyond_network_range_is_kept_without_rule_prior(decode):
    modifiers = " ".join(["more/JJR/1/amod"] * 30)
    clause = build_clause(f"Prices/NNS/32/nsubj {modifiers} rose/VBD/0/root today/NN/32/obl", "ud2")
    assert decode(clause, {}, prior=0) == {0}


def test_label_trains_no_network_on_reliable_trees(model_directory):
    assert count_saved_networks(model_directory) == 0
    assert run_successfully("predict-id", SAMPLE, "--model", model_directory) == run_successfully("silver", SAMPLE)


@pytest.mark.parametrize("repeat_count", [1, 3])
def test_label_matches_pipe_on_weak_trees(repeat_count):
    text, options = damage_trees(SAMPLE.read_text("utf-8")) * repeat_count, ["--set", "epochs=1", "--set", "models=1"]
    labelled = run_successfully("label", "--save", "label-model", *options, stdin=text)
    arguments = run_successfully("train-id", "--save", "id", *options, stdin=run_successfully("silver", stdin=text))
    assert run_successfully("cluster", stdin=run_successfully("embed", stdin=arguments)) == labelled
    assert (count_saved_networks("id"), count_saved_networks("label-model")) == (1, repeat_count > 1)


@pytest.mark.network
@pytest.mark.parametrize("repeat_count", [1, 3])
def test_shipped_network_restores_detached_objects_in_label_and_pipe(repeat_count):
    text = damage_trees(SAMPLE.read_text("utf-8")) * repeat_count
    labelled = run_successfully("label", "--save", "label-model", stdin=text)
    assert parse_frames(labelled)["bought"]["paintings"] == "A1"
    assert "paintings" not in parse_frames(run_successfully("silver", stdin=text))["bought"]
    arguments = run_successfully("train-id", "--save", "id", stdin=run_successfully("silver", stdin=text))
    assert run_successfully("cluster", stdin=run_successfully("embed", stdin=arguments)) == labelled
    assert (count_saved_networks("id"), count_saved_networks("label-model")) == (2, 1 + (repeat_count > 1))
    assert run_successfully("label", "--model", "label-model", stdin=text) == labelled


def test_trust_trees_keeps_rules_on_weak_trees():
    text = damage_trees(SAMPLE.read_text("utf-8"))
    arguments = run_successfully("train-id", "--save", "id", "--set", "trust=trees", "--set", "epochs=1", stdin=text)
    assert parse_role_cells(arguments) == parse_role_cells(run_successfully("silver", stdin=text))


def test_wh_adverb_attached_as_subordinator_is_linked():
    words = "I/PRP/2/nsubj left/VBD/0/root {}/5/mark it/PRP/5/nsubj rained/VBD/2/advcl"
    assert "when" in parse_frames(run_successfully("silver", stdin=build_conllx(words.format("when/WRB"))))["rained"]
    assert "if" not in parse_frames(run_successfully("silver", stdin=build_conllx(words.format("if/IN"))))["rained"]


@pytest.mark.parametrize(("sentence_count", "expected"), [(1, False), (300, True)])
def test_only_large_input_marks_model_as_weak_parser(sentence_count, expected):
    text = build_conllx("She/PRP/2/nsubj bought/VBD/0/root shares/NNS/0/root") * sentence_count
    run_successfully("label", "--save", "model", "--set", "trust=trees", "--scheme", "ud2", stdin=text)
    assert json.loads(Path("model/model.json").read_bytes())["stages"][0]["state"]["faulty"] is expected
