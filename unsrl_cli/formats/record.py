"""A sentence as a file holds it."""

from dataclasses import dataclass, field

from unsrl_cli.core.proposition import Proposition
from unsrl_cli.core.sentence import Sentence
from unsrl_cli.syntax.tree import Tree


@dataclass(slots=True)
class ConlluFields:
    """What CoNLL-U holds and CoNLL-2009 has no column for."""

    deps: list[str]
    misc: list[str]
    non_word_rows: list[tuple[int, list[str]]]  # Multiword ranges and empty nodes, after that many words.


@dataclass(slots=True)
class Record:
    """`propositions` is the file's annotation, possibly gold. The other fields exist to be written back."""

    sentence: Sentence
    propositions: list[Proposition] = field(default_factory=list)
    has_predicate_columns: bool = False  # So no mark means no predicate, not unannotated.
    has_ud_relations: bool = False
    comments: list[str] = field(default_factory=list)
    feat_cells: list[str] | None = None  # CoNLL-2009's FEAT column, where it differs from `sentence.features`.
    predicted_columns: list[list[str]] | None = None  # PLEMMA, PPOS, PFEAT, PHEAD and PDEPREL.
    conllu_fields: ConlluFields | None = None


@dataclass(slots=True)
class LabelledRecord:
    """What a writer receives: a record, and the propositions to write in place of its own."""

    record: Record
    propositions: list[Proposition]
    tree: Tree | None  # None if no predicate is labelled.
