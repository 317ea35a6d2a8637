"""Splitting a byte stream into blocks: the runs of lines between blank lines."""

import codecs
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import cast

from unsrl_cli.errors import UnsrlError
from unsrl_cli.runtime.compression import is_decompression_error, wrap_reader

type Block = tuple[int, str]  # The number of the first line, and the text.

STDIN = "-"
ABORT_MARKER = "# unsrl: aborted"
MAX_LINE_LENGTH = 8 << 20  # A token may be an argument of every predicate, with a vector in each cell.
MAX_BLOCK_LENGTH = 64 << 20
_READ_SIZE = 1 << 20
_CRLF = re.compile(r"\r(?<!\r\r)\r*+\n")
_BARE_CR_BEFORE_ROW = re.compile(r"\r(?:\d+\t|#|1 )")
_TRUNCATED_ROW = re.compile(r"\n\d+\t")  # How a killed stage leaves its output.
_WHITESPACE_LINE = re.compile(r"\n[ \t]+(?=\n)")


def get_display_name(path: str) -> str:
    return "<stdin>" if path == STDIN else path


def read_text(path: str, encoding: str) -> Iterator[str]:
    """Yield the decoded text of a plain or compressed file, about `_READ_SIZE` bytes at a time."""
    name, line_number = get_display_name(path), 1
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        with ExitStack() as stack:
            stream = (
                cast(io.BufferedReader, sys.stdin.buffer) if path == STDIN else stack.enter_context(open(path, "rb"))
            )
            source = wrap_reader(stream)
            while data := _read_interruptibly(source):
                text = decoder.decode(data)
                line_number += text.count("\n")
                yield text
            yield decoder.decode(b"", final=True)
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line_number += error.object[: error.start].count(b"\n")
        raise UnsrlError(
            f"{name}:{line_number}: the text is not valid {encoding}. "
            "Name its encoding, as in --encoding latin-1 or utf-16."
        ) from None
    except Exception as error:
        if is_decompression_error(error):
            message = "the compressed data is truncated or corrupt. Copy the file again."
            raise UnsrlError(f"{name}:{line_number}: {message}") from None
        if isinstance(error, OSError):
            raise UnsrlError(f"{name}: cannot be read ({error.strerror}). Check the path.") from None
        raise


def _read_interruptibly(source: io.BufferedIOBase) -> bytes:
    """Return about `_READ_SIZE` bytes. `read` would loop in C, where an idle pipe blocks signal handlers."""
    data = bytearray()
    while len(data) < _READ_SIZE and (part := source.read1(_READ_SIZE)):
        data += part
    return bytes(data)


def split_blocks(text_parts: Iterable[str], name: str) -> Iterator[Block]:
    """Yield each block. The result does not depend on where `text_parts` are cut, and no text is scanned twice."""
    # The unfinished block is `pending_parts` (its complete lines) plus `last_line`. It starts with the newline
    # that ends line `line_number`; the input is treated as if a line 0 preceded it.
    line_number, last_line = 0, "\n"
    pending_parts: list[str] = []
    pending_length = pending_line_count = 0
    for text_part in chain(text_parts, [None]):
        if text_part is None:
            if _TRUNCATED_ROW.fullmatch(last_line):
                raise UnsrlError(
                    f"{name}:{line_number + pending_line_count + 1}: the input is incomplete: it ends inside this row. "
                    "An earlier stage may have been killed; rerun the pipeline."
                )
            text_part = "\n\n"
        text = _normalize_line_endings(last_line + text_part, name, line_number + pending_line_count)
        *finished, unfinished = text.split("\n\n")
        if finished:
            finished[0], unfinished = "".join([*pending_parts, finished[0]]), "\n" + unfinished
            for padded_block in finished:
                if block := padded_block.lstrip("\n"):
                    yield line_number + len(padded_block) - len(block), block
                line_number += padded_block.count("\n") + 2
            line_number, pending_parts, pending_length, pending_line_count = line_number - 1, [], 0, 0
        last_line_start = unfinished.rindex("\n")
        pending_parts.append(unfinished[:last_line_start])
        last_line = unfinished[last_line_start:]
        pending_length += last_line_start
        pending_line_count += pending_parts[-1].count("\n")
        if pending_length > MAX_BLOCK_LENGTH:
            raise UnsrlError(
                f"{name}:{line_number + 1}: this sentence is larger than the limit of {MAX_BLOCK_LENGTH >> 20} MB. "
                "Put a blank line after each sentence."
            )


def _normalize_line_endings(text: str, name: str, line_number: int) -> str:
    """Validate `text`, which starts at the end of line `line_number`, and return it with LF line endings."""

    def locate_offset(offset: int) -> str:
        return f"{name}:{line_number + text.count('\n', 0, offset)}"

    if "\r" in text:
        text = _CRLF.sub("\n", text)
        if match := _BARE_CR_BEFORE_ROW.search(text):
            raise UnsrlError(
                f"{locate_offset(match.start())}: a line ends in a bare carriage return. "
                "Save the file with LF or CRLF line endings."
            )
    if "\ufeff" in text:  # `cat` leaves a byte-order mark wherever a file began.
        text = text.replace("\n\ufeff", "\n")
    if (offset := text.find(f"\n{ABORT_MARKER}\n")) >= 0:
        raise UnsrlError(
            f'{locate_offset(offset + 1)}: the input is incomplete: found the marker "{ABORT_MARKER}". '
            "Fix the earlier stage's error and rerun the pipeline."
        )
    if len(text) > MAX_LINE_LENGTH and text.find("\n", 1, MAX_LINE_LENGTH) < 0:  # Only line 1 can span reads.
        raise UnsrlError(
            f"{locate_offset(1)}: this line is longer than the limit of {MAX_LINE_LENGTH >> 20} MB. "
            "The input must have one word a line, with LF or CRLF line endings."
        )
    return _WHITESPACE_LINE.sub("\n", text)
