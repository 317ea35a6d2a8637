"""The lemma under which an argument is counted."""

from unsrl_cli.syntax.functions import AUXILIARIES, Slot
from unsrl_cli.syntax.modality import get_modal_lemma
from unsrl_cli.syntax.slots import find_slot
from unsrl_cli.syntax.tree import Tree


def get_head_lemma(tree: Tree, predicate_index: int, token_index: int) -> str:
    """Return the lemma of the argument's content word: "license" for both "by this License" and "the License"."""
    is_auxiliary = tree.functions[token_index] in AUXILIARIES
    if is_auxiliary and tree.heads[token_index] in (predicate_index, tree.heads[predicate_index]):
        is_modal = find_slot(tree, token_index) is Slot.MODAL
        return get_modal_lemma(tree, token_index) if is_modal else tree.sentence.get_lemma(token_index)
    content_index = tree.content_by_function_head.get(token_index, token_index)
    return tree.sentence.get_lemma(token_index if content_index == predicate_index else content_index)
