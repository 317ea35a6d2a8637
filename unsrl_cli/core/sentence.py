"""A dependency-parsed sentence. Token indices start at 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

ROOT: Final = -1  # The head of a root token.
BLANK: Final = "_"  # A lemma, tag, feature string or relation that the parser did not supply.
VERBAL_TAGS: Final = frozenset(("VERB", "AUX"))


@dataclass(slots=True, eq=False)
class Sentence:
    """Tokens and their tree, as parallel lists. It holds no predicates or roles."""

    forms: list[str]
    lemmas: list[str]
    upos_tags: list[str]  # Given, or implied by `tags`.
    tags: list[str]  # The most specific tag available: XPOS, or else UPOS.
    features: list[str]  # Morphological features, as in "Case=Nom|Number=Sing".
    heads: list[int]
    relations: list[str]
    document_id: str | None = None
    sentence_id: str | None = None
    offsets: list[tuple[int, int]] | None = None  # Code points into the document, end exclusive.
    no_space_after: frozenset[int] = frozenset()  # Indices of tokens that no whitespace follows.
    multiword_tokens: Sequence[tuple[int, int, str]] = ()  # First index, last index and surface form.
    path: str = ""
    line_numbers: Sequence[int] = ()  # Of each token in `path`, for messages.

    def get_lemma(self, token_index: int) -> str:
        """Return the lower-cased lemma, or the form if the lemma is blank."""
        lemma = self.lemmas[token_index]
        return (self.forms[token_index] if lemma == BLANK else lemma).lower()

    def is_verb(self, token_index: int) -> bool:
        return self.upos_tags[token_index] in VERBAL_TAGS

    def get_location(self, token_index: int = 0) -> str:
        """Return `path:line` of a token."""
        return f"{self.path}:{self.line_numbers[token_index]}" if self.line_numbers else self.path

    def describe_source(self) -> str:
        """Return the document id, the sentence id and the character range, as far as they are known."""
        characters = self.offsets and f"characters {self.offsets[0][0]}:{self.offsets[-1][1]}"
        parts = self.document_id, self.sentence_id and f"sentence {self.sentence_id}", characters
        return ", ".join(part for part in parts if part)

    def get_text(self, first_index: int, last_index: int) -> str:
        """Return the tokens from `first_index` to `last_index` inclusive, with their original spacing."""
        indices = range(first_index, last_index + 1)
        parts = [self.forms[index] + " " * (index not in self.no_space_after) for index in indices]
        for start, end, form in self.multiword_tokens:
            if first_index <= start < end <= last_index:
                surface = form + " " * (end not in self.no_space_after)
                parts[start - first_index : end - first_index + 1] = [surface] + [""] * (end - start)
        return "".join(parts).rstrip(" ")
