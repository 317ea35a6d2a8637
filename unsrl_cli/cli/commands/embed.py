"""The `embed` command."""

from pathlib import Path
from typing import Annotated, Literal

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
lazy from unsrl_cli.pipeline.registry import StageKind


def run_embed(
    reading: InputFlags,
    writing: OutputFlags,
    running: NeuralFlags,
    files: Files = None,
    recipe: Annotated[
        Literal["fast", "munir", "symdep", "asymdep", "dependency", "window"] | None,
        build_option("The embedding method; the first is the default."),
    ] = None,
    export: Annotated[Path | None, build_option("Also write one row per argument here.", metavar="FILE.npy")] = None,
    save: SaveDirectory = None,
    model: ModelDirectory = None,
) -> None:
    """Give each argument a vector, stored in its cell.

    Example: unsrl silver parsed.conllu | unsrl embed --export vectors.npy > embedded.conll
    """
    reject_with_model(model, "--recipe", recipe)
    methods: dict[StageKind, str] = {"embedder": recipe or "fast"}
    run_filter(FilterRequest("embed", methods, files, reading, writing, running, RoleFlags(), save, model, export))
