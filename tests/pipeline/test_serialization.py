"""No single edit of a manifest gives a traceback or a silently empty result."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, SAMPLE, format_rows, parse_role_cells, parse_rows, run_successfully, run_unsrl

METHOD_MODELS = ROOT / "tests" / "models" / "format-1-methods"
COMMANDS = {"identifier": "predict-id", "embedder": "embed", "clusterer": "cluster"}
REPLACEMENTS = [None, "x", -1, 0, 10**8, 0.5, [], {}, [None], True]
DELETED = object()
TEXT = format_rows(parse_rows(SAMPLE.read_text("utf-8"))[:3])


def list_paths(value, path=()):
    """Yield the path of every field. Of a long list or mapping, only the first item is visited."""
    keys = list(value) if isinstance(value, dict) else list(range(len(value))) if isinstance(value, list) else []
    for key in keys[:1] if len(keys) > 20 or (path[-1:] != ("stages",) and isinstance(value, list)) else keys:
        yield (*path, key)
        yield from list_paths(value[key], (*path, key))


def generate_edits(manifest):
    for index, (*parents, key) in enumerate(list_paths(manifest)):
        for replacement in (DELETED, *REPLACEMENTS[index % 2 :: 2]):
            edited = container = copy.deepcopy(manifest)
            for parent in parents:
                container = container[parent]
            if replacement is DELETED:
                del container[key]
            else:
                container[key] = replacement
            yield (*parents, key, replacement), edited


def check_edits(source_directory, *command):
    shutil.copytree(source_directory, "m")
    for edit, manifest in generate_edits(json.loads(Path("m/model.json").read_text("utf-8"))):
        Path("m/model.json").write_text(json.dumps(manifest))
        print(edit)
        result = run_unsrl(*command, "--model", "m", "--quiet", stdin=TEXT)
        if result.exit_code:
            assert (result.exit_code, result.stderr.count("\n")) == (1, 1), edit
        else:
            assert any(cell != "_" for row in parse_role_cells(result.stdout)[0] for cell in row), edit


@pytest.mark.parametrize("name", ["identifier-munir", "embedder-window", "clusterer-bayes", "clusterer-roles-labeled"])
def test_edited_format_1_manifest_gives_a_result_or_one_line(name, tiny_encoder):
    check_edits(METHOD_MODELS / name, COMMANDS[name.partition("-")[0]], "--encoder", tiny_encoder)


def test_edited_label_manifest_gives_a_result_or_one_line():
    run_successfully("label", "--save", "source", stdin=TEXT)
    check_edits("source", "label")
