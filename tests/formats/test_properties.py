import json
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import INPUTS, SAMPLE, compute_scores, format_rows, parse_rows, run_successfully, run_unsrl

WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r \0\ufeff"), min_size=1, max_size=5)
TAGS = ["NN", "VBD", "VBN", "VB", "IN", "TO", "MD", "WDT", "RB", "CC", ","]
SCHEMES = {
    "ud2": "nsubj obj obl case mark aux aux:pass cop xcomp ccomp conj cc acl:relcl advcl advmod punct",
    "lth": "SBJ OBJ ADV PMOD VC IM SUB OPRD COORD CONJ NMOD LGS LOC-PRD P",
    "clearnlp": "nsubj dobj prep pobj pcomp agent aux xcomp conj relcl dative attr punct",
}
LAYOUTS = {
    "conll09": lambda n, f, t, h, r: [n, f, f, f, t, t, "_", "_", h, h, r, r, "_", "_"],
    "conll08": lambda n, f, t, h, r: [n, f, f, t, t, f, f, t, h, r, "_"],
    "conllx": lambda n, f, t, h, r: [n, f, f, t, t, "_", h, r],
    "conllu": lambda n, f, t, h, r: [n, f, f, "_", t, "_", h, r, "_", "_"],
    "corenlp": lambda n, f, t, h, r: [n, f, f, t, "O", h, r],
    "malttab": lambda n, f, t, h, r: [f, t, h, r],
}
with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@st.composite
def generate_tree(draw):
    """Return a scheme, and the words of any tree at all in it."""
    scheme, permutation = (
        draw(st.sampled_from(list(SCHEMES))),
        draw(st.permutations(range(1, draw(st.integers(2, 12))))),
    )
    heads = {word: draw(st.sampled_from([0, *permutation[:index]])) for index, word in enumerate(permutation)}
    relations = st.sampled_from(SCHEMES[scheme].split())
    return scheme, [
        (str(n), draw(WORDS), draw(st.sampled_from(TAGS)), str(heads[n]), draw(relations)) for n in sorted(heads)
    ]


@with_fixtures
@given(generate_tree(), st.sampled_from(list(LAYOUTS)), st.sampled_from(["conll09", "conllu"]))
def test_any_tree_round_trips_in_any_format(tree, layout, intermediate_format):
    text = format_rows([[LAYOUTS[layout](*word) for word in tree[1]]])
    back = parse_rows(
        run_successfully("convert", stdin=run_successfully("convert", "--to", intermediate_format, stdin=text))
    )
    assert [(row[0], row[1], row[4], row[8], row[10]) for row in back[0]] == tree[1]


@settings(with_fixtures, max_examples=25)
@given(generate_tree(), st.sampled_from(["conll09", "conllu"]), st.permutations(range(6)))
def test_every_output_is_input_to_every_command(model_directory, tree, intermediate_format, permutation):
    common = ["--scheme", tree[0], "--to", intermediate_format]
    commands = [
        ["silver"],
        *([name, "--model", model_directory] for name in ("predict-id", "embed", "cluster", "label")),
    ]
    commands = [[*command, "--language", "en"] for command in commands] + [["convert"]]
    text = run_successfully("silver", *common, stdin=format_rows([[LAYOUTS["conllx"](*word) for word in tree[1]]]))
    for command in (commands[index] for index in permutation):
        result = run_unsrl(*command, *common, stdin=text)
        assert result.exit_code == 0 or "no arguments" in result.stderr
        text = text if result.exit_code else result.stdout
    for frame in json.loads(run_successfully("convert", "--scheme", tree[0], "--to", "jsonl", stdin=text))["frames"]:
        for argument in frame["arguments"]:
            first, last = argument["span"]
            assert first <= argument["head"] <= last
            assert not first <= frame["predicate"] <= last
    Path("own").write_text(text, "utf-8")
    assert compute_scores(text, "own")["sentences"] == 1
    assert run_successfully("report", "--scheme", tree[0], stdin=text).startswith("<!doctype")


EDITS = st.tuples(
    st.floats(0, 1), st.integers(0, 30), st.binary(max_size=2) | st.sampled_from([b"\t", b"\n", b"0", b"Y"])
)


@settings(with_fixtures, max_examples=300)
@given(st.sampled_from(sorted(INPUTS.glob("dialect-*"))), st.lists(EDITS, min_size=1, max_size=3))
def test_corrupted_file_gives_result_or_unsrl_error(path, edits):
    data = bytearray(path.read_bytes())
    for position, length, new in edits:
        data[int(position * len(data)) : int(position * len(data)) + length] = new
    result = run_unsrl("silver", stdin=bytes(data))
    if result.exit_code:
        assert (result.exit_code, result.stderr.count("\n"), result.stderr[:8]) == (1, 1, "<stdin>:")
    else:
        assert parse_rows(run_successfully("convert", stdin=result.stdout)) == parse_rows(result.stdout)


@settings(with_fixtures, max_examples=10)
@given(st.permutations(range(21)))
def test_scores_do_not_depend_on_cluster_names(numbers):
    system = run_successfully("cluster", SAMPLE, "--method", "syntactic")
    names = {f"C{old}": f"C{new}" for old, new in enumerate(numbers)}
    renamed = format_rows(
        [[[names.get(cell, cell) for cell in row] for row in sentence] for sentence in parse_rows(system)]
    )
    before, after = (compute_scores(text, SAMPLE)["clustering"] for text in (system, renamed))
    assert {key: round(value, 9) for key, value in before.items()} == {key: round(v, 9) for key, v in after.items()}
