import pytest
import torch
from safetensors.numpy import load_file, save_file
from tiny_encoder import write_tiny_encoder
from transformers import XLNetConfig, XLNetModel

from unsrl_cli.errors import UnsrlError
from unsrl_cli.neural.devices import select_device
from unsrl_cli.neural.pretrained import find_checkpoint
from unsrl_cli.neural.transformer import Transformer
from unsrl_cli.runtime.options import RuntimeOptions


def load_transformer(directory):
    return Transformer(find_checkpoint(str(directory)), 1, torch.device("cpu"))


def test_encoder_with_mismatched_weight_names_is_refused(tmp_path):
    path = write_tiny_encoder(tmp_path) / "model.safetensors"
    save_file({f"other.{name}": array for name, array in load_file(path).items()}, path)
    with pytest.raises(UnsrlError, match="its weights lack"):
        load_transformer(tmp_path)


def test_encoder_with_no_position_limit_gets_the_default_window(tmp_path):
    config = XLNetConfig(vocab_size=200, d_model=8, n_layer=1, n_head=1, d_head=8, d_inner=8)
    XLNetModel(config).save_pretrained(write_tiny_encoder(tmp_path))
    transformer = load_transformer(tmp_path)
    assert transformer.window_length == 256
    assert transformer.encode_windows([[7, 8, 9]])[0].shape[1] == 8


def test_auto_selects_the_cpu_even_beside_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    assert select_device(RuntimeOptions(device="auto")).type == "cpu"
    assert select_device(RuntimeOptions(device="cuda:0")) == torch.device("cuda:0")
    assert RuntimeOptions(jobs=4, device="cuda:0").worker_count == 1
    with pytest.raises(UnsrlError, match="no such GPU"):
        select_device(RuntimeOptions(device="cuda:1"))
    with pytest.raises(UnsrlError, match="is unknown"):
        RuntimeOptions(device="gpu")
