"""Reading frame files, and analysing their examples without a parser."""

from pathlib import Path

import pytest
from frame_files import ROLESETS, format_frame_file, format_roleset, write_lexicon

from unsrl_cli.errors import UnsrlError
from unsrl_cli.lexicon.frame_files import Span, read_frame_files
from unsrl_cli.lexicon.lexicon import load_lexicon
from unsrl_cli.runtime.progress import Reporter

BUY, DIE, GIVE = ROLESETS[:3]


def read_text(text):
    Path("test.xml").write_text(text)
    rolesets, skipped_parts = read_frame_files(Path())
    return {roleset.id: examples for roleset, examples in rolesets}, skipped_parts


@pytest.mark.parametrize("subdirectory", ["", "frames"])
def test_reads_clone_or_its_frames_directory(subdirectory):
    rolesets, skipped_parts = read_frame_files(write_lexicon(Path("clone")) / subdirectory)
    roleset, examples = rolesets[0]
    assert (len(rolesets), skipped_parts) == (len(ROLESETS), [])
    assert roleset.aliases == [("v", "buy"), ("n", "purchase")]
    assert roleset.roles["A3"].description == "price paid"
    assert examples[0].spans == [Span("A0", 0, 1), Span("A1", 2, 4), Span("A3", 4, 7)]


@pytest.mark.parametrize(
    ("damaged_roleset", "expected_example_count", "expected_part"),
    [
        (DIE.replace("king</arg>", "king</rel>"), 1, "an example of die.01 in test.xml"),
        (DIE.replace('name=""><text>He', "src=unquoted><text>He"), 1, "an example of die.01 in test.xml"),
        (DIE.replace("</aliases>", ""), None, "die.01 in test.xml"),
        (DIE.removesuffix("</roleset>"), None, "die.01 in test.xml"),
    ],
    ids=["mismatched-tag", "unquoted-attribute", "unclosed-aliases", "unclosed-roleset"],
)
def test_malformed_file_loses_only_damaged_part(damaged_roleset, expected_example_count, expected_part):
    examples_by_id, skipped_parts = read_text(format_frame_file(BUY, damaged_roleset, GIVE))
    expected_counts = {"buy.01": 5, "give.01": 1} | ({"die.01": 1} if expected_example_count else {})
    assert {roleset_id: len(examples) for roleset_id, examples in examples_by_id.items()} == expected_counts
    assert skipped_parts == [expected_part]


def test_external_entity_is_not_resolved():
    Path("entity.txt").write_text("included")
    doctype = f'<!DOCTYPE frameset [<!ENTITY e SYSTEM "{Path("entity.txt").resolve().as_uri()}">]>'
    examples_by_id, skipped_parts = read_text(doctype + format_frame_file(DIE.replace("<text>The", "<text>&e; The")))
    assert [example.tokens for example in examples_by_id["die.01"]] == [["he", "died", "."]]
    assert skipped_parts == ["an example of die.01 in test.xml"]


@pytest.mark.parametrize("offset", ["?", "7"])
def test_inexact_offset_is_corrected_from_text(offset):
    examples_by_id, _ = read_text(format_frame_file(GIVE.replace('start="2"', f'start="{offset}"')))
    assert examples_by_id["give.01"][0].spans[1] == Span("A1", 2, 3)


def test_directory_without_rolesets_or_examples_is_rejected():
    with pytest.raises(UnsrlError, match="no XML file with a roleset"):
        load_lexicon(Path("missing"), Reporter())
    Path("test.xml").write_text(format_frame_file(format_roleset("go.01", "v:go", {0: "goer"})))
    with pytest.raises(UnsrlError, match="no roleset has an example"):
        load_lexicon(Path(), Reporter())


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("[ARG0 The old man] [rel sold] [ARG1 a crate of pears]", "v subject:man, object:crate"),
        ("[ARG1 It] was then [rel sold] [ARG0 by a dealer]", "v passive object:it, subject:dealer"),
        ("[ARG0 We] [rel sold] [ARG2 him] [ARG1 a car]", "v subject:we, indirect-object:him, object:car"),
        ("[rel sell] [ARG2 to the mayor] [ARGM-PRP to buy food]", "v oblique to:mayor, infinitive:"),
        ("[rel sell] [ARG1 that it is good] [ARGM-TMP when he left]", "v complement:, clause when:"),
        (
            "[ARGM-MOD will] [rel sell] [ARGM-MNR quickly] [ARGM-TMP next week]",
            "v modal:will, adverb:quickly, oblique:week",
        ),
        ("[rel sell] [ARG1 them ready]", "v complement:"),
        ("[ARG0 the firm 's] [ARG1 land] [rel sale] [ARG2 to us]", "n possessor:firm, compound:land, oblique to:us"),
    ],
)
def test_example_analysis(example, expected):
    Path("test.xml").write_text(format_frame_file(format_roleset("sell.01", "v:sell n:sale", {}, example), *ROLESETS))
    instance = load_lexicon(Path(), Reporter()).entries[0].examples[0]
    phrases = ", ".join(f"{phrase.key.strip()}:{phrase.head}" for phrase in instance.phrases)
    assert f"{instance.part_of_speech}{' passive' * instance.is_passive} {phrases}" == expected
