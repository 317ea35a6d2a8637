"""Correcting the role probabilities with labelled sentences, in the role names that those use."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
lazy from scipy.optimize import linear_sum_assignment

from unsrl_cli.core.roles import NO_ROLE, normalize_role
from unsrl_cli.errors import InvalidModelError
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame, RoleScores
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.roles.decoder import decode_roles
from unsrl_cli.stages.roles.role_columns import BASIC_ROLE_BY_CONSTRUCTION_ROLE, BASIC_ROLES
from unsrl_cli.stages.stage import NoSettings, SavedState, Stage, TrainingOptions
from unsrl_cli.stages.supervision.regression import Examples, OffsetRegression
from unsrl_cli.syntax.functions import LinkType, Slot
from unsrl_cli.syntax.predicates import find_particle

_MIN_FULL_MAPPING_LABELS = 200  # From this many labels, every role name is assumed to have occurred.
_PROBABILITY_FLOOR = 0.002
_FEATURE_L2, _VECTOR_L2 = 0.5, 50.0
_L2_DOUBLING_LABEL_COUNT = 400  # Few labels are a poor sample: the penalty is scaled by 1 + this / label count.
_COMPLEMENT_SLOTS = frozenset((Slot.OBJECT, Slot.COMPLEMENT, Slot.OPEN_COMPLEMENT, Slot.INDIRECT_OBJECT))


def match_role_names(roles: Sequence[str], predicted_ids: list[int], labels: list[str]) -> list[str | None]:
    """Return the labelled file's name for each of `roles`, or None for a role that it does not use."""
    spellings = {normalize_role(label): label for label in sorted(set(labels))}
    known_count = sum(normalize_role(label) in roles for label in labels)
    agreement_count = sum(normalize_role(label) == roles[i] for i, label in zip(predicted_ids, labels, strict=True))
    if 2 * known_count > len(labels) and (2 * agreement_count > len(labels) or len(labels) < 20):  # PropBank's names.
        uses_long_form = any(label != normalized for normalized, label in spellings.items())
        return [spellings.get(role, role.replace("A", "ARG", 1) if uses_long_form else role) for role in roles]
    names = sorted(set(labels))
    cooccurrences = np.zeros((len(roles), len(names)))
    np.add.at(cooccurrences, (predicted_ids, [names.index(label) for label in labels]), 1)
    assignment = zip(*linear_sum_assignment(cooccurrences, True), strict=True)
    matches = {row: names[column] for row, column in assignment if cooccurrences[row, column]}
    if len(labels) < _MIN_FULL_MAPPING_LABELS:
        return [matches.get(row, role + "'" * (role in names)) for row, role in enumerate(roles)]
    return [
        matches.get(row, names[counts.argmax()] if counts.any() else None) for row, counts in enumerate(cooccurrences)
    ]


def extract_adapter_features(frames: list[Frame], probabilities: Matrix) -> list[list[str]]:
    """Return the same number of strings for each argument. The strings are part of the saved format."""
    predicted_ids, rows = iter(probabilities.argmax(1).tolist()), []
    for frame in frames:
        tree, verb = frame.tree, frame.tree.sentence.get_lemma(frame.predicate_index)
        slots = {a.deep_slot for a in frame.arguments if a.link_type is not LinkType.RELATIVE_PRONOUN}
        is_transitive = frame.clause.is_passive or bool(slots & {Slot.OBJECT, Slot.COMPLEMENT})
        complements = sorted(slot.value for slot in slots & _COMPLEMENT_SLOTS)
        phrasal_verb = f"{verb} {find_particle(tree, frame.predicate_index) or ''}"
        for argument, role_id in zip(frame.arguments, predicted_ids, strict=False):
            slot = f"{argument.deep_slot} {argument.link_type is LinkType.RELATIVE_PRONOUN}"
            marked_slot, lemma = f"{slot} {argument.marker}", argument.content_lemma
            upos, is_event = tree.upos_tags[argument.content_index], argument.content_index in tree.predicate_indices
            rows.append(
                [
                    f"guess {role_id} {slot}",
                    f"guess, marker {role_id} {marked_slot}",
                    f"guess, link {role_id} {argument.link_type} {upos} {argument.token_index < frame.predicate_index}",
                    f"verb, guess {verb} {role_id} {slot}",
                    f"verb, place {verb} {marked_slot}",
                    f"verb, valency {verb} {slot} {is_transitive}",
                    f"verb, valency, place {phrasal_verb} {marked_slot} {is_transitive}",
                    f"verb, kind {verb} {slot} {upos} {argument.cues[:1]}",
                    f"verb, frame {verb} {slot} {complements}",
                    f"verb, event {verb} {slot} {is_event}",
                    f"event {slot} {is_event} {upos}",
                    f"filler {lemma} {slot}",
                    f"filler, marker {lemma} {marked_slot}",
                    f"verb, filler {verb} {lemma} {slot}",
                ]
            )
    return rows


class RoleAdapterState(Struct, forbid_unknown_fields=True):
    names: list[str]
    features: list[str]


class RoleAdapter(Stage[NoSettings]):
    """A logistic regression over the labelled file's role names, with the earlier scorer's probabilities as prior."""

    State = RoleAdapterState

    def __init__(self, role_names: list[str], renaming: Matrix, regression: OffsetRegression) -> None:
        super().__init__(NoSettings())
        self.role_names, self.regression = role_names, regression
        self.renaming = renaming  # [the earlier scorer's names, `role_names`]

    @classmethod
    def fit(cls, batches: list[Batch], settings: NoSettings, options: TrainingOptions) -> Self:
        assert options.labelled and options.labelled.batch.role_scores
        scores = options.labelled.batch.role_scores
        counts = Counter(options.labelled.roles)
        spellings = {normalize_role(label): label for label, _ in reversed(counts.most_common())}
        labels = [spellings[normalize_role(label)] for label in options.labelled.roles]
        matched_names = match_role_names(scores.names, scores.probabilities.argmax(1).tolist(), labels)
        if NO_ROLE in scores.names:
            matched_names[scores.names.index(NO_ROLE)] = NO_ROLE
        role_names = sorted({*labels, *filter(None, matched_names)})
        renaming = np.array([[name == matched for name in role_names] for matched in matched_names], np.float32)
        examples = _build_examples(options.labelled.batch, scores, renaming)
        penalty_scale = 1 + _L2_DOUBLING_LABEL_COUNT / len(labels)
        targets = list(map(role_names.index, labels))
        regression = OffsetRegression.fit(examples, targets, penalty_scale * _FEATURE_L2, penalty_scale * _VECTOR_L2)
        return cls(role_names, renaming, regression)

    @classmethod
    def load(cls, state: SavedState, settings: NoSettings, runtime: RuntimeOptions) -> Self:
        values: RoleAdapterState = state.values
        regression = OffsetRegression.load(state, values.features, len(values.names))
        return cls(values.names, state.get_array("renaming"), regression)

    def get_state(self) -> SavedState:
        values = RoleAdapterState(self.role_names, self.regression.vocabulary.tokens)
        return SavedState(values, self.regression.get_arrays() | {"renaming": self.renaming})

    def apply(self, batch: Batch) -> None:
        if scores := batch.role_scores:
            if len(scores.names) != len(self.renaming):
                raise InvalidModelError("the model is damaged: its role adapter does not match its other stages.")
            probabilities = self.regression.predict_probabilities(_build_examples(batch, scores, self.renaming))
            decode_roles(batch.nonempty_frames, probabilities, self.role_names)
        spellings = {normalize_role(name): name for name in self.role_names}
        for prediction in (p for frame in batch.nominal_frames for p in frame.predictions or ()):
            prediction.role = spellings.get(prediction.role, prediction.role)


def _build_examples(batch: Batch, scores: RoleScores, renaming: Matrix) -> Examples:
    log_priors = np.log(scores.probabilities @ renaming + _PROBABILITY_FLOOR)
    return Examples(log_priors, extract_adapter_features(batch.nonempty_frames, scores.probabilities), scores.vectors)


def convert_format_1_arrays(state: SavedState) -> dict[str, NDArray[Any]]:
    """Return a `RoleAdapter`'s arrays from those of a format-1 role stage, which held it with dense weights."""
    renaming, weights = state.get_array("tutor.renaming"), state.get_array("tutor.features")
    construction_rows = [BASIC_ROLES.index(role) for role in BASIC_ROLE_BY_CONSTRUCTION_ROLE.values()]
    feature_ids, class_ids = weights.nonzero()
    return {
        "renaming": np.vstack([renaming, renaming[construction_rows]]),
        "weights": weights[feature_ids, class_ids],
        "feature_ids": feature_ids,
        "class_ids": class_ids,
        "vectors": state.get_array("tutor.vectors"),
    }
