"""Which clausal dependents of a verb are its arguments."""

from unsrl_cli.core.sentence import VERBAL_TAGS
from unsrl_cli.syntax.functions import AUXILIARIES, SUBJECTS, Function
from unsrl_cli.syntax.tree import Tree
from unsrl_cli.syntax.voice import is_passive

_COMPLEMENTS = frozenset((Function.OBJECT, Function.COMPLEMENT, Function.OPEN_COMPLEMENT))
_QUOTATIVE_OPENERS = AUXILIARIES | {Function.PUNCTUATION, Function.EXPLETIVE, Function.INDIRECT_OBJECT}
_SMALL_CLAUSE_SUBJECTS = frozenset((Function.OBJECT, Function.INDIRECT_OBJECT, Function.EXPLETIVE))


def has_complement(tree: Tree, verb_index: int) -> bool:
    return tree.has_child(verb_index, _COMPLEMENTS)


def find_small_clause_subject(tree: Tree, complement_index: int) -> int | None:
    """Return the object that forms one argument with an open complement: "let me know", "find it odd"."""
    verb_index = tree.heads[complement_index]
    subject_index = tree.find_last_child(verb_index, _SMALL_CLAUSE_SUBJECTS)
    if subject_index is None or subject_index > complement_index or tree.upos_tags[subject_index] in VERBAL_TAGS:
        return None
    if tree.is_listed(verb_index, "small-clause-verbs"):
        return subject_index if subject_index > verb_index else None
    is_bare_verb = tree.upos_tags[complement_index] in VERBAL_TAGS and not tree.find_markers(complement_index)
    is_object = tree.functions[subject_index] is Function.OBJECT
    return subject_index if is_bare_verb and is_object and tree.language.is_english else None


def is_quotation(tree: Tree, clause_index: int) -> bool:
    """Return True if a clause attached by parataxis is the speech that its head reports: "she said: it will hold"."""
    verb_index = tree.heads[clause_index]
    is_reported = clause_index > verb_index and tree.is_listed(verb_index, "reporting-verbs")
    return is_reported and not has_complement(tree, verb_index)


def is_reporting_parenthetical(tree: Tree, verb_index: int) -> bool:
    """Return True if the verb is attached by parataxis to the speech that it reports: "it will hold, she said"."""
    head = tree.heads[verb_index]
    if tree.functions[verb_index] is not Function.PARATAXIS or head < 0 or has_complement(tree, verb_index):
        return False
    subject_index = tree.find_last_child(verb_index, SUBJECTS)
    if subject_index is not None and head < verb_index < subject_index:  # Quotative inversion: "..., cried the cook".
        return all(
            tree.functions[child] in _QUOTATIVE_OPENERS for child in tree.children[verb_index] if child < verb_index
        )
    return tree.is_listed(verb_index, "reporting-verbs") and not is_passive(tree, verb_index)


def is_run_on_complement(tree: Tree, clause_index: int) -> bool:
    """Return True if an English complement clause is the other half of a run-on sentence, which ClearNLP calls `ccomp`.

    A true fronted complement belongs to a reporting verb, or to a verb that ends its clause.
    """
    if not tree.language.is_english:
        return False
    verb_index = tree.heads[clause_index]
    end = clause_index if clause_index > verb_index else len(tree.heads)
    following = {tree.functions[child] for child in tree.children[verb_index] if verb_index < child < end}
    if not following:
        return False
    is_reporting = tree.is_listed(verb_index, "reporting-verbs")
    if clause_index > verb_index:
        is_saturated = Function.PUNCTUATION in following or tree.is_listed(verb_index, "small-clause-verbs")
        return Function.OBJECT in following and is_saturated and not is_reporting
    if is_reporting:
        return not following.isdisjoint(_COMPLEMENTS)
    return not following <= {Function.PUNCTUATION, Function.SUBJECT}


def is_run_on_adjunct(tree: Tree, clause_index: int) -> bool:
    """Return True for a finite English adverbial clause with neither a subordinator nor inversion."""
    if not tree.language.is_english or tree.find_markers(clause_index) or not tree.is_finite(clause_index):
        return False
    subject_index = tree.find_last_child(clause_index, SUBJECTS) or 0
    return not any(
        tree.is_wh_word(child)
        or (child < subject_index and (tree.upos_tags[child] == "ADV" or tree.functions[child] in AUXILIARIES))
        for child in tree.children[clause_index]
    )
