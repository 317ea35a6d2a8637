"""Giving a sentence that is in the labelled file exactly the file's annotation."""

import hashlib
from typing import Annotated, Self

from msgspec import Meta, Struct

from unsrl_cli.core.proposition import Argument, Proposition
from unsrl_cli.core.roles import normalize_role
from unsrl_cli.core.sentence import Sentence
from unsrl_cli.errors import InvalidModelError
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.stage import NoSettings, SavedState, Stage, TrainingOptions

type _Index = Annotated[int, Meta(ge=0)]
type _Cell = Annotated[str, Meta(pattern=r"^[^\t\r\n]+\Z")]


class _SavedProposition(Struct, array_like=True):
    predicate_index: _Index
    sense: _Cell
    arguments: list[tuple[_Index, _Cell, str | None]]  # Token index, role and description.


class AnnotationState(Struct, forbid_unknown_fields=True):
    propositions_by_key: dict[str, list[_SavedProposition]]


class AnnotationMemory(Stage[NoSettings]):
    """Sentences match if their token forms do. Of two annotations of one sentence, the later wins."""

    State = AnnotationState

    def __init__(self, state: AnnotationState) -> None:
        super().__init__(NoSettings())
        self._state = state

    @classmethod
    def fit(cls, batches: list[Batch], settings: NoSettings, options: TrainingOptions) -> Self:
        assert options.labelled
        rolesets = {entry.roleset.id: entry.roleset for entry in (options.lexicon.entries if options.lexicon else ())}

        def convert_proposition(proposition: Proposition) -> _SavedProposition:
            descriptions = rolesets[proposition.sense].get_descriptions() if proposition.sense in rolesets else {}
            arguments = [
                (argument.token_index, argument.role, descriptions.get(normalize_role(argument.role)))
                for argument in proposition.arguments
            ]
            return _SavedProposition(proposition.predicate_index, proposition.sense, arguments)

        items = options.labelled.propositions.items()
        return cls(AnnotationState({_compute_key(s): list(map(convert_proposition, found)) for s, found in items}))

    @classmethod
    def load(cls, state: SavedState, settings: NoSettings, runtime: RuntimeOptions) -> Self:
        return cls(state.values)

    def get_state(self) -> SavedState:
        return SavedState(self._state)

    def apply(self, batch: Batch) -> None:
        for sentence in batch.sentences:
            if (saved := self._state.propositions_by_key.get(_compute_key(sentence))) is not None:
                batch.annotations[sentence] = [_restore_proposition(proposition, sentence) for proposition in saved]


def _compute_key(sentence: Sentence) -> str:
    return hashlib.blake2b("\t".join(sentence.forms).encode(errors="replace"), digest_size=16).hexdigest()


def _restore_proposition(saved: _SavedProposition, sentence: Sentence) -> Proposition:
    if max([saved.predicate_index, *(index for index, _, _ in saved.arguments)]) >= len(sentence.forms):
        raise InvalidModelError(f"{sentence.get_location()}: the model's annotation of this sentence is damaged.")
    arguments = [Argument(index, role, description=description) for index, role, description in saved.arguments]
    return Proposition(saved.predicate_index, saved.sense, arguments)
