"""No default loses data, and an incomplete stream never passes for a complete one."""

import bz2
import gzip
import io
import json
import lzma
import shutil
import stat
import sys
from compression import zstd
from pathlib import Path

import pytest
from support import (
    ABORT_MARKER,
    INPUTS,
    SAMPLE,
    SAMPLE_UD,
    run_expecting_error,
    run_shell,
    run_successfully,
    run_unsrl,
)

from unsrl_cli.cli.output import open_output
from unsrl_cli.errors import UnsrlError
from unsrl_cli.formats.conll.blocks import split_blocks

MALFORMED = INPUTS / "bad-cycle.conll"


@pytest.mark.parametrize("command", ["silver", "label", "convert", "report", "score --gold empty"])
def test_empty_input_does_not_replace_a_nonempty_file(command):
    Path("empty").touch()
    Path("out").write_text("old")
    assert "no sentences" in run_expecting_error(*command.split(), "-o", "out", "-q")
    assert Path("out").read_text() == "old"
    run_successfully(*command.split(), "-o", "new")
    run_successfully(*command.split(), "-o", "out", "--force")
    assert Path("out").read_text() == Path("new").read_text()


def test_fully_skipped_input_does_not_replace_a_nonempty_file():
    Path("out").write_text("old")
    result = run_unsrl("silver", "--on-error", "skip", "-o", "out", stdin="a\tNN\t1\tnsubj\n")
    assert (result.exit_code, Path("out").read_text()) == (1, "old")


@pytest.mark.parametrize(
    ("source", "command"),
    [
        (SAMPLE, "silver file -o file"),
        (SAMPLE, "cluster file -o link"),
        (SAMPLE, "report file -o file"),
        (SAMPLE, f"report {SAMPLE} --gold file -o file"),
        (SAMPLE, f"score {SAMPLE} --gold file -o file"),
        (SAMPLE, f"score file --gold {SAMPLE} -o file"),
        (SAMPLE, f"cluster {SAMPLE} --method bayes --labeled file -o file"),
        (SAMPLE, f"embed {SAMPLE} --export file -o file"),
        (SAMPLE, "embed file --export file -o other"),
        (SAMPLE, "convert file --to jsonl -o file"),
        (INPUTS / "ok-twins-differ.conll", "convert file --to conllu -o file"),
        (INPUTS / "ok-twins-differ.conll", "convert file --syntax predicted -o file"),
        (INPUTS / "dialect-udpipe.conllu", "silver file -o file"),
        (SAMPLE_UD, "silver file --to conllu --no-comments -o file"),
        (MALFORMED, "convert file --on-error skip -o file"),
    ],
)
def test_output_that_would_destroy_a_read_file_needs_force(source, command):
    shutil.copyfile(source, "file")
    Path("link").symlink_to("file")
    assert "--force" in run_expecting_error(*command.split())
    assert Path("file").read_bytes() == source.read_bytes()
    run_successfully(*command.split(), "--force")
    assert Path("file").read_bytes() != source.read_bytes()


def test_redirected_stdin_is_protected():
    shutil.copyfile(SAMPLE, "gold")
    assert "its roles" in run_shell("unsrl silver -o gold < gold").stderr


def test_output_replaces_its_input_when_nothing_is_lost():
    source = INPUTS / "dialect-udpipe.conllu"
    shutil.copyfile(source, "t.conllu")
    for command in ("silver", "embed", "cluster"):
        run_successfully(command, "t.conllu", "-o", "t.conllu")
    arguments = run_successfully("silver", source, "--to", "conllu")
    assert Path("t.conllu").read_text("utf-8") == run_successfully("cluster", "--to", "conllu", stdin=arguments)


@pytest.mark.parametrize(("suffix", "module"), {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd}.items())
def test_suffix_sets_format_and_compression(suffix, module):
    run_successfully("convert", SAMPLE, "-o", f"x.jsonl{suffix}")
    assert json.loads(module.decompress(Path(f"x.jsonl{suffix}").read_bytes()).splitlines()[0])["frames"]
    run_successfully("convert", SAMPLE, "--to", "conll09", "-o", f"x.conllu{suffix}")
    compressed = Path(f"x.conllu{suffix}").read_bytes()
    assert run_successfully("convert", stdin=compressed) == SAMPLE.read_text("utf-8")
    for damaged in (compressed[:-20], compressed[:40] + bytes(40) + compressed[80:]):
        assert "corrupt" in run_expecting_error("convert", stdin=damaged)


def test_save_keeps_the_permissions_of_the_model_that_it_replaces():
    command = "cluster", SAMPLE, "--method", "syntactic", "--save", "m"
    run_successfully(*command)
    Path("m").chmod(0o700)
    Path("m/model.json").chmod(0o600)
    run_successfully(*command)
    assert [stat.S_IMODE(Path(name).stat().st_mode) for name in ("m", "m/model.json")] == [0o700, 0o600]


def test_stream_is_refused_if_it_stops_after_any_write_but_the_last(monkeypatch):
    class RecordingStream(io.BytesIO):
        def flush(self):
            prefixes.append(self.getvalue().decode())

    prefixes, text = [], SAMPLE_UD.read_text("utf-8") + SAMPLE.read_text("utf-8")
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(RecordingStream()))
    with open_output(None) as write:
        for sentence in text.split("\n\n")[:-1]:
            write(f"{sentence}\n\n".encode())
    assert prefixes.pop() == text
    assert len(prefixes) > 10
    for prefix in prefixes:
        with pytest.raises(UnsrlError, match="incomplete"):
            list(split_blocks([prefix], "pipe"))


@pytest.mark.parametrize("signal_name", ["KILL", "HUP"])
def test_killed_stage_fails_the_next_one(signal_name):
    Path("big").write_text(SAMPLE.read_text("utf-8") * 60, "utf-8")
    process = run_shell(
        f"""mkfifo input; "{sys.executable}" -m unsrl_cli silver input --jobs 1 > partial & exec 3> input; cat big >&3
        until [ -s partial ]; do sleep 0.05; done; kill -{signal_name} $!; wait
        unsrl convert partial --on-error skip -o out"""
    )
    assert "the input is incomplete" in process.stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("source", [MALFORMED, "missing", "--unknown-option"])
def test_abort_marker_goes_to_the_output_and_not_to_stdout(source):
    process = run_shell(f"unsrl silver {source} -o >(cat > copy); wait $!; unsrl silver {source} -o file")
    assert process.stdout == ""
    assert Path("copy").read_text() == ABORT_MARKER
