"""Features that relate an argument to each numbered role of a roleset."""

from typing import NamedTuple

import numpy as np

from unsrl_cli.lexicon.frame_files import Roleset
from unsrl_cli.lexicon.instances import Instance, Phrase, PhraseType
from unsrl_cli.lexicon.lexicon import Entry, Lexicon
from unsrl_cli.lexicon.words import select_content_words, split_words
from unsrl_cli.stages.embedding.vectors import Matrix
from unsrl_cli.stages.supervision.word_vectors import WordVectors

NUMBERED_ROLES = ("A0", "A1", "A2", "A3", "A4", "A5")
ROLE_FEATURE_COUNT = 12
EVIDENCE_COUNT = 15
_COUNT_COLUMNS = 11  # The leading columns of the evidence, which are counts.
_ROLE_IDS = {role: role_id for role_id, role in enumerate(NUMBERED_ROLES)}


def extract_phrase_features(instance: Instance, roleset: Roleset) -> list[list[str]]:
    """Return the same number of strings for each phrase. The strings are part of the saved format."""
    valency, part_of_speech = instance.valency, instance.part_of_speech
    has_subject, role_labels = any(p.type is PhraseType.SUBJECT for p in instance.phrases), "".join(roleset.roles)
    rows = []
    for previous, phrase in zip([None, *instance.phrases], instance.phrases, strict=False):
        phrase_type, key, head, side = phrase.type, phrase.key, phrase.head, int(phrase.follows_predicate)
        previous_type = previous.type if previous and previous.follows_predicate == side else ""
        rows.append(
            [
                f"type {part_of_speech} {phrase_type}",
                f"voice {part_of_speech} {phrase_type} {side} {instance.is_passive}",
                f"valency {part_of_speech} {phrase_type} {valency}",
                f"subject {part_of_speech} {phrase_type} {has_subject}",
                f"key {key}",
                f"key, side {part_of_speech} {key} {side}",
                f"key, valency {key} {valency}",
                f"head {head}",
                f"head, type {head} {phrase_type} {side}",
                f"head, marker {head} {phrase.marker}",
                f"first {phrase.first_word}",
                f"suffix {phrase_type} {head[-2:]}",
                f"number {phrase_type} {head[:1].isdigit()} {len(head) == 4}",
                f"previous {phrase_type} {previous_type} {side}",
                f"roles {phrase_type} {role_labels}",
            ]
        )
    return rows


def extract_role_features(instance: Instance, roleset: Roleset) -> list[list[str]]:
    """Return `ROLE_FEATURE_COUNT` strings for each phrase and each of `NUMBERED_ROLES`, in that order."""
    valency, labels, rows = instance.valency, sorted(roleset.roles), []
    description_words = {label: split_words(role.description) or [""] for label, role in roleset.roles.items()}
    for phrase in instance.phrases:
        key = phrase.key
        for label in NUMBERED_ROLES:
            if not (role := roleset.roles.get(label)):
                rows.append([f"absent {label}"] + [""] * (ROLE_FEATURE_COUNT - 1))
                continue
            rank, words = labels.index(label), description_words[label]
            rows.append(
                [
                    f"label {label}",
                    f"tag {role.function_tag}",
                    f"tag, label {role.function_tag} {label} {rank}",
                    f"tag, key {role.function_tag} {key}",
                    f"theta {role.thematic_role}",
                    f"theta, key {role.thematic_role} {key}",
                    f"rank {rank} {len(labels)}",
                    f"rank, valency {rank} {phrase.type} {valency}",
                    f"start {words[0]}",
                    f"start, key {words[0]} {key}",
                    f"end {words[-1]}",
                    f"end, key {words[-1]} {key}",
                ]
            )
    return rows


class _Attestation(NamedTuple):
    """An argument in an example."""

    example: Instance
    valency: str
    phrase: Phrase
    key: str
    role_id: int | None  # None for an adjunct.


class _EntryEvidence(NamedTuple):
    attestations: list[_Attestation]
    related_role_ids: dict[str, list[int]]  # By phrase key, from the examples of related rolesets.
    descriptions: list[tuple[int, list[str], Matrix]]  # Each role's id, words and content word vectors.


class EvidenceExtractor:
    """Counts and similarities that link an argument to each role through the roleset's examples and descriptions."""

    def __init__(self, lexicon: Lexicon, vectors: WordVectors) -> None:
        self._lexicon, self._vectors = lexicon, vectors
        self._evidence_by_id: dict[int, _EntryEvidence] = {}  # By the identity of the entry.

    def extract_evidence(self, instance: Instance, entry: Entry) -> Matrix:
        """Return [phrases, `NUMBERED_ROLES`, `EVIDENCE_COUNT`] values. An example is not evidence for itself."""
        evidence = self._get_evidence(entry)
        values = np.zeros((len(instance.phrases), len(NUMBERED_ROLES), EVIDENCE_COUNT), np.float32)
        for phrase, rows in zip(instance.phrases, values, strict=True):
            if phrase.type in (PhraseType.MODAL, PhraseType.NEGATION):
                continue
            self._add_attestations(instance, phrase, evidence.attestations, rows)
            for role_id in evidence.related_role_ids.get(phrase.key, ()):
                rows[role_id, 10] += 1
            for role_id, words, description_vectors in evidence.descriptions:
                rows[role_id, 12] = 2 * (description_vectors @ self._vectors[phrase.head]).max()
                if phrase.marker:
                    rows[role_id, 13] = 2 * (description_vectors @ self._vectors[phrase.marker]).max()
                    rows[role_id, 14] = phrase.marker.rpartition(" ")[2] in words
        values[..., :_COUNT_COLUMNS] = np.log1p(values[..., :_COUNT_COLUMNS])
        return values

    def _add_attestations(
        self, instance: Instance, phrase: Phrase, attestations: list[_Attestation], rows: Matrix
    ) -> None:
        """Fill columns 0 to 9 and 11. The first three are totals for the phrase's key, and equal for all roles."""
        key, valency, head_vector = phrase.key, instance.valency, self._vectors[phrase.head]
        for example, example_valency, other, other_key, role_id in attestations:
            if example is instance:
                continue
            is_peer = example.part_of_speech is instance.part_of_speech
            has_same_valency = is_peer and example_valency == valency
            if other_key == key:
                rows[:, :3] += is_peer, has_same_valency, role_id is None
            if role_id is None:
                continue
            row = rows[role_id]
            row[3] += 1
            if other_key == key:
                row[4 if is_peer else 5] += 1
                row[6] += has_same_valency
            elif other.type is phrase.type:
                row[7] += 1
            elif is_peer and other.type in (PhraseType.SUBJECT, PhraseType.OBJECT):
                row[8] += 1
            if other.head:
                row[11] = max(row[11], head_vector @ self._vectors[other.head])
            elif not phrase.head:  # Both are clauses.
                row[9] += 1

    def _get_evidence(self, entry: Entry) -> _EntryEvidence:
        roleset = entry.roleset
        if id(entry) not in self._evidence_by_id:
            related_role_ids: dict[str, list[int]] = {}
            for related in self._lexicon.find_related_entries(entry):
                for phrase in (p for example in related.examples for p in example.phrases if p.label in _ROLE_IDS):
                    related_role_ids.setdefault(phrase.key, []).append(_ROLE_IDS[phrase.label])
            descriptions = []
            for label in roleset.roles.keys() & _ROLE_IDS:
                words = split_words(roleset.roles[label].description)
                descriptions.append((_ROLE_IDS[label], words, self._vectors.stack_vectors(select_content_words(words))))
            attestations = [
                _Attestation(example, example.valency, phrase, phrase.key, _ROLE_IDS.get(phrase.label))
                for example in entry.examples
                for phrase in example.phrases
            ]
            self._evidence_by_id[id(entry)] = _EntryEvidence(attestations, related_role_ids, descriptions)
        return self._evidence_by_id[id(entry)]
