from pathlib import Path

import pytest
from support import (
    INPUTS,
    SAMPLE,
    SAMPLE_UD,
    build_conllx,
    compute_scores,
    format_rows,
    parse_frames,
    parse_role_cells,
    parse_rows,
    read_corpus,
    run_expecting_error,
    run_successfully,
    run_unsrl,
)

ROLES = {
    "passive": (
        "Bread/NN/3/nsubj:pass was/VBD/3/aux:pass baked/VBN/0/root/bake by/IN/5/case Ada/NNP/3/obl",
        {"Bread": "A1", "Ada": "A0"},
    ),
    "double object": (
        "She/PRP/4/nsubj will/MD/4/aux not/RB/4/advmod give/VB/0/root him/PRP/4/iobj money/NN/4/obj",
        {"She": "A0", "will": "AM-MOD", "not": "AM-NEG", "him": "A2", "money": "A1"},
    ),
    "relative pronoun": (
        "people/NNS/0/root who/WP/3/nsubj sell/VBP/1/acl:relcl bread/NN/3/obj",
        {"people": "A0", "who": "R-A0", "bread": "A1"},
    ),
    "relative pronoun that the parser missed": (
        "people/NNS/0/root who/WP/3/nsubj sell/VBP/1/parataxis bread/NN/3/obj",
        {"who": "R-A0", "bread": "A1"},
    ),
}
LTH_TAGS = {"TMP": "AM-TMP", "LOC": "AM-LOC", "MNR": "AM-MNR", "DIR": "AM-DIR", "PRP": "AM-PRP", "EXT": "AM-EXT"}
LTH_TAGS |= {"DTV": "A2", "PUT": "A2", "LOC-TMP": "AM-LOC", "LOC-OPRD": "A2"}


def predict_roles(words, *options):
    return parse_frames(
        run_successfully("cluster", *options, stdin=run_successfully("silver", *options, stdin=build_conllx(words)))
    )


@pytest.mark.parametrize("words, expected", ROLES.values(), ids=ROLES)
def test_assigns_roles_in_single_sentence_corpus(words, expected):
    assert list(predict_roles(words).values()) == [expected]


@pytest.mark.parametrize("tag, role", LTH_TAGS.items())
def test_function_tags_of_real_conll09_trees(tag, role):
    words = f"She/PRP/2/SBJ moved/VBD/0/ROOT it/PRP/2/OBJ past/IN/2/{tag} them/PRP/4/PMOD"
    assert predict_roles(words) == {"moved": {"She": "A0", "it": "A1", "past": role}}


def test_logical_subject_is_the_agent():
    words = "It/PRP/2/SBJ was/VBD/0/ROOT sold/VBN/2/VC by/IN/3/LGS Ada/NNP/4/PMOD"
    assert predict_roles(words) == {"sold": {"It": "A1", "by": "A0"}}


@pytest.mark.parametrize(
    "words, complement",
    [
        ("Ada/NNP/3/nsubj is/VBZ/3/cop/be tall/JJ/0/root", "tall"),
        ("Ada/NNP/2/SBJ is/VBZ/0/ROOT/be in/IN/2/LOC-PRD Rome/NNP/3/PMOD", "in"),
        ("Ada/NNP/2/nsubj is/VBZ/0/ROOT/be tall/JJ/2/acomp", "tall"),
    ],
)
def test_copulas(words, complement):
    assert parse_frames(run_successfully("label", "--copulas", stdin=build_conllx(words))) == {
        "is": {"Ada": "A1", complement: "A2"}
    }


@pytest.mark.network
def test_sample_exceeds_accuracy_thresholds():
    scores = compute_scores(run_successfully("label", SAMPLE), SAMPLE)
    assert scores["labelled"]["f1"] > 86
    assert scores["clustering"]["f1"] > scores["baseline"]["f1"] + 5


def test_confidence_preserves_roles_and_min_confidence_filters_arguments(model_directory, labelled_sample):
    def flatten_cells(text):
        return [cell for sentence in parse_role_cells(text) for row in sentence for cell in row]

    scored = [
        cell.partition("|p=")
        for cell in flatten_cells(run_successfully("label", SAMPLE, "--model", model_directory, "--confidence"))
    ]
    assert [role for role, _, _ in scored] == flatten_cells(labelled_sample)
    kept = flatten_cells(run_successfully("label", SAMPLE, "--model", model_directory, "--min-confidence", "0.8"))
    assert (
        kept
        == [role if confidence and float(confidence) >= 0.8 else "_" for role, _, confidence in scored]
        != flatten_cells(labelled_sample)
    )


@pytest.mark.parametrize("method", ["roles", "bayes"])
@pytest.mark.parametrize("names", [{"A0": "Agent", "A1": "Theme"}, {"A0": "A1", "A1": "A0"}])
def test_labelled_file_determines_role_names(method, names):
    renamed = [[[names.get(cell, cell) for cell in row] for row in s] for s in parse_rows(SAMPLE.read_text("utf-8"))]
    Path("few.conll").write_text(format_rows(renamed[::2]))
    Path("gold.conll").write_text(format_rows(renamed))
    by_role = compute_scores(
        run_successfully("cluster", SAMPLE, "--method", method, "--labeled", "few.conll"), "gold.conll"
    )["roles"]
    assert all(by_role[name]["labelled"]["f1"] > 75 for name in names.values())


def test_labels_in_another_format_set_the_spelling_and_are_saved():
    first = run_successfully("label", SAMPLE_UD, "--labeled", INPUTS / "dialect-up1-ewt.conllu", "--save", "m")
    assert parse_frames(first)["bought"] == {"She": "ARG0", "kettle": "ARG1", "Tuesday": "ARGM-TMP"}
    assert run_successfully("label", SAMPLE_UD, "--model", "m") == first


def test_labelled_file_needs_roles():
    assert "no verb has a role" in run_expecting_error("cluster", SAMPLE, "--labeled", SAMPLE_UD)


GERMAN = format_rows(
    [
        [
            [str(n), form, form.lower(), tag, "_", "_", head, relation, "_", "_"]
            for n, (form, tag, head, relation) in enumerate((word.split("/") for word in words.split()), 1)
        ]
        for words in [
            "Den/DET/2/det Kuchen/NOUN/3/obj backte/VERB/0/root sie/PRON/3/nsubj nach/ADP/6/case Mittag/NOUN/3/obl"
        ]
    ]
)


def test_other_language_uses_multilingual_encoder_and_user_cue_words(model_directory):
    Path("de.toml").write_text('[cues]\ntime-marker = "nach"\n')
    result = run_unsrl("label", "--cue-words", "de.toml", stdin=GERMAN)
    assert "multilingual" in result.stderr
    assert parse_frames(result.stdout) == {"backte": {"Kuchen": "A1", "sie": "A0", "Mittag": "AM-TMP"}}
    assert run_unsrl("label", "--language", "en", stdin=GERMAN).stderr == ""
    assert "--language en" in run_expecting_error("label", "--model", model_directory, stdin=GERMAN)


def test_word_lists_can_be_turned_off():
    words = "She/PRP/2/nsubj sold/VBD/0/root it/PRP/2/obj after/IN/5/case lunch/NN/2/obl"
    assert predict_roles(words)["sold"]["lunch"] == "AM-TMP"
    assert predict_roles(words, "--no-word-lists")["sold"]["lunch"] == "A2"


@pytest.mark.network
def test_ewt_clustering_exceeds_baseline():
    Path("dev.conll").write_text(read_corpus("ewt/dev.ud.conll.gz"), "utf-8")
    scores = compute_scores(run_successfully("cluster", "dev.conll"), "dev.conll")
    assert scores["clustering"]["f1"] > scores["baseline"]["f1"] + 8
