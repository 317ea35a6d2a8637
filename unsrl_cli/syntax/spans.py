"""The token span of an argument, derived from its head."""

from collections.abc import Collection

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.complements import find_small_clause_subject
from unsrl_cli.syntax.functions import AUXILIARIES, MARKERS, SUBJECTS, Function
from unsrl_cli.syntax.slots import is_floating_quantifier
from unsrl_cli.syntax.tree import Tree

_MATRIX_CLAUSE_FUNCTIONS = MARKERS | AUXILIARIES | SUBJECTS
_FRONTED_MATRIX_FUNCTIONS = frozenset(
    (Function.COORDINATOR, Function.ADVERBIAL, Function.ADVERBIAL_CLAUSE, Function.DISCOURSE)
)
_CLOSING_BRACKETS = {"(": ")", "[": "]", "“": "”", "``": "''", '"': '"', "-LRB-": "-RRB-"}
_CLOSING_BRACKETS |= {"„": "“", "«": "»", "「": "」", "『": "』", "（": "）"}


def find_span(tree: Tree, predicate_index: int, argument_indices: Collection[int], token_index: int) -> tuple[int, int]:
    """Return the first and last index of the argument at `token_index`.

    The span is contiguous, and excludes the predicate and the other `argument_indices`.
    """
    if token_index in tree.predicate_indices and _is_light_verb_noun(
        tree, predicate_index, argument_indices, token_index
    ):
        return token_index, token_index
    phrase = _collect_phrase_tokens(tree, predicate_index, argument_indices, token_index)
    first = last = token_index
    while first - 1 in phrase:
        first -= 1
    while last + 1 in phrase:
        last += 1
    forms = tree.sentence.forms
    while first < token_index and _is_trimmable_token(tree, first):
        if _CLOSING_BRACKETS.get(forms[first]) in forms[first + 1 : last]:
            break
        first += 1
    while last > token_index and _is_trimmable_token(tree, last):
        if sum(_CLOSING_BRACKETS.get(form) == forms[last] for form in forms[first:last]) % 2:
            break
        last -= 1
    return first, last


def _is_light_verb_noun(tree: Tree, predicate_index: int, argument_indices: Collection[int], token_index: int) -> bool:
    """Return True for a light verb's only argument, a noun predicate whose modifiers belong to its own frame."""
    is_only_noun = len(argument_indices) == 1 and tree.upos_tags[token_index] == "NOUN"
    return is_only_noun and tree.is_listed(predicate_index, "light-verbs")


def _is_trimmable_token(tree: Tree, index: int) -> bool:
    return tree.functions[index] in (Function.PUNCTUATION, Function.COORDINATOR)


def _collect_phrase_tokens(
    tree: Tree, predicate_index: int, argument_indices: Collection[int], token_index: int
) -> set[int]:
    predicate_path = set()
    ancestor = predicate_index
    while ancestor != ROOT:
        predicate_path.add(ancestor)
        ancestor = tree.heads[ancestor]
    head = tree.content_by_function_head.get(token_index, token_index)
    is_modal = tree.functions[token_index] in AUXILIARIES and tree.sentence.tags[token_index] == "MD"
    if is_modal or head in predicate_path:
        head = token_index
    is_modified_noun = head in predicate_path and tree.functions[predicate_index] is not Function.PARATAXIS
    phrase, stack = (
        {token_index},
        [head, *(_find_detached_parts(tree, head, argument_indices) if tree.heads[head] == predicate_index else ())],
    )
    while stack:
        phrase.add(parent := stack.pop())
        for child in tree.children[parent]:
            is_argument = child != token_index and tree.function_head_by_content.get(child, child) in argument_indices
            is_excluded = parent == head and is_modified_noun and _is_outside_noun_phrase(tree, predicate_index, child)
            if not (child in predicate_path or is_argument or is_excluded):
                stack.append(child)
    return phrase


def _is_outside_noun_phrase(tree: Tree, predicate_index: int, index: int) -> bool:
    """Return True if a dependent of the noun that the predicate modifies is no part of the predicate's argument."""
    function, noun_index = tree.functions[index], tree.heads[index]
    if tree.functions[predicate_index] is Function.COPULA:  # The noun is the copula's complement.
        return function in _MATRIX_CLAUSE_FUNCTIONS and function is not Function.PREPOSITION
    if function in _MATRIX_CLAUSE_FUNCTIONS:
        return True
    if index < noun_index:
        return function in _FRONTED_MATRIX_FUNCTIONS
    # A prenominal participle modifies only the noun: "sealed envelopes with a note".
    return predicate_index < noun_index and function is not Function.FIXED


def _find_detached_parts(tree: Tree, head: int, argument_indices: Collection[int]) -> list[int]:
    """Return the siblings that belong to the phrase: a small clause's predicate, or a floating quantifier."""
    is_subject = tree.functions[head] in SUBJECTS
    return [
        sibling
        for sibling in tree.children[tree.heads[head]]
        if tree.function_head_by_content.get(sibling, sibling) not in argument_indices
        and (
            is_floating_quantifier(tree, sibling)
            if is_subject
            else tree.functions[sibling] is Function.OPEN_COMPLEMENT
            and find_small_clause_subject(tree, sibling) == head
        )
    ]
