"""Read UD English EWT's trees and PropBank's EWT propositions, and align them sentence by sentence."""

import re
from dataclasses import dataclass
from pathlib import Path

_SKELETON_COLUMN_COUNT = 8  # A .gold_skel row has these columns, then one for each predicate.
_ROLESET_COLUMN = 7


@dataclass
class Token:
    form: str
    lemma: str
    upos: str
    xpos: str
    features: str
    head: int  # A token index, or -1 for the root.
    relation: str


@dataclass
class Proposition:
    predicate_index: int
    roleset: str
    spans: list[tuple[str, int, int]]  # The role, and the indices of its first and last token.


def compute_depth(tree, token_index):
    return 0 if token_index < 0 else 1 + compute_depth(tree, tree[token_index].head)


def read_blocks(path):
    blocks = re.split(r"\n\s*\n", path.read_text(encoding="utf-8"))
    return [block.strip("\n").split("\n") for block in blocks if block.strip()]


def parse_tree(lines):
    """Return the tokens of a CoNLL-U sentence, without multiword ranges and empty nodes."""
    rows = (line.split("\t") for line in lines)
    return [Token(*row[1:6], int(row[6]) - 1, row[7]) for row in rows if row[0].isdigit()]


def parse_propositions(lines):
    """Yield the propositions of a .gold_skel sentence; none if its columns and predicates differ in number."""
    rows = [line.split() for line in lines]
    predicate_indices = [index for index, row in enumerate(rows) if row[_ROLESET_COLUMN] != "-"]
    if len(predicate_indices) != len(rows[0]) - _SKELETON_COLUMN_COUNT:
        return
    for column, predicate_index in enumerate(predicate_indices, _SKELETON_COLUMN_COUNT):
        spans = []
        for index, row in enumerate(rows):
            if row[column].startswith("("):
                role, first_index = row[column].strip("(*)"), index
            if row[column].endswith(")") and role not in ("V", "C-V"):
                spans.append((role.replace("ARG", "A"), first_index, index))
        yield Proposition(predicate_index, rows[predicate_index][_ROLESET_COLUMN], spans)


def get_file_list_path(treebank_directory, split):
    return treebank_directory / "not-to-release" / "file-lists" / f"files.{split}"


def find_skeletons(propbank_directory):
    """Return the paths of PropBank's EWT files, by document name."""
    return {path.stem: path for path in (propbank_directory / "data" / "google" / "ewt").rglob("*.gold_skel")}


def align_split(treebank_directory, skeleton_paths, split):
    """Return each aligned sentence as (tree, propositions), and the number of sentences that do not align.

    As in CoNLL-2009, auxiliaries and "be" are not predicates.
    """
    sentences, source_count = [], 0
    for name in get_file_list_path(treebank_directory, split).read_text(encoding="utf-8").split():
        trees = [parse_tree(lines) for lines in read_blocks(treebank_directory / "not-to-release" / "sources" / name)]
        source_count += len(trees)
        skeleton_path = skeleton_paths.get(Path(name).stem)
        skeletons = read_blocks(skeleton_path) if skeleton_path else []
        if len(skeletons) != len(trees):
            continue
        for tree, lines in zip(trees, skeletons, strict=True):
            if len(tree) == len(lines):
                propositions = [
                    proposition
                    for proposition in parse_propositions(lines)
                    if tree[proposition.predicate_index].upos != "AUX" and not proposition.roleset.startswith("be.")
                ]
                sentences.append((tree, propositions))
    return sentences, source_count - len(sentences)
