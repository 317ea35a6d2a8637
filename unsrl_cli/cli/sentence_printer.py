"""Labelled sentences as text for a terminal."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from io import StringIO

from rich.console import Console
from rich.text import Text

from unsrl_cli.cli.console import escape_control_characters
from unsrl_cli.core.proposition import Proposition
from unsrl_cli.core.roles import normalize_role
from unsrl_cli.formats.jsonl import LabelledArgument, build_frame_object
from unsrl_cli.formats.record import LabelledRecord
from unsrl_cli.syntax.predicates import build_default_sense, get_verb_key
from unsrl_cli.syntax.tree import Tree

_COLOURS = {"A0": "green", "A1": "cyan", "A2": "magenta", "A3": "red", "A4": "red", "AM": "yellow"}


@dataclass(frozen=True)
class FrameFilter:
    """Matches a frame with any of `verbs` and any of `roles`. An empty list matches all."""

    verbs: list[str]  # "Give" does not match "give up", which may also be written "give_up".
    roles: list[str]

    def matches_proposition(self, tree: Tree, proposition: Proposition) -> bool:
        if not proposition.arguments and not tree.sentence.is_verb(proposition.predicate_index):
            return False
        verb_key = _normalize_verb(get_verb_key(tree, proposition.predicate_index))
        if self.verbs and verb_key not in map(_normalize_verb, self.verbs):
            return False
        roles = {normalize_role(argument.role.upper()) for argument in proposition.arguments}
        return not self.roles or any(normalize_role(role.upper()) in roles for role in self.roles)


def _normalize_verb(verb: str) -> str:
    return "_".join(verb.lower().split())


def print_sentences(
    records: Iterable[LabelledRecord], frame_filter: FrameFilter, limit: int | None, write: Callable[[bytes], object]
) -> int:
    """Return the number of sentences printed."""
    buffer = StringIO()
    console = Console(file=buffer, force_terminal=sys.stdout.isatty() or None, soft_wrap=True)
    printed_count = 0
    for labelled in records:
        tree = labelled.tree
        propositions = [p for p in labelled.propositions if tree and frame_filter.matches_proposition(tree, p)]
        if not propositions or tree is None:
            continue
        has_source = tree.sentence.document_id or tree.sentence.offsets or labelled.record.comments
        text = _format_sentence(tree, propositions, bool(has_source))
        if console.is_terminal:
            console.print(text)
            write(buffer.getvalue().encode())
            buffer.seek(buffer.truncate(0))
        else:
            write(f"{text.plain}\n".encode())
        printed_count += 1
        if printed_count == limit:
            break
    return printed_count


def _format_sentence(tree: Tree, propositions: list[Proposition], includes_source: bool) -> Text:
    text, sentence = Text(), tree.sentence

    def append_line(*parts: tuple[str, str]) -> None:
        for content, style in parts:
            text.append(escape_control_characters(content), style)
        text.append("\n")

    if includes_source:
        append_line((f"# {sentence.describe_source()}", "dim"))
    append_line((sentence.get_text(0, len(sentence.forms) - 1), "bold"))
    for proposition in propositions:
        frame, index = build_frame_object(tree, proposition), proposition.predicate_index
        has_chosen_sense = frame["sense"] != build_default_sense(tree, index) or any(
            argument.description for argument in proposition.arguments
        )
        notes = [
            " ".join(filter(None, (frame["lemma"], frame["particle"]))),
            has_chosen_sense and frame["sense"],
            frame["negated"] and "negated",
            frame["modal"] and f"modal: {frame['modal']}",
        ]
        heading = f" ({', '.join(note for note in notes if note)})"
        append_line(("  ", ""), (sentence.forms[index], "bold underline"), (heading, "dim"))
        role_width = max((6, *(len(argument["role"]) for argument in frame["arguments"])))
        for argument in frame["arguments"]:
            role = argument["role"]
            colour = _COLOURS.get(normalize_role(role).removeprefix("R-").removeprefix("C-")[:2], "blue")
            role_cell = f"    {role:{role_width}}  ", f"bold {colour}"
            append_line(role_cell, (argument["text"], colour), (_format_notes(argument), "dim"))
    return text


def _format_notes(argument: LabelledArgument) -> str:
    notes = f"  ({argument['role_description']})" if "role_description" in argument else ""
    notes += f"  (p={argument['confidence']:.2f})" if "confidence" in argument else ""
    return notes + (f"  (gold={argument['gold']})" if "gold" in argument else "")
