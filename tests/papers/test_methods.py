"""Every method, on a small slice of each scheme, learned and then loaded."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from support import (
    INPUTS,
    SAMPLE,
    SAMPLE_UD,
    SAMPLE_X,
    build_conllx,
    compute_scores,
    parse_frames,
    parse_role_cells,
    read_corpus,
    run_expecting_error,
    run_successfully,
    run_unsrl,
)

from unsrl_cli.errors import UnsrlError
from unsrl_cli.papers.munir import identifier

EMBEDDERS = ["fast", "munir", "munir --set words=bilstm --set context=arguments"]
EMBEDDERS += ["symdep", "asymdep", "dependency", "window"]
CLUSTERERS = ["munir", "bayes", "bayes --set model=factored", "split-merge", "syntactic"]
SCHEMES = pytest.mark.parametrize("source", [SAMPLE, SAMPLE_UD, INPUTS / "dialect-spacy.conllu"], ids=lambda p: p.name)


def list_filled_cells(text):
    return [cell for sentence in parse_role_cells(text) for row in sentence for cell in row if cell != "_"]


@pytest.mark.parametrize("method", ["roles", "bayes", "split-merge", "syntactic"])
def test_unseen_verb_gets_distinct_roles(method):
    run_successfully("cluster", SAMPLE, "--method", method, "--save", "m")
    arguments = run_successfully("silver", stdin=build_conllx("She/PRP/2/SBJ zorbs/VBZ/0/ROOT it/PRP/2/OBJ"))
    assert len(set(parse_frames(run_successfully("cluster", "--model", "m", stdin=arguments))["zorbs"].values())) == 2


def test_split_merge_uses_vectors_only_with_lexical_option():
    options, embedded = ("cluster", "--method", "split-merge", "-q"), run_successfully("embed", SAMPLE)
    assert (
        run_successfully(*options, stdin=embedded)
        == run_successfully(*options, SAMPLE)
        != run_successfully(*options, "--lexical", "vectors", stdin=embedded)
    )
    assert "unsrl embed" in run_expecting_error(*options, SAMPLE, "--lexical", "vectors")


@pytest.mark.parametrize(("seeds", "clusters"), [("words", 3), ("keys", 2)])
def test_munir_seeds_distinguish_adverbs(seeds, clusters):
    embedded = run_successfully(
        "embed",
        stdin=run_successfully("silver", stdin=build_conllx("We/PRP/2/SBJ ran/VBD/0/ROOT fast/RB/2/ADV then/RB/2/ADV")),
    )
    result = run_successfully(
        "cluster", "--method", "munir", "--set", f"seeds={seeds}", "--set", "threshold=2", stdin=embedded
    )
    assert len(set(list_filled_cells(result))) == clusters


def test_small_corpus_gets_note():
    assert re.fullmatch(
        r"This method .* expect poor clusters\.\n", run_unsrl("cluster", SAMPLE, "--method", "bayes").stderr
    )


@pytest.mark.parametrize("change", ["clamp=false", "priors=false"])
def test_bayes_uses_labels_with_only_clamping_or_only_priors(change):
    result = run_successfully("cluster", SAMPLE, "--method", "bayes", "--labeled", SAMPLE, "--set", change)
    assert compute_scores(result, SAMPLE)["labelled"]["f1"] > 70


TRAIN = ["train-id", SAMPLE, "--recipe", "munir", "--save", "m", "--set", "hidden=32", "--set", "batch=16"]


def test_munir_network_learns_silver_labels():
    result = run_successfully(*TRAIN, "--set", "models=2", "--set", "epochs=12")
    Path("silver").write_text(run_successfully("silver", SAMPLE, "--rules", "munir"))
    assert compute_scores(result, "silver")["identification"]["f1"] > 75
    assert run_successfully("predict-id", SAMPLE, "--model", "m") == result


@pytest.mark.parametrize("change", ["alpha=x", "alpha=-1", "alpha=nan", "alpha=0", "model=other", "nothing=1"])
def test_invalid_setting_is_reported(change):
    assert f"--set {change.partition('=')[0]}" in run_expecting_error(
        "cluster", SAMPLE, "--method", "bayes", "--set", change
    )


@SCHEMES
@pytest.mark.parametrize("recipe", EMBEDDERS)
def test_embedder_gives_varied_vectors_and_reloads(recipe, source):
    arguments = run_successfully("silver", source)
    options = ["--set", "least_count=1"] if recipe in ("dependency", "window") else []
    options += ["--recipe", *recipe.split(), "--save", "m", "--export", "vectors.npy"]
    result = run_successfully("embed", *options, stdin=arguments)
    cells = list_filled_cells(result)
    assert len(cells) == len(list_filled_cells(arguments))
    assert all(re.fullmatch(rf"ARG\|e={recipe.split()[0]}-\w+\|v=[\w+/=]+", cell) for cell in cells)
    assert len(np.unique(np.load("vectors.npy"), axis=0)) >= min(20, len(cells) // 10 + 1)
    assert run_successfully("embed", "--model", "m", stdin=arguments) == result


@SCHEMES
@pytest.mark.parametrize("method", CLUSTERERS)
def test_clusterer_names_every_argument_and_reloads(method, source):
    arguments = run_successfully("silver", source)
    result = run_successfully("cluster", "--method", *method.split(), "--save", "m", stdin=arguments)
    assert len(list_filled_cells(result)) == len(list_filled_cells(arguments))
    assert all(re.fullmatch(r"C\d+", cell) for cell in list_filled_cells(result))
    assert run_successfully("cluster", "--model", "m", stdin=arguments) == result


@pytest.mark.parametrize("method", CLUSTERERS)
def test_clusterer_beats_one_cluster_and_singletons(method):
    result = run_successfully("cluster", SAMPLE, "--method", *method.split())
    scores = compute_scores(result, SAMPLE)["clustering"]
    one_cluster = compute_scores(re.sub(r"\tC\d+", "\tC0", result), SAMPLE)["clustering"]
    singletons = compute_scores(re.sub(r"\tC\d+", lambda match: f"\tC{match.start()}", result), SAMPLE)["clustering"]
    assert scores["purity"] > one_cluster["purity"] + 20
    assert scores["collocation"] > singletons["collocation"] + 10


def test_interrupted_training_resumes_to_the_same_weights(monkeypatch):
    command = [*TRAIN, "--set", "models=1", "--set", "epochs=3", "--set", "adversary=reversal"]
    run_successfully(*command)
    expected_weights, save_checkpoint = Path("m/weights.safetensors").read_bytes(), identifier.save_checkpoint

    def save_and_fail(path, network, optimizer, epoch_count):
        save_checkpoint(path, network, optimizer, epoch_count)
        if epoch_count == 2:
            raise UnsrlError("interrupted")

    with monkeypatch.context() as patched:
        patched.setattr(identifier, "save_checkpoint", save_and_fail)
        run_expecting_error(*command, "--quiet")
    assert "after epoch 2" in run_unsrl(*command).stderr
    assert Path("m/weights.safetensors").read_bytes() == expected_weights
    assert [path.name for path in Path().iterdir()] == ["m"]


@pytest.mark.parametrize("source", [SAMPLE_UD, SAMPLE_X], ids=lambda path: path.name)
def test_munir_recipe_separates_the_arguments_of_a_frame(source):
    overrides = "--set models=1 --set identifier.epochs=40 --set hidden=32 --set identifier.rate=0.01 --set threshold=1"
    result = run_successfully("label", source, "--recipe", "munir", "--save", "m", *overrides.split())
    columns = [set(column) - {"_"} for rows in parse_role_cells(result) for column in zip(*rows, strict=True)]
    assert sum(len(clusters) > 1 for clusters in columns) > len(columns) / 3
    assert run_successfully("label", source, "--model", "m") == result


LTH_CHAIN = "It/PRP/2/SBJ may/MD/0/ROOT have/VB/2/VC been/VBN/3/VC eaten/VBN/4/VC today/NN/5/TMP"
UD_CHAIN = "It/PRP/5/nsubj:pass may/MD/5/aux have/VB/5/aux been/VBN/5/aux:pass eaten/VBN/0/root today/NN/5/obl"


@pytest.mark.parametrize(
    ("words", "options", "expected"),
    [
        (LTH_CHAIN, [], ["It", "may", "today"]),
        (UD_CHAIN, [], ["It", "may", "today"]),
        (LTH_CHAIN, ["--set", "reach=siblings"], ["today"]),
        (UD_CHAIN, ["--set", "reach=siblings"], ["It", "today"]),
        (LTH_CHAIN, ["--set", "literal=true"], ["today"]),
    ],
)
def test_munir_rules_follow_the_verb_chain(words, options, expected):
    output = run_successfully("silver", "--rules", "munir", *options, stdin=build_conllx(words))
    assert list(parse_frames(output)["eaten"]) == expected


@pytest.mark.parametrize(("keys", "expected_count"), [("arc", 1), ("relation", 2)])
@pytest.mark.parametrize("method", ["syntactic", "bayes"])
def test_arc_keys_ignore_the_attachment_of_an_antecedent(method, keys, expected_count):
    subject = "Cats/NNS/3/SBJ fed/VBN/1/APPO/feed slept/VBD/0/ROOT"
    direct_object = "We/PRP/2/SBJ saw/VBD/0/ROOT dogs/NNS/2/OBJ fed/VBN/3/APPO/feed"
    arguments = run_successfully("silver", stdin=build_conllx(subject) + build_conllx(direct_object))
    command = ["cluster", "--method", method, "--set", f"keys={keys}", "--save", "m"]
    output = run_successfully(*command, stdin=arguments)
    clusters = {cell for text in output.split("\n\n")[:2] for cell in parse_frames(text)["fed"].values()}
    assert len(clusters) == expected_count
    assert run_successfully("cluster", "--model", "m", stdin=arguments) == output


def test_model_without_key_definition_uses_relation_keys():
    expected = run_successfully("cluster", SAMPLE, "--method", "bayes", "--set", "keys=relation", "--save", "m")
    manifest = json.loads(Path("m/model.json").read_text("utf-8"))
    del manifest["stages"][0]["state"]["key_definition"], manifest["stages"][0]["settings"]["keys"]
    Path("m/model.json").write_text(json.dumps(manifest), "utf-8")
    assert run_successfully("cluster", SAMPLE, "--model", "m") == expected
    assert run_successfully("cluster", SAMPLE, "--method", "bayes") != expected


def test_bayes_is_no_worse_with_100_labelled_sentences():
    Path("gold").write_text(read_corpus("ewt/dev.lth.conll.gz"), "utf-8")
    Path("labelled").write_text("\n\n".join(read_corpus("ewt/train.lth.conll.gz").split("\n\n")[::126]), "utf-8")
    outputs = (run_successfully("cluster", "gold", "--method", "bayes", *o) for o in ([], ["--labeled", "labelled"]))
    unsupervised_f1, supervised_f1 = (compute_scores(output, "gold")["clustering"]["f1"] for output in outputs)
    assert supervised_f1 >= unsupervised_f1
