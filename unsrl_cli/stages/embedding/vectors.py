"""The base class of embedders, and access to a batch's embedding matrix."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unsrl_cli.errors import UnsrlError
from unsrl_cli.stages.batch import Batch, EmbeddingMatrix
from unsrl_cli.stages.stage import Stage

type Matrix = NDArray[np.float32]


class Embedder[S](Stage[S]):
    def __init__(self, settings: S, embedding_id: str) -> None:
        super().__init__(settings)
        self.embedding_id = embedding_id

    @abstractmethod
    def embed_arguments(self, batch: Batch) -> NDArray[Any]:
        """Return one row for each argument of `batch`, which has at least one."""

    def apply(self, batch: Batch) -> None:
        if batch.nonempty_frames:  # Rounded to float16, as in a pipe, so that `label` and the pipe agree.
            batch.embeddings = EmbeddingMatrix(self.embedding_id, self.embed_arguments(batch).astype("<f2", copy=False))


def compute_embedding_id(recipe: str, arrays: Iterable[NDArray[Any]]) -> str:
    """Return the id of embeddings that depend on the trained `arrays`."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array.tobytes())
    return f"{recipe}-{digest.hexdigest()[:10]}"


def get_embeddings(batch: Batch, expected_id: str | None = None, expected_width: int | None = None) -> EmbeddingMatrix:
    """Return an embedder's output, or else the validated input embeddings. `batch` must have an argument."""
    if batch.embeddings is None:
        batch.embeddings = _stack_input_embeddings(batch)
    if expected_id not in (None, batch.embeddings.embedding_id):
        raise _build_mismatch_error(batch, 0, batch.embeddings.embedding_id, str(expected_id))
    if expected_width not in (None, batch.embeddings.rows.shape[1]):
        raise _build_vector_error(batch, 0, _CORRUPT_VECTOR)
    return batch.embeddings


def concatenate_embeddings(batches: list[Batch]) -> EmbeddingMatrix:
    """Return the embeddings of all `batches`, which must share one id and have at least one argument."""
    first_batch, *other_batches = (batch for batch in batches if batch.nonempty_frames)
    first = get_embeddings(first_batch)
    other_rows = (get_embeddings(batch, first.embedding_id, first.rows.shape[1]).rows for batch in other_batches)
    return EmbeddingMatrix(first.embedding_id, np.concatenate([first.rows, *other_rows]))


_CORRUPT_VECTOR = "has a corrupt vector. Run `unsrl embed` again."


def _stack_input_embeddings(batch: Batch) -> EmbeddingMatrix:
    embeddings = [e for frame in batch.frames for e in frame.input_embeddings or [None] * len(frame.argument_indices)]
    rows: list[bytes] = []
    expected_id = embeddings[0].embedding_id if embeddings[0] else ""
    for row_index, embedding in enumerate(embeddings):
        if embedding is None:
            raise _build_vector_error(batch, row_index, "has no vector. Pipe all the input through `unsrl embed`.")
        if embedding.embedding_id != expected_id:
            raise _build_mismatch_error(batch, row_index, embedding.embedding_id, expected_id)
        rows.append(embedding.data)
        if not embedding.data or len(embedding.data) % 2 or len(embedding.data) != len(rows[0]):
            raise _build_vector_error(batch, row_index, _CORRUPT_VECTOR)
    matrix = np.frombuffer(b"".join(rows), "<f2").reshape(len(rows), -1)
    # All exponent bits set means infinity or NaN. This is many times faster than isfinite on float16.
    if (is_non_finite := (matrix.view("<u2") & 0x7C00 == 0x7C00).any(axis=1)).any():
        raise _build_vector_error(batch, int(is_non_finite.argmax()), _CORRUPT_VECTOR)
    return EmbeddingMatrix(expected_id, matrix)


def _build_mismatch_error(batch: Batch, row_index: int, actual_id: str, expected_id: str) -> UnsrlError:
    return _build_vector_error(
        batch,
        row_index,
        f"has a vector from another recipe or encoder ({actual_id:.40}, expected {expected_id:.40}). "
        "Embed all the input with the same options, and with those of the saved model.",
    )


def _build_vector_error(batch: Batch, row_index: int, message: str) -> UnsrlError:
    tree, index = [(frame.tree, index) for frame in batch.frames for index in frame.argument_indices][row_index]
    return UnsrlError(f"{tree.sentence.get_location(index)}: word {index + 1} {message}")


def normalize_rows(rows: NDArray[Any]) -> Matrix:
    rows = rows.astype(np.float32)
    normalized: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return normalized
