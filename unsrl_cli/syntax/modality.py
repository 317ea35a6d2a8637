"""Whether a predicate is negated, and its modal."""

from typing import NamedTuple

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.coordination import find_shared_dependents
from unsrl_cli.syntax.functions import AUXILIARIES, SUBJECTS, Function, LinkType, Slot
from unsrl_cli.syntax.slots import find_slot, is_auxiliary_use
from unsrl_cli.syntax.subjects import find_subject
from unsrl_cli.syntax.tree import Tree

# English modals whose form is not their lemma. Parsers disagree about these, and some supply no lemma.
_MODAL_LEMMAS = {"wo": "will", "'ll": "will", "ll": "will", "ca": "can", "sha": "shall", "'d": "would", "d": "would"}
_SEMI_MODAL_LEMMAS = {"going": "going to", "gon": "going to", "used": "used to"}
_DEFAULT_SEMI_MODAL_LEMMA = "have to"  # Also for "got to".
_CORE_SLOTS = frozenset((Slot.SUBJECT, Slot.OBJECT, Slot.INDIRECT_OBJECT, Slot.AGENT, Slot.LIGHT_VERB_NOUN))
_MAX_GOVERNOR_COUNT = 4  # "Is going to have to stop and wait" has three. It bounds the time per verb.


class Modality(NamedTuple):
    is_negated: bool
    modal: str | None


def analyze_modality(tree: Tree, predicate_index: int) -> Modality:
    """Return the predicate's polarity and nearest modal, including those of a governing "has to"."""
    is_auxiliary = tree.functions[predicate_index] in AUXILIARIES and tree.heads[predicate_index] != ROOT
    index = tree.heads[predicate_index] if is_auxiliary else predicate_index
    is_negated, modal = False, None
    for _ in range(_MAX_GOVERNOR_COUNT):
        dependents = _list_dependents(tree, index)
        is_negated = is_negated or _is_negated_clause(tree, index, dependents)
        modal = modal or next((get_modal_lemma(tree, i) for i, slot in dependents if slot is Slot.MODAL), None)
        if (governor := _find_modal_governor(tree, index)) is None:
            break
        index, modal = governor, modal or get_modal_lemma(tree, governor)
    return Modality(is_negated, modal)


def get_modal_lemma(tree: Tree, index: int) -> str:
    if not tree.language.is_english:
        return tree.sentence.get_lemma(index)
    form = tree.get_form(index).replace("’", "'")
    if form in tree.word_lists["modal-before-to"]:
        return _SEMI_MODAL_LEMMAS.get(form, _DEFAULT_SEMI_MODAL_LEMMA)
    return _MODAL_LEMMAS.get(form) or (form if form in tree.word_lists["modal"] else tree.sentence.get_lemma(index))


def _list_dependents(tree: Tree, index: int) -> list[tuple[int, Slot | None]]:
    """Return the index and slot of the verb's own dependents, and of those that it shares with a conjunct."""
    dependents = [(child, find_slot(tree, child)) for child in tree.children[index]]
    dependents += find_shared_dependents(tree, index)
    if tree.functions[index] is Function.CONJUNCT and (subject := find_subject(tree, index)):
        first_subject = find_subject(tree, tree.heads[index])
        if subject[1] is LinkType.CONJUNCT and first_subject and first_subject[1] is LinkType.DIRECT:
            dependents.append((subject[0], Slot.SUBJECT))
    return dependents


def _find_modal_governor(tree: Tree, index: int) -> int | None:
    """Return the modal that heads the verb, as "has" and "ought" do in "has to leave" and "ought to leave"."""
    is_bare_conjunct = tree.functions[index] is Function.CONJUNCT and not tree.has_child(index, SUBJECTS)
    if is_bare_conjunct and tree.heads[index] != ROOT and tree.is_infinitive(index):
        index = tree.heads[index]
    head = tree.heads[index]
    if head == ROOT or tree.functions[index] is not Function.OPEN_COMPLEMENT:
        return None
    return head if is_auxiliary_use(tree, head) or tree.sentence.tags[head] == "MD" else None


def _is_negated_clause(tree: Tree, index: int, dependents: list[tuple[int, Slot | None]]) -> bool:
    if "Polarity=Neg" in tree.sentence.features[index] or _has_negative_coordinator(tree, index):
        return True
    return any(
        _is_negative_phrase(tree, child) if slot in _CORE_SLOTS else not _is_not_only(tree, child)
        for child, slot in dependents
        if slot is Slot.NEGATION or slot in _CORE_SLOTS
    )


def _is_not_only(tree: Tree, index: int) -> bool:
    return index + 1 < len(tree.heads) and tree.get_form(index + 1) in tree.word_lists["exclusive-adverbs"]


def _is_negative_phrase(tree: Tree, head: int) -> bool:
    """Return True for "nobody", "no senator" and "neither A nor B", but not "nothing but A" or "no more than 5"."""
    for index in (head, *(child for child in tree.children[head] if child < head)):
        if tree.get_form(index) in tree.word_lists["negative-quantifiers"]:
            return not any(_is_exceptive(tree, other) for other in range(index + 1, min(index + 3, len(tree.heads))))
        if "PronType=Neg" in tree.sentence.features[index]:
            return True
    return False


def _is_exceptive(tree: Tree, index: int) -> bool:
    is_listed = tree.get_form(index) in tree.word_lists["exceptives"]
    return is_listed and not tree.sentence.is_verb(tree.heads[index])  # Not "bought nothing but sold much".


def _has_negative_coordinator(tree: Tree, index: int) -> bool:
    """Return True if "neither" or "nor" introduces the verb. Some schemes attach "nor" to the previous conjunct."""
    coordinators, head = tree.word_lists["negative-coordinators"], tree.heads[index]
    candidates = [child for child in tree.children[index] if child < index]
    if tree.functions[index] is Function.CONJUNCT and head != ROOT:
        candidates += (sibling for sibling in tree.children[head] if head < sibling < index)
    return any(tree.get_form(candidate) in coordinators for candidate in candidates)
