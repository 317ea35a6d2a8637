"""Writing data to stdout or to `-o`, so that an incomplete stream never passes for a complete one."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
lazy import argparse

import typer

from unsrl_cli.cli.options import OutputFlags
from unsrl_cli.errors import build_write_error
from unsrl_cli.formats.conll.blocks import ABORT_MARKER
from unsrl_cli.formats.writers import OUTPUT_FORMATS, OutputFormatName, OutputWriter
from unsrl_cli.runtime.atomic_write import is_special_file, open_atomic
from unsrl_cli.runtime.compression import split_compression_suffix

_STDOUT_NAMES = ("-", "/dev/stdout")
_ATOMIC_WRITE_SIZE = 4096  # PIPE_BUF on Linux: a signal cannot split a pipe write of this size.
_LAST_ROW_ID = re.compile(rb".*\n\d+\t", re.DOTALL)
_HAS_MARKED_OUTPUT = "unsrl_has_marked_output"  # An attribute set on the exception that ended `open_output`.


class ClosedPipeError(Exception):
    """The reader of the output has closed it."""


class _StreamWriter:
    """Holds back the end of the data, so that a killed process leaves a truncated row, which every reader refuses."""

    def __init__(self, stream: IO[bytes], name: object) -> None:
        self._stream, self._name, self._is_terminal = stream, name, stream.isatty()
        self._pending = bytearray()
        self._last_byte = b"\n"

    def write(self, data: bytes) -> None:
        self._pending += data
        if self._is_terminal:
            self.flush()
        while len(self._pending) > _ATOMIC_WRITE_SIZE:
            window = self._pending[:_ATOMIC_WRITE_SIZE]
            match = _LAST_ROW_ID.match(window)
            # Failing that, after a cell of a very long row, or before the end of a line of another format.
            self._write_pending(match.end() if match else window.rfind(b"\t") + 1 or max(len(window.rstrip()) - 1, 1))

    def flush(self) -> None:
        self._write_pending(len(self._pending))

    def abort(self) -> None:
        if not self._is_terminal:
            self._pending += b"\n" * ((self._pending[-1:] or self._last_byte) != b"\n") + f"{ABORT_MARKER}\n".encode()
            with suppress(Exception):
                self.flush()

    def _write_pending(self, size: int) -> None:
        data = bytes(self._pending[:size])
        del self._pending[:size]
        self._last_byte = b"?"  # If the write is interrupted, the stream may end anywhere.
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())  # Or closing it reports this again.
            is_closed = isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)
            raise ClosedPipeError if is_closed else build_write_error(self._name, error) from None
        self._last_byte = data[-1:] or b"\n"


def is_stdout(path: Path | None) -> bool:
    return path is None or str(path) in _STDOUT_NAMES


def select_output_format(flags: OutputFlags) -> OutputFormatName:
    """Return `--to`, or else the format that the suffix of `-o` names, or else CoNLL-2009."""
    suffix = split_compression_suffix(flags.output)[0].suffix.lower() if flags.output else None
    return flags.to or next((name for name, item in OUTPUT_FORMATS.items() if item.suffix == suffix), "conll09")


def build_writer(flags: OutputFlags) -> OutputWriter:
    format_name = select_output_format(flags)
    if flags.rows and format_name != "csv":
        raise typer.BadParameter(f"it applies only to CSV, not {format_name}. Add --to csv.", param_hint="--rows")
    return OutputWriter(format_name, not flags.no_comments, flags.rows or "arguments")


@contextmanager
def open_output(path: Path | None) -> Iterator[Callable[[bytes], object]]:
    """Yield a write function. On an exception a file keeps its old content, and a stream gets the abort marker."""
    if path is None or is_stdout(path):
        with _open_stream_writer(sys.stdout.buffer, "stdout") as write:
            yield write
    elif is_special_file(path):
        with open_atomic(path) as stream, _open_stream_writer(stream, path) as write:
            yield write
    else:
        with open_atomic(path) as stream:
            yield stream.write


@contextmanager
def _open_stream_writer(stream: IO[bytes], name: object) -> Iterator[Callable[[bytes], object]]:
    writer = _StreamWriter(stream, name)
    try:
        yield writer.write
        writer.flush()
    except BaseException as error:
        writer.abort()
        setattr(error, _HAS_MARKED_OUTPUT, True)
        raise


def mark_unopened_output(error: BaseException, arguments: list[str]) -> None:
    """Write the abort marker to the stream that `arguments` name, if `error` was raised before it was opened."""
    if any(getattr(link, _HAS_MARKED_OUTPUT, False) for link in (error, error.__context__)):
        return
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)  # typer may have failed to parse them.
    parser.add_argument("-o", "--output", "--out-dir", type=Path, nargs="?")
    path = parser.parse_known_args(arguments)[0].output
    if is_stdout(path):
        _StreamWriter(sys.stdout.buffer, "stdout").abort()
    elif path.is_fifo():
        with suppress(OSError), open(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb") as stream:
            _StreamWriter(stream, path).abort()
