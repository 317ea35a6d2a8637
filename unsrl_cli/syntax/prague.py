"""Converting Prague trees, where prepositions and conjunctions are heads but their dependents bear the function."""

from unsrl_cli.core.sentence import ROOT, Sentence
from unsrl_cli.syntax.functions import Function

_MARKER_RELATIONS = frozenset(("auxp", "auxc"))
_NON_CONTENT_RELATIONS = _MARKER_RELATIONS | {"auxx", "auxg", "auxk", "auxy", "auxz", "auxv", "coord", "apos"}
_MEMBER_FUNCTIONS = {"coord": Function.CONJUNCT, "apos": Function.OTHER}
_MEMBER_SUFFIXES = frozenset(("m", "co", "ap"))


def convert_prague_heads(sentence: Sentence) -> tuple[list[int], dict[int, Function]]:
    """Return content-word heads, and the function of each member of a coordination or apposition but the first."""
    labels = [relation.lower().split("_") for relation in sentence.relations]
    is_member = [not _MEMBER_SUFFIXES.isdisjoint(label[1:]) for label in labels]
    heads, member_functions = sentence.heads.copy(), dict[int, Function]()
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]  # `children[ROOT]` is the last.
    for index, head in enumerate(heads):
        children[head].append(index)
    breadth_first_order = children[ROOT].copy()
    for index in breadth_first_order:
        breadth_first_order += children[index]
    promoted: dict[int, int] = {}  # The token that replaces each function word as the head of its phrase.
    for index in reversed(breadth_first_order):
        relation = labels[index][0]
        if relation not in _MARKER_RELATIONS and relation not in _MEMBER_FUNCTIONS:
            continue
        dependents = [promoted.get(child, child) for child in children[index]]
        members = [child for child in dependents if labels[child][0] not in _NON_CONTENT_RELATIONS]
        if relation in _MEMBER_FUNCTIONS:  # An unmarked child is shared by the members.
            marked = [child for child in dependents if is_member[child]]
            members = marked or [child for child in members if labels[child][0] == labels[members[-1]][0]]
            member_functions |= dict.fromkeys(members[1:], _MEMBER_FUNCTIONS[relation])
        if not members:
            continue
        promoted[index] = first = members[0]
        for child in dependents:
            heads[child] = first
        heads[first] = heads[index]
        if relation in _MEMBER_FUNCTIONS:
            heads[index], is_member[first] = members[-1], is_member[index]
        else:
            heads[index], is_member[first] = first, is_member[first] or is_member[index]
    return heads, member_functions
