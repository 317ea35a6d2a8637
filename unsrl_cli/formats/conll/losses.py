"""What a rewritten file would lose, for a command whose output replaces its input."""

from dataclasses import replace

from unsrl_cli.core.roles import UNLABELLED
from unsrl_cli.formats.conll.blocks import read_text
from unsrl_cli.formats.conll.parser import ReadOptions, is_blank_column
from unsrl_cli.formats.conll.reader import Segment, open_source
from unsrl_cli.formats.record import Record
from unsrl_cli.formats.writers import OutputWriter

_LAYOUTS_WITH_UNREAD_COLUMNS = ("conll08", "corenlp")


def find_lost_annotation(path: str, options: ReadOptions, writer: OutputWriter, keeps_roles: bool) -> str | None:
    """Return the name of something in the file at `path` that the output would not hold."""
    if writer.format.has_phrases:
        return "dependency trees"
    scan_options = replace(options, reads_predicates=True, reads_arguments=True, reads_spacing=False)
    source, _, blocks = open_source(read_text(path, options.encoding), path, scan_options)
    for block in blocks:
        result = Segment(source, [block]).parse()
        if result.errors:
            return "malformed sentences"
        if not writer.writes_comments and (result.trailing_comments or any(r.comments for r in result.records)):
            return "comments"
        for record in result.records:
            if not keeps_roles and any(a.role != UNLABELLED for p in record.propositions for a in p.arguments):
                return "roles"
            if record.propositions and not options.reads_predicates:
                return "predicates"
            if source.layout.name in _LAYOUTS_WITH_UNREAD_COLUMNS:
                return f"{source.layout.name} columns"
            if loss := _find_lost_columns(record, options, writer):
                return loss
    return None


def _find_lost_columns(record: Record, options: ReadOptions, writer: OutputWriter) -> str | None:
    fields, sentence = record.conllu_fields, record.sentence
    if fields and writer.format_name == "conll09":
        is_blank = is_blank_column(fields.deps) and is_blank_column(fields.misc) and not fields.non_word_rows
        return None if is_blank else "DEPS, MISC or multiword tokens"
    if record.predicted_columns and options.syntax == "predicted":
        return "gold columns"
    if record.predicted_columns and writer.format_name == "conllu":
        heads = [str(head + 1) for head in sentence.heads]
        analysis = sentence.lemmas, sentence.tags, record.feat_cells or sentence.features, heads, sentence.relations
        if any(
            p != column and not is_blank_column(p) for p, column in zip(record.predicted_columns, analysis, strict=True)
        ):
            return "predicted columns"
    return None
