"""The features of an argument that role scorers share: its slot, cue words and semantic category."""

import re
from dataclasses import dataclass

import numpy as np

from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.embedding.semantic_categories import (
    ADVERB_CATEGORIES,
    MARKER_CATEGORIES,
    NOUN_CATEGORIES,
    WORD_CATEGORIES,
)
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.syntax.arguments import ArgumentSyntax
from unsrl_cli.syntax.functions import RELATIVE_LINKS, Slot

_INVERSE_TEMPERATURE = 16
_LOG_PRIOR = np.array([float(category == "person") for category in WORD_CATEGORIES])
# Doubled for a language that has a list of time words, since an unlisted word is then rarely one.
_TIME_PENALTY = np.array([-float(category == "time") for category in WORD_CATEGORIES])
_ONE_HOT_DISTRIBUTIONS = {
    category: {other: float(other == category) for other in group}
    for group in (NOUN_CATEGORIES, ADVERB_CATEGORIES)
    for category in group
}
_MIN_MARKER_SIMILARITY = 0.02
_DATE_OR_HOUR = re.compile(r"(1[5-9]|20)\d\d'?s?|\d\d?[:/]\d\d?.*|\d\d?(st|nd|rd|th|am|pm)|'?\d0'?s")
_COMMAS = frozenset(",\N{IDEOGRAPHIC COMMA}\N{FULLWIDTH COMMA}")


@dataclass(slots=True)
class RoleFeatures:
    argument: ArgumentSyntax
    slot: Slot  # In the active voice.
    upos: str
    cues: tuple[str, ...]
    marker_cues: list[str]
    is_in_complement_position: bool  # In English, after the verb.
    categories: dict[str, float]  # A distribution over noun categories, and another over adverb categories.

    def has_marker(self, *categories: str) -> bool:
        return any(f"{category}-marker" in self.marker_cues for category in categories)


def infer_marker_categories(arguments: list[ArgumentSyntax], category_scores: Matrix) -> dict[str, str]:
    """Return the category of each marker that resembles an English one, for markers that no list contains."""
    rows_by_marker: dict[str, list[int]] = {}
    for row, argument in enumerate(arguments):
        if argument.marker_index != argument.content_index and not argument.tree.language.is_english:
            rows_by_marker.setdefault(argument.tree.get_form(argument.marker_index), []).append(row)
    means = {marker: category_scores[rows, len(WORD_CATEGORIES) :].mean(0) for marker, rows in rows_by_marker.items()}
    return {
        marker: MARKER_CATEGORIES[mean.argmax()]
        for marker, mean in means.items()
        if mean.max() > _MIN_MARKER_SIMILARITY
    }


def extract_role_features(
    frames: list[Frame], word_scores: Matrix, marker_categories: dict[str, str]
) -> list[list[RoleFeatures]]:
    """Return each frame's features. `word_scores` is [arguments, `WORD_CATEGORIES`], centred."""
    has_time_list = np.array(
        [[f.tree.language.is_english and bool(f.tree.word_lists["time"])] for f in frames for _ in f.argument_indices]
    )
    odds = np.exp(_INVERSE_TEMPERATURE * word_scores.clip(-2, 2) + _LOG_PRIOR + (1 + has_time_list) * _TIME_PENALTY)
    distributions = [part / part.sum(axis=1, keepdims=True) for part in np.hsplit(odds, [len(NOUN_CATEGORIES)])]
    rows = iter(np.hstack(distributions).tolist())
    return [[_extract_features(a, next(rows), marker_categories) for a in frame.arguments] for frame in frames]


def _extract_features(argument: ArgumentSyntax, row: list[float], marker_categories: dict[str, str]) -> RoleFeatures:
    categories, cues, tree = dict(zip(WORD_CATEGORIES, row, strict=True)), argument.cues, argument.tree
    if noun_category := _find_noun_category(argument, cues):
        categories |= _ONE_HOT_DISTRIBUTIONS[noun_category]
    if cues and (adverb_category := next(filter(cues.__contains__, ADVERB_CATEGORIES), None)):
        categories |= _ONE_HOT_DISTRIBUTIONS[adverb_category]
    markers = argument.marker.split()
    marker_cues = [cue for marker in markers for cue in tree.language.cues_by_word.get(marker, ())]
    if markers and not marker_cues and markers[0] in marker_categories:
        marker_cues = [marker_categories[markers[0]]]
    upos, is_in_position = tree.upos_tags[argument.content_index], _is_in_complement_position(argument)
    return RoleFeatures(argument, argument.deep_slot, upos, cues, marker_cues, is_in_position, categories)


def _is_in_complement_position(argument: ArgumentSyntax) -> bool:
    tree, index = argument.tree, argument.content_index
    if index > argument.clause.predicate_index or argument.link_type in RELATIVE_LINKS or tree.is_wh_word(index):
        return True
    # Many languages put complements before the verb, but do not set them off with a comma.
    return not tree.language.is_english and _COMMAS.isdisjoint(
        tree.sentence.forms[index : argument.clause.predicate_index]
    )


def _find_noun_category(argument: ArgumentSyntax, cues: tuple[str, ...]) -> str | None:
    """Return the category that a word list or the morphology determines."""
    for category in NOUN_CATEGORIES:
        if category in cues:
            return category
    tree, index = argument.tree, argument.content_index
    if (tree.upos_tags[index] == "NUM" or tree.sentence.forms[index][0].isdigit()) and (
        _DATE_OR_HOUR.fullmatch(tree.get_form(index))
        or any("time" in tree.get_cues(child) for child in tree.children[index])
    ):
        return "time"
    features = tree.sentence.features[index]
    if tree.upos_tags[index] == "PRON" and ("Person=1" in features or "Person=2" in features):
        return "person"
    return None
