"""Writing a record with new propositions as CoNLL-2009 or CoNLL-U."""

from unsrl_cli.core.proposition import Proposition
from unsrl_cli.core.sentence import BLANK, ROOT
from unsrl_cli.core.tags import UPOS_BY_SPELLING
from unsrl_cli.formats.conll.cells import format_cell
from unsrl_cli.formats.conll.columns import ID_STRINGS
from unsrl_cli.formats.conll.descriptions import format_description_comments
from unsrl_cli.formats.conll.propositions import MISC_KEYS, format_misc_entries
from unsrl_cli.formats.conll.provenance import add_required_comments, add_spacing_comments, build_conllu_fields
from unsrl_cli.formats.conll.tags import extract_upos
from unsrl_cli.formats.record import Record

_ROOT_ALIASES = frozenset(("ROOT", "null"))  # What some parsers write where UD requires "root".
_HEAD_IDS = [*ID_STRINGS[1:], "0"]  # ROOT, -1, indexes the last.


def format_conll09(record: Record, propositions: list[Proposition], writes_comments: bool) -> str:
    sentence = record.sentence
    token_count = len(sentence.forms)
    heads = [_HEAD_IDS[head] for head in sentence.heads]
    analysis = [sentence.lemmas, sentence.tags, record.feat_cells or sentence.features, heads, sentence.relations]
    blank_column = [BLANK] * token_count
    marks, senses = blank_column.copy(), blank_column.copy()
    columns = [ID_STRINGS[1 : token_count + 1], sentence.forms, *analysis, *analysis, marks, senses]
    columns[2:12:2], columns[3:12:2] = analysis, record.predicted_columns or analysis
    for proposition in propositions:
        marks[proposition.predicate_index], senses[proposition.predicate_index] = "Y", proposition.sense
        columns.append(column := blank_column.copy())
        for argument in proposition.arguments:
            column[argument.token_index] = format_cell(argument)
    comments = add_spacing_comments(record) + format_description_comments(propositions) if writes_comments else ()
    return "\n".join((*comments, *map("\t".join, zip(*columns, strict=True)), "\n"))


def format_conllu(record: Record, propositions: list[Proposition], writes_comments: bool) -> str:
    sentence = record.sentence
    fields = record.conllu_fields or build_conllu_fields(record)
    rows, renames_root = [], record.has_ud_relations and not _ROOT_ALIASES.isdisjoint(sentence.relations)
    for index, new_entries in enumerate(format_misc_entries(propositions, len(sentence.forms))):
        tag, upos = sentence.tags[index], record.feat_cells and extract_upos(record.feat_cells[index])[1]
        if not upos:
            upos, tag = (tag, BLANK) if tag in UPOS_BY_SPELLING or tag == BLANK else (sentence.upos_tags[index], tag)
        entries = [e for e in fields.misc[index].split("|") if e != BLANK and not e.startswith(MISC_KEYS)]
        row = [ID_STRINGS[index + 1], sentence.forms[index], sentence.lemmas[index], upos, tag]
        relation = "root" if renames_root and sentence.heads[index] == ROOT else sentence.relations[index]
        row += sentence.features[index], _HEAD_IDS[sentence.heads[index]], relation
        rows.append([*row, fields.deps[index], "|".join(entries + new_entries) or BLANK])
    for index, row in reversed(fields.non_word_rows):
        rows.insert(index, row)
    comments = add_required_comments(record) + format_description_comments(propositions) if writes_comments else ()
    return "\n".join((*comments, *map("\t".join, rows), "\n"))
