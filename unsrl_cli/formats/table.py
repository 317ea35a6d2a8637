"""Labelled sentences as CSV, with one row per argument or per predicate.

The last columns depend on the whole corpus: its roles, or whether it has confidences and descriptions. So workers
serialize rows, and `open_table_stream` spools them to a temporary file until the header is known.
"""

import pickle
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from unsrl_cli.core.roles import ROLES, normalize_role
from unsrl_cli.formats.jsonl import LabelledArgument, build_sentence_object
from unsrl_cli.formats.record import LabelledRecord
from unsrl_cli.runtime.atomic_write import convert_write_errors

type RowUnit = Literal["arguments", "predicates"]
type _Row = tuple[str, dict[str, str]]  # The fixed cells, joined, and the other cells by column. All are escaped.

_FRAME_COLUMNS = "document_id sentence_id predicate_id predicate lemma particle sense negated modal".split()
_ARGUMENT_COLUMNS = ("role", "text", "head_lemma", "start_char", "end_char")
_OPTIONAL_ARGUMENT_COLUMNS = ("confidence", "role_description", "gold")
_PHRASE_SEPARATOR = " | "
_FORMULA_START = re.compile(r"\s*[-=+@]|[\t\r]")
_SPECIAL_CHARACTER = re.compile(r'[-=+@",;\t\r\n]')  # Spreadsheets in some locales split unquoted cells at ";".


def escape_cell(value: object) -> str:
    """Return an RFC 4180 cell. An apostrophe precedes text that a spreadsheet would evaluate as a formula."""
    text = "" if value is None else str(value)
    if not _SPECIAL_CHARACTER.search(text):
        return text
    text = "'" + text if _FORMULA_START.match(text) else text
    return '"' + text.replace('"', '""') + '"' if any(map(text.__contains__, '",;\t\r\n')) else text


def serialize_rows(records: list[LabelledRecord], unit: RowUnit) -> bytes:
    """Return the input of the function that `open_table_stream` yields."""
    rows: list[_Row] = []
    for sentence in map(build_sentence_object, records):
        for frame in sentence["frames"]:
            form, negated = sentence["words"][frame["predicate"] - 1], "true" if frame["negated"] else "false"
            values = sentence["document_id"], sentence["sentence_id"], frame["predicate"], form, frame["lemma"]
            cells = ",".join(map(escape_cell, (*values, frame["particle"], frame["sense"], negated, frame["modal"])))
            if unit == "predicates":
                rows.append((cells, _group_phrases_by_role(frame["arguments"])))
            else:
                rows += (_build_argument_row(cells, argument) for argument in frame["arguments"])
    return pickle.dumps(({column for _, cells_by_column in rows for column in cells_by_column}, pickle.dumps(rows)))


def _build_argument_row(frame_cells: str, argument: LabelledArgument) -> _Row:
    cells = ",".join((frame_cells, *map(escape_cell, map(argument.get, _ARGUMENT_COLUMNS))))
    return cells, {name: escape_cell(argument.get(name)) for name in _OPTIONAL_ARGUMENT_COLUMNS if name in argument}


def _group_phrases_by_role(arguments: list[LabelledArgument]) -> dict[str, str]:
    phrases: dict[str, list[str]] = {}
    for argument in arguments:
        phrases.setdefault(normalize_role(argument["role"]), []).append(argument["text"])
    return {role: escape_cell(_PHRASE_SEPARATOR.join(texts)) for role, texts in phrases.items()}


@contextmanager
def open_table_stream(write: Callable[[bytes], object], unit: RowUnit) -> Iterator[Callable[[bytes], object]]:
    """Yield a function that takes the results of `serialize_rows`. On success, `write` receives the table."""
    used_columns, part_count, spool_name = set[str](), 0, f"{tempfile.gettempdir()} (TMPDIR)"

    def append_rows(data: bytes) -> None:
        nonlocal part_count
        if data:
            columns, rows = pickle.loads(data)
            used_columns.update(columns)
            with convert_write_errors(spool_name):
                spool.write(rows)
                spool.flush()
            part_count += 1

    with tempfile.TemporaryFile() as spool:
        yield append_rows
        fixed_columns = [*_FRAME_COLUMNS, *(_ARGUMENT_COLUMNS if unit == "arguments" else ())]
        last_columns = _order_columns(used_columns, unit)
        write((",".join(map(escape_cell, fixed_columns + last_columns)) + "\n").encode())
        spool.seek(0)
        for _ in range(part_count):
            lines = (
                ",".join((cells, *(cells_by_column.get(column, "") for column in last_columns))) + "\n"
                for cells, cells_by_column in pickle.load(spool)
            )
            write("".join(lines).encode())


def _order_columns(used_columns: set[str], unit: RowUnit) -> list[str]:
    if unit == "arguments":
        return [column for column in _OPTIONAL_ARGUMENT_COLUMNS if column in used_columns]
    # Every standard role has a column, used or not, so that a script works on any corpus. Cluster numbers get none.
    standard_roles = () if used_columns and used_columns.isdisjoint(ROLES) else ROLES
    return [*standard_roles, *sorted(used_columns.difference(ROLES), key=lambda role: (len(role), role))]
