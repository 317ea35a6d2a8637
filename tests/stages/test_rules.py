import pytest
from support import SAMPLE, build_conllx, compute_scores, parse_frames, run_expecting_error, run_successfully, run_unsrl

from unsrl_cli.pipeline.corpus import InputOptions, split_into_chunks

GRAMMAR = {
    "subject control": (
        "Ada/NNP/2/nsubj wants/VBZ/0/root to/TO/4/mark leave/VB/2/xcomp",
        {"wants": "Ada leave", "leave": "Ada"},
    ),
    "object control": (
        "Ada/NNP/2/nsubj asked/VBD/0/root Bo/NNP/2/obj to/TO/5/mark leave/VB/2/xcomp",
        {"asked": "Ada Bo leave", "leave": "Bo"},
    ),
    "raising in LTH": (
        "Ada/NNP/2/SBJ seems/VBZ/0/ROOT to/TO/2/OPRD sleep/VB/3/IM",
        {"seems": "Ada to", "sleep": "Ada"},
    ),
    "coordination": (
        "Ada/NNP/2/nsubj sang/VBD/0/root and/CC/4/cc left/VBD/2/conj ././2/punct",
        {"sang": "Ada", "left": "Ada"},
    ),
    "verb chain in LTH": (
        "It/PRP/2/SBJ may/MD/0/ROOT not/RB/2/ADV have/VB/2/VC been/VBN/4/VC sold/VBN/5/VC",
        {"sold": "It may not"},
    ),
    "relative clause": (
        "bread/NN/0/root that/WDT/4/dobj Ada/NNP/4/nsubj baked/VBD/1/relcl",
        {"baked": "bread that Ada"},
    ),
    "participle": (
        "bread/NN/0/root baked/VBN/1/partmod by/IN/2/prep Ada/NNP/3/pobj",
        {"baked": "bread by"},
    ),
    "copula": ("Ada/NNP/3/nsubj is/VBZ/3/cop tall/JJ/0/root", {}),
}


def find_arguments(words, *options):
    return {
        verb: " ".join(roles)
        for verb, roles in parse_frames(run_successfully("silver", *options, stdin=build_conllx(words))).items()
    }


@pytest.mark.parametrize("words, expected", GRAMMAR.values(), ids=GRAMMAR)
def test_grammar_rules(words, expected):
    assert find_arguments(words) == expected


BELIEVE = (
    "Apparently/RB/4/ADV the/DT/3/NMOD commission/NN/4/SBJ did/VBD/0/ROOT not/RB/4/ADV really/RB/4/ADV "
    "believe/VB/4/VC in/IN/7/ADV this/DT/10/NMOD ideal/NN/8/PMOD ././4/P"
)


@pytest.mark.parametrize("rules", ["grammar", "munir", "lang-lapata"])
def test_munirs_figure_2(rules):
    assert find_arguments(BELIEVE, "--rules", rules) == {"believe": "Apparently commission not really in"}


def test_literal_reading_admits_punctuation():
    assert find_arguments(BELIEVE, "--rules", "munir", "--set", "literal=true")["believe"].endswith("in .")


def test_munirs_rules_keep_only_frequent_patterns():
    options = "--rules", "munir", "--set", "pairs=0", "--set", "tuples=1"
    assert find_arguments(BELIEVE, *options) == {"believe": "Apparently not really"}


def test_lang_lapata_rules_require_lth():
    assert "LTH" in run_expecting_error(
        "silver", "--rules", "lang-lapata", stdin=build_conllx(GRAMMAR["subject control"][0])
    )


def test_rules_find_the_samples_arguments():
    assert compute_scores(run_successfully("silver", SAMPLE), SAMPLE)["identification"]["f1"] > 97


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("There/EX/2/SBJ is/VBZ/0/ROOT rain/NN/2/SBJ", False),
        ("It/PRP/2/SBJ pays/VBZ/0/ROOT to/TO/2/SBJ wait/VB/3/IM", False),
        ("Dogs/NNS/3/SBJ cats/NNS/3/SBJ run/VBP/0/ROOT", True),
        ("Dogs/NNS/2/SBJ chase/VBP/0/ROOT cats/NNS/2/SBJ", True),
    ],
)
def test_duplicate_subject_is_parse_error_unless_expletive(words, expected):
    assert (
        next(split_into_chunks([("text", [build_conllx(words) * 600])], InputOptions()))
        .segments[0][1]
        .has_unreliable_parses
        is expected
    )


def test_note_counts_copular_clauses_without_a_frame():
    text = 2 * build_conllx(GRAMMAR["copula"][0]) + build_conllx(GRAMMAR["coordination"][0])
    assert "2 copular clauses have no frame" in run_unsrl("silver", stdin=text).stderr
    assert run_unsrl("silver", "--copulas", stdin=text).stderr == ""
