"""Slots inferred from word order, for arguments that the tree does not link, usually because of a parse error."""

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import NOMINAL_TAGS, SUBJECTS, Link, LinkType, Slot
from unsrl_cli.syntax.relative_clauses import is_adverbial_noun
from unsrl_cli.syntax.slots import find_adverbial_slot, find_slot

_MAX_ANCESTOR_DEPTH = 4


def link_by_position(clause: Clause, known_links: dict[int, Link], token_indices: list[int]) -> dict[int, Link]:
    """Return a link for each of `token_indices`, preferring slots that `known_links` leaves unfilled."""
    tree, predicate_index = clause.tree, clause.predicate_index
    filled_slots = {link.slot for link in known_links.values()}
    links = {}
    for index in sorted(token_indices, key=lambda index: abs(index - predicate_index)):
        content_index = tree.content_by_function_head.get(index, index)
        if tree.sentence.tags[index] == "MD" or content_index == clause.head_index:
            content_index = index
        slot = _infer_slot(clause, content_index, filled_slots)
        is_wh_pronoun = tree.is_wh_word(content_index) and tree.upos_tags[content_index] in NOMINAL_TAGS
        if is_wh_pronoun and min(token_indices) < index < predicate_index:
            links[index] = Link(content_index, slot, LinkType.RELATIVE_PRONOUN)
        else:
            links[index] = Link(content_index, slot, LinkType.POSITIONAL)
            filled_slots.add(slot)
    return links


def _infer_slot(clause: Clause, index: int, filled_slots: set[Slot]) -> Slot:
    tree, upos = clause.tree, clause.tree.upos_tags[index]
    if tree.sentence.tags[index] == "MD":
        return Slot.MODAL
    if upos in ("INTJ", "CCONJ") or find_slot(tree, index) is Slot.DISCOURSE:
        return Slot.DISCOURSE
    slot, markers, cues = find_adverbial_slot(tree, index), tree.find_markers(index), tree.get_cues(index)
    has_subject = Slot.SUBJECT in filled_slots
    has_object = clause.is_passive or bool(filled_slots & {Slot.OBJECT, Slot.COMPLEMENT})
    if index < clause.predicate_index and upos in NOMINAL_TAGS:
        # The preposition of a noun that dominates the predicate belongs to the matrix clause.
        if markers and has_subject and not _dominates_clause(clause, index):
            return Slot.OBLIQUE
        if not has_subject and "time" not in cues:
            return Slot.SUBJECT
        return Slot.OBLIQUE if has_object or is_adverbial_noun(tree, index) else Slot.OBJECT
    if index < clause.predicate_index:
        return Slot.SUBJECT if tree.functions[index] in SUBJECTS and not has_subject else slot
    if slot is Slot.CLAUSE:
        marker_forms = set(map(tree.get_form, markers)) - {"to", "that"}
        if any(map(tree.language.cues_by_word.get, marker_forms)) or (has_object and not clause.is_passive):
            return slot
        return Slot.COMPLEMENT if tree.is_finite(index) else Slot.OPEN_COMPLEMENT
    if slot is Slot.OBLIQUE and not markers and "time" not in cues:
        return Slot.OBJECT
    return Slot.OPEN_COMPLEMENT if slot is Slot.ADVERB and upos == "ADJ" else slot


def _dominates_clause(clause: Clause, index: int) -> bool:
    ancestor = clause.head_index
    for _ in range(_MAX_ANCESTOR_DEPTH):
        ancestor = clause.tree.heads[ancestor] if ancestor != ROOT else ROOT
        if ancestor == index:
            return True
    return False


def relink_relative_pronoun(clause: Clause, links: dict[int, Link]) -> dict[int, Link]:
    """Return replacement links for a relative pronoun and its antecedent, if the tree misses the relative clause."""
    tree = clause.tree
    if any(link.link_type is LinkType.RELATIVE_HEAD for link in links.values()):
        return {}
    for index, (content_index, slot, _) in sorted(links.items(), reverse=True):
        if index < clause.predicate_index and tree.is_wh_word(content_index):
            pronoun_link = {index: Link(content_index, slot, LinkType.RELATIVE_PRONOUN)}
            nouns = [i for i, link in links.items() if i < index and tree.upos_tags[link.content_index] in NOMINAL_TAGS]
            if nouns:
                return pronoun_link | {max(nouns): Link(links[max(nouns)].content_index, slot, LinkType.RELATIVE_HEAD)}
            preceding = [t for t in tree.upos_tags[max(0, index - 3) : index] if t not in ("PUNCT", "ADP", "CCONJ")]
            follows_noun = preceding[-1:] in (["NOUN"], ["PROPN"], ["NUM"])
            is_nominal = tree.upos_tags[content_index] in NOMINAL_TAGS
            if (follows_noun and is_nominal) or tree.sentence.tags[content_index] == "WDT":
                return pronoun_link
    return {}


def find_stranded_prepositions(clause: Clause) -> list[int]:
    """Return the prepositions without a complement, as in "the shop I told you about"."""
    return [index for index, slot, _ in clause.links.values() if slot is Slot.STRANDED]
