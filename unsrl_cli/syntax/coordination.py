"""Dependents that coordinated verbs share, whether conjuncts attach to the first one or form a chain."""

from bisect import bisect_left

from unsrl_cli.core.sentence import ROOT, VERBAL_TAGS
from unsrl_cli.syntax.complements import has_complement
from unsrl_cli.syntax.functions import AUXILIARIES, SUBJECTS, Function, Slot
from unsrl_cli.syntax.slots import find_slot
from unsrl_cli.syntax.tree import Tree

_MODIFIER_SLOTS = frozenset((Slot.ADVERB, Slot.OBLIQUE, Slot.CLAUSE, Slot.DISCOURSE, Slot.NEGATION, Slot.MODAL))
_SEPARATORS = frozenset((Function.PUNCTUATION, Function.COORDINATOR))
_MAX_CONJUNCT_COUNT = 8  # Conjuncts searched in each direction. It bounds the time per verb in a long list.
_MAX_COORDINATOR_DISTANCE = 20  # In tokens.


def find_previous_conjunct(tree: Tree, index: int) -> int | None:
    head = tree.heads[index]
    if head == ROOT or tree.functions[index] is not Function.CONJUNCT:
        return None
    siblings = tree.children[head]
    position = bisect_left(siblings, index)
    for sibling in reversed(siblings[max(0, position - _MAX_CONJUNCT_COUNT) : position]):
        if sibling > head and tree.functions[sibling] is Function.CONJUNCT and tree.upos_tags[sibling] in VERBAL_TAGS:
            return sibling
    return head


def find_shared_dependents(tree: Tree, verb_index: int) -> list[tuple[int, Slot]]:
    """Return the index and slot of each dependent of another conjunct that the verb shares, except the subject."""
    if tree.functions[verb_index] is not Function.CONJUNCT:
        return _find_shared_complements(tree, verb_index) if tree.has_child(verb_index, (Function.CONJUNCT,)) else []
    shared = _find_shared_complements(tree, verb_index)
    return shared if tree.has_child(verb_index, SUBJECTS) else shared + _find_shared_modifiers(tree, verb_index)


def _find_shared_modifiers(tree: Tree, verb_index: int) -> list[tuple[int, Slot]]:
    """Find the modifiers before an earlier conjunct: "yesterday she could not read or write"."""
    tags, shared = tree.sentence.tags, list[tuple[int, Slot]]()
    shares_auxiliaries = not tree.has_child(verb_index, AUXILIARIES)
    coordinator_cues: set[str] = set()
    conjunct = verb_index
    for _ in range(_MAX_CONJUNCT_COUNT):
        previous = find_previous_conjunct(tree, conjunct)
        if previous is None or tree.upos_tags[previous] not in VERBAL_TAGS:
            break
        coordinator_cues.update(_find_coordinator_cues(tree, previous, conjunct))
        conjunct = previous
        subject_index = tree.find_last_child(conjunct, SUBJECTS)
        has_auxiliary = tree.has_child(conjunct, AUXILIARIES)
        shares_auxiliaries = shares_auxiliaries and tags[conjunct] == tags[verb_index]
        if subject_index is None and not has_auxiliary and tree.functions[conjunct] is Function.CONJUNCT:
            continue
        # "Did not stop and wait" and "never drinks or smokes" negate both verbs; "never complained but paid" does not.
        shares_negation = "adversative" not in coordinator_cues and (has_auxiliary or "disjunctive" in coordinator_cues)
        for child in tree.children[conjunct]:
            slot = find_slot(tree, child) if child < conjunct else None
            if slot is Slot.NEGATION and not (shares_negation and shares_auxiliaries):
                continue
            if slot and slot in _MODIFIER_SLOTS and (shares_auxiliaries or child < (subject_index or 0)):
                shared.append((child, slot))
        if subject_index is not None:
            break
        shares_auxiliaries = False
    return shared


def _find_coordinator_cues(tree: Tree, previous_index: int, conjunct_index: int) -> tuple[str, ...]:
    """Return the cues of the coordinator between two conjuncts, or of the next one if a comma joins them."""
    start = max(previous_index + 1, conjunct_index - _MAX_COORDINATOR_DISTANCE)
    for index in range(start, min(len(tree.heads), conjunct_index + _MAX_COORDINATOR_DISTANCE)):
        if tree.functions[index] is Function.COORDINATOR and tree.upos_tags[tree.heads[index]] in VERBAL_TAGS:
            cues = tree.get_cues(index)
            return () if index > conjunct_index and "adversative" in cues else cues
    return ()


def _find_shared_complements(tree: Tree, verb_index: int) -> list[tuple[int, Slot]]:
    """Find the object or complement clause after a run of adjacent verbs: "buy and sell shares"."""
    if has_complement(tree, verb_index):
        return []
    last = verb_index
    for _ in range(_MAX_CONJUNCT_COUNT):
        if (following := _find_adjacent_conjunct(tree, last)) is None:
            break
        last = following
    # UD attaches a shared object to the first conjunct, and the other schemes to the last.
    owners = [tree.heads[verb_index]] if tree.functions[verb_index] is Function.CONJUNCT else []
    if last != verb_index and (tree.syntax.scheme.has_function_heads or "disjunctive" in tree.get_cues(last - 1)):
        owners.append(last)
    for owner in owners:
        child = tree.find_last_child(owner, (Function.OBJECT, Function.COMPLEMENT))
        if child is not None and child > last and tree.upos_tags[owner] in VERBAL_TAGS and owner != ROOT:
            return [(child, slot)] if (slot := find_slot(tree, child)) else []
    return []


def _find_adjacent_conjunct(tree: Tree, verb_index: int) -> int | None:
    """Return the next conjunct if it has the same tag, and only a comma or coordinator precedes it."""
    tags = tree.sentence.tags
    for index in range(verb_index + 1, min(len(tags), verb_index + 4)):
        if tree.functions[index] not in _SEPARATORS:
            is_next = tags[index] == tags[verb_index] and find_previous_conjunct(tree, index) == verb_index
            return index if is_next else None
    return None
