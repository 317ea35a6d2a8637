"""Removing the understood objects of intransitive verbs, which a tree alone cannot rule out."""

from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import LinkType, Slot
from unsrl_cli.syntax.predicates import get_verb_key
lazy from unsrl_cli.stages.shipped_data import load_shipped_verb_counts

# A verb loses an object of this link type if less than this share of its uses is transitive.
_MIN_TRANSITIVE_RATES = {LinkType.CONJUNCT: 0.5, LinkType.RELATIVE_HEAD: 0.25}


def remove_implausible_objects(clause: Clause) -> None:
    """Distinguish "bought and sold shares" from "smiled and took the book" by the shipped verb statistics.

    UD's attachments already distinguish them, so the statistics, which are counted on UD trees, never depend on this.
    """
    tree = clause.tree
    if not tree.syntax.scheme.has_function_heads or not tree.language.is_english:
        return
    for token_index, (_, slot, link_type) in clause.links.items():
        if link_type in _MIN_TRANSITIVE_RATES and slot in (Slot.OBJECT, Slot.COMPLEMENT):
            has_pronoun = any(link.link_type is LinkType.RELATIVE_PRONOUN for link in clause.links.values())
            if not has_pronoun and _estimate_transitive_rate(clause) < _MIN_TRANSITIVE_RATES[link_type]:
                # A copy: later stages read `syntactic_links`, which must be as in a pipe, where this has not run.
                clause.links = {index: link for index, link in clause.links.items() if index != token_index}


def _estimate_transitive_rate(clause: Clause) -> float:
    """Return a rate that is 1 for an unknown verb."""
    counts = load_shipped_verb_counts().get(get_verb_key(clause.tree, clause.predicate_index), {})
    return (counts.get("transitive", 0) + 1) / (counts.get("use", 0) + 1)
