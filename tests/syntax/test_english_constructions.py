import pytest
from grammar_support import build_frames, build_tree, predict_phrases

from unsrl_cli.stages.batch import Frame
from unsrl_cli.syntax.predicates import build_default_sense, find_particle

UD_CASES = {
    "negation has scope over or": (
        "She/PRP/3/nsubj never/RB/3/advmod drinks/VBZ/0/root or/CC/5/cc smokes/VBZ/3/conj",
        {"smokes": "A0:She | AM-NEG:never"},
    ),
    "negation has no scope over but": (
        "We/PRP/4/nsubj will/MD/4/aux not/RB/4/advmod wait/VB/0/root but/CC/6/cc leave/VB/4/conj",
        {"leave": "A0:We | AM-MOD:will"},
    ),
    "negation has no scope over a finite conjunct": (
        "He/PRP/4/nsubj did/VBD/4/aux not/RB/4/advmod knock/VB/0/root and/CC/6/cc left/VBD/4/conj",
        {"left": "A0:He"},
    ),
    "the nearest conjunct supplies the subject": (
        "I/PRP/2/nsubj sang/VBD/0/root ,/,/5/punct she/PRP/5/nsubj danced/VBD/2/conj and/CC/7/cc laughed/VBD/2/conj",
        {"laughed": "A0:she"},
    ),
    "an object of the last conjunct is not shared": (
        "She/PRP/2/nsubj smiled/VBD/0/root and/CC/4/cc opened/VBD/2/conj it/PRP/4/obj",
        {"smiled": "A0:She", "opened": "A0:She | A1:it"},
    ),
    "subject control": (
        "He/PRP/2/nsubj promised/VBD/0/root/promise me/PRP/2/obj to/TO/5/mark write/VB/2/xcomp",
        {"promised": "A0:He | A2:me | A1:to write", "write": "A0:He"},
    ),
    "object control": (
        "He/PRP/2/nsubj forced/VBD/0/root/force me/PRP/2/obj to/TO/5/mark write/VB/2/xcomp",
        {"forced": "A0:He | A1:me | A2:to write", "write": "A0:me"},
    ),
    "an inanimate subject of a control verb": (
        "It/PRP/2/nsubj agrees/VBZ/0/root/agree to/TO/4/mark waive/VB/2/xcomp fees/NNS/4/obj",
        {"agrees": "A0:It | A1:to waive fees"},
    ),
    "raising": (
        "She/PRP/2/nsubj seems/VBZ/0/root/seem to/TO/4/mark agree/VB/2/xcomp",
        {"seems": "A1:She | C-A1:to agree", "agree": "A0:She"},
    ),
    "an aspectual verb with an inanimate subject": (
        "It/PRP/2/nsubj began/VBD/0/root/begin to/TO/4/mark melt/VB/2/xcomp",
        {"began": "A1:It | C-A1:to melt"},
    ),
    "small clause": (
        "I/PRP/2/nsubj find/VBP/0/root it/PRP/2/obj odd/JJ/2/xcomp",
        {"find": "A0:I | A1:it odd"},
    ),
    "a floating quantifier": ("They/PRP/3/nsubj all/DT/3/advmod sang/VBD/0/root", {"sang": "A0:They all"}),
    "by a year": (
        "It/PRP/3/nsubj:pass was/VBD/3/aux:pass built/VBN/0/root by/IN/5/case 1990/CD/3/obl",
        {"built": "A1:It | AM-TMP:by 1990"},
    ),
    "by a means": (
        "It/PRP/3/nsubj:pass was/VBD/3/aux:pass sent/VBN/0/root by/IN/5/case mail/NN/3/obl",
        {"sent": "A1:It | AM-MNR:by mail"},
    ),
    "an agent and a deadline": (
        "It/PRP/3/nsubj:pass was/VBD/3/aux:pass signed/VBN/0/root by/IN/5/case him/PRP/3/obl:agent by/IN/7/case "
        "noon/NN/3/obl:agent",
        {"signed": "A1:It | A0:by him | AM-TMP:by noon"},
    ),
    "a pronoun inside the fronted phrase": (
        "books/NNS/0/root some/DT/6/obj of/IN/4/case which/WDT/2/nmod I/PRP/6/nsubj read/VBD/1/acl:relcl",
        {"read": "A1:some of which | A0:I"},
    ),
    "a long-distance relative with a pronoun": (
        "books/NNS/0/root that/WDT/6/obj I/PRP/4/nsubj think/VBP/1/acl:relcl she/PRP/6/nsubj wrote/VBD/4/ccomp",
        {"think": "A0:I | A1:she wrote", "wrote": "A1:books | R-A1:that | A0:she"},
    ),
    "a long-distance object gap": (
        "books/NNS/0/root I/PRP/3/nsubj think/VBP/1/acl:relcl she/PRP/5/nsubj wrote/VBD/3/ccomp",
        {"think": "A0:I | A1:she wrote", "wrote": "A1:books | A0:she"},
    ),
    "a long-distance subject gap": (
        "people/NNS/0/root I/PRP/3/nsubj think/VBP/1/acl:relcl stole/VBD/3/ccomp it/PRP/4/obj",
        {"think": "A0:I | A1:stole it", "stole": "A0:people | A1:it"},
    ),
    "a stranded preposition": (
        "Who/WP/4/obl did/VBD/4/aux you/PRP/4/nsubj talk/VB/0/root about/IN/1/case",
        {"talk": "A1:Who | A0:you | C-A1:about"},
    ),
    "a parenthetical reporting verb": (
        "We/PRP/2/nsubj won/VBD/0/root it/PRP/2/obj ,/,/6/punct she/PRP/6/nsubj said/VBD/2/parataxis/say",
        {"said": "A1:We won it | A0:she"},
    ),
    "a quotation attached by parataxis": (
        "She/PRP/2/nsubj said/VBD/0/root/say :/:/2/punct we/PRP/5/nsubj won/VBD/2/parataxis",
        {"said": "A0:She | A1:we won"},
    ),
    "quotative inversion with an unlisted verb": (
        "We/PRP/2/nsubj won/VBD/0/root ,/,/4/punct cried/VBD/2/parataxis Ada/NNP/4/nsubj",
        {"cried": "A1:We won | A0:Ada"},
    ),
    "parataxis without a reporting verb": (
        "We/PRP/2/nsubj won/VBD/0/root ,/,/5/punct she/PRP/5/nsubj cheered/VBD/2/parataxis",
        {"cheered": "A0:she"},
    ),
    "a connective, and the same word as an adverb": (
        "Now/RB/4/advmod ,/,/4/punct we/PRP/4/nsubj vote/VBP/0/root now/RB/4/advmod",
        {"vote": "AM-DIS:Now | A0:we | AM-TMP:now"},
    ),
    "a fixed expression": (
        "We/PRP/2/nsubj sang/VBD/0/root as/RB/2/advmod well/RB/3/fixed",
        {"sang": "A0:We | AM-ADV:as well"},
    ),
}
CLEARNLP_CASES = {
    "a chain of conjuncts": (
        "You/PRP/4/nsubj must/MD/4/aux not/RB/4/neg copy/VB/0/ROOT ,/,/4/punct print/VB/4/conj ,/,/6/punct "
        "sell/VB/6/conj or/CC/8/cc lend/VB/8/conj it/PRP/10/dobj",
        dict.fromkeys(("copy", "print", "sell", "lend"), "A0:You | AM-MOD:must | AM-NEG:not | A1:it"),
    ),
    "a transitive conjunct shares the last object": (
        "We/PRP/2/nsubj bought/VBD/0/ROOT/buy and/CC/2/cc sold/VBD/2/conj it/PRP/4/dobj",
        {"bought": "A0:We | A1:it"},
    ),
    "an intransitive conjunct does not": (
        "We/PRP/2/nsubj smiled/VBD/0/ROOT/smile and/CC/2/cc took/VBD/2/conj it/PRP/4/dobj",
        {"smiled": "A0:We"},
    ),
    "control through an adjective": (
        "She/PRP/2/nsubj is/VBZ/0/ROOT/be able/JJ/2/acomp to/TO/5/aux swim/VB/3/xcomp",
        {"swim": "A0:She"},
    ),
    "a comma splice": (
        "We/PRP/2/nsubj left/VBD/5/ccomp ,/,/5/punct they/PRP/5/nsubj locked/VBD/0/ROOT it/PRP/5/dobj",
        {"locked": "A0:they | A1:it"},
    ),
    "a fronted quotation": (
        "We/PRP/2/nsubj left/VBD/5/ccomp ,/,/5/punct they/PRP/5/nsubj shouted/VBD/0/ROOT",
        {"shouted": "A1:We left | A0:they"},
    ),
    "a false start": ("he/PRP/3/nsubj she/PRP/3/nsubj sang/VBD/0/ROOT", {"sang": "A0:she"}),
    "two prepositions": (
        "We/PRP/2/nsubj left/VBD/0/ROOT because/IN/2/prep of/IN/3/prep rain/NN/4/pobj",
        {"left": "A0:We | AM-CAU:because of rain"},
    ),
}
CASES = {name: ("ud2", *case) for name, case in UD_CASES.items()}
CASES |= {name: ("clearnlp", *case) for name, case in CLEARNLP_CASES.items()}
WALK = "She/PRP/2/nsubj took/VBD/0/root/take a/DT/4/det walk/NN/2/obj"


@pytest.mark.parametrize(("scheme", "words", "expected"), CASES.values(), ids=CASES)
def test_construction_gets_expected_phrases(scheme, words, expected):
    actual = predict_phrases(build_tree(words, scheme))
    assert {predicate: actual.get(predicate) for predicate in expected} == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Ada/NNP/5/nsubj is/VBZ/5/cop/be the/DT/5/det new/JJ/5/amod head/NN/0/root of/IN/7/case sales/NNS/5/nmod",
            "A1:Ada | A2:the new head of sales",
        ),
        (
            "Ada/NNP/5/nsubj is/VBZ/5/cop/be not/RB/5/advmod very/RB/5/advmod tall/JJ/0/root",
            "A1:Ada | AM-NEG:not | A2:very tall",
        ),
        ("Ada/NNP/4/nsubj is/VBZ/4/cop/be in/IN/4/case Rome/NNP/0/root", "A1:Ada | A2:in Rome"),
    ],
)
def test_complement_of_a_copula_keeps_its_modifiers(words, expected):
    assert predict_phrases(build_tree(words), includes_copulas=True) == {"is": expected}


def test_light_verb_takes_only_a_marked_noun_predicate():
    assert predict_phrases(build_tree(WALK), marked_indices=[1, 3]) == {"took": "AM-PRR:walk"}


def test_unmarked_noun_of_a_light_verb_must_be_deverbal_and_indefinite():
    verb_counts = {"walk": {"use": 50}}
    assert predict_phrases(build_tree(WALK), verb_counts) == {"took": "A0:She | AM-PRR:a walk"}
    assert predict_phrases(build_tree(WALK.replace(" a/", " the/")), verb_counts) == {"took": "A0:She | A1:the walk"}
    assert predict_phrases(build_tree(WALK.replace("walk", "pen")), verb_counts) == {"took": "A0:She | A1:a pen"}


def test_verb_classes_are_off_without_word_lists():
    assert predict_phrases(build_tree(WALK, uses_cue_words=False), marked_indices=[1, 3]) == {
        "took": "A0:She | A1:a walk"
    }


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("She/PRP/2/nsubj has/AUX/0/root/have fun/NN/2/obj", 1),
        ("She/PRP/2/nsubj does/AUX/0/root/do badly/RB/2/advmod", 1),
        ("She/PRP/2/nsubj does/AUX/0/root/do not/RB/2/advmod", 0),
        ("She/PRP/3/nsubj is/VBZ/3/cop/be worth/JJ/0/root millions/NNS/3/obj", 0),
    ],
)
def test_main_verb_needs_a_verb_phrase(words, expected):
    assert len(build_frames(build_tree(words))) == expected


def test_particle_is_part_of_the_default_sense():
    tree = build_tree("They/PRP/2/nsubj gave/VBD/0/root/give UP/RP/2/compound:prt")
    assert (find_particle(tree, 1), build_default_sense(tree, 1)) == ("up", "give_up.01")


def test_identification_does_not_change_argument_analysis():
    """`cluster` in a pipe has run no rules, and must analyse an argument as `label` does."""
    tree = build_tree("We/PRP/2/nsubj smiled/VBD/0/ROOT/smile and/CC/2/cc took/VBD/2/conj it/PRP/4/dobj", "clearnlp")
    identified = build_frames(tree)[0]
    assert identified.argument_indices == [0]
    unidentified = Frame(tree, identified.predicate_index)
    for frame in (identified, unidentified):
        frame.set_argument_indices([0, 4])
    assert [a.link_type for a in identified.arguments] == [a.link_type for a in unidentified.arguments]
