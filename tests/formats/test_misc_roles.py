"""Roles and confidences in CoNLL-U's MISC column."""

import pytest
from support import parse_frames, parse_rows, run_successfully


def build_conllu(subject_misc):
    return (
        f"1\tShe\tshe\tPRON\tPRP\t_\t2\tnsubj\t_\t{subject_misc}\n"
        "2\ttried\ttry\tVERB\tVBD\t_\t0\troot\t_\tSrlFrame=try.01\n"
        "3\tsinging\tsing\tVERB\tVBG\t_\t2\txcomp\t_\tSrlFrame=sing.01\n\n"
    )


@pytest.mark.parametrize(
    "misc", ["SrlRoles=2:A0,3:A1|SrlConfidence=2:0.93,3:0.50", "SrlRoles=2:A0%7Cp%3D0.93,3:A1%7Cp%3D0.50"]
)
def test_reads_both_confidence_spellings_and_writes_separate_key(misc):
    text = build_conllu(misc)
    expected_frames = {"tried": {"She": "A0|p=0.93"}, "singing": {"She": "A1|p=0.50"}}
    assert parse_frames(run_successfully("convert", stdin=text)) == expected_frames
    subject_row = parse_rows(run_successfully("convert", "--to", "conllu", stdin=text))[0][0]
    assert subject_row[9] == "SrlRoles=2:A0,3:A1|SrlConfidence=2:0.93,3:0.50"


@pytest.mark.parametrize(
    ("misc", "expected"),
    [
        ("SrlRoles=3:A1|SrlConfidence=2:0.93,3:0.50", "SrlRoles=3:A1|SrlConfidence=3:0.50"),
        ("SrlRoles=2:A0, 3:A1,|SrlConfidence=2:0.93", "SrlRoles=2:A0,3:A1|SrlConfidence=2:0.93"),
        ("SrlRoles=|SrlConfidence=2:0.93", "_"),
    ],
)
def test_accepts_manually_edited_roles(misc, expected):
    assert parse_rows(run_successfully("convert", "--to", "conllu", stdin=build_conllu(misc)))[0][0][9] == expected
