"""Labelling functions: each argument's role weights from grammar and verb statistics. The weights are not fitted."""

import re
from collections.abc import Callable

import numpy as np

from unsrl_cli.core.roles import ROLES
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.roles.adjunct_heuristics import RoleWeights, score_adverb, score_clause, score_oblique
from unsrl_cli.stages.roles.features import RoleFeatures
from unsrl_cli.stages.roles.valency import RATE_THRESHOLD, FrameValency
from unsrl_cli.stages.roles.verb_statistics import VerbStatistics
from unsrl_cli.syntax.functions import RELATIVE_LINKS, Function, LinkType, Slot

_COLUMN_BY_ROLE = {role: column for column, role in enumerate(ROLES)}
_ROLE_BY_SLOT = {
    Slot.MODAL: "AM-MOD",
    Slot.NEGATION: "AM-NEG",
    Slot.DISCOURSE: "AM-DIS",
    Slot.LIGHT_VERB_NOUN: "AM-PRR",
}
_FALLBACK_WEIGHT = 0.002  # Of AM-ADV, which the decoder then gives an argument whose numbered roles are all taken.
_NOMINALIZATION = re.compile(r"(.{3,}?)(?:ation|ion|ment|ance|ence|al|ing)")
_MIN_VERB_COUNT = 20  # Occurrences that show a noun's stem to be a verb, and not a tagging error.


def compute_heuristic_probabilities(frames: list[list[RoleFeatures]], statistics: VerbStatistics) -> Matrix:
    """Return the [arguments, `ROLES`] distributions."""
    all_weights = [weights for frame in frames for weights in _score_frame(FrameValency(frame, statistics))]
    matrix = np.zeros((len(all_weights), len(ROLES)), np.float32)
    rows = [row for row, weights in enumerate(all_weights) for _ in weights]
    columns = [_COLUMN_BY_ROLE[role] for weights in all_weights for role in weights]
    matrix[rows, columns] = [weight for weights in all_weights for weight in weights.values()]
    matrix[:, _COLUMN_BY_ROLE["AM-ADV"]] += _FALLBACK_WEIGHT
    probabilities: Matrix = matrix / matrix.sum(axis=1, keepdims=True)
    return probabilities


def _score_frame(valency: FrameValency) -> list[RoleWeights]:
    all_weights, antecedent_row, pronoun_row = [], None, None
    for row, features in enumerate(valency.frame):
        all_weights.append(_score_argument(valency, features))
        if features.argument.link_type is LinkType.RELATIVE_HEAD:
            antecedent_row = row
        elif features.argument.link_type is LinkType.RELATIVE_PRONOUN:
            pronoun_row = row
    if antecedent_row is not None and pronoun_row is not None and "AM-PRR" not in all_weights[antecedent_row]:
        # A relative adverb ("where", "when") says more about the role than its noun does, and a pronoun less.
        is_adverb = valency.frame[pronoun_row].slot is Slot.ADVERB
        weights = all_weights[pronoun_row if is_adverb else antecedent_row]
        all_weights[antecedent_row] = all_weights[pronoun_row] = weights
    return all_weights


def _score_argument(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    slot, argument = features.slot, features.argument
    if slot in _ROLE_BY_SLOT:
        return {_ROLE_BY_SLOT[slot]: 1}
    if valency.is_copula and argument.slot in (Slot.OBJECT, Slot.COMPLEMENT):
        return {"A2": 0.9, "A1": 0.1}
    if slot in _CORE_SCORERS:
        return _CORE_SCORERS[slot](valency, features)
    hint = valency.tree.syntax.scheme.get_role_hint(argument.relation)
    if hint == "A2" and argument.marker != "Case=Dat":  # The relation marks a complement, but does not number it.
        return {"A2": 0.1, valency.next_core_role: 0.9}
    return {hint: 1} if hint else _ADJUNCT_SCORERS[slot](valency, features)


def _score_subject(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    if features.argument.slot is Slot.SUBJECT:
        return {"A0": 1 - valency.unaccusative_probability, "A1": valency.unaccusative_probability}
    return _score_by_phrase(valency, features)


def _score_by_phrase(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    """Distinguish a passive's agent from "by Friday", "by adding salt", "by 5%" and "by hand"."""
    tree, index = valency.tree, features.argument.content_index
    if features.categories["time"] == 1:
        return {"AM-TMP": 0.9, "A0": 0.1}
    if features.upos == "VERB" or "way" in features.cues:
        return {"AM-MNR": 0.7, "A0": 0.3}
    is_quantity = features.upos in ("NUM", "SYM") or "degree" in features.cues or "unit" in features.cues
    if is_quantity and not any(child > index and tree.find_markers(child) for child in tree.children[index]):
        return {"A2": 0.5, "AM-EXT": 0.3, "A0": 0.2}
    is_bare_noun = valency.is_english and tree.sentence.tags[index] == "NN" and len(tree.children[index]) == 1
    if is_bare_noun and "person" not in features.cues and features.argument.slot is not Slot.AGENT:
        return {"AM-MNR": 0.6, "A0": 0.4}
    if features.has_marker("goal") and "place" in features.cues:  # Japanese marks agents and locations alike.
        return {"AM-LOC": 0.7, "A0": 0.3}
    return {"A0": 0.98, "AM-MNR": 0.02}


def _score_object(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    if valency.is_in_class("light-verbs") and _is_light_verb_noun(valency, features):
        return {"AM-PRR": 0.7, "A1": 0.3}
    is_preposed = not valency.is_english and features.argument.token_index < valency.clause.predicate_index
    if is_preposed and valency.tree.has_child(features.argument.content_index, (Function.PREPOSITION,)):
        return {"A1": 0.99, "A2": 0.01}  # Chinese marks a preposed patient, which outranks a resultative object.
    return {"A2": 0.7, "A1": 0.3} if _is_recipient(valency, features) else {"A1": 0.95, "A2": 0.05}


def _score_indirect_object(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    if _is_implausible_recipient(valency, features):
        return {"A1": 0.98, "A2": 0.02}
    return {"A1": 0.7, "A2": 0.3} if _takes_personal_patient(valency) else {"A2": 0.9, "A1": 0.1}


def _score_complement(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    if valency.tree.syntax.has_unreliable_parses and features.has_marker("time", "cause"):
        return score_clause(valency, features)
    if valency.has_slot(Slot.OBJECT, Slot.INDIRECT_OBJECT) and _takes_personal_patient(valency):
        return {"A2": 0.7, "A1": 0.3}
    return {"A1": 0.95, "A2": 0.05}


def _score_open_complement(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    if valency.is_raising:
        return {"C-A1": 0.9, "A2": 0.1}
    if _has_addressee(valency):
        is_first = True
    elif valency.has_slot(Slot.INDIRECT_OBJECT):
        is_first = not _takes_personal_patient(valency)
    else:
        is_first = valency.next_core_role == "A1"
    return {"A1": 0.9, "A2": 0.1} if is_first else {"A2": 0.8, "A1": 0.2}


def _score_predicative(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    return {"A2" if valency.is_copula else "A1": 1}


def _score_stranded_preposition(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    """Continue the role of the fronted phrase, as in "what is she talking about?"."""
    if any(f.slot is Slot.OBLIQUE and f.argument.token_index < valency.clause.predicate_index for f in valency.frame):
        return {f"C-{valency.next_core_role}": 1}
    if valency.clause.is_passive:  # "It was agreed to".
        return {"C-A1": 0.6, "AM-DIR": 0.2, "A2": 0.2}
    return {valency.next_core_role: 0.6, "AM-DIR": 0.4}


def _is_light_verb_noun(valency: FrameValency, features: RoleFeatures) -> bool:
    """Return True for an indefinite deverbal noun, as in "take a walk", unless the input marks noun predicates."""
    tree, index = valency.tree, features.argument.content_index
    # "Have" is mostly possessive, even with a deverbal noun.
    if features.upos != "NOUN" or features.cues or valency.lemma == "have" or not valency.is_english:
        return False
    if valency.has_particle or valency.has_slot(Slot.OPEN_COMPLEMENT):
        return False
    if not all(map(tree.sentence.is_verb, tree.predicate_indices)):
        return False
    if any(tree.get_form(c) == "the" or tree.functions[c] is Function.POSSESSOR for c in tree.children[index]):
        return False
    stems = [noun := features.argument.content_lemma]
    if match := _NOMINALIZATION.fullmatch(noun):
        stem = match[1]
        stems += [stem, f"{stem}e", f"{stem}ate", f"{stem[:-1]}de"]  # Payment, advancement, creation, decision.
    return any(valency.statistics.get_use_count(stem) >= _MIN_VERB_COUNT for stem in stems)


def _has_addressee(valency: FrameValency) -> bool:
    return valency.is_in_class("reporting-verbs") or valency.is_in_class("subject-control-verbs")


def _takes_personal_patient(valency: FrameValency) -> bool:
    """Return True for a verb like "convince", whose personal object is its patient and not a recipient."""
    if not valency.is_english or valency.estimate_rate("animate object", "object", 0.2) <= 0.5:
        return False
    if not valency.tree.language.uses_cue_words:  # With no verb classes, only its syntax tells "tell" from "convince".
        return not valency.has_slot(Slot.INDIRECT_OBJECT, Slot.COMPLEMENT)
    return not _has_addressee(valency) and not (
        valency.has_slot(Slot.OBJECT) and valency.has_slot(Slot.INDIRECT_OBJECT)
    )


def _is_implausible_recipient(valency: FrameValency, features: RoleFeatures) -> bool:
    """Return True for an inanimate noun whose verb is never ditransitive, which indicates a parse error."""
    is_inanimate = valency.is_english and features.upos == "NOUN" and features.categories["person"] < 0.5
    return is_inanimate and valency.estimate_rate("indirect-object", "use", 0.1) < 0.05


def _is_recipient(valency: FrameValency, features: RoleFeatures) -> bool:
    """Return True if an object is the one told or given something, as in "she was given a book" or "tell me"."""
    # In other languages a recipient has its own case or adposition, and so its own relation.
    if not valency.is_english or valency.is_raising or ("thing" in features.cues and not valency.clause.is_passive):
        return False
    precedes_theme = features.argument.link_type not in RELATIVE_LINKS and any(
        other.slot in (Slot.OBJECT, Slot.COMPLEMENT) and other.argument.token_index > features.argument.token_index
        for other in valency.frame
    )
    if precedes_theme:
        is_recipient = True
    elif valency.has_slot(Slot.INDIRECT_OBJECT, Slot.OPEN_COMPLEMENT):
        is_recipient = _has_addressee(valency) and not valency.has_slot(Slot.INDIRECT_OBJECT)
    elif "person" in features.cues and _has_addressee(valency):
        is_recipient = valency.estimate_rate("animate object", "object", 0.2) > 0.5
    else:
        is_recipient = features.categories["person"] * valency.estimate_rate("indirect-object", "use") > RATE_THRESHOLD
    return is_recipient and not _takes_personal_patient(valency) and not _is_implausible_recipient(valency, features)


type _Scorer = Callable[[FrameValency, RoleFeatures], RoleWeights]

_CORE_SCORERS: dict[Slot, _Scorer] = {
    Slot.SUBJECT: _score_subject,
    Slot.OBJECT: _score_object,
    Slot.INDIRECT_OBJECT: _score_indirect_object,
    Slot.COMPLEMENT: _score_complement,
    Slot.OPEN_COMPLEMENT: _score_open_complement,
    Slot.PREDICATIVE: _score_predicative,
    Slot.STRANDED: _score_stranded_preposition,
}
_ADJUNCT_SCORERS: dict[Slot, _Scorer] = {
    Slot.ADVERB: score_adverb,
    Slot.CLAUSE: score_clause,
    Slot.OBLIQUE: score_oblique,
}
