"""The boundary between records, which hold the input's annotation, and batches, which do not."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from operator import attrgetter

from unsrl_cli.core.proposition import Argument, Embedding, Proposition
from unsrl_cli.core.sentence import VERBAL_TAGS, Sentence
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.reader import DETECTION_SENTENCE_COUNT
from unsrl_cli.formats.record import LabelledRecord, Record
from unsrl_cli.pipeline.change_detection import CorpusProperty, Observations, add_observation
from unsrl_cli.pipeline.corpus import CorpusChunk, CorpusProfile, InputOptions, build_syntax_configuration
from unsrl_cli.stages.batch import Batch, Frame
from unsrl_cli.stages.predicates import select_predicates
from unsrl_cli.syntax.functions import Function
from unsrl_cli.syntax.language_detection import detect_sentence_language
from unsrl_cli.syntax.predicates import build_default_sense, find_copulas, find_predicates
from unsrl_cli.syntax.scheme_detection import compute_unknown_ratio, select_sentence_scheme
from unsrl_cli.syntax.tree import SyntaxConfiguration, Tree


@dataclass
class InputSummary:
    """What the commands report about their input."""

    sentence_count: int = 0
    frame_count: int = 0
    skipped_copula_count: int = 0  # Among found predicates: the frames that `--copulas` would add.
    has_arguments: bool = False  # As read, before any stage.
    errors: list[str] = field(default_factory=list)  # One for each skipped sentence.
    observations: Observations = field(default_factory=dict)

    def add(self, other: InputSummary) -> None:
        self.sentence_count += other.sentence_count
        self.frame_count += other.frame_count
        self.skipped_copula_count += other.skipped_copula_count
        self.has_arguments |= other.has_arguments
        self.errors += other.errors
        for name, locations in other.observations.items():
            self.observations.setdefault(name, []).extend(locations)


@dataclass
class ParsedChunk:
    records: list[Record] = field(default_factory=list)
    trees: list[Tree | None] = field(default_factory=list)  # One per record; None if it has no predicate.
    syntaxes: list[SyntaxConfiguration] = field(default_factory=list)  # One per record.
    batch: Batch = field(default_factory=Batch)
    trailing_comments: list[str] = field(default_factory=list)
    summary: InputSummary = field(default_factory=InputSummary)

    def add_records(self, records: list[Record], profile: CorpusProfile, options: InputOptions) -> None:
        """Add a frame for each predicate. Only the positions and embeddings of its arguments are copied."""
        syntax, batch, summary = build_syntax_configuration(profile, options), self.batch, self.summary
        for record in records:
            record.has_ud_relations = profile.scheme == "ud2"
            marked_indices = _get_marked_indices(record, profile, options)
            if not marked_indices and not _may_have_predicates(record, marked_indices, options):
                self.trees.append(None)
                continue
            tree = _build_tree(record.sentence, syntax, options)
            frames = select_predicates(tree, marked_indices, options.includes_copulas)
            self.trees.append(tree if tree.predicate_indices or options.includes_nominals else None)
            if frames:
                batch.trees.append(tree)
                batch.frames += frames
            if options.is_passthrough:
                continue
            if options.includes_nominals:
                # Earlier stages of a pipe mark only verbs.
                is_unmarked = marked_indices is None or (options.requires_arguments and not profile.marks_nominals)
                _add_nominal_frames(batch, record, tree, frames, is_unmarked)
            if marked_indices is None and not options.includes_copulas:
                summary.skipped_copula_count += len(find_copulas(tree))
            has_arguments = options.reading.reads_arguments and _copy_argument_positions(record, frames)
            summary.has_arguments |= has_arguments
            _observe_sentence(summary.observations, tree, has_arguments, profile, options)
        self.records += records
        self.syntaxes += [syntax] * len(records)
        batch.sentences += [record.sentence for record in records]
        summary.sentence_count, summary.frame_count = len(self.records), len(batch.frames) + len(batch.nominal_frames)

    def get_input_annotation(self) -> list[LabelledRecord]:
        """Return the records with their own propositions."""
        return [LabelledRecord(r, r.propositions, tree) for r, tree in zip(self.records, self.trees, strict=True)]

    def get_predicted_annotation(self) -> list[LabelledRecord]:
        """Return the records with the batch's annotation. Only a sense is taken over from the input."""
        batch, embeddings, labelled_records = self.batch, self._iterate_embeddings(), []
        frames_by_tree = batch.group_frames_by_tree()
        for frame in batch.nominal_frames:
            frames_by_tree.setdefault(frame.tree, []).append(frame)
        for record, tree, syntax in zip(self.records, self.trees, self.syntaxes, strict=True):
            frames = frames_by_tree.get(tree) if tree else None
            propositions = _build_propositions(record, tree, frames or [], embeddings) if tree else []
            if record.sentence in batch.annotations:
                propositions, tree = batch.annotations[record.sentence], tree or Tree(record.sentence, syntax)
            elif not frames:
                tree = None
            labelled_records.append(LabelledRecord(record, propositions, tree))
        return labelled_records

    def _iterate_embeddings(self) -> Iterator[Embedding] | None:
        matrix = self.batch.embeddings
        return (Embedding(matrix.embedding_id, row.tobytes()) for row in matrix.rows) if matrix else None


def _get_marked_indices(record: Record, profile: CorpusProfile, options: InputOptions) -> list[int] | None:
    """Return the indices of the record's predicates, or None if they are to be found."""
    indices = [proposition.predicate_index for proposition in record.propositions]
    if record.has_predicate_columns:
        if indices and not profile.uses_marked_predicates:
            raise UnsrlError(
                f"{record.sentence.get_location(indices[0])}: a predicate is marked here, but none is in the first "
                f"{DETECTION_SENTENCE_COUNT:,} sentences. Choose --predicates given or --predicates find."
            )
        return indices if profile.uses_marked_predicates else None
    # CoNLL-U cannot tell a sentence with no predicate from one that was never annotated, so each decides for itself.
    keeps_unmarked = not options.finds_unmarked_predicates or (
        options.requires_arguments and profile.uses_marked_predicates
    )
    return indices if indices or keeps_unmarked else None


def _add_nominal_frames(batch: Batch, record: Record, tree: Tree, frames: list[Frame], is_unmarked: bool) -> None:
    """Add a frame for each marked predicate that is not in `frames`, or leave the tree to the lexicon."""
    verbal_indices = {frame.predicate_index for frame in frames}
    nominal_frames = [Frame(tree, index) for index in tree.predicate_indices if index not in verbal_indices]
    _copy_argument_positions(record, nominal_frames)
    batch.nominal_frames += nominal_frames
    if is_unmarked and not nominal_frames:
        batch.unmarked_trees.append(tree)


def _may_have_predicates(record: Record, marked_indices: list[int] | None, options: InputOptions) -> bool:
    """Return True if a sentence with no marks needs a tree: to find predicates, or to see that it has verbs."""
    if options.is_passthrough:
        return False
    return marked_indices is None or options.includes_nominals or not VERBAL_TAGS.isdisjoint(record.sentence.upos_tags)


def _build_tree(sentence: Sentence, syntax: SyntaxConfiguration, options: InputOptions) -> Tree:
    tree = Tree(sentence, syntax)
    if options.scheme == "auto" and Function.UNKNOWN in tree.functions:
        scheme = select_sentence_scheme(sentence, syntax.scheme)
        if scheme is not syntax.scheme:
            return Tree(sentence, replace(syntax, scheme=scheme))
    return tree


def _observe_sentence(
    observations: Observations, tree: Tree, has_arguments: bool, profile: CorpusProfile, options: InputOptions
) -> None:
    sentence = tree.sentence
    if options.scheme == "auto":
        is_known = Function.UNKNOWN not in tree.functions or compute_unknown_ratio(sentence, tree.syntax.scheme) < 1 / 3
        add_observation(observations, CorpusProperty.SCHEME, sentence, is_known)
    if options.language == "auto" and (language := detect_sentence_language(sentence)):
        add_observation(observations, CorpusProperty.LANGUAGE, sentence, language == profile.language)
    if options.finds_unmarked_predicates and (tree.predicate_indices or find_predicates(tree)):
        if options.requires_arguments:
            add_observation(observations, CorpusProperty.ARGUMENTS, sentence, has_arguments)
        else:
            add_observation(observations, CorpusProperty.PREDICATE_MARKS, sentence, bool(tree.predicate_indices))


def _copy_argument_positions(record: Record, frames: list[Frame]) -> bool:
    """Return True if any of `frames` has an argument."""
    arguments_by_predicate = {p.predicate_index: p.arguments for p in record.propositions}
    for frame in frames:
        arguments = arguments_by_predicate.get(frame.predicate_index, ())
        frame.argument_indices = [argument.token_index for argument in arguments]
        frame.input_embeddings = [argument.embedding for argument in arguments]
    return any(frame.argument_indices for frame in frames)


def _build_propositions(
    record: Record, tree: Tree, frames: list[Frame], embeddings: Iterator[Embedding] | None
) -> list[Proposition]:
    input_senses = {proposition.predicate_index: proposition.sense for proposition in record.propositions}
    propositions = []
    for frame in frames:
        index, arguments = frame.predicate_index, frame.predictions
        if arguments is None:
            arguments = list(map(Argument, frame.argument_indices))
            if embeddings:
                for argument in arguments:
                    argument.embedding = next(embeddings)
        sense = frame.sense or input_senses.get(index) or build_default_sense(tree, index)
        propositions.append(Proposition(index, sense, arguments))
    if (frame_indices := [frame.predicate_index for frame in frames]) != tree.predicate_indices:
        for index in set(tree.predicate_indices).difference(frame_indices):  # A noun or an adjective keeps its mark.
            propositions.append(Proposition(index, input_senses.get(index) or build_default_sense(tree, index)))
        propositions.sort(key=attrgetter("predicate_index"))
    return propositions


def parse_chunk(chunk: CorpusChunk) -> ParsedChunk:
    parsed = ParsedChunk()
    for segment, profile in chunk.segments:
        result = segment.parse()
        if result.records:  # An earlier file's last comments stay before this one's first sentence.
            result.records[0].comments[:0], parsed.trailing_comments = parsed.trailing_comments, []
        parsed.add_records(result.records, profile, chunk.options)
        parsed.trailing_comments += result.trailing_comments
        parsed.summary.errors += result.errors
    return parsed


def parse_chunk_incrementally(chunk: CorpusChunk, max_record_count: int) -> Iterator[ParsedChunk]:
    """Yield the chunk in parts of at most `max_record_count` sentences."""
    for segment, profile in chunk.segments:
        for result in segment.parse_incrementally(max_record_count):
            parsed = ParsedChunk(trailing_comments=result.trailing_comments, summary=InputSummary(errors=result.errors))
            parsed.add_records(result.records, profile, chunk.options)
            yield parsed
