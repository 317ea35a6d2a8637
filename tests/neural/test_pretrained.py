import pytest
from huggingface_hub import constants, get_session
from tiny_encoder import write_tiny_encoder

from unsrl_cli.errors import UnsrlError
from unsrl_cli.neural import pretrained
from unsrl_cli.neural.pretrained import ENGLISH_ENCODER, PINNED_REVISIONS, find_checkpoint


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    repository = tmp_path / f"models--{ENGLISH_ENCODER.replace('/', '--')}"
    return write_tiny_encoder(repository / "snapshots" / PINNED_REVISIONS[ENGLISH_ENCODER])


def test_interrupted_download_resumes_at_pinned_revision_with_bounded_timeouts(snapshot, monkeypatch):
    calls = []

    def download(name, revision, **patterns):
        calls.append((revision, constants.HF_HUB_ETAG_TIMEOUT, get_session().timeout.read))
        return write_tiny_encoder(snapshot)

    monkeypatch.setattr(pretrained, "snapshot_download", download)
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    (snapshot / "tokenizer.json").unlink()
    for _ in range(2):
        assert find_checkpoint(ENGLISH_ENCODER).directory == snapshot
    assert calls == [(PINNED_REVISIONS[ENGLISH_ENCODER], 300, 300)]
    assert constants.HF_HUB_ETAG_TIMEOUT == 1_500_000_000


def test_download_error_includes_underlying_message(snapshot, monkeypatch):
    def download(name, **options):
        raise OSError("proxy refused\nthe request")

    monkeypatch.setattr(pretrained, "snapshot_download", download)
    (snapshot / "model.safetensors").unlink()
    with pytest.raises(UnsrlError, match="OSError: proxy refused the request"):
        find_checkpoint(ENGLISH_ENCODER)
