"""The stacked autoencoder that reduces BERT's vectors (Munir et al., figure 3)."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from unsrl_cli.runtime.progress import Reporter

_HIDDEN_SIZES = (512, 256, 128)
_BATCH_SIZE = 256


def _build_mlp(sizes: tuple[int, ...]) -> nn.Sequential:
    """ReLU follows every layer but the last."""
    layers = [layer for inputs, outputs in pairwise(sizes) for layer in (nn.Linear(inputs, outputs), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def build_reducer(width: int, code_size: int) -> nn.Sequential:
    return _build_mlp((width, *_HIDDEN_SIZES, code_size))


def train_reducer(reducer: nn.Module, vectors: Tensor, code_size: int, epoch_count: int, reporter: Reporter) -> None:
    """Train the encoding half, with a mirrored decoder that is then discarded, on squared error."""
    device = next(reducer.parameters()).device
    autoencoder = nn.Sequential(reducer, _build_mlp((code_size, *reversed(_HIDDEN_SIZES), vectors.shape[1])).to(device))
    optimizer = torch.optim.Adam(autoencoder.parameters(), 1e-3, fused=True)
    for _ in reporter.track_progress(range(epoch_count), "Autoencoder", epoch_count):
        for rows in torch.randperm(len(vectors)).split(_BATCH_SIZE):
            batch = vectors[rows].to(device, torch.float32)
            optimizer.zero_grad()
            nn.functional.mse_loss(autoencoder(batch), batch).backward()
            optimizer.step()
