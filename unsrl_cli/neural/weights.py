"""Converting between a module's parameters and the arrays of a saved model."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import nn

from unsrl_cli.errors import InvalidModelError


def export_weights(module: nn.Module, prefix: str = "") -> dict[str, NDArray[Any]]:
    """Return the state dict as arrays. Its keys, and so the module's attribute names, are part of the format."""
    return {prefix + name: tensor.cpu().numpy() for name, tensor in module.state_dict().items()}


def load_weights(module: nn.Module, arrays: dict[str, NDArray[Any]], prefix: str = "") -> None:
    """Load the `arrays` whose names start with `prefix`. Build `module` under `use_seed`, as that draws numbers."""
    tensors = {name.removeprefix(prefix): torch.tensor(a) for name, a in arrays.items() if name.startswith(prefix)}
    expected_shapes = {name: tensor.shape for name, tensor in module.state_dict().items()}
    if {name: tensor.shape for name, tensor in tensors.items()} != expected_shapes:
        raise InvalidModelError("the weights do not match the settings and vocabularies")
    module.load_state_dict(tensors)
    module.eval()
