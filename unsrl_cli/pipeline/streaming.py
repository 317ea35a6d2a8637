"""Applying a model to a corpus, chunk by chunk, on all cores."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.record import LabelledRecord
from unsrl_cli.pipeline.change_detection import ChangeDetector
from unsrl_cli.pipeline.corpus import CorpusChunk, InputOptions
from unsrl_cli.pipeline.model import Model, PredictionOptions, finalize_predictions
from unsrl_cli.pipeline.parsing import InputSummary, ParsedChunk, parse_chunk, parse_chunk_incrementally
from unsrl_cli.pipeline.training import ModelSpecification, train_model
from unsrl_cli.runtime.parallel import map_processes
from unsrl_cli.runtime.progress import Reporter, format_count
from unsrl_cli.stages.stage import TrainingOptions
lazy from unsrl_cli.pipeline.sampling import draw_sample

# Turns labelled records and the comments that follow them into a picklable value.
type Render[T] = Callable[[list[LabelledRecord], list[str]], T]

NO_ARGUMENTS_MESSAGE = (
    "the input has verbs but no arguments. Pipe it through `unsrl silver` first, or run `unsrl label`."
)
_CACHE_FRIENDLY_SENTENCE_COUNT = 8  # So few that their cells stay in the CPU cache, which saves a quarter of the time.


@dataclass
class ChunkResult[T]:
    values: list[T]
    summary: InputSummary


def predict_chunk[T](
    model: Model | None, options: PredictionOptions, render: Render[T], chunk: CorpusChunk
) -> ChunkResult[T]:
    """Render the model's predictions or, if `model` is None, the input's own annotation."""
    result: ChunkResult[T] = ChunkResult([], InputSummary())
    is_batched = model is not None and model.command != "silver"
    parts = [parse_chunk(chunk)] if is_batched else parse_chunk_incrementally(chunk, _CACHE_FRIENDLY_SENTENCE_COUNT)
    for parsed in parts:
        if model:
            model.predict(parsed.batch, options)
        records = parsed.get_predicted_annotation() if model else parsed.get_input_annotation()
        result.values.append(render(records, parsed.trailing_comments))
        result.summary.add(parsed.summary)
    return result


def predict_corpus[T](
    model: Model, chunks: Iterator[CorpusChunk], options: PredictionOptions, render: Render[T]
) -> Iterator[ChunkResult[T]]:
    options.validate(type(model.last_stage))
    predict = partial(predict_chunk, model, options, render)
    # The first chunk runs in this process, so that forked workers share whatever the stages load on first use.
    results = chain(map(predict, islice(chunks, 1)), map_processes(predict, chunks, model.runtime.worker_count))
    detector = ChangeDetector()
    for result in results:
        detector.check_observations(result.summary.observations)
        yield result


def train_and_predict[T](
    specification: ModelSpecification,
    chunks: Iterator[CorpusChunk],
    input_options: InputOptions,
    training: TrainingOptions,
    options: PredictionOptions,
    render: Render[T],
) -> tuple[Model | None, Iterator[ChunkResult[T]]]:
    """Train on a sample of `chunks`. Return the model, as `train_model` does, and the results for all of them."""
    stage_classes = specification.stage_classes
    options.validate(stage_classes[-1])
    if training.labelled and not stage_classes[-1].uses_labels:
        raise UnsrlError("--labeled works only with the roles and bayes methods.")
    needs_training = any(stage_class.needs_training for stage_class in stage_classes)
    sample, all_chunks = draw_sample(chunks, training.seed) if needs_training else ([], chunks)
    parsed_sample = [parse_chunk(sample.pop(0)) for _ in range(len(sample))]
    detector = ChangeDetector()
    for parsed in parsed_sample if all_chunks is None else ():
        detector.check_observations(parsed.summary.observations)
    model = train_model(specification, parsed_sample, input_options, training)
    if all_chunks is None:
        return model, (render_training_chunk(parsed, options, render) for parsed in parsed_sample)
    if model is None:
        has_frames = any(parsed.batch.frames for parsed in parsed_sample)
        no_predicates_message = "the training sample of this corpus has no predicate. Try --predicates find."
        raise UnsrlError(NO_ARGUMENTS_MESSAGE if has_frames else no_predicates_message)
    return model, predict_corpus(model, all_chunks, options, render)


def render_training_chunk[T](parsed: ParsedChunk, options: PredictionOptions, render: Render[T]) -> ChunkResult[T]:
    finalize_predictions(parsed.batch, options)
    return ChunkResult([render(parsed.get_predicted_annotation(), parsed.trailing_comments)], parsed.summary)


def collect_values[T](results: Iterable[ChunkResult[T]], total: InputSummary, reporter: Reporter) -> Iterator[T]:
    """Yield the values of `results`, add their summaries to `total`, and report skipped sentences."""
    error_count = 0
    for result in results:
        total.add(result.summary)
        error_count += report_skipped_sentences(total.errors, reporter)
        total.errors.clear()
        total.observations.clear()
        yield from result.values
    if error_count:
        skipped = format_count(error_count, "malformed sentence")
        reporter.report_warning(f"Skipped {skipped} and kept {total.sentence_count:,}.")


def report_skipped_sentences(errors: list[str], reporter: Reporter) -> int:
    for error in errors:
        reporter.report_warning(f"{error} (skipped)")
    return len(errors)
