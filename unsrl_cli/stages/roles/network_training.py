"""Training the weights of `RoleNetwork` with torch."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from unsrl_cli.neural.devices import use_seed
from unsrl_cli.neural.layers import apply_dropout, compute_generalized_cross_entropy
from unsrl_cli.neural.weights import export_weights
from unsrl_cli.stages.embedding.vectors import Matrix

_HIDDEN_SIZE = 96
_BATCH_SIZE = 256
_EPOCH_COUNT = 4
_MIN_STEP_COUNT = 200
_LEARNING_RATE = 5e-3
_DROPOUT_RATE = 0.2
_GENERALIZED_CROSS_ENTROPY_Q = 0.3


class TrainableRoleNetwork(nn.Module):
    def __init__(self, feature_count: int, width: int, role_count: int) -> None:
        super().__init__()
        self.features = nn.EmbeddingBag(feature_count, _HIDDEN_SIZE, mode="sum", padding_idx=0)
        self.features.weight.data *= 0.05
        self.vectors, self.roles = nn.Linear(width, _HIDDEN_SIZE), nn.Linear(_HIDDEN_SIZE, role_count)

    def forward(self, feature_ids: Tensor, vectors: Tensor, dropout_generator: torch.Generator | None = None) -> Tensor:
        """Return [arguments, roles] logits from feature ids and standardized vectors."""
        feature_weights = apply_dropout(torch.ones(feature_ids.shape), _DROPOUT_RATE, dropout_generator)
        sparse = self.features(feature_ids, per_sample_weights=feature_weights)
        dense = apply_dropout(self.vectors(vectors), _DROPOUT_RATE, dropout_generator)
        logits: Tensor = self.roles((sparse + dense).relu())
        return logits


def train_role_network(
    feature_count: int,
    feature_ids: NDArray[np.int64],
    vectors: Matrix,
    targets: Matrix,
    sample_weights: Matrix,
    seed: int,
) -> dict[str, NDArray[Any]]:
    """Return the weights that minimize the weighted divergence from the `targets` distributions."""
    with use_seed(seed):
        network = TrainableRoleNetwork(feature_count, vectors.shape[1], targets.shape[1])
    tensors = list(map(torch.from_numpy, (feature_ids, vectors, targets, sample_weights)))
    generator = torch.Generator().manual_seed(seed)
    batches: list[Tensor] = []
    while len(batches) < max(_MIN_STEP_COUNT, _EPOCH_COUNT * len(vectors) / _BATCH_SIZE):
        batches += torch.randperm(len(vectors), generator=generator).split(_BATCH_SIZE)
    optimizer = torch.optim.AdamW(network.parameters(), _LEARNING_RATE, weight_decay=0.1, fused=True)
    for step, rows in enumerate(batches):
        progress = step / len(batches)
        optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(1, 2 * (1 - progress))
        batch_ids, batch_vectors, batch_targets, batch_weights = (tensor[rows] for tensor in tensors)
        predicted = network(batch_ids, batch_vectors, generator).log_softmax(1)
        losses = nn.functional.kl_div(predicted, batch_targets, reduction="none").sum(1)
        losses = compute_generalized_cross_entropy(losses, _GENERALIZED_CROSS_ENTROPY_Q * (progress > 0.25))
        optimizer.zero_grad()
        (losses * batch_weights).mean().backward()
        optimizer.step()
    return export_weights(network)
