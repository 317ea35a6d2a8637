"""`unsrl_cli.api` and the spaCy component."""

import io
import json
from pathlib import Path

import conllu
import pytest
import spacy
from frame_files import write_lexicon
from spacy.tokens import Doc
from support import SAMPLE, SAMPLE_UD, build_conllx, run_successfully

import unsrl_cli.spacy_component  # noqa: F401 - It registers the factory, as the entry point does.
from unsrl_cli.api import Labeller, UnsrlError, compute_scores

TEXTS = ["Ada  bought\nthe mill.\n\nNobody gave it up.", "", " ", "Hello!", "The ovens were sold on Friday."]


@pytest.fixture(scope="module")
def labeller(model_directory):
    return Labeller(model_directory)


@pytest.fixture(scope="module")
def nlp(model_directory):
    pipeline = pytest.importorskip("en_core_web_sm").load()
    pipeline.add_pipe("unsrl", config={"model": str(model_directory)})
    return pipeline


def label_with_command(*arguments, stdin=""):
    return [
        json.loads(line) for line in run_successfully("label", *arguments, "--to", "jsonl", stdin=stdin).splitlines()
    ]


def describe_frames(doc):
    return [(f.predicate.text, [(span.label_, span.text) for span in f.arguments]) for f in doc._.frames]


def test_every_input_type_gives_the_commands_output(labeller, model_directory):
    text = SAMPLE_UD.read_text("utf-8")
    expected = label_with_command("--model", model_directory, stdin=text)
    for parsed in text, io.StringIO(text), io.BytesIO(text.encode()), conllu.parse(text), iter(conllu.parse(text)):
        assert labeller.label(parsed) == expected
    assert labeller.label(conllu.parse(text)[0]) == expected[:1]
    with SAMPLE_UD.open(encoding="utf-8") as stream:
        expected = label_with_command(SAMPLE_UD, "--model", model_directory)
        assert labeller.label(stream) == labeller.label(SAMPLE_UD) == expected
    assert labeller.label([]) == labeller.label("") == []


def test_labeller_without_a_model_gives_the_commands_output():
    labeller = Labeller()
    assert labeller.label(build_conllx("Hello/UH/0/root"))[0]["frames"] == []
    assert labeller.label(SAMPLE) == label_with_command(SAMPLE) == labeller.label(SAMPLE)


def test_fitted_model_is_saved_for_the_command():
    labeller = Labeller()
    assert labeller.fit(SAMPLE) is labeller
    labeller.save("first")
    Labeller.fit(SAMPLE).save(Path("second"))
    assert label_with_command(SAMPLE_UD, "--model", "first") == Labeller("second").label(SAMPLE_UD)


def test_labeled_sentences_supply_the_role_names():
    Path("labelled.conll").write_text(SAMPLE.read_text("utf-8").replace("\tA0", "\tAgent"), "utf-8")
    assert Labeller(labeled="labelled.conll").label(SAMPLE_UD)[0]["frames"][0]["arguments"][0]["role"] == "Agent"


def test_lexicon_supplies_role_descriptions(tmp_path):
    labeller = Labeller(lexicon=write_lexicon(tmp_path))
    for _ in range(2):  # The first call trains, and the second applies the model.
        arguments = labeller.label(SAMPLE_UD)[0]["frames"][0]["arguments"]
        assert [argument["role_description"] for argument in arguments[:2]] == ["buyer", "thing bought"]


@pytest.mark.parametrize(
    "parsed, message",
    [
        ("Raw text.", "unsrl parse"),
        (None, "cannot read NoneType"),
        (b"1\tShe", "cannot read bytes"),
        (["She", 1], "a list of int and str"),
        (Path("absent"), "absent: cannot be read"),
        (io.BytesIO(b"\xff"), "with its encoding"),
        (Doc(spacy.blank("en").vocab, ["She", "sang"]), "no dependency tree"),
    ],
)
def test_unusable_input_raises_unsrl_error(labeller, parsed, message):
    with pytest.raises(UnsrlError, match=message):
        labeller.label(parsed)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: Labeller(3), "expected a path"),
        (lambda: Labeller("model", lexicon="frames"), "not trained"),
        (lambda: Labeller(nominals=True), "needs lexicon"),
        (lambda: Labeller().save("model"), "Call fit first"),
        (lambda: Labeller.fit(""), "no verb"),
        (lambda: compute_scores(SAMPLE_UD, SAMPLE), "same words"),
    ],
)
def test_misuse_raises_unsrl_error(call, message):
    with pytest.raises(UnsrlError, match=message):
        call()


def test_scores_equal_the_commands(labeller, labelled_sample):
    expected = json.loads(run_successfully("score", "--gold", SAMPLE, "--json", stdin=labelled_sample))
    sentences = labeller.label(SAMPLE)
    assert compute_scores(labelled_sample, SAMPLE) == compute_scores(sentences, SAMPLE) == expected
    with pytest.raises(UnsrlError, match="same"):
        compute_scores(sentences[1:], SAMPLE)


def test_doc_is_read_without_whitespace_tokens(labeller):
    words, heads, relations = ["She", "\n", "sang"], [1, 2, 2], ["nsubj", "dep", "ROOT"]
    doc = Doc(spacy.blank("en").vocab, words, [False] * 3, heads=heads, deps=relations, tags=["PRP", "_SP", "VBD"])
    [sentence] = labeller.label(doc)
    [argument] = sentence["frames"][0]["arguments"]
    assert sentence["words"] == ["She", "sang"]
    assert (argument["role"], argument["start_char"], argument["end_char"]) == ("A0", 0, 3)
    assert Labeller().label([doc]) == [sentence]


def test_component_sets_frames_of_spans(nlp):
    doc = nlp(TEXTS[0])
    assert describe_frames(doc) == [
        ("bought", [("A0", "Ada"), ("A1", "the mill")]),
        ("gave", [("A0", "Nobody"), ("A1", "it")]),
    ]
    assert (doc._.frames[1].particle, doc._.frames[1].negated) == ("up", True)
    assert describe_frames(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == describe_frames(doc)


def test_pipe_labels_in_batches_and_equals_single_calls(nlp, monkeypatch):
    expected, batch_sizes, label = [describe_frames(nlp(text)) for text in TEXTS], [], Labeller.label
    monkeypatch.setattr(Labeller, "label", lambda self, docs: batch_sizes.append(len(docs)) or label(self, docs))
    assert list(map(describe_frames, nlp.pipe(TEXTS, batch_size=4))) == expected
    assert batch_sizes == [4, 1]
