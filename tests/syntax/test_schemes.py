from pathlib import Path

import pytest
from grammar_support import build_frames, build_tree, predict_phrases
from hypothesis import given
from hypothesis import strategies as st
from support import compute_scores, format_rows, parse_frames, parse_rows, run_expecting_error, run_successfully

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.errors import UnsrlError
from unsrl_cli.syntax.parse_quality import has_high_parse_error_rate
from unsrl_cli.syntax.scheme import BUILT_IN_SCHEMES, load_scheme
from unsrl_cli.syntax.spans import find_span

# Each sentence is ASCII, so only its scheme shows that it is not English. Word 2 is the predicate.
SENTENCES = {
    "tiger": "Ida/NE/Nom|Sg/2/SB kauft/VVFIN/3|Sg|Pres|Ind/0/ROOT Brot/NN/Acc|Sg/2/OA ./$./_/2/PUNC",
    "ancora": "Ana/n/postype=proper/2/suj compra/v/postype=main|mood=indicative/0/sentence pan/n/_/2/cd ./f/_/2/f",
    "prague": "Jan/N/SubPOS=N|Cas=1/2/Sb kupuje/V/SubPOS=B|Voi=A/0/Pred dort/N/Cas=4/2/Obj ,/Z/_/2/AuxX",
    "ltp": "Li/nh/_/2/SBV mai/v/_/0/HED shu/n/_/2/VOB ./wp/_/2/WP",
}
each_scheme = pytest.mark.parametrize("scheme", SENTENCES)
RANDOM_TREE_LABELS = {
    "tiger": ("VAFIN VMFIN VVPP VVINF APPR NN ART PRELS KON", "SB OA OC NK MO PD CD CJ RC CP"),
    "ancora": ("vmip vmn0 vmp0 vaip s n pr0 cc", "suj cd cc S sn sp v coord conj participi pass"),
    "prague": ("VB Vs Vf N R J^ P4", "Sb Obj Obj_M Pred_M Atr Pnom AuxP AuxP_M AuxC Coord Coord_M Apos AuxX"),
    "sud": ("VERB AUX ADP SCONJ PART NOUN", "subj comp:obj comp:aux comp:aux@pass comp:pred mod mod@relcl conj"),
    "ltp": ("v n nd p", "SBV VOB ADV POB ATT COO DBL CMP"),
}


def build_conll09(scheme):
    words = enumerate((word.split("/") for word in SENTENCES[scheme].split()), 1)
    rows = [[str(n), w[0], *(cell for cell in w for _ in range(2)), "_", "_", "_"] for n, w in words]
    rows[0][14], rows[1][12:14], rows[2][14] = "A0", ["Y", "buy.1"], "A1"
    return format_rows([rows])


@each_scheme
def test_label_needs_no_option_and_keeps_the_input_columns(scheme):
    text = build_conll09(scheme)
    Path("gold.conll").write_text(text, "utf-8")
    output = run_successfully("label", "gold.conll")
    assert parse_rows(output) == parse_rows(text)
    assert compute_scores(output, "gold.conll")["identification"]["f1"] == 100


@each_scheme
def test_show_and_report_open_a_labelled_file(scheme):
    object_form = parse_rows(text := build_conll09(scheme))[0][2][1]
    assert object_form in run_successfully("show", stdin=text)
    assert object_form in run_successfully("report", stdin=text)


@each_scheme
def test_frames_survive_conversion_to_conllu(scheme):
    text = build_conll09(scheme)
    converted = run_successfully("convert", "--to", "conllu", stdin=text)
    expected = parse_frames(run_successfully("silver", stdin=text))
    assert parse_frames(run_successfully("silver", "--to", "conll09", stdin=converted)) == expected


def test_english_model_refuses_a_scheme_of_another_language(model_directory):
    assert "not look English" in run_expecting_error("label", "--model", model_directory, stdin=build_conll09("ancora"))


def test_help_names_every_built_in_scheme():
    assert set(BUILT_IN_SCHEMES) <= set(run_successfully("label", "--help").replace(",", " ").split())


def test_tag_conversion_keeps_unrelated_features_and_replaces_contradicted_ones():
    sentence = build_tree("geht/VVFIN/0/ROOT//Number=Sing|VerbForm=Inf der/ART/1/NK", "tiger").sentence
    assert (sentence.upos_tags, sentence.features) == (["VERB", "DET"], ["Number=Sing|VerbForm=Fin", "_"])


def test_universal_tag_is_not_read_as_a_treebank_tag():
    assert build_tree("s/ADP/2/AuxP ním/PRON/0/ExD", "prague").upos_tags == ["ADP", "PRON"]


def test_prague_coordination_without_member_suffixes():
    assert build_tree("Jan/N/3/Sb peče/V/3/Pred a/J/0/Coord vaří/V/3/Pred", "prague").heads == [1, ROOT, 3, 1]


def test_prague_final_punctuation_is_no_parse_error():
    assert not has_high_parse_error_rate([build_tree("Jan/N/2/Sb peče/V/0/Pred ./Z/0/AuxK", "prague", "cs")])


def test_scheme_file_may_have_rules_and_tags():
    Path("toy.toml").write_text(
        'rules = [{ relations = "arg", dependent = "side=left !VERB", function = "subject" }]\n'
        '[functions]\nobject = "arg"\n[tags]\nVERB = "act*"\n'
    )
    tree = build_tree("Ada/name/2/ARG sells/action/0/TOP bread/thing/2/ARG", "toy.toml")
    assert predict_phrases(tree) == {"sells": "A0:Ada | A1:bread"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('rules = [{ relations = "a" }]', "function"),
        ('rules = [{ relations = "a", function = "subjekt" }]', "subjekt"),
        ('rules = [{ relations = "a", function = "subject", parent = "VERB" }]', "parent"),
        ("rules = 3", "rules"),
        ('tags = { VRB = "v" }', "VRB"),
        ("tags = { VERB = 1 }", "tags"),
        ('english = "no"', "english"),
    ],
)
def test_invalid_scheme_file_names_the_fault(text, expected):
    Path("toy.toml").write_text(f"{text}\n[functions]\n")
    with pytest.raises(UnsrlError, match=f"^toy.toml: .*{expected}"):
        load_scheme("toy.toml")


@st.composite
def generate_tree(draw):
    scheme = draw(st.sampled_from(list(RANDOM_TREE_LABELS)))
    tags, relations = (st.sampled_from(labels.split()) for labels in RANDOM_TREE_LABELS[scheme])
    lemmas = st.sampled_from(["x", "werden", "sein", "ser", "moci", "被", "能"])
    order = draw(st.permutations(range(1, draw(st.integers(2, 12)))))
    heads = {word: draw(st.sampled_from([0, *order[:index]])) for index, word in enumerate(order)}
    words = (f"{draw(lemmas)}/{draw(tags)}/{heads[word]}/{draw(relations)}" for word in sorted(heads))
    return build_tree(" ".join(words), scheme, "other")


@given(generate_tree())
def test_any_tree_stays_acyclic_and_has_valid_spans(tree):
    reachable = tree.children[ROOT].copy()
    for index in reachable:
        reachable += tree.children[index]
    assert sorted(reachable) == list(range(len(tree.heads)))
    for frame in build_frames(tree, includes_copulas=True):
        for index in frame.argument_indices:
            first, last = find_span(tree, frame.predicate_index, frame.argument_indices, index)
            assert first <= index <= last
            assert not first <= frame.predicate_index <= last
