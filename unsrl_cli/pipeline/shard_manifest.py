"""The record of which input each output of `--out-dir` belongs to, and whether it is complete."""

import hashlib
import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from unsrl_cli.errors import UnsrlError
from unsrl_cli.pipeline.shards import Shard, ShardJobConfiguration
from unsrl_cli.runtime.atomic_write import convert_write_errors
from unsrl_cli.runtime.compression import split_compression_suffix

SHARD_MANIFEST_NAME = ".unsrl-shards"  # One JSON line when an output is assigned, and one when it is complete.
_LOCK_NAME = ".unsrl-lock"
_CONTENT_SAMPLE_SIZE = 1 << 16


class _Entry(NamedTuple):
    input_path: str
    fingerprint: str  # Empty until the output is complete.
    content_id: str = ""


class ShardManifest:
    def __init__(self, output_directory: Path) -> None:
        self.output_directory, self.path = output_directory.resolve(), output_directory / SHARD_MANIFEST_NAME
        self.entries: dict[str, _Entry] = {}  # By output name.
        with convert_write_errors(self.path), self.path.open("a+", encoding="ascii", errors="replace") as stream:
            stream.seek(0)
            for line in stream:
                with suppress(ValueError, TypeError):  # A kill truncated the line, so its shard is labelled again.
                    name, *values = json.loads(line)
                    self.entries[name] = _Entry(*values)

    def assign_outputs(self, paths: list[str], configuration: ShardJobConfiguration) -> list[Shard]:
        """Name each input's output. A name that another input or an unrelated file has is never taken."""
        input_paths = list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))
        suffix = configuration.writer.format.suffix
        name_counts = Counter(_build_output_name(path, suffix).casefold() for path in input_paths)
        current_paths = set(map(str, input_paths))
        # The outputs of inputs that this run does not name, and that may have been moved or copied.
        orphans: dict[tuple[str, str], list[str]] = {}
        owned_names: dict[str, str] = {}
        for name, entry in self.entries.items():
            if split_compression_suffix(Path(name))[0].suffix != suffix:
                continue
            if entry.input_path in current_paths:
                owned_names[entry.input_path] = name
            elif entry.content_id:
                orphans.setdefault((Path(entry.input_path).name, entry.content_id), []).append(name)
        shards = []
        for path in input_paths:
            name, content_id = _build_output_name(path, suffix), _compute_content_id(path)
            if str(path) in owned_names:
                name = owned_names[str(path)]
            elif orphan_names := orphans.get((path.name, content_id)):
                name = orphan_names.pop(0)
            elif name in self.entries or name_counts[name.casefold()] > 1 or (self.output_directory / name).exists():
                stem, dot, extension = name.partition(".")
                name = f"{stem}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}{dot}{extension}"
            modification_time = path.stat().st_mtime_ns if path.exists() else None
            fingerprint = f"{configuration.fingerprint} {content_id} {modification_time}"
            shards.append(Shard(path, self.output_directory / name, fingerprint, content_id))
        return shards

    def is_complete(self, shard: Shard) -> bool:
        entry = self.entries.get(shard.output_path.name)
        return entry is not None and entry.fingerprint == shard.fingerprint and shard.output_path.exists()

    def record_shards(self, shards: list[Shard], is_complete: bool) -> None:
        """Append the entries that differ from the recorded ones."""
        entries = {
            s.output_path.name: _Entry(str(s.input_path), s.fingerprint * is_complete, s.content_id) for s in shards
        }
        lines = [json.dumps([name, *entry]) for name, entry in entries.items() if entry != self.entries.get(name)]
        self.entries |= entries
        with convert_write_errors(self.path), self.path.open("a", encoding="ascii") as stream:
            stream.write("".join(f"\n{line}" for line in lines))


@contextmanager
def open_shard_manifest(output_directory: Path) -> Iterator[ShardManifest]:
    """Create and lock `output_directory`, so that two runs cannot mix their outputs."""
    lock = FileLock(output_directory / _LOCK_NAME, timeout=0)
    with convert_write_errors(output_directory):
        output_directory.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise UnsrlError(
                f"{output_directory}: another run is writing here. Wait for it, or change --out-dir."
            ) from None
    try:
        yield ShardManifest(output_directory)
    finally:
        lock.release()


def _compute_content_id(path: Path) -> str:
    """Return a hash of a file's size and both its ends, which identifies it after a move."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return ""
    size = path.stat().st_size
    with path.open("rb") as stream:
        digest = hashlib.sha256(stream.read(_CONTENT_SAMPLE_SIZE))
        stream.seek(max(0, size - _CONTENT_SAMPLE_SIZE))
        digest.update(stream.read())
    return f"{size}-{digest.hexdigest()[:16]}"


def _build_output_name(input_path: Path, format_suffix: str) -> str:
    """Return the input's name with `format_suffix`, compressed as the input is."""
    uncompressed, compression_suffix = split_compression_suffix(input_path)
    has_format_suffix = uncompressed.suffix[1:].isalnum() and not uncompressed.suffix[1:].isdigit()
    return f"{uncompressed.stem if has_format_suffix else uncompressed.name}{format_suffix}{compression_suffix}"
