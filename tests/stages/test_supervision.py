"""`--lexicon`, `--nominals` and `--labeled`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from frame_files import write_lexicon
from support import (
    SAMPLE,
    SAMPLE_UD,
    build_conllx,
    compute_scores,
    format_rows,
    parse_frames,
    parse_rows,
    run_expecting_error,
    run_successfully,
    run_unsrl,
)

from unsrl_cli.lexicon.frame_files import Role, Roleset
from unsrl_cli.lexicon.instances import Phrase, PhraseType
from unsrl_cli.stages.supervision.regression import Examples, OffsetRegression
from unsrl_cli.stages.supervision.role_combination import combine_probabilities
from unsrl_cli.stages.supervision.role_model import LABELS

DIED = "Twelve/CD/2/nummod people/NNS/3/nsubj died/VBD/0/root/die"
BOUGHT = "She/PRP/2/nsubj bought/VBD/0/root/buy it/PRP/2/obj for/IN/6/case five/CD/6/nummod dollars/NNS/2/obl/dollar"
PURCHASE = (
    "the/DT/2/det council/NN/4/nmod:poss 's/POS/2/case purchase/NN/0/root of/IN/7/case the/DT/7/det mill/NN/4/nmod"
)
WALK = "She/PRP/2/nsubj took/VBD/0/root/take a/DT/4/det walk/NN/2/obj"


@pytest.fixture(scope="module")
def lexicon_directory(tmp_path_factory):
    return write_lexicon(tmp_path_factory.mktemp("lexicon"))


@pytest.fixture(scope="module")
def lexicon_model(tmp_path_factory):
    """A model whose lexicon directory no longer exists."""
    directory = tmp_path_factory.mktemp("lexicon-model")
    lexicon = write_lexicon(directory / "lexicon")
    run_successfully("label", SAMPLE, "--lexicon", lexicon, "--save", directory / "m", "-o", directory / "roles.conll")
    shutil.rmtree(lexicon)
    return directory / "m"


def label_words(model, words, *options):
    return run_successfully("label", "--model", model, "--scheme", "ud2", *options, stdin=build_conllx(words))


def list_senses(text):
    return [row[13] for sentence in parse_rows(text) for row in sentence if row[12] == "Y"]


def annotate_words(words, sense, **role_by_form):
    """Return the CoNLL-2009 rows of a sentence whose root is its only predicate."""
    rows = parse_rows(run_successfully("convert", stdin=build_conllx(words)))[0]
    return [[*row[:12], *(("Y", sense) if row[8] == "0" else "__"), role_by_form.get(row[1], "_")] for row in rows]


@pytest.mark.parametrize(
    ("words", "expected_senses", "expected_roles"),
    [
        (DIED, ["die.01"], {"people": "A1"}),
        (BOUGHT, ["buy.01"], {"She": "A0", "it": "A1", "dollars": "A3"}),
        ("He/PRP/2/nsubj gave/VBD/0/root/give up/RP/2/compound:prt", ["give_up.07"], {"He": "A0"}),
        ("It/PRP/2/nsubj looks/VBZ/0/root/look ready/JJ/2/xcomp", ["look.02"], {"It": "A0", "ready": "A1"}),
        ("I/PRP/2/nsubj want/VBP/0/root it/PRP/2/obj ready/JJ/2/xcomp", ["want.01"], {"I": "A0", "it": "A1"}),
    ],
)
def test_sense_and_roles_follow_roleset(lexicon_model, words, expected_senses, expected_roles):
    output = label_words(lexicon_model, words)
    assert list_senses(output) == expected_senses
    assert list(parse_frames(output).values()) == [expected_roles]


def test_role_descriptions_pass_through_pipe(lexicon_model):
    sentence = json.loads(run_successfully("convert", "--to", "jsonl", stdin=label_words(lexicon_model, BOUGHT)))
    descriptions = [argument["role_description"] for argument in sentence["frames"][0]["arguments"]]
    assert descriptions == ["buyer", "thing bought", "price paid"]


def test_verb_absent_from_lexicon_gets_default_roles(lexicon_model, labelled_sample):
    sentence_pairs = zip(
        *map(parse_rows, (lexicon_model.with_name("roles.conll").read_text(), labelled_sample)), strict=True
    )
    known_lemmas = {"buy", "die", "give", "look", "want", "walk"}
    unknown_pairs = [pair for pair in sentence_pairs if known_lemmas.isdisjoint(row[2] for row in pair[0])]
    assert len(unknown_pairs) > 50
    assert all([row[14:] for row in actual] == [row[14:] for row in expected] for actual, expected in unknown_pairs)


def test_saved_model_reproduces_output_and_ignores_input_senses(lexicon_model):
    scrambled = SAMPLE.read_text().replace(".01\t", ".09\t").replace("\tA0", "\tA3")
    output = run_successfully("label", "--model", lexicon_model, stdin=scrambled)
    expected = lexicon_model.with_name("roles.conll").read_text()
    assert output.count(".09\t") == 2  # The two noun predicates, which are not labelled.
    assert output.replace(".09\t", ".01\t") == expected


def test_pipe_gives_same_roles_as_label(lexicon_model):
    text = SAMPLE_UD.read_text().replace("kettle", "purchase")
    identified = run_successfully("predict-id", "--model", lexicon_model, stdin=text)
    output = run_successfully("cluster", "--model", lexicon_model, "--nominals", stdin=identified)
    assert output == run_successfully("label", "--model", lexicon_model, "--nominals", stdin=text)
    assert "purchase" in parse_frames(output)


def test_nominals_are_found_through_aliases(lexicon_model):
    assert parse_frames(label_words(lexicon_model, PURCHASE)) == {}
    output = label_words(lexicon_model, PURCHASE, "--nominals")
    assert (list_senses(output), parse_frames(output)) == (["buy.01"], {"purchase": {"council": "A0", "mill": "A1"}})
    output = label_words(lexicon_model, "Tea/NN/3/nsubj is/VBZ/3/cop/be ready/JJ/0/root", "--nominals")
    assert parse_frames(output) == {"ready": {"Tea": "A1"}}


def test_nominals_are_labelled_without_any_verb_to_train_on(lexicon_directory):
    output = run_successfully("label", "--lexicon", lexicon_directory, "--nominals", stdin=build_conllx(PURCHASE))
    assert parse_frames(output) == {"purchase": {"council": "A0", "mill": "A1"}}


def test_marked_noun_takes_light_verbs_arguments(lexicon_model):
    rows = [[*row, "_"] for row in annotate_words(WALK, "take.01")]
    rows[3][12:14] = "Y", "walk.09"
    output = run_successfully("label", "--model", lexicon_model, "--nominals", stdin=format_rows([rows]))
    assert list_senses(output) == ["take.LV", "walk.01"]
    assert parse_frames(output) == {"took": {"walk": "AM-PRR"}, "walk": {"She": "A0", "took": "AM-LVB"}}


def test_invalid_option_combinations_are_rejected(lexicon_directory, lexicon_model, model_directory):
    assert "--lexicon" in run_unsrl("label", SAMPLE_UD, "--nominals").stderr
    assert "--lexicon" in run_unsrl("label", SAMPLE_UD, "--model", lexicon_model, "--lexicon", lexicon_directory).stderr
    assert "trained with --lexicon" in run_expecting_error("label", SAMPLE_UD, "--model", model_directory, "--nominals")
    options = "--lexicon", lexicon_directory
    assert "default method" in run_expecting_error("cluster", SAMPLE, "--method", "syntactic", *options)
    assert "for English" in run_unsrl("label", SAMPLE_UD, "--language", "de", *options).stderr


@pytest.mark.parametrize("uses_lexicon", [False, True])
def test_sentence_in_labelled_file_gets_exactly_its_annotation(lexicon_directory, uses_lexicon):
    corrections = [
        annotate_words(BOUGHT, "buy.05", She="A2", five="AM-EXT"),
        annotate_words(PURCHASE, "buy.01", mill="A1"),
        annotate_words(DIED, "die.01", people="A1"),
    ]
    Path("corrections.conll").write_text(format_rows(corrections))
    text = "".join(map(build_conllx, (BOUGHT, PURCHASE, DIED, WALK)))
    options = ["--lexicon", lexicon_directory] * uses_lexicon
    output = run_successfully("label", "--labeled", "corrections.conll", "--save", "m", *options, stdin=text)
    assert parse_rows(output)[:3] == corrections
    assert run_successfully("label", "--model", "m", stdin=text) == output
    output = label_words("m", PURCHASE, "--min-confidence", "0.99", "--confidence")
    assert parse_frames(output) == {"purchase": {"mill": "A1|p=1.00"}}


def test_nominal_roles_take_labelled_files_spelling(lexicon_directory):
    Path("corrections.conll").write_text(format_rows([annotate_words(DIED, "die.01", people="ARG1")]))
    options = "--lexicon", lexicon_directory, "--nominals", "--labeled", "corrections.conll"
    output = run_successfully("label", *options, stdin=build_conllx(PURCHASE) + build_conllx(BOUGHT))
    assert parse_frames(output) == {"purchase": {"council": "ARG0", "mill": "ARG1"}}


def test_unannotated_sentences_of_partly_annotated_file_are_still_labelled():
    sentences = [
        annotate_words(DIED, "die.01", people="A1"),
        annotate_words(BOUGHT, "buy.01"),
        annotate_words(WALK, "x"),
    ]
    Path("partial.conll").write_text(format_rows(sentences))
    output = run_successfully("label", "--labeled", "partial.conll", stdin=format_rows(sentences[1:]))
    assert parse_frames(output)["bought"]["She"] == "A0"


def test_labelled_file_teaches_identification():
    def build_words(verb):
        return f"There/EX/2/expl {verb}/VBD/0/root smoke/NN/2/nsubj today/NN/2/obl"

    sentences = [annotate_words(build_words(f"verb{n}"), "x.01", There="AM-LOC", smoke="A1") for n in range(12)]
    Path("corrections.conll").write_text(format_rows(sentences))
    text = build_conllx(build_words("rose"))
    assert set(parse_frames(run_successfully("label", stdin=text))["rose"]) == {"smoke", "today"}
    output = run_successfully("label", "--labeled", "corrections.conll", stdin=text)
    assert parse_frames(output) == {"rose": {"There": "AM-LOC", "smoke": "A1"}}


@pytest.mark.parametrize("sentence_count", [1, 3, 10, 30])
def test_few_labelled_sentences_do_not_lower_held_out_score(sentence_count):
    sentences = parse_rows(SAMPLE.read_text())
    Path("labelled.conll").write_text(format_rows(sentences[:sentence_count]))
    Path("test.conll").write_text(format_rows(sentences[30:]))
    baseline, supervised = (
        compute_scores(run_successfully("label", "test.conll", *options), "test.conll")["labelled"]["f1"]
        for options in ([], ["--labeled", "labelled.conll"])
    )
    assert supervised > baseline - 0.5  # A tie between two roles may flip; one argument is worth 0.4.


@pytest.mark.parametrize(
    "edit", [list.reverse, lambda stages: stages.append(stages[-1]), lambda s: s.insert(0, s.pop())]
)
def test_model_with_reordered_stages_is_rejected(lexicon_model, edit):
    manifest_path = Path(shutil.copytree(lexicon_model, "m")) / "model.json"
    manifest = json.loads(manifest_path.read_text())
    edit(manifest["stages"])
    manifest_path.write_text(json.dumps(manifest))
    assert "the model is damaged" in run_expecting_error("label", SAMPLE_UD, "--model", "m")


@pytest.mark.parametrize(("function_tag", "expected_label"), [("LOC", "A3"), ("MNR", "AM-LOC")])
def test_adjunct_probability_moves_to_numbered_role_with_same_function(function_tag, expected_label):
    prior, lexicon_probabilities = np.zeros(len(LABELS)), np.full(len(LABELS), 1e-6)
    prior[LABELS.index("AM-LOC")] = 1
    lexicon_probabilities[[LABELS.index("A3"), LABELS.index("AM-LOC")]] = 0.6, 0.4
    phrase = Phrase(PhraseType.OBLIQUE, "in", "town", "in", follows_predicate=True)
    roleset = Roleset("stay.01", "", [], {"A3": Role("", function_tag, "")}, True, 0)
    assert LABELS[combine_probabilities(prior, lexicon_probabilities, phrase, roleset).argmax()] == expected_label


def test_regression_reaches_stationary_point_of_penalized_likelihood():
    generator = np.random.default_rng(0)
    targets, vectors = generator.integers(3, size=60), generator.normal(size=(60, 4)).astype(np.float32)
    examples = Examples(np.log(np.full((60, 3), 1 / 3, np.float32)), [[f"f{n % 5}"] for n in range(60)], vectors)
    regression = OffsetRegression.fit(examples, targets.tolist(), feature_l2=0.5, vector_l2=2)
    residuals = np.eye(3)[targets] - regression.predict_probabilities(examples)
    assert 2 * 2 * regression.vector_weights == pytest.approx(vectors.T @ residuals, abs=0.02)
    feature_weights = regression.feature_weights.toarray()[regression.vocabulary.encode_tokens(["f0"])[0]]
    assert 2 * 0.5 * feature_weights == pytest.approx(residuals[::5].sum(0), abs=0.02)
