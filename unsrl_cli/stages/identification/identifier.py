"""The default identifier: the rules, corrected by networks that see no tree where the parser is error-prone."""

import random
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from msgspec import Meta, Struct, field

from unsrl_cli.errors import InvalidModelError
from unsrl_cli.neural.encoder import Encoder, EncoderReference, restore_encoder, select_encoder
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame, concatenate_batches
from unsrl_cli.stages.identification.decoding import decode_content_scores, decode_head_scores
from unsrl_cli.stages.identification.network import ArgumentScorer, Weights, build_example, score_tokens
from unsrl_cli.stages.identification.valency_filter import remove_implausible_objects
from unsrl_cli.stages.shipped_data import load_shipped_state
from unsrl_cli.stages.stage import SavedState, Stage, TrainingOptions, require_positive
from unsrl_cli.stages.token_vectors import encode_batch, encode_batches, needs_contextual_vectors
from unsrl_cli.syntax.parse_quality import has_high_parse_error_rate, is_error_prone
from unsrl_cli.syntax.tree import SyntaxConfiguration
lazy from unsrl_cli.neural.devices import use_seed
lazy from unsrl_cli.stages.identification.network_training import (
    TrainableArgumentScorer,
    TrainingSchedule,
    train_networks,
)

# The log-odds of the rules against the shipped network. spaCy's larger models share the scheme of its smallest.
_WEAK_PARSER_PRIOR, _SPACY_PRIOR = 2.0, 4.0
_DEFAULT_MODEL_COUNT, _DEFAULT_EPOCH_COUNT = 2, 6
_SMALL_CORPUS_SENTENCE_COUNT = 4000  # A smaller corpus gets more epochs, up to twice as many.
_MIN_TRAINING_SENTENCE_COUNT = 200  # A network trained on fewer never outweighs the rules.
_CHECK_SAMPLE_SIZE = 2000
_MAX_FINE_TUNING_SENTENCE_COUNT = 4000
_FINE_TUNING_LEARNING_RATE = 3e-4


@dataclass(frozen=True)
class IdentifierSettings:
    """Setting `models`, `epochs` or `layers` trains from scratch, without the shipped network."""

    models: int | None = None
    epochs: int | None = None
    layers: int | None = None
    trust: Literal["auto", "trees", "network"] = "auto"

    def __post_init__(self) -> None:
        require_positive(self, *(name for name in ("models", "epochs") if getattr(self, name) is not None))


class IdentifierState(Struct, forbid_unknown_fields=True):
    encoder: EncoderReference
    tags: list[str]
    training_sentence_count: Annotated[int, Meta(gt=0)] = field(name="sentences")
    has_unreliable_parses: bool = field(name="faulty")
    trained_on_default_rules: bool = field(name="taught_by_grammar")
    # Network 0 is the shipped one, and network 1, if any, a copy fine-tuned on the input. Both score content words.
    has_shipped_network: bool = False


class NeuralIdentifier(Stage[IdentifierSettings]):
    Settings, State = IdentifierSettings, IdentifierState

    def __init__(
        self, settings: IdentifierSettings, state: IdentifierState, encoder: Encoder, weights: list[Weights]
    ) -> None:
        super().__init__(settings)
        self.state, self.encoder, self.tags = state, encoder, Vocabulary(state.tags)
        self.networks = list(map(ArgumentScorer, weights))

    @classmethod
    def fit(cls, batches: list[Batch], settings: IdentifierSettings, options: TrainingOptions) -> Self:
        corpus = concatenate_batches(batches)
        # With no word lists the shipped network is left out, and a new one gains 0.5 F1 from contextual vectors.
        lacks_lists = any(t.syntax.has_unreliable_parses and not t.language.uses_cue_words for t in corpus.trees)
        prefers_static = not lacks_lists and not needs_contextual_vectors(corpus)
        encoder = select_encoder(corpus.is_english, settings.layers, options.runtime, prefers_static=prefers_static)
        state = _describe_training_corpus(corpus, encoder)
        if not state.trained_on_default_rules:
            note = "These arguments are not the default rules', so only the network will be used."
            options.runtime.reporter.report_note(note)
        # Unless it is asked for, no network is trained that would never run on this input.
        requires_training = (
            options.requires_training
            or _ignores_rules(settings, state)
            or (settings.trust == "auto" and any(_uses_trained_networks(state, tree.syntax) for tree in corpus.trees))
        )
        shipped, weights = load_shipped_state("identifier", IdentifierState), []
        is_default = settings == IdentifierSettings() and state.trained_on_default_rules
        if is_default and _has_shipped_inputs(corpus, encoder, shipped.values):
            state.tags, state.has_shipped_network = shipped.values.tags, True
            weights = _split_weights(shipped.arrays)
            if requires_training:
                weights.append(_fine_tune_network(weights[0], corpus, encoder, Vocabulary(state.tags), options))
        elif requires_training:
            tags = Vocabulary.from_tokens(tag for tree in corpus.trees for tag in tree.sentence.tags)
            state.tags, weights = tags.tokens, _train_new_networks(batches, encoder, tags, settings, options)
        return cls(settings, state, encoder, weights)

    @classmethod
    def load(cls, state: SavedState, settings: IdentifierSettings, runtime: RuntimeOptions) -> Self:
        values: IdentifierState = state.values
        weights = _split_weights(state.arrays)
        lacks_networks = not weights and (values.has_shipped_network or _ignores_rules(settings, values))
        if lacks_networks or any(len(arrays["tags.weight"]) != 2 * (len(values.tags) + 1) for arrays in weights):
            raise InvalidModelError("the weights do not match the settings and vocabularies")
        return cls(settings, values, restore_encoder(values.encoder, runtime), weights)

    def get_state(self) -> SavedState:
        arrays = {
            f"{i}.{name}": array for i, network in enumerate(self.networks) for name, array in network.weights.items()
        }
        return SavedState(self.state, arrays)

    def apply(self, batch: Batch) -> None:
        for frame in batch.frames:
            remove_implausible_objects(frame.clause)
        sentences_by_plan: dict[tuple[int, float | None], list[tuple[int, list[Frame]]]] = {}
        for tree_index, (tree, frames) in enumerate(batch.group_frames_by_tree().items()):
            sentences_by_plan.setdefault(self._select_networks(tree.syntax), []).append((tree_index, frames))
        decode = decode_content_scores if self.state.has_shipped_network else decode_head_scores
        for (network_count, prior), sentences in sentences_by_plan.items():
            frames = [frame for _, sentence_frames in sentences for frame in sentence_frames]
            if not network_count:
                for frame in frames:
                    frame.set_argument_indices(frame.clause.links)
                continue
            token_vectors = encode_batch(self.encoder, batch)
            examples = [build_example(own_frames, token_vectors[index], self.tags) for index, own_frames in sentences]
            results = score_tokens(self.networks[:network_count], examples, min_score=-(prior or 0))
            for frame, scores in zip(frames, (scores for result in results for scores in result), strict=True):
                if prior is not None and frame.clause.has_light_verb_noun:  # No network sees which nouns are marked.
                    frame.set_argument_indices(frame.clause.links)
                else:
                    frame.set_argument_indices(scores if prior is None else decode(frame.clause, scores, prior))

    def _select_networks(self, syntax: SyntaxConfiguration) -> tuple[int, float | None]:
        """Return how many of the networks run, and the rules' prior log-odds: None if the rules are not used."""
        state = self.state
        if _ignores_rules(self.settings, state):
            return len(self.networks), None
        if self.settings.trust == "trees":
            return 0, 0
        network_count = len(self.networks) if _uses_trained_networks(state, syntax) else 0
        if not state.has_shipped_network:  # The prior makes the rules dominate after a small training set.
            return network_count, (600 / state.training_sentence_count) ** 2
        if _has_weak_parser(state, syntax):
            return max(network_count, 1), _WEAK_PARSER_PRIOR
        return int(is_error_prone(syntax)), _SPACY_PRIOR


def list_content_indices(frame: Frame) -> set[int]:
    """Return the content word of each argument: the targets of the shipped network."""
    return {argument.content_index for argument in frame.arguments}


def _describe_training_corpus(corpus: Batch, encoder: Encoder) -> IdentifierState:
    matches = [frame.argument_indices == sorted(frame.clause.links) for frame in corpus.frames[:_CHECK_SAMPLE_SIZE]]
    # Later inputs inherit this estimate if their own is inconclusive, so a few sentences must not set it.
    is_large = len(corpus.trees) >= _MIN_TRAINING_SENTENCE_COUNT
    sampled_trees = corpus.trees[:: len(corpus.trees) // _CHECK_SAMPLE_SIZE + 1]
    return IdentifierState(
        encoder.reference,
        tags=[],
        training_sentence_count=len(corpus.trees),
        has_unreliable_parses=is_large and bool(has_high_parse_error_rate(sampled_trees)),
        trained_on_default_rules=sum(matches) >= 0.8 * len(matches),
    )


def _has_shipped_inputs(corpus: Batch, encoder: Encoder, shipped: IdentifierState) -> bool:
    """Return True if the language, word lists and vectors are those that the shipped network was trained with."""
    reference = encoder.reference
    is_same_encoder = (reference.fingerprint, reference.layers) == (shipped.encoder.fingerprint, shipped.encoder.layers)
    return is_same_encoder and corpus.is_english and corpus.trees[0].language.uses_cue_words


def _ignores_rules(settings: IdentifierSettings, state: IdentifierState) -> bool:
    return settings.trust == "network" or not state.trained_on_default_rules


def _has_weak_parser(state: IdentifierState, syntax: SyntaxConfiguration) -> bool:
    return state.has_unreliable_parses if syntax.has_unreliable_parses is None else syntax.has_unreliable_parses


def _uses_trained_networks(state: IdentifierState, syntax: SyntaxConfiguration) -> bool:
    """Return True if networks trained on the input take part, under `trust=auto`."""
    return _has_weak_parser(state, syntax) and state.training_sentence_count >= _MIN_TRAINING_SENTENCE_COUNT


def _split_weights(arrays: Weights) -> list[Weights]:
    """Return each network's arrays, from keys such as "0.words.weight"."""
    weights: dict[int, Weights] = {}
    for key, array in arrays.items():
        network_index, _, name = key.partition(".")
        weights.setdefault(int(network_index), {})[name] = array
    return [weights[index] for index in sorted(weights)]


def _fine_tune_network(
    weights: Weights, corpus: Batch, encoder: Encoder, tags: Vocabulary, options: TrainingOptions
) -> Weights:
    sentences = list(corpus.group_frames_by_tree().values())
    sentences = random.Random(options.seed).sample(sentences, min(len(sentences), _MAX_FINE_TUNING_SENTENCE_COUNT))
    token_vectors = encoder.encode_sentences([frames[0].tree.sentence.forms for frames in sentences])
    examples = [
        (build_example(frames, vectors, tags), list(map(list_content_indices, frames)))
        for frames, vectors in zip(sentences, token_vectors, strict=True)
    ]
    schedule = TrainingSchedule(1, _FINE_TUNING_LEARNING_RATE, dropout_rate=0.1, robust_loss_start=0)
    return train_networks([TrainableArgumentScorer.from_weights(weights)], examples, schedule, options)[0]


def _train_new_networks(
    batches: list[Batch], encoder: Encoder, tags: Vocabulary, settings: IdentifierSettings, options: TrainingOptions
) -> list[Weights]:
    token_vectors = encode_batches(encoder, batches)
    examples = [
        (build_example(frames, vectors, tags), [set(frame.argument_indices) for frame in frames])
        for frames, vectors in zip(
            concatenate_batches(batches).group_frames_by_tree().values(), token_vectors, strict=True
        )
    ]
    width, model_count = token_vectors[0].shape[1], settings.models or _DEFAULT_MODEL_COUNT
    with use_seed(options.seed):
        networks = [TrainableArgumentScorer(width, tags.size) for _ in range(model_count)]
    epoch_factor = min(2, max(1, _SMALL_CORPUS_SENTENCE_COUNT / len(examples)))
    schedule = TrainingSchedule(round((settings.epochs or _DEFAULT_EPOCH_COUNT) * epoch_factor))
    return train_networks(networks, examples, schedule, options)
