"""Build the EWT benchmark corpus from clones of UD_English-EWT and propbank-release.

For the train and dev splits it writes CoNLL-2009 files with the treebank's trees (ud), the same trees in CoNLL-2009's
style (lth) and spaCy's analysis (spacy), and the argument spans as JSON Lines.
"""

import argparse
import gzip
import json
import shutil
from importlib.util import find_spec
from pathlib import Path

from common import DATA_DIRECTORY
from ewt_sources import Token, align_split, compute_depth, find_skeletons, get_file_list_path
from lth_conversion import convert_to_lth
from maltparser import predict_trees

SPLITS = ("train", "dev")
SPACY_MODEL = "en_core_web_sm"


def parse_with_spacy(trees):
    """Return spaCy's lemmas, tags and trees for the same tokens and sentence boundaries."""
    import spacy
    from spacy.tokens import Doc

    pipeline = spacy.load(SPACY_MODEL, disable=["ner"])
    documents = (
        Doc(pipeline.vocab, [token.form for token in tree], sent_starts=[True] + [False] * (len(tree) - 1))
        for tree in trees
    )
    return [
        [Token(t.text, t.lemma_, t.pos_, t.tag_, "_", -1 if t.head == t else t.head.i, t.dep_) for t in document]
        for document in pipeline.pipe(documents)
    ]


def format_conll09(tree, predicted_tree, propositions):
    """Return one sentence. A role is on the highest token of its span. PHEAD is `_` if `predicted_tree` is None."""
    rows = []
    for index, token in enumerate(tree):
        head, relation = (predicted_tree[index].head + 1, predicted_tree[index].relation) if predicted_tree else "__"
        morphology = token.lemma, token.lemma, token.xpos, token.xpos, token.features, token.features
        rows.append([index + 1, token.form, *morphology, token.head + 1, head, token.relation, relation, "_", "_"])
    for proposition in propositions:
        rows[proposition.predicate_index][12:14] = "Y", proposition.roleset
        for row in rows:
            row.append("_")
        for role, first, last in proposition.spans:
            indices = [index for index in range(first, last + 1) if tree[index].upos != "PUNCT"] or [first]
            rows[min(indices, key=lambda index: compute_depth(tree, index))][-1] = role
    return "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"


def format_spans(tree, propositions):
    frames = [
        {
            "predicate": proposition.predicate_index + 1,
            "sense": proposition.roleset,
            "pos": tree[proposition.predicate_index].upos,
            "arguments": [{"role": role, "span": [first + 1, last + 1]} for role, first, last in proposition.spans],
        }
        for proposition in propositions
    ]
    return json.dumps({"words": [token.form for token in tree], "frames": frames}, ensure_ascii=False) + "\n"


def write_gzip(path, texts):
    path.write_bytes(gzip.compress("".join(texts).encode(), mtime=0))
    print(f"Wrote {path}")


def build_corpus(sentences_by_split, schemes, jar_path, output_directory):
    def write_scheme(scheme, trees_by_split, predicted_by_split):
        for split, trees, predicted_trees in zip(SPLITS, trees_by_split, predicted_by_split, strict=True):
            propositions = [propositions for _, propositions in sentences_by_split[split]]
            texts = map(format_conll09, trees, predicted_trees, propositions, strict=True)
            write_gzip(output_directory / f"{split}.{scheme}.conll.gz", texts)

    for split, sentences in sentences_by_split.items():
        write_gzip(output_directory / f"{split}.spans.jsonl.gz", (format_spans(*sentence) for sentence in sentences))
    ud_trees = [[tree for tree, _ in sentences_by_split[split]] for split in SPLITS]
    for scheme in schemes:
        if scheme == "spacy":
            trees = predicted = [parse_with_spacy(split_trees) for split_trees in ud_trees]
        else:
            trees = (
                [list(map(convert_to_lth, split_trees)) for split_trees in ud_trees] if scheme == "lth" else ud_trees
            )
            predicted = predict_trees(jar_path, *trees) if jar_path else [[None] * len(part) for part in trees]
        write_scheme(scheme, trees, predicted)


def main(argv=None):
    schemes = ["ud", "lth", "spacy"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="a clone of github.com/UniversalDependencies/UD_English-EWT")
    parser.add_argument("propbank", type=Path, help="a clone of github.com/propbank/propbank-release")
    parser.add_argument("--output", type=Path, default=DATA_DIRECTORY / "ewt", help="default: %(default)s")
    parser.add_argument("--schemes", nargs="+", choices=schemes, default=schemes, help=f"spacy needs {SPACY_MODEL}")
    parser.add_argument("--maltparser", type=Path, metavar="JAR", help="fill PHEAD and PDEPREL of ud and lth")
    parser.add_argument("--force", action="store_true", help="replace the files in a non-empty --output")
    options = parser.parse_args(argv)

    skeleton_paths = find_skeletons(options.propbank)
    if not get_file_list_path(options.treebank, "train").exists():
        parser.error(f"{get_file_list_path(options.treebank, 'train')} is missing. Give a clone of UD_English-EWT.")
    if not skeleton_paths:
        parser.error(f"{options.propbank} has no data/google/ewt/*.gold_skel. Give a clone of propbank-release.")
    if options.maltparser and not (options.maltparser.is_file() and shutil.which("java")):
        parser.error(f"--maltparser needs the file {options.maltparser}, and java on PATH.")
    if "spacy" in options.schemes and not find_spec(SPACY_MODEL):
        parser.error(
            f"{SPACY_MODEL} is missing. Run `python -m spacy download {SPACY_MODEL}`, or use --schemes ud lth."
        )
    if any(options.output.glob("*")) and not options.force:
        parser.error(f"{options.output} is not empty. Give another --output, or --force to replace its files.")

    sentences_by_split = {}
    for split in SPLITS:
        sentences_by_split[split], dropped_count = align_split(options.treebank, skeleton_paths, split)
        print(f"{split}: {len(sentences_by_split[split]):,} sentences aligned, {dropped_count:,} dropped")
    options.output.mkdir(parents=True, exist_ok=True)
    build_corpus(sentences_by_split, options.schemes, options.maltparser, options.output)


if __name__ == "__main__":
    main()
