"""Inferring the type, marker and head word of a span from closed-class words, suffixes and the lexicon's aliases."""

from dataclasses import dataclass

from unsrl_cli.lexicon.instances import PhraseType
from unsrl_cli.lexicon.words import FUNCTION_WORDS, WORDS

type Chunk = tuple[PhraseType, str, str]  # Type, marker and head. A bare noun phrase has the type OBJECT.

_NOUN_PHRASE_OPENERS = WORDS["determiner"] | WORDS["possessive"] | WORDS["pronoun"]
_PERSONAL_PRONOUNS = WORDS["pronoun"] - WORDS["possessive"]
_POSTMODIFIER_OPENERS = (
    WORDS["preposition"] | WORDS["wh-word"] | WORDS["coordinator"] | WORDS["complementizer"] | {",", "(", "--", ":"}
)
_COMPOUND_PREPOSITION_OPENERS = frozenset(("because", "according", "instead", "prior"))
_COMPOUND_PREPOSITION_ENDS = frozenset(("of", "to", "from", "with", "on", "in"))
_ADJECTIVE_SUFFIXES = ("al", "ic", "ive", "ous", "ful", "ble", "ary", "less", "est", "ed", "ly")


@dataclass(frozen=True)
class Chunker:
    verb_lemmas: frozenset[str]
    noun_lemmas: frozenset[str]
    adjective_lemmas: frozenset[str]
    verb_forms: frozenset[str]

    def classify_span(self, words: list[str], follows_predicate: bool, is_adjunct: bool) -> Chunk:
        """`is_adjunct`, from the span's label, stands in for the distinctions that a tree's relations make."""
        if len(words) > 2 and _is_adverb(words[0]) and words[1] in WORDS["preposition"] | WORDS["subordinator"]:
            words = words[1:]
        first_word = words[0]
        if len(words) == 1:
            is_noun = not is_adjunct or first_word.endswith(("day", "night", "ing"))
            if _is_adverb(first_word) or first_word in WORDS["preposition"] or not is_noun:
                return PhraseType.ADVERB, "", first_word
        elif chunk := self._classify_marked_span(words, follows_predicate, is_adjunct):
            return chunk
        elif (follows_predicate or is_adjunct) and self._is_finite_clause(words):
            return PhraseType.CLAUSE if is_adjunct else PhraseType.COMPLEMENT, "", ""
        has_verbal_syntax = len(words) == 1 or words[1] in FUNCTION_WORDS
        if self._is_gerund(first_word) and (is_adjunct or (follows_predicate and has_verbal_syntax)):
            return PhraseType.GERUND, "", ""
        head = find_head(words)
        if is_adjunct:
            is_adverb = _is_adverb(head) or head in ("more", "much", "earlier")
            return PhraseType.ADVERB if is_adverb else PhraseType.OBLIQUE, "", head
        if follows_predicate and self._is_small_clause(words):
            return PhraseType.COMPLEMENT, "", ""
        is_adjective = head in self.adjective_lemmas or (head.endswith("ed") and head in self.verb_forms)
        is_noun_phrase = first_word in _NOUN_PHRASE_OPENERS or head in self.noun_lemmas or not is_adjective
        return PhraseType.PREDICATIVE if follows_predicate and not is_noun_phrase else PhraseType.OBJECT, "", head

    def is_adjective(self, word: str) -> bool:
        return word in self.adjective_lemmas or (word.endswith(_ADJECTIVE_SUFFIXES) and word not in self.noun_lemmas)

    def _classify_marked_span(self, words: list[str], follows_predicate: bool, is_adjunct: bool) -> Chunk | None:
        marker, *rest = words
        if marker == "to" and (rest[0] in self.verb_lemmas or _is_adverb(rest[0])):
            return PhraseType.INFINITIVE, marker, ""
        if words[:3] == ["in", "order", "to"]:
            return PhraseType.CLAUSE, "in order to", ""
        if marker in WORDS["complementizer"] and len(rest) > 2 and follows_predicate:
            return PhraseType.COMPLEMENT, "", ""
        is_preposition = marker in WORDS["preposition"]
        if marker in WORDS["subordinator"] and rest[0] != "of" and (not is_preposition or self._is_finite_clause(rest)):
            is_question = not is_adjunct and marker in ("if", "when")
            return (PhraseType.COMPLEMENT, "", "") if is_question else (PhraseType.CLAUSE, marker, "")
        if marker in WORDS["wh-word"] and marker != "what" and follows_predicate:
            return (PhraseType.CLAUSE, marker, "") if is_adjunct else (PhraseType.COMPLEMENT, "", "")
        if not is_preposition and marker not in _COMPOUND_PREPOSITION_OPENERS:
            return None
        if len(rest) > 1 and rest[0] in _COMPOUND_PREPOSITION_ENDS:
            marker, rest = f"{marker} {rest[0]}", rest[1:]
        if len(rest) > 1 and self._is_gerund(rest[0]):
            return PhraseType.CLAUSE, marker, ""
        return PhraseType.OBLIQUE, marker, find_head(rest)

    def _is_gerund(self, word: str) -> bool:
        stem = word.removesuffix("ing")
        return stem != word and (word in self.verb_forms or stem in self.verb_lemmas or f"{stem}e" in self.verb_lemmas)

    def _is_finite_clause(self, words: list[str]) -> bool:
        """Return True if a verb occurs before any word that could open a relative clause."""
        if len(words) > 1 and words[0] in WORDS["nominative"] | WORDS["auxiliary"]:
            return True
        for previous, word, following in zip(words, words[1:], [*words[2:], ""], strict=False):
            if word in WORDS["wh-word"] or word in WORDS["nominative"] or word in ("that", "to"):
                return False
            if word in WORDS["auxiliary"]:
                return True
            has_object = following in _NOUN_PHRASE_OPENERS and following != "that"
            if word in self.verb_forms and not word.endswith("ing") and previous not in FUNCTION_WORDS and has_object:
                return True
        return False

    def _is_small_clause(self, words: list[str]) -> bool:
        """Return True if a predicate follows the noun phrase, as in "(makes) the job easier"."""
        if len(words) > 1 and words[0] in _PERSONAL_PRONOUNS:
            return words[1] not in ("all", "both", "and", "or", ",")
        for previous, word, following in zip(words, words[1:], [*words[2:], ""], strict=False):
            if word in _POSTMODIFIER_OPENERS:
                return False
            if not previous.isalpha() or previous in FUNCTION_WORDS or previous in self.adjective_lemmas:
                continue
            is_predicate = word not in self.noun_lemmas and (word in self.adjective_lemmas or word in self.verb_lemmas)
            if word in ("a", "an", "more", "less") or (is_predicate and (not following or following in FUNCTION_WORDS)):
                return True
        return False


def _is_adverb(word: str) -> bool:
    return word in WORDS["adverb"] or word.endswith("ly")


def is_word(token: str) -> bool:
    """Return False for punctuation, and for the treebank's empty elements such as `*-1`."""
    return "*" not in token and any(character.isalnum() or character in "$%" for character in token)


def find_head(words: list[str]) -> str:
    """Return the last word of a noun phrase before its postmodifiers."""
    head = words[0]
    for word in words[1:]:
        opens_clause = word in WORDS["nominative"] or word in WORDS["auxiliary"]
        follows_noun = head not in FUNCTION_WORDS and (word in WORDS["determiner"] or word.endswith("ed"))
        if word in _POSTMODIFIER_OPENERS or opens_clause or follows_noun or head in ("$", "%"):
            break
        if is_word(word):
            head = word
    return head
