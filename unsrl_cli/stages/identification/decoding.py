"""Combining a network's token scores with the rules' links.

`prior` is the log-odds that the rules add to a token that they link, and subtract from any other. The scores that are
passed in are those of at least -`prior`.
"""

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import NOMINAL_TAGS, Function, LinkType
from unsrl_cli.syntax.tree import Tree

MAX_ARGUMENT_DISTANCE = 25  # In tokens from the predicate. Beyond it no pair is scored, and the rules alone decide.
_ADJUNCT_FUNCTIONS = frozenset((Function.ADVERBIAL, Function.ADVERBIAL_CLAUSE, Function.MODIFIER))

TokenScores = dict[int, float]  # The log-odds that a token is an argument of one predicate.


def decode_head_scores(clause: Clause, scores: TokenScores, prior: float) -> set[int]:
    """Return the argument indices, given a network that learned the input scheme's own heads."""
    kept_indices = {index for index in clause.links if index in scores or _is_out_of_range(clause, index)}
    return kept_indices | {index for index, score in scores.items() if score > prior}


def decode_content_scores(clause: Clause, scores: TokenScores, prior: float) -> set[int]:
    """Return the argument indices, given a network that learned content words.

    Schemes and parsers disagree on which word heads a name, a copular clause or a free relative. So a score anywhere
    in a linked phrase supports that link, unless its word heads a trailing adjunct, which may be misattached.
    """
    tree, predicate_index = clause.tree, clause.predicate_index
    link_keys = {link.content_index: key for key, link in clause.links.items()} | {key: key for key in clause.links}
    # Treebanks disagree on whether "when" and "how" are arguments or subordinators.
    selected = {key for index, key in link_keys.items() if _is_out_of_range(clause, index) or tree.is_wh_word(index)}
    # A shared object, as in "buy and sell shares", is too rare in training for the network to judge.
    selected |= {k for k, link in clause.links.items() if k > predicate_index and link.link_type is LinkType.CONJUNCT}
    for index, score in scores.items():
        ancestor = index
        for _ in range(MAX_ARGUMENT_DISTANCE):  # Bounded, so that a deep tree takes linear time.
            if ancestor in link_keys or ancestor in (predicate_index, ROOT):
                break
            ancestor = tree.heads[ancestor]
        if ancestor in link_keys and not (index > ancestor > predicate_index and _is_marked_adjunct(tree, index)):
            selected.add(link_keys[ancestor])
        elif score > prior:
            # A noun before the predicate is mostly a subject or an antecedent, whose preposition is not its own.
            is_bare = index < predicate_index and tree.upos_tags[index] in NOMINAL_TAGS
            selected.add(index if is_bare else tree.function_head_by_content.get(index, index))
    return selected - {predicate_index}


def _is_out_of_range(clause: Clause, index: int) -> bool:
    return abs(index - clause.predicate_index) > MAX_ARGUMENT_DISTANCE


def _is_marked_adjunct(tree: Tree, index: int) -> bool:
    content_index = tree.content_by_function_head.get(index, index)
    return tree.functions[content_index] in _ADJUNCT_FUNCTIONS and bool(tree.find_markers(content_index))
