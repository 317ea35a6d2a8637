"""The `cluster` command."""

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
lazy from unsrl_cli.pipeline.registry import StageKind


def run_cluster(
    reading: InputFlags,
    writing: OutputFlags,
    running: NeuralFlags,
    roles: RoleFlags,
    files: Files = None,
    method: Annotated[
        Literal["roles", "munir", "bayes", "split-merge", "syntactic"] | None,
        build_option("The clustering method; the first is the default."),
    ] = None,
    lexical: Annotated[Literal["words", "vectors"] | None, build_option("What split-merge compares.")] = None,
    save: SaveDirectory = None,
    model: ModelDirectory = None,
) -> None:
    """Group each verb's arguments into roles. Any filled cell is an argument.

    Example: unsrl silver parsed.conllu | unsrl embed | unsrl cluster > roles.conll
    """
    reject_with_model(model, "--method", method)
    reject_with_model(model, "--lexical", lexical)
    if lexical:
        if method != "split-merge":
            raise typer.BadParameter("it applies only to --method split-merge.", param_hint="--lexical")
        running.overrides = [*(running.overrides or ()), f"lexical={lexical}"]
    methods: dict[StageKind, str] = {"clusterer": method or "roles"}
    run_filter(FilterRequest("cluster", methods, files, reading, writing, running, roles, save, model))
