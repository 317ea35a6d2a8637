"""Deriving from an example's tokens, spans and labels what a dependency tree would supply."""

from itertools import dropwhile

from msgspec.structs import replace

from unsrl_cli.lexicon.chunker import Chunk, Chunker, find_head, is_word
from unsrl_cli.lexicon.frame_files import Example, Roleset, Span
from unsrl_cli.lexicon.instances import Instance, PartOfSpeech, Phrase, PhraseType, extract_context
from unsrl_cli.lexicon.words import FUNCTION_WORDS, WORDS

_TYPE_BY_LABEL = {"AM-MOD": PhraseType.MODAL, "AM-NEG": PhraseType.NEGATION, "AM-LVB": PhraseType.LIGHT_VERB}
_DETERMINERS = (WORDS["determiner"] | WORDS["possessive"]) - {"that"}


class ExampleAnalyzer:
    def __init__(self, rolesets: list[tuple[Roleset, list[Example]]]) -> None:
        aliases = [alias for roleset, _ in rolesets for alias in roleset.aliases]
        verb_lemmas, noun_lemmas, adjective_lemmas = (
            frozenset(lemma for tag, lemma in aliases if tag == part_of_speech) for part_of_speech in PartOfSpeech
        )
        verb_forms = set()
        for roleset, examples in rolesets:
            for example in examples:
                index = _find_predicate_index(roleset, example)
                if _infer_part_of_speech(roleset, example, index) is PartOfSpeech.VERB:
                    verb_forms.add(example.tokens[index])
        self._chunker = Chunker(verb_lemmas, noun_lemmas, adjective_lemmas, frozenset(verb_forms))

    def analyze_examples(self, roleset: Roleset, examples: list[Example]) -> list[Instance]:
        """Omit the examples of multiword expressions, which have no single predicate."""
        return [instance for example in examples if (instance := self._analyze_example(roleset, example))]

    def _analyze_example(self, roleset: Roleset, example: Example) -> Instance | None:
        tokens, index = example.tokens, _find_predicate_index(roleset, example)
        if not (part_of_speech := _infer_part_of_speech(roleset, example, index)):
            return None
        phrases = []
        for span in example.spans:
            words = list(dropwhile(lambda token: not is_word(token), tokens[span.start : span.end]))
            if words and not span.start <= index < span.end:
                is_prenominal = part_of_speech is PartOfSpeech.NOUN and span.start < index
                chunk = self._classify_span(words, span, index, tokens[span.end : index] if is_prenominal else None)
                phrases.append(Phrase(*chunk, words[0], span.start > index, span.label))
        is_passive = part_of_speech is PartOfSpeech.VERB and _is_passive(example, index, phrases)
        phrases = _assign_grammatical_functions(phrases, part_of_speech, is_passive)
        return Instance(part_of_speech, tokens[index], is_passive, phrases, extract_context(tokens, index))

    def _classify_span(self, words: list[str], span: Span, predicate_index: int, gap: list[str] | None) -> Chunk:
        """`gap` is the tokens between the span and a noun predicate that follows it, or else None."""
        if span.label in _TYPE_BY_LABEL:
            return _TYPE_BY_LABEL[span.label], "", words[0]
        if gap is not None:
            if words[-1] in ("'s", "'") or words[-1] in WORDS["possessive"]:
                return PhraseType.POSSESSOR, "", find_head(words[:-1] or words)
            if len(gap) <= 2 and FUNCTION_WORDS.isdisjoint(gap) and words[0] not in WORDS["preposition"]:
                is_adjective = span.label == "AM-ADJ" or self._chunker.is_adjective(words[-1])
                return PhraseType.ADJECTIVE if is_adjective else PhraseType.COMPOUND, "", words[-1]
        return self._chunker.classify_span(words, span.start > predicate_index, span.label.startswith("AM"))


def _find_predicate_index(roleset: Roleset, example: Example) -> int:
    """Prefer a content word, and then one that starts like an alias."""

    def compute_rank(index: int) -> tuple[bool, bool]:
        token = example.tokens[index]
        return token not in FUNCTION_WORDS, any(lemma[:3] == token[:3] for _, lemma in roleset.aliases)

    return max(example.predicate_indices, key=compute_rank)


def _infer_part_of_speech(roleset: Roleset, example: Example, index: int) -> PartOfSpeech | None:
    aliases = [(PartOfSpeech(tag), lemma.partition("_")[0]) for tag, lemma in roleset.aliases if tag in PartOfSpeech]
    candidates = sorted({part_of_speech for part_of_speech, _ in aliases})
    for candidate in candidates:  # Many examples are named like "buy-v: transitive".
        if len(candidates) == 1 or f"-{candidate}:" in f"{example.name}:":
            return candidate
    form = example.tokens[index]
    matches = {tag for tag, lemma in aliases if lemma in (form, form.removesuffix("s"), f"{form[:-3]}y")}
    can_be_verb = any(tag is PartOfSpeech.VERB and _is_regular_verb_form(form, lemma) for tag, lemma in aliases)
    if PartOfSpeech.NOUN in matches and (not can_be_verb or _has_nominal_context(example, index)):
        return PartOfSpeech.NOUN
    if PartOfSpeech.ADJECTIVE in matches and (not can_be_verb or any(s.label == "AM-EXT" for s in example.spans)):
        return PartOfSpeech.ADJECTIVE
    return PartOfSpeech.VERB if PartOfSpeech.VERB in candidates else min(candidates, default=None)


def _is_regular_verb_form(form: str, lemma: str) -> bool:
    has_suffix = form.endswith(("ed", "ing", "s", "en")) and len(form) <= len(lemma) + 4
    return form == lemma or (form.startswith(lemma[:-1]) and has_suffix)


def _has_nominal_context(example: Example, index: int) -> bool:
    tokens = example.tokens
    phrase_starts = [index, *(span.start for span in example.spans if span.end == index)]
    return (
        any(span.label in ("AM-ADJ", "AM-LVB") for span in example.spans)
        or tokens[index + 1 : index + 2] == ["of"]
        or any(start and tokens[start - 1] in _DETERMINERS for start in phrase_starts)
        or (tokens[index - 1 : index] == ["'s"] and not tokens[index].endswith("ing"))
    )


def _is_passive(example: Example, index: int, phrases: list[Phrase]) -> bool:
    form = example.tokens[index]
    if form.endswith(("ing", "s")):
        return False
    if "passiv" in example.name.lower():
        return True
    for token in reversed(example.tokens[max(0, index - 4) : index]):
        if token in WORDS["passive-auxiliary"]:
            return True
        if token in WORDS["auxiliary"] or token == "to":
            return False
        if token.isalpha() and token not in WORDS["adverb"] and not token.endswith("ly"):
            break
    return any(phrase.marker == "by" and phrase.label == "A0" for phrase in phrases)


def _assign_grammatical_functions(
    phrases: list[Phrase], part_of_speech: PartOfSpeech, is_passive: bool
) -> list[Phrase]:
    """Retype the bare noun phrases, which all arrive as objects, and the by-phrase of a passive."""
    bare_indices = [index for index, phrase in enumerate(phrases) if phrase.type is PhraseType.OBJECT]
    before = [index for index in bare_indices if not phrases[index].follows_predicate]
    after = bare_indices[len(before) :]
    agents = [index for index in before or after[:1] if phrases[index].label == "A0"]
    attributive = after[:1] if part_of_speech is PartOfSpeech.ADJECTIVE else []
    types = {}
    if (subjects := agents or before or attributive) and not is_passive:
        types[subjects[-1]] = PhraseType.SUBJECT
    if len(after) > 1 and (phrases[after[0]].label, phrases[after[1]].label) == ("A1", "A2"):
        types[after[1]] = PhraseType.PREDICATIVE
    elif len(after) > 1:
        types[after[0]] = PhraseType.INDIRECT_OBJECT
    return [
        replace(phrase, type=PhraseType.SUBJECT, marker="")
        if is_passive and phrase.key == "oblique by" and not phrase.label.startswith("AM")
        else replace(phrase, type=types.get(index, phrase.type))
        for index, phrase in enumerate(phrases)
    ]
