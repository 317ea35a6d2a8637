import csv
import gzip
from pathlib import Path

import pytest
from support import (
    INPUTS,
    SAMPLE,
    SAMPLE_UD,
    build_conllx,
    build_xcomp_chain,
    compute_scores,
    format_rows,
    parse_frames,
    parse_role_cells,
    parse_rows,
    run_expecting_error,
    run_successfully,
    run_unsrl,
)

from unsrl_cli.formats.conll.blocks import split_blocks

with (INPUTS / "expected.tsv").open(encoding="utf-8") as table:
    FIXTURES = list(csv.DictReader(table, delimiter="\t"))
GOLD, UD = INPUTS / "dialect-conll2009-gold.conll", INPUTS / "dialect-ud2.conllu"


def parametrize_fixtures(result):
    return pytest.mark.parametrize("case", [c for c in FIXTURES if c["result"] == result], ids=lambda c: c["file"])


@parametrize_fixtures("ok")
def test_fixture_is_read_with_no_option(case):
    actual = parse_rows(run_successfully("silver", INPUTS / case["file"]))
    assert (len(actual), sum(map(len, actual))) == (int(case["sentences"]), int(case["words"]))
    if case["same_as"] != "-":
        assert actual == parse_rows(run_successfully("silver", INPUTS / case["same_as"]))


@parametrize_fixtures("ok")
def test_fixture_is_labelled(case, model_directory):
    arguments = [
        cell
        for s in parse_role_cells(run_successfully("label", "--model", model_directory, INPUTS / case["file"]))
        for row in s
        for cell in row
    ]
    assert "ARG" not in arguments
    silver = parse_role_cells(run_successfully("silver", INPUTS / case["file"]))
    assert [cell != "_" for cell in arguments] == [cell != "_" for rows in silver for row in rows for cell in row]
    if case["file"].startswith("dialect-"):
        assert {"A0", "A1"} <= set(arguments)


@parametrize_fixtures("error")
def test_malformed_input_reports_path_and_line_number(case):
    path = INPUTS / case["file"]
    message = run_expecting_error("silver", path)
    assert message.startswith(f"{path}:" if case["line"] == "-" else f"{path}:{case['line']}: ")
    assert "--encoding" in message or "--encoding" not in case["note"]


@pytest.mark.parametrize(
    "variant, clean",
    [("ok-upper-relations.conllu", "dialect-ud2.conllu"), ("ok-lower-relations.conll", "dialect-conllx-8.conll")],
)
def test_case_of_relations_changes_no_role(variant, clean, model_directory):
    assert parse_role_cells(
        run_successfully("label", "--model", model_directory, INPUTS / variant)
    ) == parse_role_cells(run_successfully("label", "--model", model_directory, INPUTS / clean))


@pytest.mark.parametrize("name, encoding", [("bad-latin1.conll", "latin-1"), ("bad-utf16.conllu", "utf-16")])
def test_named_encoding_is_read(name, encoding):
    text = (INPUTS / name).read_text(encoding)
    assert run_successfully("silver", INPUTS / name, "--encoding", encoding) == run_successfully("silver", stdin=text)


def test_files_joined_by_cat_read_as_several_files_do():
    variant = [INPUTS / "ok-bom.conllu", INPUTS / "ok-bom.conllu"]
    assert run_successfully(
        "silver", stdin=b"".join(gzip.compress(path.read_bytes()) for path in variant)
    ) == run_successfully("silver", UD, UD)


@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_blocks_do_not_depend_on_where_reads_end(size):
    text = "\ufeff\r\na\r\nb\r\n \t\r\n\r\nc\n\n\n\nd"
    text_parts = [text[index : index + size] for index in range(0, len(text), size)]
    assert list(split_blocks(text_parts, "f")) == [(2, "a\nb"), (6, "c"), (10, "d")]


@pytest.mark.parametrize("source", [GOLD, UD, INPUTS / "dialect-malttab.tab"], ids=lambda path: path.name)
def test_unusual_line_endings_are_read_or_reported(source):
    text = source.read_text("utf-8")
    assert run_successfully("silver", stdin=text.replace("\n", "\r\r\n")) == run_successfully("silver", source)
    assert "carriage return" in run_expecting_error("silver", stdin=text.replace("\n", "\r"))


def test_space_token_round_trips():
    once = run_successfully("silver", INPUTS / "ok-spacy-space-token.conllu")
    assert run_successfully("silver", stdin=once) == once


def test_conll09_keeps_its_first_columns():
    assert [[row[:14] for row in s] for s in parse_rows(run_successfully("silver", SAMPLE))] == [
        [row[:14] for row in s] for s in parse_rows(SAMPLE.read_text("utf-8"))
    ]


def test_predicted_syntax_never_reads_gold_columns_and_is_carried_on():
    source = parse_rows((INPUTS / "ok-twins-differ.conll").read_text("utf-8"))
    expected = run_successfully("silver", "--syntax", "predicted", stdin=format_rows(source))
    for row in (row for sentence in source for row in sentence):
        row[2:12:2] = ["junk"] * 5
    assert run_successfully("silver", "--syntax", "predicted", stdin=format_rows(source)) == expected
    assert all(row[2:12:2] == row[3:12:2] for sentence in parse_rows(expected) for row in sentence)


def test_numbers_as_features_are_not_taken_for_heads():
    numbered = [
        [[*row[:6], "1", "1", *row[8:]] for row in sentence] for sentence in parse_rows(GOLD.read_text("utf-8"))
    ]
    assert parse_role_cells(run_successfully("silver", stdin=format_rows(numbered))) == parse_role_cells(
        run_successfully("silver", GOLD)
    )


def test_upos_and_xpos_are_preserved():
    row = parse_rows(run_successfully("silver", SAMPLE_UD))[0][1]
    assert (row[4], row[13]) == ("VBD", "buy.01")
    assert "UPOS=VERB" in row[6]


def test_comments_are_kept_unless_disabled():
    assert "# sent_id = sample-1\n" in run_successfully("silver", SAMPLE_UD)
    assert "#" not in run_successfully("silver", SAMPLE_UD, "--no-comments")
    assert "global.columns" not in run_successfully("silver", INPUTS / "dialect-conllu-plus.conllu")


@pytest.mark.parametrize("gold", ["dialect-up1.conllu", "dialect-up1-ewt.conllu", "dialect-conll2008.conll"])
def test_any_format_with_roles_can_be_gold(gold):
    respelled = run_successfully("convert", INPUTS / gold).replace("\tARG", "\tA")
    assert "\tA0" in respelled
    assert compute_scores(respelled, INPUTS / gold)["labelled"]["f1"] == 100


def test_skip_names_and_counts_bad_sentences():
    result = run_unsrl("silver", INPUTS / "bad-cycle.conll", "--on-error", "skip")
    assert (result.exit_code, len(parse_rows(result.stdout))) == (0, 3)
    assert "bad-cycle.conll:23: " in result.stderr
    assert "Skipped 1 malformed sentence and kept 3" in result.stderr


def test_late_change_of_marking_or_format_suggests_option():
    marked = parse_rows(GOLD.read_text("utf-8"))[0]
    unmarked = [[*row[:12], "_", "_"] for row in marked]
    assert "--predicates" in run_expecting_error("silver", stdin=format_rows([unmarked] * 1000 + [marked]))
    assert "--format" in run_expecting_error("silver", stdin=format_rows([unmarked] * 1000) + UD.read_text("utf-8"))


TOY = build_conllx("Ada/NNP/2/DOER sold/VBD/0/TOP bread/NN/2/DONE yesterday/NN/2/WHEN")


def test_unknown_scheme_is_refused_until_a_file_describes_it():
    assert "--scheme" in run_expecting_error("silver", stdin=TOY)
    Path("toy.toml").write_text('[functions]\nsubject = "doer"\nobject = "done"\nadverbial = "when"\n')
    assert parse_frames(run_successfully("silver", "--scheme", "toy.toml", stdin=TOY)) == {
        "sold": {"Ada": "ARG", "bread": "ARG", "yesterday": "ARG"}
    }


@pytest.mark.parametrize("text", ["[functions", "[functions]\nsubjekt = 'a'", "functions = 3", "[functions]\nobject=1"])
def test_invalid_scheme_file_is_reported(text, tmp_path):
    path = tmp_path / "toy.toml"
    path.write_text(text)
    assert run_expecting_error("silver", "--scheme", path, stdin=TOY).startswith(f"{path}: ")


def test_a_late_change_of_scheme_is_refused():
    known = build_conllx("Ada/NNP/2/nsubj sold/VBD/0/root bread/NN/2/obj")
    assert "--scheme" in run_expecting_error("silver", stdin=known * 1100 + TOY * 100)


def test_no_predicate_gets_a_note():
    result = run_unsrl("label", INPUTS / "ok-no-verb.conllu")
    assert (result.exit_code, len(parse_rows(result.stdout))) == (0, 2)
    assert "--predicates find" in result.stderr
    assert "not saved" in run_unsrl("label", INPUTS / "ok-no-verb.conllu", "--save", "m").stderr
    assert not Path("m").exists()


def test_longest_sentence_is_read_and_a_longer_one_refused():
    assert len(parse_rows(run_successfully("silver", stdin=build_xcomp_chain(2000)))[0][0]) == 14 + 1999
    assert "limit of 2,000 words" in run_expecting_error("silver", stdin=build_xcomp_chain(2001))


def test_extra_conllu_plus_columns_move_to_misc():
    header = "# global.columns = ID FORM UPOS HEAD DEPREL DEMO:NOTE\n"
    output = run_successfully(
        "convert", "--to", "conllu", stdin=header + "1\tWe\tPRON\t2\tnsubj\ta|b c\n2\tsang\tVERB\t0\troot\t_\n"
    )
    assert [row[9] for row in parse_rows(output)[0]] == ["DEMO:NOTE=a%7Cb%20c", "_"]


def test_conll08_with_blank_split_columns_uses_the_unsplit_words():
    text = "1\tGoats\tgoat\tNNS\t_\t_\t_\t_\t2\tSBJ\t_\tA0\n2\teat\teat\tVBP\t_\t_\t_\t_\t0\tROOT\teat.01\t_\n"
    output = run_successfully("convert", stdin=text)
    assert [row[1:5:3] for row in parse_rows(output)[0]] == [["Goats", "NNS"], ["eat", "VBP"]]
    assert parse_frames(output) == {"eat": {"Goats": "A0"}}


@pytest.mark.parametrize("token", ["\n", "\t", "\n\n"])
def test_spacy_whitespace_token_is_reported_and_can_be_skipped(token):
    broken = "1\tBees\tbee\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tfly\tfly\tVERB\tVBP\t_\t0\tROOT\t_\t_\n"
    broken += f"3\t{token}\t{token}\tSPACE\t_SP\t_\t2\tdep\t_\t_\n\n"
    text = (INPUTS / "dialect-spacy.conllu").read_text("utf-8").strip() + "\n\n" + broken
    message = run_expecting_error("silver", stdin=text)
    assert "newline or tab token" in message
    assert "--on-error skip" in message
    assert len(parse_rows(run_successfully("silver", "--on-error", "skip", stdin=text))) == 4
