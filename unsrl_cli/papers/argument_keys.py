"""The base of the papers' clusterers: they partition a verb's argument keys, and each instance follows its key."""

from abc import abstractmethod
from collections import Counter
from typing import Literal, NamedTuple, Self

from msgspec import Struct, field

from unsrl_cli.core.sentence import ROOT
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame, concatenate_batches
from unsrl_cli.stages.stage import SavedState, Stage, TrainingOptions
from unsrl_cli.syntax.functions import Function
from unsrl_cli.syntax.voice import is_passive

type Partition = dict[str, dict[str, str]]  # The cluster of each key of each verb.
# An argument's relation is that to its own head. Under "arc", one that dominates its predicate has instead the relation
# of its arc down towards the predicate: ^VC for a modal, ^NMOD for the antecedent of a relative clause.
KeyDefinition = Literal["relation", "arc"]

_MIN_RECOMMENDED_ARGUMENTS = 1000
_FIRST_FALLBACK_CLUSTER = 1000


class Instance(NamedTuple):
    frame: Frame
    token_index: int
    verb: str
    key: str  # Voice, side, relation and preposition, as in PASS:RIGHT:LGS:by.
    filler: str


def list_relations(frame: Frame, key_definition: KeyDefinition) -> list[str]:
    """Return the relation of each argument of `frame`."""
    sentence, descending_relations, index = frame.tree.sentence, {}, frame.predicate_index
    while key_definition == "arc" and (head := sentence.heads[index]) != ROOT:
        descending_relations[head], index = f"^{sentence.relations[index]}", head
    return [descending_relations.get(index, sentence.relations[index]) for index in frame.argument_indices]


def extract_instances(frames: list[Frame], key_definition: KeyDefinition) -> list[Instance]:
    instances = []
    for frame in frames:
        tree, sentence, predicate_index = frame.tree, frame.tree.sentence, frame.predicate_index
        verb, voice = sentence.get_lemma(predicate_index), "PASS" if is_passive(tree, predicate_index) else "ACT"
        for index, relation in zip(frame.argument_indices, list_relations(frame, key_definition), strict=True):
            key = f"{voice}:{'LEFT' if index < predicate_index else 'RIGHT'}:{relation}"
            filler_index = tree.content_by_function_head.get(index, index)
            preposition = tree.find_last_child(filler_index, (Function.PREPOSITION,))
            has_preposition = preposition == index or filler_index not in tree.function_head_by_content
            if preposition is not None and has_preposition and relation == sentence.relations[index]:
                key += f":{tree.get_form(preposition)}"
            else:
                filler_index = index
            instances.append(Instance(frame, index, verb, key, sentence.get_lemma(filler_index)))
    return instances


def group_by_verb_and_key(instances: list[Instance]) -> dict[str, dict[str, list[int]]]:
    """Return the indices into `instances` of each key of each verb."""
    groups: dict[str, dict[str, list[int]]] = {}
    for index, instance in enumerate(instances):
        groups.setdefault(instance.verb, {}).setdefault(instance.key, []).append(index)
    return groups


def number_clusters(clusters: list[list[int]], keys: list[str]) -> dict[str, str]:
    """Return `C0`, `C1` and so on for each key. `clusters` holds indices into `keys`."""
    return {keys[index]: f"C{number}" for number, indices in enumerate(clusters) for index in indices}


class KeyClustererState(Struct, forbid_unknown_fields=True):
    clusters: Partition
    fallback_clusters: dict[str, str] = field(name="spare")  # For a key that was never seen with its verb.
    key_definition: KeyDefinition = "relation"  # Absent from format 1.


class KeyClusterer[S](Stage[S]):
    State = KeyClustererState

    def __init__(self, settings: S, state: KeyClustererState) -> None:
        super().__init__(settings)
        self.state = state

    @classmethod
    @abstractmethod
    def partition_keys(
        cls, instances: list[Instance], batches: list[Batch], settings: S, options: TrainingOptions
    ) -> Partition:
        """Cluster each verb's keys. `instances` are the arguments of `batches`, in order."""

    @staticmethod
    def get_key_definition(settings: S) -> KeyDefinition:
        return "relation"

    @staticmethod
    def refine_key(instance: Instance, settings: S) -> str:
        """Return the key that `partition_keys` sees. An unseen refined key falls back on the plain key."""
        return instance.key

    @classmethod
    def fit(cls, batches: list[Batch], settings: S, options: TrainingOptions) -> Self:
        key_definition = cls.get_key_definition(settings)
        instances = extract_instances(concatenate_batches(batches).frames, key_definition)
        if len(instances) < _MIN_RECOMMENDED_ARGUMENTS:
            options.runtime.reporter.report_note(
                f"This method learns from the input, which has few arguments ({len(instances)}): expect poor clusters."
            )
        keys = Counter(instance.key for instance in instances).most_common()
        fallback_clusters = {key: f"C{number}" for number, (key, _) in enumerate(keys, _FIRST_FALLBACK_CLUSTER + 1)}
        refined = [instance._replace(key=cls.refine_key(instance, settings)) for instance in instances]
        partition = cls.partition_keys(refined, batches, settings, options)
        return cls(settings, KeyClustererState(partition, fallback_clusters, key_definition))

    @classmethod
    def load(cls, state: SavedState, settings: S, runtime: RuntimeOptions) -> Self:
        return cls(settings, state.values)

    def get_state(self) -> SavedState:
        return SavedState(self.state)

    def apply(self, batch: Batch) -> None:
        for frame in batch.frames:
            frame.set_roles(map(self._find_cluster, extract_instances([frame], self.state.key_definition)))

    def _find_cluster(self, instance: Instance) -> str:
        clusters = self.state.clusters.get(instance.verb, {})
        cluster = clusters.get(self.refine_key(instance, self.settings)) or clusters.get(instance.key)
        return cluster or self.state.fallback_clusters.get(instance.key, f"C{_FIRST_FALLBACK_CLUSTER}")
