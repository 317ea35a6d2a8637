"""The syntactic-function baseline (SyntF): one cluster for each of the most frequent relations, one for the rest."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from unsrl_cli.papers.argument_keys import KeyDefinition, list_relations
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, concatenate_batches
from unsrl_cli.stages.stage import SavedState, Stage, TrainingOptions

RELATION_CLUSTER_COUNT = 20


def select_frequent_relations(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda relation: (-counts[relation], relation))[:RELATION_CLUSTER_COUNT]


@dataclass(frozen=True)
class SyntacticFunctionSettings:
    keys: KeyDefinition = "relation"


@dataclass
class SyntacticFunctionState:
    relations: list[str]


class SyntacticFunctionClusterer(Stage[SyntacticFunctionSettings]):
    Settings = SyntacticFunctionSettings
    State = SyntacticFunctionState

    def __init__(self, settings: SyntacticFunctionSettings, relations: list[str]) -> None:
        super().__init__(settings)
        self.relations = relations

    @classmethod
    def fit(cls, batches: list[Batch], settings: SyntacticFunctionSettings, options: TrainingOptions) -> Self:
        frames = concatenate_batches(batches).frames
        counts = Counter(relation for frame in frames for relation in list_relations(frame, settings.keys))
        return cls(settings, select_frequent_relations(counts))

    @classmethod
    def load(cls, state: SavedState, settings: SyntacticFunctionSettings, runtime: RuntimeOptions) -> Self:
        return cls(settings, state.values.relations)

    def get_state(self) -> SavedState:
        return SavedState(SyntacticFunctionState(self.relations))

    def apply(self, batch: Batch) -> None:
        clusters = {relation: f"C{number}" for number, relation in enumerate(self.relations)}
        for frame in batch.frames:
            relations = list_relations(frame, self.settings.keys)
            frame.set_roles(clusters.get(relation, f"C{RELATION_CLUSTER_COUNT}") for relation in relations)
