"""Skip-gram word vectors with linear or dependency contexts (Levy and Goldberg, 2014), trained on the input."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import torch
from msgspec import Struct, field
from numpy.typing import NDArray
from torch import nn

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.errors import InvalidModelError
from unsrl_cli.neural.devices import use_seed
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.papers.relation_embeddings import (
    PADDING,
    NegativeSampler,
    compute_negative_sampling_loss,
    get_filler_index,
    list_window_positions,
    warn_if_few_predicates,
)
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, concatenate_batches
from unsrl_cli.stages.embedding.vectors import Embedder, Matrix, compute_embedding_id
from unsrl_cli.stages.stage import SavedState, TrainingOptions, require_positive
from unsrl_cli.syntax.functions import Function
from unsrl_cli.syntax.tree import Tree

_BATCH_SIZE = 8192


@dataclass(frozen=True)
class SkipGramSettings:
    dimension: int = 100
    least_count: int = 5
    epochs: int = 2
    rate: float = 0.1

    def __post_init__(self) -> None:
        require_positive(self, "dimension")


class SkipGramState(Struct, forbid_unknown_fields=True):
    embedding_id: str = field(name="tag")
    words: list[str]


class SkipGramEmbedder(Embedder[SkipGramSettings]):
    """Words below `least_count` share one vector."""

    Settings, State = SkipGramSettings, SkipGramState
    recipe: ClassVar[str]

    def __init__(self, settings: SkipGramSettings, state: SkipGramState, word_vectors: Matrix) -> None:
        super().__init__(settings, state.embedding_id)
        self.state, self.words, self.word_vectors = state, Vocabulary(state.words), word_vectors

    @staticmethod
    @abstractmethod
    def generate_pairs(tree: Tree) -> Iterator[tuple[str, str]]:
        """Yield each word with each of its contexts."""

    @classmethod
    def fit(cls, batches: list[Batch], settings: SkipGramSettings, options: TrainingOptions) -> Self:
        corpus, reporter = concatenate_batches(batches), options.runtime.reporter
        warn_if_few_predicates(corpus.nonempty_frames, reporter)
        pairs = [pair for tree in corpus.trees for pair in cls.generate_pairs(tree)] or [("", "")]
        forms = (form.lower() for tree in corpus.trees for form in tree.sentence.forms)
        words = Vocabulary.from_tokens(forms, settings.least_count)
        contexts = Vocabulary.from_tokens((context for _, context in pairs), settings.least_count)
        pair_words, pair_contexts = zip(*pairs, strict=True)
        pair_ids = torch.tensor([words.encode_tokens(pair_words), contexts.encode_tokens(pair_contexts)]).T
        sampler = NegativeSampler(pair_ids[:, 1])
        with use_seed(options.seed):
            word_embedding, context_embedding = (nn.Embedding(v.size, settings.dimension) for v in (words, contexts))
            word_embedding.weight.data /= settings.dimension
            context_embedding.weight.data.zero_()
            optimizer = torch.optim.Adagrad([word_embedding.weight, context_embedding.weight], settings.rate)
            for _ in reporter.track_progress(range(settings.epochs), "Training embeddings", settings.epochs):
                for ids in pair_ids[torch.randperm(len(pair_ids))].split(_BATCH_SIZE):
                    candidates = context_embedding(sampler.sample_candidates(ids[:, 1]))
                    optimizer.zero_grad()
                    compute_negative_sampling_loss(candidates, word_embedding(ids[:, 0])).backward()
                    optimizer.step()
        word_vectors = word_embedding.weight.detach().numpy()
        return cls(
            settings, SkipGramState(compute_embedding_id(cls.recipe, [word_vectors]), words.tokens), word_vectors
        )

    @classmethod
    def load(cls, state: SavedState, settings: SkipGramSettings, runtime: RuntimeOptions) -> Self:
        if len(state.get_array("table")) != len(state.values.words) + 1:
            raise InvalidModelError("the weights do not match the vocabulary")
        return cls(settings, state.values, state.get_array("table"))

    def get_state(self) -> SavedState:
        return SavedState(self.state, {"table": self.word_vectors})

    def embed_arguments(self, batch: Batch) -> NDArray[Any]:
        forms = (argument.tree.get_form(get_filler_index(argument)) for argument in batch.arguments)
        return self.word_vectors[self.words.encode_tokens(forms)]


class WindowEmbedder(SkipGramEmbedder):
    recipe = "window"

    @staticmethod
    def generate_pairs(tree: Tree) -> Iterator[tuple[str, str]]:
        forms = [form.lower() for form in tree.sentence.forms]
        for index, form in enumerate(forms):
            yield from (
                (form, forms[other]) for other in list_window_positions(index, len(forms), 2) if other != PADDING
            )


class DependencyEmbedder(SkipGramEmbedder):
    recipe = "dependency"

    @staticmethod
    def generate_pairs(tree: Tree) -> Iterator[tuple[str, str]]:
        """Each arc gives a context to both its ends. A preposition is collapsed into the label of its noun."""
        heads, relations = tree.sentence.heads, tree.sentence.relations
        for index, head in enumerate(heads):
            label, preposition = relations[index], tree.find_last_child(index, (Function.PREPOSITION,))
            if preposition is not None and (preposition == head or heads[preposition] == index):
                label, head = f"prep_{tree.get_form(preposition)}", heads[head] if preposition == head else head
            if head != ROOT and tree.functions[index] is not Function.PREPOSITION:
                yield tree.get_form(head), f"{tree.get_form(index)}/{label}"
                yield tree.get_form(index), f"{tree.get_form(head)}/{label}⁻¹"
