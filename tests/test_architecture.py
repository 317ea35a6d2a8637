"""The import order in docs/architecture.md, and the absence of process-wide effects in library code."""

import ast
import subprocess
import sys

import pytest
from support import ROOT, SAMPLE_UD

PACKAGE = ROOT / "unsrl_cli"
LAYERS = [
    ["__main__"],
    ["cli"],
    ["api", "spacy_component"],
    ["report", "evaluation"],
    ["pipeline"],
    ["papers"],
    ["stages"],
    ["neural", "lexicon"],
    ["formats"],
    ["syntax"],
    ["core"],
    ["runtime", "errors"],
    ["__init__", "__version__"],
]
LAYER_INDICES = {name: index for index, names in enumerate(LAYERS) for name in names}


def list_imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [prefix + alias.name for alias in node.names]
            yield from (name.split(".")[1] for name in names if name.startswith("unsrl_cli."))


def test_each_layer_imports_only_lower_layers():
    edges = {
        (path.relative_to(PACKAGE).with_suffix("").parts[0], imported)
        for path in PACKAGE.rglob("*.py")
        for imported in list_imported_packages(path)
    }
    assert ("pipeline", "stages") in edges
    assert [edge for edge in sorted(edges) if LAYER_INDICES[edge[0]] > LAYER_INDICES[edge[1]]] == []


HOST_PROGRAM = """
import gc, logging, os, pathlib, random, sys
import numpy, spacy, sklearn.linear_model, torch, transformers.modeling_utils

def get_process_state():
    return {
        "threads": torch.get_num_threads(),
        "torch random state": torch.get_rng_state().tolist(),
        "random state": (random.getstate(), numpy.random.get_state()[1].tolist()),
        "environment": dict(os.environ),
        "logging": [logging.getLogger(name).level for name in (None, "transformers", "huggingface_hub")],
        "gc": gc.get_threshold(),
    }

torch.set_num_threads(2)
before = get_process_state()
from unsrl_cli.api import Labeller
assert Labeller(sys.argv[1]).label(pathlib.Path(sys.argv[2]).read_text())[0]["frames"]
import unsrl_cli.spacy_component
nlp = spacy.blank("en")
nlp.add_pipe("unsrl")
doc = spacy.tokens.Doc(nlp.vocab, ["She", "sang"], tags=["PRP", "VBD"], heads=[1, 1], deps=["nsubj", "ROOT"])
assert nlp(doc)._.frames[0].arguments
print([name for name, value in get_process_state().items() if value != before[name]])
"""


@pytest.mark.network
def test_labeller_leaves_host_process_unchanged():
    command = [sys.executable, "-c", HOST_PROGRAM, ROOT / "tests" / "models" / "format-1", SAMPLE_UD]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.stderr == ""
    assert process.stdout == "[]\n"
