"""A fitted sequence of stages."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from unsrl_cli.core.roles import NO_ROLE, normalize_role
from unsrl_cli.errors import UnsrlError
from unsrl_cli.pipeline.corpus import InputOptions
from unsrl_cli.pipeline.registry import SUPERVISED_KINDS, StageKind, get_stage_class
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.stage import Stage, TrainingOptions
lazy from unsrl_cli.pipeline import serialization
lazy from unsrl_cli.stages.embedding.embedder import RECIPE, has_other_default_vectors, infer_embedder_settings
lazy from unsrl_cli.stages.roles.confidence import scale_confidences

type Command = Literal["silver", "train-id", "embed", "cluster", "label"]

# The stages that a model holds, by the command that trains it.
STAGE_KINDS: dict[Command, tuple[StageKind, ...]] = {
    "silver": ("rules",),
    "train-id": ("identifier",),
    "embed": ("embedder",),
    "cluster": ("embedder", "clusterer"),
    "label": ("identifier", "embedder", "clusterer"),
}


def uses_stage(command: Command, kind: StageKind) -> bool:
    return SUPERVISED_KINDS.get(kind, kind) in STAGE_KINDS[command]


class NamedStage(NamedTuple):
    method: str
    stage: Stage[Any]


@dataclass(frozen=True)
class ModelInputOptions:
    """The input options that a model's features depend on. The field names are JSON keys."""

    word_lists: bool
    cue_words: str
    copulas: bool
    english: bool
    nominals: bool = False


@dataclass(frozen=True)
class PredictionOptions:
    includes_confidence: bool = False
    min_confidence: float = 0.0

    def validate(self, last_stage_class: type[Stage[Any]]) -> None:
        if (self.includes_confidence or self.min_confidence) and not last_stage_class.predicts_confidence:
            raise UnsrlError("--confidence and --min-confidence work only with the default method, roles.")


@dataclass
class Model:
    command: Command
    stages: dict[StageKind, NamedStage]  # In the order in which they run.
    input_options: ModelInputOptions
    seed: int = 0
    runtime: RuntimeOptions = field(default_factory=RuntimeOptions)

    @classmethod
    def load(cls, model_directory: Path, command: Command = "label", runtime: RuntimeOptions | None = None) -> Self:
        """Load the stages that `command` needs. A model saved by `label` has those of every command."""
        runtime = runtime or RuntimeOptions()
        manifest = serialization.read_manifest(model_directory)
        return cls(
            command,
            serialization.load_stages(model_directory, manifest, command, runtime),
            manifest.reading,
            manifest.seed,
            runtime,
        )

    def save(self, model_directory: Path) -> None:
        serialization.save_model(self, model_directory)

    @property
    def last_stage(self) -> Stage[Any]:
        return self.stages[STAGE_KINDS[self.command][-1]].stage

    def predict(self, batch: Batch, options: PredictionOptions = PredictionOptions()) -> None:
        """Annotate `batch` with every stage."""
        if self.command == "cluster":
            self._embed_if_needed(batch)
        for kind, (_, stage) in self.stages.items():
            if (self.command, kind) != ("cluster", "embedder") and (batch.frames or kind in SUPERVISED_KINDS):
                stage.apply(batch)
        finalize_predictions(batch, options)

    def _embed_if_needed(self, batch: Batch) -> None:
        method = self.last_stage.get_required_embedder(is_fitted=True)
        if method is None or not batch.nonempty_frames:
            return
        embedding_id = self.last_stage.embedding_id
        if batch.has_input_embeddings and not has_other_default_vectors(batch, embedding_id):
            return
        if "embedder" not in self.stages:  # The model was trained on input that came with embeddings.
            embedder = fit_default_embedder(method, [batch], TrainingOptions(self.runtime, self.seed), embedding_id)
            self.stages = {"embedder": embedder, **self.stages}
        self.stages["embedder"].stage.apply(batch)

    def adapt_input_options(self, options: InputOptions) -> InputOptions:
        """Return `options` with the word lists that the model was trained with."""
        saved = self.input_options
        if (saved.word_lists and not options.uses_cue_words) or options.cue_words_text not in ("", saved.cue_words):
            raise UnsrlError("a model keeps the word lists that it was trained with. Train a new one to change them.")
        if options.includes_nominals and "lexicon" not in self.stages:
            raise UnsrlError("--nominals needs a model that was trained with --lexicon. Train one, or remove it.")
        return replace(
            options,
            includes_nominals="lexicon" in self.stages and (options.includes_nominals or saved.nominals),
            uses_cue_words=saved.word_lists,
            cue_words_text=saved.cue_words,
            includes_copulas=options.includes_copulas or saved.copulas,
            requires_english=saved.english,
        )


def fit_default_embedder(
    method: str, batches: list[Batch], options: TrainingOptions, embedding_id: str = ""
) -> NamedStage:
    """Fit the embedder `method` with the settings that `embedding_id` shows, or else with its defaults."""
    stage_class = get_stage_class("embedder", method)
    settings = infer_embedder_settings(embedding_id) if method == RECIPE else stage_class.Settings()
    return NamedStage(method, stage_class.fit(batches, settings, options))


def finalize_predictions(batch: Batch, options: PredictionOptions) -> None:
    """Turn role probabilities into confidences, drop rejected and doubtful arguments, and describe the others."""
    if options.includes_confidence or options.min_confidence:
        scale_confidences(batch)
    for frame in (*batch.frames, *batch.nominal_frames):
        if frame.predictions:
            frame.predictions = [
                prediction
                for prediction in frame.predictions
                if prediction.role != NO_ROLE and round(prediction.confidence or 0, 2) >= options.min_confidence
            ]
        for prediction in frame.predictions or ():
            if frame.role_descriptions:
                prediction.description = frame.role_descriptions.get(normalize_role(prediction.role))
            if not options.includes_confidence:
                prediction.confidence = None
    for proposition in (p for propositions in batch.annotations.values() for p in propositions):
        for argument in proposition.arguments if options.includes_confidence else ():
            argument.confidence = 1.0
