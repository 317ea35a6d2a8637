"""Compressed streams: recognized by magic number when read, and by suffix when written."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple
lazy import bz2
lazy import gzip
lazy import lzma
lazy import zlib
lazy from compression import zstd


class _Codec(NamedTuple):
    magic_number: bytes
    open_reader: Callable[[IO[bytes]], Any]
    open_writer: Callable[[IO[bytes]], Any]


_CODECS = {
    ".gz": _Codec(b"\x1f\x8b", lambda s: gzip.GzipFile(fileobj=s), lambda s: gzip.GzipFile("", "wb", 4, s, mtime=0)),
    ".bz2": _Codec(b"BZh", lambda s: bz2.BZ2File(s), lambda s: bz2.BZ2File(s, "wb")),
    ".xz": _Codec(b"\xfd7zXZ", lambda s: lzma.LZMAFile(s), lambda s: lzma.LZMAFile(s, "wb", preset=1)),  # noqa: SIM115
    ".zst": _Codec(b"\x28\xb5\x2f\xfd", lambda s: zstd.ZstdFile(s), lambda s: zstd.ZstdFile(s, "wb")),
}


def split_compression_suffix(path: Path) -> tuple[Path, str]:
    """Return `path` without a compression suffix, and that suffix or an empty string."""
    return (path.with_suffix(""), path.suffix) if path.suffix.lower() in _CODECS else (path, "")


def wrap_reader(stream: io.BufferedReader) -> io.BufferedIOBase:
    header = stream.peek(8)
    codec = next((codec for codec in _CODECS.values() if header.startswith(codec.magic_number)), None)
    reader: io.BufferedIOBase = codec.open_reader(stream) if codec else stream
    return reader


def wrap_writer(stream: IO[bytes], suffix: str) -> IO[bytes]:
    """Return a compressing stream. Closing it leaves `stream` open."""
    writer: IO[bytes] = _CODECS[suffix.lower()].open_writer(stream)
    return writer


def is_decompression_error(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno is None  # gzip and bz2 raise these.
    return isinstance(error, EOFError | zlib.error | lzma.LZMAError | zstd.ZstdError)
