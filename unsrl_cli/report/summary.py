"""The report's statistics for each verb, collected in bounded memory."""

from bisect import bisect_right, insort
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from math import isqrt
from operator import attrgetter
from typing import Any, NamedTuple

from unsrl_cli.core.proposition import Argument, Proposition
from unsrl_cli.formats.record import LabelledRecord
from unsrl_cli.syntax.arguments import ArgumentSyntax, analyze_arguments
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import Slot
from unsrl_cli.syntax.head_lemma import get_head_lemma
from unsrl_cli.syntax.predicates import get_verb_key, is_verbal_predicate
from unsrl_cli.syntax.spans import find_span
from unsrl_cli.syntax.tree import Tree

MAX_VERBS = 3000
# Each role keeps the minimum of each list. All roles share the page's budgets for the rest.
MAX_EXTRA_FILLERS, _MIN_FILLERS = 100_000, 6
MAX_EXTRA_EXAMPLES, _MIN_EXAMPLES, _MAX_EXAMPLES = 10_000, 2, 50
_WORKING_MARGIN = 4  # The multiple of each budget that is kept while reading.
_TRIM_INTERVAL = 50_000  # Arguments.
_MAX_ROLES = 24
_MAX_DISPLAYED_ITEMS = 3
_MAX_TRACKED_ITEMS = 100
_MAX_EXAMPLE_TOKENS = 60
_PREFERRED_EXAMPLE_TOKENS = 13
_MAX_TEXT_LENGTH = 60  # Characters of any word or name.
_MAX_PHRASE_LENGTH = 400  # Characters of a source, or of one run of an example.


class _Example(NamedTuple):
    length_penalty: int
    source: str
    runs: list[str]  # Each starts with its kind: "v" for the verb, "a" for the argument, or "-".


@dataclass
class _RoleSummary:
    count: int = 0
    fillers: Counter[str] = field(default_factory=Counter)
    realisations: Counter[str] = field(default_factory=Counter)
    descriptions: Counter[str] = field(default_factory=Counter)
    examples: list[_Example] = field(default_factory=list)  # By `length_penalty`.

    def add_argument(self, argument: Argument, syntax: ArgumentSyntax, proposition: Proposition) -> None:
        tree, examples = syntax.tree, self.examples
        self.count += 1
        self.fillers[get_head_lemma(tree, proposition.predicate_index, argument.token_index)[:_MAX_TEXT_LENGTH]] += 1
        _count_bounded(self.realisations, _describe_realisation(syntax))
        if argument.description:
            _count_bounded(self.descriptions, f"{proposition.sense}: {argument.description}")
        penalty = abs(len(tree.heads) - _PREFERRED_EXAMPLE_TOKENS)
        if len(examples) < _MAX_EXAMPLES or penalty < examples[-1].length_penalty:
            runs = _build_runs(tree, proposition, argument.token_index)
            if all(runs != example.runs for example in examples):
                example = _Example(penalty, tree.sentence.describe_source()[-_MAX_PHRASE_LENGTH:], runs)
                insort(examples, example, key=attrgetter("length_penalty"))
                del examples[_MAX_EXAMPLES:]


class CorpusSummary:
    def __init__(self) -> None:
        self.verb_counts: Counter[str] = Counter()
        self.verbs: dict[str, dict[str, _RoleSummary]] = {}
        self.role_counts: Counter[str] = Counter()
        self.sentence_count = self.frame_count = self.argument_count = 0

    def add_record(self, labelled: LabelledRecord) -> None:
        self.sentence_count += 1
        for proposition in labelled.propositions:
            if (
                labelled.tree
                and proposition.arguments
                and is_verbal_predicate(labelled.tree, proposition.predicate_index)
            ):
                self._add_frame(labelled.tree, proposition)

    def _add_frame(self, tree: Tree, proposition: Proposition) -> None:
        verb = get_verb_key(tree, proposition.predicate_index).replace("_", " ")[:_MAX_TEXT_LENGTH]
        self.frame_count += 1
        self.verb_counts[verb] += 1
        summaries = self.verbs.setdefault(verb, {})
        indices = [argument.token_index for argument in proposition.arguments]
        analyses = analyze_arguments(Clause(tree, proposition.predicate_index), indices)
        for argument, syntax in zip(proposition.arguments, analyses, strict=True):
            name = argument.role[:_MAX_TEXT_LENGTH]
            _count_bounded(self.role_counts, name)
            if name in summaries or len(summaries) < _MAX_TRACKED_ITEMS:
                summaries.setdefault(name, _RoleSummary()).add_argument(argument, syntax, proposition)
            self.argument_count += 1
            if self.argument_count % _TRIM_INTERVAL == 0:
                _trim_roles([role for roles in self.verbs.values() for role in roles.values()], _WORKING_MARGIN)
        if len(self.verbs) > _WORKING_MARGIN * MAX_VERBS:
            self.verb_counts = Counter(dict(self.verb_counts.most_common(2 * MAX_VERBS)))
            self.verbs = {verb: self.verbs[verb] for verb in self.verb_counts}

    def serialize_verbs(self) -> list[dict[str, Any]]:
        """Return the page's data, after trimming the summary to its budgets."""
        roles_by_verb = {
            verb: sorted(self.verbs[verb].items(), key=lambda item: -item[1].count)[:_MAX_ROLES]
            for verb, _ in self.verb_counts.most_common(MAX_VERBS)
        }
        _trim_roles([role for roles in roles_by_verb.values() for _, role in roles], 1)
        return [
            {"lemma": verb, "uses": self.verb_counts[verb], "roles": [_serialize_role(*item) for item in roles]}
            for verb, roles in roles_by_verb.items()
        ]


def _trim_roles(roles: list[_RoleSummary], budget_factor: int) -> None:
    counts, filler_counts = [role.count for role in roles], [len(role.fillers) for role in roles]
    filler_limits = _share_budget(budget_factor * MAX_EXTRA_FILLERS, _MIN_FILLERS, filler_counts, counts)
    example_counts = [len(role.examples) for role in roles]
    example_limits = _share_budget(budget_factor * MAX_EXTRA_EXAMPLES, _MIN_EXAMPLES, example_counts, counts)
    for role, filler_limit, example_limit in zip(roles, filler_limits, example_limits, strict=True):
        del role.examples[example_limit:]
        if len(role.fillers) > filler_limit:
            role.fillers = Counter(dict(role.fillers.most_common(filler_limit)))


def _share_budget(budget: int, min_length: int, lengths: list[int], counts: list[int]) -> list[int]:
    """Return each list's limit: `min_length`, plus a share of `budget` that grows with the root of its role's count."""

    def compute_shares(scale: int) -> list[int]:
        pairs = zip(lengths, counts, strict=True)
        return [
            min(length - min_length, isqrt(scale * count) >> 6) if length > min_length else 0 for length, count in pairs
        ]

    if sum(max(length - min_length, 0) for length in lengths) <= budget:
        return lengths
    scales = range(1, max(lengths) << 12)  # The last would cut no list, since no length exceeds its count.
    scale = bisect_right(scales, budget, key=lambda scale: sum(compute_shares(scale)))
    return [min_length + share for share in compute_shares(scale)]


def _serialize_role(name: str, summary: _RoleSummary) -> dict[str, Any]:
    return {
        "name": name,
        "count": summary.count,
        "fillers": summary.fillers.most_common(),
        "realisations": summary.realisations.most_common(_MAX_DISPLAYED_ITEMS),
        "descriptions": summary.descriptions.most_common(_MAX_DISPLAYED_ITEMS),
        "examples": [[example.source, *example.runs] for example in summary.examples],
    }


def _count_bounded(counts: Counter[str], item: str) -> None:
    """Count `item`, and evict the rarest items when there are too many."""
    counts[item[:_MAX_TEXT_LENGTH]] += 1
    if len(counts) > _WORKING_MARGIN * _MAX_TRACKED_ITEMS:
        for rare_item, _ in counts.most_common()[_MAX_TRACKED_ITEMS:]:
            del counts[rare_item]


def _describe_realisation(argument: ArgumentSyntax) -> str:
    is_passive_subject = argument.clause.is_passive and argument.slot is Slot.SUBJECT
    slot = "passive subject" if is_passive_subject else argument.slot.replace("-", " ")
    return f"{slot} with “{argument.marker}”" if argument.marker else slot


def _build_runs(tree: Tree, proposition: Proposition, token_index: int) -> list[str]:
    """Return the sentence around the argument at `token_index`, with its original spacing, as `_Example.runs`."""
    sentence, predicate_index = tree.sentence, proposition.predicate_index
    first, last = find_span(tree, predicate_index, [a.token_index for a in proposition.arguments], token_index)
    start = max(0, min(first, predicate_index) - _MAX_EXAMPLE_TOKENS // 4, token_index - _MAX_EXAMPLE_TOKENS + 1)
    end = min(len(sentence.forms), start + _MAX_EXAMPLE_TOKENS)
    inner_bounds = (index for index in (first, last + 1, predicate_index, predicate_index + 1) if start < index < end)
    runs = ["-… "] if start else []
    for left, right in pairwise(sorted({start, *inner_bounds, end})):
        kind = "v" if left == predicate_index else "a" if first <= left <= last else "-"
        is_joined = right - 1 in sentence.no_space_after or any(a < right <= b for a, b, _ in sentence.multiword_tokens)
        runs.append(kind + sentence.get_text(left, right - 1)[:_MAX_PHRASE_LENGTH] + " " * (not is_joined))
    return runs + ["-…"] * (end < len(sentence.forms))
