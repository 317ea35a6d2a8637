"""Training the weights of `ArgumentScorer` on silver arguments, with torch."""

import random
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from unsrl_cli.neural.batching import group_by_length, pad_sequences
from unsrl_cli.neural.devices import select_device, use_seed
from unsrl_cli.neural.layers import BiLstm, apply_dropout, compute_generalized_cross_entropy
from unsrl_cli.neural.weights import export_weights, load_weights
from unsrl_cli.runtime.parallel import map_threads
from unsrl_cli.stages.identification.decoding import MAX_ARGUMENT_DISTANCE
from unsrl_cli.stages.identification.network import Example, Pairs, Weights, list_pairs
from unsrl_cli.stages.stage import TrainingOptions

_INPUT_SIZE = 96
_BATCH_SIZE = 32
_GENERALIZED_CROSS_ENTROPY_Q = 0.5
_POSITIVE_WEIGHT = 1.5  # Parse errors remove more arguments than they add.

type TrainingExample = tuple[Example, list[set[int]]]  # With the target token indices of each predicate.


@dataclass(frozen=True)
class TrainingSchedule:
    epoch_count: int
    learning_rate: float = 6e-3
    dropout_rate: float = 0.25
    robust_loss_start: float = 0.25  # The fraction of steps after which the loss is the generalized cross-entropy.


class TrainableArgumentScorer(nn.Module):
    def __init__(self, width: int, tag_count: int, hidden_size: int = 64, pair_size: int = 48) -> None:
        super().__init__()
        self.words, self.tags = nn.Linear(width, _INPUT_SIZE), nn.Embedding(2 * tag_count, _INPUT_SIZE)
        self.lower, self.upper = BiLstm(_INPUT_SIZE, hidden_size), BiLstm(2 * hidden_size, hidden_size)
        self.as_verb, self.as_argument = (nn.Linear(2 * hidden_size, 2 * pair_size) for _ in range(2))
        self.distance = nn.Embedding(2 * MAX_ARGUMENT_DISTANCE + 1, pair_size)
        self.between = nn.Embedding(24, pair_size)
        self.score = nn.Linear(pair_size, 1)
        for embedding, scale in ((self.tags, 0.5), (self.distance, 0.1), (self.between, 0.1)):
            embedding.weight.data *= scale
        self.score.bias.data.fill_(-2)

    @classmethod
    def from_weights(cls, weights: Weights) -> Self:
        with use_seed():
            network = cls(
                width=weights["words.weight"].shape[1],
                tag_count=len(weights["tags.weight"]) // 2,
                hidden_size=weights["as_verb.weight"].shape[1] // 2,
                pair_size=weights["score.weight"].shape[1],
            )
        load_weights(network, weights)
        return network

    def forward(
        self, examples: list[Example], pairs: Pairs, dropout_rate: float = 0, generator: torch.Generator | None = None
    ) -> Tensor:
        """Return the log-odds that each of `pairs` is a predicate and its argument."""
        device = self.score.weight.device
        tag_ids = pad_sequences([example.tag_ids for example in examples], device)
        lengths = torch.tensor([len(example.tag_ids) for example in examples], device=device)
        vectors = np.zeros((*tag_ids.shape, self.words.in_features), np.float16)
        for row, example in zip(vectors, examples, strict=True):
            row[: len(example.token_vectors)] = example.token_vectors
        predicate_rows, token_rows, distance_ids, between_ids = torch.from_numpy(pairs.inputs).to(device)

        hidden = self.words(torch.from_numpy(vectors).to(device).float())
        hidden = self.lower(apply_dropout(hidden, dropout_rate, generator) + self.tags(tag_ids), lengths)
        hidden = apply_dropout(hidden + self.upper(hidden, lengths), dropout_rate, generator)
        hidden = hidden[torch.arange(hidden.shape[1], device=device) < lengths[:, None]]
        predicate, predicate_gate = self.as_verb(hidden).index_select(0, predicate_rows).chunk(2, 1)
        token, token_gate = self.as_argument(hidden).index_select(0, token_rows).chunk(2, 1)
        pair = predicate + token + predicate_gate * token_gate + self.distance(distance_ids) + self.between(between_ids)
        scores: Tensor = self.score(pair.relu())
        return scores[:, 0]


def train_networks(
    networks: list[TrainableArgumentScorer],
    examples: list[TrainingExample],
    schedule: TrainingSchedule,
    options: TrainingOptions,
) -> list[Weights]:
    """Train `networks` in parallel threads, each with its own order of `examples`."""
    nn.ModuleList(networks).to(select_device(options.runtime))
    trainers = [_Trainer(network, examples, schedule, f"{options.seed} {i}") for i, network in enumerate(networks)]
    runtime, epoch_count = options.runtime, schedule.epoch_count
    for epoch in runtime.reporter.track_progress(range(epoch_count), "Training the identifier", epoch_count):
        list(map_threads(partial(_Trainer.run_epoch, epoch=epoch), trainers, runtime.worker_count))
    return list(map(export_weights, networks))


class _Trainer:
    def __init__(
        self, network: TrainableArgumentScorer, examples: list[TrainingExample], schedule: TrainingSchedule, seed: str
    ) -> None:
        self.network, self.examples, self.schedule = network.train(), examples, schedule
        self.random_generator = random.Random(seed)
        self.dropout_generator = torch.Generator().manual_seed(self.random_generator.getrandbits(63))
        self.optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0.1, fused=True)

    def run_epoch(self, epoch: int) -> None:
        lengths = [len(example.tag_ids) for example, _ in self.examples]
        batches = group_by_length(lengths, _BATCH_SIZE, self.random_generator)
        for step, indices in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / self.schedule.epoch_count
            self._run_step([self.examples[index] for index in indices], progress)

    def _run_step(self, batch: list[TrainingExample], progress: float) -> None:
        schedule, examples = self.schedule, [example for example, _ in batch]
        pairs, target_sets = list_pairs(examples), [indices for _, sets in batch for indices in sets]
        scores = self.network(examples, pairs, schedule.dropout_rate, self.dropout_generator)
        pair_keys = zip(pairs.predicate_numbers.tolist(), pairs.token_indices.tolist(), strict=True)
        targets = torch.tensor([index in target_sets[number] for number, index in pair_keys]).to(scores)
        losses = nn.functional.binary_cross_entropy_with_logits(scores, targets, reduction="none")
        if progress > schedule.robust_loss_start:
            losses = compute_generalized_cross_entropy(losses, _GENERALIZED_CROSS_ENTROPY_Q)
        self.optimizer.zero_grad()
        ((losses * (1 + (_POSITIVE_WEIGHT - 1) * targets)).sum() / (10 * _BATCH_SIZE)).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
        self.optimizer.param_groups[0]["lr"] = schedule.learning_rate * min(20 * progress, 1, 1.6 * (1 - progress))
        self.optimizer.step()
