"""The `--lexicon` stage: it chooses each predicate's roleset, and rescores the roles under it."""

from collections import Counter
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, Struct

from unsrl_cli.core.roles import NO_ROLE
from unsrl_cli.errors import InvalidModelError, UnsrlError
from unsrl_cli.lexicon.lexicon import Entry, Lexicon
from unsrl_cli.neural.devices import use_seed
from unsrl_cli.neural.encoder import EncoderReference, restore_encoder, select_encoder
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.neural.weights import export_weights, load_weights
from unsrl_cli.neural.word_embeddings import WordEmbeddings
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.stages.batch import Batch, Frame, LabelledBatch, RoleScores
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.roles.decoder import decode_roles
from unsrl_cli.stages.stage import NoSettings, SavedState, Stage, TrainingOptions
from unsrl_cli.stages.supervision.candidates import Candidate, list_nominal_candidates, list_verb_candidates
from unsrl_cli.stages.supervision.nominals import find_nominal_predicates, link_nominal_arguments
from unsrl_cli.stages.supervision.role_combination import combine_probabilities
from unsrl_cli.stages.supervision.role_features import EvidenceExtractor
from unsrl_cli.stages.supervision.role_model import LABELS, RolesetNetwork, RolesetRoleModel
from unsrl_cli.stages.supervision.sense_model import FEATURE_COUNT, SenseFeatureExtractor, SenseModel
from unsrl_cli.stages.supervision.word_vectors import WordVectors
from unsrl_cli.syntax.clause import Clause
from unsrl_cli.syntax.functions import LinkType
from unsrl_cli.syntax.predicates import build_default_sense

_LIGHT_VERB_ROLE = "AM-PRR"
_PRONOUN_LABELS = tuple(f"R-{label}" for label in LABELS)
_MAX_CANDIDATE_COUNT = 4  # The senses of one predicate for which roles are scored.
_ROLE_FIT_WEIGHT = 0.5
_SENSE_PSEUDOCOUNT = 0.5
_MIN_DISAMBIGUATED_RATIO = 0.1  # With fewer senses other than .01, a labelled file's senses are placeholders.


class LexiconState(Struct, forbid_unknown_fields=True):
    encoder: EncoderReference
    entries: list[Entry]
    features: list[str]
    sense_counts: dict[str, Annotated[int, Meta(ge=0)]]  # From `--labeled`.


class LexiconLabeller(Stage[NoSettings]):
    """A verb's role probabilities become the geometric mean of the earlier scorer's and the lexicon's."""

    State = LexiconState

    def __init__(
        self, lexicon: Lexicon, sense_model: SenseModel, role_model: RolesetRoleModel, sense_counts: dict[str, int]
    ) -> None:
        super().__init__(NoSettings())
        self.lexicon, self.sense_model, self.role_model = lexicon, sense_model, role_model
        self.sense_counts = sense_counts

    @classmethod
    def fit(cls, batches: list[Batch], settings: NoSettings, options: TrainingOptions) -> Self:
        lexicon = options.lexicon
        assert lexicon
        if {tree.language.is_english for batch in batches for tree in batch.trees} == {False}:
            raise UnsrlError("--lexicon is for English, and the text is not. Remove it, or give --language en.")
        forms = sorted({example.form for entry in lexicon.entries for example in entry.examples})
        vectors = WordVectors.fit(select_encoder(True, None, options.runtime), forms)
        sense_counts = _count_senses(options.labelled) if options.labelled else {}
        role_model = RolesetRoleModel.fit(lexicon, vectors, options)
        return cls(lexicon, SenseModel.fit(lexicon, vectors), role_model, sense_counts)

    @classmethod
    def load(cls, state: SavedState, settings: NoSettings, runtime: RuntimeOptions) -> Self:
        values: LexiconState = state.values
        lexicon, vocabulary = Lexicon(values.entries), Vocabulary(values.features)
        encoder, sense_weights = restore_encoder(values.encoder, runtime), state.get_array("senses")
        if sense_weights.shape != (FEATURE_COUNT,):
            raise InvalidModelError(f"the sense weights have shape {sense_weights.shape}, expected ({FEATURE_COUNT},)")
        vectors = WordVectors(encoder, WordEmbeddings(encoder.checkpoint), state.get_array("centre"))
        with use_seed():
            network = RolesetNetwork(vocabulary.size, vectors.width)
        load_weights(network, state.arrays, "network.")
        role_model = RolesetRoleModel(vocabulary, network, EvidenceExtractor(lexicon, vectors), vectors)
        return cls(lexicon, SenseModel(SenseFeatureExtractor(vectors), sense_weights), role_model, values.sense_counts)

    def get_state(self) -> SavedState:
        vectors, features = self.role_model.vectors, self.role_model.vocabulary.tokens
        values = LexiconState(vectors.encoder.reference, self.lexicon.entries, features, self.sense_counts)
        arrays = {"centre": vectors.mean_vector, "senses": self.sense_model.weights}
        return SavedState(values, arrays | export_weights(self.role_model.network, "network."))

    def apply(self, batch: Batch) -> None:
        light_verbs = _find_light_verbs(batch)
        self._label_verbs(batch, light_verbs)
        verbs = {(frame.tree, frame.predicate_index) for frame in batch.frames}
        found = (frame for tree in batch.unmarked_trees for frame in find_nominal_predicates(tree, self.lexicon))
        batch.nominal_frames += [frame for frame in found if (frame.tree, frame.predicate_index) not in verbs]
        batch.nominal_frames = [frame for frame in batch.nominal_frames if frame.tree.language.is_english]
        clauses = {(frame.tree, noun_index): frame.clause for frame, noun_index in light_verbs.items()}
        self._label_nominals({f: clauses.get((f.tree, f.predicate_index)) for f in batch.nominal_frames})

    def _label_verbs(self, batch: Batch, light_verbs: dict[Frame, int]) -> None:
        candidates = {}
        for frame in batch.frames:
            if frame in light_verbs:
                frame.sense = f"{frame.tree.sentence.get_lemma(frame.predicate_index)}.LV"
            else:
                candidates[frame] = list_verb_candidates(frame, self.lexicon)
        choices = self._disambiguate_frames(candidates)
        if not (scores := batch.role_scores):
            return
        names = tuple(dict.fromkeys((*scores.names, *LABELS, *_PRONOUN_LABELS, NO_ROLE)))
        probabilities = np.pad(scores.probabilities, ((0, 0), (0, len(names) - len(scores.names))))
        columns, end = {name: column for column, name in enumerate(names)}, 0
        for frame in batch.nonempty_frames:
            start, end = end, end + len(frame.argument_indices)
            if frame in choices:
                _rescore_arguments(frame, probabilities[start:end], columns, *choices[frame])
        batch.role_scores = RoleScores(names, probabilities, scores.vectors)
        decode_roles(batch.nonempty_frames, probabilities, names)

    def _label_nominals(self, light_verbs: dict[Frame, Clause | None]) -> None:
        for frame, light_verb in light_verbs.items():
            link_nominal_arguments(frame, light_verb)
        candidates = {f: list_nominal_candidates(f, verb, self.lexicon) for f, verb in light_verbs.items()}
        for frame, (_, rows) in self._disambiguate_frames(candidates).items():
            is_pronoun = np.array([[a.link_type is LinkType.RELATIVE_PRONOUN] for a in frame.arguments])
            probabilities = np.hstack([rows * ~is_pronoun, rows * is_pronoun])
            decode_roles([frame], probabilities, (*LABELS, *_PRONOUN_LABELS))

    def _disambiguate_frames(self, candidates: dict[Frame, list[Candidate]]) -> dict[Frame, tuple[Candidate, Matrix]]:
        """Set each frame's sense. If it has arguments, return the candidate and its [phrases, `LABELS`] probabilities.

        A sense's score includes its role logits' log partition, which grows as its roles suit the arguments.
        """
        shortlists = {frame: self._rank_candidates(options) for frame, options in candidates.items()}
        pairs = [(c.instance, c.entry) for ranked in shortlists.values() for _, c in ranked if c.instance.phrases]
        all_logits, results = iter(self.role_model.compute_logits(pairs)), {}
        for frame, ranked in shortlists.items():
            frame.sense, best_score = build_default_sense(frame.tree, frame.predicate_index), -np.inf
            for score, candidate in ranked:
                logits = next(all_logits) if candidate.instance.phrases else np.zeros((0, len(LABELS)), np.float32)
                log_partitions = np.logaddexp.reduce(logits, 1, keepdims=True)
                score += _ROLE_FIT_WEIGHT * float(log_partitions.sum())
                if score > best_score:
                    best_score, roleset = score, candidate.entry.roleset
                    frame.sense, frame.role_descriptions = roleset.id or frame.sense, roleset.get_descriptions()
                    if frame.argument_indices:
                        results[frame] = candidate, candidate.reweight_probabilities(np.exp(logits - log_partitions))
        return results

    def _rank_candidates(self, candidates: list[Candidate]) -> list[tuple[float, Candidate]]:
        scores = self.sense_model.compute_scores([(c.instance, c.entry) for c in candidates])
        scores += np.log([self.sense_counts.get(c.entry.roleset.id, 0) + _SENSE_PSEUDOCOUNT for c in candidates])
        return [(scores[i], candidates[i]) for i in np.argsort(-scores, stable=True)[:_MAX_CANDIDATE_COUNT]]


def _find_light_verbs(batch: Batch) -> dict[Frame, int]:
    """Return the token index of the noun of each frame that the earlier scorer takes for a light verb."""
    predictions = ((frame, prediction) for frame in batch.frames for prediction in frame.predictions or ())
    return {frame: prediction.token_index for frame, prediction in predictions if prediction.role == _LIGHT_VERB_ROLE}


def _rescore_arguments(
    frame: Frame, rows: Matrix, columns: dict[str, int], candidate: Candidate, lexicon_rows: Matrix
) -> None:
    """Update `rows`, the earlier scorer's probabilities of the names in `columns`, with the lexicon's."""
    pairs, names = list(zip(frame.arguments, rows, strict=True)), list(columns)
    if candidate.omitted_index is not None:
        _, row = pairs.pop(candidate.omitted_index)
        row[:], row[columns[NO_ROLE]] = 0, 1
    for (argument, row), phrase, lexicon_row in zip(pairs, candidate.instance.phrases, lexicon_rows, strict=True):
        if not names[row.argmax()].startswith("C-"):  # The examples have no such arguments.
            labels = _PRONOUN_LABELS if argument.link_type is LinkType.RELATIVE_PRONOUN else LABELS
            indices = [columns[label] for label in labels]
            row[:], row[indices] = 0, combine_probabilities(row[indices], lexicon_row, phrase, candidate.entry.roleset)


def _count_senses(labelled: LabelledBatch) -> dict[str, int]:
    counts = Counter(p.sense for propositions in labelled.propositions.values() for p in propositions)
    disambiguated_count = sum(count for sense, count in counts.items() if not sense.endswith(".01"))
    return dict(counts) if disambiguated_count > _MIN_DISAMBIGUATED_RATIO * counts.total() else {}
