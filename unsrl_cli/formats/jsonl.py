"""Labelled sentences as JSON objects. The Python API returns them, and CSV and `show` are derived from them."""

import json
from typing import NotRequired, TypedDict

from unsrl_cli.core.proposition import Proposition
from unsrl_cli.formats.record import LabelledRecord
from unsrl_cli.syntax.head_lemma import get_head_lemma
from unsrl_cli.syntax.modality import analyze_modality
from unsrl_cli.syntax.predicates import find_particle
from unsrl_cli.syntax.spans import find_span
from unsrl_cli.syntax.tree import Tree

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


class LabelledArgument(TypedDict):
    role: str
    head: int  # Word ids start at 1, as in CoNLL.
    span: list[int]
    text: str
    head_lemma: str
    start_char: int | None
    end_char: int | None
    confidence: NotRequired[float]
    role_description: NotRequired[str]
    gold: NotRequired[str]  # From `score --diff`, where it differs.


class LabelledFrame(TypedDict):
    predicate: int
    lemma: str
    particle: str | None
    sense: str
    negated: bool
    modal: str | None
    arguments: list[LabelledArgument]


class LabelledSentence(TypedDict):
    document_id: str | None
    sentence_id: str | None
    words: list[str]
    frames: list[LabelledFrame]


def build_argument_objects(tree: Tree, proposition: Proposition) -> list[LabelledArgument]:
    sentence, predicate_index, offsets = tree.sentence, proposition.predicate_index, tree.sentence.offsets
    argument_indices = {argument.token_index for argument in proposition.arguments}
    objects = []
    for argument in proposition.arguments:
        first, last = find_span(tree, predicate_index, argument_indices, argument.token_index)
        item: LabelledArgument = {
            "role": argument.role,
            "head": argument.token_index + 1,
            "span": [first + 1, last + 1],
            "text": sentence.get_text(first, last),
            "head_lemma": get_head_lemma(tree, predicate_index, argument.token_index),
            "start_char": offsets[first][0] if offsets else None,
            "end_char": offsets[last][1] if offsets else None,
        }
        if argument.confidence is not None:
            item["confidence"] = round(argument.confidence, 2)
        if argument.description is not None:
            item["role_description"] = argument.description
        if argument.gold_role is not None:
            item["gold"] = argument.gold_role
        objects.append(item)
    return objects


def build_frame_object(tree: Tree, proposition: Proposition) -> LabelledFrame:
    predicate_index = proposition.predicate_index
    is_negated, modal = analyze_modality(tree, predicate_index)
    return {
        "predicate": predicate_index + 1,
        "lemma": tree.sentence.get_lemma(predicate_index),
        "particle": find_particle(tree, predicate_index),
        "sense": proposition.sense,
        "negated": is_negated,
        "modal": modal,
        "arguments": build_argument_objects(tree, proposition),
    }


def build_sentence_object(labelled: LabelledRecord) -> LabelledSentence:
    tree, sentence = labelled.tree, labelled.record.sentence
    return {
        "document_id": sentence.document_id,
        "sentence_id": sentence.sentence_id,
        "words": sentence.forms,
        "frames": [build_frame_object(tree, proposition) for proposition in labelled.propositions] if tree else [],
    }


def format_json_line(labelled: LabelledRecord) -> str:
    line = _ENCODER.encode(build_sentence_object(labelled))
    for separator in "\x85\u2028\u2029":  # JSON allows these unescaped, but str.splitlines() splits at them.
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"
