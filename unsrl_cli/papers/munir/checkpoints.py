"""Saving a network and its optimizer after each epoch, so that an interrupted training can resume."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import nn

from unsrl_cli.runtime.atomic_write import convert_write_errors, open_atomic


def save_checkpoint(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, epoch_count: int) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    with convert_write_errors(path.parent):
        path.parent.mkdir(exist_ok=True)
    with open_atomic(path) as stream:
        stream.write(
            save({name: t.cpu().clone() for name, t in tensors.items()} | {"run/epochs": torch.tensor(epoch_count)})
        )


def load_checkpoint(path: Path, network: nn.Module, optimizer: torch.optim.Optimizer) -> int:
    """Return the number of completed epochs, or 0 if there is no usable checkpoint."""
    try:
        tensors = load_file(path)
    except OSError, SafetensorError:
        return 0
    groups: dict[str, dict[str, torch.Tensor]] = {}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    network.load_state_dict(groups.pop("network"))
    epoch_count = int(groups.pop("run")["epochs"])
    optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(n): state for n, state in groups.items()}})
    return epoch_count
