"""A network that identifies arguments from words and tags alone. It encodes a sentence once for all its predicates.

Prediction uses numpy alone: importing torch takes longer than labelling a small file.
"""

from dataclasses import dataclass
from itertools import batched, chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unsrl_cli.neural.encoder import HalfMatrix
from unsrl_cli.neural.numpy_lstm import NumpyBiLstm, PackedLayout
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.stages.batch import Frame
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.identification.decoding import MAX_ARGUMENT_DISTANCE, TokenScores

_PREDICTION_BATCH_SIZE = 48
_VERB, _PUNCTUATION = 1, 2
_CLASS_ID_BY_UPOS = {"VERB": _VERB, "PUNCT": _PUNCTUATION}
_OFFSETS = np.arange(-MAX_ARGUMENT_DISTANCE, MAX_ARGUMENT_DISTANCE + 1)

type Weights = dict[str, NDArray[Any]]  # The state dict of a `TrainableArgumentScorer`.


@dataclass(slots=True)
class Example:
    """A sentence and its predicates."""

    token_vectors: HalfMatrix
    tag_ids: list[int]  # Twice the tag's id, plus 1 for a predicate.
    class_ids: list[int]  # Values of `_CLASS_ID_BY_UPOS`, or else 0.
    predicate_indices: list[int]


class Pairs(NamedTuple):
    """Each pair of a predicate and a nearby token that is not punctuation, in a batch of examples."""

    predicate_numbers: NDArray[np.int64]  # The predicate's position among all those of the batch.
    token_indices: NDArray[np.int64]
    inputs: NDArray[np.int64]  # [4, pairs]: predicate row, token row, distance id, intervening-material id.


def build_example(frames: list[Frame], token_vectors: HalfMatrix, tags: Vocabulary) -> Example:
    """Return the example of one sentence, given all its `frames`. UPOS replaces a tag that `tags` lacks."""
    tree, predicate_indices = frames[0].tree, [frame.predicate_index for frame in frames]
    id_pairs = zip(tags.encode_tokens(tree.sentence.tags), tags.encode_tokens(tree.upos_tags), strict=True)
    tag_ids = [2 * (tag_id or upos_id) for tag_id, upos_id in id_pairs]
    for index in predicate_indices:
        tag_ids[index] += 1
    class_ids = [_CLASS_ID_BY_UPOS.get(upos, 0) for upos in tree.upos_tags]
    return Example(token_vectors, tag_ids, class_ids, predicate_indices)


def list_pairs(examples: list[Example]) -> Pairs:
    """Rows index the concatenated tokens of `examples`."""
    class_ids, predicate_positions = list[int](), list[tuple[int, int, int]]()
    for example in examples:
        predicate_positions += [(len(class_ids), len(example.class_ids), i) for i in example.predicate_indices]
        class_ids += example.class_ids
    sentence_starts, lengths, predicate_indices = np.array(predicate_positions).T[:, :, None]
    is_verb, is_punctuation = np.array(class_ids) == [[_VERB], [_PUNCTUATION]]
    indices = predicate_indices + _OFFSETS
    is_word = ~is_punctuation.take(sentence_starts + indices, mode="clip")
    numbers, distance_ids = np.nonzero((indices >= 0) & (indices < lengths) & (_OFFSETS != 0) & is_word)
    predicate_rows = (sentence_starts + predicate_indices)[numbers, 0]
    token_rows = predicate_rows + _OFFSETS[distance_ids]
    first_rows, last_rows = np.minimum(predicate_rows, token_rows), np.maximum(predicate_rows, token_rows) - 1
    verb_totals, punctuation_totals = is_verb.cumsum(), is_punctuation.cumsum()
    verb_counts = np.minimum(verb_totals[last_rows] - verb_totals[first_rows], 3)
    punctuation_counts = np.minimum(punctuation_totals[last_rows] - punctuation_totals[first_rows], 2)
    between_ids = 12 * (token_rows > predicate_rows) + 3 * verb_counts + punctuation_counts
    inputs = np.array([predicate_rows, token_rows, distance_ids, between_ids])
    return Pairs(numbers, indices[numbers, distance_ids], inputs)


class ArgumentScorer:
    """A two-layer BiLSTM, and a gated layer over each pair of states."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._lower, self._upper = NumpyBiLstm(weights, "lower."), NumpyBiLstm(weights, "upper.")

    def score_pairs(self, examples: list[Example], pairs: Pairs) -> Matrix:
        """Return the log-odds that each of `pairs` is a predicate and its argument."""
        weights, layout = self.weights, PackedLayout(np.array([len(example.tag_ids) for example in examples]))
        hidden = self._apply_linear("words", np.concatenate([e.token_vectors for e in examples], dtype=np.float32))
        hidden += weights["tags.weight"][list(chain.from_iterable(example.tag_ids for example in examples))]
        hidden = self._lower.compute_states(hidden, layout)
        hidden += self._upper.compute_states(hidden, layout)
        predicate_rows, token_rows, distance_ids, between_ids = pairs.inputs
        distinct_rows, inverse = np.unique(predicate_rows, return_inverse=True)
        predicate = self._apply_linear("as_verb", hidden[distinct_rows])[inverse]
        token, size = self._apply_linear("as_argument", hidden)[token_rows], predicate.shape[1] // 2
        pair = predicate[:, :size] + token[:, :size] + predicate[:, size:] * token[:, size:]
        pair += weights["distance.weight"][distance_ids] + weights["between.weight"][between_ids]
        return self._apply_linear("score", np.maximum(pair, 0))[:, 0]

    def _apply_linear(self, name: str, values: Matrix) -> Matrix:
        outputs: Matrix = values @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
        return outputs


def score_tokens(networks: list[ArgumentScorer], examples: list[Example], min_score: float) -> list[list[TokenScores]]:
    """Return, by example and then by predicate, the mean log-odds of `networks` that reach `min_score`."""
    results = [[TokenScores() for _ in example.predicate_indices] for example in examples]
    by_length = sorted(range(len(examples)), key=lambda index: len(examples[index].tag_ids))
    for indices in batched(by_length, _PREDICTION_BATCH_SIZE, strict=False):
        group = [examples[index] for index in indices]
        pairs = list_pairs(group)
        scores = np.mean([network.score_pairs(group, pairs) for network in networks], axis=0)
        group_results = [token_scores for index in indices for token_scores in results[index]]
        columns = (a[scores >= min_score].tolist() for a in (pairs.predicate_numbers, pairs.token_indices, scores))
        for predicate_number, token_index, score in zip(*columns, strict=True):
            group_results[predicate_number][token_index] = score
    return results
