"""The voice of a verb."""

from unsrl_cli.syntax.functions import AUXILIARIES, SUBJECTS, Function
from unsrl_cli.syntax.tree import Tree

PASSIVE_FUNCTIONS = frozenset((Function.PASSIVE_AUXILIARY, Function.PASSIVE_SUBJECT, Function.AGENT))


def is_passive(tree: Tree, verb_index: int) -> bool:
    """Decide by relations first, then by the `Voice` feature, and last by the verb's form and auxiliary."""
    if tree.has_child(verb_index, PASSIVE_FUNCTIONS):
        return True
    features = tree.sentence.features
    if "Voice=" in features[verb_index]:
        return "Pass" in features[verb_index]
    if not tree.is_past_participle(verb_index):
        return not tree.language.is_english and _has_passive_suffix(tree, verb_index)
    auxiliary = tree.find_last_child(verb_index, AUXILIARIES)
    if auxiliary is None and tree.functions[verb_index] is Function.CONJUNCT:
        auxiliary = tree.find_last_child(tree.heads[verb_index], AUXILIARIES)
    if auxiliary is not None:
        is_listed = tree.get_form(auxiliary) in tree.word_lists["passive-auxiliaries"]
        return is_listed or tree.functions[auxiliary] is not Function.AUXILIARY
    # A bare participle with both a subject and an object is a perfect with "have" elided.
    return not (tree.has_child(verb_index, (Function.OBJECT,)) and tree.has_child(verb_index, SUBJECTS))


def _has_passive_suffix(tree: Tree, verb_index: int) -> bool:
    """Return True if a following auxiliary (Japanese) or light verb (Turkish) marks the passive."""
    return any(
        "Voice=Pass" in tree.sentence.features[child] or tree.is_listed(child, "passive-auxiliaries")
        for child in tree.children[verb_index]
        if child > verb_index and tree.functions[child] in (Function.AUXILIARY, Function.LIGHT_VERB_CONSTRUCTION)
    )
