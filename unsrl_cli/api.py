"""Labelling and scoring from Python. docs/python.md is the reference."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from itertools import batched
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate

from unsrl_cli.core.proposition import Argument, Proposition
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.parser import ReadOptions
from unsrl_cli.formats.conll.reader import DETECTION_SENTENCE_COUNT, Segment, open_source
from unsrl_cli.formats.jsonl import LabelledSentence, build_sentence_object
from unsrl_cli.formats.python_input import ConllInput, ParsedInput, resolve_input
from unsrl_cli.formats.record import LabelledRecord, Record
from unsrl_cli.formats.spacy_doc import read_doc
from unsrl_cli.pipeline.corpus import CHUNK_SENTENCE_COUNT, InputOptions, detect_profile, split_into_chunks
from unsrl_cli.pipeline.model import Model, PredictionOptions
from unsrl_cli.pipeline.parsing import ParsedChunk
from unsrl_cli.pipeline.registry import RECIPES
from unsrl_cli.pipeline.streaming import ChunkResult, predict_corpus, render_training_chunk, train_and_predict
from unsrl_cli.pipeline.training import build_specification, train_model
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.stage import TrainingOptions
from unsrl_cli.syntax.language import ENGLISH
lazy from unsrl_cli.evaluation import scores
lazy from unsrl_cli.evaluation.alignment import pair_records
lazy from unsrl_cli.evaluation.counts import EvaluationCounts, PredicateFilter
lazy from unsrl_cli.lexicon.lexicon import load_lexicon
lazy from unsrl_cli.pipeline.supervision import read_labelled_batch

if TYPE_CHECKING:
    from spacy.tokens import Doc

__all__ = ["LabelledSentence", "Labeller", "UnsrlError", "compute_scores"]

type _PathName = str | PathLike[str]
type _Result = ChunkResult[list[LabelledSentence]]


class _DefaultInstanceMethod[**P]:
    """A method that, when called on the class, runs on a new default instance."""

    def __init__(self, function: Callable[Concatenate[Labeller, P], Labeller]) -> None:
        self._function = function

    def __get__(self, instance: Labeller | None, owner: type[Labeller]) -> Callable[P, Labeller]:
        return partial(self._function, instance or owner())


class Labeller:
    """The default system, as `unsrl label` runs it. Every error that the caller can fix is an `UnsrlError`.

    `model` is a directory saved by `save` or `--save`. Without one, the first call to `fit` or `label` trains.
    The other parameters are the command's options of the same names.
    """

    def __init__(
        self,
        model: _PathName | None = None,
        *,
        device: str = "auto",
        encoder: str | None = None,
        confidence: bool = False,
        copulas: bool = False,
        lexicon: _PathName | None = None,
        nominals: bool = False,
        labeled: _PathName | None = None,
        seed: int = 0,
    ) -> None:
        if model is not None and (lexicon or labeled):
            raise UnsrlError("a saved model is not trained, so lexicon and labeled do not apply. Remove them.")
        if nominals and model is None and not lexicon:
            raise UnsrlError("nominals=True needs lexicon, or a model trained with one.")
        runtime = RuntimeOptions(device=device, encoder=encoder)
        reading = ReadOptions(reads_arguments=False, reads_spacing=True)
        self._input_options = InputOptions(reading, includes_copulas=copulas, includes_nominals=nominals)
        self._prediction_options = PredictionOptions(includes_confidence=confidence)
        self._training_options = TrainingOptions(
            runtime, seed, lexicon=load_lexicon(_convert_path(lexicon), runtime.reporter) if lexicon else None
        )
        self._labelled_path = _convert_path(labeled) if labeled else None
        self._model = None if model is None else Model.load(_convert_path(model), runtime=runtime)

    @_DefaultInstanceMethod
    def fit(self, parsed: ParsedInput, *, scheme: str = "auto", language: str = "auto") -> Labeller:
        """Train on `parsed`, in place of any earlier model, and return this labeller."""
        model, _ = self._train(parsed, replace(self._input_options, scheme=scheme, language=language))
        if model is None:
            raise UnsrlError("the input has no verb with an argument to train on. Give more text.")
        self._model = model
        return self

    def label(self, parsed: ParsedInput, *, scheme: str = "auto", language: str = "auto") -> list[LabelledSentence]:
        """Return each sentence as `--to jsonl` writes it.

        `parsed` is CoNLL text, a Path, an open file, or one or more `conllu.TokenList`s or spaCy Docs.
        """
        options = replace(self._input_options, scheme=scheme, language=language)
        if self._model is None:
            self._model, results = self._train(parsed, options)
        else:
            results = self._predict(self._model, parsed, self._model.adapt_input_options(options))
        return [sentence for result in results for sentences in result.values for sentence in sentences]

    def save(self, model_directory: _PathName) -> None:
        """Save the model for `Labeller(model_directory)` and `--model`."""
        if self._model is None:
            raise UnsrlError("this Labeller has no model to save. Call fit first.")
        self._model.save(_convert_path(model_directory))

    def _train(self, parsed: ParsedInput, options: InputOptions) -> tuple[Model | None, Iterator[_Result]]:
        specification, source = build_specification("label", RECIPES["fast"], {}), resolve_input(parsed)
        labelled = read_labelled_batch(self._labelled_path, options) if self._labelled_path else None
        training, prediction = replace(self._training_options, labelled=labelled), self._prediction_options
        if not isinstance(source, list):
            chunks = split_into_chunks([source], options)
            return train_and_predict(specification, chunks, options, training, prediction, _build_sentence_objects)
        doc_chunks = list(_build_doc_chunks(source, options))
        model = train_model(specification, doc_chunks, options, training)
        return model, (render_training_chunk(chunk, prediction, _build_sentence_objects) for chunk in doc_chunks)

    def _predict(self, model: Model, parsed: ParsedInput, options: InputOptions) -> Iterator[_Result]:
        source, prediction = resolve_input(parsed), self._prediction_options
        if not isinstance(source, list):
            yield from predict_corpus(model, split_into_chunks([source], options), prediction, _build_sentence_objects)
            return
        for chunk in _build_doc_chunks(source, options):
            model.predict(chunk.batch, prediction)
            yield ChunkResult([_build_sentence_objects(chunk.get_predicted_annotation(), [])], chunk.summary)


def compute_scores(
    system: ConllInput | list[LabelledSentence], gold: ConllInput, *, copulas: bool = False, nominals: bool = False
) -> dict[str, Any]:
    """Return what `unsrl score --json` prints. `system` may also be the result of `Labeller.label`."""
    gold_records: Iterable[Record] = _read_records(gold)
    if isinstance(system, list) and system and all(isinstance(item, dict) and "frames" in item for item in system):
        gold_records = list(gold_records)
        if len(system) != len(gold_records):
            raise UnsrlError(
                f"system has {len(system):,} sentences, and gold {len(gold_records):,}. Give the same ones."
            )
        system_records: Iterable[Record] = map(_build_system_record, system, gold_records, strict=True)
    else:
        system_records = _read_records(system)
    counts = EvaluationCounts(predicate_filter=PredicateFilter(copulas, nominals))
    for system_record, gold_record in pair_records(system_records, gold_records, 1):
        counts.add_sentence(system_record, gold_record)
    return asdict(scores.compute_scores(counts, scores.ScoringOptions()))


def _convert_path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise UnsrlError(f"expected a path, not {type(path).__name__}. Give a str or a Path.")
    return Path(path)


def _build_doc_chunks(docs: list[Doc], options: InputOptions) -> Iterator[ParsedChunk]:
    records = [record for doc in docs for record in read_doc(doc)]
    for number, record in enumerate(records, 1):
        record.sentence.sentence_id = str(number)
    if options.language == "auto" and all(doc.lang_ == ENGLISH for doc in docs):
        options = replace(options, language=ENGLISH)
    profile = detect_profile([record.sentence for record in records[:DETECTION_SENTENCE_COUNT]], False, options)
    for group in batched(records, CHUNK_SENTENCE_COUNT, strict=False):
        chunk = ParsedChunk()
        chunk.add_records(list(group), profile, options)
        yield chunk


def _build_sentence_objects(records: list[LabelledRecord], trailing_comments: list[str]) -> list[LabelledSentence]:
    return list(map(build_sentence_object, records))


def _read_records(parsed: object) -> Iterator[Record]:
    source = resolve_input(parsed)
    if isinstance(source, list):
        raise UnsrlError("a spaCy Doc holds no roles to score. Give CoNLL, or the result of Labeller.label.")
    file_source, _, blocks = open_source(source[1], source[0], ReadOptions())
    return (record for block in blocks for record in Segment(file_source, [block]).parse().records)


def _build_system_record(sentence: Any, gold_record: Record) -> Record:
    """Return the frames of a `LabelledSentence` on the gold tree, which the syntactic baseline needs."""
    propositions = [
        Proposition(
            frame["predicate"] - 1, frame["sense"], [Argument(a["head"] - 1, a["role"]) for a in frame["arguments"]]
        )
        for frame in sentence["frames"]
    ]
    return Record(replace(gold_record.sentence, forms=sentence["words"]), propositions)
