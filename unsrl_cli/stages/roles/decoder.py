"""Choosing the roles of each frame jointly, from any scorer's probabilities."""

import re
from collections.abc import Sequence

import numpy as np

from unsrl_cli.core.proposition import Argument
from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.embedding.vectors import Matrix

type _Path = tuple[int, _Path] | None  # A linked list of columns, last first.

_NUMBERED_ROLE = re.compile(r"a(?:rg)?(\d)(?:-.*)?", re.IGNORECASE)  # A0, ARG0 or arg0-agt, but not R-A0 or C-A0.
_MIN_PROBABILITY = 1e-9


def decode_roles(frames: list[Frame], probabilities: Matrix, role_names: Sequence[str]) -> None:
    """Set each frame's predictions to the most probable roles in which no role number occurs twice.

    `probabilities` is [arguments of `frames`, `role_names`].
    """
    number_bits = [1 << int(match[1]) if (match := _NUMBERED_ROLE.fullmatch(name)) else 0 for name in role_names]
    best_columns, best_probabilities = probabilities.argmax(1).tolist(), probabilities.max(1).tolist()
    end = 0
    for frame in frames:
        start, end = end, end + len(frame.argument_indices)
        columns, confidences = best_columns[start:end], best_probabilities[start:end]
        used_bits = [bit for column in columns if (bit := number_bits[column])]
        if len(set(used_bits)) < len(used_bits):
            columns = find_best_columns(probabilities[start:end], number_bits)
            confidences = probabilities[range(start, end), columns].tolist()
        frame.predictions = [
            Argument(token_index, role_names[column], confidence)
            for token_index, column, confidence in zip(frame.argument_indices, columns, confidences, strict=True)
        ]


def find_best_columns(probabilities: Matrix, number_bits: Sequence[int]) -> list[int]:
    """Return the column for each row that maximizes the product of probabilities, using each nonzero bit at most once.

    This is the Viterbi algorithm over sets of bits. If there are too few columns, it returns each row's best.
    """
    states: dict[int, tuple[float, _Path]] = {0: (0.0, None)}
    for scores in np.log(np.maximum(probabilities, _MIN_PROBABILITY)).tolist():
        column_by_bit: dict[int, int] = {}
        for column, bit in enumerate(number_bits):
            if bit not in column_by_bit or scores[column] > scores[column_by_bit[bit]]:
                column_by_bit[bit] = column
        next_states: dict[int, tuple[float, _Path]] = {}
        for used_bits, (total, path) in states.items():
            for bit, column in column_by_bit.items():
                key, score = used_bits | bit, total + scores[column]
                if not used_bits & bit and (key not in next_states or score > next_states[key][0]):
                    next_states[key] = score, (column, path)
        if not next_states:
            return list(map(int, probabilities.argmax(1)))
        states = next_states
    columns, path = [], max(states.values(), key=lambda state: state[0])[1]
    while path:
        column, path = path
        columns.append(column)
    return columns[::-1]
