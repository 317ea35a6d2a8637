"""The senses that a predicate may have, each with the predicate's arguments as that sense would group them."""

from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from unsrl_cli.lexicon.frame_files import Roleset
from unsrl_cli.lexicon.instances import Instance, PartOfSpeech, PhraseType
from unsrl_cli.lexicon.lexicon import Entry, Lexicon
from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.supervision.frame_instances import build_instance
from unsrl_cli.stages.supervision.nominals import LabelOdds, build_nominal_instance
from unsrl_cli.stages.supervision.role_features import NUMBERED_ROLES
from unsrl_cli.stages.supervision.role_model import LABELS
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import Slot
from unsrl_cli.syntax.predicates import get_verb_key

_MIN_OBJECT_CONTROL_ROLES = 3
_ABSENT_ROLE_ODDS = 1e-4
_UNKNOWN_ENTRY = Entry(Roleset("", "", [], {}, is_in_first_release=False, link_count=0), [])


@dataclass(frozen=True, slots=True)
class Candidate:
    entry: Entry
    instance: Instance
    omitted_index: int | None = None  # The frame's argument that is part of the predicate or of another argument.
    label_odds: list[LabelOdds] = field(default_factory=list)

    def reweight_probabilities(self, probabilities: Matrix) -> Matrix:
        """Return [phrases, `LABELS`] `probabilities` times `label_odds`, and near zero for roles the roleset lacks."""
        if roles := self.entry.roleset.roles:
            probabilities[:, [i for i, label in enumerate(NUMBERED_ROLES) if label not in roles]] *= _ABSENT_ROLE_ODDS
        for row, odds in zip(probabilities, self.label_odds, strict=False):
            row[list(map(LABELS.index, odds))] *= np.array(list(odds.values()))
        probabilities /= probabilities.sum(1, keepdims=True)
        return probabilities


def list_verb_candidates(frame: Frame, lexicon: Lexicon) -> list[Candidate]:
    """Return the senses of the verb with its particle, or else alone. A verb that the lexicon lacks has none."""
    tree, index = frame.tree, frame.predicate_index
    if not tree.language.is_english:
        return []
    lemma, instance = tree.sentence.get_lemma(index), build_instance(frame, PartOfSpeech.VERB)
    entries = _find_entries(lexicon, PartOfSpeech.VERB, [get_verb_key(tree, index), lemma])
    # A roleset without roles is a semi-modal, such as "have to", to which the rules give no arguments.
    entries = [entry for entry in entries if bool(entry.roleset.roles) == bool(instance.phrases)] or entries
    small_clause = _merge_small_clause(frame, instance)
    candidates = [
        Candidate(entry, *small_clause)
        if small_clause and len(entry.roleset.roles) < _MIN_OBJECT_CONTROL_ROLES
        else Candidate(entry, instance)
        for entry in entries
    ]
    if index + 1 in frame.argument_indices:  # The parser may take a particle for an adverb: "look forward".
        phrase_index = frame.argument_indices.index(index + 1)
        if (phrase := instance.phrases[phrase_index]).type is PhraseType.ADVERB:
            phrasal_entries = lexicon.find_entries(PartOfSpeech.VERB, f"{lemma}_{phrase.head}")
            phrasal_instance = replace(instance, phrases=[p for p in instance.phrases if p is not phrase])
            candidates += [Candidate(entry, phrasal_instance, phrase_index) for entry in phrasal_entries]
    return candidates


def list_nominal_candidates(frame: Frame, light_verb: Clause | None, lexicon: Lexicon) -> list[Candidate]:
    """Return the senses of a noun or adjective. One that the lexicon lacks gets a roleset without id or roles."""
    tree, index = frame.tree, frame.predicate_index
    instance, label_odds = build_nominal_instance(frame, light_verb)
    lemmas = [tree.sentence.get_lemma(index), instance.form]
    senses = (_find_entries(lexicon, tag, lemmas) for tag in (instance.part_of_speech, *PartOfSpeech))
    return [Candidate(entry, instance, None, label_odds) for entry in next(filter(None, senses), [_UNKNOWN_ENTRY])]


def _find_entries(lexicon: Lexicon, part_of_speech: PartOfSpeech, lemmas: list[str]) -> list[Entry]:
    """Return the entries of the first of `lemmas` that has any."""
    return next(filter(None, (lexicon.find_entries(part_of_speech, lemma) for lemma in lemmas)), [])


def _merge_small_clause(frame: Frame, instance: Instance) -> tuple[Instance, int] | None:
    """Return `instance` with its object and the open complement after it as one clause, and the complement's index.

    A roleset with two roles takes "him to go" in "want him to go" as one argument, which the object heads.
    """
    slots = [argument.slot for argument in frame.arguments] if instance.phrases else []
    if Slot.OPEN_COMPLEMENT not in slots or Slot.OBJECT not in slots[: slots.index(Slot.OPEN_COMPLEMENT)]:
        return None
    object_index, complement_index = slots.index(Slot.OBJECT), slots.index(Slot.OPEN_COMPLEMENT)
    phrases = instance.phrases.copy()
    phrases[object_index] = replace(phrases[object_index], type=PhraseType.COMPLEMENT, head="")
    del phrases[complement_index]
    return replace(instance, phrases=phrases), complement_index
