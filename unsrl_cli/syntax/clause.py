"""A predicate's clause: its voice, and the phrases that the tree links to it."""

from bisect import bisect_left

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.complements import is_reporting_parenthetical
from unsrl_cli.syntax.coordination import find_shared_dependents
from unsrl_cli.syntax.functions import AUXILIARIES, Function, Link, LinkType, Slot
from unsrl_cli.syntax.relative_clauses import find_antecedent, find_gap_filler, is_adverbial_noun
from unsrl_cli.syntax.slots import find_slot, is_auxiliary_use
from unsrl_cli.syntax.subjects import CLAUSE_SUBJECTS, find_subject
from unsrl_cli.syntax.tree import Tree
from unsrl_cli.syntax.voice import is_passive


class Clause:
    """`links` holds the predicate's arguments, keyed by the highest token of each phrase in the input's tree.

    `syntactic_links` also holds the phrases that identification drops: implausible objects, and all but the noun of a
    light verb whose noun is a predicate too. PropBank gives those phrases to the noun.
    """

    __slots__ = (
        "has_light_verb_noun",
        "head_index",
        "is_passive",
        "links",
        "predicate_index",
        "syntactic_links",
        "tree",
    )

    def __init__(self, tree: Tree, predicate_index: int) -> None:
        self.tree, self.predicate_index = tree, predicate_index
        # The dependents of a copula or an auxiliary attach to its head.
        is_auxiliary = tree.functions[predicate_index] in AUXILIARIES and tree.heads[predicate_index] != ROOT
        self.head_index = head_index = tree.heads[predicate_index] if is_auxiliary else predicate_index
        self.is_passive = not is_auxiliary and is_passive(tree, predicate_index)
        self.links: dict[int, Link] = {}
        self.syntactic_links, self.has_light_verb_noun = self.links, False
        if is_auxiliary_use(tree, predicate_index):
            return
        self._link_dependents()
        if is_auxiliary:
            self.links[head_index] = Link(head_index, Slot.PREDICATIVE, LinkType.DIRECT)
        subject = None if tree.has_child(head_index, CLAUSE_SUBJECTS) else find_subject(tree, head_index)
        if subject and subject[1] is not LinkType.DIRECT:
            self.links[subject[0]] = Link(subject[0], Slot.SUBJECT, subject[1])
        for index, slot in find_shared_dependents(tree, head_index):
            self._add_link(index, slot, LinkType.CONJUNCT)
        if tree.heads[head_index] != ROOT:
            self._link_modified_noun()
            if is_reporting_parenthetical(tree, head_index):
                self._add_link(tree.heads[head_index], Slot.COMPLEMENT, LinkType.QUOTATION)
        self.links.pop(predicate_index, None)
        if light_verb_link := self._find_light_verb_link():
            self.links, self.has_light_verb_noun = {light_verb_link.content_index: light_verb_link}, True

    def _add_link(self, content_index: int, slot: Slot, link_type: LinkType) -> None:
        token_index = self.tree.function_head_by_content.get(content_index, content_index)
        self.links[token_index] = Link(content_index, slot, link_type)

    def _link_dependents(self) -> None:
        tree, head_index = self.tree, self.head_index
        subjects: list[int] = []
        complements: list[int] = []
        children = tree.children[head_index]
        if head_index != self.predicate_index:
            children = [child for child in children if not self._is_inside_predicative(child)]
        for child in children:
            if (slot := find_slot(tree, child)) is None:
                continue
            if slot is Slot.SUBJECT:
                subjects.append(child)
            elif slot is Slot.COMPLEMENT:
                complements.append(child)
            elif slot is Slot.ADVERB:
                self._link_adverb(child)
            elif slot is Slot.OBLIQUE and child < head_index:
                self._link_fronted_oblique(child)
            else:
                self._add_link(child, slot, LinkType.DIRECT)
        # A second subject is dislocated or a false start, and a second complement clause is a run-on sentence.
        if subjects:
            subject_index = subjects[max(bisect_left(subjects, head_index) - 1, 0)]
            self._add_link(subject_index, Slot.SUBJECT, LinkType.DIRECT)
        if complements:
            complement_index = next((index for index in complements if index > head_index), complements[-1])
            self._add_link(complement_index, Slot.COMPLEMENT, LinkType.DIRECT)

    def _is_inside_predicative(self, index: int) -> bool:
        """Return True for a dependent of a copula's head that is part of its phrase: "is the chief", "is very tall"."""
        tree = self.tree
        if tree.functions[index] is Function.MODIFIER:
            return True
        is_adjacent = self.predicate_index < index == self.head_index - 1 and tree.upos_tags[self.head_index] == "ADJ"
        return is_adjacent and find_slot(tree, index) is Slot.ADVERB and tree.get_cues(index) in ((), ("degree",))

    def _link_adverb(self, index: int) -> None:
        tree, slot = self.tree, Slot.ADVERB
        if index < self.head_index:
            if tree.functions[index + 1] is Function.SUBORDINATOR and not tree.is_wh_word(index):
                return  # "Even though": the adverb is outside the clause.
        elif tree.sentence.tags[index] in ("IN", "TO") and not tree.children[index] and tree.language.is_english:
            slot = Slot.ADVERB if "direction" in tree.get_cues(index) and self._has_no_gap() else Slot.STRANDED
        self._add_link(index, slot, LinkType.DIRECT)

    def _has_no_gap(self) -> bool:
        """Return True if nothing can be the complement of a final preposition, which is then an adverb: "come in"."""
        tree, head_index = self.tree, self.head_index
        if self.is_passive or tree.functions[head_index] in (Function.RELATIVE_CLAUSE, Function.MODIFIER):
            return False
        return not any(map(tree.is_wh_word, tree.children[head_index]))

    def _link_fronted_oblique(self, index: int) -> None:
        preposition = self.tree.find_last_child(index, (Function.PREPOSITION,))
        if preposition is not None and preposition > self.head_index:  # "What is she talking about?"
            self.links[index] = Link(index, Slot.OBLIQUE, LinkType.DIRECT)
            self.links[preposition] = Link(preposition, Slot.STRANDED, LinkType.DIRECT)
        else:
            self._add_link(index, Slot.OBLIQUE, LinkType.DIRECT)

    def _link_modified_noun(self) -> None:
        tree, links = self.tree, self.links
        for token_index, (content_index, slot, _) in links.items():
            if content_index < self.head_index and (noun_index := find_antecedent(tree, content_index)) is not None:
                if slot is Slot.OBJECT and any(link.slot is Slot.STRANDED for link in links.values()):
                    slot = Slot.OBLIQUE
                links[token_index] = Link(content_index, slot, LinkType.RELATIVE_PRONOUN)
                links[noun_index] = Link(noun_index, slot, LinkType.RELATIVE_HEAD)
                return
        noun_index = find_gap_filler(tree, self.head_index)
        if noun_index is not None and noun_index not in links and (gap_slot := self._find_gap_slot(noun_index)):
            links[noun_index] = Link(noun_index, gap_slot, LinkType.RELATIVE_HEAD)

    def _find_gap_slot(self, noun_index: int) -> Slot | None:
        slots = {link.slot for link in self.links.values()}
        if Slot.STRANDED in slots or is_adverbial_noun(self.tree, noun_index):
            return Slot.OBLIQUE
        if Slot.SUBJECT not in slots and self.tree.is_finite(self.head_index):
            return Slot.SUBJECT
        if not self.is_passive and slots.isdisjoint((Slot.OBJECT, Slot.COMPLEMENT)):
            return Slot.OBJECT
        # A prenominal relative clause drops the adposition along with its noun.
        return Slot.OBLIQUE if noun_index > self.head_index else None

    def _find_light_verb_link(self) -> Link | None:
        tree, verb_index = self.tree, self.predicate_index
        if not tree.is_listed(verb_index, "light-verbs") or not tree.language.is_english:
            return None
        if tree.has_child(verb_index, (Function.PARTICLE, Function.OPEN_COMPLEMENT)):
            return None
        object_slot = Slot.SUBJECT if self.is_passive else Slot.OBJECT
        for index, slot, link_type in self.links.values():
            if slot is object_slot and tree.upos_tags[index] == "NOUN" and index in tree.predicate_indices:
                return Link(index, Slot.LIGHT_VERB_NOUN, link_type)
        return None
