import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
import torch
from support import (
    INPUTS,
    SAMPLE,
    UNSRL,
    build_conllx,
    run_expecting_error,
    run_shell,
    run_successfully,
    run_unsrl,
)

from unsrl_cli.neural.pretrained import ENGLISH_ENCODER, find_checkpoint
from unsrl_cli.pipeline.serialization import FORMAT_VERSION

MALFORMED = INPUTS / "bad-cycle.conll"


def snapshot_directory(directory="."):
    return {str(path): path.is_file() and path.read_bytes() for path in Path(directory).rglob("*")}


def test_closed_pipe_exits_without_message():
    Path("big").write_text(SAMPLE.read_text("utf-8") * 40)
    process = run_shell("unsrl silver big | head -1")
    assert (process.returncode, process.stderr, process.stdout[:2]) == (141, "", "1\t")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="/dev/full is absent")
@pytest.mark.parametrize("target", ["> /dev/full", "-o /dev/full", "-o missing/out", "-o ."])
def test_write_error_is_reported_in_one_line(target):
    process = run_shell(f"unsrl silver {SAMPLE} {target}")
    assert (process.returncode, process.stderr.count("\n")) == (1, 1)
    assert "cannot be written" in process.stderr


def test_output_is_utf8_in_any_locale():
    source = build_conllx("Zoë/NNP/2/nsubj sang/VBD/0/root")
    assert "Zoë" in run_shell("LC_ALL=C PYTHONIOENCODING=ascii unsrl silver", input=source).stdout


def test_failure_preserves_existing_output_and_model(model_directory):
    shutil.copytree(model_directory, "m")
    Path("out").write_text("old")
    before = snapshot_directory()
    run_expecting_error("label", SAMPLE, MALFORMED, "-o", "out", "--save", "m")
    assert snapshot_directory() == before


def test_stage_failure_propagates_down_the_pipe():
    Path("big").write_text(SAMPLE.read_text("utf-8") * 15 + MALFORMED.read_text("utf-8"))
    Path("out").write_text("old")
    later = "unsrl convert | unsrl cluster --method syntactic --save m -o out; echo ${PIPESTATUS[*]}"
    assert run_shell(f"unsrl silver big --no-comments | {later}").stdout == "1 1 1\n"
    assert (Path("out").read_text(), Path("m").exists()) == ("old", False)


@pytest.mark.parametrize("signal_number", [signal.SIGHUP, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_signal_preserves_existing_output(signal_number):
    Path("out").write_text("old")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*UNSRL, "silver", "-o", "out"],
        preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL) for number in (signal.SIGHUP, signal.SIGINT)],
        **pipes,
    ) as process:
        process.stdin.write(SAMPLE.read_bytes() * 60)
        process.stdin.flush()
        while not any(path.stat().st_size for path in Path().glob(".unsrl-*/new")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal_number)
        process.wait(60)
        stdout, stderr = process.stdout.read(), process.stderr.read()
    assert (Path("out").read_text(), stderr) == ("old", b"")
    if signal_number != signal.SIGKILL:
        assert (process.returncode, stdout.decode(), os.listdir()) == (128 + signal_number, "", ["out"])


@pytest.mark.parametrize("name", ["notes.txt", "model.json"])
def test_save_refuses_unrelated_directory(name):
    Path("m").mkdir()
    Path("m", name).write_text("{}")
    assert "new or empty directory" in run_expecting_error("cluster", SAMPLE, "--method", "syntactic", "--save", "m")
    assert os.listdir("m") == [name]


def edit_manifest(change):
    manifest = json.loads(Path("m/model.json").read_text("utf-8"))
    change(manifest)
    Path("m/model.json").write_text(json.dumps(manifest))


CORRUPTIONS = {
    "holds no model": lambda: shutil.rmtree("m"),
    "is not JSON": lambda: Path("m/model.json").write_text("{"),
    "weights.safetensors has changed": lambda: Path("m/weights.safetensors").write_bytes(b"short"),
    "is damaged": lambda: edit_manifest(lambda manifest: manifest["stages"][0].pop("state")),
    "Upgrade unsrl": lambda: edit_manifest(lambda manifest: manifest.update(version=FORMAT_VERSION + 1)),
    "saved by `cluster`": lambda: run_successfully("cluster", SAMPLE, "--method", "syntactic", "--save", "m"),
    "another encoder": lambda: edit_manifest(lambda m: m["stages"][0]["state"]["encoder"].update(fingerprint="0")),
}


@pytest.mark.parametrize("cause", CORRUPTIONS)
def test_invalid_model_reports_cause(cause, model_directory):
    shutil.copytree(model_directory, "m")
    CORRUPTIONS[cause]()
    assert cause in run_expecting_error("label", SAMPLE, "--model", "m")


def test_foreign_or_damaged_vectors_are_refused(model_directory):
    assert "another recipe or encoder" in run_expecting_error(
        "cluster", "--model", model_directory, stdin=run_successfully("embed", SAMPLE, "--set", "layers=1")
    )
    assert "corrupt vector" in run_expecting_error(
        "cluster", stdin=run_successfully("embed", SAMPLE).replace("|v=", "|v=AAAA", 1)
    )


def test_download_error_suggests_local_directory():
    process = run_shell(f"HF_HUB_OFFLINE=1 HF_HOME=empty HF_HUB_CACHE=empty unsrl embed {SAMPLE}")
    assert (process.returncode, process.stderr.count("\n")) == (1, 1)
    assert "--encoder DIR" in process.stderr


def test_loads_local_encoder_and_rejects_pickled_weights(model_directory, labelled_sample):

    shutil.copytree(find_checkpoint(ENGLISH_ENCODER).directory, "copy")
    assert run_successfully("label", SAMPLE, "--model", model_directory, "--encoder", "copy") == labelled_sample
    Path("copy/model.safetensors").rename("copy/pytorch_model.bin")
    assert "no .safetensors" in run_expecting_error("embed", SAMPLE, "--encoder", "copy")


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_unavailable_gpu_is_reported():
    assert "--device cpu" in run_expecting_error("label", SAMPLE, "--device", "cuda")


@pytest.mark.parametrize("source", ["yes x | tr -d '\\n'", "yes '1\tx'", "yes '# x'"])
def test_endless_input_is_refused_under_a_memory_cap(source):
    process = run_shell(f"ulimit -v 2000000; {source} | unsrl silver")
    assert process.stderr.count("\n") == 1
    assert "limit of" in process.stderr


def test_messages_escape_control_characters():
    message = run_expecting_error(
        "silver", stdin=build_conllx("a/DT/2/det b/NN/0/root c/NN/2/obj d/NN/[bold]\x1b[2J/obj")
    )
    assert "[bold]\\x1b[2J" in message
    assert "\x1b" not in message + run_unsrl("silver", "no\x1b[2Jfile").stderr
