"""The `train-id` command."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from unsrl_cli.cli.options import (
    Files,
    InputFlags,
    NeuralFlags,
    OutputFlags,
    build_option,
)
lazy from unsrl_cli.cli.console import TerminalReporter
lazy from unsrl_cli.cli.filter_runner import FilterRequest, run_filter
lazy from unsrl_cli.pipeline.registry import RECIPES, StageKind


def run_train_id(
    reading: InputFlags,
    writing: OutputFlags,
    running: NeuralFlags,
    save: Annotated[Path, build_option("Save the identifier in this directory.", metavar="DIR")],
    files: Files = None,
    recipe: Annotated[Literal["fast", "munir"], build_option("The network.")] = "fast",
) -> None:
    """Train a neural argument identifier on silver's output, and write its predictions.

    Given any other input it runs silver itself, so gold arguments never leak in.

    Example: unsrl silver parsed.conllu | unsrl train-id --save id > arguments.conll
    """
    methods: dict[StageKind, str] = {"rules": RECIPES[recipe]["rules"], "identifier": RECIPES[recipe]["identifier"]}
    request = FilterRequest("train-id", methods, files, reading, writing, running, save_directory=save)
    request.writes_sentences = bool(writing.output) or not sys.stdout.isatty()
    run_filter(request)
    if not request.writes_sentences and "help" not in (running.overrides or ()):
        TerminalReporter(running.quiet).report_note(f"Saved. Apply it with: unsrl predict-id --model {save} FILE")
