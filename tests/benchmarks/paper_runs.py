"""Cached runs of the papers' methods, for docs/replication.md."""

import re
from functools import partial

from common import CACHE_DIRECTORY, cache_output, format_settings, format_table, get_ewt_path, publish_table

from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.parsing import parse_chunk

SYNTAX_BY_PARSE = {"gold": "gold", "auto": "predicted"}
CLUSTERING_COLUMNS = ["PU", "CO", "F1", "Published PU", "Published CO", "Published F1"]
IDENTIFICATION_COLUMNS = ["P", "R", "F1", "Published P", "Published R", "Published F1"]
_REDUCED_NETWORK = {"models": 1, "epochs": 3, "hidden": 64}


def publish_rows(marker, header, rows):
    publish_table("replication.md", marker, format_table(header, rows))


def run_command(command, input_path, *options):
    """Return the cached output of `command`, a subcommand and any options in one string."""
    return cache_output(re.sub(r"\W+", "-", command), *command.split(), input_path, *options)


def identify_arguments(parse, rules=None):
    """Return EWT with the `lth` trees of `parse`, and the arguments of `rules`, or else the gold ones."""
    command = f"silver --rules {rules}" if rules else "convert"
    return run_command(command, get_ewt_path("lth"), "--syntax", SYNTAX_BY_PARSE[parse])


def train_reduced_network(parse, seed=0, **settings):
    options = ["--syntax", SYNTAX_BY_PARSE[parse], "--seed", seed, "--save", CACHE_DIRECTORY / "reduced-model"]
    options += format_settings(**_REDUCED_NETWORK, **settings)
    return run_command("train-id --recipe munir", get_ewt_path("lth"), *options)


def cluster_arguments(input_path, method, embedder=None):
    """`method` and `embedder` are a name, followed by any options."""
    if embedder:
        input_path = run_command(f"embed --recipe {embedder}", input_path)
    return run_command(f"cluster --method {method}", input_path)


def parse_corpus(path):
    return list(map(parse_chunk, read_chunks([str(path)], InputOptions())))


def _select_measures(names, scores):
    return [scores.get(name) for name in names]


get_clustering_measures = partial(_select_measures, ("purity", "collocation", "f1"))
get_retrieval_measures = partial(_select_measures, ("precision", "recall", "f1"))
