"""The `score` command."""

import sys
from dataclasses import asdict, replace
from functools import partial
from typing import Annotated, Literal
lazy import json

import typer

from unsrl_cli.cli.options import Jobs, OutputFlags, Quiet, TreeFlags, build_option, build_switch
lazy from unsrl_cli.cli.console import TerminalReporter
lazy from unsrl_cli.cli.inputs import build_read_options, read_gold, resolve_input_paths
lazy from unsrl_cli.cli.output import build_writer, open_output
lazy from unsrl_cli.cli.overwrite_protection import protect_from_empty_input, protect_inputs, protect_references
lazy from unsrl_cli.cli.score_tables import format_score_tables
lazy from unsrl_cli.evaluation.alignment import align_chunks, compare_chunk, read_gold_blocks
lazy from unsrl_cli.evaluation.counts import EvaluationCounts, PredicateFilter
lazy from unsrl_cli.evaluation.scores import ScoringOptions, compute_scores
lazy from unsrl_cli.evaluation.significance import RESAMPLE_COUNT, compare_systems
lazy from unsrl_cli.formats.conll.blocks import STDIN
lazy from unsrl_cli.formats.writers import OutputWriter
lazy from unsrl_cli.pipeline.corpus import build_passthrough_options, read_chunks
lazy from unsrl_cli.pipeline.streaming import report_skipped_sentences
lazy from unsrl_cli.runtime.parallel import get_default_jobs, map_processes
lazy from unsrl_cli.runtime.progress import format_count

_MIN_RECOMMENDED_BOOTSTRAP_SENTENCES = 50


def run_score(
    reading: TreeFlags,
    writing: OutputFlags,
    gold: Annotated[
        list[str], build_option("The same sentences with gold roles; repeat it for several files.", metavar="FILE")
    ],
    files: Annotated[list[str] | None, typer.Argument(help="The system's output; none, or -, is stdin.")] = None,
    as_json: Annotated[bool, build_switch("Print one JSON object.", "--json")] = False,
    diff: Annotated[
        bool, build_switch("Write the sentences, wrong cells as `A0|gold=A1`; scores go to stderr.", "--diff")
    ] = False,
    compare: Annotated[
        list[str] | None,
        build_option("Another system's output: test the F1 differences by a paired bootstrap.", metavar="FILE"),
    ] = None,
    seed: Annotated[int, build_option("Random seed of the bootstrap.", min=0, max=2**31 - 1, metavar="N")] = 0,
    copulas: Annotated[bool, build_switch("Score predicates tagged AUX too.", "--copulas")] = False,
    nominals: Annotated[bool, build_switch("Score noun and adjective predicates too.", "--nominals")] = False,
    top: Annotated[int, build_option("Rows in the tables of verbs and roles.", min=0, metavar="N")] = 15,
    false_arguments: Annotated[
        Literal["extra-class", "matched"], build_option("Whether false arguments are one more gold class, or omitted.")
    ] = "extra-class",
    prefixed: Annotated[
        Literal["drop", "strip", "keep"], build_option("What clustering scores do with R- and C- roles.")
    ] = "drop",
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """Compare roles with gold ones, beside the syntactic baseline.

    Example: unsrl label corpus.conll | unsrl score --gold corpus.conll
    """
    if not writing.force:
        protect_references(writing.output, {"--gold": gold, "--compare": compare or []})
        protect_inputs(writing.output, files, lambda _: "roles" if diff else "sentences")
    diff_writer = build_writer(writing) if diff else None
    needs_phrases = diff_writer is not None and diff_writer.format.has_phrases
    options = build_passthrough_options(build_read_options(reading), reading.scheme, needs_phrases)
    if compare and STDIN in compare and STDIN in (*gold, *(files or [STDIN])):
        raise typer.BadParameter("only one of the files can come from stdin.", param_hint="--compare")
    other_blocks = read_gold_blocks(resolve_input_paths(compare), build_read_options(reading)) if compare else None
    system_chunks = read_chunks(resolve_input_paths(files), options)
    chunks = align_chunks(system_chunks, read_gold(gold, files, reading), other_blocks)
    predicate_filter = PredicateFilter(copulas, nominals)
    count_chunk = partial(compare_chunk, diff_writer, predicate_filter)
    counts, skipped_count, reporter = EvaluationCounts(predicate_filter=predicate_filter), 0, TerminalReporter(quiet)
    system_outcomes, other_outcomes = [], []
    with open_output(writing.output) as write, (diff_writer or OutputWriter()).open_stream(write) as write_diff:
        for result in map_processes(count_chunk, chunks, jobs or get_default_jobs()):
            counts.merge(result.counts)
            system_outcomes += result.system_outcomes
            other_outcomes += result.other_outcomes
            write_diff(result.diff)
            skipped_count += report_skipped_sentences(result.errors, reporter)
        if skipped_count:
            reporter.report_warning(f"Skipped {format_count(skipped_count, 'malformed sentence')} in all the files.")
        if not writing.force:
            protect_from_empty_input(writing.output, counts.sentence_count)
        scoring_options = ScoringOptions(false_arguments, prefixed)
        scores, comparison = compute_scores(counts, scoring_options), {}
        if not scores.roles:
            reporter.report_note("The gold file has no verb with a role, so there is nothing to score. Check --gold.")
        if compare:
            comparison = compare_systems(system_outcomes, other_outcomes, scoring_options, seed)
            scores = replace(scores, signature=f"{scores.signature}|resamples:{RESAMPLE_COUNT}|seed:{seed}")
            if (scored_count := sum(map(bool, system_outcomes))) < _MIN_RECOMMENDED_BOOTSTRAP_SENTENCES:
                reporter.report_note(f"The bootstrap is unreliable with so few scored sentences ({scored_count}).")
        if as_json:
            text = json.dumps(asdict(scores) | ({"comparison": comparison} if compare else {}), default=asdict) + "\n"
        else:
            uses_colour = (sys.stderr if diff else sys.stdout).isatty() and not writing.output
            text = format_score_tables(scores, comparison, top, uses_colour)
        if diff:
            sys.stderr.write(text)
        else:
            write(text.encode())
