"""Labelling functions for adverbs, adverbial clauses and obliques, any of which may be a complement or a modifier."""

from unsrl_cli.stages.roles.features import RoleFeatures
from unsrl_cli.stages.roles.valency import RATE_THRESHOLD, FrameValency
from unsrl_cli.syntax.complements import has_complement
from unsrl_cli.syntax.functions import AUXILIARIES, SUBJECTS, Function, Slot

type RoleWeights = dict[str, float]  # Unnormalized.

_ROLE_BY_SUBORDINATOR = {
    "cause-marker": "AM-CAU",
    "purpose-marker": "AM-PRP",
    "adverbial-marker": "AM-ADV",
    "time-marker": "AM-TMP",
    "manner-marker": "AM-MNR",
}
_ROLE_BY_PREPOSITION = {"time-marker": "AM-TMP", "cause-marker": "AM-CAU", "adverbial-marker": "AM-ADV"}
_ROLE_BY_NOUN = {"way": "AM-MNR", "reason": "AM-CAU"}
_ROLE_BY_FIXED_PHRASE = {"connective": "AM-DIS", "focus": "AM-ADV"}  # "In fact", "of course".


def score_adverb(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    cues, categories = features.cues, features.categories
    if "cause" in cues:
        return {"AM-CAU": 1}
    if "time" in cues:
        return {"AM-TMP": 1}
    if "sentence-opener" in cues and _is_sentence_opener(valency, features):
        return {"AM-DIS": 0.7, "AM-ADV": 0.3}
    index = features.argument.token_index
    if "correlative" in cues and any(
        f.has_marker("adverbial") and f.argument.token_index < index for f in valency.frame
    ):
        return {"AM-ADV": 0.8, "AM-TMP": 0.2}  # "If it rains, then we stay".
    place, direction = categories["place-adverb"], categories["direction"]
    weights = {"AM-TMP": categories["time-adverb"], "AM-EXT": categories["degree"]}
    if not features.is_in_complement_position:
        weights |= {"AM-ADV": 3 * categories["focus"], "AM-MNR": categories["manner"]}
        return weights | {"AM-DIS": categories["connective"], "AM-LOC": place / 2, "AM-DIR": direction / 10}
    weights |= {"AM-ADV": categories["focus"], "AM-MNR": 2 * categories["manner"]}
    weights |= {"AM-DIS": categories["connective"] / 2, "AM-LOC": place, "AM-DIR": direction}
    if valency.motion_rate > RATE_THRESHOLD:
        return weights | {"A4": 1.5 * place}
    return weights | {valency.next_core_role: (place + direction) * valency.estimate_locative_odds()}


def _is_sentence_opener(valency: FrameValency, features: RoleFeatures) -> bool:
    tree, index = valency.tree, features.argument.content_index
    precedes_subject = index == 0 or index < (tree.find_last_child(valency.clause.head_index, SUBJECTS) or 0)
    return precedes_subject and ("time-adverb" not in features.cues or tree.sentence.forms[index + 1] == ",")


def score_clause(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    tree, index, marker = valency.tree, features.argument.content_index, features.argument.marker
    core_role, may_be_complement = valency.next_core_role, features.is_in_complement_position
    # An English parser may attach the complement of "ask" or "think" as an adverbial.
    lacks_complement = may_be_complement and valency.is_english and not valency.is_transitive
    complement_weight = 4 * valency.estimate_rate("complement", "use") if lacks_complement else 0
    for cue, role in _ROLE_BY_SUBORDINATOR.items():
        if cue in features.marker_cues:
            return {role: 1, core_role: complement_weight if marker == "if" else 0}
    if not marker:
        return {"AM-ADV": 0.8, "AM-TMP": 0.1, "AM-PRD": 0.1, core_role: complement_weight}
    is_finite = tree.is_finite(index)
    if features.has_marker("place") and is_finite:
        return {"AM-LOC": 1}
    if features.has_marker("benefit") and not valency.is_english:
        return {"AM-PRP": 0.8, "A2": 0.2}
    if features.has_marker("topic") and may_be_complement:
        return {"A1": 0.6, "A2": 0.3, "AM-ADV": 0.1}
    if features.has_marker("goal") or (may_be_complement and tree.is_infinitive(index)):
        return _score_goal_clause(valency, features)
    if features.has_marker("likeness") and may_be_complement and valency.is_english:
        if marker == "as" and is_finite and (has_complement(tree, index) or tree.has_child(index, (Function.COPULA,))):
            return {"AM-CAU": 0.5, "AM-TMP": 0.2, "AM-ADV": 0.3}  # Not a comparison, which has a gap: "as she said".
        if marker != "as" and _lacks_open_complement(valency) and valency.estimate_rate("open-complement", "use") > 0.1:
            return {core_role: 0.7, "AM-MNR": 0.3}  # "It looks like it will rain".
    is_gerund = may_be_complement and not is_finite and not features.has_marker("companion", "likeness")
    return {"AM-ADV": 0.4, core_role: 6 * valency.estimate_marker_rate(features) + 0.5 * is_gerund}


def _score_goal_clause(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    """Distinguish a purpose clause from a complement: "left to vote" from "led to losing"."""
    tree, index, core_role = valency.tree, features.argument.content_index, valency.next_core_role
    if not features.is_in_complement_position:
        return {"AM-PRP": 1}
    if features.has_marker("goal"):
        is_infinitive = tree.sentence.tags[index] == "VB" or tree.has_child(index, AUXILIARIES)
        if not is_infinitive if valency.is_english else " " not in features.argument.marker:
            return {core_role: 0.7, "AM-PRP": 0.3}
    core_rate = valency.estimate_marker_rate(features)
    if _lacks_open_complement(valency):
        core_rate += valency.estimate_rate("open-complement", "use")
    return {"AM-PRP": 0.8, core_role: 3 * core_rate}


def _lacks_open_complement(valency: FrameValency) -> bool:
    return not valency.is_transitive and not valency.has_slot(Slot.OPEN_COMPLEMENT)


def score_oblique(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    marker = features.argument.marker
    for cue, role in _ROLE_BY_PREPOSITION.items():
        if cue in features.marker_cues and not features.has_marker("likeness"):  # German "als" is both.
            return {role: 1}
    for cue in features.cues:
        if noun_role := _ROLE_BY_NOUN.get(cue) or (marker and _ROLE_BY_FIXED_PHRASE.get(cue)):
            return {noun_role: 1}
    if not marker:
        return _score_bare_oblique(valency, features)
    time = features.categories["time"]
    if features.has_marker("place"):
        weights = _score_locative_oblique(valency, features)
        time = 1 if features.upos == "NUM" and marker in ("at", "on", "in", "around") else time
    elif features.is_in_complement_position:
        weights = _score_other_oblique(valency, features)
    else:
        weights = {"AM-ADV": 0.7, "AM-PRP": 0.1, "AM-LOC": 0.3 * features.categories["place"]}
    if time == 1 and not features.has_marker("goal", "source", "topic", "companion", "likeness"):
        return {"AM-TMP": 1}
    if features.is_in_complement_position and features.has_marker("goal", "source", "topic", "companion", "likeness"):
        time *= time / 2  # "Talk about Monday" does not answer "when?".
    return {role: weight * (1 - time) for role, weight in weights.items()} | {"AM-TMP": time}


def _score_bare_oblique(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    index, time = features.argument.content_index, features.categories["time"]
    is_name = valency.is_english and time < 1 and (features.upos == "PROPN" or "person" in features.cues)
    if is_name and "," in valency.tree.sentence.forms[max(0, index - 1) : index + 2]:
        return {"AM-DIS": 0.7, "AM-ADV": 0.3}  # A vocative, in a scheme with no relation for it.
    return {
        "AM-TMP": 3 * time,
        "AM-EXT": 0.1 + 2 * ("degree" in features.cues),
        "AM-ADV": 0.3,
        "AM-LOC": 0.4 * features.categories["place"],
        valency.next_core_role: 0.2 * features.is_in_complement_position,
    }


def _score_locative_oblique(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    place, abstract = features.categories["place"], features.categories["abstract"]
    if not features.is_in_complement_position:
        return {"AM-LOC": 0.6 - 0.3 * abstract, "AM-ADV": abstract + 0.1}
    # "Rely on" selects its preposition, "put" needs some location, and so does a copula with no other complement.
    selection = max(2.5 * valency.estimate_marker_rate(features), 0.25 * valency.estimate_selection_odds(features))
    is_predicative = valency.is_copula and not valency.has_slot(Slot.PREDICATIVE, Slot.OPEN_COMPLEMENT)
    return {
        "AM-LOC": 0.6 - 0.3 * abstract,
        "AM-MNR": 0.2 * abstract,
        "AM-ADV": 0.2 * (abstract + 0.1),
        valency.next_core_role: max(selection * (1 - place), valency.estimate_locative_odds(), is_predicative),
    }


def _score_other_oblique(valency: FrameValency, features: RoleFeatures) -> RoleWeights:
    person, core_role = features.categories["person"], valency.next_core_role
    lacks_agent = valency.clause.is_passive and not valency.has_slot(Slot.SUBJECT)
    # Of the cases, only the instrumental marks an agent.
    is_other_case = features.argument.marker.startswith("Case=") and not features.has_marker("manner")
    may_mark_agent = not valency.tree.word_lists["agent-markers"] and not is_other_case
    if lacks_agent and may_mark_agent and features.has_marker("manner", "source", "topic", "benefit"):
        return {"A0": 0.3 + person, "A2": 0.5}
    if features.has_marker("manner"):
        return {"AM-MNR": 0.7, core_role: valency.estimate_marker_rate(features)}
    if features.has_marker("goal", "source") and valency.motion_rate > RATE_THRESHOLD:
        return {"A4" if features.has_marker("goal") else "A3": 0.8, "A2": 0.2}
    core_weight = 0.3 + 0.5 * valency.estimate_selection_odds(features)
    if features.has_marker("source") or (features.has_marker("goal") and person > 0.5):
        return {"A2": core_weight, "AM-DIR": 0.2}
    weights = {core_role: core_weight, "AM-MNR": 0.1, "AM-ADV": 0.1}
    if features.has_marker("path"):
        return weights | {"AM-DIR": 0.5}
    if features.has_marker("benefit"):
        return weights | {"AM-PRP": 0.8 * (1 - person), "AM-GOL": 0.6 * person}
    if features.has_marker("companion"):
        return weights | {"AM-COM": person, "AM-MNR": 0.6 * (1 - person)}
    return weights | {"AM-PRD": 0.4} if features.has_marker("likeness") else weights
