"""A corpus as a stream of chunks: unparsed text, with what is needed to build its trees in a worker process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from unsrl_cli.core.sentence import Sentence
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.blocks import Block, get_display_name, read_text
from unsrl_cli.formats.conll.parser import ReadOptions, Source
from unsrl_cli.formats.conll.provenance import find_document_id
from unsrl_cli.formats.conll.reader import DETECTION_SENTENCE_COUNT, Segment, open_source
from unsrl_cli.formats.record import Record
from unsrl_cli.pipeline.change_detection import MIN_LANGUAGE_RUN_LENGTH
from unsrl_cli.syntax.language import ENGLISH, OTHER_LANGUAGE, load_language
from unsrl_cli.syntax.language_detection import detect_language, guess_language
from unsrl_cli.syntax.parse_quality import has_high_parse_error_rate
from unsrl_cli.syntax.predicates import find_predicates
from unsrl_cli.syntax.scheme import Scheme, load_scheme
from unsrl_cli.syntax.scheme_detection import covers_relations, detect_scheme, select_sentence_scheme, validate_scheme
from unsrl_cli.syntax.tree import SyntaxConfiguration, Tree

CHUNK_SENTENCE_COUNT = 256
_MAX_CHUNK_LENGTH = 16 << 20
_MIN_UNMARKED_FILE_SENTENCES = 4  # A short file with this many sentences of unmarked verbs is unannotated.


@dataclass(frozen=True)
class InputOptions:
    reading: ReadOptions = field(default_factory=ReadOptions)
    scheme: str = "auto"
    language: str = "auto"
    finds_unmarked_predicates: bool = True  # In a file that marks none.
    includes_copulas: bool = False
    includes_nominals: bool = False
    uses_cue_words: bool = True
    cue_words_text: str = ""  # The text of the user's file, so that a saved model can keep it.
    requires_english: bool = False  # The model in use was trained on English.
    requires_arguments: bool = False  # No stage identifies them.
    is_passthrough: bool = False  # The input's own annotation is kept, so no scheme or language is refused.


@dataclass(frozen=True, slots=True)
class CorpusProfile:
    """The detected or given properties of a run of sentences."""

    scheme: str
    language: str
    uses_marked_predicates: bool
    has_unreliable_parses: bool | None
    marks_nominals: bool = False  # A marked predicate is not a verb.


@dataclass(frozen=True)
class CorpusChunk:
    segments: list[tuple[Segment, CorpusProfile]]
    options: InputOptions


class _OpenFile(NamedTuple):
    source: Source
    first_records: list[Record]
    blocks: Iterator[Block]


def build_syntax_configuration(profile: CorpusProfile, options: InputOptions) -> SyntaxConfiguration:
    language = load_language(profile.language, options.uses_cue_words, options.cue_words_text)
    return SyntaxConfiguration(load_scheme(profile.scheme), language, profile.has_unreliable_parses)


def detect_profile(sentences: list[Sentence], has_marks: bool, options: InputOptions) -> CorpusProfile:
    is_detected = options.scheme == "auto"
    scheme_name = detect_scheme(sentences) if is_detected else options.scheme
    scheme, uses_marks = load_scheme(scheme_name), has_marks or not options.finds_unmarked_predicates
    language = _select_language(sentences, scheme, options)
    if options.is_passthrough and not options.reading.reads_spacing:
        return CorpusProfile(scheme_name, language, uses_marks, None)
    if is_detected and not options.is_passthrough:
        validate_scheme(scheme, sentences)
    if is_detected and not covers_relations(scheme, sentences):
        sentences = [sentence for sentence in sentences if select_sentence_scheme(sentence, scheme) is scheme]
    syntax = SyntaxConfiguration(scheme, load_language(language))
    is_unreliable = has_high_parse_error_rate([Tree(sentence, syntax) for sentence in sentences])
    return CorpusProfile(scheme_name, language, uses_marks, is_unreliable)


def _select_language(sentences: list[Sentence], scheme: Scheme, options: InputOptions) -> str:
    if options.language != "auto":
        return options.language
    language = detect_language(sentences) if scheme.may_be_english or not sentences else OTHER_LANGUAGE
    if options.requires_english and language == OTHER_LANGUAGE:
        raise UnsrlError(
            f"{sentences[0].get_location()}: the text does not look English, and the model was trained on English. "
            "Train one on this language, or give --language en."
        )
    return language or (ENGLISH if options.requires_english else guess_language(sentences))


def read_chunks(paths: Iterable[str], options: InputOptions) -> Iterator[CorpusChunk]:
    texts = ((get_display_name(path), read_text(path, options.reading.encoding)) for path in paths)
    return split_into_chunks(texts, options)


def split_into_chunks(texts: Iterable[tuple[str, Iterable[str]]], options: InputOptions) -> Iterator[CorpusChunk]:
    """Yield the chunks of `texts`, each a display name and the parts of one file's text. A chunk may span files."""
    files = (_OpenFile(*open_source(text_parts, name, options.reading)) for name, text_parts in texts)
    segments: list[tuple[Segment, CorpusProfile]] = []
    sentence_number, block_count, length, has_document_ids = 1, 0, 0, False
    for file, profile in _assign_profiles(files, options):
        document_id, segment = None, None
        for index, block in enumerate(file.blocks):
            if segment is None:
                ends_document = has_document_ids and not index and find_document_id(block[1]) is None
                segment = Segment(file.source, [], document_id, sentence_number, ends_document)
                segments.append((segment, profile))
            segment.blocks.append(block)
            sentence_number, block_count, length = sentence_number + 1, block_count + 1, length + len(block[1])
            if block[1][0] == "#" and (new_document_id := find_document_id(block[1])) is not None:
                document_id, has_document_ids = new_document_id, True
            if block_count == CHUNK_SENTENCE_COUNT or length > _MAX_CHUNK_LENGTH:
                yield CorpusChunk(segments, options)
                segments, segment, block_count, length = [], None, 0, 0
    if segments:
        yield CorpusChunk(segments, options)


def _assign_profiles(files: Iterator[_OpenFile], options: InputOptions) -> Iterator[tuple[_OpenFile, CorpusProfile]]:
    """Detect a long file's profile from its own first sentences, and a run of short files' as if concatenated."""
    run_profile, run_layout, next_file = None, None, next(files, None)
    while next_file:
        group, next_file = [next_file], None
        is_short = _is_short(group[0])
        if run_profile is None or not is_short or group[0].source.layout != run_layout:
            records, run_layout = group[0].first_records.copy(), group[0].source.layout
            while is_short and len(records) < DETECTION_SENTENCE_COUNT and (file := next(files, None)):
                if not _is_short(file) or (file.first_records and file.source.layout != run_layout):
                    next_file = file
                    break
                group.append(file)
                records += file.first_records
            records = records[:DETECTION_SENTENCE_COUNT]
            run_profile = detect_profile([r.sentence for r in records], any(r.propositions for r in records), options)
            if options.includes_nominals:
                is_verbal = all(r.sentence.is_verb(p.predicate_index) for r in records for p in r.propositions)
                run_profile = replace(run_profile, marks_nominals=not is_verbal)
            del records
        for file in group:
            profile = _refine_profile(run_profile, file.first_records, options) if is_short else run_profile
            file.first_records.clear()
            yield file, profile
        run_profile = run_profile if is_short else None
        next_file = next_file or next(files, None)


def _is_short(file: _OpenFile) -> bool:
    return len(file.first_records) < CHUNK_SENTENCE_COUNT


def _refine_profile(profile: CorpusProfile, records: list[Record], options: InputOptions) -> CorpusProfile:
    """Override the properties of a run of short files for which one file gives enough evidence by itself."""
    sentences = [record.sentence for record in records]
    if len(sentences) >= MIN_LANGUAGE_RUN_LENGTH:
        scheme = load_scheme(detect_scheme(sentences) if options.scheme == "auto" else options.scheme)
        profile = replace(profile, language=_select_language(sentences, scheme, options))
    if any(record.propositions for record in records):
        return replace(profile, uses_marked_predicates=True)
    if profile.uses_marked_predicates and options.finds_unmarked_predicates:
        syntax = build_syntax_configuration(profile, options)
        if sum(bool(find_predicates(Tree(s, syntax))) for s in sentences) >= _MIN_UNMARKED_FILE_SENTENCES:
            return replace(profile, uses_marked_predicates=False)
    return profile


def build_passthrough_options(reading: ReadOptions, scheme: str, needs_phrases: bool) -> InputOptions:
    """Return the options of a command that keeps the input's own propositions."""
    reading = replace(reading, reads_spacing=needs_phrases)
    # Only phrases depend on the language, so other work skips its detection.
    language = "auto" if needs_phrases else ENGLISH
    return InputOptions(reading, scheme, language, finds_unmarked_predicates=False, is_passthrough=True)
