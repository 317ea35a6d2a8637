"""The column layout of each format, and its detection from a file's rows."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from unsrl_cli.errors import UnsrlError, quote_text
from unsrl_cli.formats.conll.blocks import Block

COLUMNS_COMMENT = "# global.columns"
NON_WORD_ID = re.compile(r"\d+[-.]\d+")  # The id of a multiword range or an empty node.
_SPACES = re.compile(" +")
_DETECTION_ROW_COUNT = 4000


@dataclass(frozen=True, slots=True)
class Layout:
    """Column indices. A row has `width` cells or, if there are `roles`, at least that many."""

    name: str
    width: int
    form: int
    head: int
    relation: int
    id: int | None = 0
    lemma: int | None = None
    coarse_tag: int | None = None
    tag: int | None = None
    feats: int | None = None
    deps: int | None = None
    misc: int | None = None
    mark: int | None = None
    sense: int | None = None
    roles: int | None = None  # The first of one column per predicate.
    role_heads: int | None = None  # UP 2.0 lists a predicate's arguments in one cell.
    has_predicted_columns: bool = (
        False  # Each of lemma, tag, feats, head and relation is followed by its predicted column.
    )
    gold_tag: int | None = None  # CoNLL-2008 has one for each word that it has not split.
    extra_columns: tuple[tuple[int, str], ...] = ()  # The index and name of each that only CoNLL-U Plus has.


_CONLLX = Layout("conllx", 8, form=1, lemma=2, coarse_tag=3, tag=4, feats=5, head=6, relation=7)
_CONLLU = replace(_CONLLX, name="conllu", width=10, deps=8, misc=9)
LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout(
            "conll09", 12, 1, 8, 10, lemma=2, tag=4, feats=6, mark=12, sense=13, roles=14, has_predicted_columns=True
        ),
        Layout("conll08", 10, 5, 8, 9, lemma=6, tag=7, gold_tag=3, sense=10, roles=11),
        _CONLLX,
        _CONLLU,
        Layout("corenlp", 7, form=1, lemma=2, tag=3, head=5, relation=6),
        Layout("malttab", 4, id=None, form=0, tag=1, head=2, relation=3),
        replace(_CONLLX, name="up1", width=10, mark=8, sense=9, roles=10),
        replace(_CONLLU, name="up1-english", sense=10, roles=11),
    )
}
_NAMED_COLUMNS = {
    "id": ["ID"],
    "form": ["FORM"],
    "lemma": ["LEMMA"],
    "coarse_tag": ["UPOS", "UPOSTAG", "CPOSTAG", "CPOS"],
    "tag": ["XPOS", "XPOSTAG", "POSTAG", "POS"],
    "feats": ["FEATS", "FEAT"],
    "head": ["HEAD"],
    "relation": ["DEPREL"],
    "deps": ["DEPS"],
    "misc": ["MISC"],
    "mark": ["FILLPRED"],
    "sense": ["PRED", "UP:PRED"],
    "role_heads": ["UP:ARGHEADS"],
}


def split_row(line: str, width: int = 0) -> list[str]:
    """Return a row's cells, without the empty ones that trail past `width`."""
    if "\t" not in line:
        return _SPACES.split(line.strip(" "))
    cells = line.split("\t")
    while len(cells) > width and not cells[-1].strip(" "):
        cells.pop()
    if " " in line or "" in cells:  # spaCy writes a space token as it is, and nothing for a value that it lacks.
        return [cell.strip(" ") or (cell if column in (1, 2, 3) else "") or "_" for column, cell in enumerate(cells)]
    return cells


def is_header(line: str) -> bool:
    return line[:2].upper() == "ID" and [cell.upper() for cell in split_row(line)[:2]] == ["ID", "FORM"]


def is_malttab_row(cells: list[str]) -> bool:
    return len(cells) == 4 and cells[2].isdecimal()


def detect_layout(blocks: list[Block], name: str, format_name: str) -> Layout:
    """Return the layout named `format_name` or, for `auto`, the one that most rows have."""
    rows: list[list[str]] = []
    first_line_number = max_width = 0
    for start, block in blocks:
        lines = block.split("\n", _DETECTION_ROW_COUNT)[:_DETECTION_ROW_COUNT]
        if (
            len(rows) > _DETECTION_ROW_COUNT
        ):  # Later sentences count only if they are wider, as UP's are with a predicate.
            lines = lines if lines[-1].count("\t") >= max_width else []
        for line, text in enumerate(lines, start):
            if format_name == "auto" and not rows and (text.startswith(COLUMNS_COMMENT) or is_header(text)):
                return _build_named_layout(text.rpartition("=")[2].upper().split(), f"{name}:{line}")
            cells = split_row(text)
            is_comment = text.startswith("#") and not ("\t" in text and is_malttab_row(cells))
            if cells and not is_comment and not NON_WORD_ID.fullmatch(cells[0]):
                rows.append(cells)
                first_line_number, max_width = first_line_number or line, max(max_width, len(cells))
    if not rows:
        return LAYOUTS.get(format_name, _CONLLU)
    layout = _infer_layout(rows, f"{name}:{first_line_number}") if format_name == "auto" else LAYOUTS[format_name]
    return replace(layout, width=min(max(_get_modal_width(rows), 8), 10)) if layout is _CONLLX else layout


def _get_modal_width(rows: list[list[str]]) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0]


def _infer_layout(rows: list[list[str]], location: str) -> Layout:
    def is_numeric_column(column: int) -> bool:
        return 2 * sum(len(row) > column and row[column].isdecimal() for row in rows) > len(rows)

    width = _get_modal_width(rows)
    if width == 4 and is_numeric_column(2):
        return LAYOUTS["malttab"]
    if not is_numeric_column(0):
        raise UnsrlError(f"{location}: {_describe_non_tabular_row(rows[0])}")
    if width == 7 and is_numeric_column(5):
        return LAYOUTS["corenlp"]
    has_conll09_heads = width >= 12 and (is_numeric_column(8) or is_numeric_column(9))
    if is_numeric_column(6) and not has_conll09_heads:  # CoNLL-2009's features may be numbers, such as word clusters.
        if any(row[8:9] == ["Y"] for row in rows):
            return LAYOUTS["up1"]
        if sum(len(row) > 10 for row in rows) > 1:  # A single wide row is a bad row.
            return LAYOUTS["up1-english"]
        return _CONLLX if width < 10 or is_numeric_column(8) else _CONLLU
    if (
        is_numeric_column(8)
        and not is_numeric_column(9)
        and 2 * sum(len(row) > 9 and row[9] not in ("_", "-1") for row in rows) > len(rows)
    ):
        return LAYOUTS["conll08"]
    if has_conll09_heads:
        return LAYOUTS["conll09"]
    raise UnsrlError(
        f"{location}: no column holds a tree's heads. Run `unsrl parse` or another dependency parser first, "
        "or name the layout with --format."
    )


def _describe_non_tabular_row(row: list[str]) -> str:
    text = " ".join(row)
    if "\0" in text:
        return "the text holds NUL bytes. If it is UTF-16, give --encoding utf-16-le or utf-16-be."
    if "\r" in text:
        return "lines end in a bare carriage return. Save the file with LF or CRLF line endings."
    return (
        f"{quote_text(text)} is not a row of a parsed sentence. "
        "For raw text, run `unsrl parse FILE | unsrl label`, or another dependency parser that writes CoNLL."
    )


def _build_named_layout(names: list[str], location: str) -> Layout:
    if names[:6] == ["ID", "FORM", "LEMMA", "PLEMMA", "POS", "PPOS"]:
        return LAYOUTS["conll09"]
    if names[5:6] == ["SPLIT_FORM"]:
        return LAYOUTS["conll08"]
    column_indices = {
        field: names.index(spelling)
        for field, spellings in _NAMED_COLUMNS.items()
        for spelling in spellings
        if spelling in names
    }
    if missing := [_NAMED_COLUMNS[field][0] for field in ("form", "head", "relation") if field not in column_indices]:
        is_standoff = "UP:PRED" in names
        remedy = (
            "Merge it with its UD treebank first (merge_ud_up.py)" if is_standoff else "Run a dependency parser first"
        )
        raise UnsrlError(f"{location}: the file has no {' or '.join(missing)} column. {remedy}.")
    roles = next((column for column, name in enumerate(names) if name.startswith(("APRED", "ARG"))), None)
    layout = Layout(
        "named",
        roles or len(names),
        column_indices["form"],
        column_indices["head"],
        column_indices["relation"],
        id=None,
        roles=roles,
    )
    extra_columns = tuple(
        (index, name)
        for index, name in enumerate(names[:roles])
        if index not in column_indices.values() and not name.startswith("UP:")  # Those hold roles.
    )
    return replace(layout, extra_columns=extra_columns, **column_indices)  # type: ignore[arg-type]
