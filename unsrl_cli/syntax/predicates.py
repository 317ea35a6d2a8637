"""Finding the verbs that take arguments."""

from unsrl_cli.core.sentence import VERBAL_TAGS
from unsrl_cli.syntax.functions import AUXILIARIES, MARKERS, Function, Slot
from unsrl_cli.syntax.slots import find_slot
from unsrl_cli.syntax.tree import Tree
from unsrl_cli.syntax.voice import PASSIVE_FUNCTIONS

_NON_CLAUSAL_FUNCTIONS = (
    AUXILIARIES | MARKERS | {Function.FIXED, Function.PUNCTUATION, Function.LIGHT_VERB_CONSTRUCTION}
)
_DEVERBAL_TAGS = frozenset(("ADJ", "NOUN"))
_VERBAL_DEPENDENTS = PASSIVE_FUNCTIONS | {Function.LIGHT_VERB_CONSTRUCTION}
_VERB_PHRASE_SLOTS = frozenset((Slot.OBJECT, Slot.COMPLEMENT, Slot.OPEN_COMPLEMENT, Slot.OBLIQUE))


def find_predicates(tree: Tree) -> list[int]:
    """Return the index of each main verb, and of each participle or verbal noun that heads a clause."""
    return [
        index
        for index, upos in enumerate(tree.upos_tags)
        if (upos in VERBAL_TAGS and _is_main_verb(tree, index))
        or (upos in _DEVERBAL_TAGS and is_deverbal_predicate(tree, index))
    ]


def is_verbal_predicate(tree: Tree, index: int) -> bool:
    """Return True if the rules for a verb's arguments apply to the token."""
    return tree.sentence.is_verb(index) or is_deverbal_predicate(tree, index)


def is_deverbal_predicate(tree: Tree, index: int) -> bool:
    """Return True for a token tagged as a noun or an adjective that has a verb's dependents."""
    if tree.upos_tags[index] not in _DEVERBAL_TAGS or not tree.children[index]:
        return False
    functions = {tree.functions[child] for child in tree.children[index]}
    if not functions.isdisjoint(_VERBAL_DEPENDENTS):
        return True
    if tree.language.is_english:  # Otherwise "it is worth ten dollars".
        return Function.OBJECT in functions and Function.SUBJECT in functions and Function.COPULA not in functions
    is_participle = "VerbForm=Part" in tree.sentence.features[index] and Function.COPULA not in functions
    return Function.OBJECT in functions or (is_participle and Function.ADVERBIAL in functions)


def find_copulas(tree: Tree) -> list[int]:
    return [
        index
        for index, function in enumerate(tree.functions)
        if tree.upos_tags[index] in VERBAL_TAGS
        and (function is Function.COPULA or (function not in AUXILIARIES and is_be(tree, index)))
    ]


def is_be(tree: Tree, index: int) -> bool:
    return tree.is_listed(index, "copulas")


def find_particle(tree: Tree, predicate_index: int) -> str | None:
    """Return the lower-cased particle of a particle verb: "up" for "give up"."""
    index = tree.find_last_child(predicate_index, (Function.PARTICLE,))
    return None if index is None else tree.get_form(index)


def get_verb_key(tree: Tree, predicate_index: int) -> str:
    """Return the lemma, joined to the particle if there is one: "give_up"."""
    lemma, particle = tree.sentence.get_lemma(predicate_index), find_particle(tree, predicate_index)
    return f"{lemma}_{particle}" if particle else lemma


def build_default_sense(tree: Tree, predicate_index: int) -> str:
    """Return the placeholder sense of a predicate that has none."""
    return f"{get_verb_key(tree, predicate_index)}.01"


def _is_main_verb(tree: Tree, index: int) -> bool:
    function = tree.functions[index]
    if function in _NON_CLAUSAL_FUNCTIONS or tree.sentence.tags[index] == "MD" or is_be(tree, index):
        return False
    if tree.upos_tags[index] == "VERB":
        return function is not Function.ADVERBIAL or find_slot(tree, index) is not Slot.NEGATION
    # A token tagged AUX is a main verb if it has a verb phrase of its own: "she does well", but not "she does".
    return any(
        (slot := find_slot(tree, child)) in _VERB_PHRASE_SLOTS or (slot is Slot.ADVERB and child > index)
        for child in tree.children[index]
    )
