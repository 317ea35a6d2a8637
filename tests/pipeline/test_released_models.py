"""Every model saved by a release gives the output that the release recorded. Never regenerate tests/models."""

import base64
import gzip
import json
from pathlib import Path

import numpy as np
import pytest
from support import ROOT, SAMPLE, SAMPLE_UD, format_rows, parse_frames, parse_role_cells, parse_rows, run_successfully

MODELS = ROOT / "tests" / "models"
METHOD_MODELS = sorted(path for path in (MODELS / "format-1-methods").iterdir() if path.is_dir())
COMMANDS = {"identifier": ["predict-id"], "embedder": ["embed"], "clusterer": ["cluster"]}

# Cells, by index, whose role a later grammar fix corrects: "asked us to wait", and "sold their boat for 900 pounds".
CORRECTED_ROLES = {
    "clusterer-roles": {371: "A2", 373: "A1", 409: "A2"},
    "clusterer-roles-labeled": {371: "A2", 373: "A1"},
}


def is_same_cell(actual, expected):
    """Allow for floating-point differences between machines in vectors and confidences."""
    if "|v=" in actual and "|v=" in expected:
        (actual_id, actual_data), (expected_id, expected_data) = (cell.split("|v=") for cell in (actual, expected))
        vectors = (np.frombuffer(base64.b64decode(data), "<f2") for data in (actual_data, expected_data))
        return actual_id == expected_id and np.allclose(*vectors, atol=5e-3)
    if "|p=" in actual and "|p=" in expected:
        (actual_role, actual_p), (expected_role, expected_p) = (cell.split("|p=") for cell in (actual, expected))
        return actual_role == expected_role and abs(float(actual_p) - float(expected_p)) < 0.015
    return actual == expected


def list_cells(text):
    return [cell for rows in parse_role_cells(text) for row in rows for cell in row]


@pytest.mark.parametrize("directory", METHOD_MODELS, ids=lambda path: path.name)
def test_format_1_method_gives_recorded_output(directory, tiny_encoder):
    command = [*COMMANDS[directory.name.partition("-")[0]], "--model", directory, "--encoder", tiny_encoder]
    command += ["--confidence"] * ("roles" in directory.name)
    actual = list_cells(run_successfully(*command, stdin=format_rows(parse_rows(SAMPLE.read_text("utf-8"))[:40])))
    expected = list_cells(gzip.decompress(Path(f"{directory}.conll.gz").read_bytes()).decode())
    assert len(expected) - expected.count("_") > 100
    changed = [index for index, pair in enumerate(zip(actual, expected, strict=True)) if not is_same_cell(*pair)]
    actual_roles, expected_roles = ([cell.partition("|p=")[0] for cell in cells] for cells in (actual, expected))
    changed_roles = {index: actual_roles[index] for index in changed if actual_roles[index] != expected_roles[index]}
    assert changed_roles == CORRECTED_ROLES.get(directory.name, {})
    # The heuristics are not part of a model, so a fix to them also moves some confidences.
    assert len(changed) <= 20 * (directory.name in CORRECTED_ROLES)


@pytest.mark.network
def test_format_1_label_model_gives_recorded_output():
    output = run_successfully("label", SAMPLE_UD, "--model", MODELS / "format-1", "--confidence")
    cells = {form: cell.split("|p=") for form, cell in parse_frames(output)["bought"].items()}
    actual = {form: [role, pytest.approx(float(confidence), abs=0.015)] for form, (role, confidence) in cells.items()}
    assert actual == json.loads((MODELS / "format-1.json").read_text())


def test_format_2_model_with_lexicon_and_labels_gives_recorded_output(tiny_encoder):
    command = ["label", "--model", MODELS / "format-2", "--encoder", tiny_encoder, "--confidence"]
    actual = list_cells(run_successfully(*command, stdin=format_rows(parse_rows(SAMPLE.read_text("utf-8"))[:40])))
    expected = list_cells(gzip.decompress((MODELS / "format-2.conll.gz").read_bytes()).decode())
    assert len(expected) - expected.count("_") > 100
    assert [pair for pair in zip(actual, expected, strict=True) if not is_same_cell(*pair)] == []
