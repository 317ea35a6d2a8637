"""The `predict-id` command."""

from pathlib import Path
from typing import Annotated

from unsrl_cli.cli.options import (
    Files,
    InputFlags,
    NeuralFlags,
    OutputFlags,
    build_option,
)
lazy from unsrl_cli.cli.filter_runner import FilterRequest, run_filter


def run_predict_id(
    reading: InputFlags,
    writing: OutputFlags,
    running: NeuralFlags,
    model: Annotated[Path, build_option("A directory saved by train-id or label.", metavar="DIR")],
    files: Files = None,
) -> None:
    """Mark each verb's arguments with a saved identifier.

    Example: unsrl predict-id --model id new.conllu > arguments.conll
    """
    run_filter(FilterRequest("train-id", {}, files, reading, writing, running, model_directory=model))
