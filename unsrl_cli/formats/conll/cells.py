"""The syntax of a role cell: `ROLE`, then attributes such as `|p=0.93`, `|gold=A1` and `|e=ID|v=BASE64`."""

import re
from binascii import a2b_base64, b2a_base64

from unsrl_cli.core.proposition import Argument, Embedding

_PROBABILITY = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")


def parse_cell(token_index: int, cell: str) -> Argument:
    if "|" not in cell:
        return Argument(token_index, cell)
    role, *attributes = cell.split("|")
    argument, embedding_id = Argument(token_index, role), ""
    for attribute in attributes:
        key, _, value = attribute.partition("=")
        if key == "p" and _PROBABILITY.fullmatch(value):
            argument.confidence = float(value)
        elif key == "gold" and value:
            argument.gold_role = value
        elif key == "e":
            embedding_id = value
        elif key == "v":
            argument.embedding = Embedding(embedding_id, _decode_vector(value))
        else:
            argument.extra_attributes += (attribute,)
    return argument


def format_cell(argument: Argument) -> str:
    cell = argument.role
    if argument.confidence is not None:
        cell += f"|p={argument.confidence:.2f}"
    if argument.embedding is not None:
        embedding_id, data = argument.embedding
        cell += f"|e={embedding_id}|v={b2a_base64(data, newline=False).decode()}"
    if argument.gold_role is not None:
        cell += f"|gold={argument.gold_role}"
    return "|".join((cell, *argument.extra_attributes)) if argument.extra_attributes else cell


def _decode_vector(text: str) -> bytes:
    """Return no bytes for invalid base64. Only a stage that needs the vector reports it."""
    try:
        return a2b_base64(text, strict_mode=True)
    except ValueError:
        return b""
