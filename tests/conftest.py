import os

# The in-process commands fork workers, which needs what `configure_process` sets before torch is imported.
os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")

import pytest
from huggingface_hub import constants
from hypothesis import settings
from support import SAMPLE, run_successfully
from tiny_encoder import write_tiny_encoder

from unsrl_cli.neural.pretrained import PINNED_REVISIONS

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")
USER_HUB_CACHE, USER_IS_OFFLINE = constants.HF_HUB_CACHE, constants.HF_HUB_OFFLINE


def set_hub_cache(monkeypatch, directory, is_offline):
    monkeypatch.setenv("HF_HUB_CACHE", str(directory))
    monkeypatch.setenv("HF_HUB_OFFLINE", str(int(is_offline)))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(directory))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", is_offline)


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    return write_tiny_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session", autouse=True)
def use_tiny_encoder(tmp_path_factory):
    """Make every default encoder resolve to the tiny one, offline, in this process and its children."""
    cache = tmp_path_factory.mktemp("hub")
    for name, revision in PINNED_REVISIONS.items():
        write_tiny_encoder(cache / f"models--{name.replace('/', '--')}" / "snapshots" / revision)
    with pytest.MonkeyPatch.context() as monkeypatch:
        set_hub_cache(monkeypatch, cache, is_offline=True)
        yield


@pytest.fixture(autouse=True)
def use_real_encoder_if_marked(request, monkeypatch):
    if request.node.get_closest_marker("network"):
        set_hub_cache(monkeypatch, USER_HUB_CACHE, USER_IS_OFFLINE)


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def model_directory(tmp_path_factory, use_tiny_encoder):
    """A model that `label` saved with the tiny encoder. Its output is beside it."""
    directory = tmp_path_factory.mktemp("label") / "model"
    run_successfully("label", SAMPLE, "--save", directory, "-o", directory.with_name("roles.conll"))
    return directory


@pytest.fixture(scope="session")
def labelled_sample(model_directory):
    return model_directory.with_name("roles.conll").read_text("utf-8")
