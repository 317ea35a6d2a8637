"""The argument embeddings of Munir, Zhao and Li (2021): BERT, reduced by an autoencoder, biased by dependencies."""

import random
from dataclasses import dataclass
from itertools import accumulate
from typing import Annotated, Any, Literal, Self

import numpy as np
import torch
from msgspec import Meta, Struct, field
from numpy.typing import NDArray
from torch import Tensor, nn

from unsrl_cli.errors import InvalidModelError
from unsrl_cli.neural.batching import pad_sequences
from unsrl_cli.neural.devices import select_device, use_seed
from unsrl_cli.neural.encoder import Encoder, EncoderReference, HalfMatrix, restore_encoder, select_encoder
from unsrl_cli.neural.layers import BiLstm
from unsrl_cli.neural.pretrained import ENGLISH_BERT, MULTILINGUAL_BERT
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.neural.weights import export_weights, load_weights
from unsrl_cli.papers.munir.autoencoder import build_reducer, train_reducer
from unsrl_cli.papers.relation_embeddings import (
    MIN_LABEL_COUNT,
    NEGATIVE_COUNT,
    PADDING,
    RelationMatrices,
    compute_negative_sampling_loss,
    get_path_labels,
    list_argument_labels,
    list_window_positions,
    warn_if_few_predicates,
)
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame, concatenate_batches
from unsrl_cli.stages.embedding.vectors import Embedder, compute_embedding_id
from unsrl_cli.stages.stage import SavedState, TrainingOptions, require_positive
from unsrl_cli.stages.token_vectors import encode_batch, encode_batches
from unsrl_cli.syntax.tree import Tree

_WIDTH = 100
_BATCH_SIZE = 256  # In frames.


@dataclass(frozen=True)
class MunirEmbedderSettings:
    words: Literal["bert", "bilstm"] = "bert"
    autoencoder_epochs: int = 20
    autoencoder_words: int = 50_000
    context: Literal["window", "arguments"] = "window"
    reach: int = 2
    epochs: int = 5
    rate: float = 0.05
    l2: float = 1e-5

    def __post_init__(self) -> None:
        require_positive(self, "autoencoder_words", "reach")


class MunirEmbedderState(Struct, forbid_unknown_fields=True, omit_defaults=True):
    embedding_id: str = field(name="tag")
    input_size: Annotated[int, Meta(gt=0, le=1 << 20)] = field(name="size")  # Encoder width or vocabulary size.
    labels: list[str]
    context_labels: list[str]
    encoder: EncoderReference | None = None
    words: list[str] = []  # For `words=bilstm`, which has no encoder.


class _LstmWordEncoder(nn.Module):
    """The paper's ablation: word vectors trained from scratch, with the same objective."""

    def __init__(self, word_count: int) -> None:
        super().__init__()
        self.table, self.lstm = nn.Embedding(word_count, _WIDTH), BiLstm(_WIDTH, _WIDTH // 2)

    def forward(self, sentences: list[list[int]]) -> Tensor:
        ids = pad_sequences(sentences, self.table.weight.device)
        lengths = torch.tensor(list(map(len, sentences)), device=ids.device)
        states: Tensor = self.lstm(self.table(ids), lengths)
        return states[torch.arange(ids.shape[1], device=ids.device) < lengths[:, None]]


class MunirEmbeddingNetwork(nn.ModuleList):
    """The word encoder and the relation matrices D and E, in that order."""

    def __init__(self, settings: MunirEmbedderSettings, state: MunirEmbedderState) -> None:
        word_encoder = build_reducer(state.input_size, _WIDTH) if state.encoder else _LstmWordEncoder(state.input_size)
        self.settings, self.words = settings, Vocabulary(state.words)
        self.labels, self.context_labels = Vocabulary(state.labels), Vocabulary(state.context_labels)
        super().__init__(
            [word_encoder, *(RelationMatrices(v.size, _WIDTH) for v in (self.labels, self.context_labels))]
        )

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def reduce_vectors(self, trees: list[Tree], token_vectors: list[HalfMatrix]) -> dict[Tree, Tensor]:
        """Return the autoencoder's codes of each sentence."""
        with torch.no_grad():
            codes = [self[0](torch.tensor(matrix).to(self.device, torch.float32)) for matrix in token_vectors]
        return dict(zip(trees, codes, strict=True))

    def embed_arguments(self, frames: list[Frame], codes: dict[Tree, Tensor]) -> Tensor:
        """Return f of eq. 6."""
        vectors, starts = self._encode_words(frames, codes)
        rows, label_ids = self._encode_arguments(frames, starts)
        targets: Tensor = self[1](label_ids, vectors[rows])
        return targets

    def compute_loss(self, frames: list[Frame], codes: dict[Tree, Tensor]) -> Tensor:
        """Return eq. 8 over f of eq. 6 and g of eq. 7. The negatives are other arguments of the batch."""
        vectors, starts = self._encode_words(frames, codes)
        rows, label_ids = self._encode_arguments(frames, starts)
        negatives = rows[torch.randint(len(rows), (len(rows), NEGATIVE_COUNT))]
        targets = self[1](label_ids, nn.functional.embedding(torch.cat([rows[:, None], negatives], 1), vectors))
        predicate_rows, context_rows, context_label_ids = [], [], []
        for frame in frames:
            indices, labels = _find_contexts(frame, self.settings)
            predicate_rows += [starts[frame.tree] + frame.predicate_index] * len(frame.argument_indices)
            context_rows += [index if index == PADDING else starts[frame.tree] + index for index in indices]
            context_label_ids += self.context_labels.encode_tokens(labels)
        window = torch.tensor(context_rows, device=self.device)
        transformed = self[2](torch.tensor(context_label_ids, device=self.device), vectors[window])
        context_sums = (transformed * (window != PADDING)[:, None]).view(len(rows), -1, _WIDTH).sum(1)
        return compute_negative_sampling_loss(targets, vectors[predicate_rows].tanh() + context_sums)

    def _encode_words(self, frames: list[Frame], codes: dict[Tree, Tensor]) -> tuple[Tensor, dict[Tree, int]]:
        """Return a vector for each token of the frames' sentences, and each sentence's first row."""
        trees = list(dict.fromkeys(frame.tree for frame in frames))
        starts = dict(zip(trees, accumulate((len(tree.heads) for tree in trees), initial=0), strict=False))
        if codes:
            return torch.cat([codes[tree] for tree in trees]), starts
        return self[0]([self.words.encode_tokens(map(str.lower, tree.sentence.forms)) for tree in trees]), starts

    def _encode_arguments(self, frames: list[Frame], starts: dict[Tree, int]) -> tuple[Tensor, Tensor]:
        rows = [starts[frame.tree] + index for frame in frames for index in frame.argument_indices]
        label_ids = self.labels.encode_tokens(list_argument_labels(frames))
        return torch.tensor(rows, device=self.device), torch.tensor(label_ids, device=self.device)


class MunirEmbedder(Embedder[MunirEmbedderSettings]):
    Settings, State = MunirEmbedderSettings, MunirEmbedderState

    def __init__(self, state: MunirEmbedderState, network: MunirEmbeddingNetwork, encoder: Encoder | None) -> None:
        super().__init__(network.settings, state.embedding_id)
        self.state, self.network, self.encoder = state, network, encoder

    @classmethod
    def fit(cls, batches: list[Batch], settings: MunirEmbedderSettings, options: TrainingOptions) -> Self:
        corpus, runtime = concatenate_batches(batches), options.runtime
        frames = corpus.nonempty_frames
        warn_if_few_predicates(frames, runtime.reporter)
        labels = Vocabulary.from_tokens(list_argument_labels(frames), MIN_LABEL_COUNT)
        context_labels = (label for frame in frames for label in _find_contexts(frame, settings)[1])
        state = MunirEmbedderState("", 0, labels.tokens, Vocabulary.from_tokens(context_labels, MIN_LABEL_COUNT).tokens)
        encoder, token_vectors, codes = None, [], {}
        if settings.words == "bilstm":
            forms = (form.lower() for tree in corpus.trees for form in tree.sentence.forms)
            state.words = Vocabulary.from_tokens(forms, min_count=2).tokens
            state.input_size = len(state.words) + 1
        else:
            encoder = select_encoder(corpus.is_english, 0, runtime, (ENGLISH_BERT, MULTILINGUAL_BERT))
            token_vectors = encode_batches(encoder, batches)
            state.encoder, state.input_size = encoder.reference, token_vectors[0].shape[1]
        with use_seed(options.seed):
            network = MunirEmbeddingNetwork(settings, state).to(select_device(runtime))
            if encoder:
                sample = torch.from_numpy(np.concatenate(token_vectors))
                sample = sample[torch.randperm(len(sample))[: settings.autoencoder_words]]
                train_reducer(network[0], sample, _WIDTH, settings.autoencoder_epochs, runtime.reporter)
                network[0].requires_grad_(False)
                codes = network.reduce_vectors(corpus.trees, token_vectors)
            _train_network(network, frames, codes, options)
        state.embedding_id = compute_embedding_id("munir", export_weights(network).values())
        return cls(state, network, encoder)

    @classmethod
    def load(cls, state: SavedState, settings: MunirEmbedderSettings, runtime: RuntimeOptions) -> Self:
        values: MunirEmbedderState = state.values
        if not values.encoder and values.input_size != len(values.words) + 1:
            raise InvalidModelError("the embedder's size does not match its vocabulary")
        with use_seed():
            network = MunirEmbeddingNetwork(settings, values)
        load_weights(network, state.arrays)
        encoder = restore_encoder(values.encoder, runtime) if values.encoder else None
        return cls(values, network.to(select_device(runtime)), encoder)

    def get_state(self) -> SavedState:
        return SavedState(self.state, export_weights(self.network))

    def embed_arguments(self, batch: Batch) -> NDArray[Any]:
        codes = self.network.reduce_vectors(batch.trees, encode_batch(self.encoder, batch)) if self.encoder else {}
        with torch.no_grad():
            return np.asarray(self.network.embed_arguments(batch.nonempty_frames, codes).cpu())


def _find_contexts(frame: Frame, settings: MunirEmbedderSettings) -> tuple[list[int], list[str]]:
    """Return the context tokens of each argument in turn, padded, and their path labels."""
    arguments, radius = frame.argument_indices, settings.reach
    if settings.context == "window":
        indices = [i for index in arguments for i in list_window_positions(index, len(frame.tree.heads), radius)]
        return indices, get_path_labels(frame, indices)
    positions = [
        p for position in range(len(arguments)) for p in list_window_positions(position, len(arguments), radius)
    ]
    labels = get_path_labels(frame, arguments)
    return [p if p == PADDING else arguments[p] for p in positions], [labels[p] for p in positions]


def _train_network(
    network: MunirEmbeddingNetwork, frames: list[Frame], codes: dict[Tree, Tensor], options: TrainingOptions
) -> None:
    settings, random_generator = network.settings, random.Random(options.seed)
    parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adagrad(parameters, settings.rate, weight_decay=settings.l2)
    for _ in options.runtime.reporter.track_progress(range(settings.epochs), "Training embeddings", settings.epochs):
        shuffled_frames = random_generator.sample(frames, len(frames))
        for start in range(0, len(frames), _BATCH_SIZE):
            optimizer.zero_grad()
            network.compute_loss(shuffled_frames[start : start + _BATCH_SIZE], codes).backward()
            optimizer.step()
