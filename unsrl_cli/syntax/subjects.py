"""Understood subjects: those that control, raising, coordination and noun modification supply."""

from typing import NamedTuple

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.syntax.complements import has_complement
from unsrl_cli.syntax.coordination import find_previous_conjunct
from unsrl_cli.syntax.functions import NOMINAL_TAGS, SUBJECTS, Function, LinkType
from unsrl_cli.syntax.relative_clauses import (
    has_fronted_wh_phrase,
    is_adverbial_noun,
    is_prenominal_relative,
    modifies_noun,
)
from unsrl_cli.syntax.tree import Tree
from unsrl_cli.syntax.voice import is_passive

type Subject = tuple[int, LinkType]

CLAUSE_SUBJECTS = frozenset((Function.SUBJECT, Function.PASSIVE_SUBJECT))
_CONTROLLERS = frozenset((Function.OBJECT, Function.INDIRECT_OBJECT))


class _Step(NamedTuple):
    token_index: int
    link_type: LinkType
    is_inherited: bool = False  # `token_index` is a predicate with the same subject, not the subject itself.


def find_subject(tree: Tree, verb_index: int) -> Subject | None:
    """Return the verb's overt or understood subject, and the construction that supplies it."""
    cache = tree.subject_cache
    inheritors: list[tuple[int, LinkType]] = []
    while verb_index not in cache:
        step = _find_step(tree, verb_index)
        if step and step.is_inherited:
            inheritors.append((verb_index, step.link_type))
            verb_index = step.token_index
        else:
            cache[verb_index] = (step.token_index, step.link_type) if step else None
    subject = cache[verb_index]
    for index, link_type in reversed(inheritors):
        cache[index] = subject = subject and (subject[0], link_type)
    return subject


def _find_step(tree: Tree, verb_index: int) -> _Step | None:
    subject_index = tree.find_last_child(verb_index, CLAUSE_SUBJECTS)
    if subject_index is None and tree.upos_tags[verb_index] == "VERB":
        subject_index = tree.find_last_child(verb_index, (Function.POSSESSOR,))
    if subject_index is not None:
        return _Step(subject_index, LinkType.DIRECT)
    function = tree.functions[verb_index]
    # Outside English, an expletive is usually a reflexive clitic and not a dummy subject.
    has_dummy_subject = tree.language.is_english and tree.has_child(verb_index, (Function.EXPLETIVE,))
    if tree.heads[verb_index] == ROOT or has_dummy_subject:
        return None
    if (previous := find_previous_conjunct(tree, verb_index)) is not None:
        return _Step(previous, LinkType.CONJUNCT, is_inherited=True)
    if modifies_noun(tree, verb_index):
        return _find_modifier_step(tree, verb_index)
    if function in (Function.OPEN_COMPLEMENT, Function.COMPLEMENT, Function.OBJECT):
        return _find_complement_step(tree, verb_index)
    if function in (Function.ADVERBIAL_CLAUSE, Function.ADVERBIAL) and _is_controlled_adjunct(tree, verb_index):
        return _Step(tree.heads[verb_index], LinkType.ADJUNCT_CONTROL, is_inherited=True)
    return None


def _find_modifier_step(tree: Tree, verb_index: int) -> _Step | None:
    noun_index = tree.heads[verb_index]
    if noun_index > verb_index and not tree.language.is_english:
        return _Step(noun_index, LinkType.RELATIVE_HEAD) if is_prenominal_relative(tree, verb_index) else None
    is_infinitive = tree.is_infinitive(verb_index)
    if tree.functions[verb_index] is Function.RELATIVE_CLAUSE or tree.is_finite(verb_index):
        if is_infinitive and (not has_complement(tree, verb_index) or is_adverbial_noun(tree, noun_index)):
            return None  # "A book to read", "a time to learn French".
        return _Step(noun_index, LinkType.RELATIVE_HEAD)
    return None if is_infinitive or tree.find_markers(verb_index) else _Step(noun_index, LinkType.PARTICIPLE)


def _find_complement_step(tree: Tree, verb_index: int) -> _Step | None:
    head, is_english = tree.heads[verb_index], tree.language.is_english
    if tree.functions[verb_index] is not Function.OPEN_COMPLEMENT:
        is_nonfinite = not tree.is_finite(verb_index) if is_english else tree.is_infinitive(verb_index)
        # The subject of "hard to find" and of "know how to swim" is arbitrary.
        if not is_nonfinite or tree.upos_tags[head] == "ADJ" or has_fronted_wh_phrase(tree, verb_index):
            return None
    if tree.is_listed(head, "copulas") and not _is_under_predicative(tree, verb_index):
        return None
    if not tree.is_listed(head, "subject-control-verbs"):
        start = head if is_english else ROOT  # A clitic, or the object of a verb-final clause, precedes its verb.
        for sibling in tree.children[head]:
            if start < sibling < verb_index and tree.functions[sibling] in _CONTROLLERS:
                return _Step(sibling, LinkType.CONTROL)
    return _Step(head, LinkType.CONTROL, is_inherited=True)


def _is_controlled_adjunct(tree: Tree, verb_index: int) -> bool:
    """Return True for a bare participle, and for a purpose infinitive of an active verb."""
    head = tree.heads[verb_index]
    if tree.is_finite(verb_index):
        return False
    if not tree.find_markers(verb_index):
        return tree.sentence.tags[verb_index] != "VB" and tree.upos_tags[verb_index] not in NOMINAL_TAGS
    is_agentive = tree.upos_tags[head] == "VERB" and not tree.is_listed(head, "copulas") and not is_passive(tree, head)
    return is_agentive and tree.is_infinitive(verb_index)


def _is_under_predicative(tree: Tree, index: int) -> bool:
    """Distinguish "she is able to win" from "the goal is to win" and "it is hard to win", where *be* is the head."""
    head = tree.heads[index]
    subject_index = tree.find_last_child(head, SUBJECTS)
    has_predicative = tree.upos_tags[index] == "ADJ" or any(
        tree.functions[sibling] is Function.OPEN_COMPLEMENT for sibling in tree.children[head] if sibling < index
    )
    return has_predicative and (subject_index is None or tree.get_form(subject_index) != "it")
