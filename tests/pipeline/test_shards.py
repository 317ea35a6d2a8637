import gzip
import json
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import INPUTS, ROOT, SAMPLE, SAMPLE_UD, UNSRL, run_expecting_error, run_successfully, run_unsrl

from unsrl_cli.pipeline import dask_backend
from unsrl_cli.pipeline.shard_manifest import open_shard_manifest


def read_outputs(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir() if not path.name.startswith(".")}


def write_shard(name, source=SAMPLE, copies=1):
    Path(name).parent.mkdir(exist_ok=True)
    data = source.read_bytes() * copies
    Path(name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return name


def test_rerun_skips_completed_shards(model_directory, labelled_sample):
    files = [
        write_shard("a.conll.gz"),
        write_shard("b.conll", INPUTS / "bad-cycle.conll"),
        write_shard("c.conllu", SAMPLE_UD),
    ]
    command = ["label", "--model", model_directory, *files, "--out-dir", "out"]
    first = run_unsrl(*command)
    assert (first.exit_code, sorted(read_outputs("out"))) == (1, ["a.conll.gz", "c.conll"])
    assert "b.conll:23: " in first.stderr
    assert gzip.decompress(read_outputs("out")["a.conll.gz"]).decode() == labelled_sample
    write_shard("b.conll")
    assert "Labelled 1 file into out, and skipped 2" in run_unsrl(*command).stderr
    write_shard("c.conllu", SAMPLE_UD, 2)
    assert "Labelled 1 file " in run_unsrl(*command).stderr
    assert "Labelled 3 files" in run_unsrl(*command, "--confidence").stderr


def test_no_output_replaces_another_or_an_input(model_directory):
    files = [write_shard("x/part.conll"), write_shard("y/part.conllu", SAMPLE_UD), write_shard("out/own.conll")]
    for given in (files[:1], files[1:], files):
        run_successfully("label", "--model", model_directory, *given, "--out-dir", "out")
    assert len(read_outputs("out")) == 4
    assert Path("out/own.conll").read_bytes() == SAMPLE.read_bytes()


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_killed_run_leaves_only_complete_files(model_directory, labelled_sample):
    command = [
        "label",
        "--model",
        model_directory,
        *(write_shard(f"{n}.conll", copies=3) for n in range(6)),
        "--out-dir",
        "out",
    ]
    with subprocess.Popen([*UNSRL, *command], stdout=subprocess.PIPE) as process:
        wait_until(lambda: list(Path("out").glob("*.conll")) and list(Path("out").glob(".unsrl-*.partial")))
        process.kill()
        process.stdout.read()  # It ends when the workers have gone too.
    assert set(read_outputs("out").values()) == {labelled_sample.encode() * 3}
    run_successfully(*command)
    assert len(read_outputs("out")) == 6
    assert list(Path("out").glob(".unsrl-*.partial")) == []


def test_rerun_repeats_shards_after_the_scheme_file_or_the_package_changes(model_directory, monkeypatch):
    shutil.copy(ROOT / "unsrl_cli" / "syntax" / "schemes" / "lth.toml", "scheme.toml")
    command = "label", "--model", model_directory, write_shard("a.conll"), "--scheme", "scheme.toml", "--out-dir", "out"
    run_successfully(*command)
    assert "Labelled 0 files" in run_unsrl(*command).stderr
    Path("scheme.toml").write_text(Path("scheme.toml").read_text().replace('"sbj"]', '"sbj", "new"]'))
    assert "Labelled 1 file " in run_unsrl(*command).stderr
    monkeypatch.setattr("unsrl_cli.pipeline.shards.compute_package_digest", lambda: b"another release")
    assert "Labelled 1 file " in run_unsrl(*command).stderr


def test_moved_input_keeps_its_output_and_another_file_of_that_name_does_not_take_it(model_directory):
    command = "label", "--model", model_directory, "--out-dir", "out"
    run_successfully(*command, write_shard("old/a.conll"))
    expected = read_outputs("out")
    Path("old").rename("new")
    assert "Labelled 0 files" in run_unsrl(*command, "new/a.conll").stderr
    assert read_outputs("out") == expected
    shutil.rmtree("new")
    run_successfully(*command, write_shard("other/a.conll", SAMPLE_UD))
    assert len(read_outputs("out")) == 2
    assert read_outputs("out").items() >= expected.items()


def test_emptied_input_does_not_replace_its_output(model_directory, labelled_sample):
    command = "label", "--model", model_directory, write_shard("a.conll"), "--out-dir", "out"
    run_successfully(*command)
    write_shard("a.conll", copies=0)
    assert "has no sentences" in run_unsrl(*command).stderr
    assert read_outputs("out") == {"a.conll": labelled_sample.encode()}


def test_second_run_into_one_directory_is_refused(model_directory):
    command = "label", "--model", model_directory, write_shard("a.conll"), "--out-dir", "out"
    with open_shard_manifest(Path("out")):
        process = subprocess.run([*UNSRL, *command], capture_output=True, text=True)
    assert "another run is writing" in process.stderr
    assert read_outputs("out") == {}


DASK = [sys.executable, "-m", "dask"]
LOOPBACK_OPTIONS = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def start_process():
    with ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def scheduler(start_process):
    """The process and the address of a scheduler with no workers."""
    pytest.importorskip("distributed")
    process = start_process(*DASK, "scheduler", *LOOPBACK_OPTIONS, "--port", "0", "--scheduler-file", "scheduler.json")
    wait_until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
    return process, json.loads(Path("scheduler.json").read_text())["address"]


def test_dask_output_matches_local_after_worker_loss(model_directory, scheduler, start_process):
    command = "label", "--model", model_directory, *(write_shard(f"{n}.conll.gz", copies=12 + n % 2) for n in range(8))
    run_successfully(*command, "--out-dir", "local")
    worker_command = *DASK, "worker", scheduler[1], *LOOPBACK_OPTIONS, "--nthreads", "1", "--no-nanny"
    workers = [start_process(*worker_command) for _ in range(2)]
    client = start_process(*UNSRL, *command, "--out-dir", "remote", "--scheduler", scheduler[1])
    wait_until(lambda: len(list(Path("remote").glob(".unsrl-*.partial"))) == 2 or client.poll() is not None)
    assert client.poll() is None
    workers[0].kill()
    assert client.wait(240) == 0
    assert read_outputs("remote") == read_outputs("local")


def test_dask_run_fails_with_no_workers_and_with_a_dead_scheduler(model_directory, scheduler, monkeypatch):
    command = (
        "label",
        "--model",
        model_directory,
        write_shard("a.conll"),
        "--out-dir",
        "out",
        "--scheduler",
        scheduler[1],
    )
    monkeypatch.setattr(dask_backend, "CONNECT_TIMEOUT_SECONDS", 5)
    monkeypatch.setattr(dask_backend, "WORKER_TIMEOUT_SECONDS", 1)
    assert "no workers" in run_expecting_error(*command)
    count_workers = dask_backend._count_workers

    def kill_scheduler_and_count(client, address):
        scheduler[0].kill()
        scheduler[0].wait()
        return count_workers(client, address)

    monkeypatch.setattr(dask_backend, "_count_workers", kill_scheduler_and_count)
    assert "was lost" in run_expecting_error(*command)
