"""The clustering of Munir, Zhao and Li (2021): merge a verb's most similar clusters, by eq. 9 and 10."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from unsrl_cli.papers.argument_keys import Instance, KeyClusterer, Partition, group_by_verb_and_key, number_clusters
from unsrl_cli.stages.batch import Batch, Frame
from unsrl_cli.stages.embedding.vectors import concatenate_embeddings
from unsrl_cli.stages.stage import TrainingOptions
from unsrl_cli.syntax.functions import NOMINAL_TAGS
lazy from unsrl_cli.papers.munir.agglomeration import Agglomeration

_CONTENT_TAGS = NOMINAL_TAGS | {"VERB", "ADJ"}


@dataclass(frozen=True)
class MunirClusterSettings:
    alpha: float = 0.1
    threshold: float = 0.86
    seeds: Literal["words", "keys"] = "words"


class MunirClusterer(KeyClusterer[MunirClusterSettings]):
    Settings = MunirClusterSettings

    @classmethod
    def get_required_embedder(cls, is_fitted: bool) -> str | None:
        return None if is_fitted else "munir"  # Once fitted, each key's cluster is known.

    @staticmethod
    def refine_key(instance: Instance, settings: MunirClusterSettings) -> str:
        """Add the lemma of an adverb or a function word, as a key already does for a preposition."""
        tree, index = instance.frame.tree, instance.token_index
        if settings.seeds == "keys" or tree.upos_tags[index] in _CONTENT_TAGS:
            return instance.key
        return f"{instance.key} {tree.sentence.get_lemma(index)}"

    @classmethod
    def partition_keys(
        cls, instances: list[Instance], batches: list[Batch], settings: MunirClusterSettings, options: TrainingOptions
    ) -> Partition:
        vectors = concatenate_embeddings(batches).rows
        partition = {}
        for verb, groups in group_by_verb_and_key(instances).items():
            keys = sorted(groups)
            sums = np.array([vectors[groups[key]].sum(0, dtype=np.float64) for key in keys])
            frame_ids: dict[Frame, int] = {}
            frames_by_seed = [
                [frame_ids.setdefault(instances[index].frame, len(frame_ids)) for index in groups[key]] for key in keys
            ]
            clusters = Agglomeration(sums, frames_by_seed, settings.alpha).merge_until(settings.threshold)
            partition[verb] = number_clusters(clusters, keys)
        return partition
