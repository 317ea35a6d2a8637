"""Running the rules, heuristics and decoder on one sentence, with no encoder and no network."""

import numpy as np

from unsrl_cli.core.sentence import Sentence
from unsrl_cli.core.tags import infer_upos
from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.embedding.semantic_categories import WORD_CATEGORIES
from unsrl_cli.stages.identification.rules import GrammarRules
from unsrl_cli.stages.predicates import select_predicates
from unsrl_cli.stages.roles.decoder import decode_roles
from unsrl_cli.stages.roles.features import extract_role_features
from unsrl_cli.stages.roles.heuristics import compute_heuristic_probabilities
from unsrl_cli.stages.roles.role_columns import ROLE_NAMES, expand_to_role_names, reduce_to_basic_roles
from unsrl_cli.stages.roles.verb_statistics import VerbStatistics
from unsrl_cli.stages.stage import NoSettings
from unsrl_cli.syntax.language import load_language
from unsrl_cli.syntax.scheme import load_scheme
from unsrl_cli.syntax.spans import find_span
from unsrl_cli.syntax.tree import SyntaxConfiguration, Tree


def build_tree(words, scheme="ud2", language="en", uses_cue_words=True):
    """Return the tree of words written as form/tag/head/relation, optionally followed by /lemma and /features."""
    rows = [[*word.split("/"), "", ""] for word in words.split()]
    forms, tags, heads, relations, lemmas, features = ([row[column] for row in rows] for column in range(6))
    sentence = Sentence(
        forms,
        [lemma or form for lemma, form in zip(lemmas, forms, strict=True)],
        list(map(infer_upos, tags)),
        tags,
        [feature or "_" for feature in features],
        [int(head) - 1 for head in heads],
        relations,
    )
    return Tree(sentence, SyntaxConfiguration(load_scheme(scheme), load_language(language, uses_cue_words), False))


def build_frames(tree, marked_indices=None, includes_copulas=False):
    frames = select_predicates(tree, marked_indices, includes_copulas)
    GrammarRules(NoSettings()).apply(Batch([tree], frames))
    return frames


def extract_features(frames):
    """Return role features in which only word lists and morphology inform the categories."""
    argument_count = sum(len(frame.argument_indices) for frame in frames)
    return extract_role_features(frames, np.zeros((argument_count, len(WORD_CATEGORIES)), np.float32), {})


def predict_phrases(tree, verb_counts=None, **options):
    """Return {predicate: "ROLE:phrase | ROLE:phrase"}."""
    frames = [frame for frame in build_frames(tree, **options) if frame.argument_indices]
    if not frames:
        return {}
    probabilities = compute_heuristic_probabilities(extract_features(frames), VerbStatistics(verb_counts or {}))
    decode_roles(frames, expand_to_role_names(frames, reduce_to_basic_roles(probabilities), probabilities), ROLE_NAMES)
    return {tree.sentence.forms[frame.predicate_index]: _format_frame(frame) for frame in frames}


def _format_frame(frame):
    spans = (find_span(frame.tree, frame.predicate_index, frame.argument_indices, i) for i in frame.argument_indices)
    return " | ".join(
        f"{argument.role}:{frame.tree.sentence.get_text(*span)}"
        for argument, span in zip(frame.predictions, spans, strict=True)
    )
