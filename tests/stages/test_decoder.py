from itertools import product
from math import prod
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from unsrl_cli.stages.roles.decoder import decode_roles, find_best_columns

NUMBER_BITS = [1, 2, 2, 4, 0, 0]


def decode_rows(rows, role_names, frame_sizes):
    frames = [SimpleNamespace(argument_indices=list(range(size))) for size in frame_sizes]
    decode_roles(frames, np.array(rows, np.float32), role_names)
    return [[(a.role, round(a.confidence, 2)) for a in frame.predictions] for frame in frames]


@pytest.mark.parametrize("names", [("A1", "A2"), ("ARG1", "ARG2"), ("arg1-pat", "arg2-ben")])
def test_numbered_role_occurs_once_per_frame(names):
    rows = [[0.6, 0.4], [0.9, 0.1], [0.8, 0.2]]
    assert decode_rows(rows, names, [2, 1]) == [[(names[1], 0.4), (names[0], 0.9)], [(names[0], 0.8)]]


@pytest.mark.parametrize("name", ["AM-TMP", "R-A1", "C-A1", "Theme"])
def test_other_roles_may_repeat(name):
    assert decode_rows([[0.9, 0.1]] * 2, [name, "A0"], [2]) == [[(name, 0.9)] * 2]


def test_roles_repeat_if_the_inventory_is_too_small():
    assert decode_rows([[1.0]] * 2, ["A0"], [2]) == [[("A0", 1.0)] * 2]


@given(st.lists(st.lists(st.floats(0.01, 1), min_size=6, max_size=6), min_size=1, max_size=4))
def test_search_matches_exhaustive_enumeration(rows):
    def compute_score(columns):
        bits = [NUMBER_BITS[column] for column in columns if NUMBER_BITS[column]]
        return (len(bits) == len(set(bits))) * prod(row[column] for row, column in zip(rows, columns, strict=True))

    expected = max(map(compute_score, product(range(6), repeat=len(rows))))
    assert compute_score(find_best_columns(np.array(rows), NUMBER_BITS)) == pytest.approx(expected)
