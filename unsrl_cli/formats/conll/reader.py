"""Reading a file as segments of unparsed text, which are cheap to send to a worker process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from unsrl_cli.errors import SentenceError
from unsrl_cli.formats.conll.blocks import STDIN, Block, get_display_name, split_blocks
from unsrl_cli.formats.conll.columns import read_columns
from unsrl_cli.formats.conll.descriptions import read_descriptions
from unsrl_cli.formats.conll.layouts import detect_layout
from unsrl_cli.formats.conll.parser import ReadOptions, Source, is_blank_column, parse_record
from unsrl_cli.formats.conll.provenance import find_document_id, find_sentence_id, format_document_comment, read_spacing
from unsrl_cli.formats.record import Record

DETECTION_SENTENCE_COUNT = 1000
TEXT_NAME = "<text>"  # In messages, the name of input that is no file.
_MAX_DETECTION_LENGTH = 64 << 20


@dataclass(slots=True)
class ParseResult:
    records: list[Record] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # One for each skipped sentence.
    trailing_comments: list[str] = field(default_factory=list)  # Comments that no sentence follows.


@dataclass(frozen=True, slots=True)
class Segment:
    """Consecutive blocks of one file."""

    source: Source
    blocks: list[Block]
    document_id: str | None = None  # In effect before the first block.
    first_sentence_number: int = 1  # In the corpus. It is the id of a sentence with no `# sent_id`.
    ends_earlier_document: bool = False  # It starts a file, and an earlier file's `# newdoc` must not extend to it.

    def parse(self) -> ParseResult:
        return next(self.parse_incrementally(len(self.blocks) + 1))

    def parse_incrementally(self, max_record_count: int) -> Iterator[ParseResult]:
        """Yield the records in groups of `max_record_count`. The last group may be empty."""
        source, result, comments = self.source, ParseResult(), list[str]()
        document_id, sentence_number = self.document_id, self.first_sentence_number
        file_name = None if source.path in (get_display_name(STDIN), TEXT_NAME) else source.path
        if self.ends_earlier_document:
            comments.append(format_document_comment(source.path))
        for block in self.blocks:
            if block[1][0] == "#" and (new_document_id := find_document_id(block[1])) is not None:
                document_id = new_document_id
            try:
                token_columns = read_columns(block, source.layout, source.path)
                record = parse_record(token_columns, source) if token_columns.columns else None
            except SentenceError as error:
                if not source.options.skips_errors:
                    raise
                result.errors.append(str(error))
                sentence_number += 1
                continue
            comments += token_columns.comments
            if record is None:
                continue
            record.sentence.document_id = document_id or file_name
            record.sentence.sentence_id = (comments and find_sentence_id("\n".join(comments))) or str(sentence_number)
            record.comments, comments, sentence_number = comments, [], sentence_number + 1
            if record.comments:
                read_descriptions(record)
            if source.options.reads_spacing:
                read_spacing(record)
            result.records.append(record)
            if len(result.records) == max_record_count:
                yield result
                result = ParseResult()
        result.trailing_comments = comments
        yield result


def is_sentence_block(source: Source, block: Block) -> bool:
    """Return True if `block` yields a record. Parsing is skipped if it has a row with ID 1 and errors are fatal."""
    has_first_row = block[1].startswith("1\t") or "\n1\t" in block[1]
    return (has_first_row and not source.options.skips_errors) or bool(Segment(source, [block]).parse().records)


def open_source(
    text_parts: Iterable[str], path: str, options: ReadOptions
) -> tuple[Source, list[Record], Iterator[Block]]:
    """Detect a file's layout. Return its source, its first records without arguments, and all its blocks."""
    blocks = split_blocks(text_parts, path)
    first_blocks: list[Block] = []
    length = 0
    for block in islice(blocks, DETECTION_SENTENCE_COUNT):
        first_blocks.append(block)
        length += len(block[1])
        if length > _MAX_DETECTION_LENGTH:
            break
    layout = detect_layout(first_blocks, path, options.format)
    detection_options = replace(options, reads_arguments=False, reads_spacing=False)
    records = Segment(Source(path, detection_options, layout), first_blocks).parse().records
    has_gold_features = not all(is_blank_column(record.feat_cells or record.sentence.features) for record in records)
    return Source(path, options, layout, has_gold_features), records, chain(first_blocks, blocks)
