"""`unsrl parse` with spaCy's real small English pipeline."""

import io
import sys
from pathlib import Path

import conllu
import pandas
import pytest
from hypothesis import given, strategies
from support import run_expecting_error, run_shell, run_successfully, run_unsrl

from unsrl_cli.formats import raw_text

DOCUMENTS = {
    "a.txt": "\ufeffAda won't pay $50\r\nmillion for  the 🐈 café.\r\n\r\nA heading\r\n\r\n\tShe sold\u00a0it.",
    "b/empty.txt": "",
    "b/spaces.txt": " \n\n\t",
    "c d.txt": "They read\u2028the e\u0301tude. " + "The council bought the mill. " * 900,
}


@pytest.fixture
def small_pipeline():
    return pytest.importorskip("en_core_web_sm")


@pytest.fixture
def documents(small_pipeline):
    Path("texts/b").mkdir(parents=True)
    Path("texts/ignored.md").write_text("Skip this.")
    for name, text in DOCUMENTS.items():
        Path("texts", name).write_bytes(text.encode())
    return {f"texts/{name}": text for name, text in DOCUMENTS.items()}


def test_tokens_cover_the_text_at_their_offsets(documents):
    output, forms = run_successfully("parse", "texts", "--jobs", 1), {}
    sentences = conllu.parse(output)
    for sentence in sentences:
        if "newdoc id" in sentence.metadata:
            path = sentence.metadata["newdoc id"]
        for token in sentence:
            start, end = map(int, token["misc"]["TokenRange"].split(":"))
            assert documents[path][start:end] == token["form"] == token["form"].strip()
            forms[path] = forms.get(path, "") + token["form"]
    assert forms == {path: "".join(text.strip("\ufeff").split()) for path, text in documents.items() if text.strip()}
    assert [sentence.metadata["text"] for sentence in sentences[:3]] == [
        "Ada won't pay $50 million for the 🐈 café.",
        "A heading",
        "She sold it.",
    ]
    assert [int(sentence.metadata["sent_id"]) for sentence in sentences] == list(range(1, len(sentences) + 1))
    assert run_shell("unsrl parse texts --jobs 2").stdout == output


def test_each_csv_row_points_at_its_text(documents):
    process = run_shell("unsrl parse texts | unsrl silver | unsrl convert --to csv")
    table = pandas.read_csv(io.StringIO(process.stdout))
    assert "$50 million" in table.text.values
    for row in table.itertuples():
        assert documents[row.document_id][row.start_char : row.end_char].split() == row.text.split()


def test_parser_loads_from_a_directory_and_reads_stdin(small_pipeline):
    output = run_successfully("parse", "--parser", Path(small_pipeline.__file__).parent, stdin="She sang.")
    assert output.startswith("# newdoc\n# sent_id = 1\n# text = She sang.\n1\tShe\tshe\tPRON\tPRP\t")


def test_bad_input_gets_one_line(small_pipeline):
    Path("empty").mkdir()
    assert "no *.txt file" in run_expecting_error("parse", "empty")
    assert "--encoding" in run_expecting_error("parse", stdin="café".encode("latin-1"))
    assert "NUL" in run_expecting_error("parse", stdin="She sang.".encode("utf-16-le"))


def test_output_does_not_replace_a_text():
    Path("a.txt").write_text("She sang.")
    assert "--force" in run_unsrl("parse", ".", "-o", "a.txt").stderr
    assert Path("a.txt").read_text() == "She sang."


def test_unusable_parser_gets_a_remedy(monkeypatch):
    import spacy

    spacy.blank("en").to_disk("blank")
    assert "python -m spacy download xx_absent" in run_expecting_error("parse", "--parser", "xx_absent")
    assert "Check the path" in run_expecting_error("parse", "--parser", "./absent")
    assert "no dependency parser" in run_expecting_error("parse", "--parser", "blank")
    Path("blank/config.cfg").write_text("[nlp")
    assert "cannot be loaded" in run_expecting_error("parse", "--parser", "blank")
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert "pip install '.[spacy]'" in run_expecting_error("parse")


@pytest.mark.parametrize("text", ["She sang.\n", "1 cup of flour\n2 eggs\n"])
def test_other_commands_point_raw_text_to_parse(text):
    assert "unsrl parse" in run_expecting_error("silver", stdin=text)
    assert "unsrl parse" in run_expecting_error("silver", ".")


@given(strategies.text("abcA. \r\n\ufeff🐈", max_size=200), strategies.integers(1, 50))
def test_passages_cover_the_text_wherever_it_is_cut(text, part_length):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(raw_text, "MAX_PASSAGE_LENGTH", 12)
        passages = list(raw_text.split_passages([text], ""))
        parts = [text[start : start + part_length] for start in range(0, len(text), part_length)]
        assert list(raw_text.split_passages(parts, "")) == passages
    offsets = []
    for passage in passages:
        normalized, get_offset = passage.normalize_whitespace()
        assert 0 < len(normalized) <= 12
        offsets += [(get_offset(index), character) for index, character in enumerate(normalized) if character != " "]
    assert offsets == [(index, character) for index, character in enumerate(text) if character not in " \r\n\ufeff"]


def test_long_paragraph_is_cut_at_a_sentence_end():
    passages = raw_text.split_passages(["They met Dr. Smith and Mrs. Jones at home. " * 200], "")
    assert {passage.text.strip()[-5:] for passage in passages} == {"home."}


def test_transformer_library_imports_without_torchscript(small_pipeline, monkeypatch):
    import torch

    Path("curated_transformers").mkdir()
    Path("curated_transformers/models.py").write_text("import torch\n@torch.jit.script\nclass Output: ...\n")
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.delattr(torch.jit, "script", raising=False)
    run_successfully("parse", stdin="She sang.")
    assert sys.modules.pop("curated_transformers.models").Output
    del sys.modules["curated_transformers"]
    assert not hasattr(torch.jit, "script")
