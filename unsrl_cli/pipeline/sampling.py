"""A bounded, seeded training sample of a corpus that can be read only once."""

import pickle
import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import batched, chain, groupby
from typing import IO, NamedTuple

from unsrl_cli.formats.conll.blocks import Block
from unsrl_cli.formats.conll.parser import Source
from unsrl_cli.formats.conll.reader import Segment, is_sentence_block
from unsrl_cli.pipeline.corpus import CHUNK_SENTENCE_COUNT, CorpusChunk, CorpusProfile
from unsrl_cli.runtime.atomic_write import convert_write_errors

SAMPLE_SENTENCE_COUNT = 16_384


class _SampledSentence(NamedTuple):
    corpus_index: int
    origin: tuple[Source, CorpusProfile]
    block: Block


def draw_sample(chunks: Iterator[CorpusChunk], seed: int) -> tuple[list[CorpusChunk], Iterator[CorpusChunk] | None]:
    """Return a sample and, unless it is the whole corpus, all `chunks` again from a temporary file.

    The sample depends only on `seed` and the number of sentences, so every stage of a pipe draws the same one.
    """
    first_chunks, sentence_count = [], 0
    for chunk in chunks:
        first_chunks.append(chunk)
        sentence_count += len(_list_sentences(chunk))
        if sentence_count > SAMPLE_SENTENCE_COUNT:
            break
    else:
        return first_chunks, None
    random_generator, reservoir, corpus_index, chunk_count = random.Random(seed), list[_SampledSentence](), 0, 0
    with convert_write_errors(f"{tempfile.gettempdir()} (TMPDIR)"):
        spool = tempfile.TemporaryFile()  # noqa: SIM115 - It has no name, and `_replay_chunks` closes it.
        for chunk in chain((first_chunks.pop(0) for _ in range(len(first_chunks))), chunks):
            pickle.dump(chunk, spool)
            chunk_count += 1
            for origin, block in _list_sentences(chunk):
                if corpus_index < SAMPLE_SENTENCE_COUNT:
                    reservoir.append(_SampledSentence(corpus_index, origin, block))
                elif (slot := random_generator.randint(0, corpus_index)) < SAMPLE_SENTENCE_COUNT:
                    reservoir[slot] = _SampledSentence(corpus_index, origin, block)
                corpus_index += 1
        spool.seek(0)
    groups = batched(sorted(reservoir), CHUNK_SENTENCE_COUNT, strict=False)
    return [replace(chunk, segments=_build_segments(group)) for group in groups], _replay_chunks(spool, chunk_count)


def _list_sentences(chunk: CorpusChunk) -> list[tuple[tuple[Source, CorpusProfile], Block]]:
    return [
        ((segment.source, profile), block)
        for segment, profile in chunk.segments
        for block in segment.blocks
        if is_sentence_block(segment.source, block)
    ]


def _build_segments(sentences: tuple[_SampledSentence, ...]) -> list[tuple[Segment, CorpusProfile]]:
    runs = groupby(sentences, lambda sentence: sentence.origin)
    return [(Segment(source, [sentence.block for sentence in run]), profile) for (source, profile), run in runs]


def _replay_chunks(spool: IO[bytes], chunk_count: int) -> Iterator[CorpusChunk]:
    with spool:
        for _ in range(chunk_count):
            yield pickle.load(spool)
