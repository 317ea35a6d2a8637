"""Convert a UD tree to the style of CoNLL-2009 (LTH), in which function words are heads.

UD has no function tags, so every adverbial is ADV: the result has no TMP, LOC, MNR or DIR.
"""

from dataclasses import replace

from ewt_sources import compute_depth

_UD_RELATIONS = {
    "SBJ": "nsubj csubj expl",
    "OBJ": "obj iobj ccomp",
    "OPRD": "xcomp",
    "ADV": "obl advmod advcl",
    "LGS": "obl:agent",
    "PRT": "compound:prt",
    "NMOD": "det amod nmod nummod compound acl",
    "VOC": "vocative",
    "PRN": "parataxis",
    "P": "punct",
    "COORD": "conj",
    "APPO": "appos",
    "NAME": "flat",
    "ROOT": "root",
}
_LTH_RELATIONS = {ud: lth for lth, relations in _UD_RELATIONS.items() for ud in relations.split()}
_CLAUSE_LEVEL_RELATIONS = set(
    "nsubj csubj expl punct mark cc aux cop discourse vocative parataxis advcl dislocated".split()
)


def convert_to_lth(source):
    """Return a copy of `source` whose prepositions, copulas, auxiliaries, subordinators and conjunctions are heads."""
    converter = _Converter(source)
    for index in sorted(range(len(source)), key=lambda index: compute_depth(source, index)):
        converter.promote_function_words(index)
    return converter.tree


class _Converter:
    def __init__(self, source):
        self.source = source
        self.base_relations = [token.relation.partition(":")[0] for token in source]
        self.tree = [replace(token, relation=self._map_relation(index)) for index, token in enumerate(source)]

    def _map_relation(self, index):
        token, base_relation = self.source[index], self.base_relations[index]
        if base_relation == "advmod" and self.source[token.head].upos in ("ADJ", "ADV"):
            return "AMOD"
        return _LTH_RELATIONS.get(token.relation) or _LTH_RELATIONS.get(base_relation, "DEP")

    def promote_function_words(self, content):
        """Make each function word of the token `content` the head of its phrase, innermost first."""
        source, tree, top = self.source, self.tree, content
        children = [index for index, token in enumerate(source) if token.head == content]

        def find_children(base_relation):
            return [child for child in reversed(children) if self.base_relations[child] == base_relation]

        def list_attached(head):
            return [child for child in children if tree[child].head == head]

        for case in find_children("case"):
            if source[case].xpos == "POS":
                tree[case].relation = "SUFFIX"
            else:
                top = self._promote(case, top, "PMOD", [])
        for copula in find_children("cop")[:1]:
            moved = [child for child in list_attached(content) if self._attaches_to_copula(child, copula)]
            top = self._promote(copula, top, "PRD", moved)
            for child in moved:
                if tree[child].relation == "AMOD":
                    tree[child].relation = "ADV"
        for auxiliary in find_children("aux"):
            moved = [child for child in list_attached(top) if self._attaches_to_auxiliary(child, top)]
            top = self._promote(auxiliary, top, "VC", moved)
        for marker in find_children("mark"):
            is_gerund = source[content].xpos == "VBG" and top == content
            relation = "IM" if source[marker].xpos == "TO" else "PMOD" if is_gerund else "SUB"
            top = self._promote(marker, top, relation, [child for child in list_attached(top) if child < marker])
        if self.base_relations[content] == "conj":
            for conjunction in find_children("cc")[-1:]:
                self._promote(conjunction, top, "CONJ", [child for child in list_attached(top) if child < conjunction])

    def _promote(self, new_head, old_head, relation, moved_children):
        """Give `new_head` the attachment of `old_head`, and attach `old_head` and `moved_children` to it."""
        tree = self.tree
        attachment = tree[old_head].head, tree[old_head].relation
        for index in (old_head, *moved_children):
            tree[index].head = new_head
        tree[old_head].relation = relation
        tree[new_head].head, tree[new_head].relation = attachment
        return new_head

    def _attaches_to_copula(self, index, copula):
        token = self.source[index]
        match self.base_relations[index]:
            case "obl":
                return self.source[token.head].upos != "ADJ"
            case "advmod":
                return index < copula or token.lemma == "not"
            case "conj":
                return self._has_child(index, ("nsubj", "cop"))
        return self.base_relations[index] in _CLAUSE_LEVEL_RELATIONS

    def _attaches_to_auxiliary(self, index, verb):
        relation = self.base_relations[index]
        if relation == "conj" and self._has_child(index, ("nsubj", "aux")):
            return True
        return relation != "obj" if index < verb else index > verb and relation in ("punct", "parataxis")

    def _has_child(self, head, relation_prefixes):
        return any(token.head == head and token.relation.startswith(relation_prefixes) for token in self.source)
