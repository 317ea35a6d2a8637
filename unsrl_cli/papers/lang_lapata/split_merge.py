"""Lang and Lapata's (2011) split-merge: one cluster per key, then merges under thresholds that are slowly relaxed."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from unsrl_cli.errors import UnsrlError
from unsrl_cli.papers import gram
from unsrl_cli.papers.argument_keys import Instance, KeyClusterer, Partition, group_by_verb_and_key, number_clusters
from unsrl_cli.papers.gram import GramMatrix, build_count_matrix, compute_cosines
from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.embedding.vectors import concatenate_embeddings
from unsrl_cli.stages.stage import TrainingOptions

_STEP_COUNT = 20  # β and γ are counted in twentieths, from 19 down.


@dataclass(frozen=True)
class SplitMergeSettings:
    lexical: Literal["words", "vectors"] = "words"
    alpha: float = 0.1
    least_beta: float = 0.05
    least_gamma: float = 0.7


class SplitMergeClusterer(KeyClusterer[SplitMergeSettings]):
    Settings = SplitMergeSettings

    @classmethod
    def partition_keys(
        cls, instances: list[Instance], batches: list[Batch], settings: SplitMergeSettings, options: TrainingOptions
    ) -> Partition:
        vectors = None
        if settings.lexical == "vectors":
            if not any(batch.has_input_embeddings for batch in batches):
                raise UnsrlError(
                    "--lexical vectors needs vectors. Pipe the input through `unsrl embed --recipe dependency`."
                )
            vectors = concatenate_embeddings(batches).rows
        partition = {}
        for verb, groups in group_by_verb_and_key(instances).items():
            keys = sorted(groups)
            members = [[instances[index] for index in groups[key]] for key in keys]
            if vectors is None:
                words = build_count_matrix([i.filler for i in group] for group in members)
            else:
                words = np.array([vectors[groups[key]].sum(0, dtype=np.float64) for key in keys])
            tags = build_count_matrix([i.frame.tree.sentence.tags[i.token_index] for i in group] for group in members)
            frames = build_count_matrix([i.frame for i in group] for group in members)
            grams = np.array([counts @ counts.T for counts in (words, tags, frames)])
            partition[verb] = number_clusters(run_merge_passes(grams, list(map(len, members)), settings), keys)
        return partition


def run_merge_passes(grams: GramMatrix, counts: list[int], settings: SplitMergeSettings) -> list[list[int]]:
    """Return the seeds of each final cluster, given the seeds' dot products over words, tags and frames.

    Of the 361 passes, only those in which some pair can merge are run.
    """
    sizes = np.array(counts, np.float64)
    seeds = {seed: [seed] for seed in range(len(counts))}
    is_active = ~np.eye(len(counts), dtype=bool)
    least_beta, least_gamma = round(settings.least_beta * _STEP_COUNT), round(settings.least_gamma * _STEP_COUNT)

    def compute_criteria() -> tuple[GramMatrix, GramMatrix, GramMatrix]:
        """Return each pair's lexical score, and the highest β and γ that it meets, or -1 if it can never merge."""
        lexical, tags = compute_cosines(grams[:2])
        consistency = 1 - 2 * grams[2] / (sizes[:, None] + sizes)
        betas, gammas = np.floor(np.array([tags, consistency]) * _STEP_COUNT + 1e-9)
        return lexical, betas, np.where(is_active & (lexical >= settings.alpha) & (betas >= least_beta), gammas, -1)

    lexical, betas, gammas = compute_criteria()
    gamma = beta = _STEP_COUNT - 1
    while gamma >= least_gamma:
        is_eligible = gammas >= gamma
        if beta < least_beta or not is_eligible.any():
            gamma, beta = min(gamma - 1, int(gammas.max())), _STEP_COUNT - 1
            continue
        beta = min(beta, int(betas[is_eligible].max()))
        is_eligible &= betas >= beta
        larger: list[int] = []
        for current in sorted(seeds, key=lambda seed: (-sizes[seed], seed)):
            allowed = is_eligible[current].tolist()
            partners = [other for other in larger if allowed[other]]
            if not partners:
                larger.append(current)
                continue
            best = max(partners, key=lexical[current].__getitem__)
            gram.merge_clusters(grams, best, current)
            sizes[best] += sizes[current]
            seeds[best] += seeds.pop(current)
            is_active[current] = is_active[:, current] = False
            lexical, betas, gammas = compute_criteria()
            is_eligible = (gammas >= gamma) & (betas >= beta)
        beta -= 1
    return [seeds[seed] for seed in sorted(seeds, key=lambda seed: -sizes[seed])]
