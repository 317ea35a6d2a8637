"""spaCy as the parser: `python tests/benchmarks/parsers.py accuracy|pipe`. Each part rewrites its table in the docs.

`accuracy` needs both of PIPELINES installed, and `pipe` the first.
"""

import argparse
import gzip
import json
import os
import re
import shlex
import sys
import textwrap
import time
from dataclasses import replace

from common import (
    CACHE_DIRECTORY,
    UNSRL_COMMAND,
    cache_output,
    cache_result,
    format_table,
    get_data_path,
    publish_table,
    run_unsrl,
    score_output,
)
from ewt_sources import Proposition, Token
from measurement import measure_command
from prepare_data import format_conll09
from spans import read_json_lines, score_spans

PIPELINES = ("en_core_web_sm", "en_core_web_trf")
GENRES = ("news", "bio", "interview")
SPANS_NAME = "ewt/dev.spans.jsonl.gz"
SPACY_ALONE = """
import multiprocessing, pathlib, sys, spacy
multiprocessing.set_start_method("fork")  # As in `parse`. A fork server would hide its workers' CPU time.
paths = sorted(pathlib.Path(sys.argv[1]).glob("*.txt"))
paragraphs = (" ".join(text.split()) for path in paths for text in path.read_text("utf-8").split("\\n\\n"))
for doc in spacy.load(sys.argv[2], exclude=sys.argv[4:]).pipe(paragraphs, n_process=int(sys.argv[3]), batch_size=64):
    pass
"""


def parse_gold_tokens(name, sentences):
    """Return the pipeline's tokens and CPU seconds. The cache ignores the source hash, which does not affect them."""
    path = CACHE_DIRECTORY / "parsers" / f"{name}.json"
    if not path.exists():
        os.environ["OMP_NUM_THREADS"] = "1"
        from spacy.tokens import Doc

        from unsrl_cli.pipeline.text_parsing import load_parser

        nlp, start_time = load_parser(name), time.process_time()
        docs = (Doc(nlp.vocab, s["words"], sent_starts=[True] + [False] * (len(s["words"]) - 1)) for s in sentences)
        trees = [
            [
                [t.text, t.lemma_, t.pos_, t.tag_, str(t.morph) or "_", -1 if t.head == t else t.head.i, t.dep_]
                for t in doc
            ]
            for doc in nlp.pipe(docs)
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([trees, time.process_time() - start_time]))
    trees, seconds = json.loads(path.read_text())
    return [[Token(*values) for values in tree] for tree in trees], seconds


def format_parsed_sentence(tree):
    rows = (
        [number, t.form, t.lemma, t.upos, t.xpos, t.features, t.head + 1, t.relation, "_", "_"]
        for number, t in enumerate(tree, 1)
    )
    return "".join("\t".join(map(str, row)) + "\n" for row in rows) + "\n"


def format_gold_sentence(tree, sentence):
    """Put each gold role on the highest word of its span in `tree`. The gold part of speech decides what is a verb."""
    propositions = [
        Proposition(f["predicate"] - 1, f["sense"], [(a["role"], *(n - 1 for n in a["span"])) for a in f["arguments"]])
        for f in sentence["frames"]
    ]
    gold_tags = {frame["predicate"] - 1: frame["pos"] for frame in sentence["frames"]}
    tagged = [replace(token, xpos=gold_tags.get(index, token.xpos)) for index, token in enumerate(tree)]
    return format_conll09(tagged, None, propositions)


def measure_pipeline(name, sentences):
    trees, seconds = parse_gold_tokens(name, sentences)
    parsed = cache_result(
        f"{name}.conllu", lambda path: path.write_text("".join(map(format_parsed_sentence, trees)), "utf-8")
    )
    gold = cache_result(
        f"{name}-gold.conll",
        lambda path: path.write_text("".join(map(format_gold_sentence, trees, sentences, strict=True)), "utf-8"),
    )
    labelled = cache_output(f"{name}-roles", "label", parsed, "--quiet")
    spans = cache_result(f"{name}.jsonl", lambda path: run_unsrl("convert", labelled, "-o", path))
    scores, span_scores = score_output(labelled, gold), score_spans(spans, get_data_path(SPANS_NAME))
    figures = scores["identification"]["f1"], scores["labelled"]["f1"], span_scores["f1"]
    return [f"`{name}`", *figures, f"{sum(map(len, trees)) / seconds:,.0f}"]


def publish_accuracy():
    sentences = read_json_lines(get_data_path(SPANS_NAME))
    header = ["`--parser`", "Identification F1", "Labelled F1", "Span F1", "Words parsed per CPU second"]
    publish_table("results.md", "parsers", format_table(header, [measure_pipeline(p, sentences) for p in PIPELINES]))


def iterate_documents():
    """Yield AMALGUM's documents as hard-wrapped text. The corpus has only tokens, so the spacing is approximate."""
    for genre in GENRES:
        corpus = gzip.decompress(get_data_path(f"amalgum/{genre}.conllu.gz").read_bytes()).decode()
        for document in corpus.split("# newdoc")[1:]:
            sentences = [" ".join(re.findall(r"^\d+\t([^\t]+)", block, re.M)) for block in document.split("\n\n")]
            paragraphs = (" ".join(sentences[start : start + 4]) for start in range(0, len(sentences), 4))
            texts = (re.sub(r" (?=[.,;:!?)”%]|n['’]t|['’]\w)|(?<=[(“$]) ", "", text) for text in paragraphs)
            yield "\n\n".join(textwrap.fill(text, 80, break_on_hyphens=False) for text in texts) + "\n"


def write_documents(word_count):
    """Return a directory of documents that together have `word_count` words, or a few more."""
    directory, total = CACHE_DIRECTORY / "parsers" / f"texts-{word_count}", 0
    directory.mkdir(parents=True, exist_ok=True)
    for index, text in enumerate(iterate_documents()):
        if total >= word_count:
            return directory
        (directory / f"{index:05}.txt").write_text(text, "utf-8")
        total += len(text.split())
    sys.exit(f"The genres {GENRES} have only {total:,} words. Lower --words.")


def publish_pipe_cost(word_counts):
    rows, unsrl, core_count = [], shlex.join(UNSRL_COMMAND), os.process_cpu_count()
    for word_count in word_counts:
        directory = write_documents(word_count)
        texts, table = shlex.quote(str(directory)), shlex.quote(str(directory.with_suffix(".csv")))
        spacy_alone = f"OMP_NUM_THREADS=1 {shlex.join([sys.executable, '-c', SPACY_ALONE])} {texts} {PIPELINES[0]}"
        scripts = {
            "spaCy alone, as it comes": f"{spacy_alone} 1",
            f"spaCy alone, no NER, {core_count} processes": f"{spacy_alone} {core_count} ner",
            "`parse \\| label -o events.csv`": f"{unsrl} parse -q {texts} | {unsrl} label -q -o {table}",
        }
        for name, script in scripts.items():
            run = measure_command("bash", "-o", "pipefail", "-c", script)
            rows.append([f"{word_count:,}", name, run.seconds, run.cpu_seconds, round(run.peak_megabytes)])
    header = ["Words", "Command", "Wall seconds", "CPU seconds", "Peak MB of a process"]
    publish_table("results.md", "parse-pipe", format_table(header, rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["accuracy", "pipe"])
    parser.add_argument("--words", type=int, nargs="+", default=[100_000, 1_000_000], help="the input sizes of `pipe`")
    options = parser.parse_args()
    publish_accuracy() if options.part == "accuracy" else publish_pipe_cost(options.words)
