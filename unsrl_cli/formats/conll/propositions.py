"""Reading propositions from role columns, and reading and writing them in CoNLL-U's MISC column."""

from dataclasses import replace
from operator import attrgetter
from urllib.parse import quote, unquote

from unsrl_cli.core.proposition import Proposition
from unsrl_cli.core.sentence import BLANK, Sentence
from unsrl_cli.errors import SentenceError, quote_text
from unsrl_cli.formats.conll.cells import format_cell, parse_cell
from unsrl_cli.formats.conll.layouts import Layout

FRAME_KEY = "SrlFrame="
ROLES_KEY = "SrlRoles="
CONFIDENCE_KEY = "SrlConfidence="
MISC_KEYS = (FRAME_KEY, ROLES_KEY, CONFIDENCE_KEY)
_EMPTY_CELLS = frozenset((BLANK, "-"))
_PREDICATE_CELLS = frozenset(("V", "C-V"))  # The predicate and its continuation, such as a particle.
_NON_ARGUMENT_CELLS = _EMPTY_CELLS | _PREDICATE_CELLS


def read_propositions(
    sentence: Sentence, columns: list[list[str]], layout: Layout, reads_arguments: bool
) -> list[Proposition]:
    """Return the marked predicates. Unless `reads_arguments`, their role columns are only counted."""
    if layout.sense is None and layout.mark is None:
        return [] if layout.misc is None else _read_misc(sentence, columns[layout.misc], reads_arguments)
    marks, senses = _get_column(columns, layout.mark), _get_column(columns, layout.sense)
    indices = [index for index, sense in enumerate(senses) if sense not in _EMPTY_CELLS]
    if marks.count("Y") != [marks[index] for index in indices].count("Y"):
        indices = sorted({*indices, *(index for index, mark in enumerate(marks) if mark == "Y")})
    propositions = [_build_proposition(sentence, index, senses[index]) for index in indices]

    if layout.role_heads is not None and reads_arguments:
        for proposition in propositions:
            items = columns[layout.role_heads][proposition.predicate_index].split("|")
            pairs = [item.rpartition(":") for item in items if item not in (BLANK, "*")]
            cells = {_parse_token_id(head, sentence): role for role, _, head in pairs if role not in _PREDICATE_CELLS}
            proposition.arguments = [parse_cell(*item) for item in sorted(cells.items())]
    role_columns = [] if layout.roles is None else columns[layout.roles :]
    if not role_columns or (not propositions and all(map(_EMPTY_CELLS.issuperset, role_columns))):
        return propositions
    annotated = propositions
    if len(role_columns) != len(propositions):
        annotated = [p for p in propositions if senses[p.predicate_index] not in _EMPTY_CELLS]
    if len(annotated) != len(role_columns):
        raise SentenceError(
            f"{sentence.get_location()}: this sentence has {len(propositions)} predicates but {len(role_columns)} "
            "role columns. Give each predicate one column."
        )
    if reads_arguments:
        for proposition, column in zip(annotated, role_columns, strict=True):
            proposition.arguments = [
                parse_cell(index, cell) for index, cell in enumerate(column) if cell not in _NON_ARGUMENT_CELLS
            ]
    return propositions


def _get_column(columns: list[list[str]], column_index: int | None) -> list[str]:
    return [BLANK] * len(columns[0]) if column_index is None or column_index >= len(columns) else columns[column_index]


def _build_proposition(sentence: Sentence, index: int, sense: str) -> Proposition:
    return Proposition(index, sense if sense and sense not in _EMPTY_CELLS else f"{sentence.get_lemma(index)}.01")


def format_misc_entries(propositions: list[Proposition], token_count: int) -> list[list[str]]:
    """Return each token's entries, such as `SrlFrame=sell.01`, `SrlRoles=4:A0,7:A1` and `SrlConfidence=4:0.93,7:0.80`.

    Roles and confidences are keyed by predicate id.
    """
    entries: list[list[str]] = [[] for _ in range(token_count)]
    items_by_entry: dict[tuple[int, str], list[str]] = {}
    for proposition in propositions:
        entries[proposition.predicate_index].append(FRAME_KEY + _escape_separators(proposition.sense))
        for argument in proposition.arguments:
            index, prefix, confidence = argument.token_index, f"{proposition.predicate_index + 1}:", argument.confidence
            cell = format_cell(argument if confidence is None else replace(argument, confidence=None))
            items_by_entry.setdefault((index, ROLES_KEY), []).append(prefix + _escape_separators(cell))
            if confidence is not None:
                items_by_entry.setdefault((index, CONFIDENCE_KEY), []).append(f"{prefix}{confidence:.2f}")
    for (index, key), items in items_by_entry.items():
        entries[index].append(key + ",".join(items))
    return entries


def _escape_separators(text: str) -> str:
    for separator in "%|=, ":
        if separator in text:
            text = text.replace(separator, quote(separator))
    return text


def _read_misc(sentence: Sentence, misc_column: list[str], reads_arguments: bool) -> list[Proposition]:
    if "Srl" not in "".join(misc_column):
        return []
    entries = [(index, entry) for index, misc in enumerate(misc_column) for entry in misc.split("|")]
    propositions = {
        index: _build_proposition(sentence, index, unquote(entry.removeprefix(FRAME_KEY)))
        for index, entry in entries
        if entry.startswith(FRAME_KEY)
    }
    confidences = {
        (index, predicate_id): f"|p={value}"
        for index, entry in entries
        for predicate_id, _, value in (item.partition(":") for item in _split_items(entry, CONFIDENCE_KEY))
    }
    for index, entry in entries if reads_arguments else ():
        for item in _split_items(entry, ROLES_KEY):
            predicate_id, _, cell = item.partition(":")
            proposition = propositions.get(_parse_token_id(predicate_id, sentence))
            if proposition is None or not cell:
                raise SentenceError(
                    f"{sentence.get_location(index)}: {quote_text(item)} in the MISC of word {index + 1} is not a "
                    "predicate's id and a role. Correct it, or label the file again."
                )
            if index in map(attrgetter("token_index"), proposition.arguments[-1:]):
                proposition.arguments.pop()  # The later of two roles for one predicate wins.
            proposition.arguments.append(parse_cell(index, unquote(cell) + confidences.get((index, predicate_id), "")))
    return list(propositions.values())


def _split_items(entry: str, key: str) -> list[str]:
    """Return the comma-separated items of `entry` if it has `key`. Editing by hand may leave spaces or empty items."""
    return entry.removeprefix(key).replace(" ", "").replace(",", " ").split() if entry.startswith(key) else []


def _parse_token_id(token_id: str, sentence: Sentence) -> int:
    if token_id.isdecimal() and len(token_id) < 6 and 0 < int(token_id) <= len(sentence.forms):
        return int(token_id) - 1
    raise SentenceError(
        f"{sentence.get_location()}: a role refers to word {quote_text(token_id)}, but the ids run from 1 to "
        f"{len(sentence.forms)}. Correct the id."
    )
