"""The commands and examples in the docs work as printed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, parse_frames, run_shell, run_successfully

from unsrl_cli import __version__
from unsrl_cli.cli.main import COMMANDS


def find_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.network
@pytest.mark.parametrize(("block_indices", "output_index"), [((0, 3), 0), ((2,), 1)])
def test_readme_commands_print_documented_output(block_indices, output_index):
    Path("sample_data").symlink_to(ROOT / "sample_data")
    script = "".join(find_code_blocks("README.md", "sh")[index] for index in block_indices).replace(".venv/bin/", "")
    if "unsrl parse" in script:
        pytest.importorskip("en_core_web_sm")
    commands = [step for step in re.split(r"\n| && ", script) if step.startswith(("unsrl ", "head "))]
    process = run_shell("set -e\n" + "\n".join(commands))
    assert process.returncode == 0, process.stderr
    assert find_code_blocks("README.md", "text")[output_index] in process.stdout


@pytest.mark.network
@pytest.mark.parametrize("index", range(3))
def test_python_example_prints_documented_output(index):
    code, expected = (find_code_blocks("docs/python.md", language)[index] for language in ("python", "text"))
    if "spacy" in code:
        pytest.importorskip("en_core_web_sm")
    Path("sample_data").symlink_to(ROOT / "sample_data")
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8") == expected


@pytest.mark.network
def test_walk_through_prints_documented_output(capsys):
    pytest.importorskip("en_core_web_sm")
    Path("sample_data").symlink_to(ROOT / "sample_data")
    page = "docs/walk-through.md"
    process = run_shell("set -e\n" + "".join(find_code_blocks(page, "sh")[1:]))  # The first block installs.
    assert process.returncode == 0, process.stderr
    for code, expected in zip(find_code_blocks(page, "python"), find_code_blocks(page, "text"), strict=True):
        exec(code, {})
        assert capsys.readouterr().out == expected


def test_toml_examples_are_accepted():
    scheme, cues = find_code_blocks("docs/formats.md", "toml")
    Path("scheme.toml").write_text(scheme, "utf-8")
    Path("cues.toml").write_text(cues, "utf-8")
    sentence = "Sie\tNN\t2\tSB\nsang\tVV\t0\tROOT\nnie\tADV\t2\tMO\n"
    output = run_successfully("label", "--scheme", "scheme.toml", "--cue-words", "cues.toml", stdin=sentence)
    assert parse_frames(output)["sang"]["nie"] == "AM-NEG"
    assert "Sie" in parse_frames(output)["sang"]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_the_manual_has_each_option(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    printed, manual = run_successfully(command, "--help"), (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert re.search(rf"Example: .*unsrl {command}", printed)
    assert [option for option in re.findall(r"--[a-z-]+", printed) if option not in manual] == []


def test_version_and_completion_load_no_heavy_library():
    process = run_shell("PYTHONPROFILEIMPORTTIME=1 unsrl --version")
    assert process.stdout == f"unsrl {__version__}\n"
    assert not re.search(r"\| +(torch|numpy|sklearn|transformers)\n", process.stderr)
    script = "import sys; sys.argv[0] = 'unsrl'; sys.modules['__main__'].__package__ = ''; import unsrl_cli.__main__"
    words = "COMP_WORDS='unsrl cluster --method sp' COMP_CWORD=3 _UNSRL_COMPLETE=complete_bash"
    assert run_shell(f'{words} "{sys.executable}" -c "{script}"').stdout == "split-merge\n"
