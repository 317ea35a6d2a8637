"""The `parse` command."""

import sys
from typing import Annotated

import typer

from unsrl_cli.cli.options import READING, Force, Jobs, Output, Quiet, build_option
lazy from unsrl_cli.cli.console import TerminalReporter
lazy from unsrl_cli.cli.inputs import resolve_encoding, resolve_input_paths
lazy from unsrl_cli.cli.output import is_stdout, open_output
lazy from unsrl_cli.cli.overwrite_protection import protect_from_empty_input, protect_inputs
lazy from unsrl_cli.pipeline.text_parsing import list_text_files, load_parser, parse_files
lazy from unsrl_cli.runtime.parallel import get_default_jobs


def run_parse(
    files: Annotated[
        list[str] | None, typer.Argument(help="Text files, or directories of *.txt files; none, or -, is stdin.")
    ] = None,
    parser: Annotated[
        str, build_option("A spaCy pipeline's package name or directory.", metavar="NAME|DIR")
    ] = "en_core_web_sm",
    encoding: Annotated[str, build_option("The input's text encoding.", panel=READING, metavar="NAME")] = "utf-8",
    output: Output = None,
    force: Force = False,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """Parse raw text into CoNLL-U with spaCy, keeping each word's file and offsets.

    Example: unsrl parse articles/ | unsrl label -o events.csv
    """
    paths, encoding = list_text_files(resolve_input_paths(files, is_raw_text=True)), resolve_encoding(encoding)
    reporter, sentence_count = TerminalReporter(quiet), 0
    if not force:
        protect_inputs(output, paths, lambda _: "raw text")
    with open_output(output) as write:
        sentences = parse_files(load_parser(parser), paths, encoding, jobs or get_default_jobs())
        if not (is_stdout(output) and sys.stdout.isatty()):
            sentences = iter(reporter.track_progress(sentences, "Sentences parsed"))
        for sentence in sentences:
            write(sentence.encode())
            sentence_count += 1
        if not force:
            protect_from_empty_input(output, sentence_count)
        if not sentence_count:
            reporter.report_note("The input has no text.")
