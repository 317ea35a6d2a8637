"""The statistics and weights in `unsrl_cli/data`, which tests/benchmarks/rebuild_data.py learns without labels."""

import gzip
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
lazy import numpy as np
lazy from safetensors.numpy import load_file, save

from unsrl_cli.stages.stage import SavedState

DATA_DIRECTORY = Path(__file__).parents[1] / "data"

type VerbCounts = dict[str, dict[str, float]]  # By verb, then event.


@cache
def load_shipped_state(name: str, state_type: Any) -> SavedState:
    """Return the values of `name`.json.gz as `state_type`, and the arrays of `name`.safetensors. Do not modify them."""
    values = msgspec.json.decode(gzip.decompress((DATA_DIRECTORY / f"{name}.json.gz").read_bytes()), type=state_type)
    path = DATA_DIRECTORY / f"{name}.safetensors"
    arrays = load_file(path) if path.exists() else {}
    return SavedState(values, {key: array.astype(np.float32) for key, array in arrays.items()})


def load_shipped_verb_counts() -> VerbCounts:
    counts: VerbCounts = load_shipped_state("verb_statistics", VerbCounts).values
    return counts


def save_shipped_state(name: str, state: SavedState) -> None:
    """Write the arrays as float16, which halves their size."""
    (DATA_DIRECTORY / f"{name}.json.gz").write_bytes(gzip.compress(msgspec.json.encode(state.values), mtime=0))
    if state.arrays:
        arrays = {key: array.astype(np.float16, order="C") for key, array in state.arrays.items()}
        (DATA_DIRECTORY / f"{name}.safetensors").write_bytes(save(arrays))
    load_shipped_state.cache_clear()
