"""The `unsrl` executable: its commands, and the one place where errors become messages and exit codes."""

import atexit
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from unsrl_cli import __version__
from unsrl_cli.cli.options import flatten_option_groups
from unsrl_cli.cli.process import configure_process
from unsrl_cli.errors import UnsrlError
lazy from unsrl_cli.cli.commands.cluster import run_cluster
lazy from unsrl_cli.cli.commands.convert import run_convert
lazy from unsrl_cli.cli.commands.embed import run_embed
lazy from unsrl_cli.cli.commands.label import run_label
lazy from unsrl_cli.cli.commands.parse import run_parse
lazy from unsrl_cli.cli.commands.predict_id import run_predict_id
lazy from unsrl_cli.cli.commands.report import run_report
lazy from unsrl_cli.cli.commands.score import run_score
lazy from unsrl_cli.cli.commands.show import run_show
lazy from unsrl_cli.cli.commands.silver import run_silver
lazy from unsrl_cli.cli.commands.train_id import run_train_id
lazy from unsrl_cli.cli.console import print_message
lazy from unsrl_cli.cli.output import ClosedPipeError, mark_unopened_output

COMMANDS: dict[str, Callable[[], Callable[..., None]]] = {
    "parse": lambda: run_parse,
    "label": lambda: run_label,
    "silver": lambda: run_silver,
    "train-id": lambda: run_train_id,
    "predict-id": lambda: run_predict_id,
    "embed": lambda: run_embed,
    "cluster": lambda: run_cluster,
    "score": lambda: run_score,
    "show": lambda: run_show,
    "report": lambda: run_report,
    "convert": lambda: run_convert,
}


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"unsrl {__version__}")
        raise typer.Exit


def handle_global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.", metavar="")
    ] = False,
) -> None:
    """Say who did what to whom in dependency-parsed sentences, with no labelled data.

    Example: unsrl label parsed.conllu | unsrl show
    """


def build_app(first_argument: str) -> typer.Typer:
    """Return the application. If `first_argument` is a command, only that one is registered, which starts faster."""
    app = typer.Typer(
        callback=handle_global_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = (
        ["convert"] if first_argument == "--version" else [first_argument] if first_argument in COMMANDS else COMMANDS
    )
    for name in names:
        app.command(name)(flatten_option_groups(COMMANDS[name]()))
    return app


def main() -> None:
    """Run the command in `sys.argv`, and raise SystemExit."""
    try:
        build_app("".join(sys.argv[1:2]))()
    except BaseException as error:
        if isinstance(error, SystemExit) and not error.code:
            raise
        if isinstance(error, ClosedPipeError | BrokenPipeError):
            sys.exit(141)  # What a shell shows for a program that SIGPIPE ends.
        mark_unopened_output(error, sys.argv[1:])
        exit_code = 130 if isinstance(error, KeyboardInterrupt) else getattr(error, "code", None)
        if exit_code in (129, 130, 143):  # Clean-up is complete, and a normal exit would wait for the training threads.
            os._exit(exit_code)
        if isinstance(error, MemoryError):
            error = UnsrlError("out of memory. Try a lower --jobs, or train on less text and apply it with --model.")
        if not isinstance(error, UnsrlError):
            raise
        print_message(str(error))
        sys.exit(1)


def run_executable() -> None:
    """Configure the process and run `main`. After a success with torch loaded, skip its 1 s of finalization."""
    has_succeeded = False

    @atexit.register  # Registered first, so that it runs after every other handler.
    def exit_without_finalization() -> None:
        if has_succeeded and "torch" in sys.modules:
            sys.stdout.flush()
            os._exit(0)

    configure_process()
    try:
        main()
    except SystemExit as exit_request:
        has_succeeded = not exit_request.code
        raise
