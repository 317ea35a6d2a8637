"""SYMDEP and ASYMDEP (Luan et al., 2016): predict an argument from its verb and the frame's other arguments."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import torch
from msgspec import Struct, field
from numpy.typing import NDArray
from torch import Tensor, nn

from unsrl_cli.neural.devices import use_seed
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.neural.weights import export_weights, load_weights
from unsrl_cli.papers.relation_embeddings import (
    MIN_LABEL_COUNT,
    PADDING,
    NegativeSampler,
    RelationMatrices,
    compute_negative_sampling_loss,
    get_filler_index,
    list_argument_labels,
    list_window_positions,
    warn_if_few_predicates,
)
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame, concatenate_batches
from unsrl_cli.stages.embedding.vectors import Embedder, compute_embedding_id
from unsrl_cli.stages.stage import SavedState, TrainingOptions, require_positive

_BATCH_SIZE = 512


@dataclass(frozen=True)
class LuanSettings:
    dimension: int = 100
    reach: int = 2
    epochs: int = 5
    rate: float = 0.05

    def __post_init__(self) -> None:
        require_positive(self, "dimension", "reach")


class LuanState(Struct, forbid_unknown_fields=True):
    embedding_id: str = field(name="tag")
    words: list[str]
    labels: list[str]


class LuanNetwork(nn.ModuleList):
    """The word embeddings v and u and the relation matrices D and E, in that order."""

    def __init__(self, word_count: int, label_count: int, dimension: int, is_symmetric: bool) -> None:
        embeddings = [nn.Embedding(word_count, dimension) for _ in range(2)]
        for embedding in embeddings:
            embedding.weight.data /= dimension
        super().__init__([*embeddings, *(RelationMatrices(label_count, dimension) for _ in range(2))])
        self.is_symmetric = is_symmetric

    def embed_targets(self, label_ids: Tensor, word_ids: Tensor) -> Tensor:
        """Return f: tanh(D_t v_t) if symmetric, else v_t."""
        v, _, d, _ = self
        targets: Tensor = d(label_ids, v(word_ids)) if self.is_symmetric else v(word_ids)
        return targets

    def embed_contexts(
        self, label_ids: Tensor, verb_ids: Tensor, context_ids: Tensor, context_label_ids: Tensor, mask: Tensor
    ) -> Tensor:
        """Return g: tanh(u_p) + Σ tanh(E_i u_i) if symmetric, else tanh(E_t u_p) + Σ u_i."""
        _, u, _, e = self
        if self.is_symmetric:
            transformed = e(context_label_ids.flatten(), u(context_ids.flatten())).view(*context_ids.shape, -1)
            contexts: Tensor = u(verb_ids).tanh() + (transformed * mask).sum(1)
        else:
            contexts = e(label_ids, u(verb_ids)) + (u(context_ids) * mask).sum(1)
        return contexts


class SymdepEmbedder(Embedder[LuanSettings]):
    Settings, State = LuanSettings, LuanState
    recipe: ClassVar[str] = "symdep"

    def __init__(self, settings: LuanSettings, state: LuanState, network: LuanNetwork) -> None:
        super().__init__(settings, state.embedding_id)
        self.state, self.network = state, network
        self.words, self.labels = Vocabulary(state.words), Vocabulary(state.labels)

    @classmethod
    def fit(cls, batches: list[Batch], settings: LuanSettings, options: TrainingOptions) -> Self:
        frames, reporter = concatenate_batches(batches).nonempty_frames, options.runtime.reporter
        warn_if_few_predicates(frames, reporter)
        verbs = [argument.predicate_lemma for frame in frames for argument in frame.arguments]
        words = Vocabulary.from_tokens([*_list_fillers(frames), *verbs], min_count=2)
        labels = Vocabulary.from_tokens(list_argument_labels(frames), MIN_LABEL_COUNT)
        word_ids, label_ids = _encode_arguments(frames, words, labels)
        verb_ids, context_rows = torch.tensor(words.encode_tokens(verbs)), _list_context_rows(frames, settings.reach)
        sampler = NegativeSampler(word_ids)
        with use_seed(options.seed):
            network = LuanNetwork(words.size, labels.size, settings.dimension, cls.recipe == "symdep")
            optimizer = torch.optim.Adagrad(network.parameters(), settings.rate)
            for _ in reporter.track_progress(range(settings.epochs), "Training embeddings", settings.epochs):
                for rows in torch.randperm(len(word_ids)).split(_BATCH_SIZE):
                    candidates = sampler.sample_candidates(word_ids[rows])
                    targets, window = network.embed_targets(label_ids[rows], candidates), context_rows[rows]
                    mask = (window != PADDING)[..., None]
                    contexts = network.embed_contexts(
                        label_ids[rows], verb_ids[rows], word_ids[window], label_ids[window], mask
                    )
                    optimizer.zero_grad()
                    compute_negative_sampling_loss(targets, contexts).backward()
                    optimizer.step()
        embedding_id = compute_embedding_id(cls.recipe, export_weights(network).values())
        return cls(settings, LuanState(embedding_id, words.tokens, labels.tokens), network)

    @classmethod
    def load(cls, state: SavedState, settings: LuanSettings, runtime: RuntimeOptions) -> Self:
        values: LuanState = state.values
        dimension = state.get_array("0.weight").shape[1]
        with use_seed():
            network = LuanNetwork(len(values.words) + 1, len(values.labels) + 1, dimension, cls.recipe == "symdep")
        load_weights(network, state.arrays)
        return cls(settings, values, network)

    def get_state(self) -> SavedState:
        return SavedState(self.state, export_weights(self.network))

    def embed_arguments(self, batch: Batch) -> NDArray[Any]:
        word_ids, label_ids = _encode_arguments(batch.nonempty_frames, self.words, self.labels)
        with torch.no_grad():
            return np.asarray(self.network.embed_targets(label_ids, word_ids))


class AsymdepEmbedder(SymdepEmbedder):
    recipe = "asymdep"


def _list_fillers(frames: list[Frame]) -> list[str]:
    return [f.tree.sentence.get_lemma(get_filler_index(argument)) for f in frames for argument in f.arguments]


def _encode_arguments(frames: list[Frame], words: Vocabulary, labels: Vocabulary) -> tuple[Tensor, Tensor]:
    word_ids, label_ids = words.encode_tokens(_list_fillers(frames)), labels.encode_tokens(list_argument_labels(frames))
    return torch.tensor(word_ids), torch.tensor(label_ids)


def _list_context_rows(frames: list[Frame], radius: int) -> Tensor:
    """Return the [arguments, 2 * radius] rows of each argument's co-arguments."""
    rows: list[list[int]] = []
    for frame in frames:
        start, count = len(rows), len(frame.argument_indices)
        for position in range(count):
            rows.append([p if p == PADDING else start + p for p in list_window_positions(position, count, radius)])
    return torch.tensor(rows)
