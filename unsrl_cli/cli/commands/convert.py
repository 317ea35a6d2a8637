"""The `convert` command."""

from unsrl_cli.cli.options import Files, OutputFlags, Quiet, TreeFlags
lazy from unsrl_cli.cli.console import TerminalReporter
lazy from unsrl_cli.cli.inputs import build_read_options, render_input_annotation
lazy from unsrl_cli.cli.output import build_writer, open_output
lazy from unsrl_cli.cli.overwrite_protection import protect_from_empty_input, protect_inputs
lazy from unsrl_cli.formats.conll.losses import find_lost_annotation
lazy from unsrl_cli.pipeline.parsing import InputSummary


def run_convert(reading: TreeFlags, writing: OutputFlags, files: Files = None, quiet: Quiet = False) -> None:
    """Change the format and nothing else.

    Example: unsrl convert roles.conll --to jsonl
    """
    writer, reporter, summary = build_writer(writing), TerminalReporter(quiet), InputSummary()
    if not writing.force:
        options = build_read_options(reading)
        protect_inputs(writing.output, files, lambda path: find_lost_annotation(path, options, writer, True))
    with open_output(writing.output) as write, writer.open_stream(write) as write_records:
        render, needs_phrases = writer.format_records, writer.format.has_phrases
        for text in render_input_annotation(files, reading, render, summary, reporter, needs_phrases):
            write_records(text)
        if not writing.force:
            protect_from_empty_input(writing.output, summary.sentence_count)
