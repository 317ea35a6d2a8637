"""The benchmark data builder and result cache."""

import gzip
import json
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support import ROOT, parse_frames, parse_rows, run_shell

BENCHMARKS = ROOT / "tests" / "benchmarks"
# Form, UPOS, XPOS, head, relation, roleset, and the role columns of "have" and "slept".
TOKENS = """\
She PRON PRP 3 nsubj - * (ARG0*)
has AUX VBZ 3 aux have.01 (V*) *
slept VERB VBN 0 root sleep.01 * (V*)
in ADP IN 5 case - * (ARGM-LOC*
beds NOUN NNS 3 obl - * *)"""


@pytest.fixture
def import_script(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return import_module


@pytest.fixture
def sources():
    """Write both repositories, with one sentence that aligns and one that does not."""
    rows = [line.split() for line in TOKENS.split("\n")]
    tree = ["\t".join([str(i), r[0], r[0].lower(), *r[1:3], "_", *r[3:5], "_", "_\n"]) for i, r in enumerate(rows, 1)]
    skeleton = [" ".join(["a.xml 0 0 [WORD]", row[2], "* -", *row[5:]]) + "\n" for row in rows]
    files = {
        "ud/not-to-release/sources/a.xml.conllu": "".join(["# text\n", *tree, "\n", *tree]),
        "ud/not-to-release/file-lists/files.train": "a.xml.conllu",
        "ud/not-to-release/file-lists/files.dev": "a.xml.conllu",
        "propbank/data/google/ewt/a.xml.gold_skel": "".join([*skeleton, "\n", *skeleton[1:]]),
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return ["ud", "propbank", "--output", "ewt", "--schemes", "ud", "lth"]


def read_output(name):
    return gzip.decompress(Path("ewt", name).read_bytes()).decode()


def test_builder_puts_roles_on_each_schemes_heads(import_script, sources):
    import_script("prepare_data").main(sources)
    assert parse_frames(read_output("dev.ud.conll.gz")) == {"slept": {"She": "A0", "beds": "AM-LOC"}}
    assert parse_frames(read_output("dev.lth.conll.gz")) == {"slept": {"She": "A0", "in": "AM-LOC"}}
    [rows] = parse_rows(read_output("train.lth.conll.gz"))
    assert [f"{row[8]} {row[10]}" for row in rows] == ["2 SBJ", "0 ROOT", "2 VC", "3 ADV", "4 PMOD"]
    assert {row[9] for row in rows} == {"_"}
    assert json.loads(read_output("dev.spans.jsonl.gz"))["frames"][0]["arguments"][1]["span"] == [4, 5]


def test_builder_keeps_existing_files_and_names_a_wrong_source(import_script, sources, capsys):
    main = import_script("prepare_data").main
    main(sources)
    for arguments, message in ((sources, "--force"), (["propbank", *sources[1:]], "clone of UD_English-EWT")):
        with pytest.raises(SystemExit):
            main(arguments)
        assert message in capsys.readouterr().err


def test_maltparser_never_parses_its_training_sentences(import_script, monkeypatch):
    maltparser = import_script("maltparser")
    monkeypatch.setattr(maltparser, "train_and_parse", lambda _, train, inputs: [(i, i in train) for i in inputs])
    train, dev = maltparser.predict_trees(None, list(range(12)), [12])
    assert train + dev == [(index, False) for index in range(13)]


def test_cache_is_rebuilt_after_a_change_to_source_or_inputs(import_script, monkeypatch, tmp_path):
    common = import_script("common")
    for name in ("ROOT", "DATA_DIRECTORY", "CACHE_DIRECTORY"):
        monkeypatch.setattr(common, name, tmp_path)
    (tmp_path / "unsrl_cli").mkdir()
    built_paths = []

    def build(path):
        built_paths.append(path)
        path.touch()

    for source, option, expected_count in (("a", 1, 1), ("a", 1, 1), ("b", 1, 2), ("b", 2, 3)):
        (tmp_path / "unsrl_cli" / "module.py").write_text(source)
        common.compute_source_hash.cache_clear()
        common.cache_result("result", build, option)
        assert len(built_paths) == expected_count


@pytest.mark.parametrize("script", ["papers", "munir_replication"])
def test_benchmark_without_data_says_how_to_get_it(script):
    process = run_shell(f'UNSRL_DATA=none UNSRL_CACHE=cache "{sys.executable}" "{BENCHMARKS / script}.py"')
    assert process.returncode == 1
    assert "prepare_data.py" in process.stderr
    assert process.stderr.count("\n") == 1
