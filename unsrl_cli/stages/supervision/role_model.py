"""A network, trained on the lexicon's examples, that scores an argument's roles under a given roleset."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn

from unsrl_cli.lexicon.instances import Instance
from unsrl_cli.lexicon.lexicon import Entry, Lexicon
from unsrl_cli.neural.devices import use_seed
from unsrl_cli.neural.layers import apply_dropout
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.stage import TrainingOptions
from unsrl_cli.stages.supervision.role_features import (
    EVIDENCE_COUNT,
    NUMBERED_ROLES,
    ROLE_FEATURE_COUNT,
    EvidenceExtractor,
    extract_phrase_features,
    extract_role_features,
)
from unsrl_cli.stages.supervision.word_vectors import WordVectors

# Saved models index their outputs by this order.
LABELS = (
    *NUMBERED_ROLES,
    *(f"AM-{name}" for name in "TMP LOC MNR ADV DIS MOD NEG PRP CAU DIR EXT GOL COM PRD ADJ LVB".split()),
)
_HIDDEN_SIZE = 64
_BATCH_SIZE = 256
_EPOCH_COUNT = 4
_MIN_STEP_COUNT = 100
_LEARNING_RATE = 5e-3
_DROPOUT_RATE = 0.25
_HEAD_VECTOR_SCALE = 4
_IGNORED_TARGET = -1


class _Inputs(NamedTuple):
    phrase_feature_ids: Tensor  # [phrases, features]
    role_feature_ids: Tensor  # [phrases, numbered roles, features]
    evidence: Tensor  # [phrases, numbered roles, `EVIDENCE_COUNT`]
    vectors: Tensor  # [phrases, 2 * width]: the head word and the predicate.


class RolesetNetwork(nn.Module):
    """One hidden layer scores all labels from the phrase; a second adds each numbered role's compatibility with it."""

    def __init__(self, feature_count: int, width: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(feature_count, _HIDDEN_SIZE, mode="sum", padding_idx=0)
        self.features.weight.data *= 0.03
        self.vectors, self.labels = nn.Linear(2 * width, _HIDDEN_SIZE), nn.Linear(_HIDDEN_SIZE, len(LABELS))
        self.query, self.evidence = nn.Linear(_HIDDEN_SIZE, _HIDDEN_SIZE), nn.Linear(EVIDENCE_COUNT, _HIDDEN_SIZE)
        self.compatibility = nn.Linear(_HIDDEN_SIZE, 1)

    def forward(self, inputs: _Inputs, generator: torch.Generator | None = None) -> Tensor:
        """Return [phrases, `LABELS`] logits. `generator` turns dropout on."""

        def sum_embeddings(ids: Tensor) -> Tensor:
            weights = apply_dropout(torch.ones(ids.shape), _DROPOUT_RATE, generator)
            embeddings: Tensor = self.features(ids.flatten(0, -2), per_sample_weights=weights.flatten(0, -2))
            return embeddings.view(*ids.shape[:-1], _HIDDEN_SIZE)

        projected_vectors = apply_dropout(self.vectors(inputs.vectors.float()), _DROPOUT_RATE, generator)
        phrases = (sum_embeddings(inputs.phrase_feature_ids) + projected_vectors).relu()
        pairs = self.query(phrases)[:, None] + sum_embeddings(inputs.role_feature_ids) + self.evidence(inputs.evidence)
        logits: Tensor = self.labels(phrases)
        logits[:, : len(NUMBERED_ROLES)] += self.compatibility(pairs.relu())[..., 0]
        return logits


@dataclass(frozen=True)
class RolesetRoleModel:
    vocabulary: Vocabulary
    network: RolesetNetwork
    extractor: EvidenceExtractor
    vectors: WordVectors

    @classmethod
    def fit(cls, lexicon: Lexicon, vectors: WordVectors, options: TrainingOptions) -> Self:
        """`lexicon` must have an example with an argument."""
        pairs = [(example, entry) for entry in lexicon.entries for example in entry.examples if example.phrases]
        phrase_rows, role_rows = _list_features(pairs)
        features = (feature for rows in (phrase_rows, role_rows) for row in rows for feature in row if feature)
        vocabulary = Vocabulary.from_tokens(features, min_count=2)
        with use_seed(options.seed):
            network = RolesetNetwork(vocabulary.size, vectors.width)
        model = cls(vocabulary, network, EvidenceExtractor(lexicon, vectors), vectors)
        inputs = model._encode_inputs(pairs, phrase_rows, role_rows)
        del phrase_rows, role_rows
        labels = [phrase.label for example, _ in pairs for phrase in example.phrases]
        targets = torch.tensor([LABELS.index(label) if label in LABELS else _IGNORED_TARGET for label in labels])
        _train_network(network, inputs, targets, options)
        return model

    def compute_logits(self, pairs: list[tuple[Instance, Entry]]) -> list[Matrix]:
        """Return a [phrases, `LABELS`] matrix for each of `pairs`, whose instances must have a phrase."""
        if not pairs:
            return []
        with torch.inference_mode():
            logits = self.network(self._encode_inputs(pairs, *_list_features(pairs))).numpy()
        return np.split(logits, np.cumsum([len(instance.phrases) for instance, _ in pairs])[:-1])

    def _encode_inputs(
        self, pairs: list[tuple[Instance, Entry]], phrase_rows: list[list[str]], role_rows: list[list[str]]
    ) -> _Inputs:
        def encode_rows(rows: Iterable[list[str]]) -> Tensor:
            return torch.from_numpy(np.array([self.vocabulary.encode_tokens(row) for row in rows], np.int32))

        vectors = np.array([(self.vectors[p.head], self.vectors[i.form]) for i, _ in pairs for p in i.phrases])
        vectors[:, 0] *= _HEAD_VECTOR_SCALE
        return _Inputs(
            encode_rows(phrase_rows),
            encode_rows(role_rows).view(-1, len(NUMBERED_ROLES), ROLE_FEATURE_COUNT),
            torch.from_numpy(np.concatenate([self.extractor.extract_evidence(*pair) for pair in pairs])),
            torch.from_numpy(vectors).flatten(1),
        )


def _list_features(pairs: list[tuple[Instance, Entry]]) -> tuple[list[list[str]], list[list[str]]]:
    return (
        [row for instance, entry in pairs for row in extract_phrase_features(instance, entry.roleset)],
        [row for instance, entry in pairs for row in extract_role_features(instance, entry.roleset)],
    )


def _train_network(network: RolesetNetwork, inputs: _Inputs, targets: Tensor, options: TrainingOptions) -> None:
    generator, batches = torch.Generator().manual_seed(options.seed), list[Tensor]()
    while len(batches) < max(_MIN_STEP_COUNT, _EPOCH_COUNT * len(targets) / _BATCH_SIZE):
        batches += torch.randperm(len(targets), generator=generator).split(_BATCH_SIZE)
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=0.1, fused=True)
    tracked_batches = options.runtime.reporter.track_progress(batches, "Learning from the lexicon", len(batches))
    for step, indices in enumerate(tracked_batches):
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(1, 2 * (1 - step / len(batches)))
        logits = network(_Inputs(*(tensor[indices] for tensor in inputs)), generator)
        loss = nn.functional.cross_entropy(logits, targets[indices], ignore_index=_IGNORED_TARGET, reduction="sum")
        optimizer.zero_grad()
        torch.autograd.backward(loss / len(indices))
        optimizer.step()
