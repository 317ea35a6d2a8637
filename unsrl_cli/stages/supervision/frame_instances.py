"""Describing a frame in the terms in which the lexicon's examples are described."""

from unsrl_cli.lexicon.instances import Instance, PartOfSpeech, Phrase, PhraseType, extract_context
from unsrl_cli.stages.batch import Frame
from unsrl_cli.syntax.arguments import ArgumentSyntax
from unsrl_cli.syntax.functions import Function, Slot

_TYPE_BY_SLOT = {
    Slot.SUBJECT: PhraseType.SUBJECT,
    Slot.OBJECT: PhraseType.OBJECT,
    Slot.LIGHT_VERB_NOUN: PhraseType.OBJECT,
    Slot.INDIRECT_OBJECT: PhraseType.INDIRECT_OBJECT,
    Slot.PREDICATIVE: PhraseType.PREDICATIVE,
    Slot.MODAL: PhraseType.MODAL,
    Slot.NEGATION: PhraseType.NEGATION,
}
_CLAUSAL_SLOTS = frozenset((Slot.COMPLEMENT, Slot.OPEN_COMPLEMENT, Slot.CLAUSE))


def build_instance(frame: Frame, part_of_speech: PartOfSpeech) -> Instance:
    tree, index = frame.tree, frame.predicate_index
    phrases = [_build_phrase(frame, argument) for argument in frame.arguments] if frame.argument_indices else []
    context = extract_context(tree.sentence.forms, index)
    return Instance(part_of_speech, tree.get_form(index), frame.clause.is_passive, phrases, context)


def _build_phrase(frame: Frame, argument: ArgumentSyntax) -> Phrase:
    tree, index, slot, marker = frame.tree, argument.content_index, argument.deep_slot, argument.marker
    phrase_type, head = _TYPE_BY_SLOT.get(slot), tree.get_form(index)
    if phrase_type is PhraseType.OBJECT and _has_unlinked_open_complement(frame):  # "Let [me know]".
        phrase_type, marker, head = PhraseType.COMPLEMENT, "", ""
    elif phrase_type:
        marker = ""
    elif slot not in _CLAUSAL_SLOTS:
        phrase_type = PhraseType.OBLIQUE if slot is Slot.OBLIQUE else PhraseType.ADVERB
    elif marker == "to" or (slot is not Slot.CLAUSE and "to" in marker.split()):
        phrase_type, marker, head = PhraseType.INFINITIVE, "to", ""
    elif not marker and head.endswith("ing") and tree.sentence.is_verb(index) and not tree.is_finite(index):
        phrase_type, head = PhraseType.GERUND, ""
    elif slot is Slot.OPEN_COMPLEMENT:
        phrase_type = PhraseType.OBLIQUE if marker else PhraseType.PREDICATIVE
    elif slot is Slot.COMPLEMENT:
        phrase_type, marker, head = PhraseType.COMPLEMENT, "", ""
    else:
        phrase_type, head = PhraseType.CLAUSE, ""
    dependents = (child for child in tree.children[index] if tree.functions[child] is not Function.PUNCTUATION)
    first_index = min(index, next(dependents, index))
    return Phrase(phrase_type, marker, head, tree.get_form(first_index), index > frame.predicate_index)


def _has_unlinked_open_complement(frame: Frame) -> bool:
    index = frame.tree.find_last_child(frame.clause.head_index, (Function.OPEN_COMPLEMENT,))
    return index is not None and all(argument.content_index != index for argument in frame.arguments)
