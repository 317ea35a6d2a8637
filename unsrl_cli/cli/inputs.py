"""Turning input flags into the library's options."""

import codecs
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import typer

from unsrl_cli.cli.options import InputFlags, TreeFlags
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.blocks import STDIN
from unsrl_cli.formats.conll.parser import ReadOptions
from unsrl_cli.pipeline.corpus import InputOptions, build_passthrough_options, read_chunks
from unsrl_cli.pipeline.model import PredictionOptions
from unsrl_cli.pipeline.parsing import InputSummary
from unsrl_cli.pipeline.streaming import Render, collect_values, predict_chunk
from unsrl_cli.runtime.progress import Reporter
from unsrl_cli.syntax.toml_files import read_toml_text
lazy from unsrl_cli.evaluation.alignment import SourceBlock, read_gold_blocks


def resolve_input_paths(files: list[str] | None, is_raw_text: bool = False) -> list[str]:
    if not files and (sys.stdin is None or sys.stdin.isatty()):
        content = "text" if is_raw_text else "parsed sentences"
        raise typer.BadParameter(f"name a file of {content}, or pipe one in.", param_hint="FILES")
    for file in files or ():
        if file != STDIN and not Path(file).exists():
            raise UnsrlError(f"{file}: no such file. Check the path.")
        if file != STDIN and not is_raw_text and Path(file).is_dir():
            raise UnsrlError(
                f"{file}: is a directory. Name its files or, if they are raw text, run `unsrl parse` on it."
            )
    return files or [STDIN]


def resolve_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError, UnicodeError:
        raise typer.BadParameter(f"{name!r} is unknown. Try latin-1 or utf-16.", param_hint="--encoding") from None
    return codecs.lookup(name).name


def build_read_options(flags: TreeFlags) -> ReadOptions:
    return ReadOptions(flags.format, resolve_encoding(flags.encoding), flags.syntax, flags.on_error == "skip")


def build_input_options(flags: InputFlags, reads_arguments: bool, reads_spacing: bool) -> InputOptions:
    reading = replace(
        build_read_options(flags),
        reads_predicates=flags.predicates != "find",
        reads_arguments=reads_arguments,
        reads_spacing=reads_spacing,
    )
    return InputOptions(
        reading,
        flags.scheme,
        flags.language,
        finds_unmarked_predicates=flags.predicates != "given",
        includes_copulas=flags.copulas,
        uses_cue_words=not flags.no_word_lists,
        cue_words_text=read_toml_text(flags.cue_words) if flags.cue_words else "",
    )


def read_gold(gold_files: list[str], files: list[str] | None, flags: TreeFlags) -> Iterator[SourceBlock]:
    if STDIN in gold_files and STDIN in (files or [STDIN]):
        raise typer.BadParameter("only one of the two files can come from stdin.", param_hint="--gold")
    return read_gold_blocks(resolve_input_paths(gold_files), build_read_options(flags))


def render_input_annotation[T](
    files: list[str] | None,
    flags: TreeFlags,
    render: Render[T],
    summary: InputSummary,
    reporter: Reporter,
    needs_phrases: bool = True,
) -> Iterator[T]:
    """Yield the input's own propositions, rendered, and count them in `summary`."""
    options = build_passthrough_options(build_read_options(flags), flags.scheme, needs_phrases)
    chunks = read_chunks(resolve_input_paths(files), options)
    yield from collect_values((predict_chunk(None, PredictionOptions(), render, c) for c in chunks), summary, reporter)
    if not summary.sentence_count:
        reporter.report_note("The input has no sentences.")
