"""The `report` command."""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from unsrl_cli.cli.options import (
    Files,
    Force,
    Quiet,
    TreeFlags,
    build_option,
)
lazy from unsrl_cli.cli.commands.show import NO_PREDICATES_MESSAGE
lazy from unsrl_cli.cli.console import TerminalReporter
lazy from unsrl_cli.cli.inputs import read_gold, render_input_annotation
lazy from unsrl_cli.cli.output import open_output
lazy from unsrl_cli.cli.overwrite_protection import protect_from_empty_input, protect_inputs, protect_references
lazy from unsrl_cli.evaluation.alignment import pair_records
lazy from unsrl_cli.evaluation.counts import EvaluationCounts
lazy from unsrl_cli.formats.conll.reader import Segment
lazy from unsrl_cli.formats.record import Record
lazy from unsrl_cli.pipeline.parsing import InputSummary
lazy from unsrl_cli.report.page import build_page
lazy from unsrl_cli.report.summary import CorpusSummary


def run_report(
    reading: TreeFlags,
    files: Files = None,
    output: Annotated[
        Path | None, build_option("The page to write; by default, stdout.", "--output", "-o", metavar="FILE")
    ] = None,
    gold: Annotated[
        list[str] | None, build_option("The same sentences with gold roles, to add scores.", metavar="FILE")
    ] = None,
    force: Force = False,
    quiet: Quiet = False,
) -> None:
    """Write one HTML page for browsing each verb's roles. It works offline.

    Example: unsrl report roles.conll -o report.html
    """
    if output is None and sys.stdout.isatty():
        raise typer.BadParameter("name the page to write, as in -o report.html.", param_hint="-o")
    if not force:
        protect_references(output, {"--gold": gold or []})
        protect_inputs(output, files)
    input_summary, summary, reporter = InputSummary(), CorpusSummary(), TerminalReporter(quiet)

    def summarize_records() -> Iterator[Record]:
        groups = render_input_annotation(files, reading, lambda records, _: records, input_summary, reporter)
        for labelled in chain.from_iterable(groups):
            summary.add_record(labelled)
            yield labelled.record

    with open_output(output) as write:
        counts = EvaluationCounts()
        if gold:
            gold_blocks = read_gold(gold, files, reading)
            gold_records = (r for source, block in gold_blocks for r in Segment(source, [block]).parse().records)
            for pair in pair_records(summarize_records(), gold_records, 1):
                counts.add_sentence(*pair)
        else:
            for _ in summarize_records():
                pass
        if not force:
            protect_from_empty_input(output, input_summary.sentence_count)
        if input_summary.sentence_count and not input_summary.frame_count:
            reporter.report_note(NO_PREDICATES_MESSAGE)
        title = ", ".join(Path(file).name for file in files or ["stdin"])
        write(build_page(summary, counts if gold else None, title).encode())
