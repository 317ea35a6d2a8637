"""Layers and losses that several networks share."""

import torch
from torch import Tensor, nn


def apply_dropout(values: Tensor, rate: float, generator: torch.Generator | None) -> Tensor:
    """Dropout with its own `generator`, so that models trained in parallel threads are reproducible.

    With no generator it is the identity. `rate` is quantized to multiples of 1/256.
    """
    if generator is None or not rate:
        return values
    # Eight random bytes per draw: one float draw per value would cost more than the surrounding layers.
    draws = torch.empty(values.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None, generator=generator)
    threshold = round(256 * rate)
    mask = draws.view(torch.uint8)[: values.numel()].view(values.shape).to(values.device) >= threshold
    return values * (mask.to(values.dtype) * (256 / (256 - threshold)))


class BiLstm(nn.Module):
    """A bidirectional LSTM over padded rows. Packed sequences are several times slower on a CPU."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forwards, self.backwards = (nn.LSTM(input_size, hidden_size, batch_first=True) for _ in range(2))

    def forward(self, values: Tensor, lengths: Tensor) -> Tensor:
        """Map [rows, steps, input_size] to [rows, steps, 2 * hidden_size]. Padding never affects a real step."""
        row_count, step_count, _ = values.shape
        row_starts = step_count * torch.arange(row_count, device=values.device)[:, None]
        positions = torch.arange(step_count, device=values.device)
        reversed_indices = ((lengths[:, None] - 1 - positions) % step_count + row_starts).flatten()

        def reverse_rows(tensor: Tensor) -> Tensor:
            flat = tensor.reshape(row_count * step_count, -1)
            return flat.index_select(0, reversed_indices).view(row_count, step_count, -1)

        return torch.cat([self.forwards(values)[0], reverse_rows(self.backwards(reverse_rows(values))[0])], 2)


def compute_generalized_cross_entropy(losses: Tensor, q: float) -> Tensor:
    """Return (1 - p**q) / q (Zhang and Sabuncu, 2018), where p = exp(-`losses`).

    It is bounded by 1 / `q`, which limits the gradient from noisy labels. `q` = 0 returns `losses`.
    """
    return (1 - torch.exp(-q * losses)) / q if q else losses
