"""The head nouns of relative clauses, with or without a relative pronoun."""

from unsrl_cli.core.sentence import ROOT, VERBAL_TAGS
from unsrl_cli.syntax.functions import NOMINAL_TAGS, SUBJECTS, Function
from unsrl_cli.syntax.tree import Tree

ADVERBIAL_NOUN_CUES = frozenset(("time", "place", "way", "reason"))
_EMBEDDING_FUNCTIONS = frozenset((Function.OPEN_COMPLEMENT, Function.COMPLEMENT))
_GAP_FUNCTIONS = _EMBEDDING_FUNCTIONS | {Function.RELATIVE_CLAUSE, Function.MODIFIER}
_MAX_EXTRACTION_DEPTH = 6


def modifies_noun(tree: Tree, verb_index: int) -> bool:
    function, head = tree.functions[verb_index], tree.heads[verb_index]
    if head == ROOT or function is not Function.MODIFIER:
        return head != ROOT and function is Function.RELATIVE_CLAUSE and tree.upos_tags[head] != "VERB"
    if tree.upos_tags[head] not in NOMINAL_TAGS:
        return False
    # In a scheme with no relative-clause label, a colon marks a quoted or juxtaposed sentence.
    left_children = [child for child in tree.children[verb_index] if child < verb_index]
    follows_colon = any(tree.get_form(child) == ":" for child in left_children)
    return not follows_colon or not tree.is_finite(verb_index) or any(map(tree.is_wh_word, left_children))


def is_adverbial_noun(tree: Tree, index: int) -> bool:
    return not ADVERBIAL_NOUN_CUES.isdisjoint(tree.get_cues(index))


def has_fronted_wh_phrase(tree: Tree, verb_index: int) -> bool:
    """Return True if a wh-word precedes the verb, alone or inside a phrase: "whose dog", "some of which"."""
    for child in tree.children[verb_index]:
        if child > verb_index:
            break
        if tree.is_wh_word(child):
            return True
        if tree.upos_tags[child] not in VERBAL_TAGS and any(map(tree.is_wh_word, tree.children[child])):
            return True
    return False


def find_antecedent(tree: Tree, pronoun_index: int) -> int | None:
    """Return the antecedent of a relative pronoun, or None if the token is not one."""
    clause_head = tree.heads[pronoun_index]
    if clause_head < pronoun_index or not tree.is_wh_word(pronoun_index):
        return None
    for _ in range(_MAX_EXTRACTION_DEPTH):
        head = tree.heads[clause_head]
        if modifies_noun(tree, clause_head):
            return head if head < pronoun_index else None
        if head == ROOT or (head < pronoun_index and tree.functions[clause_head] is not Function.CONJUNCT):
            break
        clause_head = head
    return None


def find_gap_filler(tree: Tree, verb_index: int) -> int | None:
    """Return the noun that fills a gap in a clause with no relative pronoun: "the book I think she wrote"."""
    if tree.functions[verb_index] not in _GAP_FUNCTIONS:
        return None
    embedded = tree.find_last_child(verb_index, _EMBEDDING_FUNCTIONS)
    if embedded is not None and tree.upos_tags[embedded] in VERBAL_TAGS and _has_gap(tree, embedded):
        return None
    clause_head = verb_index
    for _ in range(_MAX_EXTRACTION_DEPTH):
        if tree.functions[clause_head] not in _EMBEDDING_FUNCTIONS or tree.heads[clause_head] == ROOT:
            break
        if has_fronted_wh_phrase(tree, clause_head) or (clause_head == verb_index and not _has_gap(tree, verb_index)):
            return None
        clause_head = tree.heads[clause_head]
    if not modifies_noun(tree, clause_head) or has_fronted_wh_phrase(tree, clause_head):
        return None
    return tree.heads[clause_head] if _is_gap_relative(tree, clause_head, verb_index) else None


def is_prenominal_relative(tree: Tree, verb_index: int) -> bool:
    """Return True for a clause before its noun, as in Japanese, unless the noun ("fact") only nominalizes it."""
    noun_index = tree.heads[verb_index]
    return noun_index > verb_index and not tree.language.is_english and "abstract" not in tree.get_cues(noun_index)


def _has_gap(tree: Tree, verb_index: int) -> bool:
    if not tree.has_child(verb_index, (Function.OBJECT,)) or has_fronted_wh_phrase(tree, verb_index):
        return True
    return tree.is_finite(verb_index) and not tree.has_child(verb_index, SUBJECTS)


def _is_gap_relative(tree: Tree, clause_head: int, verb_index: int) -> bool:
    """Distinguish a relative clause from a noun's complement: "nothing to do" from "a chance to speak"."""
    noun_index = tree.heads[clause_head]
    if noun_index > clause_head:
        return is_prenominal_relative(tree, clause_head)
    if tree.functions[clause_head] is Function.RELATIVE_CLAUSE:
        return True
    markers = tree.find_markers(clause_head)
    if not markers:
        return tree.has_child(clause_head, SUBJECTS)
    if tree.sentence.tags[markers[-1]] != "TO":
        return False
    has_stranded_preposition = any(tree.upos_tags[child] == "ADP" for child in tree.children[verb_index][-1:])
    return tree.upos_tags[noun_index] != "NOUN" or bool(tree.get_cues(noun_index)) or has_stranded_preposition
