"""Rewrite the tables of docs/large-corpora.md: `speed.py [PART ...]`. Run it on an idle machine.

Parts, with their times on two cores: `amalgum` (9 minutes), `ewt` (2), `overhead` (2), `throughput` (4), `memory` (3).
"""

import argparse
import compileall
import json
import shlex
import sys
from functools import cache, partial
from pathlib import Path

from accuracy import get_input_path
from common import (
    CACHE_DIRECTORY,
    ROOT,
    UNSRL_COMMAND,
    cache_result,
    decompress_data,
    format_table,
    publish_table,
    read_sentence_blocks,
    run_unsrl,
)
from measurement import measure_command
from rebuild_data import GENRES

BASELINES_COMMAND = [sys.executable, Path(__file__).with_name("baselines.py")]
BERT_SAMPLE_STEP = 10
SPEEDUP_HEADER = ["Command", "Trees", "Seconds", "BERT-base, seconds", "Speed-up"]
EWT_TITLES = {"ud": "gold", "spacy": "spaCy", "ud-malt": "MaltParser"}

publish = partial(publish_table, "large-corpora.md")


def measure_unsrl(*arguments):
    return measure_command(*UNSRL_COMMAND, *arguments, "--quiet")


def measure_pipe(path):
    unsrl = shlex.join(UNSRL_COMMAND)
    path, model_directory = (shlex.quote(str(name)) for name in (path, CACHE_DIRECTORY / "pipe-identifier"))
    stages = (f"silver {path}", f"train-id --save {model_directory}", "embed", "cluster")
    return measure_command("bash", "-o", "pipefail", "-c", " | ".join(f"{unsrl} {stage} --quiet" for stage in stages))


def measure_best_times(*commands):
    """Return each command's best of three runs. They alternate, so that a change in machine load affects all."""
    runs = [[measure_command(*command).seconds for command in commands] for _ in range(3)]
    return [min(times) for times in zip(*runs, strict=True)]


def read_words(path):
    rows_by_sentence = ((line.split("\t") for line in block.split("\n")) for block in read_sentence_blocks(path))
    return [[row[1] for row in rows if row[0].isdigit()] for rows in rows_by_sentence]


def count_words(sentences):
    return sum(map(len, sentences))


def estimate_bert_seconds(path):
    """Time BERT on a sample of the sentences, and scale all but its start-up time by the number of words."""
    sentences = read_words(path)
    sample = sentences[::BERT_SAMPLE_STEP]
    sample_path = cache_result("words.json", lambda target: target.write_text(json.dumps(sample)), path)
    measurement = measure_command(*BASELINES_COMMAND, "bert", sample_path)
    return measurement.seconds + float(measurement.output_tail) * (count_words(sentences) / count_words(sample) - 1)


def repeat_corpus(path, count):
    name = f"{path.stem}-x{count}{path.suffix}"
    return cache_result(name, lambda target: target.write_bytes(path.read_bytes() * count), path)


def get_model_directory(path):
    return cache_result(f"{path.stem}-model", lambda target: run_unsrl("label", path, "--save", target), path)


@cache
def measure_label(path, uses_model):
    return measure_unsrl("label", path, *(["--model", get_model_directory(path)] if uses_model else []))


def format_speedup_row(path, trees_title, uses_model, bert_seconds):
    seconds = measure_label(path, uses_model).seconds
    command = "`label --model`" if uses_model else "`label`"
    return [command, trees_title, seconds, round(bert_seconds), round(bert_seconds / seconds)]


def benchmark_amalgum():
    path = decompress_data("amalgum.conllu", *(f"amalgum/{genre}.conllu.gz" for genre in GENRES))
    bert_seconds = estimate_bert_seconds(path)
    rows = [format_speedup_row(path, "its own", uses_model, bert_seconds) for uses_model in (True, False)]
    publish("amalgum", format_table(SPEEDUP_HEADER, rows))


def benchmark_ewt():
    bert_seconds = estimate_bert_seconds(get_input_path("ud"))
    rows = [
        format_speedup_row(get_input_path(parse), title, uses_model, bert_seconds)
        for parse, title in EWT_TITLES.items()
        for uses_model in (True, False)
    ]
    publish("ewt", format_table(SPEEDUP_HEADER, rows))


def benchmark_overhead():
    path, conllu_command = repeat_corpus(get_input_path("ud"), 4), [*BASELINES_COMMAND, "conllu"]
    comparisons = {
        ("`label` on the sample", "`import torch`"): (
            ["label", ROOT / "sample_data" / "sample.conll"],
            [sys.executable, "-c", "import torch"],
        ),
        ("`--help`", "`import typer, rich.console`"): (
            ["--help"],
            [sys.executable, "-c", "import typer, rich.console"],
        ),
        ("`silver` on 4 × EWT", "`conllu` reading it"): (["silver", path], [*conllu_command, path]),
        ("`score` on 4 × EWT", "`conllu` reading both files"): (
            ["score", path, "--gold", path],
            [*conllu_command, path, path],
        ),
    }
    times = {
        titles: measure_best_times([*UNSRL_COMMAND, *arguments], baseline)
        for titles, (arguments, baseline) in comparisons.items()
    }
    for parse in ("ud", "spacy"):
        dev_path = get_input_path(parse, "dev")
        output = measure_command(*BASELINES_COMMAND, "labeller", dev_path, get_model_directory(dev_path)).output_tail
        title = f"`Labeller.label` per sentence of EWT dev, {EWT_TITLES[parse]} trees"
        times[title, "one call for all"] = list(map(float, output.split()))
    rows = [
        [title, f"{seconds:.2f}", baseline_title, f"{baseline_seconds:.2f}", f"{seconds / baseline_seconds:.2f}"]
        for (title, baseline_title), (seconds, baseline_seconds) in times.items()
    ]
    publish("overhead", format_table(["Command", "Seconds", "Baseline", "Seconds", "Ratio"], rows))


def benchmark_throughput():
    paths = {f"EWT, {title} trees": get_input_path(parse) for parse, title in EWT_TITLES.items()}
    paths["German, 4 × UP dev"] = repeat_corpus(decompress_data("de.conllu", "up/de-up-dev.conllu.gz"), 4)
    paths["Japanese, 2 × PUD"] = repeat_corpus(decompress_data("ja.conllu", "pud/ja.conllu.gz"), 2)
    rows = []
    for title, path in paths.items():
        word_count = count_words(read_words(path))
        runs = measure_unsrl("silver", path), measure_label(path, True), measure_label(path, False), measure_pipe(path)
        rows.append([title, f"{word_count:,}", *(f"{round(word_count / run.seconds, -2):,.0f}" for run in runs)])
    header = ["Words per second", "Words", "`silver`", "`label --model`", "`label`", "The four-stage pipe"]
    publish("throughput", format_table(header, rows))


def benchmark_memory():
    gold_path, weak_path = get_input_path("ud"), get_input_path("ud-malt")
    runs = {
        "`silver`": (gold_path, lambda path: ["silver", path]),
        "`score`": (gold_path, lambda path: ["score", path, "--gold", path]),
        "`label`": (gold_path, lambda path: ["label", path]),
        "`label --model`": (gold_path, lambda path: ["label", path, "--model", get_model_directory(gold_path)]),
        "`label --model`, MaltParser's trees": (
            weak_path,
            lambda path: ["label", path, "--model", get_model_directory(weak_path)],
        ),
    }
    rows = []
    for title, (path, build_arguments) in runs.items():
        small, large = (
            measure_command(*UNSRL_COMMAND, *build_arguments(input_path)).peak_megabytes
            for input_path in (path, repeat_corpus(path, 10))
        )
        rows.append([title, round(small), round(large), f"{large / small:.2f}"])
    publish("memory", format_table(["Peak MB", "EWT", "10 × EWT", "Ratio"], rows))


PARTS = {
    "amalgum": benchmark_amalgum,
    "ewt": benchmark_ewt,
    "overhead": benchmark_overhead,
    "throughput": benchmark_throughput,
    "memory": benchmark_memory,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="all of them by default")
    part_names = parser.parse_args().parts or PARTS
    compileall.compile_dir(ROOT / "unsrl_cli", quiet=1)  # As pip does when it installs.
    for part_name in part_names:
        PARTS[part_name]()
