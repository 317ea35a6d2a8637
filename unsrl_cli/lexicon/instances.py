"""A predicate and its arguments, reduced to what both a dependency tree and an example's spans can supply."""

from enum import StrEnum

from msgspec import Struct

from unsrl_cli.lexicon.words import select_content_words

_CONTEXT_RADIUS = 8


class PartOfSpeech(StrEnum):
    """The values are those of an alias's `pos` attribute."""

    VERB = "v"
    NOUN = "n"
    ADJECTIVE = "j"


class PhraseType(StrEnum):
    """Subject and object are those of the active voice. The values occur in saved models."""

    SUBJECT = "subject"
    OBJECT = "object"
    INDIRECT_OBJECT = "indirect-object"
    PREDICATIVE = "predicative"
    COMPLEMENT = "complement"  # A finite clause or a small clause.
    INFINITIVE = "infinitive"
    GERUND = "gerund"
    OBLIQUE = "oblique"
    CLAUSE = "clause"
    ADVERB = "adverb"
    MODAL = "modal"
    NEGATION = "negation"
    # Arguments of nouns.
    POSSESSOR = "possessor"
    COMPOUND = "compound"
    ADJECTIVE = "adjective"
    LIGHT_VERB = "light-verb"


CLAUSAL_TYPES = frozenset((PhraseType.COMPLEMENT, PhraseType.INFINITIVE, PhraseType.GERUND))
_VALENCY_TYPES = {
    "o": {PhraseType.OBJECT},
    "i": {PhraseType.INDIRECT_OBJECT},
    "c": CLAUSAL_TYPES,
    "p": {PhraseType.PREDICATIVE},
}


class Phrase(Struct, frozen=True, array_like=True):
    """An argument. Its words are lower-cased forms."""

    type: PhraseType
    marker: str  # Its prepositions or subordinators.
    head: str  # The content word; empty for a clause.
    first_word: str
    follows_predicate: bool
    label: str = ""  # Only in the lexicon's examples.

    @property
    def key(self) -> str:
        """The type, with the marker of a prepositional phrase or adverbial clause."""
        return f"{self.type} {self.marker}" if self.type in (PhraseType.OBLIQUE, PhraseType.CLAUSE) else self.type


class Instance(Struct, frozen=True, array_like=True):
    part_of_speech: PartOfSpeech
    form: str
    is_passive: bool
    phrases: list[Phrase]
    context: list[str]  # Content words near the predicate.

    @property
    def valency(self) -> str:
        """One letter for each kind of complement that is present."""
        types = {phrase.type for phrase in self.phrases} | ({PhraseType.OBJECT} if self.is_passive else set())
        return "".join(letter for letter, members in _VALENCY_TYPES.items() if types & members)


def extract_context(forms: list[str], predicate_index: int) -> list[str]:
    before = forms[max(0, predicate_index - _CONTEXT_RADIUS) : predicate_index]
    after = forms[predicate_index + 1 : predicate_index + 1 + _CONTEXT_RADIUS]
    return select_content_words(map(str.lower, before + after))
