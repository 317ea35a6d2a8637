"""The closed-class English words of function_words.toml."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

WORDS = {
    word_class: frozenset(words.split())
    for word_class, words in tomllib.loads(Path(__file__).with_name("function_words.toml").read_text("utf-8")).items()
}
FUNCTION_WORDS = frozenset[str]().union(*WORDS.values())


def split_words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def select_content_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word.isalpha() and word not in FUNCTION_WORDS]
