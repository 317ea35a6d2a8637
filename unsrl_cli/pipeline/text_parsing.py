"""Parsing raw text files into CoNLL-U with spaCy, on all cores."""

import importlib.util
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
lazy from unittest.mock import patch

lazy import spacy
lazy from thinc.api import use_ops

from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.blocks import STDIN, get_display_name, read_text
from unsrl_cli.formats.conll.provenance import format_document_comment
from unsrl_cli.formats.conll.writer import format_conllu
from unsrl_cli.formats.raw_text import Passage, split_passages
from unsrl_cli.formats.spacy_doc import read_doc
from unsrl_cli.runtime.parallel import map_processes

if TYPE_CHECKING:
    from spacy.language import Language

type _DocumentPassage = tuple[str, Passage]  # The `# newdoc` line if the passage is its document's first, or "".

_BATCH_LENGTH = 20_000  # Characters in one worker's task.


def list_text_files(paths: Iterable[str]) -> list[str]:
    """Return `paths`, with each directory replaced by the `*.txt` files below it, sorted."""
    files = []
    for path in paths:
        if path == STDIN or not Path(path).is_dir():
            files.append(path)
        elif found := sorted(str(file) for file in Path(path).rglob("*.txt") if not file.is_dir()):
            files += found
        else:
            raise UnsrlError(f"{path}: holds no *.txt file. Name the files to parse, as in {Path(path) / '*.md'}.")
    return files


def load_parser(name: str) -> Language:
    """Load the spaCy pipeline `name`: a package name, a saved pipeline's directory, or its parent."""
    if not importlib.util.find_spec("spacy"):
        raise UnsrlError(
            "`unsrl parse` needs spaCy. In the clone, run: pip install '.[spacy]' && "
            "python -m spacy download en_core_web_sm"
        )
    configurations = [*Path(name).glob("config.cfg")] or [*Path(name).glob("*/config.cfg")]
    if not configurations and not (name.isidentifier() and spacy.util.is_package(name)):
        if not name.isidentifier():
            raise UnsrlError(f"--parser {name}: holds no spaCy pipeline (config.cfg). Check the path.")
        raise UnsrlError(f"the spaCy pipeline {name} is not installed. Run: python -m spacy download {name}")
    try:
        _import_curated_transformers()
        with use_ops("numpy", use_blis=False):  # NumPy's BLAS runs the small pipelines' encoder twice as fast.
            nlp = spacy.load(configurations[0].parent if configurations else name, exclude=["ner"])
    except Exception as error:  # A pipeline's loader runs its components' own code, which may raise anything.
        cause = " ".join(str(error).split())
        raise UnsrlError(
            f"--parser {name}: cannot be loaded ({cause:.120}). Install the packages in its meta.json's requirements."
        ) from None
    if not any("token.dep" in nlp.get_pipe_meta(component).assigns for component in nlp.pipe_names):
        raise UnsrlError(f"--parser {name}: has no dependency parser. Choose one such as en_core_web_sm.")
    return nlp


def _import_curated_transformers() -> None:
    """Import en_core_web_trf's library, if installed. Its one use of `torch.jit.script`, now removed, is optional."""
    if importlib.util.find_spec("curated_transformers"):
        with patch("torch.jit.script", lambda definition: definition, create=True):
            importlib.import_module("curated_transformers.models")


def parse_files(nlp: Language, paths: Iterable[str], encoding: str, jobs: int) -> Iterator[str]:
    """Yield each sentence as CoNLL-U. Sentence ids count from 1 across all of `paths`."""
    results = map_processes(partial(_parse_batch, nlp), _read_batches(paths, encoding), jobs)
    for number, (document_comment, text) in enumerate((item for result in results for item in result), 1):
        yield f"{document_comment}# sent_id = {number}\n{text}"


def _read_batches(paths: Iterable[str], encoding: str) -> Iterator[list[_DocumentPassage]]:
    batch: list[_DocumentPassage] = []
    length = 0
    for path in paths:
        document_comment = format_document_comment(get_display_name(path)) + "\n"
        for passage in split_passages(read_text(path, encoding), get_display_name(path)):
            batch.append((document_comment, passage))
            document_comment, length = "", length + len(passage.text)
            if length >= _BATCH_LENGTH:
                yield batch
                batch, length = [], 0
    if batch:
        yield batch


def _parse_batch(nlp: Language, batch: list[_DocumentPassage]) -> list[tuple[str, str]]:
    """Return each sentence's `# newdoc` line or "", and its `# text` line and rows."""
    normalized, sentences = [passage.normalize_whitespace() for _, passage in batch], []
    with nlp.memory_zone():  # Otherwise the vocabulary grows with every new word.
        docs = nlp.pipe(text for text, _ in normalized)
        for (document_comment, _), (_, get_offset), doc in zip(batch, normalized, docs, strict=True):
            for record in read_doc(doc):
                sentence = record.sentence
                sentence.offsets = [(get_offset(start), get_offset(end)) for start, end in sentence.offsets or ()]
                text, rows = sentence.get_text(0, len(sentence.forms) - 1), format_conllu(record, [], False)
                sentences.append((document_comment, f"# text = {text}\n{rows}"))
                document_comment = ""
    return sentences
