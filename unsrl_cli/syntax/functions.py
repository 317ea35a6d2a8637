"""Scheme-independent grammatical categories. Their values occur in scheme files and saved models: never change one."""

from enum import StrEnum
from typing import NamedTuple


class Function(StrEnum):
    """The meaning of a dependency relation."""

    SUBJECT = "subject"
    PASSIVE_SUBJECT = "passive-subject"
    OUTER_SUBJECT = "outer-subject"
    OBJECT = "object"
    INDIRECT_OBJECT = "indirect-object"
    AGENT = "agent"
    COMPLEMENT = "complement"
    OPEN_COMPLEMENT = "open-complement"
    ADVERBIAL = "adverbial"
    ADVERBIAL_CLAUSE = "adverbial-clause"
    DISCOURSE = "discourse"
    PARATAXIS = "parataxis"
    EXPLETIVE = "expletive"
    AUXILIARY = "auxiliary"
    PASSIVE_AUXILIARY = "passive-auxiliary"
    COPULA = "copula"
    PREPOSITION = "preposition"
    SUBORDINATOR = "subordinator"
    PARTICLE = "particle"
    COORDINATOR = "coordinator"
    CONJUNCT = "conjunct"
    RELATIVE_CLAUSE = "relative-clause"
    MODIFIER = "modifier"
    POSSESSOR = "possessor"
    LIGHT_VERB_CONSTRUCTION = "light-verb-construction"
    FIXED = "fixed"
    PUNCTUATION = "punctuation"
    OTHER = "other"
    UNKNOWN = "unknown"
    # A content word attached below its own function word. `Tree` replaces these.
    UNDER_AUXILIARY = "under-auxiliary"
    UNDER_PASSIVE_AUXILIARY = "under-passive-auxiliary"
    UNDER_COPULA = "under-copula"
    UNDER_PREPOSITION = "under-preposition"
    UNDER_SUBORDINATOR = "under-subordinator"
    UNDER_COORDINATOR = "under-coordinator"


class Slot(StrEnum):
    """The position that an argument fills in its predicate's clause."""

    SUBJECT = "subject"
    OBJECT = "object"
    INDIRECT_OBJECT = "indirect-object"
    AGENT = "agent"
    COMPLEMENT = "complement"
    OPEN_COMPLEMENT = "open-complement"
    PREDICATIVE = "predicative"
    OBLIQUE = "oblique"
    ADVERB = "adverb"
    CLAUSE = "clause"
    DISCOURSE = "discourse"
    NEGATION = "negation"
    MODAL = "modal"
    STRANDED = "stranded-preposition"
    LIGHT_VERB_NOUN = "light-verb-noun"


class LinkType(StrEnum):
    """The construction that links an argument to its predicate."""

    DIRECT = "own"
    CONTROL = "control"
    CONJUNCT = "conjunct"
    RELATIVE_HEAD = "relative"
    RELATIVE_PRONOUN = "pronoun"
    PARTICIPLE = "participle"
    ADJUNCT_CONTROL = "adjunct"
    QUOTATION = "quotation"
    POSITIONAL = "distant"  # The tree does not link it; the slot is inferred from word order.


class Link(NamedTuple):
    content_index: int
    slot: Slot
    link_type: LinkType


FUNCTION_OF_HEAD = {
    Function.UNDER_AUXILIARY: Function.AUXILIARY,
    Function.UNDER_PASSIVE_AUXILIARY: Function.PASSIVE_AUXILIARY,
    Function.UNDER_COPULA: Function.COPULA,
    Function.UNDER_PREPOSITION: Function.PREPOSITION,
    Function.UNDER_SUBORDINATOR: Function.SUBORDINATOR,
    Function.UNDER_COORDINATOR: Function.COORDINATOR,
}
AUXILIARIES = frozenset((Function.AUXILIARY, Function.PASSIVE_AUXILIARY, Function.COPULA))
SUBJECTS = frozenset((Function.SUBJECT, Function.PASSIVE_SUBJECT, Function.OUTER_SUBJECT))
MARKERS = frozenset((Function.PREPOSITION, Function.SUBORDINATOR))
RELATIVE_LINKS = frozenset((LinkType.RELATIVE_HEAD, LinkType.RELATIVE_PRONOUN))
NOMINAL_TAGS = frozenset(("NOUN", "PROPN", "PRON", "NUM", "SYM", "DET"))
