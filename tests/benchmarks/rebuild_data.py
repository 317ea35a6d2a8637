"""Rebuild unsrl_cli/data from AMALGUM's trees, with no role label: `rebuild_data.py [STEP ...]`.

Steps, with their times on one core: `statistics` (1 minute), `roles` (2 minutes), `identifier` (10 minutes).
After a change to the heuristics or the verb events, rerun the first two in that order. After one to the rules, all.
"""

import argparse
from dataclasses import replace
from itertools import islice

from common import get_data_path
lazy import numpy as np

from unsrl_cli.cli.process import configure_process
from unsrl_cli.core.tags import UPOS_BY_PENN_TAG, infer_upos
lazy from unsrl_cli.neural.devices import use_seed
lazy from unsrl_cli.neural.encoder import select_encoder
lazy from unsrl_cli.neural.vocabulary import Vocabulary
lazy from unsrl_cli.neural.weights import export_weights
lazy from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
lazy from unsrl_cli.pipeline.parsing import parse_chunk
lazy from unsrl_cli.stages.batch import concatenate_batches
lazy from unsrl_cli.stages.embedding.embedder import DefaultEmbedder, EmbedderSettings
lazy from unsrl_cli.stages.embedding.vectors import concatenate_embeddings
lazy from unsrl_cli.stages.identification.identifier import IdentifierState, list_content_indices
lazy from unsrl_cli.stages.identification.network import build_example
lazy from unsrl_cli.stages.identification.network_training import (
    TrainableArgumentScorer,
    TrainingSchedule,
    train_networks,
)
lazy from unsrl_cli.stages.identification.rules import GrammarRules
lazy from unsrl_cli.stages.roles.classifier import RoleClassifier, RoleSettings
lazy from unsrl_cli.stages.roles.heuristics import compute_heuristic_probabilities
lazy from unsrl_cli.stages.roles.network import RoleNetwork
lazy from unsrl_cli.stages.roles.role_columns import reduce_to_basic_roles
lazy from unsrl_cli.stages.roles.scorer import FeatureExtractor, UnsupervisedScorer, add_verb_counts
lazy from unsrl_cli.stages.roles.verb_statistics import VerbStatistics
lazy from unsrl_cli.stages.shipped_data import load_shipped_verb_counts, save_shipped_state
lazy from unsrl_cli.stages.stage import NoSettings, SavedState, TrainingOptions

GENRES = ("academic", "bio", "fiction", "interview", "news", "voyage")
MIN_VERB_COUNT = 2
MAX_VERB_COUNT = 200  # A frequent verb's counts are scaled down to this, so that a new domain's can outweigh them.
MIN_FEATURE_COUNT = 20
MAX_SENTENCE_LENGTH = 80


def read_batches(step=1):
    """Yield every `step`th chunk of AMALGUM, with the rules' arguments."""
    chunks = read_chunks([str(get_data_path(f"amalgum/{genre}.conllu.gz")) for genre in GENRES], InputOptions())
    for chunk in islice(chunks, 0, None, step):
        batch = parse_chunk(chunk).batch
        GrammarRules(NoSettings()).apply(batch)
        if batch.nonempty_frames:
            yield batch


def read_embedded_batches(step=1):
    embedder = DefaultEmbedder.fit([], EmbedderSettings(), TrainingOptions())
    for batch in read_batches(step):
        embedder.apply(batch)
        yield batch


def fit_extractor():
    batches = list(read_embedded_batches(step=20))
    return FeatureExtractor.fit(concatenate_batches(batches), concatenate_embeddings(batches).rows, True)


def rebuild_statistics():
    extractor, counts = fit_extractor(), {}
    for batch in read_embedded_batches():
        features = extractor.extract_features(batch.nonempty_frames, batch.embeddings.rows)
        counts = add_verb_counts(counts, VerbStatistics.fit(features).counts)
    scaled_counts = {
        verb: {event: round(count * min(1, MAX_VERB_COUNT / events["use"]), 2) for event, count in events.items()}
        for verb, events in sorted(counts.items())
        if events["use"] >= MIN_VERB_COUNT
    }
    save_shipped_state("verb_statistics", SavedState(scaled_counts))


def rebuild_role_network():
    extractor, statistics = fit_extractor(), VerbStatistics(load_shipped_verb_counts())
    batches = list(read_embedded_batches(step=2))
    targets = [
        compute_heuristic_probabilities(extractor.extract_features(b.nonempty_frames, b.embeddings.rows), statistics)
        for b in batches
    ]
    frames, embeddings = concatenate_batches(batches).nonempty_frames, concatenate_embeddings(batches)
    vectors = extractor.standardize_vectors(embeddings.rows)
    network = RoleNetwork.fit(frames, vectors, reduce_to_basic_roles(np.concatenate(targets)), 0, MIN_FEATURE_COUNT)
    scorer = UnsupervisedScorer(VerbStatistics({}), network, len(vectors), is_network_shipped=True)
    classifier = RoleClassifier(RoleSettings(), embeddings.embedding_id, extractor, scorer)
    save_shipped_state("role_network", classifier.get_state())


def vary_tag_set(tree, sentence_index):
    """Leave 6 sentences in 10 with Penn tags alone and 1 with UPOS alone, since inputs may have either or both."""
    if sentence_index % 10 < 6:
        tree.upos_tags = list(map(infer_upos, tree.sentence.tags))
    elif sentence_index % 10 == 9:
        tree.sentence = replace(tree.sentence, tags=tree.upos_tags)


def rebuild_identifier():
    options, examples = TrainingOptions(), []
    encoder = select_encoder(True, None, options.runtime)
    tags = Vocabulary(sorted({*UPOS_BY_PENN_TAG, *UPOS_BY_PENN_TAG.values(), "SCONJ"} - {"_SP", "(", ")", "#"}))
    for batch in read_batches():
        for tree, frames in batch.group_frames_by_tree().items():
            if len(tree.heads) <= MAX_SENTENCE_LENGTH:
                targets = list(map(list_content_indices, frames))
                vary_tag_set(tree, len(examples))
                examples.append((build_example(frames, encoder.encode_words(tree.sentence.forms), tags), targets))
    with use_seed():
        network = TrainableArgumentScorer(
            examples[0][0].token_vectors.shape[1], tags.size, hidden_size=96, pair_size=64
        )
    train_networks([network], examples, TrainingSchedule(3, dropout_rate=0.1, robust_loss_start=0.15), options)
    state = IdentifierState(encoder.reference, tags.tokens, len(examples), False, True, has_shipped_network=True)
    save_shipped_state("identifier", SavedState(state, export_weights(network, "0.")))


STEPS = {"statistics": rebuild_statistics, "roles": rebuild_role_network, "identifier": rebuild_identifier}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", choices=STEPS, help="all of them by default")
    configure_process()
    for step_name in parser.parse_args().steps or STEPS:
        STEPS[step_name]()
