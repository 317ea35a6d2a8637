import io
from pathlib import Path

import pandas
import pytest
from support import SAMPLE, SAMPLE_UD, build_conllx, format_rows, parse_rows, run_successfully, run_unsrl

from unsrl_cli.core.roles import ROLES
from unsrl_cli.formats.table import escape_cell

FRAME_HEADER = "document_id,sentence_id,predicate_id,predicate,lemma,particle,sense,negated,modal"
ARGUMENT_HEADER = f"{FRAME_HEADER},role,text,head_lemma,start_char,end_char"
WORDS = "Ada/NNP/4/nsubj wo/MD/4/aux n't/RB/4/advmod give/VB/0/root up/RP/4/compound:prt Cats/NNS/4/obj/cat"


def build_labelled_text(*cells):
    """Return CoNLL-2009 for WORDS, with `cells` as the role column."""
    [rows] = parse_rows(run_successfully("silver", stdin=build_conllx(WORDS)))
    return format_rows([[[*row[:14], cell] for row, cell in zip(rows, cells, strict=True)]])


def read_table(*arguments, stdin=""):
    return pandas.read_csv(io.StringIO(run_successfully(*arguments, "--to", "csv", stdin=stdin)))


def test_each_argument_is_a_row():
    text = build_labelled_text("A0", "AM-MOD", "_", "_", "_", "A1")
    assert run_successfully("convert", "--to", "csv", stdin=text).splitlines() == [
        ARGUMENT_HEADER,
        ",1,4,give,give,up,give_up.01,true,will,A0,Ada,ada,,",
        ",1,4,give,give,up,give_up.01,true,will,AM-MOD,wo,will,,",
        ",1,4,give,give,up,give_up.01,true,will,A1,Cats,cat,,",
    ]


def test_optional_columns_appear_even_if_only_the_last_sentence_has_them():
    text = build_labelled_text("A0", *"_____") * 300
    text += "# role give_up.01 A0 = giver, donor\n" + build_labelled_text("A0|p=0.50", *"_____")
    table = read_table("convert", stdin=text)
    assert list(table.columns[-2:]) == ["confidence", "role_description"]
    assert table.confidence.isna().sum() == 300
    assert table.iloc[-1, -2:].tolist() == [0.5, "giver, donor"]


def test_each_predicate_is_a_row_with_a_column_per_role():
    text = build_labelled_text("ARG0", "X", "X", "_", "_", "R-A1")
    table = read_table("convert", "--rows", "predicates", stdin=text)
    assert list(table.columns) == [*FRAME_HEADER.split(","), *ROLES, "X", "R-A1"]
    assert table[["negated", "A0", "X", "R-A1"]].values.tolist() == [[True, "Ada", "wo | n't", "Cats"]]


def test_clusters_get_only_their_own_columns():
    table = read_table("convert", "--rows", "predicates", stdin=build_labelled_text("C10", *"____", "C2"))
    assert list(table.columns[9:]) == ["C2", "C10"]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-2 degrees", "'-2 degrees"),
        ("@home", "'@home"),
        (" =A1", "' =A1"),
        ('=F("a",1)', '"\'=F(""a"",1)"'),
        ("a;=A1", '"a;=A1"'),
        ("a\rb", '"a\rb"'),
        ("AM-TMP", "AM-TMP"),
    ],
)
def test_formula_stays_text(text, expected):
    assert escape_cell(text) == expected


def test_role_name_in_header_stays_text():
    text = build_labelled_text("=A1", *"_____")
    assert read_table("convert", "--rows", "predicates", stdin=text).columns[-1] == "'=A1"


def test_empty_input_gives_only_the_header():
    assert run_successfully("silver", "--to", "csv") == ARGUMENT_HEADER + "\n"


def test_rows_option_requires_csv():
    result = run_unsrl("convert", SAMPLE, "--rows", "predicates")
    assert result.exit_code == 2
    assert "csv" in result.stderr


def test_file_shard_and_stdout_hold_the_same_table(model_directory):
    label = "label", SAMPLE_UD, "--model", model_directory
    run_successfully(*label, "-o", "events.csv")
    run_successfully(*label, "--to", "csv", "--out-dir", "shards")
    expected = run_successfully(*label, "--to", "csv")
    assert Path("events.csv").read_text("utf-8") == Path("shards/sample.csv").read_text("utf-8") == expected
    assert expected.splitlines()[1].endswith(",2,bought,buy,,buy.01,false,,A0,She,she,,")


def test_score_diff_adds_gold_column(labelled_sample):
    assert read_table("score", "--gold", SAMPLE, "--diff", stdin=labelled_sample).gold.notna().any()


def test_description_survives_conllu_and_is_omitted_with_comments():
    text = "# role give_up.01 A0 = giver|donor 100%\n" + build_labelled_text("A0", *"_____")
    conllu = run_successfully("convert", "--to", "conllu", stdin=text)
    assert "A0      Ada  (giver|donor 100%)" in run_successfully("show", stdin=conllu)
    assert "SrlRoles=4:A0\n" in conllu
    assert run_successfully("convert", stdin=conllu).count("giver|donor") == 1
    assert "giver" not in run_successfully("convert", "--no-comments", stdin=text)
    assert "giver" not in run_successfully("convert", stdin=conllu.replace("4:A0", "4:A1"))
    assert "giver" not in run_successfully("silver", stdin=text)
