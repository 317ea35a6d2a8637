"""Scores for how much an argument's words resemble each category of cue word: time, person, cause marker and so on.

The English cue words are encoded like any text. A multilingual encoder places their translations near them, so the
scores also serve languages that have no word lists.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from unsrl_cli.neural.encoder import Encoder
from unsrl_cli.stages.embedding.vectors import Matrix, normalize_rows
from unsrl_cli.syntax.language import ENGLISH, load_language

# These orders are part of the vector format.
NOUN_CATEGORIES = ("time", "place", "person", "thing", "abstract")
ADVERB_CATEGORIES = ("time-adverb", "place-adverb", "direction", "manner", "degree", "connective", "focus", "negation")
WORD_CATEGORIES = NOUN_CATEGORIES + ADVERB_CATEGORIES
MARKER_CATEGORIES = tuple(
    f"{name}-marker"
    for name in "cause time place goal source manner companion purpose benefit topic likeness adverbial plain".split()
)
CATEGORIES = WORD_CATEGORIES + MARKER_CATEGORIES
_RIDGE_PENALTY = 2.0
# A preposition's vector in isolation differs greatly from its vector in context.
_TEMPLATE_SENTENCES = ("They worked _ the company .", "He said nothing _ she left .", "We sent the letter _ a friend .")
# The tensor key of each field in a saved model.
TENSOR_KEYS = {"word_weights": "directions", "marker_vectors": "markers", "marker_mean": "marker_centre"}
TENSOR_KEYS["category_starts"] = "kind_starts"


@dataclass
class SemanticCategoryScorer:
    word_weights: Matrix  # [width, word categories]
    marker_vectors: Matrix  # [English markers, width], grouped by category.
    marker_mean: Matrix
    category_starts: NDArray[np.int64]  # The first row of each category in `marker_vectors`.

    @classmethod
    def fit(cls, encoder: Encoder) -> Self:
        word_lists = load_language(ENGLISH).word_lists
        word_weights = np.hstack([_fit_ridge(encoder, group) for group in (NOUN_CATEGORIES, ADVERB_CATEGORIES)])
        markers = [word for category in MARKER_CATEGORIES for word in sorted(word_lists[category])]
        vectors_by_template = [
            [
                vectors[template.split().index("_")]
                for vectors in encoder.encode_sentences([template.replace("_", word).split() for word in markers])
            ]
            for template in _TEMPLATE_SENTENCES
        ]
        vectors = normalize_rows(np.array(vectors_by_template, np.float32).mean(0))
        starts = np.cumsum([0, *(len(word_lists[category]) for category in MARKER_CATEGORIES[:-1])])
        return cls(word_weights, normalize_rows(vectors - vectors.mean(0)), vectors.mean(0), starts)

    def score_words(self, unit_vectors: Matrix) -> Matrix:
        """Return [words, `WORD_CATEGORIES`]."""
        scores: Matrix = unit_vectors @ self.word_weights
        return scores

    def score_markers(self, unit_vectors: Matrix) -> Matrix:
        """Return [words, `MARKER_CATEGORIES`]."""
        similarities = normalize_rows(unit_vectors - self.marker_mean) @ self.marker_vectors.T
        scores: Matrix = np.maximum.reduceat(similarities, self.category_starts, axis=1) / 10
        return scores


def _fit_ridge(encoder: Encoder, categories: tuple[str, ...]) -> Matrix:
    """Return the weights of a class-balanced ridge regression from the cue words' vectors to their categories."""
    word_lists = load_language(ENGLISH).word_lists
    examples = [(word, category) for category in categories for word in sorted(word_lists[category])]
    vectors = np.concatenate(encoder.encode_sentences([[word] for word, _ in examples])).astype(np.float32)
    weights = np.array([len(examples) / len(categories) / len(word_lists[category]) for _, category in examples])
    rows = normalize_rows(vectors - np.average(vectors, 0, weights))
    targets = np.array([[label == category for category in categories] for _, label in examples]) - 1 / len(categories)
    # The dual form, since there are fewer examples than dimensions. Importing scikit-learn would take a second.
    coefficients = np.linalg.solve(rows @ rows.T + np.diag(_RIDGE_PENALTY / weights), targets)
    return np.array(rows.T @ coefficients, np.float32)
