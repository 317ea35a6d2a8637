"""The `show` command."""

from itertools import chain
from typing import Annotated

from unsrl_cli.cli.options import Files, Quiet, TreeFlags, build_option
lazy from unsrl_cli.cli.console import TerminalReporter
lazy from unsrl_cli.cli.inputs import render_input_annotation
lazy from unsrl_cli.cli.output import open_output
lazy from unsrl_cli.cli.sentence_printer import FrameFilter, print_sentences
lazy from unsrl_cli.pipeline.parsing import InputSummary

NO_PREDICATES_MESSAGE = "The input marks no predicates. Label it first: unsrl label FILE"


def run_show(
    reading: TreeFlags,
    files: Files = None,
    verb: Annotated[
        list[str] | None, build_option("Only this verb, as buy or give_up; repeat it for several.", metavar="LEMMA")
    ] = None,
    role: Annotated[
        list[str] | None, build_option("Only frames with this role; repeat it for several.", metavar="NAME")
    ] = None,
    limit: Annotated[
        int | None, build_option("At most this many sentences.", "--limit", "-n", min=1, metavar="N")
    ] = None,
    quiet: Quiet = False,
) -> None:
    """Print labelled sentences, with each predicate and its argument phrases.

    Example: unsrl show roles.conll --verb buy --role AM-TMP --limit 5
    """
    summary, reporter = InputSummary(), TerminalReporter(quiet)
    records = chain.from_iterable(render_input_annotation(files, reading, lambda r, _: r, summary, reporter))
    with open_output(None) as write:
        printed_count = print_sentences(records, FrameFilter(verb or [], role or []), limit, write)
    if summary.sentence_count and not printed_count:
        no_match_message = (
            "No frame matches. --verb takes a lemma, such as buy or give_up, and --role a name, such as A1."
        )
        reporter.report_note(no_match_message if summary.frame_count else NO_PREDICATES_MESSAGE)
