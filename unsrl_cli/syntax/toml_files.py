"""Loading the TOML files that describe schemes and languages."""

import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import msgspec

from unsrl_cli.errors import UnsrlError


def read_toml_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise UnsrlError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeError:
        raise UnsrlError(f"{path}: is not UTF-8. Save it as UTF-8.") from None


def parse_toml(text: str, name: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnsrlError(f"{name}: is not TOML ({error}). See docs/formats.md for an example.") from None


def convert_value[T](value: object, expected_type: type[T], location: str) -> T:
    try:
        return msgspec.convert(value, expected_type)
    except msgspec.ValidationError as error:
        raise UnsrlError(f"{location} is invalid ({error}). See docs/formats.md for an example.") from None


def validate_keys(keys: Iterable[str], valid_keys: Collection[str], location: str) -> None:
    for key in keys:
        if key not in valid_keys:
            raise UnsrlError(f"{location} has an unknown key, {key!r}. Choose from {', '.join(sorted(valid_keys))}.")


def parse_word_lists(table: object, valid_keys: Collection[str], location: str) -> dict[str, list[str]]:
    """Return the lower-cased words of each key. A value is a list of strings, or one string of words."""
    if not isinstance(table, dict):
        raise UnsrlError(f"{location} must be a table. See docs/formats.md for an example.")
    validate_keys(table, valid_keys, location)
    word_lists = {key: words.split() if isinstance(words, str) else words for key, words in table.items()}
    for key, words in word_lists.items():
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise UnsrlError(f'{location}: {key} must be a list of words, as in {key} = ["a", "b"] or {key} = "a b".')
    return {key: [word.lower() for word in words] for key, words in word_lists.items()}
