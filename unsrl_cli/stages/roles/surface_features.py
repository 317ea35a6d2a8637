"""Features from word order and tags, which are robust to parse errors. The strings are part of the saved format."""

from bisect import bisect_left
from itertools import groupby
from operator import attrgetter

from unsrl_cli.stages.batch import Frame
from unsrl_cli.syntax.functions import NOMINAL_TAGS
from unsrl_cli.syntax.tree import Tree

_OPEN_CLASSES = frozenset(("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X", "SYM"))
_NOUN_PHRASE_UPOS = frozenset(("DET", "ADJ", "NUM", "NOUN", "PROPN", "SYM"))
_NOUN_PHRASE_PENN_TAGS = frozenset(("PRP$", "POS", "HYPH", "``"))
_MAX_PHRASE_LENGTH = 8


def list_surface_features(frames: list[Frame]) -> list[str]:
    """Return the same number of strings for each argument of `frames`, concatenated."""
    features: list[str] = []
    for tree, tree_frames in groupby(frames, key=attrgetter("tree")):
        columns = zip(tree.sentence.forms, tree.sentence.tags, tree.upos_tags, strict=True)
        tokens = [tag if upos in _OPEN_CLASSES else form.lower() for form, tag, upos in columns]
        tokens += "", ""  # For the indices -2, -1 and one past the end.
        for frame in tree_frames:
            _append_frame_features(features, frame, tokens)
    return features


def _append_frame_features(features: list[str], frame: Frame, tokens: list[str]) -> None:
    """`tokens` has the tag of each open-class word, and the form of any other."""
    tree, predicate_index, arguments = frame.tree, frame.predicate_index, frame.arguments
    tags, upos_tags, verb = tree.sentence.tags, tree.upos_tags, tree.sentence.get_lemma(predicate_index)
    boundary_indices, shapes = [], []
    for argument in arguments:
        boundary_index, upos = (
            _find_token_before_phrase(tree, argument.content_index),
            upos_tags[argument.content_index],
        )
        boundary_indices.append(boundary_index)
        shapes.append(("N" if upos in NOMINAL_TAGS else upos) + "+" * (upos_tags[boundary_index] == "ADP"))
    left_count = bisect_left(frame.argument_indices, predicate_index)
    left, right = " ".join(shapes[max(0, left_count - 3) : left_count]), " ".join(shapes[left_count : left_count + 3])
    voice, verb_feature = _describe_voice(tree, predicate_index, tokens), f"verb {verb}"
    after_verb, before_verb = f"after verb {tokens[predicate_index + 1]}", f"before verb {tokens[predicate_index - 2]}"
    for position, argument in enumerate(arguments):
        index, boundary_index = argument.content_index, boundary_indices[position]
        side = "<" if index < predicate_index else ">"
        start = arguments[position - 1].token_index + 1 if position > left_count else predicate_index + 1
        rank = str(max(-3, min(3, position - left_count)))
        features += (
            verb_feature,
            f"verb, side {verb} {side}{shapes[position]}",
            f"voice {side} {voice}",
            after_verb,
            before_verb,
            f"left {rank} {left}",
            f"right {rank} {right}",
            f"distance {side}{min(abs(index - predicate_index), 20).bit_length()}",
            f"tag {side}{tags[index]}",
            f"filler {argument.content_lemma}",
            f"previous {tokens[index - 1]}",
            f"next {side}{tokens[index + 1]}",
            f"opener {side}{'verb' if boundary_index == predicate_index else tokens[boundary_index]}",
            f"before opener {'verb' if boundary_index - 1 == predicate_index else tokens[boundary_index - 1]}",
            f"phrase start {tokens[boundary_index + 1]}",
            f"marker {side}{argument.marker}",
            f"verb, marker {verb} {argument.marker}",
            f"clause start {tokens[start] if side == '>' else ''}",
            f"own subject {side}{tree.is_finite(index)}",
            f"cue {argument.cues[:1]}",
        )


def _describe_voice(tree: Tree, predicate_index: int, tokens: list[str]) -> str:
    """Return the predicate's tag and the word before it, skipping adverbs, pronouns and negation."""
    index = predicate_index - 1
    while index > max(0, predicate_index - 4) and (
        tree.upos_tags[index] in ("ADV", "PRON") or "negation" in tree.get_cues(index)
    ):
        index -= 1
    word = tree.get_form(index) if index >= 0 and tree.upos_tags[index] in ("VERB", "AUX") else tokens[index]
    return f"{tree.sentence.tags[predicate_index]} {'be' if word in tree.word_lists['passive-auxiliaries'] else word}"


def _find_token_before_phrase(tree: Tree, index: int) -> int:
    """Return the word before the noun phrase that ends at `index`: its preposition, if it has one."""
    boundary_index = index - 1
    if tree.upos_tags[index] in _NOUN_PHRASE_UPOS:
        while boundary_index >= max(0, index - _MAX_PHRASE_LENGTH) and (
            tree.upos_tags[boundary_index] in _NOUN_PHRASE_UPOS
            or tree.sentence.tags[boundary_index] in _NOUN_PHRASE_PENN_TAGS
        ):
            boundary_index -= 1
            if tree.upos_tags[boundary_index + 1] == "DET":
                break
    return boundary_index
