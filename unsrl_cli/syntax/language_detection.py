"""Detecting whether text is English."""

from collections.abc import Iterable
from functools import cache
from itertools import islice
from pathlib import Path

from unsrl_cli.core.sentence import Sentence
from unsrl_cli.core.tags import UPOS_BY_PENN_TAG
from unsrl_cli.syntax.language import ENGLISH, OTHER_LANGUAGE
from unsrl_cli.syntax.toml_files import parse_toml, read_toml_text

_PENN_TAGS = frozenset(UPOS_BY_PENN_TAG)
_PENN_VERB_TAGS = frozenset(tag for tag in _PENN_TAGS if tag.startswith("VB"))  # Other tag sets share the rest.
_VOTE_COUNT = 39


@cache
def _load_function_words() -> dict[str, frozenset[str]]:
    path = Path(__file__).parent / "languages" / "en-detection.toml"
    return {upos: frozenset(words.split()) for upos, words in parse_toml(read_toml_text(path), path).items()}


def detect_sentence_language(sentence: Sentence) -> str | None:
    """Return `en` or `other`, or None if the sentence gives too little evidence."""
    has_penn_tags = _PENN_TAGS.issuperset(sentence.tags)
    if has_penn_tags and not _PENN_VERB_TAGS.isdisjoint(sentence.tags):
        return ENGLISH
    text = "".join(sentence.forms)
    if not text.isascii() and 2 * sum(character > "ɏ" and character.isalpha() for character in text) > len(text):
        return OTHER_LANGUAGE  # Not the Latin script.
    function_words = _load_function_words()
    is_english = [
        form.lower() in function_words[upos]
        for form, upos in zip(sentence.forms, sentence.upos_tags, strict=True)
        if upos in function_words and form[-1:].isalpha()
    ]
    english_count = sum(is_english)
    if 2 * english_count > len(is_english):
        return ENGLISH
    foreign_count = len(is_english) - english_count + _has_non_ascii_common_word(sentence)
    return OTHER_LANGUAGE if foreign_count >= 2 + 3 * english_count and not has_penn_tags else None


def _has_non_ascii_common_word(sentence: Sentence) -> bool:
    return any(not form.isascii() and form.isalpha() and form.islower() for form in sentence.forms)


def detect_language(sentences: Iterable[Sentence]) -> str | None:
    """Return the majority language of the first `_VOTE_COUNT` sentences that give evidence, if there is one."""
    votes = list(islice(filter(None, map(detect_sentence_language, sentences)), _VOTE_COUNT))
    return max((ENGLISH, OTHER_LANGUAGE), key=votes.count) if votes else None


def guess_language(sentences: list[Sentence]) -> str:
    """Return the likelier language of sentences for which `detect_language` has no answer."""
    function_words = _load_function_words()
    balance = -sum(map(_has_non_ascii_common_word, sentences))
    for sentence in sentences:
        for form, upos in zip(sentence.forms, sentence.upos_tags, strict=True):
            if upos in function_words:
                balance += 1 if form.lower() in function_words[upos] else -1
    return ENGLISH if balance >= 0 else OTHER_LANGUAGE
