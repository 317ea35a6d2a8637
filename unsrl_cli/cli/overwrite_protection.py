"""Refusing an `-o` that would destroy a file that the command reads, unless `--force` is given."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from unsrl_cli.cli.output import is_stdout
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.blocks import STDIN
from unsrl_cli.runtime.atomic_write import is_special_file

_REMEDY = "Write to another file, or give --force."


def protect_references(output_path: Path | None, references: Mapping[str, Iterable[str | Path | None]]) -> None:
    """Raise UnsrlError if `output_path` is one of the files given to the options in `references`."""
    for option, paths in references.items():
        if output_path and any(path and _is_same_file(output_path, path) for path in paths):
            raise UnsrlError(f"{output_path}: is also given to {option}, and would be overwritten. {_REMEDY}")


def protect_inputs(
    output_path: Path | None, files: list[str] | None, find_loss: Callable[[str], str | None] = lambda _: "sentences"
) -> None:
    """Raise UnsrlError if `output_path` is an input, and `find_loss` names something in it that would be lost."""
    is_input = output_path and any(_is_same_file(output_path, file) for file in files or [STDIN])
    if is_input and (loss := find_loss(str(output_path))):
        raise UnsrlError(f"{output_path}: is also the input, and the output would not hold its {loss}. {_REMEDY}")


def protect_from_empty_input(output_path: Path | None, sentence_count: int) -> None:
    if sentence_count or not output_path or not _is_regular_target(output_path):
        return
    if output_path.exists() and output_path.stat().st_size:
        raise UnsrlError(f"the input has no sentences, so {output_path} was not replaced. Check it, or give --force.")


def _is_regular_target(path: Path) -> bool:
    return not is_stdout(path) and not is_special_file(path)


def _is_same_file(output_path: Path, path: str | Path) -> bool:
    if not _is_regular_target(output_path):
        return False
    with suppress(OSError, ValueError):  # One of them does not exist, or stdin has no descriptor.
        status = os.fstat(sys.stdin.fileno()) if path == STDIN else os.stat(path)
        return os.path.samestat(output_path.stat(), status)
    return path != STDIN and os.path.realpath(path) == os.path.realpath(output_path)
