"""Building a record from one sentence's columns."""

from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from unsrl_cli.core.sentence import BLANK, Sentence
from unsrl_cli.core.tags import infer_upos
from unsrl_cli.formats.conll.columns import TokenColumns, read_heads
from unsrl_cli.formats.conll.layouts import Layout
from unsrl_cli.formats.conll.propositions import read_propositions
from unsrl_cli.formats.conll.tags import UPOS_PREFIX, merge_tags
from unsrl_cli.formats.record import ConlluFields, Record


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: str = "auto"
    encoding: str = "utf-8"
    syntax: Literal["auto", "gold", "predicted"] = "auto"
    skips_errors: bool = False
    reads_predicates: bool = True
    reads_arguments: bool = True
    reads_spacing: bool = False  # Also offsets. Only output that holds phrases needs them.


@dataclass(frozen=True, slots=True)
class Source:
    """A file, and what its first sentences determined."""

    path: str
    options: ReadOptions
    layout: Layout
    has_gold_features: bool = True


def parse_record(token_columns: TokenColumns, source: Source) -> Record:
    layout, options = source.layout, source.options
    parse_columns = _parse_conll09_columns if layout.has_predicted_columns else _parse_other_columns
    record = parse_columns(token_columns, source)
    sentence = record.sentence
    sentence.path, sentence.line_numbers = source.path, token_columns.line_numbers
    record.has_predicate_columns = layout.sense is not None or layout.mark is not None
    if options.reads_predicates:
        record.propositions = read_propositions(sentence, token_columns.columns, layout, options.reads_arguments)
    return record


def is_blank_column(column: list[str]) -> bool:
    return column[0] in (BLANK, "-1") and column.count(column[0]) == len(column)


def _parse_conll09_columns(token_columns: TokenColumns, source: Source) -> Record:
    columns, syntax = token_columns.columns, source.options.syntax
    predicted_columns = columns[3:12:2]
    lemmas, tags, feat_cells, heads, relations = predicted_columns if syntax == "predicted" else columns[2:11:2]
    if syntax == "auto":
        predicted_lemmas, predicted_tags, predicted_feat_cells, predicted_heads, predicted_relations = predicted_columns
        # Gold features may be blank in one sentence of a file that has them.
        if is_blank_column(feat_cells) and (is_blank_column(tags) or not source.has_gold_features):
            feat_cells = predicted_feat_cells
        lemmas = predicted_lemmas if is_blank_column(lemmas) else lemmas
        tags = predicted_tags if is_blank_column(tags) else tags
        if is_blank_column(heads) or (is_blank_column(relations) and not is_blank_column(predicted_heads)):
            heads, relations = predicted_heads, predicted_relations
    elif is_blank_column(heads):
        raise token_columns.build_error(0, f"the {syntax} columns hold no tree. Try --syntax auto.")
    record = _build_record(
        columns[1], lemmas, None, tags, feat_cells, read_heads(heads, columns[1], token_columns), relations
    )
    record.predicted_columns = predicted_columns
    return record


def _parse_other_columns(token_columns: TokenColumns, source: Source) -> Record:
    layout, columns = source.layout, token_columns.columns
    blank_column = [BLANK] * len(columns[0])
    forms, lemmas, tags, feat_cells, deps, misc = (
        blank_column if index is None else columns[index]
        for index in (layout.form, layout.lemma, layout.tag, layout.feats, layout.deps, layout.misc)
    )
    if layout.gold_tag is not None:
        forms, lemmas, tags = _merge_conll08_columns(columns, source.options.syntax != "predicted")
    for index, name in layout.extra_columns:
        misc = [_append_misc_entry(cell, name, value) for cell, value in zip(misc, columns[index], strict=True)]
    coarse_tags = None if layout.coarse_tag is None else columns[layout.coarse_tag]
    heads = read_heads(columns[layout.head], forms, token_columns)
    record = _build_record(forms, lemmas, coarse_tags, tags, feat_cells, heads, columns[layout.relation])
    if layout.deps is not None or layout.misc is not None or layout.extra_columns or token_columns.non_word_rows:
        rows = [(index, _reorder_as_conllu(row, layout)) for index, row in token_columns.non_word_rows]
        record.conllu_fields = ConlluFields(deps, misc, rows)
    return record


def _merge_conll08_columns(columns: list[list[str]], uses_gold_tags: bool) -> tuple[list[str], list[str], list[str]]:
    """Return the forms, lemmas and tags: the split ones, or the unsplit ones where those are blank."""
    tokens = []
    for form, lemma, gold_tag, tag, split_form, split_lemma, split_tag in zip(*columns[1:8], strict=True):
        if split_form != BLANK or form == BLANK:
            gold_tag = gold_tag if form == split_form else BLANK
            form, lemma, tag = split_form, split_lemma, split_tag
        tokens.append((form, lemma, gold_tag if gold_tag != BLANK and (uses_gold_tags or tag == BLANK) else tag))
    forms, lemmas, tags = map(list, zip(*tokens, strict=True))
    return forms, lemmas, tags


def _append_misc_entry(misc: str, name: str, value: str) -> str:
    if value == BLANK:
        return misc
    entry = f"{name}={''.join(quote(character) if character in '%| ' else character for character in value)}"
    return entry if misc == BLANK else f"{misc}|{entry}"


def _build_record(
    forms: list[str],
    lemmas: list[str],
    coarse_tags: list[str] | None,
    tags: list[str],
    feat_cells: list[str],
    heads: list[int],
    relations: list[str],
) -> Record:
    if coarse_tags is None and UPOS_PREFIX not in "".join(feat_cells):
        return Record(Sentence(forms, lemmas, list(map(infer_upos, tags)), tags, feat_cells, heads, relations))
    merged = map(merge_tags, coarse_tags or tags, tags if coarse_tags else [BLANK] * len(tags), feat_cells, strict=True)
    tags, upos_tags, features, feat_cells = map(list, zip(*merged, strict=True))
    return Record(Sentence(forms, lemmas, upos_tags, tags, features, heads, relations), feat_cells=feat_cells)


def _reorder_as_conllu(row: list[str], layout: Layout) -> list[str]:
    order = (layout.id, layout.form, layout.lemma, layout.coarse_tag, layout.tag, layout.feats, None, None)
    return [BLANK if index is None or index >= len(row) else row[index] for index in (*order, layout.deps, layout.misc)]
