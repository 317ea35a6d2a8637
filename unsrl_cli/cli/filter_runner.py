"""What every labelling command does around its model: train or load it, stream, write, save and report."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

import typer

from unsrl_cli.cli.console import TerminalReporter
from unsrl_cli.cli.inputs import build_input_options, resolve_input_paths
from unsrl_cli.cli.options import InputFlags, NeuralFlags, OutputFlags, RoleFlags, RunFlags
from unsrl_cli.cli.output import ClosedPipeError, build_writer, open_output
from unsrl_cli.cli.overwrite_protection import protect_from_empty_input, protect_inputs, protect_references
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.record import LabelledRecord
from unsrl_cli.formats.writers import OutputWriter
from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.model import Command, Model, PredictionOptions
from unsrl_cli.pipeline.parsing import InputSummary
from unsrl_cli.pipeline.registry import StageKind
from unsrl_cli.pipeline.settings import describe_settings
from unsrl_cli.pipeline.streaming import (
    NO_ARGUMENTS_MESSAGE,
    ChunkResult,
    Render,
    collect_values,
    predict_corpus,
    train_and_predict,
)
from unsrl_cli.pipeline.supervision import read_labelled_batch
from unsrl_cli.pipeline.training import build_specification
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.runtime.parallel import get_default_jobs
from unsrl_cli.stages.stage import TrainingOptions
lazy from unsrl_cli.formats.conll.losses import find_lost_annotation
lazy from unsrl_cli.formats.npy import open_npy_writer
lazy from unsrl_cli.lexicon.lexicon import load_lexicon
lazy from unsrl_cli.neural.devices import select_device
lazy from unsrl_cli.pipeline.serialization import MANIFEST_NAME, WEIGHTS_NAME, validate_save_target

type _Rendered = tuple[bytes, list[bytes]]  # The output text, and the rows for `--export`.

_NO_PREDICATES_MESSAGE = (
    "No verbal predicate was found. Check that the words are tagged (VERB, VB*). If the file marks only other words "
    "or none, try --predicates find; if its only verb is *be*, try --copulas."
)


@dataclass
class FilterRequest:
    """The parsed command line of `silver`, `train-id`, `predict-id`, `embed`, `cluster` or `label`."""

    command: Command
    methods: dict[StageKind, str]  # Ignored if `model_directory` is set.
    files: list[str] | None
    reading: InputFlags
    writing: OutputFlags
    running: RunFlags
    roles: RoleFlags = field(default_factory=RoleFlags)
    save_directory: Path | None = None
    model_directory: Path | None = None
    export_path: Path | None = None
    writes_sentences: bool = True

    def __post_init__(self) -> None:
        roles = self.roles
        if roles.nominals and not (roles.lexicon or self.model_directory):
            raise typer.BadParameter("it needs --lexicon DIR, or a model trained with it.", param_hint="--nominals")
        if self.model_directory and (self.save_directory or roles.labeled or roles.lexicon or self.running.overrides):
            message = "a saved model is not trained, so --save, --labeled, --lexicon and --set do not apply."
            raise typer.BadParameter(message, param_hint="--model")

    @property
    def prediction_options(self) -> PredictionOptions:
        return PredictionOptions(self.roles.confidence, self.roles.min_confidence)

    def build_runtime(self) -> RuntimeOptions:
        running = self.running
        device, encoder = (running.device, running.encoder) if isinstance(running, NeuralFlags) else ("auto", None)
        runtime = RuntimeOptions(running.jobs or get_default_jobs(), device, encoder, TerminalReporter(running.quiet))
        if runtime.uses_gpu:
            select_device(runtime)
        return runtime

    def build_input_options(self, writer: OutputWriter) -> InputOptions:
        # A command that identifies arguments must not see the input's, except for silver labels to train on.
        is_identifier_training = self.command == "train-id" and not self.model_directory
        requires_arguments = self.command in ("embed", "cluster")
        options = build_input_options(
            self.reading, requires_arguments or is_identifier_training, writer.format.has_phrases
        )
        return replace(options, requires_arguments=requires_arguments, includes_nominals=self.roles.nominals)


def reject_with_model(model_directory: Path | None, flag: str, value: str | None) -> None:
    if model_directory and value:
        message = (
            f"{flag} {value} cannot be combined with --model {model_directory}, which stores its own. Remove {flag}."
        )
        raise typer.BadParameter(message, param_hint=flag)


def run_filter(request: FilterRequest) -> None:
    if "help" in (request.running.overrides or ()):
        print(describe_settings(request.methods))
        return
    runtime, writer, summary = request.build_runtime(), build_writer(request.writing), InputSummary()
    reporter, output_path = runtime.reporter, request.writing.output

    def render(records: list[LabelledRecord], trailing_comments: list[str]) -> _Rendered:
        text = writer.format_records(records, trailing_comments) if request.writes_sentences else b""
        arguments = (a for r in records for p in r.propositions for a in p.arguments) if request.export_path else ()
        return text, [argument.embedding.data for argument in arguments if argument.embedding]

    if request.save_directory:
        _validate_save_directory(request.save_directory, output_path)
    if not request.writing.force:
        _protect_files(request, writer)
    with ExitStack() as stack:
        write = stack.enter_context(open_output(output_path))
        append_rows = stack.enter_context(open_npy_writer(request.export_path)) if request.export_path else None
        model, results = _start_prediction(request, writer, runtime, render)
        if output_path or not sys.stdout.isatty():
            results = iter(reporter.track_progress(results, "Chunks of 256 sentences"))
        try:
            with writer.open_stream(write if request.writes_sentences else lambda _: None) as write_records:
                for text, rows in collect_values(results, summary, reporter):
                    write_records(text)
                    if append_rows:
                        append_rows(rows)
        except ClosedPipeError:
            _save_model(model, request.save_directory)  # `| head` must not discard the training.
            raise
        if not summary.sentence_count:
            for path in () if request.writing.force else (output_path, request.export_path):
                protect_from_empty_input(path, summary.sentence_count)
            reporter.report_note("The input has no sentences.")
        elif not summary.frame_count:
            reporter.report_note(_NO_PREDICATES_MESSAGE)
        elif request.command in ("embed", "cluster") and not summary.has_arguments:
            raise UnsrlError(NO_ARGUMENTS_MESSAGE)
        elif count := summary.skipped_copula_count:
            clauses = "1 copular clause has" if count == 1 else f"{count:,} copular clauses have"
            reporter.report_note(f'{clauses} no frame, as in "she is a nurse". Add --copulas to label such clauses.')
        _save_model(model, request.save_directory)


def _start_prediction(
    request: FilterRequest, writer: OutputWriter, runtime: RuntimeOptions, render: Render[_Rendered]
) -> tuple[Model | None, Iterator[ChunkResult[_Rendered]]]:
    input_options, paths = request.build_input_options(writer), resolve_input_paths(request.files)
    if request.model_directory:
        model = Model.load(request.model_directory, request.command, runtime)
        chunks = read_chunks(paths, model.adapt_input_options(input_options))
        return model, predict_corpus(model, chunks, request.prediction_options, render)
    overrides = {key: value for key, _, value in (item.partition("=") for item in request.running.overrides or ())}
    specification = build_specification(request.command, request.methods, overrides)
    training = TrainingOptions(
        runtime,
        request.running.seed,
        labelled=read_labelled_batch(request.roles.labeled, input_options) if request.roles.labeled else None,
        lexicon=load_lexicon(request.roles.lexicon, runtime.reporter) if request.roles.lexicon else None,
        checkpoint_directory=request.save_directory and _get_checkpoint_directory(request.save_directory),
    )
    chunks = read_chunks(paths, input_options)
    return train_and_predict(specification, chunks, input_options, training, request.prediction_options, render)


def _protect_files(request: FilterRequest, writer: OutputWriter) -> None:
    references: dict[str, list[str | Path | None]] = {
        "--labeled": [request.roles.labeled],
        "--cue-words": [request.reading.cue_words],
        "--scheme": [request.reading.scheme] if Path(request.reading.scheme).is_file() else [],
        "--model": [request.model_directory / name for name in (MANIFEST_NAME, WEIGHTS_NAME)]
        if request.model_directory
        else [],
    }
    reading = request.build_input_options(writer).reading
    protect_references(request.writing.output, references | {"--export": [request.export_path]})
    protect_inputs(
        request.writing.output, request.files, lambda path: find_lost_annotation(path, reading, writer, False)
    )
    protect_references(request.export_path, references)
    protect_inputs(request.export_path, request.files)


def _validate_save_directory(save_directory: Path, output_path: Path | None) -> None:
    validate_save_target(save_directory)
    if output_path and output_path.resolve().is_relative_to(save_directory.resolve()):
        raise typer.BadParameter("a model's directory holds only the model. Write elsewhere.", param_hint="-o")


def _get_checkpoint_directory(save_directory: Path) -> Path:
    return save_directory.resolve().with_name(f".{save_directory.resolve().name}.unsrl-checkpoints")


def _save_model(model: Model | None, save_directory: Path | None) -> None:
    if not save_directory:
        return
    if not model:
        raise UnsrlError(f"the input has no verb with an argument to train on, so {save_directory} was not saved.")
    model.save(save_directory)
    shutil.rmtree(_get_checkpoint_directory(save_directory), ignore_errors=True)
