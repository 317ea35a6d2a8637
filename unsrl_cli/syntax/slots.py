"""The slot that each direct dependent of a verb fills."""

from collections.abc import Callable

from unsrl_cli.core.sentence import VERBAL_TAGS
from unsrl_cli.syntax.complements import (
    find_small_clause_subject,
    is_quotation,
    is_run_on_adjunct,
    is_run_on_complement,
)
from unsrl_cli.syntax.functions import AUXILIARIES, NOMINAL_TAGS, SUBJECTS, Function, Slot
from unsrl_cli.syntax.tree import Tree

_CLAUSAL_FUNCTIONS = SUBJECTS | AUXILIARIES | {Function.SUBORDINATOR}
_MODAL_TAG_PREFIXES = ("MD", "VM")


def find_slot(tree: Tree, index: int) -> Slot | None:
    """Return the slot that token `index` fills in its head's clause."""
    function = tree.functions[index]
    if function in _FIXED_SLOTS:
        return _FIXED_SLOTS[function]
    return _SLOT_RULES.get(function, _find_connective_slot)(tree, index)


def is_auxiliary_use(tree: Tree, verb_index: int) -> bool:
    """Return True if the verb takes no arguments, like "has" in "has left" and in "has to leave"."""
    function = tree.functions[verb_index]
    if tree.upos_tags[verb_index] == "AUX" and function in (Function.AUXILIARY, Function.PASSIVE_AUXILIARY):
        return True
    if tree.get_form(verb_index) not in tree.word_lists["modal-before-to"]:
        return False
    complement = tree.find_last_child(verb_index, (Function.OPEN_COMPLEMENT,))
    if complement is None or complement < verb_index or tree.sentence.tags[verb_index + 1] != "TO":
        return False
    return not tree.has_child(verb_index, (Function.OBJECT, Function.PASSIVE_SUBJECT))


def find_adverbial_slot(tree: Tree, index: int) -> Slot:
    upos = tree.upos_tags[index]
    if tree.children[index]:
        if upos in VERBAL_TAGS or tree.has_child(index, _CLAUSAL_FUNCTIONS):
            return Slot.CLAUSE
        if tree.has_child(index, (Function.PREPOSITION,)):
            return Slot.OBLIQUE
    if upos in NOMINAL_TAGS:
        return Slot.OBLIQUE
    if _is_negative(tree, index):  # Finnish negates with a verb.
        return Slot.NEGATION
    return Slot.CLAUSE if upos in VERBAL_TAGS else Slot.ADVERB


def is_floating_quantifier(tree: Tree, index: int) -> bool:
    """Return True for a quantifier that belongs to the subject, as in "they all left"."""
    is_adverbial = tree.functions[index] is Function.ADVERBIAL and index < tree.heads[index]
    return is_adverbial and tree.upos_tags[index] == "DET" and not tree.children[index]


def _find_adjunct_slot(tree: Tree, index: int) -> Slot | None:
    return None if is_floating_quantifier(tree, index) else find_adverbial_slot(tree, index)


def _find_modifier_slot(tree: Tree, index: int) -> Slot | None:
    head = tree.heads[index]
    if tree.find_markers(index):
        return find_adverbial_slot(tree, index)
    if index == head - 1 and not tree.language.is_english:  # The first part of a compound verb.
        return Slot.LIGHT_VERB_NOUN if tree.is_listed(head, "light-verbs") else None
    return find_adverbial_slot(tree, index) if index < head else None


def _find_object_slot(tree: Tree, index: int) -> Slot:
    """Distinguish the three slots that LTH labels OBJ."""
    if tree.upos_tags[index] in VERBAL_TAGS or tree.has_child(index, _CLAUSAL_FUNCTIONS):
        return Slot.COMPLEMENT
    head = tree.heads[index]
    if tree.language.is_english and head < index and tree.find_last_child(head, (Function.OBJECT,)) != index:
        return Slot.INDIRECT_OBJECT
    return Slot.OBJECT


def _find_indirect_object_slot(tree: Tree, index: int) -> Slot:
    return Slot.OBLIQUE if tree.has_child(index, (Function.PREPOSITION,)) else Slot.INDIRECT_OBJECT


def _find_auxiliary_slot(tree: Tree, index: int) -> Slot | None:
    if _is_negative(tree, index):
        return Slot.NEGATION
    sentence = tree.sentence
    is_tagged_modal = sentence.tags[index].startswith(_MODAL_TAG_PREFIXES) or "VerbType=Mod" in sentence.features[index]
    return Slot.MODAL if is_tagged_modal or "modal" in tree.get_cues(index) else None


def _find_light_verb_slot(tree: Tree, index: int) -> Slot | None:
    """Return no slot where the treebank attaches the light verb to its noun."""
    is_verb_headed = tree.upos_tags[tree.heads[index]] in VERBAL_TAGS and tree.upos_tags[index] not in VERBAL_TAGS
    return Slot.LIGHT_VERB_NOUN if is_verb_headed else None


def _find_possessor_slot(tree: Tree, index: int) -> Slot | None:
    """Treat the genitive of a nominalized verb as its subject: "his leaving"."""
    head = tree.heads[index]
    return Slot.SUBJECT if tree.upos_tags[head] == "VERB" and not tree.has_child(head, SUBJECTS) else None


def _find_subordinator_slot(tree: Tree, index: int) -> Slot | None:
    """Treat "when", "where" and "how" as adverbs: parsers trained on older treebanks attach them as subordinators."""
    return Slot.ADVERB if tree.sentence.tags[index] == "WRB" else None


def _find_expletive_slot(tree: Tree, index: int) -> Slot | None:
    """Treat "it" in "take it easy" as an object."""
    return Slot.OBJECT if index > tree.heads[index] and tree.sentence.tags[index] == "PRP" else None


def _find_discourse_slot(tree: Tree, index: int) -> Slot | None:
    return None if tree.upos_tags[index] in ("PUNCT", "SYM", "X", "NUM", "PART") else Slot.DISCOURSE


def _find_connective_slot(tree: Tree, index: int) -> Slot | None:
    upos = tree.upos_tags[index]
    if upos == "CCONJ":  # A sentence-initial "but" is a discourse connective.
        return Slot.DISCOURSE if index == 0 and tree.functions[tree.heads[index]] is not Function.CONJUNCT else None
    return Slot.DISCOURSE if upos == "INTJ" and tree.functions[index] is Function.OTHER else None


def _is_negative(tree: Tree, index: int) -> bool:
    return (
        "=Neg" in tree.sentence.features[index]
        or "negation" in tree.get_cues(index)
        or tree.syntax.scheme.get_role_hint(tree.sentence.relations[index]) == "AM-NEG"
    )


_FIXED_SLOTS: dict[Function, Slot | None] = {
    Function.SUBJECT: Slot.SUBJECT,
    Function.PASSIVE_SUBJECT: Slot.SUBJECT,
    Function.AGENT: Slot.AGENT,
    Function.PUNCTUATION: None,
}
_SLOT_RULES: dict[Function, Callable[[Tree, int], Slot | None]] = {
    Function.OBJECT: _find_object_slot,
    Function.INDIRECT_OBJECT: _find_indirect_object_slot,
    Function.ADVERBIAL: _find_adjunct_slot,
    Function.MODIFIER: _find_modifier_slot,
    Function.POSSESSOR: _find_possessor_slot,
    Function.SUBORDINATOR: _find_subordinator_slot,
    Function.EXPLETIVE: _find_expletive_slot,
    Function.DISCOURSE: _find_discourse_slot,
    Function.LIGHT_VERB_CONSTRUCTION: _find_light_verb_slot,
    **dict.fromkeys(AUXILIARIES, _find_auxiliary_slot),
    Function.COMPLEMENT: lambda tree, index: None if is_run_on_complement(tree, index) else Slot.COMPLEMENT,
    Function.ADVERBIAL_CLAUSE: lambda tree, index: None if is_run_on_adjunct(tree, index) else Slot.CLAUSE,
    Function.PARATAXIS: lambda tree, index: Slot.COMPLEMENT if is_quotation(tree, index) else None,
    Function.OPEN_COMPLEMENT: lambda tree, index: (
        Slot.OPEN_COMPLEMENT if find_small_clause_subject(tree, index) is None else None
    ),
    # "She resigned, which surprised us".
    Function.RELATIVE_CLAUSE: lambda tree, index: Slot.CLAUSE if tree.upos_tags[tree.heads[index]] == "VERB" else None,
}
