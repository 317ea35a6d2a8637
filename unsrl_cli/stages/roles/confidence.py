"""Scaling a role's probability by the reliability of the argument's analysis. The factors are not fitted."""

from unsrl_cli.stages.batch import Batch
from unsrl_cli.syntax.arguments import ArgumentSyntax
from unsrl_cli.syntax.functions import LinkType, Slot

_FACTOR_BY_LINK_TYPE = {
    LinkType.DIRECT: 1,
    LinkType.RELATIVE_HEAD: 0.8,
    LinkType.ADJUNCT_CONTROL: 0.7,
    LinkType.POSITIONAL: 0.7,
}
_OTHER_LINK_FACTOR = 0.9
# An adjunct's role depends on word sense, which a cue word only approximates.
_FACTOR_BY_SLOT = {
    Slot.ADVERB: 0.8,
    Slot.CLAUSE: 0.85,
    Slot.DISCOURSE: 0.85,
    Slot.OBLIQUE: 0.9,
    Slot.INDIRECT_OBJECT: 0.9,
    Slot.LIGHT_VERB_NOUN: 0.7,
    Slot.STRANDED: 0.5,
}
_UNRELIABLE_PARSE_FACTOR = 0.9


def compute_confidence_factor(argument: ArgumentSyntax) -> float:
    """Return the estimated probability that the token is an argument, and that its slot is correct."""
    factor = _FACTOR_BY_LINK_TYPE.get(argument.link_type, _OTHER_LINK_FACTOR) * _FACTOR_BY_SLOT.get(argument.slot, 1)
    return factor * (_UNRELIABLE_PARSE_FACTOR if argument.tree.syntax.has_unreliable_parses else 1)


def scale_confidences(batch: Batch) -> None:
    """Multiply each prediction's role probability by `compute_confidence_factor`."""
    for frame in (frame for frame in (*batch.frames, *batch.nominal_frames) if frame.predictions):
        for prediction, argument in zip(frame.predictions or (), frame.arguments, strict=True):
            if prediction.confidence is not None:
                prediction.confidence *= compute_confidence_factor(argument)
