import json
from pathlib import Path

import pytest
from support import SAMPLE_X, build_conllx, format_rows, parse_rows, run_successfully

WORDS = "Ada/NNP/4/nsubj wo/MD/4/aux n't/RB/4/advmod pay/VB/0/root $/SYM/4/obj 50/CD/5/nummod ././4/punct"
DOCUMENT = "Hi. Ada won't pay $50."
RANGES = [(4, 7), (8, 10), (10, 13), (14, 17), (18, 19), (19, 21), (21, 22)]
TOKEN_RANGES = [f"TokenRange={start}:{end}" for start, end in RANGES]
STANZA_RANGES = [f"start_char={start}|end_char={end}|ner=O" for start, end in RANGES]
SPACING = ["_", "SpaceAfter=No", "_", "_", "SpaceAfter=No", "SpaceAfter=No", "_"]
COMMENTS = "# newdoc id = a.txt\n# sent_id = s7\n"
PIPES = [[], ["conll09"], ["conll09", "conll09"], ["conll09", "conllu"]]


def build_conllu(misc, multiword_misc=None, words=WORDS, multiword_form="won't"):
    rows = [[*row, "_", cell] for row, cell in zip(parse_rows(build_conllx(words))[0], misc, strict=True)]
    if multiword_misc:
        rows.insert(1, ["2-3", multiword_form, *"_______", multiword_misc])
    return format_rows([rows])


def run_pipe(text, formats):
    for name in formats:
        text = run_successfully("silver", "--to", name, stdin=text)
    return run_successfully("silver", "--to", "jsonl", stdin=text), run_successfully("silver", stdin=text)


@pytest.mark.parametrize("formats", PIPES, ids="|".join)
@pytest.mark.parametrize(
    "text",
    [
        build_conllu(TOKEN_RANGES),
        "# text = Ada won't pay $50.\n" + build_conllu(TOKEN_RANGES),
        build_conllu(STANZA_RANGES),
        build_conllu([STANZA_RANGES[0], "_", "_", *STANZA_RANGES[3:]], "start_char=8|end_char=13"),
    ],
    ids=["TokenRange", "text", "stanza", "multiword"],
)
def test_ids_and_offsets_survive_a_pipe(text, formats):
    line, conll = run_pipe(COMMENTS + text, formats)
    sentence = json.loads(line)
    arguments = sentence["frames"][0]["arguments"]
    assert (sentence["document_id"], sentence["sentence_id"]) == ("a.txt", "s7")
    assert [argument["text"] for argument in arguments] == ["Ada", "wo", "n't", "$50"]
    assert [DOCUMENT[a["start_char"] : a["end_char"]] for a in arguments] == ["Ada", "wo", "n't", "$50"]
    assert conll.count("# token_ranges") == 1
    assert run_successfully("show", stdin=conll).startswith(
        "# a.txt, sentence s7, characters 4:22\nAda won't pay $50.\n"
    )


@pytest.mark.parametrize("formats", PIPES, ids="|".join)
def test_spacing_and_contractions_survive_a_pipe(formats):
    words = "Voy/VERB/0/root a/ADP/4/case el/DET/4/det mar/NOUN/1/obl ./PUNCT/1/punct"
    text = COMMENTS + build_conllu(["_", "_", "_", "SpaceAfter=No", "_"], "_", words, "al")
    assert "\nVoy al mar.\n" in run_successfully("show", stdin=run_pipe(text, formats)[1])


def test_no_comment_is_added_unless_needed():
    assert "#" not in run_successfully("silver", stdin=build_conllu(SPACING))
    text = "# text = Ada won't pay $50.\n" + build_conllu(SPACING)
    assert run_successfully("silver", stdin=text).count("#") == 1
    assert run_successfully("silver", SAMPLE_X) == run_successfully("silver", stdin=SAMPLE_X.read_bytes())


@pytest.mark.parametrize("comment", ["token_ranges = 1:2", "multiword_tokens = 6-99:x 3-1:y", "text = Other words"])
def test_inconsistent_comment_is_ignored(comment):
    expected, _ = run_pipe(build_conllx(WORDS), [])
    assert run_pipe(f"# {comment}\n{build_conllx(WORDS)}", ["conllu"])[0] == expected


def test_file_name_is_the_default_document_id():
    Path("a.conll").write_text(build_conllx(WORDS) * 2)
    sentences = map(json.loads, run_successfully("silver", "a.conll", "--to", "jsonl").splitlines())
    assert [(s["document_id"], s["sentence_id"]) for s in sentences] == [("a.conll", "1"), ("a.conll", "2")]


def test_document_id_does_not_extend_to_the_next_file():
    Path("a.conll").write_text("# newdoc id = first\n" + build_conllx(WORDS))
    Path("b.conll").write_text(build_conllx(WORDS) * 2)
    lines, _ = run_pipe(run_successfully("silver", "a.conll", "b.conll", "a.conll"), [])
    assert [json.loads(line)["document_id"] for line in lines.splitlines()] == ["first", "b.conll", "b.conll", "first"]
    assert "#" not in run_successfully("silver", "b.conll", "b.conll")
