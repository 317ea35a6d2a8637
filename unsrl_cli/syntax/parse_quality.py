"""Estimating parser quality without gold trees, from the rate of ungrammatical clause structures."""

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.functions import Function
from unsrl_cli.syntax.tree import SyntaxConfiguration, Tree

# Errors per verb. Treebanks have about 0.003, neural parsers 0.01 to 0.02, and MaltParser 0.06.
_MAX_RELIABLE_ERROR_RATE, _MIN_UNRELIABLE_ERROR_RATE = 0.007, 0.025
_MIN_VERB_COUNT = 500
_SMALL_SAMPLE_VERB_COUNT = 100  # In fewer, one error is likelier to come from a weak parser than from a treebank.


def has_high_parse_error_rate(trees: list[Tree]) -> bool | None:
    """Return None if the rate is inconclusive, or low but over fewer than `_MIN_VERB_COUNT` verbs."""
    # The thresholds do not fit other languages' own schemes: a Prague tree has a second root for its final period.
    trees = [tree for tree in trees if tree.syntax.scheme.may_be_english]
    verbs = [(tree, index) for tree in trees for index, upos in enumerate(tree.upos_tags) if upos == "VERB"]
    error_count = sum(_is_malformed_clause(tree, index) for tree, index in verbs)
    error_count += sum(map(_is_fragmented, trees))
    error_rate = error_count / max(len(verbs), 1)
    if error_rate >= _MIN_UNRELIABLE_ERROR_RATE or (error_count and len(verbs) < _SMALL_SAMPLE_VERB_COUNT):
        return True
    return None if len(verbs) < _MIN_VERB_COUNT or error_rate > _MAX_RELIABLE_ERROR_RATE else False


def is_error_prone(syntax: SyntaxConfiguration) -> bool:
    """Return True for a weak parser's trees, and for spaCy's, whose errors are mostly well-formed and go undetected."""
    return bool(syntax.has_unreliable_parses) or syntax.scheme.name == "clearnlp"


def _is_fragmented(tree: Tree) -> bool:
    """Return True for several roots, or for an English clause that has a coordinator but is attached by parataxis."""
    if sum(tree.upos_tags[index] != "PUNCT" for index in tree.children[ROOT]) > 1:
        return True
    return tree.language.is_english and any(
        function is Function.PARATAXIS and tree.has_child(index, (Function.COORDINATOR,))
        for index, function in enumerate(tree.functions)
    )


def _is_malformed_clause(tree: Tree, verb_index: int) -> bool:
    children, function = tree.children[verb_index], tree.functions[verb_index]
    subjects = [child for child in children if tree.functions[child] in (Function.SUBJECT, Function.PASSIVE_SUBJECT)]
    if len(subjects) > 1:
        # A scheme with no label for expletives has two subjects in "there is a hitch" and "it seems that she left".
        return tree.upos_tags[subjects[0]] != "PRON" or subjects[1] < verb_index
    if not tree.language.is_english or tree.syntax.scheme.has_function_heads:
        return False
    if subjects and tree.has_child(subjects[0], (Function.PREPOSITION,)):
        return True
    if sum(tree.functions[child] is Function.OBJECT for child in children) > 1:
        return True
    if function is Function.ADVERBIAL_CLAUSE:
        is_unmarked = not tree.find_markers(verb_index) and not any(map(tree.is_wh_word, children))
        return is_unmarked and tree.is_finite(verb_index)
    return function is Function.OPEN_COMPLEMENT and (bool(subjects) or tree.is_finite(verb_index))
