"""What the benchmarks share: the corpora, a result cache that makes a run resumable, and the tables in the docs."""

import gzip
import hashlib
import inspect
import json
import os
import random
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA_DIRECTORY = Path(os.environ.get("UNSRL_DATA", ROOT.parent / "shared" / "data")).resolve()
CACHE_DIRECTORY = Path(os.environ.get("UNSRL_CACHE", ROOT / ".benchmarks")).resolve()
UNSRL_COMMAND = [sys.executable, "-m", "unsrl_cli"]


def get_data_path(name):
    """Return the path of `name` in the data directory. If it is missing, exit with instructions."""
    path = DATA_DIRECTORY / name
    if not path.exists():
        remedy = "Build it with tests/benchmarks/prepare_data.py" if name.startswith("ewt") else "Obtain it"
        sys.exit(
            f"{path} is missing. {remedy} as docs/benchmarks.md describes, or set UNSRL_DATA to its data directory."
        )
    return path


@cache
def compute_source_hash():
    """Return a hash of the package's files, and of the size and modification time of each data file."""
    digest = hashlib.sha256()
    for path in sorted((ROOT / "unsrl_cli").rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    for path in sorted(DATA_DIRECTORY.rglob("*.gz")):
        digest.update(f"{path.name} {path.stat().st_size} {path.stat().st_mtime_ns}".encode())
    return digest.hexdigest()[:12]


def cache_result(name, build, *inputs):
    """Return the path of a cached result, calling `build(path)` if it is missing.

    The cache key is the source hash, the source of `build`, `name`, and the text of `inputs`.
    """
    recipe_hash = hashlib.sha256(repr([inspect.getsource(build), *map(str, inputs)]).encode()).hexdigest()[:12]
    path = CACHE_DIRECTORY / compute_source_hash() / recipe_hash / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        print(f"Building {name}", file=sys.stderr, flush=True)
        partial_path = path.with_name(f"partial.{name}")
        build(partial_path)
        partial_path.rename(path)
    return path


def decompress_data(name, *data_names):
    """Return the path of a cached file, `name`, that joins the gzipped data files `data_names`."""
    paths = [get_data_path(data_name) for data_name in data_names]
    return cache_result(
        name, lambda path: path.write_bytes(gzip.decompress(b"".join(map(Path.read_bytes, paths)))), *data_names
    )


def get_ewt_path(scheme, *splits):
    """Return the path of EWT with the trees of `scheme`; without `splits`, train followed by dev."""
    splits = splits or ("train", "dev")
    return decompress_data(
        f"{'-'.join(splits)}.{scheme}.conll", *(f"ewt/{split}.{scheme}.conll.gz" for split in splits)
    )


def run_unsrl(*arguments):
    """Return the command's stdout. If it fails, exit after its own error message."""
    process = subprocess.run([*UNSRL_COMMAND, *map(str, arguments)], stdout=subprocess.PIPE)
    if process.returncode:
        sys.exit(f"Exit status {process.returncode} from: unsrl {' '.join(map(str, arguments))}")
    return process.stdout


def cache_output(name, *arguments):
    """Return the path of the command's cached CoNLL output."""
    return cache_result(f"{name}.conll", lambda path: run_unsrl(*arguments, "-o", path), *arguments)


def score_output(system_path, gold_path, *options):
    """Return the cached result of `score --json`."""
    arguments = ["score", system_path, "--gold", gold_path, "--json", *options]
    path = cache_result(f"{system_path.stem}.json", lambda path: path.write_bytes(run_unsrl(*arguments)), *arguments)
    return json.loads(path.read_bytes())


def format_settings(**values):
    return [argument for name, value in values.items() for argument in ("--set", f"{name}={value}")]


def read_sentence_blocks(path):
    return path.read_text(encoding="utf-8").strip("\n").split("\n\n")


def write_sentence_blocks(path, blocks):
    path.write_text("".join(block + "\n\n" for block in blocks), encoding="utf-8")


def sample_labelled_sentences(source_path, count, seed=0):
    """Return a file of `count` random sentences with a verbal predicate. A smaller sample is a prefix of a larger."""

    def build(path):
        blocks = [block for block in read_sentence_blocks(source_path) if re.search(r"\tVB\w?\t.*\tY\t", block)]
        random.Random(seed).shuffle(blocks)
        write_sentence_blocks(path, blocks[:count])

    return cache_result(f"{source_path.stem}-{count}-{seed}.conll", build, source_path)


def select_last_sentences(source_path, gold_path):
    """Return a file of the last sentences of `source_path`, as many as `gold_path` has."""

    def build(path):
        write_sentence_blocks(path, read_sentence_blocks(source_path)[-len(read_sentence_blocks(gold_path)) :])

    return cache_result(f"{source_path.stem}-end.conll", build, source_path, gold_path)


def format_table(header, rows):
    """Return a Markdown table. Floats get one decimal, and None is a dash."""

    def format_cell(value):
        return f"{value:.1f}" if isinstance(value, float) else "-" if value is None else str(value)

    return "\n".join(f"| {' | '.join(map(format_cell, row))} |" for row in (header, ["---"] * len(header), *rows))


def publish_table(page, marker, text):
    """Print `text`, and write it between `<!-- marker -->` and `<!-- /marker -->` in docs/`page`."""
    print(f"\n{marker}\n{text}", flush=True)
    path, start, end = ROOT / "docs" / page, f"<!-- {marker} -->\n", f"<!-- /{marker} -->"
    before, _, rest = path.read_text(encoding="utf-8").partition(start)
    if end not in rest:
        sys.exit(f"docs/{page} lacks {start.strip()} followed by {end}. Add them where the table belongs.")
    path.write_text(f"{before}{start}{text}\n{end}{rest.partition(end)[2]}", encoding="utf-8")


def publish_figure(name, draw, panel_count=1):
    """Save the plot that `draw(*axes)` makes as docs/images/`name`.png."""
    from matplotlib.figure import Figure

    figure = Figure((5.5 * panel_count, 3.6), layout="constrained")
    axes = figure.subplots(1, panel_count, squeeze=False)[0]
    draw(*axes)
    for panel in axes:
        panel.grid(alpha=0.3)
    figure.savefig(ROOT / "docs" / "images" / f"{name}.png", dpi=100)
