"""Predicate selection: the first stage, which turns a tree into frames."""

from unsrl_cli.stages.batch import Frame
from unsrl_cli.syntax.predicates import find_copulas, find_predicates, is_verbal_predicate
from unsrl_cli.syntax.tree import Tree


def select_predicates(tree: Tree, marked_indices: list[int] | None, includes_copulas: bool) -> list[Frame]:
    """Set `tree.predicate_indices` to `marked_indices`, or to the main verbs if it is None.

    Return a frame for each predicate that is to be labelled: the verbal ones.
    """
    indices = find_predicates(tree) if marked_indices is None else marked_indices
    tree.predicate_indices = sorted({*indices, *find_copulas(tree)}) if includes_copulas else indices
    return [Frame(tree, index) for index in tree.predicate_indices if is_verbal_predicate(tree, index)]
