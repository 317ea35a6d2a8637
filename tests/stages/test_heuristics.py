import numpy as np
from grammar_support import build_frames, build_tree, extract_features, predict_phrases

from unsrl_cli.stages.roles.heuristics import compute_heuristic_probabilities
from unsrl_cli.stages.roles.role_columns import BASIC_ROLES, ROLE_NAMES, expand_to_role_names
from unsrl_cli.stages.roles.verb_statistics import VerbStatistics

GIVE_UP = "They/PRP/2/nsubj gave/VBD/0/root/give up/RP/2/compound:prt"
OTHER_VERB_COUNTS = {"other": {"use": 1000, "transitive": 500, "intransitive": 500}}


def fit_counts(words, **options):
    return VerbStatistics.fit(extract_features(build_frames(build_tree(words, **options)))).counts


def test_particle_verb_has_its_own_counts_and_falls_back_on_the_bare_verb():
    counts = fit_counts(GIVE_UP)
    clause = build_frames(build_tree(GIVE_UP))[0].clause
    assert VerbStatistics(counts).find_verb_key(clause) == "give_up"
    assert VerbStatistics({"give": counts["give"]}).find_verb_key(clause) == "give"


def test_selected_preposition_marks_a_complement():
    tree = build_tree("We/PRP/2/nsubj use/VBP/0/root it/PRP/2/obj for/IN/5/case this/DT/2/obl")
    counts = OTHER_VERB_COUNTS | {"use": {"use": 50, "transitive": 50, "transitive oblique for": 10}}
    assert predict_phrases(tree)["use"].endswith("AM-PRP:for this")
    assert predict_phrases(tree, counts)["use"].endswith("A2:for this")


def test_verb_with_varied_locations_has_a_theme_subject():
    tree = build_tree("She/PRP/2/nsubj sat/VBD/0/root/sit")
    counts = {"intransitive": 100, "intransitive place": 60}
    assert predict_phrases(tree, {"sit": counts | {"intransitive oblique on": 20}}) == {"sat": "A1:She"}
    assert predict_phrases(tree, {"sit": counts | {"intransitive oblique on": 60}}) == {"sat": "A0:She"}


def test_verb_with_personal_objects_has_no_recipient():
    tree = build_tree("I/PRP/2/nsubj convinced/VBD/0/root/convince him/PRP/2/iobj it/PRP/5/nsubj works/VBZ/2/ccomp")
    counts = {"convince": {"object": 20, "animate object": 18}}
    assert predict_phrases(tree)["convinced"] == "A0:I | A2:him | A1:it works"
    assert predict_phrases(tree, counts)["convinced"] == "A0:I | A1:him | A2:it works"


def test_perfect_auxiliary_identifies_an_unaccusative_verb():
    words = "Il/PRON/3/nsubj est/AUX/3/aux/être tombé/VERB/0/root/tomber/Tense=Past|VerbForm=Part"
    counts = {"tomber": {event: 10 * n for event, n in fit_counts(words, language="fr")["tomber"].items()}}
    counts["tomber"]["animate subject"] = 5
    tree = build_tree("Il/PRON/2/nsubj tombe/VERB/0/root/tomber", language="fr")
    assert predict_phrases(tree) == {"tombe": "A0:Il"}
    assert predict_phrases(tree, counts) == {"tombe": "A1:Il"}


def test_network_cannot_override_the_roles_of_a_copula():
    frames = build_frames(build_tree("Smith/NNP/3/nsubj is/VBZ/3/cop/be chief/NN/0/root"), includes_copulas=True)
    heuristic_probabilities = compute_heuristic_probabilities(extract_features(frames), VerbStatistics({}))
    network_probabilities = np.eye(2, len(BASIC_ROLES), dtype=np.float32)  # A0 and A1.
    columns = expand_to_role_names(frames, network_probabilities, heuristic_probabilities).argmax(1)
    assert [ROLE_NAMES[column] for column in columns] == ["A1", "A2"]


def test_indirect_object_is_recipient_without_word_lists():
    words = "We/PRP/2/nsubj told/VBD/0/root/tell her/PRP/2/iobj it/PRP/5/nsubj rained/VBD/2/ccomp"
    verb_counts = {"tell": {"use": 100, "object": 50, "animate object": 45, "indirect-object": 40}}
    phrases = predict_phrases(build_tree(words, uses_cue_words=False), verb_counts)
    assert phrases["told"] == "A0:We | A2:her | A1:it rained"
