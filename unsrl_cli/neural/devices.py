"""Selecting a torch device, and seeding without changing the caller's random state."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from unsrl_cli.errors import UnsrlError
from unsrl_cli.runtime.options import RuntimeOptions


def select_device(runtime: RuntimeOptions) -> torch.device:
    """Return the device that `runtime.device` names. `auto` is the CPU, the only one that has been tested."""
    if not runtime.uses_gpu:  # Querying CUDA would make forking unsafe.
        return torch.device("cpu")
    kind, _, index = runtime.device.partition(":")
    device_count = torch.cuda.device_count() if kind == "cuda" else int(torch.backends.mps.is_available())
    if int(index or 0) >= device_count:
        raise UnsrlError(f"--device {runtime.device}: torch finds no such GPU on this machine. Use --device cpu.")
    return torch.device(runtime.device)


@contextmanager
def use_seed(seed: int = 0) -> Iterator[None]:
    """Seed torch's global CPU generator, which initializes modules, and restore its state on exit."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield
