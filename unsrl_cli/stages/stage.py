"""The interface of every rule set, identifier, embedder and clusterer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from unsrl_cli.errors import InvalidModelError, UnsrlError
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, LabelledBatch

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from unsrl_cli.lexicon.lexicon import Lexicon


@dataclass
class TrainingOptions:
    runtime: RuntimeOptions = field(default_factory=RuntimeOptions)
    seed: int = 0
    labelled: LabelledBatch | None = None
    lexicon: Lexicon | None = None
    requires_training: bool = False  # Train an identifier even if its networks would not run on this input.
    checkpoint_directory: Path | None = None  # Lets an interrupted training resume.
    on_epoch_end: Callable[[Any, int], None] | None = None  # Receives the partly trained stage and the epoch index.


@dataclass
class SavedState:
    values: Any = field(default_factory=dict)  # An instance of the stage's `State`, saved as JSON.
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)  # Saved as safetensors.

    def get_array(self, key: str) -> NDArray[Any]:
        if key not in self.arrays:
            raise InvalidModelError(f"the weights have no tensor {key!r}")
        return self.arrays[key]


@dataclass(frozen=True)
class NoSettings:
    pass


def require_positive(settings: object, *names: str) -> None:
    for name in names:
        if not getattr(settings, name) > 0:
            raise UnsrlError(f"--set {name}: give a number above zero.")


class Stage[S](ABC):
    """A fitted step of a model. `fit` and `load` construct one; `apply` annotates a batch."""

    Settings: ClassVar[type] = NoSettings  # A dataclass. Its field names are `--set` names and JSON keys.
    State: ClassVar[Any] = dict[str, Any]  # The type that `SavedState.values` is validated against on load.
    needs_training: ClassVar[bool] = True  # If False, `fit` ignores its batches.
    uses_labels: ClassVar[bool] = False  # It learns from `TrainingOptions.labelled`.
    predicts_confidence: ClassVar[bool] = False
    embedding_id = ""  # Of the vectors that the stage writes or expects, if any.

    def __init__(self, settings: S) -> None:
        self.settings = settings

    @classmethod
    def fit(cls, batches: list[Batch], settings: S, options: TrainingOptions) -> Self:
        """Train on non-empty `batches` that the earlier stages have annotated."""
        return cls(settings)

    @classmethod
    def load(cls, state: SavedState, settings: S, runtime: RuntimeOptions) -> Self:
        """Construct the stage from what `get_state` returned. Raise InvalidModelError if it is inconsistent."""
        return cls(settings)

    def get_state(self) -> SavedState:
        return SavedState()

    @abstractmethod
    def apply(self, batch: Batch) -> None:
        """Annotate `batch`. A sentence's result must not depend on the others, and its verbs may be unseen."""

    @classmethod
    def get_required_embedder(cls, is_fitted: bool) -> str | None:
        """Return the `embed` recipe to run first if the input has no embeddings, or None if none are needed."""
        return None
