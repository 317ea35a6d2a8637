"""Counting how a system's propositions compare with the gold ones."""

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from unsrl_cli.core.proposition import Argument, Proposition
from unsrl_cli.core.roles import NO_ROLE, is_named_role, normalize_role
from unsrl_cli.core.sentence import Sentence
from unsrl_cli.formats.record import Record

type Outcome = tuple[str, str, str, str]  # The fields of `ArgumentOutcome`; a plain tuple is faster to build.


class ArgumentOutcome(NamedTuple):
    """A token that either file calls an argument of a gold verb. The file that does not has `NO_ROLE`."""

    verb: str
    system_role: str
    gold_role: str
    relation: str


@dataclass(frozen=True)
class PredicateFilter:
    """The predicates that are scored. Those tagged VERB always are."""

    includes_copulas: bool = False  # Tagged AUX.
    includes_nominals: bool = False  # Any other tag.

    def is_scored(self, sentence: Sentence, predicate_index: int) -> bool:
        tag = sentence.upos_tags[predicate_index]
        return tag == "VERB" or (self.includes_copulas if tag == "AUX" else self.includes_nominals)

    def format_signature(self) -> str:
        return "verbs" + "+copulas" * self.includes_copulas + "+nominals" * self.includes_nominals


@dataclass
class EvaluationCounts:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    predicates: Counter[tuple[bool, bool]] = field(default_factory=Counter)  # Keyed by (in system, in gold).
    sentence_count: int = 0
    predicate_filter: PredicateFilter = field(default_factory=PredicateFilter)

    def merge(self, other: EvaluationCounts) -> None:
        self.outcomes.update(other.outcomes)
        self.predicates.update(other.predicates)
        self.sentence_count += other.sentence_count

    def add_sentence(self, system: Record, gold: Record) -> list[Outcome]:
        """Count one sentence, and return its outcomes."""
        self.sentence_count += 1
        unmatched = {proposition.predicate_index: proposition for proposition in system.propositions}
        outcomes, relations = [], system.sentence.relations
        for gold_proposition in gold.propositions:
            system_proposition = unmatched.pop(gold_proposition.predicate_index, None)
            if not self.predicate_filter.is_scored(gold.sentence, gold_proposition.predicate_index):
                continue
            self.predicates[system_proposition is not None, True] += 1
            verb = gold.sentence.get_lemma(gold_proposition.predicate_index)
            system_roles, gold_roles = _index_roles(system_proposition), _index_roles(gold_proposition)
            for index in system_roles.keys() | gold_roles.keys():
                outcomes.append(
                    (verb, system_roles.get(index, NO_ROLE), gold_roles.get(index, NO_ROLE), relations[index])
                )
        self.outcomes.update(outcomes)
        self.predicates[True, False] += sum(
            self.predicate_filter.is_scored(system.sentence, index) for index in unmatched
        )
        return outcomes


@lru_cache(maxsize=1024)
def _normalize_role(role: str) -> str:
    """Also merge AM-PNC, CoNLL-2009's label for a purpose, with AM-PRP, its name in later PropBank releases."""
    return normalize_role(role).replace("AM-PNC", "AM-PRP")


def _index_roles(proposition: Proposition | None) -> dict[int, str]:
    return {a.token_index: _normalize_role(a.role) for a in proposition.arguments} if proposition else {}


def mark_differences(system: Record, gold: Record, predicate_filter: PredicateFilter) -> list[Proposition]:
    """Return the system's propositions with `gold_role` on each wrong argument of a gold verb.

    An argument with an unnamed role is wrong only if it is not a gold argument.
    """
    propositions = {proposition.predicate_index: proposition for proposition in system.propositions}
    for gold_proposition in gold.propositions:
        predicate_index = gold_proposition.predicate_index
        if not predicate_filter.is_scored(gold.sentence, predicate_index):
            continue
        missing = Proposition(predicate_index, f"{system.sentence.get_lemma(predicate_index)}.01")
        proposition, gold_roles = propositions.get(predicate_index, missing), _index_roles(gold_proposition)
        arguments = {index: Argument(index, NO_ROLE) for index in gold_roles}
        arguments |= {argument.token_index: argument for argument in proposition.arguments}
        for index, argument in arguments.items():
            gold_role = gold_roles.get(index, NO_ROLE)
            if _normalize_role(argument.role) != gold_role and (is_named_role(argument.role) or gold_role == NO_ROLE):
                arguments[index] = Argument(index, argument.role, gold_role=gold_role)
        marked_arguments = sorted(arguments.values(), key=attrgetter("token_index"))
        propositions[predicate_index] = Proposition(predicate_index, proposition.sense, marked_arguments)
    return sorted(propositions.values(), key=attrgetter("predicate_index"))
