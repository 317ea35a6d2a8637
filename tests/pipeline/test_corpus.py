"""Detection on mixed, short and split input."""

from pathlib import Path

import pytest
from support import (
    SAMPLE,
    SAMPLE_UD,
    build_conllx,
    format_rows,
    parse_frames,
    parse_role_cells,
    parse_rows,
    read_corpus,
    run_expecting_error,
    run_successfully,
)

from unsrl_cli.formats.conll.parser import ReadOptions
from unsrl_cli.pipeline.corpus import InputOptions, read_chunks, split_into_chunks
from unsrl_cli.pipeline.parsing import parse_chunk
from unsrl_cli.pipeline.sampling import draw_sample
from unsrl_cli.syntax.language_detection import detect_sentence_language

UD2 = build_conllx("Ada/NNP/2/nsubj sold/VBD/0/root bread/NN/2/obj in/IN/5/case May/NNP/2/obl")
UD1 = build_conllx("Ada/NNP/2/nsubj sold/VBD/0/root bread/NN/2/dobj in/IN/5/case May/NNP/2/nmod")
LTH = build_conllx("Ada/NNP/2/SBJ has/VBZ/0/ROOT sold/VBN/2/VC bread/NN/3/OBJ in/IN/3/TMP May/NNP/5/PMOD")
SPACY = build_conllx("Ada/NNP/2/nsubj sold/VBD/0/ROOT bread/NN/2/dobj in/IN/2/prep May/NNP/4/pobj")
GERMAN = build_conllx("Sie/PRON/2/nsubj backte/VERB/0/root den/DET/4/det Kuchen/NOUN/2/obj")


@pytest.mark.parametrize("first_count", [3, 1100])
@pytest.mark.parametrize(("first", "second"), [(UD2, UD1), (UD2, LTH), (LTH, UD2), (SPACY, UD2), (UD2, SPACY)])
def test_each_part_of_a_mixed_stream_gets_its_own_scheme(first, second, first_count):
    parts = [first * first_count, second * 10, first * 2]
    expected = "".join(run_successfully("silver", stdin=part) for part in parts)
    assert run_successfully("silver", stdin="".join(parts)) == expected


@pytest.mark.parametrize("copies", [1, 100])
def test_marked_and_unmarked_conllu_are_both_labelled(copies):
    unmarked = SAMPLE_UD.read_text("utf-8") * copies
    marked = run_successfully("silver", "--to", "conllu", stdin=unmarked)
    for text in (marked + unmarked, unmarked + marked):
        assert run_successfully("silver", "--to", "conllu", stdin=text) == marked * 2


def test_unmarked_conll09_after_marked_is_refused_at_its_first_line():
    marked = run_successfully("silver", stdin=UD2)
    unmarked = format_rows([[[*row[:12], "_", "_"] for row in parse_rows(marked)[0]]])
    message = run_expecting_error("silver", stdin=marked * 250 + unmarked * 60)
    assert message.startswith("<stdin>:1501: ")
    assert "--predicates find" in message
    assert "no arguments" in run_expecting_error("cluster", "--method", "syntactic", stdin=marked * 250 + unmarked * 60)
    Path("marked").write_text(marked)
    Path("unmarked").write_text(unmarked * 5)
    assert run_successfully("silver", "marked", "unmarked") == marked * 6


def test_language_change_is_refused_at_its_first_line_and_stray_sentence_is_not(model_directory):
    for options in ([], ["--model", model_directory]):
        message = run_expecting_error("label", *options, stdin=UD2 * 250 + GERMAN * 30)
        assert message.startswith("<stdin>:1501: the language changes")
    output = run_successfully("label", "--model", model_directory, stdin=(GERMAN + UD2 * 5) * 30)
    assert len(parse_rows(output)) == 180


def test_each_file_gets_its_own_language():
    texts = [("english", [UD2 * 30]), ("german", [GERMAN * 30])]
    profiles = [profile for chunk in split_into_chunks(texts, InputOptions()) for _, profile in chunk.segments]
    assert [profile.language for profile in profiles] == ["en", "other"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Nobody/PRON helped/VERB them/PRON", "en"),
        ("Zoë/PROPN sang/VERB", None),
        ("Zoë/NNP sang/VBD", "en"),
        ("On/PRON a/AUX mangé/VERB", "other"),
        ("Was/PRON steht/VERB an/ADP der/DET Wand/NOUN", "other"),
        ("山羊/NN 吃/VV 草/NN", "other"),
    ],
)
def test_language_of_one_sentence(words, expected):
    text = build_conllx(" ".join(f"{word}/{index}/dep" for index, word in enumerate(words.split())))
    record = parse_chunk(next(split_into_chunks([("text", [text])], InputOptions()))).records[0]
    assert detect_sentence_language(record.sentence) == expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("The/DT/2/det window/NN/4/nsubj:pass was/VBD/4/aux:pass broken/VBN/0/root", {"broken": {"window": "A1"}}),
        ("Ya/PRP/2/nsubj ca/MD/0/root n't/RB/2/advmod", {}),
        ("Ya/PRON/3/nsubj wo/AUX/3/aux/will win/VERB/0/root", {"win": {"Ya": "A0", "wo": "AM-MOD"}}),
        ("Game/NN/0/root @/IN/3/case noon/NN/1/nmod vs./IN/5/case Miami/NNP/1/nmod", {}),
        ("We/PRON/2/nsubj helped/VERB/0/root them/PRON/2/obj", {"helped": {"We": "A0", "them": "A1"}}),
        ("Zoë/PROPN/2/nsubj bought/VERB/0/root pâté/NOUN/2/obj", {"bought": {"Zoë": "A0", "pâté": "A1"}}),
    ],
)
def test_short_input_is_accepted_by_english_model(words, expected, model_directory):
    assert parse_frames(run_successfully("label", "--model", model_directory, stdin=build_conllx(words))) == expected


@pytest.mark.parametrize("scheme", ["ud", "lth", "spacy"])
def test_sentence_alone_gets_the_arguments_that_it_gets_in_its_file(scheme):
    def list_arguments(text):
        options = InputOptions(
            ReadOptions(reads_arguments=False), finds_unmarked_predicates=False, requires_english=True
        )
        chunks = map(parse_chunk, split_into_chunks([("text", [text])], options))
        return [sorted(frame.clause.links) for chunk in chunks for frame in chunk.batch.frames]

    sentences = read_corpus(f"ewt/dev.{scheme}.conll.gz").split("\n\n")[:600]
    assert [frame for text in sentences for frame in list_arguments(text)] == list_arguments("\n\n".join(sentences))


def test_unparsed_sentences_are_refused():
    unparsed = build_conllx("Ducks/NNS/0/_ eat/VBP/0/_ weeds/NNS/0/_")
    assert "dependency parser" in run_expecting_error("silver", stdin=unparsed)


def test_file_boundaries_change_no_role():
    sentences = parse_rows(SAMPLE.read_text("utf-8"))
    for index, sentence in enumerate(sentences):
        Path(f"{index:03}").write_text(format_rows([sentence]), "utf-8")
    paths = sorted(Path().iterdir())
    for command in (["label"], ["cluster", "--method", "split-merge"]):
        expected = parse_role_cells(run_successfully(*command, SAMPLE))
        assert parse_role_cells(run_successfully(*command, *paths)) == expected


def test_sample_is_independent_of_files_and_comments(monkeypatch):
    def draw_forms(*texts):
        for index, text in enumerate(texts):
            Path(str(index)).write_text(text, "utf-8")
        sample, _ = draw_sample(read_chunks(map(str, range(len(texts))), InputOptions()), 0)
        return [record.sentence.forms for chunk in sample for record in parse_chunk(chunk).records]

    monkeypatch.setattr("unsrl_cli.pipeline.sampling.SAMPLE_SENTENCE_COUNT", 300)
    text = SAMPLE.read_text("utf-8")
    expected = draw_forms(text * 7)
    assert len(expected) == 300
    assert draw_forms(*[text] * 7) == draw_forms(text.replace("\n\n", "\n\n# note\n\n") * 7) == expected
