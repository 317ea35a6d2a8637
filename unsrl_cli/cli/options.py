"""The options that commands share, in groups that a command takes as one parameter each."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

READING, WRITING, RUNNING = "Reading", "Writing", "Running"


def build_option(help_text: str, *flags: str, panel: str | None = None, **keywords: Any) -> Any:
    return typer.Option(*flags, help=help_text, rich_help_panel=panel, **keywords)


def build_switch(help_text: str, *flags: str, panel: str | None = None) -> Any:
    """Return an option that takes no value. typer's default metavar, `<bool>`, would suggest that it takes one."""
    return build_option(help_text, *flags, panel=panel, metavar="")


Files = Annotated[
    list[str] | None,
    typer.Argument(help="Parsed sentences, plain or compressed. Several files are one corpus; none, or -, is stdin."),
]
Output = Annotated[
    Path | None,
    build_option(
        "Write here, not to stdout; replaced only on success.", "--output", "-o", panel=WRITING, metavar="FILE"
    ),
]
SaveDirectory = Annotated[Path | None, build_option("Save the trained model in this directory.", metavar="DIR")]
ModelDirectory = Annotated[Path | None, build_option("Apply a saved model, with no training.", metavar="DIR")]
Force = Annotated[bool, build_switch("Let -o replace a file that it would protect.", "--force", panel=WRITING)]
Jobs = Annotated[int | None, build_option("Cores to use; by default all, up to 8.", panel=RUNNING, min=1, metavar="N")]
Quiet = Annotated[bool, build_switch("No notes or progress bars.", "--quiet", "-q", panel=RUNNING)]


@dataclass
class TreeFlags:
    format: Annotated[
        Literal["auto", "conll09", "conll08", "conllx", "conllu", "corenlp", "malttab", "up1", "up1-english"],
        build_option(
            "Column layout: conll09, conll08, conllx, conllu, corenlp, malttab, up1 or up1-english.",
            panel=READING,
            metavar="NAME",
        ),
    ] = "auto"
    syntax: Annotated[
        Literal["auto", "gold", "predicted"], build_option("Which CoNLL-2009 columns hold the tree.", panel=READING)
    ] = "auto"
    encoding: Annotated[str, build_option("The input's text encoding.", panel=READING, metavar="NAME")] = "utf-8"
    on_error: Annotated[Literal["stop", "skip"], build_option("What to do at a malformed sentence.", panel=READING)] = (
        "stop"
    )
    scheme: Annotated[
        str,
        build_option(
            "Label scheme: ud2, ud1, clearnlp, stanford, lth, sud, tiger, ancora, prague, ltp, or a file.",
            panel=READING,
            metavar="NAME",
        ),
    ] = "auto"


@dataclass
class InputFlags(TreeFlags):
    predicates: Annotated[
        Literal["auto", "given", "find"], build_option("Use the marked predicates, or find verbs.", panel=READING)
    ] = "auto"
    copulas: Annotated[bool, build_switch("Make *be* a predicate too.", "--copulas", panel=READING)] = False
    language: Annotated[str, build_option("en, or any other language's code.", panel=READING, metavar="CODE")] = "auto"
    cue_words: Annotated[Path | None, build_option("Cue words to add, as TOML.", panel=READING, metavar="FILE")] = None
    no_word_lists: Annotated[bool, build_switch("Use no cue words.", "--no-word-lists", panel=READING)] = False


@dataclass
class OutputFlags:
    output: Output = None
    to: Annotated[
        Literal["conll09", "conllu", "jsonl", "csv"] | None,
        build_option(
            "conll09, conllu, jsonl or csv; by default -o's suffix, or conll09.", panel=WRITING, metavar="FORMAT"
        ),
    ] = None
    rows: Annotated[
        Literal["arguments", "predicates"] | None,
        build_option("What one CSV row is; the first is the default.", panel=WRITING),
    ] = None
    no_comments: Annotated[bool, build_switch("Omit comment lines.", "--no-comments", panel=WRITING)] = False
    force: Force = False


@dataclass
class RunFlags:
    overrides: Annotated[
        list[str] | None,
        build_option(
            "Change a method's setting; `--set help` lists them.", "--set", panel=RUNNING, metavar="NAME=VALUE"
        ),
    ] = None
    seed: Annotated[int, build_option("Random seed.", panel=RUNNING, min=0, max=2**31 - 1, metavar="N")] = 0
    jobs: Jobs = None
    quiet: Quiet = False


@dataclass
class NeuralFlags(RunFlags):
    device: Annotated[Literal["auto", "cpu", "cuda", "mps"], build_option("Where networks run.", panel=RUNNING)] = (
        "auto"
    )
    encoder: Annotated[
        str | None, build_option("A pretrained encoder's hub name or directory.", panel=RUNNING, metavar="NAME|DIR")
    ] = None


@dataclass
class RoleFlags:
    labeled: Annotated[Path | None, build_option("Sentences with roles to learn from.", metavar="FILE")] = None
    lexicon: Annotated[
        Path | None, build_option("A clone of propbank-frames: take senses and role numbers from it.", metavar="DIR")
    ] = None
    nominals: Annotated[bool, build_switch("With a lexicon, label nouns and adjectives too.", "--nominals")] = False
    confidence: Annotated[bool, build_switch("Add `|p=0.93` to each cell.", "--confidence")] = False
    min_confidence: Annotated[
        float, build_option("Drop arguments below this confidence.", min=0, max=1, metavar="P")
    ] = 0.0


def flatten_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of a dataclass parameter as an option, and pass `command` the dataclass."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)}
    flat_parameters = [p for name, p in parameters.items() if name not in groups]
    flat_parameters += [p for group in groups.values() for p in inspect.signature(group).parameters.values()]

    @wraps(command)
    def call_command(**values: Any) -> None:
        grouped = {name: group(**{f.name: values.pop(f.name) for f in fields(group)}) for name, group in groups.items()}
        command(**values, **grouped)

    signature = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat_parameters])
    call_command.__signature__ = signature  # type: ignore[attr-defined]
    call_command.__annotations__ = {p.name: p.annotation for p in flat_parameters}
    return call_command
