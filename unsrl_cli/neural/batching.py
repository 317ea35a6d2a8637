"""Grouping sequences into padded batches."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

_MAX_BATCH_TOKENS = 8192


def pad_sequences(sequences: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """Return a [sequences, longest] tensor, padded with zeros."""
    matrix = np.zeros((len(sequences), max(map(len, sequences))), np.int64)
    for row, sequence in zip(matrix, sequences, strict=True):
        row[: len(sequence)] = sequence
    return torch.from_numpy(matrix).to(device)


def group_by_length(
    lengths: Sequence[int],
    batch_size: int,
    random_generator: random.Random | None = None,
    max_tokens: int = _MAX_BATCH_TOKENS,
) -> list[list[int]]:
    """Return batches of indices with similar `lengths`; jittered and shuffled if given `random_generator`."""
    keys = [length + 2 * random_generator.random() for length in lengths] if random_generator else lengths
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=keys.__getitem__):
        if not batches or len(batches[-1]) == batch_size or len(batches[-1]) * lengths[index] > max_tokens:
            batches.append([])
        batches[-1].append(index)
    return random_generator.sample(batches, len(batches)) if random_generator else batches
