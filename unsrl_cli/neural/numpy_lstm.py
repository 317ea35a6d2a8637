"""Running a trained `BiLstm` with numpy, which spares prediction the import of torch and its per-call overhead."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray


class PackedLayout:
    """The order in which an LSTM reads concatenated sequences: step by step, longest sequence first."""

    def __init__(self, lengths: NDArray[np.int64]) -> None:
        by_length = np.argsort(-lengths, kind="stable")
        steps, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[by_length])
        ends = np.cumsum(lengths)[by_length[ranks]]
        self.rows = np.stack([ends - lengths[by_length[ranks]] + steps, ends - 1 - steps])  # Forwards, backwards.
        self.step_bounds = list(pairwise([0, *np.cumsum(np.bincount(steps)).tolist()]))


class NumpyBiLstm:
    """`weights` has the keys of a `BiLstm`'s state dict, after `prefix`."""

    def __init__(self, weights: dict[str, NDArray[Any]], prefix: str) -> None:
        input_weight, hidden_weight, input_bias, hidden_bias = (
            np.stack([weights[f"{prefix}{direction}.{name}_l0"].T for direction in ("forwards", "backwards")])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        self.hidden_size = hidden_weight.shape[1]
        # sigmoid(x) = tanh(x / 2) / 2 + 1 / 2, so one tanh serves the input, forget, cell and output gates.
        self._gate_scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), self.hidden_size)
        self._gate_shift = 1 - self._gate_scale
        self._input_weight = np.ascontiguousarray(input_weight * self._gate_scale)
        self._hidden_weight = np.ascontiguousarray(hidden_weight * self._gate_scale)
        self._bias = ((input_bias + hidden_bias) * self._gate_scale)[:, None]

    def compute_states(self, values: NDArray[np.float32], layout: PackedLayout) -> NDArray[np.float32]:
        """Map the [tokens, input size] `values` of concatenated sequences to [tokens, 2 * hidden size]."""
        size, projected = self.hidden_size, values[layout.rows] @ self._input_weight
        projected += self._bias
        outputs = np.empty((2, len(values), size), np.float32)
        hidden = cell = np.zeros((2, layout.step_bounds[0][1], size), np.float32)
        for start, end in layout.step_bounds:
            gates = hidden[:, : end - start] @ self._hidden_weight
            gates += projected[:, start:end]
            np.tanh(gates, out=gates)
            gates *= self._gate_scale
            gates += self._gate_shift
            cell = gates[..., size : 2 * size] * cell[:, : end - start]
            cell += gates[..., :size] * gates[..., 2 * size : 3 * size]
            hidden = np.multiply(gates[..., 3 * size :], np.tanh(cell), out=outputs[:, start:end])
        states = np.empty((len(values), 2 * size), np.float32)
        states[layout.rows[0], :size], states[layout.rows[1], size:] = outputs
        return states
