"""`unsrl label`, with no option, on one small file for each construction. The trees and roles are model-labelled."""

import csv
import re
from fnmatch import fnmatchcase

import pytest
from support import INPUTS, parse_frames, run_successfully

CASES = INPUTS / "grammar"
with (CASES / "expected.tsv").open(encoding="utf-8") as file:
    EXPECTED_ROWS = list(csv.DictReader(file, delimiter="\t"))
ROLE_PATTERNS = {"any": "?*", "none": ""}


@pytest.mark.network
@pytest.mark.parametrize("name", sorted({row["file"] for row in EXPECTED_ROWS}))
def test_case_gets_expected_roles(name):
    frames = parse_frames(run_successfully("label", CASES / name))
    for row in (row for row in EXPECTED_ROWS if row["file"] == name):
        role = frames[row["predicate"]].get(row["word"], "")
        assert fnmatchcase(role, ROLE_PATTERNS.get(row["role"], row["role"])), (row, frames)
    for roles in frames.values():
        numbered_roles = [role for role in roles.values() if re.fullmatch(r"A\d", role)]
        assert len(numbered_roles) == len(set(numbered_roles)), frames
