"""Splitting a block into validated columns of cells."""

from collections import Counter
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter

from unsrl_cli.core.sentence import BLANK, ROOT
from unsrl_cli.errors import SentenceError, quote_text
from unsrl_cli.formats.conll.blocks import Block
from unsrl_cli.formats.conll.layouts import COLUMNS_COMMENT, NON_WORD_ID, Layout, is_header, is_malttab_row, split_row

MAX_WORDS = 2000
ID_STRINGS = [str(number) for number in range(MAX_WORDS + 1)]
_ROW_STARTS = ["1", *(f"\n{number}" for number in ID_STRINGS[2:])]
_INDEX_BY_ID = {text: number - 1 for number, text in enumerate(ID_STRINGS)}


@dataclass(slots=True)
class TokenColumns:
    """A sentence's word rows as columns, and the lines that are not words."""

    path: str
    columns: list[list[str]]
    line_numbers: range | list[int]
    comments: list[str]
    non_word_rows: list[tuple[int, list[str]]]

    def build_error(self, index: int, message: str) -> SentenceError:
        return SentenceError(f"{self.path}:{self.line_numbers[index]}: {message}")


def read_columns(block: Block, layout: Layout, path: str) -> TokenColumns:
    """Return the block's columns, of which there are none if it holds only comments."""
    return _read_regular_block(block, layout, path) or _read_irregular_block(block, layout, path)


def _read_regular_block(block: Block, layout: Layout, path: str) -> TokenColumns | None:
    """Split a well-formed, tab-separated block in one call, or return None. This is every command's hot path."""
    first_line_number, text = block
    comments: list[str] = []
    while text.startswith("#") and len(comments) < 100:
        comment, _, text = text.partition("\n")
        comments.append(comment)
    token_count = text.count("\n") + 1
    if layout.id != 0 or token_count > MAX_WORDS or " " in text or "\r" in text:
        return None
    cells = text.replace("\n", "\t\n").split("\t")
    width, remainder = divmod(len(cells), token_count)
    has_expected_width = width == layout.width or (width > layout.width and layout.roles is not None)
    if remainder or not has_expected_width or not all(cells) or cells[::width] != _ROW_STARTS[:token_count]:
        return None
    if comments and COLUMNS_COMMENT in block[1]:
        return None
    first_line_number += len(comments)
    return TokenColumns(
        path,
        [cells[column::width] for column in range(width)],
        range(first_line_number, first_line_number + token_count),
        comments,
        [],
    )


def _read_irregular_block(block: Block, layout: Layout, path: str) -> TokenColumns:
    line_numbers: list[int] = []
    token_columns = TokenColumns(path, [], line_numbers, [], [])
    rows: list[list[str]] = []
    for line_number, text in enumerate(block[1].split("\n"), block[0]):
        text = text.rstrip("\r")
        cells = split_row(text, layout.width)
        if text.startswith("#") and not (layout.name == "malttab" and is_malttab_row(cells)):
            if not text.startswith(COLUMNS_COMMENT):
                token_columns.comments.append(text)
        elif layout.id is not None and layout.id < len(cells) and NON_WORD_ID.fullmatch(cells[layout.id]):
            token_columns.non_word_rows.append((len(rows), cells))
        elif not is_header(text):
            rows.append(cells)
            line_numbers.append(line_number)
            if len(rows) > MAX_WORDS:
                raise token_columns.build_error(
                    0,
                    f"this sentence is longer than the limit of {MAX_WORDS:,} words. Split it, or restore the blank "
                    "lines between sentences.",
                )
    if rows:
        _validate_rows(rows, token_columns, layout)
        token_columns.columns = [list(column) for column in zip(*rows, strict=True)]
    return token_columns


def _validate_rows(rows: list[list[str]], token_columns: TokenColumns, layout: Layout) -> None:
    width = layout.width
    for index, row in enumerate(rows):
        if index and layout.id is not None and row[layout.id : layout.id + 1] == ["1"] and len(row) >= layout.width:
            raise token_columns.build_error(index, "the ids start again at 1. Put a blank line between sentences.")
    if layout.roles is not None:
        width = max(width, Counter(map(len, rows)).most_common(1)[0][0])
    for index, row in enumerate(rows):
        if len(row) != width and (row[1:] in ([], ["_"]) or "_SP" in row or "SPACE" in row):
            raise token_columns.build_error(
                index,
                "this row is broken, as spaCy's is by a newline or tab token. Parse the text with `unsrl parse`, "
                "or omit such sentences with --on-error skip.",
            )
        if len(row) != width:
            raise token_columns.build_error(
                index,
                f"this row has {len(row)} columns where {width} are expected ({layout.name} format). "
                "Correct the row, or name another layout with --format.",
            )
        if layout.id is not None and row[layout.id] != ID_STRINGS[index + 1]:
            raise token_columns.build_error(
                index, f"the id is {quote_text(row[layout.id])} where {index + 1} is expected. Number the words from 1."
            )


def read_heads(cells: list[str], forms: list[str], token_columns: TokenColumns) -> list[int]:
    """Return each word's head, after validating that the heads form a forest."""
    token_count = len(cells)
    heads = list(map(_INDEX_BY_ID.get, cells, repeat(token_count)))
    if max(heads) >= token_count and "0" in cells:  # Some parsers leave punctuation unattached.
        tokens = zip(heads, cells, forms, strict=True)
        heads = [ROOT if cell == BLANK and _is_punctuation(form) else head for head, cell, form in tokens]
    if max(heads) >= token_count:
        index = next(index for index, head in enumerate(heads) if head >= token_count)
        raise token_columns.build_error(
            index,
            f"the head is {quote_text(cells[index])}, but this sentence allows only 0 to {token_count}. "
            "Correct it, or run a dependency parser if there is no tree.",
        )
    # Pointer jumping: each round doubles the distance. The added entry makes ROOT its own head.
    ancestors = (*heads, ROOT)
    for _ in range(token_count.bit_length()):
        ancestors = itemgetter(*ancestors)(ancestors)
    if ancestors.count(ROOT) <= token_count:
        index = min(index for index in ancestors if index >= 0)
        cause = "is its own head" if heads[index] == index else "is part of a cycle of heads"
        raise token_columns.build_error(
            index, f"word {index + 1} {cause}. Correct the heads so that every word leads to 0."
        )
    return heads


def _is_punctuation(form: str) -> bool:
    return form in ("-LRB-", "-RRB-") or not any(map(str.isalnum, form))
