"""Correcting the identifier with labelled sentences."""

from typing import Self

import numpy as np
from msgspec import Struct

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame
from unsrl_cli.stages.stage import NoSettings, SavedState, Stage, TrainingOptions
from unsrl_cli.stages.supervision.regression import Examples, OffsetRegression
from unsrl_cli.syntax.functions import MARKERS, SUBJECTS, Function

_MAX_ANCESTOR_COUNT = 3
_MAX_SCANNED_TOKENS = 30  # Between a predicate and a candidate.
_MAX_DISTANCE = 100  # Of a candidate that the identifier rejected. It bounds the candidates of each predicate.
_LOG_PRIORS = np.log(np.array([[0.99, 0.01], [0.05, 0.95]], np.float32))  # By the identifier's decision.
_L2 = 1.0
_COMPLEMENT_FUNCTIONS = (Function.OBJECT, Function.INDIRECT_OBJECT, Function.COMPLEMENT, Function.OPEN_COMPLEMENT)
_SHAREABLE_FUNCTIONS = SUBJECTS | {Function.OBJECT, Function.INDIRECT_OBJECT}
_LINKING_FUNCTIONS = MARKERS | {Function.COORDINATOR, Function.FIXED}


class ArgumentAdapterState(Struct, forbid_unknown_fields=True):
    features: list[str]


class ArgumentAdapter(Stage[NoSettings]):
    """A logistic regression that accepts or rejects each candidate token, with the identifier's decision as prior."""

    State = ArgumentAdapterState

    def __init__(self, regression: OffsetRegression) -> None:
        super().__init__(NoSettings())
        self.regression = regression

    @classmethod
    def fit(cls, batches: list[Batch], settings: NoSettings, options: TrainingOptions) -> Self:
        assert options.labelled
        labelled = options.labelled
        # A sentence without any role may be unannotated, and would teach that nothing is an argument.
        sentences = {s for s, found in labelled.propositions.items() if any(p.arguments for p in found)}
        frame_pairs = zip(labelled.identified.frames, labelled.batch.frames, strict=True)
        pairs = [(predicted, gold) for predicted, gold in frame_pairs if gold.tree.sentence in sentences]
        examples, candidates = _build_examples([predicted for predicted, _ in pairs])
        targets = [
            int(index in gold.argument_indices)
            for (_, gold), indices in zip(pairs, candidates, strict=True)
            for index in indices
        ]
        return cls(OffsetRegression.fit(examples, targets, _L2))

    @classmethod
    def load(cls, state: SavedState, settings: NoSettings, runtime: RuntimeOptions) -> Self:
        return cls(OffsetRegression.load(state, state.values.features, class_count=2))

    def get_state(self) -> SavedState:
        return SavedState(ArgumentAdapterState(self.regression.vocabulary.tokens), self.regression.get_arrays())

    def apply(self, batch: Batch) -> None:
        examples, candidates = _build_examples(batch.frames)
        decisions = iter(self.regression.predict_probabilities(examples).argmax(1).tolist())
        for frame, indices in zip(batch.frames, candidates, strict=True):
            frame.set_argument_indices([index for index in indices if next(decisions)])


def _build_examples(frames: list[Frame]) -> tuple[Examples, list[list[int]]]:
    """Return one example for each candidate, and each frame's candidate token indices."""
    rows, decisions, candidates = [], [], []
    for frame in frames:
        paths = _find_candidate_paths(frame)
        candidates.append(list(paths))
        rows += _extract_features(frame, paths)
        decisions += [int(index in frame.argument_indices) for index in paths]
    return Examples(_LOG_PRIORS[decisions], rows, np.zeros((len(rows), 0), np.float32)), candidates


def _find_candidate_paths(frame: Frame) -> dict[int, str]:
    """Return the path of functions from the predicate to each identified argument and to nearby tokens."""
    tree, paths, upward_path = frame.tree, {}, ""
    previous, ancestor = ROOT, frame.predicate_index
    for depth in range(_MAX_ANCESTOR_COUNT + 1):
        for child in tree.children[ancestor]:
            function = tree.functions[child]
            if child == previous or function is Function.PUNCTUATION or (depth and function in _LINKING_FUNCTIONS):
                continue
            if depth < 2 or function in _SHAREABLE_FUNCTIONS:
                paths[child] = f"{upward_path}>{function}"
            for grandchild in () if depth else tree.children[child]:  # The parser may have attached it too low.
                is_marked_modifier = function is Function.OBJECT and tree.find_markers(grandchild)
                if is_marked_modifier or tree.functions[grandchild] is Function.SUBJECT:
                    paths[grandchild] = f">{function}>{tree.functions[grandchild]}"
        upward_path += f"<{tree.functions[ancestor]}"
        previous, ancestor = ancestor, tree.heads[ancestor]
        if ancestor == ROOT:
            break
        paths[ancestor] = upward_path
    candidates = {
        tree.function_head_by_content.get(index, index): path
        for index, path in paths.items()
        if abs(index - frame.predicate_index) <= _MAX_DISTANCE
    }
    for index in frame.argument_indices:
        candidates.setdefault(index, paths.get(index, "far"))
    candidates.pop(frame.predicate_index, None)
    return candidates


def _extract_features(frame: Frame, paths: dict[int, str]) -> list[list[str]]:
    """Return the strings of each candidate. They are part of the saved format."""
    tree, sentence, predicate_index = frame.tree, frame.tree.sentence, frame.predicate_index

    def get_lemma(index: int | None) -> str:
        return sentence.get_lemma(index) if index is not None and 0 <= index < len(sentence.forms) else ""

    def get_tag(index: int) -> str:
        return sentence.tags[index] if 0 <= index < len(sentence.tags) else ""

    def get_marker(index: int) -> str:
        return " ".join(map(tree.get_form, tree.find_markers(index)))

    verb, links = get_lemma(predicate_index), frame.clause.syntactic_links
    object_index = tree.find_last_child(predicate_index, (Function.OBJECT,))
    has_event_object = object_index in tree.predicate_indices
    has_subject = any(argument.slot == "subject" for argument in frame.arguments)
    verb_form = f"{get_tag(predicate_index)} {has_subject} {get_marker(predicate_index)}"
    complements = " ".join(f for f in _COMPLEMENT_FUNCTIONS if tree.has_child(predicate_index, (f,)))
    rows = []
    for token_index, path in paths.items():
        index = tree.content_by_function_head.get(token_index, token_index)
        decision, link = int(token_index in frame.argument_indices), links.get(token_index)
        key, side, is_object = f"{decision} {path}", int(index < predicate_index), index == object_index
        lemma, marker, upos = get_lemma(index), get_marker(index), tree.upos_tags[index]
        start, end = sorted((token_index, predicate_index))
        between = tree.upos_tags[start + 1 : min(end, start + _MAX_SCANNED_TOKENS)]
        rows.append(
            [
                f"decision {decision}",
                f"link {decision} {link and link.slot} {link and link.link_type}",
                f"path {key}",
                f"upos {key} {side} {upos}",
                f"relations {key} {sentence.relations[token_index]} {sentence.relations[predicate_index]}",
                f"distance {key} {side} {min(end - start, 32).bit_length()}",
                f"verb form {key} {verb_form}",
                f"verb {key} {verb}",
                f"lemma {key} {lemma}",
                f"marker {key} {marker}",
                f"verb, marker {key} {verb} {marker}",
                f"verb, complements {key} {verb} {complements}",
                f"verb's head {key} {get_lemma(tree.heads[predicate_index])}",
                f"head {key} {get_lemma(tree.heads[index])} {complements}",
                f"tag {key} {side} {get_tag(index)} {index in tree.predicate_indices}",
                f"next tag {key} {side} {get_tag(index + 1)}",
                f"previous tag {key} {side} {get_tag(index - 1)}",
                f"verbs between {key} {between.count('VERB') + between.count('AUX')}",
                f"punctuation between {key} {side} {'PUNCT' in between}",
                f"tags between {decision} {side} {upos} {' '.join(between[:5])}",
                f"word {decision} {lemma}",
                f"verb, word {decision} {verb} {lemma}",
                f"verb, next {decision} {verb} {get_lemma(predicate_index + 1)}",
                f"event {decision} {has_event_object} {is_object}",
                f"verb, event {decision} {verb} {has_event_object} {is_object}",
                f"verb, object {decision} {verb} {get_lemma(object_index)} {is_object}",
            ]
        )
    return rows
