"""Choosing a corpus's encoder, and encoding each batch once for all the stages that use it."""

from functools import partial

from unsrl_cli.neural.encoder import Encoder, HalfMatrix, StaticEncoder
from unsrl_cli.runtime.parallel import map_threads
from unsrl_cli.stages.batch import Batch
from unsrl_cli.syntax.functions import Slot

_MIN_LISTED_MARKER_RATIO = 0.9


def needs_contextual_vectors(corpus: Batch) -> bool:
    """Return True for a language whose adpositions are in no word list, so that the encoder must translate them.

    Without lists, static vectors lose 3 to 5 points of role accuracy on German and Spanish. With them, 0.3 at most.
    """
    if corpus.is_english or not corpus.trees[0].language.uses_cue_words:
        return False
    is_listed = [
        argument.tree.get_form(argument.marker_index) in argument.tree.language.cues_by_word
        for argument in corpus.arguments
        if argument.slot is Slot.OBLIQUE and argument.marker_index != argument.content_index
    ]
    return sum(is_listed) <= _MIN_LISTED_MARKER_RATIO * len(is_listed)


def encode_batch(encoder: Encoder, batch: Batch) -> list[HalfMatrix]:
    """Return a [tokens, width] matrix for each of `batch.trees`."""
    if isinstance(encoder, StaticEncoder):  # It has its own cache, by word type.
        return encoder.encode_sentences([tree.sentence.forms for tree in batch.trees])
    if encoder.key not in batch.token_vectors:
        batch.token_vectors[encoder.key] = encoder.encode_sentences([tree.sentence.forms for tree in batch.trees])
    return batch.token_vectors[encoder.key]


def encode_batches(encoder: Encoder, batches: list[Batch]) -> list[HalfMatrix]:
    """Return the concatenated results of `encode_batch`, computed on all cores."""
    results = map_threads(partial(encode_batch, encoder), batches, encoder.runtime.worker_count)
    tracked_results = encoder.runtime.reporter.track_progress(results, "Encoding", len(batches))
    return [matrix for matrices in tracked_results for matrix in matrices]
