"""A frozen pretrained encoder that gives each token one vector, static or contextual."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from unsrl_cli.errors import UnsrlError
from unsrl_cli.neural.pretrained import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, Checkpoint, find_checkpoint
from unsrl_cli.neural.word_embeddings import MAX_SUBWORDS_PER_WORD, MAX_WORD_LENGTH, WordEmbeddings
from unsrl_cli.runtime.options import RuntimeOptions
lazy from unsrl_cli.neural.devices import select_device
lazy from unsrl_cli.neural.transformer import Transformer

STATIC_KEY_SUFFIX = "st"
_DEFAULT_FINGERPRINTS = ("0e86b2e2", "a920375e")  # Of the English and the multilingual encoder.
DEFAULT_LAYER_COUNT = 3

type HalfMatrix = NDArray[np.float16]


class EncoderReference(Struct, forbid_unknown_fields=True):
    """What a saved model records of its encoder."""

    name: str
    revision: str | None
    fingerprint: str
    layers: Annotated[int, Meta(ge=0)] | None  # None for static vectors.


class Encoder(ABC):
    def __init__(self, checkpoint: Checkpoint, layer_count: int | None, runtime: RuntimeOptions) -> None:
        self.checkpoint, self.runtime = checkpoint, runtime
        self.key = checkpoint.fingerprint + (STATIC_KEY_SUFFIX if layer_count is None else f"{layer_count:02}")
        self.reference = EncoderReference(checkpoint.name, checkpoint.revision, checkpoint.fingerprint, layer_count)

    @abstractmethod
    def encode_sentences(self, sentences: list[list[str]]) -> list[HalfMatrix]:
        """Return each sentence's [tokens, width] vectors."""


class StaticEncoder(Encoder):
    """A checkpoint's input embeddings: one vector per word type. It loads on first use."""

    @cached_property
    def _embeddings(self) -> WordEmbeddings:
        return WordEmbeddings(self.checkpoint)

    def encode_words(self, forms: Iterable[str]) -> HalfMatrix:
        return np.array(list(map(self._embeddings.get_vector, forms)))

    def encode_sentences(self, sentences: list[list[str]]) -> list[HalfMatrix]:
        return list(map(self.encode_words, sentences))


class ContextualEncoder(Encoder):
    """The first `layer_count` layers of a checkpoint, or all of them for 0. It loads on first use."""

    def __init__(self, checkpoint: Checkpoint, layer_count: int, runtime: RuntimeOptions) -> None:
        super().__init__(checkpoint, layer_count, runtime)
        self.layer_count = layer_count
        self._transformer: Transformer | None = None
        self._load_lock = threading.Lock()

    def load_transformer(self) -> Transformer:
        with self._load_lock:
            if self._transformer is None:
                self._transformer = Transformer(self.checkpoint, self.layer_count, select_device(self.runtime))
            return self._transformer

    def encode_sentences(self, sentences: list[list[str]]) -> list[HalfMatrix]:
        """Return each sentence's [tokens, width] means of subword states. Long sentences use overlapping windows."""
        if not sentences:
            return []
        transformer = self.load_transformer()
        forms = list({form for sentence in sentences for form in sentence})
        encodings = transformer.tokenizer.encode_batch([[form[:MAX_WORD_LENGTH]] for form in forms], True, False)
        subwords = {
            form: encoding.ids[:MAX_SUBWORDS_PER_WORD] or [transformer.unknown_id]
            for form, encoding in zip(forms, encodings, strict=True)
        }
        windows, kept_slices = [], []
        for sentence in sentences:
            ids = [subword for form in sentence for subword in subwords[form]]
            for start, kept_slice in _split_into_windows(len(ids), transformer.window_length):
                windows.append(ids[start : start + transformer.window_length])
                kept_slices.append(kept_slice)
        outputs = transformer.encode_windows(windows)
        states = np.concatenate([output[kept] for output, kept in zip(outputs, kept_slices, strict=True)])
        counts = np.array([len(subwords[form]) for sentence in sentences for form in sentence])
        starts = np.cumsum(counts) - counts
        means = states[starts]
        for offset in range(1, counts.max()):
            rows = np.flatnonzero(counts > offset)
            means[rows] += states[starts[rows] + offset]
        means /= counts[:, None].astype(np.float32)
        return np.split(means.astype(np.float16), list(accumulate(map(len, sentences)))[:-1])


def _split_into_windows(length: int, window_length: int) -> Iterator[tuple[int, slice]]:
    """Yield the start of each half-overlapping window, and the slice of it that has the most context."""
    start = covered = 0
    while start + window_length < length:
        end = start + window_length - window_length // 4
        yield start, slice(covered - start, end - start)
        start, covered = start + window_length // 2, end
    yield start, slice(covered - start, length - start)


def select_encoder(
    is_english: bool,
    layer_count: int | None,
    runtime: RuntimeOptions,
    default_names: tuple[str, str] = (ENGLISH_ENCODER, MULTILINGUAL_ENCODER),
    prefers_static: bool = True,
) -> Encoder:
    """Return `runtime.encoder` if it is set, or else the English or multilingual one of `default_names`.

    With no `layer_count`, a default encoder, or a copy of one, is static if `prefers_static`. Any other is contextual.
    """
    name = runtime.encoder or default_names[not is_english]
    if not runtime.encoder and not is_english:
        runtime.reporter.report_note(f"The text is not English, so the encoder is {name}. --language overrides this.")
    checkpoint = find_checkpoint(name)
    is_default = name in default_names or checkpoint.fingerprint in _DEFAULT_FINGERPRINTS
    if layer_count is None and not (is_default and prefers_static):
        layer_count = DEFAULT_LAYER_COUNT
    return _get_shared_encoder(checkpoint, layer_count, runtime)


def restore_encoder(reference: EncoderReference, runtime: RuntimeOptions) -> Encoder:
    """Return the encoder that a saved model refers to. `runtime.encoder` may name a copy of it."""
    name, revision = (runtime.encoder, None) if runtime.encoder else (reference.name, reference.revision)
    checkpoint = find_checkpoint(name, revision)
    if checkpoint.fingerprint != reference.fingerprint:
        raise UnsrlError(
            f"the model was trained with another encoder than {checkpoint.name}: {reference.name} at revision "
            f"{reference.revision}. Give --encoder a copy of that one, or train the model again."
        )
    return _get_shared_encoder(checkpoint, reference.layers, runtime)


def _get_shared_encoder(checkpoint: Checkpoint, layer_count: int | None, runtime: RuntimeOptions) -> Encoder:
    encoder = (
        StaticEncoder(checkpoint, None, runtime)
        if layer_count is None
        else ContextualEncoder(checkpoint, layer_count, runtime)
    )
    shared_encoder: Encoder = runtime.encoder_cache.setdefault(encoder.key, encoder)
    return shared_encoder
