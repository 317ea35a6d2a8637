"""Munir, Zhao and Li (2021), Algorithm 1: dependents and siblings that match frequent patterns are arguments."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.stages.batch import Batch, Frame, concatenate_batches
from unsrl_cli.stages.stage import Stage, TrainingOptions
from unsrl_cli.syntax.functions import AUXILIARIES, MARKERS, Function

type Pattern = tuple[str, ...]

# In LTH these are P, COORD, CONJ, VC, IM, SUB and PRT.
_NON_ARGUMENT_FUNCTIONS = {
    *(Function.PUNCTUATION, Function.CONJUNCT, Function.COORDINATOR, Function.PARTICLE, *AUXILIARIES, *MARKERS),
    *(Function.UNDER_AUXILIARY, Function.UNDER_SUBORDINATOR, Function.UNDER_COORDINATOR),
}
_MODAL_PAIR = ("MD", "VC")


@dataclass(frozen=True)
class MunirRuleSettings:
    pairs: int = 300
    tuples: int = 20
    literal: bool = False  # As printed: punctuation and the like count, and so does any word at the same depth.
    reach: Literal["chain", "siblings", "depth"] = "chain"


class MunirRules(Stage[MunirRuleSettings]):
    Settings = MunirRuleSettings

    def __init__(self, settings: MunirRuleSettings, patterns: set[Pattern]) -> None:
        super().__init__(settings)
        self.patterns = patterns

    @classmethod
    def fit(cls, batches: list[Batch], settings: MunirRuleSettings, options: TrainingOptions) -> Self:
        frames = concatenate_batches(batches).frames
        counts = Counter(pattern for frame in frames for _, pattern in _generate_candidates(frame, settings))
        ranked = sorted(counts, key=lambda pattern: (-counts[pattern], pattern))
        pairs, tuples = ([pattern for pattern in ranked if len(pattern) == length] for length in (2, 3))
        return cls(settings, {*pairs[: settings.pairs], *tuples[: settings.tuples]})

    def apply(self, batch: Batch) -> None:
        for frame in batch.frames:
            candidates = _generate_candidates(frame, self.settings)
            frame.set_argument_indices(index for index, pattern in candidates if pattern in self.patterns)


def _generate_candidates(frame: Frame, settings: MunirRuleSettings) -> Iterator[tuple[int, Pattern]]:
    """Yield each dependent with its (tag, relation), and each sibling with (predicate's relation, relation, tag).

    With `reach=chain`, the dependents of each auxiliary above the predicate are siblings too, and a modal has a pair.
    """
    sentence, scheme, predicate = frame.tree.sentence, frame.tree.syntax.scheme, frame.predicate_index
    heads, tags, relations = sentence.heads, sentence.tags, sentence.relations
    reach = "depth" if settings.literal else settings.reach
    levels = _compute_depths(heads) if reach == "depth" else heads
    chain, top = {predicate}, predicate
    while reach == "chain" and heads[top] != ROOT and scheme.get_function(relations[top]) is Function.UNDER_AUXILIARY:
        chain.add(top := heads[top])
    for index, head in enumerate(heads):
        if index == predicate or not (index in chain or head in chain or levels[index] == levels[predicate]):
            continue
        function = scheme.get_function(relations[index])
        if index in chain or (reach == "chain" and head == predicate and function is Function.AUXILIARY):
            if tags[index] == "MD":
                yield index, _MODAL_PAIR
        elif settings.literal or function not in _NON_ARGUMENT_FUNCTIONS:
            pair = tags[index], relations[index]
            yield index, pair if head == predicate else (relations[predicate], relations[index], tags[index])


def _compute_depths(heads: list[int]) -> list[int]:
    depths = {ROOT: 0}
    for start in range(len(heads)):
        path = [start]
        while path[-1] not in depths:
            path.append(heads[path[-1]])
        depths.update((index, depths[path[-1]] + distance) for distance, index in enumerate(reversed(path)))
    return [depths[index] for index in range(len(heads))]
