"""A sentence's ids, spacing and character offsets.

CoNLL-U keeps spacing and offsets in MISC. CoNLL-2009 has no such column, so they travel in comments: `# text`,
`# token_ranges = 0:3 4:10` and, where `# text` does not spell out the words, `# multiword_tokens = 2-3:del`.
"""

import re
from itertools import pairwise

from unsrl_cli.core.sentence import BLANK, Sentence
from unsrl_cli.formats.conll.blocks import STDIN, get_display_name
from unsrl_cli.formats.record import ConlluFields, Record

type _Range = tuple[int, int]

_NEW_DOCUMENT = re.compile(r"^# ?newdoc\b(?: id *= *(.*))?", re.MULTILINE)
_SENTENCE_ID = re.compile(r"^# ?sent_id\b *=? *(.+)", re.MULTILINE)
_MULTIWORD_ID = re.compile(r"(\d{1,6})-(\d{1,6})")
_RANGE = re.compile(r"(\d{1,18}):(\d{1,18})")
_TOKEN_RANGE = re.compile(rf"TokenRange={_RANGE.pattern}")
_STANZA_RANGE = re.compile(r"start_char=(\d{1,18})\|(?:.*\|)?end_char=(\d{1,18})")
_ID_COMMENT = "# sent_id = "
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_NO_SPACE = "SpaceAfter=No"
_TEXT_COMMENT, _RANGES_COMMENT, _MULTIWORD_COMMENT = "# text = ", "# token_ranges = ", "# multiword_tokens = "


def find_document_id(text: str) -> str | None:
    """Return the id in the last `# newdoc` line of `text`: empty if that line has none, None if there is no line."""
    document_ids = _NEW_DOCUMENT.findall(text) if "newdoc" in text else None
    return document_ids[-1].strip() if document_ids else None


def format_document_comment(path: str) -> str:
    """Return the `# newdoc` line that names the file at `path`, with its control characters escaped."""
    if path == get_display_name(STDIN):
        return "# newdoc"
    return f"# newdoc id = {_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], path)}"


def find_sentence_id(text: str) -> str | None:
    return match[1].strip() if (match := _SENTENCE_ID.search(text)) else None


def read_spacing(record: Record) -> None:
    """Set `no_space_after`, `multiword_tokens` and `offsets` on the record's sentence."""
    sentence, fields = record.sentence, record.conllu_fields
    if fields:
        _read_misc(sentence, fields)
    if record.comments:
        _read_comments(sentence, record.comments)
    if sentence.offsets and not sentence.no_space_after:
        adjacent_pairs = enumerate(pairwise(sentence.offsets))
        sentence.no_space_after = frozenset(index for index, (left, right) in adjacent_pairs if left[1] == right[0])


def build_conllu_fields(record: Record) -> ConlluFields:
    """Return the MISC cells and multiword rows that hold the spacing and offsets of a record that has neither."""
    read_spacing(record)
    sentence, blank_column = record.sentence, [BLANK] * len(record.sentence.forms)
    no_space_after, multiword_rows = set(sentence.no_space_after), []
    for first, last, form in sentence.multiword_tokens:
        misc_cell = _NO_SPACE if last in no_space_after else BLANK
        multiword_rows.append((first, [f"{first + 1}-{last + 1}", form, *[BLANK] * 7, misc_cell]))
        no_space_after.discard(last)
    misc = [f"TokenRange={start}:{end}" for start, end in sentence.offsets] if sentence.offsets else blank_column.copy()
    for index in no_space_after:
        misc[index] = f"{_NO_SPACE}|{misc[index]}".removesuffix(f"|{BLANK}")
    return ConlluFields(blank_column, misc, multiword_rows)


def add_spacing_comments(record: Record) -> list[str]:
    """Return the record's comments, and those that keep what CoNLL-2009 would lose of MISC and multiword rows.

    A sentence with no comments gets none, because eval09.pl and other CoNLL-2009 tools do not read them.
    """
    fields, comments, sentence = record.conllu_fields, record.comments, record.sentence
    if not fields or not comments:
        return comments
    misc, has_text = "\t".join(fields.misc), _find_comment(comments, _TEXT_COMMENT) is not None
    values = {}
    if not has_text or fields.non_word_rows or "start_char=" in misc:
        read_spacing(record)
        if not has_text and (sentence.no_space_after or sentence.multiword_tokens):
            values[_TEXT_COMMENT] = sentence.get_text(0, len(sentence.forms) - 1)
        values[_MULTIWORD_COMMENT] = " ".join(
            f"{first + 1}-{last + 1}:{form.replace(' ', '%20')}"
            for first, last, form in sentence.multiword_tokens
            if form != "".join(sentence.forms[first : last + 1])
        )
        values[_RANGES_COMMENT] = " ".join(f"{start}:{end}" for start, end in sentence.offsets or ())
    elif len(ranges := _TOKEN_RANGE.findall(misc)) == len(fields.misc):  # The output of `parse`, copied unconverted.
        values[_RANGES_COMMENT] = " ".join(map(":".join, ranges))
    return comments + [key + value for key, value in values.items() if value and not _find_comment(comments, key)]


def add_required_comments(record: Record) -> list[str]:
    """Return the record's comments, with the `# sent_id` and `# text` that CoNLL-U requires."""
    comments, sentence = record.comments, record.sentence
    if _find_comment(comments, _ID_COMMENT) is None:
        comments = [comment for comment in comments if not _SENTENCE_ID.match(comment)]  # UD v1 had no "=".
        comments.append(f"{_ID_COMMENT}{sentence.sentence_id}")
    if _find_comment(comments, _TEXT_COMMENT) is None:
        read_spacing(record)
        comments = [*comments, _TEXT_COMMENT + sentence.get_text(0, len(sentence.forms) - 1)]
    return comments


def _find_comment(comments: list[str], prefix: str) -> str | None:
    return next((comment.removeprefix(prefix) for comment in reversed(comments) if comment.startswith(prefix)), None)


def _find_range(misc: str) -> _Range | None:
    match = _TOKEN_RANGE.search(misc) or _STANZA_RANGE.search(misc)
    return (int(match[1]), int(match[2])) if match else None


def _read_misc(sentence: Sentence, fields: ConlluFields) -> None:
    no_space_after = {index for index, misc in enumerate(fields.misc) if _NO_SPACE in misc}
    may_have_offsets = fields.non_word_rows or _find_range(fields.misc[0])
    ranges: list[_Range | None] = list(map(_find_range, fields.misc)) if may_have_offsets else [None]
    multiword_tokens = []
    for first_index, row in fields.non_word_rows:
        match = _MULTIWORD_ID.fullmatch(row[0])
        if match and first_index < (last_index := first_index + int(match[2]) - int(match[1])) < len(fields.misc):
            multiword_tokens.append((first_index, last_index, row[1]))
            if _NO_SPACE in row[9]:
                no_space_after.add(last_index)
            if not ranges[first_index] and (token_range := _find_range(row[9])):
                words = slice(first_index, last_index + 1)
                ranges[words] = _split_range(token_range, row[1], sentence.forms[words])
    sentence.no_space_after, sentence.multiword_tokens = frozenset(no_space_after), multiword_tokens
    sentence.offsets = list(filter(None, ranges)) if all(ranges) else None


def _split_range(token_range: _Range, surface_form: str, forms: list[str]) -> list[_Range]:
    """Return the range of each word of a multiword token: all of `token_range` unless the words spell the token."""
    if "".join(forms) != surface_form:
        return [token_range] * len(forms)
    ranges, start = [], token_range[0]
    for form in forms:
        ranges.append((start, start := start + len(form)))
    return ranges


def _read_comments(sentence: Sentence, comments: list[str]) -> None:
    """Fill in what MISC did not give."""
    if not sentence.offsets and (text := _find_comment(comments, _RANGES_COMMENT)):
        offsets = [(int(start), int(end)) for start, end in _RANGE.findall(text)]
        sentence.offsets = offsets if len(offsets) == len(sentence.forms) else None
    if not sentence.multiword_tokens and (text := _find_comment(comments, _MULTIWORD_COMMENT)):
        items = re.findall(rf"{_MULTIWORD_ID.pattern}:(\S+)", text)
        tokens = [(int(first) - 1, int(last) - 1, form.replace("%20", " ")) for first, last, form in items]
        sentence.multiword_tokens = [token for token in tokens if 0 <= token[0] < token[1] < len(sentence.forms)]
    if not sentence.no_space_after and not sentence.offsets and (text := _find_comment(comments, _TEXT_COMMENT)):
        sentence.no_space_after = _align_with_text(sentence, text.strip())


def _align_with_text(sentence: Sentence, text: str) -> frozenset[int]:
    """Return the indices of the tokens that no whitespace follows in `text`, or none if it has other words."""
    multiword_tokens = {first: (last, form) for first, last, form in sentence.multiword_tokens}
    no_space_after, index, position = [], 0, 0
    while index < len(sentence.forms):
        last_index, form = multiword_tokens.get(index) or (index, sentence.forms[index])
        if not text.startswith(form, position):
            return frozenset()
        end = position = position + len(form)
        while text[position : position + 1].isspace():
            position += 1
        if position == end < len(text):
            no_space_after.append(last_index)
        index = last_index + 1
    return frozenset(no_space_after)
