"""Training a model: fit each stage in turn on the output of the one before."""

from dataclasses import dataclass, replace
from typing import Any

from unsrl_cli.core.roles import UNLABELLED
from unsrl_cli.pipeline.corpus import InputOptions
from unsrl_cli.pipeline.model import Command, Model, ModelInputOptions, NamedStage, fit_default_embedder, uses_stage
from unsrl_cli.pipeline.parsing import ParsedChunk
from unsrl_cli.pipeline.registry import SUPERVISED_KINDS, StageKind, get_stage_class
from unsrl_cli.pipeline.settings import SettingOverrides, build_settings
from unsrl_cli.pipeline.supervision import add_supervised_stages
from unsrl_cli.runtime.parallel import map_threads
from unsrl_cli.stages.batch import Batch, LabelledBatch, concatenate_batches
from unsrl_cli.stages.stage import NoSettings, Stage, TrainingOptions


@dataclass(frozen=True)
class ModelSpecification:
    """What to train: a method and its settings for each stage, in order."""

    command: Command
    methods: dict[StageKind, str]
    settings: dict[StageKind, Any]

    @property
    def stage_classes(self) -> list[type[Stage[Any]]]:
        return [get_stage_class(kind, method) for kind, method in self.methods.items()]


def build_specification(
    command: Command, methods: dict[StageKind, str], overrides: SettingOverrides
) -> ModelSpecification:
    return ModelSpecification(command, methods, build_settings(methods, overrides))


def train_model(
    specification: ModelSpecification, chunks: list[ParsedChunk], input_options: InputOptions, options: TrainingOptions
) -> Model | None:
    """Return the model, and leave its predictions in `chunks`. Return None if they give a stage nothing to learn."""
    batches = [chunk.batch for chunk in chunks if chunk.batch.frames]
    stages: dict[StageKind, NamedStage] = {}
    options = replace(options, requires_training=specification.command == "train-id")
    is_complete = True
    for kind, method in add_supervised_stages(specification.methods, options).items():
        stage_class = get_stage_class(kind, method)
        stage_batches = [chunk.batch for chunk in chunks] if kind in SUPERVISED_KINDS else batches
        if kind == "rules" and specification.command == "train-id":
            stage_batches = _exclude_silver_files(chunks)
            if not stage_batches:
                continue
        if kind not in ("lexicon", "annotations"):  # These two also serve sentences that have no verb.
            needs_arguments = kind in ("embedder", "clusterer")
            has_data = any(b.nonempty_frames if needs_arguments else b for b in stage_batches)
            if not (is_complete := is_complete and (has_data or not stage_class.needs_training)):
                continue
        if embedder_method := stage_class.get_required_embedder(is_fitted=False):
            stages |= _embed_for_clusterer(embedder_method, stages.get("embedder"), batches, options)
        stage = stage_class.fit(stage_batches, specification.settings.get(kind, NoSettings()), options)
        _apply_stage(stage, stage_batches, options)
        if options.labelled and specification.methods["clusterer"] == "roles":
            _annotate_labelled_batch(kind, stage, options.labelled)
        if uses_stage(specification.command, kind):
            stages[kind] = NamedStage(method, stage)
    if not is_complete:
        return None
    model_input_options = ModelInputOptions(
        word_lists=input_options.uses_cue_words,
        cue_words=input_options.cue_words_text,
        copulas=input_options.includes_copulas,
        nominals=input_options.includes_nominals,
        english=all(batch.is_english for batch in batches),
    )
    return Model(specification.command, stages, model_input_options, options.seed, options.runtime)


def _apply_stage(stage: Stage[Any], batches: list[Batch], options: TrainingOptions) -> None:
    # Batch by batch, as a saved model is applied, so that the two round alike.
    results = map_threads(stage.apply, batches, options.runtime.worker_count)
    for _ in options.runtime.reporter.track_progress(results, "Annotating the training sample", len(batches)):
        pass


def _annotate_labelled_batch(kind: StageKind, stage: Stage[Any], labelled: LabelledBatch) -> None:
    """Record the predictions that an adapter learns to correct."""
    if kind == "identifier":
        stage.apply(labelled.identified)
    elif kind in ("clusterer", "lexicon"):
        stage.apply(labelled.batch)


def _embed_for_clusterer(
    method: str, embedder: NamedStage | None, batches: list[Batch], options: TrainingOptions
) -> dict[StageKind, NamedStage]:
    """Embed whichever of `batches` and the labelled sentences has no embeddings yet. Return the embedder to keep."""
    if embedder is None and not any(batch.has_input_embeddings for batch in batches):
        embedder = fit_default_embedder(method, batches, options)
        _apply_stage(embedder.stage, batches, options)
    if options.labelled:
        input_embeddings = (e for batch in batches for frame in batch.frames for e in frame.input_embeddings if e)
        labelled_embedder = embedder or fit_default_embedder(
            method, batches, options, next(input_embeddings).embedding_id
        )
        labelled_embedder.stage.apply(options.labelled.batch)
    return {"embedder": embedder} if embedder else {}


def _exclude_silver_files(chunks: list[ParsedChunk]) -> list[Batch]:
    """Return the frames of files that `silver` did not write. The rules replace their arguments, which may be gold."""
    roles_by_path: dict[str, set[object]] = {}
    for record in (record for chunk in chunks for record in chunk.records):
        roles = roles_by_path.setdefault(record.sentence.path, set())
        roles.update(a.role if a.embedding is None else None for p in record.propositions for a in p.arguments)
    corpus = concatenate_batches([chunk.batch for chunk in chunks])
    frames = [frame for frame in corpus.frames if roles_by_path[frame.tree.sentence.path] != {UNLABELLED}]
    return [Batch(list(dict.fromkeys(frame.tree for frame in frames)), frames)] if frames else []
