"""The syntactic analysis of identified arguments, which every embedder and role model starts from."""

from dataclasses import dataclass

from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import RELATIVE_LINKS, Function, Link, LinkType, Slot
from unsrl_cli.syntax.language import CUES_BY_CASE
from unsrl_cli.syntax.position import find_stranded_prepositions, link_by_position, relink_relative_pronoun
from unsrl_cli.syntax.tree import Tree


@dataclass(slots=True)
class ArgumentSyntax:
    tree: Tree
    clause: Clause
    token_index: int  # The token that bears the role.
    content_index: int  # The phrase's content word: the noun of "in spring".
    slot: Slot
    deep_slot: Slot  # The slot that it would fill in the active voice.
    link_type: LinkType
    marker: str  # Its lower-cased prepositions or subordinators, or else its case, as in "Case=Ine".
    marker_index: int  # The first of those words, or `content_index` if there is none.

    @property
    def predicate_lemma(self) -> str:
        return self.tree.sentence.get_lemma(self.clause.predicate_index)

    @property
    def content_lemma(self) -> str:
        return self.tree.sentence.get_lemma(self.content_index)

    @property
    def relation(self) -> str:
        """The relation to its head, as the input spells it."""
        return self.tree.sentence.relations[self.token_index]

    @property
    def cues(self) -> tuple[str, ...]:
        return self.tree.get_cues(self.content_index)


def analyze_arguments(clause: Clause, token_indices: list[int]) -> list[ArgumentSyntax]:
    """Return the analysis of each of `token_indices`, which must be sorted."""
    tree, links = clause.tree, _resolve_links(clause, token_indices)
    pronoun_index = next(
        (link.content_index for link in links.values() if link.link_type is LinkType.RELATIVE_PRONOUN), None
    )
    arguments = []
    for token_index in token_indices:
        content_index, slot, link_type = links[token_index]
        markers = tree.find_markers(content_index)
        if link_type in RELATIVE_LINKS:  # The antecedent's preposition belongs to the matrix clause.
            markers = [] if pronoun_index is None else tree.find_markers(pronoun_index)
            markers = markers or (find_stranded_prepositions(clause) if slot is Slot.OBLIQUE else [])
        elif slot is Slot.SUBJECT or slot is Slot.OBJECT:
            markers = markers if link_type is LinkType.DIRECT else []
        elif slot is Slot.CLAUSE:
            markers = markers or _find_subordinating_adverb(tree, content_index)
        elif slot is Slot.STRANDED:
            markers = [content_index]
        marker = " ".join([_get_marker_form(tree, index) for index in markers])
        if not marker and slot is Slot.OBLIQUE:
            marker = _find_case(tree, content_index)
        deep_slot, marker_index = _find_deep_slot(clause, slot, marker), markers[0] if markers else content_index
        arguments.append(
            ArgumentSyntax(tree, clause, token_index, content_index, slot, deep_slot, link_type, marker, marker_index)
        )
    return arguments


def _resolve_links(clause: Clause, token_indices: list[int]) -> dict[int, Link]:
    known_links = (
        clause.links if len(token_indices) == 1 and token_indices[0] in clause.links else clause.syntactic_links
    )
    links = {index: known_links[index] for index in token_indices if index in known_links}
    if len(links) < len(token_indices):
        links |= link_by_position(clause, links, [index for index in token_indices if index not in links])
    link_types = {link.link_type for link in links.values()}
    has_antecedent = LinkType.RELATIVE_HEAD in link_types or LinkType.POSITIONAL in link_types
    if LinkType.RELATIVE_PRONOUN in link_types and not has_antecedent:
        for index, link in links.items():
            if link.link_type is LinkType.RELATIVE_PRONOUN:
                links[index] = link._replace(link_type=LinkType.DIRECT)
    if clause.tree.syntax.has_unreliable_parses is not False:
        links |= relink_relative_pronoun(clause, links)
    return links


def _find_deep_slot(clause: Clause, slot: Slot, marker: str) -> Slot:
    if clause.is_passive and slot is Slot.SUBJECT:
        return Slot.OBJECT
    is_by_phrase = clause.is_passive and slot is Slot.OBLIQUE and marker in clause.tree.word_lists["agent-markers"]
    return Slot.SUBJECT if slot is Slot.AGENT or is_by_phrase else slot


def _find_subordinating_adverb(tree: Tree, head: int) -> list[int]:
    """Return the adverb that introduces the clause, as "when" does, in a list of at most one."""
    first = next((child for child in tree.children[head] if tree.functions[child] is not Function.PUNCTUATION), head)
    can_subordinate = tree.is_wh_word(first) or not tree.language.is_english
    return [first] if first < head and tree.upos_tags[first] in ("ADV", "SCONJ") and can_subordinate else []


def _get_marker_form(tree: Tree, index: int) -> str:
    """Return the marker's form or, outside English, the listed word of its fixed expression: "a pesar de"."""
    if not tree.language.is_english:
        for child in tree.children[index]:
            if tree.functions[child] is Function.FIXED:
                form = tree.get_form(child)
                cues = tree.language.cues_by_word.get(form, ())
                if form in tree.word_lists["agent-markers"] or any(cue.endswith("-marker") for cue in cues):
                    return form
                break
    return tree.get_form(index)


def _find_case(tree: Tree, index: int) -> str:
    """Return the token's oblique case or, in Korean, the listed postposition that is suffixed to its lemma."""
    for feature in tree.sentence.features[index].split("|"):
        if feature in CUES_BY_CASE:
            return feature
    form = tree.get_form(index)
    suffix = form.removeprefix(tree.sentence.get_lemma(index))
    return suffix if "가" <= suffix[:1] <= "힣" and suffix != form and suffix in tree.language.cues_by_word else ""
