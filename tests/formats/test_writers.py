import json

import conllu
import pytest
from support import INPUTS, SAMPLE, SAMPLE_UD, build_conllx, parse_role_cells, run_successfully, run_unsrl


def remove_roles(text):
    sentences = conllu.parse(text)
    for word in (word for sentence in sentences for word in sentence):
        word["misc"] = {key: value for key, value in (word["misc"] or {}).items() if key[:3] != "Srl"} or None
    return "".join(sentence.serialize() for sentence in sentences)


@pytest.mark.parametrize("name", ["dialect-ud2-enhanced", "dialect-udpipe", "dialect-stanza", "ok-empty-node"])
def test_conllu_fields_are_preserved_by_label_and_by_pipe(name, model_directory):
    source = text = (INPUTS / f"{name}.conllu").read_text("utf-8")
    for command in ("predict-id", "embed", "cluster"):
        text = run_successfully(command, "--model", model_directory, "--to", "conllu", stdin=text)
        assert all(line.count("\t") == 9 for line in text.split("\n") if line[:1].isdigit())
    assert text == run_successfully("label", "--model", model_directory, "--to", "conllu", stdin=source)
    assert "SrlRoles=" in text
    assert remove_roles(text) == remove_roles(source)


def test_roles_survive_conllu():
    assert parse_role_cells(
        run_successfully("convert", stdin=run_successfully("convert", SAMPLE, "--to", "conllu"))
    ) == parse_role_cells(SAMPLE.read_text("utf-8"))


def test_jsonl(model_directory):
    first = json.loads(run_successfully("label", SAMPLE_UD, "--model", model_directory, "--to", "jsonl").split("\n")[0])
    arguments = [
        {"role": "A0", "head": 1, "span": [1, 1], "text": "She", "head_lemma": "she"},
        {"role": "A1", "head": 5, "span": [3, 5], "text": "a red kettle", "head_lemma": "kettle"},
        {"role": "AM-TMP", "head": 7, "span": [6, 7], "text": "on Tuesday", "head_lemma": "tuesday"},
    ]
    frame = {"predicate": 2, "lemma": "buy", "particle": None, "sense": "buy.01", "negated": False, "modal": None}
    assert first == {
        "document_id": str(SAMPLE_UD),
        "sentence_id": "sample-1",
        "words": ["She", "bought", "a", "red", "kettle", "on", "Tuesday", "."],
        "frames": [frame | {"arguments": [item | {"start_char": None, "end_char": None} for item in arguments]}],
    }


PHRASES = [
    (
        "I/PRP/2/nsubj sat/VBD/0/root on/IN/6/case the/DT/6/det old/JJ/6/amod chair/NN/2/obl Ada/NNP/8/nsubj "
        "made/VBD/6/acl:relcl ././2/punct",
        [["I", "on the old chair Ada made"], ["the old chair", "Ada"]],
    ),
    (
        "The/DT/2/NMOD cat/NN/3/SBJ may/MD/0/ROOT sleep/VB/3/VC in/IN/4/LOC a/DT/7/NMOD box/NN/5/PMOD ././3/P",
        [["The cat", "may", "in a box"]],
    ),
    (
        "She/PRP/2/SBJ wants/VBZ/0/ROOT to/TO/2/OPRD buy/VB/3/IM tea/NN/4/OBJ and/CC/5/COORD milk/NN/6/CONJ",
        [["She", "to buy tea and milk"], ["She", "tea and milk"]],
    ),
]


@pytest.mark.parametrize("words, expected", PHRASES)
def test_argument_spans_match_expected_text(words, expected):
    actual = json.loads(run_successfully("silver", "--to", "jsonl", stdin=build_conllx(words)))["frames"]
    assert [[argument["text"] for argument in frame["arguments"]] for frame in actual] == expected


def test_show_filters_and_limits(model_directory):
    roles = run_successfully("label", SAMPLE_UD, "--model", model_directory)
    assert run_successfully("show", "--verb", "buy", "--role", "ARGM-TMP", "-n", 1, stdin=roles) == (
        "# sentence sample-1\nShe bought a red kettle on Tuesday.\n  bought (buy)\n"
        "    A0      She\n    A1      a red kettle\n    AM-TMP  on Tuesday\n\n"
    )
    assert "No frame matches" in run_unsrl("show", "--verb", "bought", stdin=roles).stderr


def test_show_colours_roles_and_escapes_markup(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    shown = run_successfully(
        "show", stdin=run_successfully("silver", stdin=build_conllx("[bold]\x1b[2J/NN/2/nsubj sang/VBD/0/root"))
    )
    assert "\x1b[34m[bold]\\x1b[2J" in shown
    assert "\x1b[2J" not in shown


@pytest.mark.parametrize("verb, expected", [("give", "tea"), ("give up", "coffee"), ("Give_up", "coffee")])
def test_show_distinguishes_particle_verbs(verb, expected):
    text = build_conllx("Give/VB/0/root tea/NN/1/obj") + build_conllx(
        "Give/VB/0/root up/RP/1/compound:prt coffee/NN/1/obj"
    )
    shown = run_successfully("show", "--verb", verb, stdin=run_successfully("silver", stdin=text))
    assert [line.split()[1] for line in shown.splitlines() if "ARG" in line] == [expected]


@pytest.mark.parametrize("command", [["show"], ["report"], ["convert", "--to", "csv"]], ids=" ".join)
def test_labelled_file_in_unknown_scheme_opens(command):
    rows = "1 Ada Ada _ NN _ _ _ 2 _ xx1 _ _ _ A0\n2 sang sing _ VB _ _ _ 0 _ xx2 _ Y sing.01 _\n"
    rows += "3 old old _ JJ _ _ _ 4 _ xx3 _ _ _ _\n4 songs song _ NN _ _ _ 2 _ xx4 _ _ _ A1\n\n"
    assert "old songs" in run_successfully(*command, stdin=rows * 60)


def test_conllu_from_another_format_has_required_comments_and_root_label():
    text = build_conllx("We/PRP/2/nsubj sold/VBD/0/ROOT it/PRP/2/obj")
    sentences = conllu.parse(run_successfully("silver", "--to", "conllu", stdin=f"{text}# sent_id old\n{text}"))
    assert [dict(sentence.metadata) for sentence in sentences] == [
        {"sent_id": sentence_id, "text": "We sold it"} for sentence_id in ("1", "old")
    ]
    assert sentences[0][1]["deprel"] == "root"
