"""The `label` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from unsrl_cli.cli.options import (
    Files,
    InputFlags,
    ModelDirectory,
    NeuralFlags,
    OutputFlags,
    RoleFlags,
    SaveDirectory,
    build_option,
)
lazy from unsrl_cli.cli.filter_runner import FilterRequest, reject_with_model, run_filter
lazy from unsrl_cli.cli.shard_runner import run_shards
lazy from unsrl_cli.pipeline.registry import RECIPES


def run_label(
    reading: InputFlags,
    writing: OutputFlags,
    running: NeuralFlags,
    roles: RoleFlags,
    files: Files = None,
    recipe: Annotated[Literal["fast", "munir"] | None, build_option("The system; the first is the default.")] = None,
    save: SaveDirectory = None,
    model: ModelDirectory = None,
    output_directory: Annotated[
        Path | None, build_option("With --model: one output per input, here.", "--out-dir", metavar="DIR")
    ] = None,
    scheduler: Annotated[
        str | None, build_option("With --out-dir: a Dask scheduler.", metavar="tcp://HOST:PORT")
    ] = None,
) -> None:
    """Say who did what to whom: all the stages in one process.

    Example: unsrl label parsed.conllu --save model > roles.conll
    """
    reject_with_model(model, "--recipe", recipe)
    request = FilterRequest("label", RECIPES[recipe or "fast"], files, reading, writing, running, roles, save, model)
    if not output_directory and not scheduler:
        run_filter(request)
    elif not (model and output_directory and files) or writing.output or "-" in files:
        raise typer.BadParameter("run it as: unsrl label --model DIR FILES --out-dir OUT", param_hint="--out-dir")
    else:
        run_shards(request, model, output_directory, scheduler)
