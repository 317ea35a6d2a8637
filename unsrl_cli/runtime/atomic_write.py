"""Atomic replacement of files and directories."""

import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from unsrl_cli.errors import UnsrlError, build_write_error
from unsrl_cli.runtime.compression import split_compression_suffix, wrap_writer


def _get_temporary_prefix(target_name: str) -> str:
    return f".unsrl-{zlib.crc32(os.fsencode(target_name)):08x}-"


def remove_stale_temporary_files(directory: Path, target_names: list[str]) -> None:
    """Remove the temporary directories that killed runs left in `directory` for `target_names`."""
    prefixes = set(map(_get_temporary_prefix, target_names))
    for path in directory.glob(".unsrl-*.partial"):
        if path.name.rpartition("-")[0] + "-" in prefixes:
            shutil.rmtree(path, ignore_errors=True)


@contextmanager
def convert_write_errors(path: object) -> Iterator[None]:
    """Turn an OSError into an UnsrlError that names `path`. BrokenPipeError propagates."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise build_write_error(path, error) from None


@contextmanager
def create_temporary_path(target: Path) -> Iterator[Path]:
    """Yield an unused path on the file system of `target`, and remove whatever is left there afterwards."""
    prefix = _get_temporary_prefix(target.name)
    with convert_write_errors(target), tempfile.TemporaryDirectory(".partial", prefix, target.parent) as directory:
        yield Path(directory) / "new"


@contextmanager
def _open_synced(path: Path) -> Iterator[IO[bytes]]:
    with path.open("wb") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def is_special_file(path: Path) -> bool:
    """Return True for a device or a named pipe, which is written to and never replaced."""
    return path.exists() and not path.is_file()


@contextmanager
def open_atomic(path: Path) -> Iterator[IO[bytes]]:
    """Yield a stream whose content replaces `path` if no exception is raised. Its suffix sets compression."""
    if is_special_file(path):
        with convert_write_errors(path), path.open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise UnsrlError(f"{path}: is read-only. Choose another path, or change its permissions.")
    with create_temporary_path(target) as temporary_path:
        with _open_synced(temporary_path) as stream:
            if suffix := split_compression_suffix(path)[1]:
                with wrap_writer(stream, suffix) as compressed_stream:
                    yield compressed_stream
            else:
                yield stream
        if target.exists():
            shutil.copymode(target, temporary_path)
        temporary_path.replace(target)


def replace_directory(path: Path, contents_by_name: dict[str, bytes]) -> None:
    """Replace the directory `path` with one that holds exactly these files. Permissions are kept."""
    target = Path(os.path.realpath(path))
    with create_temporary_path(target) as temporary_path:
        temporary_path.mkdir()
        for name, content in contents_by_name.items():
            with _open_synced(temporary_path / name) as stream:
                stream.write(content)
            if (target / name).exists():
                shutil.copymode(target / name, temporary_path / name)
        if not target.exists():
            temporary_path.rename(target)
            return
        shutil.copymode(target, temporary_path)
        backup_path = temporary_path.with_name("old")
        try:
            target.rename(backup_path)
            temporary_path.rename(target)
        finally:
            if not target.exists():
                backup_path.rename(target)
