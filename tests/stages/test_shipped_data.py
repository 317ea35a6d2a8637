"""The shipped statistics and weights: when they apply, and that a saved model does not depend on them."""

import importlib
import json
import subprocess
import sys
from itertools import batched
from pathlib import Path

import numpy as np
import pytest
import torch
from support import INPUTS, ROOT, SAMPLE, SAMPLE_UD, build_conllx, parse_frames, run_successfully

from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.neural.weights import export_weights
from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.parsing import parse_chunk
from unsrl_cli.stages import shipped_data
from unsrl_cli.stages.roles.network import RoleNetwork
from unsrl_cli.stages.roles.network_training import TrainableRoleNetwork
from unsrl_cli.stages.roles.scorer import add_verb_counts
from unsrl_cli.stages.roles.surface_features import list_surface_features

LIST_HEAVY_IMPORTS = """
import sys
from unsrl_cli.cli.main import main
try:
    main()
finally:
    print(sorted(sys.modules.keys() & {"torch", "transformers", "sklearn", "scipy"}))
"""


def read_role_state(model_directory):
    return json.loads(Path(model_directory, "model.json").read_bytes())["stages"][-1]["state"]


def test_data_is_within_size_limit():
    assert sum(path.stat().st_size for path in shipped_data.DATA_DIRECTORY.iterdir()) < 4_500_000


def test_adding_verb_counts_leaves_operands_unchanged():
    counts = {"go": {"use": 2, "path": 1}, "sit": {"use": 1}}
    total = add_verb_counts(counts, {"go": {"use": 1, "object": 1}, "run": {"use": 3}})
    assert total == {"go": {"use": 3, "path": 1, "object": 1}, "sit": {"use": 1}, "run": {"use": 3}}
    assert counts == {"go": {"use": 2, "path": 1}, "sit": {"use": 1}}


def test_numpy_role_network_matches_torch():
    frames = parse_chunk(next(read_chunks([str(SAMPLE)], InputOptions()))).batch.nonempty_frames
    rows = list(batched(list_surface_features(frames), 20, strict=True))
    vocabulary = Vocabulary.from_tokens((feature for row in rows for feature in row), min_count=2)
    module = TrainableRoleNetwork(vocabulary.size, 7, 5)
    vectors = np.random.default_rng(0).normal(size=(len(rows), 7)).astype(np.float32)
    expected = module(torch.tensor(list(map(vocabulary.encode_tokens, rows))), torch.from_numpy(vectors))
    actual = RoleNetwork(vocabulary, export_weights(module)).compute_logits(frames, vectors)
    assert np.allclose(actual, expected.detach().numpy(), atol=1e-5)


@pytest.mark.network
@pytest.mark.parametrize("path", [SAMPLE, INPUTS / "dialect-spacy.conllu"])
def test_label_imports_no_heavy_library(path):
    command = [sys.executable, "-c", LIST_HEAVY_IMPORTS, "label", path, "-o", "roles.conll"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "[]\n"
    assert "A0" in Path("roles.conll").read_text("utf-8")


@pytest.mark.network
def test_saved_model_holds_shipped_and_input_counts_and_reads_no_shipped_file(monkeypatch, tmp_path):
    text = SAMPLE_UD.read_text("utf-8").replace("\tbuy\tVERB", "\tblorf\tVERB")
    expected = run_successfully("label", "--save", "model", "--confidence", stdin=text)
    counts = read_role_state("model")["habits"]
    assert counts["blorf"]["use"] == text.count("\tblorf\t")
    assert counts["evaporate"]["use"] > 1
    monkeypatch.setattr(shipped_data, "DATA_DIRECTORY", tmp_path / "missing")
    shipped_data.load_shipped_state.cache_clear()
    assert run_successfully("label", "--model", "model", "--confidence", stdin=text) == expected


@pytest.mark.network
@pytest.mark.parametrize("option", ["--no-word-lists", "--set=kinds=false", "--set=layers=1"])
def test_ablation_and_contextual_vectors_use_no_shipped_data(option):
    run_successfully("label", SAMPLE_UD, option, "--save", "model")
    state = read_role_state("model")
    assert "evaporate" not in state["habits"]
    assert not state["features"]


def test_contextual_vectors_in_pipe_work_with_labels_and_saved_model():
    embedded = run_successfully("embed", SAMPLE, "--set", "layers=1")
    expected = run_successfully("cluster", "--labeled", SAMPLE, "--save", "model", stdin=embedded)
    assert run_successfully("cluster", SAMPLE, "--model", "model") == expected
    assert "\tA0" in run_successfully("label", SAMPLE, "--labeled", SAMPLE, "--set", "layers=1")


@pytest.mark.parametrize(("saved_setting", "piped_setting"), [("false", "true"), ("true", "false")])
def test_saved_model_replaces_the_other_default_vectors(saved_setting, piped_setting):
    saved, piped = (run_successfully("embed", SAMPLE, "--set", f"static={s}") for s in (saved_setting, piped_setting))
    assert saved != piped
    expected = run_successfully("cluster", "--save", "model", stdin=saved)
    assert run_successfully("cluster", "--model", "model", stdin=piped) == expected


@pytest.mark.parametrize(("adposition", "id_suffix"), [("mit", "st"), ("met", "03")])
def test_unlisted_adposition_selects_contextual_vectors(adposition, id_suffix):
    text = build_conllx(f"Ada/PROPN/2/nsubj kam/VERB/0/root {adposition}/ADP/4/case Tom/PROPN/2/obl")
    arguments = run_successfully("silver", "--language", "de", stdin=text)
    assert f"{id_suffix}|v=" in run_successfully("embed", "--language", "de", stdin=arguments)


@pytest.mark.network
def test_shipped_network_does_not_overrule_custom_cue_word():
    Path("cues.toml").write_text('[cues]\ncause-marker = ["amid"]\n')
    text = build_conllx("She/PRP/2/nsubj left/VBD/0/ROOT/leave amid/IN/2/prep protests/NNS/3/pobj")
    output = run_successfully("label", "--language", "en", "--cue-words", "cues.toml", stdin=text)
    assert parse_frames(output)["left"] == {"She": "A0", "amid": "AM-CAU"}


def test_rebuild_script_writes_data_that_label_uses(monkeypatch, tmp_path, request):
    monkeypatch.syspath_prepend(ROOT / "tests" / "benchmarks")
    script = importlib.import_module("rebuild_data")
    monkeypatch.setattr(script, "get_data_path", lambda name: SAMPLE_UD)
    monkeypatch.setattr(shipped_data, "DATA_DIRECTORY", tmp_path)
    request.addfinalizer(shipped_data.load_shipped_state.cache_clear)
    for run_step in script.STEPS.values():
        run_step()
    run_successfully("label", SAMPLE, "--save", "model")
    identifier, _, clusterer = json.loads(Path("model/model.json").read_bytes())["stages"]
    assert identifier["state"]["has_shipped_network"]
    assert clusterer["state"]["is_network_shipped"]
