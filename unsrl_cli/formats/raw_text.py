"""Splitting raw text into passages that a parser takes whole, with their offsets in the file."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain
from typing import NamedTuple

from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.columns import MAX_WORDS

MAX_PASSAGE_LENGTH = MAX_WORDS  # In characters, so that no sentence has more words than a reader accepts.
_WORD = re.compile(r"[^\s\ufeff]+")  # A byte-order mark counts as whitespace.
_LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
_PARAGRAPH_BREAK = re.compile(rf"{_LINE_END}[^\S\r\n]*{_LINE_END}|[\f\u2029]")
# Where to end a passage inside a long paragraph, best first. Three lower-case letters rule out most abbreviations.
_CUT_PATTERNS = [
    re.compile(rf".*{pattern}", re.DOTALL)
    for pattern in (r"(?:[a-z]{3}[.!?][\"”’)]?(?=\s+[^\sa-z\d])|[。！？।])", r"[.!?](?=\s)", r"\n", r"\s")
]


class Passage(NamedTuple):
    """A paragraph, or part of a long one. It starts with a character that is not whitespace."""

    start: int  # In code points.
    text: str

    def normalize_whitespace(self) -> tuple[str, Callable[[int], int]]:
        """Return the words joined by single spaces, and a function from an index there to an offset in the file."""
        matches = list(_WORD.finditer(self.text))
        starts = list(accumulate((len(match[0]) + 1 for match in matches), initial=0))

        def get_offset(index: int) -> int:
            word_index = bisect_right(starts, index) - 1
            return self.start + matches[word_index].start() + index - starts[word_index]

        return " ".join(match[0] for match in matches), get_offset


def split_passages(text_parts: Iterable[str], name: str) -> Iterator[Passage]:
    """Yield each passage. The result does not depend on where `text_parts` are cut."""
    buffer, buffer_start = "", 0
    for text_part in chain(text_parts, [None]):
        if text_part and "\0" in text_part:
            raise UnsrlError(f"{name}: holds NUL bytes, so it is not plain text. If it is UTF-16, give --encoding.")
        buffer, position = buffer + (text_part or ""), 0
        while True:
            word = _WORD.search(buffer, position, position + MAX_PASSAGE_LENGTH)
            position = word.start() if word else min(position + MAX_PASSAGE_LENGTH, len(buffer))
            is_last_window = len(buffer) - position <= MAX_PASSAGE_LENGTH
            if position == len(buffer) or (is_last_window and text_part is not None):
                break
            if word:
                length = _find_passage_length(buffer[position : position + MAX_PASSAGE_LENGTH], is_last_window)
                yield Passage(buffer_start + position, buffer[position : position + length])
                position += length
        buffer, buffer_start = buffer[position:], buffer_start + position


def _find_passage_length(window: str, is_last_window: bool) -> int:
    if match := _PARAGRAPH_BREAK.search(window):
        return match.start()
    matches = () if is_last_window else (pattern.match(window) for pattern in _CUT_PATTERNS)
    return next((match.end() for match in matches if match), len(window))
