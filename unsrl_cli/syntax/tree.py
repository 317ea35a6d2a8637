"""A dependency tree normalized to content-word heads and scheme-independent functions."""

from collections.abc import Container
from dataclasses import dataclass

from unsrl_cli.core.sentence import ROOT, Sentence
from unsrl_cli.syntax.functions import AUXILIARIES, FUNCTION_OF_HEAD, MARKERS, Function, LinkType
from unsrl_cli.syntax.language import Language
from unsrl_cli.syntax.scheme import Scheme


@dataclass(frozen=True, slots=True)
class SyntaxConfiguration:
    scheme: Scheme
    language: Language
    has_unreliable_parses: bool | None = None  # None if the corpus gives too little evidence.


class Tree:
    """`heads`, `functions` and `children` describe the normalized tree; `sentence` keeps the input's.

    `sentence.upos_tags` and `sentence.features` are converted from the scheme's tag set.
    """

    __slots__ = (
        "children",
        "content_by_function_head",
        "function_head_by_content",
        "functions",
        "heads",
        "language",
        "predicate_indices",
        "sentence",
        "subject_cache",
        "syntax",
        "upos_tags",
        "word_lists",
    )

    def __init__(self, sentence: Sentence, syntax: SyntaxConfiguration) -> None:
        sentence = syntax.scheme.tag_set.convert_sentence(sentence)
        self.sentence, self.syntax = sentence, syntax
        self.language = syntax.language.select_variant(sentence)
        self.word_lists = self.language.word_lists
        self.upos_tags = sentence.upos_tags
        self.heads, self.functions = syntax.scheme.convert_relations(sentence)
        self.function_head_by_content: dict[int, int] = {}  # The function word that heads the phrase in the input.
        self.content_by_function_head: dict[int, int] = {}
        self.predicate_indices: list[int] = []  # Of any part of speech; set by predicate selection.
        self.subject_cache: dict[int, tuple[int, LinkType] | None] = {}  # Keeps long control chains linear.
        if syntax.scheme.has_function_heads:
            self._promote_content_words()
        children: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]  # `children[ROOT]` is the last.
        for index, head in enumerate(self.heads):
            children[head].append(index)
        self.children = children

    def _promote_content_words(self) -> None:
        heads, functions = self.heads, self.functions
        for index, upos in enumerate(self.upos_tags):  # "Out of Iraq" is one phrase with two prepositions.
            follows_head = upos == "ADP" and heads[index] == index - 1 >= 0
            if (
                follows_head
                and functions[index] is Function.ADVERBIAL
                and self.upos_tags[index - 1] in ("ADP", "SCONJ")
            ):
                functions[index] = Function.UNDER_PREPOSITION
        complement_by_head: dict[int, int] = {}
        for index in [index for index, function in enumerate(functions) if function in FUNCTION_OF_HEAD]:
            head = heads[index]
            if head == ROOT or complement_by_head.get(head, head) > head:
                functions[index] = Function.OTHER
            else:
                if head in complement_by_head:  # "Right after lunch": the complement is the one that follows.
                    functions[complement_by_head[head]] = Function.OTHER
                complement_by_head[head] = index
        contents, function_heads = self.content_by_function_head, self.function_head_by_content
        for top_index in complement_by_head.keys() - complement_by_head.values():
            phrase_function, index, function_words = functions[top_index], top_index, []
            while index in complement_by_head:
                function_words.append(index)
                functions[index] = FUNCTION_OF_HEAD[functions[complement_by_head[index]]]
                index = complement_by_head[index]
            functions[index], function_heads[index] = phrase_function, top_index
            contents.update(dict.fromkeys(function_words, index))
        self.heads = [contents.get(head, head) for head in heads]
        for index, top_index in function_heads.items():
            self.heads[index] = contents.get(heads[top_index], heads[top_index])
        for index, content_index in contents.items():
            self.heads[index] = content_index

    def find_last_child(self, index: int, functions: Container[Function]) -> int | None:
        """Return the last dependent of token `index` that has one of `functions`."""
        for child in reversed(self.children[index]):
            if self.functions[child] in functions:
                return child
        return None

    def has_child(self, index: int, functions: Container[Function]) -> bool:
        for child in self.children[index]:  # noqa: SIM110 - A generator is twice as slow on this hot path.
            if self.functions[child] in functions:
                return True
        return False

    def get_form(self, index: int) -> str:
        """Return the lower-cased form."""
        return self.sentence.forms[index].lower()

    def get_cues(self, index: int) -> tuple[str, ...]:
        """Return the names of the cue lists that contain the token's fixed expression ("as_well"), form or lemma."""
        cues_by_word, children = self.language.cues_by_word, self.children[index]
        if len(children) == 1 and abs(children[0] - index) == 1:
            first = min(index, children[0])
            if cues := cues_by_word.get(f"{self.get_form(first)}_{self.get_form(first + 1)}"):
                return cues
        return cues_by_word.get(self.get_form(index)) or cues_by_word.get(self.sentence.get_lemma(index), ())

    def is_listed(self, index: int, list_name: str) -> bool:
        """Return True if the word list `list_name` contains the token's lemma or form."""
        words = self.word_lists[list_name]
        return self.sentence.get_lemma(index) in words or self.get_form(index) in words

    def find_markers(self, index: int) -> list[int]:
        """Return the prepositions and subordinators of the phrase headed by token `index`."""
        functions, tags = self.functions, self.sentence.tags
        return [child for child in self.children[index] if functions[child] in MARKERS or tags[child] == "TO"]

    def is_past_participle(self, index: int) -> bool:
        features, tag = self.sentence.features[index], self.sentence.tags[index]
        return tag == "VBN" or ("VerbForm=Part" in features and "Tense=Pres" not in features and tag != "VBG")

    def is_infinitive(self, index: int) -> bool:
        is_base_form = self.sentence.tags[index] == "VB" or "VerbForm=Inf" in self.sentence.features[index]
        return is_base_form and not self.is_finite(index)

    def is_finite(self, index: int) -> bool:
        """Return True if the token, or one of its auxiliaries, is a finite verb."""
        sentence = self.sentence
        for verb in (index, *(child for child in self.children[index] if self.functions[child] in AUXILIARIES)):
            if sentence.tags[verb] in ("VBD", "VBZ", "VBP", "MD") or _has_finite_features(sentence.features[verb]):
                return True
        return False

    def is_wh_word(self, index: int) -> bool:
        """Return True for a relative or interrogative pronoun or adverb."""
        features, tag = self.sentence.features[index], self.sentence.tags[index]
        return tag in ("WDT", "WP", "WP$", "WRB") or "Rel" in features or "PronType=Int" in features


def _has_finite_features(features: str) -> bool:
    if "VerbForm=" not in features:
        return "Mood=" in features
    # The Slavic past tense is an active participle.
    return "VerbForm=Fin" in features or "Tense=Past|VerbForm=Part|Voice=Act" in features
