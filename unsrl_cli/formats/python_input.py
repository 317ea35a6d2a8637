"""The Python objects that the API accepts as a parsed corpus."""

import codecs
import os
import sys
from collections.abc import Iterable, Iterator
from typing import IO, TYPE_CHECKING, Any, cast

from conllu import TokenList

from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.blocks import read_text
from unsrl_cli.formats.conll.reader import TEXT_NAME

if TYPE_CHECKING:
    from spacy.tokens import Doc

type ConllInput = str | os.PathLike[str] | IO[str] | IO[bytes] | TokenList | Iterable[TokenList]
type ParsedInput = ConllInput | Doc | Iterable[Doc]
type NamedText = tuple[str, Iterable[str]]  # A name for messages, and the parts of CoNLL text.

_READ_SIZE = 1 << 20


def resolve_input(parsed: object) -> NamedText | list[Doc]:
    """Return `parsed` as CoNLL text, or as a list of spaCy Docs."""
    if isinstance(parsed, str):
        return TEXT_NAME, [parsed]
    if isinstance(parsed, os.PathLike):
        path = os.fsdecode(parsed)
        return path, read_text(path, "utf-8")
    if hasattr(parsed, "read"):
        name = getattr(parsed, "name", None)
        name = name if isinstance(name, str) and name else TEXT_NAME
        return name, _read_stream(cast(IO[Any], parsed), name)
    is_one_item = isinstance(parsed, TokenList | bytes | dict) or _is_doc(parsed) or not isinstance(parsed, Iterable)
    items: list[Any] = [parsed] if is_one_item else list(cast(Iterable[Any], parsed))
    if all(isinstance(item, TokenList) for item in items):
        return TEXT_NAME, map(TokenList.serialize, items)
    if all(map(_is_doc, items)):
        return items
    item_types = " and ".join(sorted({type(item).__name__ for item in items}))
    raise UnsrlError(
        f"cannot read {item_types if is_one_item else f'a {type(parsed).__name__} of {item_types}'}. "
        "Give CoNLL text, a Path, an open file, conllu TokenLists or spaCy Docs."
    )


def _is_doc(item: object) -> bool:
    module = sys.modules.get("spacy.tokens")  # A caller that has a Doc has imported spaCy.
    return module is not None and isinstance(item, module.Doc)


def _read_stream(stream: IO[Any], name: str) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        while data := stream.read(_READ_SIZE):
            yield data if isinstance(data, str) else decoder.decode(data)
        yield decoder.decode(b"", final=True)
    except (OSError, ValueError) as error:
        raise UnsrlError(f"{name}: cannot be read ({error}). Open it for reading, with its encoding.") from None
