"""The output formats."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

from unsrl_cli.formats.conll.writer import format_conll09, format_conllu
from unsrl_cli.formats.record import LabelledRecord
lazy from unsrl_cli.formats.jsonl import format_json_line
lazy from unsrl_cli.formats.table import RowUnit, open_table_stream, serialize_rows

type OutputFormatName = Literal["conll09", "conllu", "jsonl", "csv"]
type Write = Callable[[bytes], object]


@dataclass(frozen=True)
class _OutputFormat:
    suffix: str
    has_phrases: bool = False  # Such a format needs the label scheme and spacing, and has no comment lines.


OUTPUT_FORMATS: dict[OutputFormatName, _OutputFormat] = {
    "conll09": _OutputFormat(".conll"),
    "conllu": _OutputFormat(".conllu"),
    "jsonl": _OutputFormat(".jsonl", has_phrases=True),
    "csv": _OutputFormat(".csv", has_phrases=True),
}


@dataclass(frozen=True)
class OutputWriter:
    """Any process may call `format_records`. Its results go, in order, to the function that `open_stream` yields."""

    format_name: OutputFormatName = "conll09"
    writes_comments: bool = True
    row_unit: RowUnit = "arguments"

    @property
    def format(self) -> _OutputFormat:
        return OUTPUT_FORMATS[self.format_name]

    def open_stream(self, write: Write) -> AbstractContextManager[Write]:
        return open_table_stream(write, self.row_unit) if self.format_name == "csv" else nullcontext(write)

    def format_records(self, records: list[LabelledRecord], trailing_comments: list[str]) -> bytes:
        if self.format_name == "csv":
            return serialize_rows(records, self.row_unit)
        if self.format_name == "jsonl":
            return "".join(map(format_json_line, records)).encode()
        format_record = format_conll09 if self.format_name == "conll09" else format_conllu
        parts = [format_record(item.record, item.propositions, self.writes_comments) for item in records]
        if self.writes_comments:
            parts += (comment + "\n" for comment in trailing_comments)
        return "".join(parts).encode()
