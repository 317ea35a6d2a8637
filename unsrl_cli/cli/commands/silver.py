"""The `silver` command."""

from typing import Annotated, Literal

from unsrl_cli.cli.options import Files, InputFlags, OutputFlags, RunFlags, build_option
lazy from unsrl_cli.cli.filter_runner import FilterRequest, run_filter


def run_silver(
    reading: InputFlags,
    writing: OutputFlags,
    running: RunFlags,
    files: Files = None,
    rules: Annotated[Literal["grammar", "munir", "lang-lapata"], build_option("The rule set.")] = "grammar",
) -> None:
    """Find each verb's arguments by rule, and mark them ARG.

    Example: unsrl silver parsed.conllu > arguments.conll
    """
    run_filter(FilterRequest("silver", {"rules": rules}, files, reading, writing, running))
