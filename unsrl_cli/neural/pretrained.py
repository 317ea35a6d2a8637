"""Locating a pretrained encoder's files, by hub name or in a directory."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy from unittest.mock import patch

lazy from huggingface_hub import constants, get_session, snapshot_download, try_to_load_from_cache

from unsrl_cli.errors import UnsrlError

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_BERT = "google-bert/bert-base-cased"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
PINNED_REVISIONS = {
    ENGLISH_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ENGLISH_BERT: "cd5ef92a9fb2f889e972770a36d4ed042daf221e",
    MULTILINGUAL_BERT: "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}
_DOWNLOAD_PATTERNS = ["*.json", "*.txt", "*.model", "model*.safetensors"]
_REQUIRED_FILES = ("model.safetensors", "config.json", "tokenizer_config.json", "tokenizer.json")
_MAX_TIMEOUT_SECONDS = 300
_FINGERPRINT_SAMPLE_SIZE = 1 << 20


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str | None  # The hub's commit; a local directory has none.
    fingerprint: str  # The same for a download and for a local copy of it.
    directory: Path


def find_checkpoint(name: str, revision: str | None = None) -> Checkpoint:
    if Path(name).is_dir():
        directory = Path(name).resolve()
        return Checkpoint(str(directory), None, _compute_fingerprint(directory, name), directory)
    directory = _download_snapshot(name, revision or PINNED_REVISIONS.get(name))
    return Checkpoint(name, directory.name, _compute_fingerprint(directory, name), directory)


def _download_snapshot(name: str, revision: str | None) -> Path:
    try:
        # A complete cached encoder is used without contacting the hub. Otherwise only the missing files are fetched.
        paths = [try_to_load_from_cache(name, file_name, revision=revision) for file_name in _REQUIRED_FILES]
        if all(isinstance(path, str) for path in paths):
            return Path(str(paths[0])).parent
        with _limit_hub_timeouts():
            return Path(
                snapshot_download(name, revision=revision, allow_patterns=_DOWNLOAD_PATTERNS, ignore_patterns="*/*")
            )
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's, and the system's.
        cause = f"{type(error).__name__}: {' '.join(str(error).split()):.300}"
        raise UnsrlError(
            f"the encoder {name} is not a directory and cannot be downloaded ({cause}). "
            "Fetch it elsewhere with `hf download NAME --local-dir DIR`, then give --encoder DIR."
        ) from None


@contextmanager
def _limit_hub_timeouts() -> Iterator[None]:
    """Cap the hub client's timeouts at `_MAX_TIMEOUT_SECONDS`, and restore them on exit.

    Its environment variables override any argument, and a huge value overflows `select`. Its listing has no timeout.
    """
    names = ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT")
    timeouts: dict[str, Any] = {name: min(getattr(constants, name), _MAX_TIMEOUT_SECONDS) for name in names}
    session = get_session()
    session_timeout, session.timeout = session.timeout, _MAX_TIMEOUT_SECONDS
    try:
        with patch.multiple(constants, **timeouts):
            yield
    finally:
        session.timeout = session_timeout


def _compute_fingerprint(directory: Path, name: str) -> str:
    paths = sorted(directory.glob("*.safetensors"))
    if not paths:
        raise UnsrlError(f"the encoder {name} has no .safetensors weights. Pickled weights can run code; convert them.")
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as stream:
            size = path.stat().st_size
            for eighth in range(8):
                stream.seek(size * eighth // 8)
                digest.update(stream.read(_FINGERPRINT_SAMPLE_SIZE))
    return digest.hexdigest()[:8]
