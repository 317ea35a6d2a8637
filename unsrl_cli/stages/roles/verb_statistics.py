"""Subcategorization and animacy statistics of each verb, counted without labels.

The event names are part of the saved format.
"""

from collections import Counter
from functools import cached_property, lru_cache
from typing import Self

from unsrl_cli.stages.roles.features import RoleFeatures
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import Function, Slot
from unsrl_cli.syntax.predicates import get_verb_key


class VerbStatistics:
    def __init__(self, counts: dict[str, dict[str, float]]) -> None:
        self.counts = counts  # By verb, then event. A particle verb counts under its own key and under its bare verb.
        self.get_motion_rate = lru_cache(1 << 14)(self._compute_motion_rate)
        self.get_location_diversity = lru_cache(1 << 14)(self._compute_location_diversity)

    @classmethod
    def fit(cls, frames: list[list[RoleFeatures]]) -> Self:
        counts: dict[str, Counter[str]] = {}
        for frame in frames:
            argument, events = frame[0].argument, _extract_events(frame)
            for verb in dict.fromkeys(
                (argument.predicate_lemma, get_verb_key(argument.tree, argument.clause.predicate_index))
            ):
                counts.setdefault(verb, Counter()).update(events)
        return cls({verb: {event: round(n, 2) for event, n in events.items()} for verb, events in counts.items()})

    def find_verb_key(self, clause: Clause) -> str:
        """Return the key of a particle verb if it has counts, or else the bare lemma."""
        key = get_verb_key(clause.tree, clause.predicate_index)
        return key if key in self.counts else clause.tree.sentence.get_lemma(clause.predicate_index)

    def get_use_count(self, verb: str) -> float:
        return self.counts.get(verb, {}).get("use", 0)

    def estimate_rate(self, verb: str, event: str, condition: str, prior_mean: float, pseudocount: float) -> float:
        """Return P(`event` | `condition`, `verb`), smoothed towards `prior_mean` with `pseudocount` observations."""
        counts = self.counts.get(verb, {})
        return (counts.get(event, 0) + pseudocount * prior_mean) / (counts.get(condition, 0) + pseudocount)

    def estimate_base_rate(self, event: str, condition: str) -> float:
        """Return P(`event` | `condition`) over all verbs. It is never 0."""
        return (self._totals.get(event, 0) + 1) / (self._totals.get(condition, 0) + 10)

    @cached_property
    def _totals(self) -> dict[str, float]:
        totals: dict[str, float] = {}
        for counts in self.counts.values():
            for event, count in counts.items():
                totals[event] = totals.get(event, 0) + count
        return totals

    def _compute_motion_rate(self, verb: str) -> float:
        """Return the rate of paths, discounted if they have one marker, as with "refer to" but not with "go"."""
        path_count = self.counts.get(verb, {}).get("path", 0)
        diversity = min(1, 4 * (path_count - self._find_max_count(verb, "path ") + 0.5) / (path_count + 2))
        return diversity * self.estimate_rate(verb, "path", "intransitive", 0.1, 2)

    def _compute_location_diversity(self, verb: str) -> float:
        """Return the rate of locations beyond the most frequent preposition's: high for "sit", 0 for "depend on"."""
        counts = self.counts.get(verb, {})
        excess_count = counts.get("intransitive place", 0) - self._find_max_count(verb, "intransitive oblique ")
        return (max(0, excess_count) + 1) / (counts.get("intransitive", 0) + 16)

    def _find_max_count(self, verb: str, event_prefix: str) -> float:
        return max((n for event, n in self.counts.get(verb, {}).items() if event.startswith(event_prefix)), default=0)


def is_transitive(frame: list[RoleFeatures]) -> bool:
    return frame[0].argument.clause.is_passive or any(f.slot in (Slot.OBJECT, Slot.COMPLEMENT) for f in frame)


def _extract_events(frame: list[RoleFeatures]) -> dict[str, float]:
    transitive = is_transitive(frame)
    valency = "transitive" if transitive else "intransitive"
    events: dict[str, float] = dict.fromkeys(("use", valency, *(features.slot.value for features in frame)), 1)
    events |= _extract_auxiliary_events(frame[0].argument.clause)
    for features in frame:
        slot, marker, categories = features.slot, features.argument.marker, features.categories
        if slot is Slot.SUBJECT and not transitive:
            events["intransitive subject"], events["animate subject"] = 1, categories["person"]
        elif slot is Slot.OBJECT:
            events["animate object"] = categories["person"]
        elif not features.is_in_complement_position:
            continue
        elif slot in (Slot.OBLIQUE, Slot.CLAUSE) and marker:
            events[f"{valency} {slot} {marker}"] = 1 - categories["time"]
            if slot is Slot.OBLIQUE and features.has_marker("place"):
                events[f"{valency} place"] = 1 - categories["time"]
            elif slot is Slot.OBLIQUE and features.has_marker("goal", "source") and not transitive:
                events["path"] = events[f"path {marker}"] = 1 - categories["person"]
        elif slot is Slot.ADVERB and {"direction", "place-adverb"} & set(features.cues):
            events[f"{valency} place"] = 1
            if "direction" in features.cues and not transitive:
                events["path"] = 1
    return events


def _extract_auxiliary_events(clause: Clause) -> dict[str, float]:
    """Count which auxiliary forms the perfect, in a language where that distinguishes unaccusative verbs."""
    tree, index = clause.tree, clause.predicate_index
    if not tree.word_lists["unaccusative-auxiliaries"] or clause.is_passive or not tree.is_past_participle(index):
        return {}
    auxiliary = tree.find_last_child(index, (Function.AUXILIARY,))
    if auxiliary is None:
        return {}
    return {"perfect": 1, "unaccusative auxiliary": tree.is_listed(auxiliary, "unaccusative-auxiliaries")}
