"""Predict trees with MaltParser's default configuration. No model parses a sentence that it was trained on."""

import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from ewt_sources import parse_tree, read_blocks

FOLD_COUNT = 5


def predict_trees(jar_path, train_trees, dev_trees):
    """Return the predicted train trees, by cross-validation, and the dev trees, from a model of all train trees."""
    predicted_train = [None] * len(train_trees)
    for fold in range(FOLD_COUNT):
        other_trees = [tree for index, tree in enumerate(train_trees) if index % FOLD_COUNT != fold]
        predicted_train[fold::FOLD_COUNT] = train_and_parse(jar_path, other_trees, train_trees[fold::FOLD_COUNT])
    return predicted_train, train_and_parse(jar_path, train_trees, dev_trees)


def train_and_parse(jar_path, training_trees, input_trees):
    unparsed_trees = [[replace(token, head=-1, relation="_") for token in tree] for tree in input_trees]
    command = ["java", "-Xmx4g", "-jar", jar_path.resolve(), "-c", "model"]
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "train.conll").write_text(format_conllx(training_trees), encoding="utf-8")
        Path(directory, "input.conll").write_text(format_conllx(unparsed_trees), encoding="utf-8")
        subprocess.run([*command, "-m", "learn", "-i", "train.conll"], cwd=directory, check=True)
        subprocess.run([*command, "-m", "parse", "-i", "input.conll", "-o", "output.conll"], cwd=directory, check=True)
        return [parse_tree(lines) for lines in read_blocks(Path(directory, "output.conll"))]


def format_conllx(trees):
    lines = []
    for tree in trees:
        for token_id, token in enumerate(tree, 1):
            columns = token.form, token.lemma, token.upos, token.xpos, token.features, token.head + 1, token.relation
            lines.append("\t".join(map(str, (token_id, *columns, "_", "_"))) + "\n")
        lines.append("\n")
    return "".join(lines)
