"""Scoring a predicate's rolesets by their similarity to its arguments and context."""

from dataclasses import dataclass
from math import log, log1p
from typing import Self

import numpy as np
from scipy.special import softmax
lazy from scipy.optimize import minimize

from unsrl_cli.lexicon.instances import CLAUSAL_TYPES, Instance, PartOfSpeech, PhraseType
from unsrl_cli.lexicon.lexicon import Entry, Lexicon
from unsrl_cli.lexicon.words import WORDS, select_content_words, split_words
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.supervision.word_vectors import WordVectors

FEATURE_COUNT = 17
_FREQUENCY_COLUMNS, _VALENCY_COLUMN = [0, 2, 3], 4
_L2 = 1.0
_ATTESTED_COMPLEMENT_BONUS = 2  # Log-odds for each complement of a distinctive type that an example has too.
_EXCESS_ARGUMENT_PENALTY = 3  # Log-odds for each argument that must be numbered and has no role left.
_NUMBERED_TYPES = frozenset(
    (PhraseType.SUBJECT, PhraseType.OBJECT, PhraseType.INDIRECT_OBJECT, PhraseType.COMPLEMENT, PhraseType.PREDICATIVE)
)
_DISTINCTIVE_TYPES = CLAUSAL_TYPES | {PhraseType.PREDICATIVE, PhraseType.INDIRECT_OBJECT}
_AUXILIARY_TYPES = frozenset((PhraseType.MODAL, PhraseType.NEGATION))
_NON_COMPLEMENT_TYPES = _AUXILIARY_TYPES | {PhraseType.ADVERB, PhraseType.SUBJECT}
_ANIMATE_WORDS = WORDS["nominative"] | {"you", "who", "people"}


@dataclass(frozen=True, slots=True)
class _InstanceSummary:
    instance: Instance
    valency: str
    keys: frozenset[str]  # Of the phrases that may be complements.
    numbered_keys: frozenset[str]  # Of those that an example labels as such.
    heads: list[tuple[str, Matrix]]  # The key and head vector of each phrase.
    context_sum: Matrix


@dataclass(frozen=True, slots=True)
class _EntrySummary:
    examples: list[_InstanceSummary]
    gloss_words: frozenset[str]  # Of the roleset's name and role descriptions.
    gloss_vectors: Matrix


class SenseFeatureExtractor:
    def __init__(self, vectors: WordVectors) -> None:
        self._vectors = vectors
        self._summaries: dict[int, _EntrySummary] = {}  # By the identity of the entry.

    def extract_features(self, pairs: list[tuple[Instance, Entry]]) -> Matrix:
        """Return [pairs, `FEATURE_COUNT`] values. An instance that is one of the examples is left out of them."""
        summaries = {key: self._summarize_instance(i) for key, i in {id(i): i for i, _ in pairs}.items()}
        return np.array([self._compare_with_entry(summaries[id(i)], entry) for i, entry in pairs], np.float32)

    def _summarize_instance(self, instance: Instance) -> _InstanceSummary:
        complements = [phrase for phrase in instance.phrases if phrase.type not in _NON_COMPLEMENT_TYPES]
        numbered_keys = {phrase.key for phrase in complements if not phrase.label.startswith("AM")}
        return _InstanceSummary(
            instance,
            instance.valency,
            frozenset(phrase.key for phrase in complements),
            frozenset(numbered_keys | {PhraseType.OBJECT} if instance.is_passive else numbered_keys),
            [(p.key, self._vectors[p.head]) for p in instance.phrases if p.head and p.type not in _AUXILIARY_TYPES],
            self._vectors.stack_vectors(instance.context).sum(0),
        )

    def _summarize_entry(self, entry: Entry) -> _EntrySummary:
        roleset = entry.roleset
        if id(entry) not in self._summaries:
            words = split_words(" ".join([roleset.name, *(role.description for role in roleset.roles.values())]))
            self._summaries[id(entry)] = _EntrySummary(
                list(map(self._summarize_instance, entry.examples)),
                frozenset(words),
                self._vectors.stack_vectors(select_content_words(words)),
            )
        return self._summaries[id(entry)]

    def _compare_with_entry(self, summary: _InstanceSummary, entry: Entry) -> list[float]:
        instance, roleset, entry_summary = summary.instance, entry.roleset, self._summarize_entry(entry)
        examples = [example for example in entry_summary.examples if example.instance is not instance]
        # Only examples of the same part of speech have comparable syntax; markers carry over from the others.
        peers = [example for example in examples if example.instance.part_of_speech is instance.part_of_speech]
        marked_keys, total = [key for key in sorted(summary.keys) if " " in key], len(peers) + 1
        gloss_vectors, context = entry_summary.gloss_vectors, _normalize_vector(summary.context_sum)
        example_context = _normalize_vector(sum((example.context_sum for example in examples), self._vectors[""]))
        head_similarities = [
            (key, max((vector @ v for e in examples for k, v in e.heads if k == key), default=0))
            for key, vector in summary.heads
        ]
        has_animate_subject = any(p.type is PhraseType.SUBJECT and p.head in _ANIMATE_WORDS for p in instance.phrases)
        has_clause = any(phrase.type in CLAUSAL_TYPES for phrase in instance.phrases)
        return [
            log(len(peers) + 0.5),
            log(len(examples) + 0.5),
            roleset.is_in_first_release,
            log1p(roleset.link_count),
            log((sum(peer.valency == summary.valency for peer in peers) + 0.3) / total),
            log((sum(peer.instance.form == instance.form for peer in peers) + 0.3) / total),
            sum(log1p(10 * sum(key in e.numbered_keys for e in examples) / total) for key in marked_keys),
            sum(key.rpartition(" ")[2] in entry_summary.gloss_words for key in marked_keys),
            sum(len(peer.numbered_keys - summary.keys) for peer in peers) / total,
            sum(similarity for key, similarity in head_similarities if key == PhraseType.SUBJECT),
            sum(similarity for key, similarity in head_similarities if key != PhraseType.SUBJECT),
            sum((gloss_vectors @ vector).max() for _, vector in summary.heads),
            3 * context @ example_context,
            3 * (gloss_vectors @ context).max(),
            has_animate_subject and "A0" not in roleset.roles,
            (gloss_vectors @ self._vectors["action"]).max() if has_clause else 0,
            _count_missing_fixed_roles(instance, entry),
        ]


@dataclass(frozen=True)
class SenseModel:
    """A conditional logit over a lemma's rolesets, fitted leave-one-out on the examples, times a frequency prior."""

    extractor: SenseFeatureExtractor
    weights: Matrix  # [`FEATURE_COUNT`]

    @classmethod
    def fit(cls, lexicon: Lexicon, vectors: WordVectors) -> Self:
        extractor, differences = SenseFeatureExtractor(vectors), []
        for entry in lexicon.entries:
            for example in entry.examples if len(entry.examples) > 1 else ():
                if competitors := _find_competing_entries(lexicon, entry, example):
                    features = extractor.extract_features([(example, other) for other in (entry, *competitors)])
                    differences.append(features - features[0])
        padded = np.zeros((len(differences), max(map(len, differences), default=1), FEATURE_COUNT))
        mask = np.full(padded.shape[:2], -np.inf)
        for index, rows in enumerate(differences):
            padded[index, : len(rows)], mask[index, : len(rows)] = rows, 0

        def compute_loss(weights: Matrix) -> tuple[float, Matrix]:
            probabilities = softmax(padded @ weights + mask, axis=1)
            loss = _L2 * weights @ weights - np.log(probabilities[:, 0]).sum()
            return loss, 2 * _L2 * weights + np.tensordot(probabilities, padded)

        result = minimize(compute_loss, np.zeros(FEATURE_COUNT), jac=True, method="L-BFGS-B")
        return cls(extractor, result.x.astype(np.float32))

    def compute_scores(self, pairs: list[tuple[Instance, Entry]]) -> Matrix:
        """Return the unnormalized log-probabilities of one predicate's senses, which must be in order of number."""
        if len(pairs) <= 1:
            return np.zeros(len(pairs), np.float32)
        features = self.extractor.extract_features(pairs)
        # Each sense has a few examples however rare it is, so they cannot teach its frequency. Estimate it as Zipf's
        # law over sense numbers, times the example count, the use in the first release and the link count.
        log_priors = features[:, _FREQUENCY_COLUMNS].sum(1) - np.log(np.arange(len(pairs), dtype=np.float32) + 1)
        # A sense's examples were chosen to differ in syntax, so leave-one-out fitting undervalues syntactic agreement.
        syntax_scores = features[:, _VALENCY_COLUMN] + np.array(
            [_score_complements(*pair) for pair in pairs], np.float32
        )
        scores: Matrix = features @ self.weights + log_priors + syntax_scores
        return scores


def _find_competing_entries(lexicon: Lexicon, entry: Entry, example: Instance) -> list[Entry]:
    """Return the other senses of the alias that `example` is a form of."""
    for tag, lemma in entry.roleset.aliases:
        if tag == example.part_of_speech and lemma[:2] == example.form[:2]:
            return [other for other in lexicon.find_entries(PartOfSpeech(tag), lemma) if other is not entry]
    return []


def _score_complements(instance: Instance, entry: Entry) -> int:
    peers = (example for example in entry.examples if example.part_of_speech is instance.part_of_speech)
    attested_types = {p.type for peer in peers for p in peer.phrases if not p.label.startswith("AM")}
    attested_count = sum(phrase.type in attested_types & _DISTINCTIVE_TYPES for phrase in instance.phrases)
    excess_count = sum(phrase.type in _NUMBERED_TYPES for phrase in instance.phrases) - len(entry.roleset.roles)
    return _ATTESTED_COMPLEMENT_BONUS * attested_count - _EXCESS_ARGUMENT_PENALTY * max(0, excess_count)


def _count_missing_fixed_roles(instance: Instance, entry: Entry) -> int:
    """Count the roles described like "fixed: way" whose word is not in the context."""
    descriptions = (split_words(role.description) for role in entry.roleset.roles.values())
    return sum("fixed" in words and set(words).isdisjoint(instance.context) for words in descriptions)


def _normalize_vector(vector: Matrix) -> Matrix:
    normalized: Matrix = vector / (np.sqrt(vector @ vector) + 1e-6)
    return normalized
