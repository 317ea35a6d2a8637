"""Labelling many files, each to its own output."""

import hashlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.writers import OutputWriter
from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.model import Model, PredictionOptions
from unsrl_cli.pipeline.serialization import MANIFEST_NAME
from unsrl_cli.pipeline.streaming import predict_corpus
from unsrl_cli.runtime.atomic_write import open_atomic
from unsrl_cli.runtime.compression import wrap_reader
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.runtime.parallel import map_processes
from unsrl_cli.syntax.toml_files import read_toml_text

_worker_models: dict[tuple[str, str, str | None], Model] = {}  # A Dask worker's one cached model.
_worker_lock = threading.Lock()


@dataclass(frozen=True)
class ShardJobConfiguration:
    """What a worker needs to label any shard. It holds no model, so it is cheap to send."""

    model_directory: Path
    input_options: InputOptions
    prediction_options: PredictionOptions
    writer: OutputWriter
    device: str
    encoder: str | None
    fingerprint: str  # Changes with anything that would change the output.

    @classmethod
    def create(
        cls,
        model_directory: Path,
        input_options: InputOptions,
        prediction_options: PredictionOptions,
        writer: OutputWriter,
        runtime: RuntimeOptions,
    ) -> Self:
        """Resolve relative paths, since a remote worker has another working directory."""
        encoder = runtime.encoder
        if encoder and Path(encoder).is_dir():
            encoder = str(Path(encoder).resolve())
        digest = hashlib.sha256(compute_package_digest() + (model_directory / MANIFEST_NAME).read_bytes())
        scheme_path, described_options = Path(input_options.scheme), input_options
        if scheme_path.is_file():
            described_options = replace(input_options, scheme=read_toml_text(scheme_path))
            input_options = replace(input_options, scheme=str(scheme_path.resolve()))
        digest.update(repr((described_options, prediction_options, writer)).encode())
        options = input_options, prediction_options, writer
        return cls(model_directory.resolve(), *options, runtime.device, encoder, digest.hexdigest()[:16])


@dataclass(frozen=True)
class Shard:
    input_path: Path
    output_path: Path
    fingerprint: str  # Of the job and the input file.
    content_id: str


@dataclass
class ShardResult:
    shard: Shard
    error: str | None = None
    skipped_errors: list[str] = field(default_factory=list)


def compute_package_digest() -> bytes:
    """Return a hash of the installed code and data. The version number does not change between commits."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.digest()


def label_shard(model: Model, configuration: ShardJobConfiguration, shard: Shard) -> ShardResult:
    shard_result, writer, sentence_count = ShardResult(shard), configuration.writer, 0
    try:
        with open_atomic(shard.output_path) as stream, writer.open_stream(stream.write) as write_records:
            chunks = read_chunks([str(shard.input_path)], configuration.input_options)
            for result in predict_corpus(model, chunks, configuration.prediction_options, writer.format_records):
                for value in result.values:
                    write_records(value)
                shard_result.skipped_errors += result.summary.errors
                sentence_count += result.summary.sentence_count
            if not sentence_count and _has_sentences(shard.output_path, writer):
                raise UnsrlError(f"{shard.input_path}: has no sentences, so {shard.output_path} was not replaced.")
    except UnsrlError as error:
        shard_result.error = str(error)
    return shard_result


def _has_sentences(output_path: Path, writer: OutputWriter) -> bool:
    if not output_path.exists():
        return False
    with output_path.open("rb") as stream:
        header_line_count = writer.format_name == "csv"
        return len(wrap_reader(stream).read(1 << 16).splitlines()) > header_line_count


def label_shards_locally(
    model: Model, configuration: ShardJobConfiguration, shards: list[Shard]
) -> Iterator[ShardResult]:
    """Give each core a shard or, if shards are fewer than cores, give each shard all the cores in turn."""
    worker_count = model.runtime.worker_count
    if len(shards) < worker_count:
        return (label_shard(model, configuration, shard) for shard in shards)
    single_core_model = replace(model, runtime=replace(model.runtime, jobs=1))
    return map_processes(lambda shard: label_shard(single_core_model, configuration, shard), shards, worker_count)


def label_shard_remotely(configuration: ShardJobConfiguration, shard: Shard) -> ShardResult:
    """Label `shard` in a Dask worker, whose threads share one model."""
    key = configuration.fingerprint, configuration.device, configuration.encoder
    with _worker_lock:
        if key not in _worker_models:
            _worker_models.clear()
            runtime = RuntimeOptions(device=configuration.device, encoder=configuration.encoder)
            _worker_models[key] = Model.load(configuration.model_directory, runtime=runtime)
        model = _worker_models[key]
    return label_shard(model, configuration, shard)
