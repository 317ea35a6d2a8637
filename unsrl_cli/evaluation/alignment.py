"""Aligning a system's corpus with the gold one, a chunk at a time so that every core can take part."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, zip_longest
from operator import itemgetter

from unsrl_cli.errors import UnsrlError, quote_text
from unsrl_cli.evaluation.counts import EvaluationCounts, Outcome, PredicateFilter, mark_differences
from unsrl_cli.formats.conll.blocks import Block, get_display_name, read_text
from unsrl_cli.formats.conll.parser import ReadOptions, Source
from unsrl_cli.formats.conll.reader import Segment, is_sentence_block, open_source
from unsrl_cli.formats.record import LabelledRecord, Record
from unsrl_cli.formats.writers import OutputWriter
from unsrl_cli.pipeline.corpus import CorpusChunk, build_syntax_configuration
from unsrl_cli.syntax.tree import Tree

type SourceBlock = tuple[Source, Block]

_CACHE_FRIENDLY_SENTENCE_COUNT = 8


@dataclass
class AlignedChunk:
    """The same run of sentences in each corpus."""

    first_sentence_number: int
    system: CorpusChunk | None  # None past the end of the system's corpus.
    gold: list[Segment]
    other: list[Segment] | None = None  # A second system, for a significance test.


@dataclass
class ChunkComparison:
    counts: EvaluationCounts
    errors: list[str] = field(default_factory=list)  # One for each skipped sentence of any corpus.
    diff: bytes = b""
    system_outcomes: list[list[Outcome]] = field(default_factory=list)  # By sentence, if there is a second system.
    other_outcomes: list[list[Outcome]] = field(default_factory=list)


def read_gold_blocks(paths: Iterable[str], options: ReadOptions) -> Iterator[SourceBlock]:
    """Yield the blocks of the gold corpus, whose format and columns are detected independently of the system's."""
    options = replace(options, format="auto", syntax="auto", reads_spacing=False)
    for path in paths:
        source, _, blocks = open_source(read_text(path, options.encoding), get_display_name(path), options)
        yield from ((source, block) for block in blocks)


def align_chunks(
    system_chunks: Iterable[CorpusChunk],
    gold_blocks: Iterator[SourceBlock],
    other_blocks: Iterator[SourceBlock] | None = None,
) -> Iterator[AlignedChunk]:
    def build_chunk(system: CorpusChunk | None, sentence_count: int) -> AlignedChunk:
        other = None if other_blocks is None else _take_sentences(other_blocks, sentence_count)
        return AlignedChunk(sentence_number, system, _take_sentences(gold_blocks, sentence_count), other)

    sentence_number = 1
    for chunk in system_chunks:
        count = sum(is_sentence_block(segment.source, b) for segment, _ in chunk.segments for b in segment.blocks)
        yield build_chunk(chunk, count)
        sentence_number += count
    yield build_chunk(None, 1)


def _take_sentences(blocks: Iterator[SourceBlock], sentence_count: int) -> list[Segment]:
    taken = []
    while sentence_count and (item := next(blocks, None)):
        taken.append(item)
        sentence_count -= is_sentence_block(*item)
    return [Segment(source, [block for _, block in run]) for source, run in groupby(taken, itemgetter(0))]


def pair_records(
    system: Iterable[Record], gold: Iterable[Record], first_number: int, system_name: str = "system's"
) -> Iterator[tuple[Record, Record]]:
    """Pair the sentences of two files, which must have the same words."""
    for number, (system_record, gold_record) in enumerate(zip_longest(system, gold), first_number):
        if system_record is None or gold_record is None:
            record, shorter = (gold_record, system_name) if system_record is None else (system_record, "gold")
            raise UnsrlError(
                f"{record.sentence.get_location()}: sentence {number}, {quote_text(' '.join(record.sentence.forms))}, "
                f"comes after the end of the {shorter} file. Score files that hold the same sentences."
            )
        if system_record.sentence.forms != gold_record.sentence.forms:
            form_pairs = zip_longest(system_record.sentence.forms, gold_record.sentence.forms)
            token_id, forms = next((i, pair) for i, pair in enumerate(form_pairs, 1) if pair[0] != pair[1])
            system_form, gold_form = (quote_text(form) if form else "missing" for form in forms)
            raise UnsrlError(
                f"{system_record.sentence.get_location()}: sentence {number} differs from "
                f"{gold_record.sentence.get_location()}: word {token_id} is {system_form} here and {gold_form} there. "
                "Score files that hold the same words in the same order."
            )
        yield system_record, gold_record


def compare_chunk(
    diff_writer: OutputWriter | None, predicate_filter: PredicateFilter, chunk: AlignedChunk
) -> ChunkComparison:
    counts, other_counts = (EvaluationCounts(predicate_filter=predicate_filter) for _ in range(2))
    comparison, system, marked_records = ChunkComparison(counts), chunk.system, []

    def iterate_records(segments: Iterable[Segment]) -> Iterator[Record]:
        for segment in segments:
            for result in segment.parse_incrementally(_CACHE_FRIENDLY_SENTENCE_COUNT):
                comparison.errors += result.errors
                yield from result.records

    segments = system.segments if system else []
    syntax_by_path = {s.source.path: build_syntax_configuration(p, system.options) for s, p in segments if system}
    system_records = iterate_records(segment for segment, _ in segments)
    gold_records = []
    for record, gold_record in pair_records(system_records, iterate_records(chunk.gold), chunk.first_sentence_number):
        outcomes = counts.add_sentence(record, gold_record)
        if chunk.other is not None:
            comparison.system_outcomes.append(outcomes)
            gold_records.append(gold_record)
        if diff_writer:
            tree = Tree(record.sentence, syntax_by_path[record.sentence.path])
            marked_records.append(LabelledRecord(record, mark_differences(record, gold_record, predicate_filter), tree))
    for pair in pair_records(iterate_records(chunk.other or ()), gold_records, chunk.first_sentence_number, "compared"):
        comparison.other_outcomes.append(other_counts.add_sentence(*pair))
    if diff_writer:
        comparison.diff = diff_writer.format_records(marked_records, [])
    return comparison
