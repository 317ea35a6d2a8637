"""Running the command line, and writing and reading sentences, for tests."""

import gzip
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import pytest

from unsrl_cli.cli.main import main

ROOT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("UNSRL_DATA", ROOT.parent / "shared" / "data"))
INPUTS = ROOT / "tests" / "inputs"
SAMPLE, SAMPLE_UD, SAMPLE_X = (ROOT / "sample_data" / f"sample.{kind}" for kind in ("conll", "conllu", "conllx"))
UNSRL = [sys.executable, "-m", "unsrl_cli"]
ABORT_MARKER = "# unsrl: aborted\n"


@dataclass
class CommandResult:
    exit_code: int
    stdout: str
    stderr: str


def run_unsrl(*arguments, stdin=""):
    """Run `unsrl` in this process, which saves importing torch each time."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    stdout, stderr, exit_code = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO(), 0
    with (
        patch("sys.argv", ["unsrl", *map(str, arguments)]),
        patch("sys.stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)))),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            main()
        except SystemExit as exit_request:
            exit_code = exit_request.code or 0
    stdout.flush()
    return CommandResult(exit_code, stdout.buffer.getvalue().decode(), stderr.getvalue())


def run_successfully(*arguments, stdin=""):
    result = run_unsrl(*arguments, stdin=stdin)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def run_expecting_error(*arguments, stdin=""):
    """Return the one line that a failing command prints."""
    result = run_unsrl(*arguments, stdin=stdin)
    assert result.exit_code == 1, result.stderr
    assert result.stderr.count("\n") == 1, result.stderr
    assert result.stdout.endswith(ABORT_MARKER) != ("-o" in arguments or "--out-dir" in arguments)
    return result.stderr


def run_shell(command, **options):
    """Run a real pipeline, in which `unsrl` is this checkout's."""
    script = f'set -o pipefail; unsrl() {{ "{sys.executable}" -m unsrl_cli "$@"; }}; {command}'
    return subprocess.run(["bash", "-c", script], capture_output=True, encoding="utf-8", timeout=300, **options)


def compute_scores(system, gold, *options):
    return json.loads(run_successfully("score", "--gold", gold, "--json", *options, stdin=system))


def read_corpus(*names):
    """Return the text of files from the evaluation data, which is not part of the repository."""
    paths = [DATA / name for name in names]
    if not all(path.exists() for path in paths):
        pytest.skip("the evaluation data is absent")
    return "".join(gzip.decompress(path.read_bytes()).decode() for path in paths)


def parse_rows(text):
    """Return each sentence's rows of cells."""
    blocks = ([line.split("\t") for line in block.split("\n") if line[:1].isdigit()] for block in text.split("\n\n"))
    return [block for block in blocks if block]


def format_rows(sentences):
    return "".join("".join("\t".join(row) + "\n" for row in sentence) + "\n" for sentence in sentences)


def parse_role_cells(text):
    """Return the role columns of CoNLL-2009 text."""
    return [[row[14:] for row in sentence] for sentence in parse_rows(text)]


def parse_frames(text):
    """Return the first sentence of CoNLL-2009 text as {predicate: {word: cell}}."""
    sentence = parse_rows(text)[0]
    predicates = [row[1] for row in sentence if row[12] == "Y"]
    return {
        verb: {row[1]: row[index] for row in sentence if row[index] != "_"} for index, verb in enumerate(predicates, 14)
    }


def build_conllx(words):
    """Return CoNLL-X for words written as form/tag/head/relation, with /lemma after it where that differs."""
    fields = [[*word.split("/"), word.split("/")[0].lower()] for word in words.split()]
    return format_rows([[[str(n), f[0], f[4], f[1], f[1], "_", f[2], f[3]] for n, f in enumerate(fields, 1)]])


def build_xcomp_chain(length):
    """Return a sentence in which each verb is the complement of the one before."""
    return build_conllx(
        " ".join(["She/PRP/2/nsubj", "tries/VBZ/0/root", *(f"try/VB/{n}/xcomp" for n in range(2, length))])
    )
