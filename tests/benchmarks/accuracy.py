"""Regenerate the default method's tables in docs/results.md: `accuracy.py [PART ...]`. It resumes if interrupted."""

import sys
from functools import partial

from common import (
    cache_output,
    cache_result,
    decompress_data,
    format_settings,
    format_table,
    get_data_path,
    get_ewt_path,
    publish_figure,
    publish_table,
    read_sentence_blocks,
    run_unsrl,
    score_output,
    select_last_sentences,
    write_sentence_blocks,
)
from spans import score_spans

from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.parsing import parse_chunk

publish_result = partial(publish_table, "results.md")
SCHEME_BY_PARSE = {"ud": "ud", "ud-malt": "ud", "lth": "lth", "spacy": "spacy"}
TITLE_BY_PARSE = {"ud": "Gold `ud`", "ud-malt": "MaltParser `ud`", "lth": "Gold `lth`", "spacy": "spaCy"}
NO_WORD_LISTS = "--no-word-lists"


def rewrite_rows(name, source_path, convert_row, *inputs):
    def build(path):
        blocks = [
            [convert_row(row.split("\t")) for row in block.split("\n")] for block in read_sentence_blocks(source_path)
        ]
        write_sentence_blocks(path, ["\n".join(map("\t".join, rows)) for rows in blocks])

    return cache_result(name, build, source_path, *inputs)


def get_gold_path(parse, *splits):
    return get_ewt_path(SCHEME_BY_PARSE[parse], *splits)


def get_input_path(parse, *splits):
    """Return EWT with the trees of `parse` in both the gold and the predicted columns, as a parser would write it."""
    column = 9 if parse == "ud-malt" else 8
    return rewrite_rows(
        f"{'-'.join((parse, *splits))}.conll",
        get_gold_path(parse, *splits),
        lambda row: [*row[:8], row[column], row[column], row[column + 2], row[column + 2], *row[12:]],
    )


def convert_to_conllx(source_path):
    def convert_row(row):
        return [*row[:3], row[4], row[4], "_", row[8], row[10], "_", "_"]

    return rewrite_rows(f"{source_path.stem}-x.conll", source_path, convert_row)


def run_command(command, source_path, *options):
    return cache_output(f"{source_path.stem}-{command}", command, source_path, *options)


def label_file(source_path, *options):
    return run_command("label", source_path, "--confidence", *options)


def get_f1(output_path, gold_path, measure):
    return (score_output(output_path, gold_path)[measure] or {}).get("f1")


def score_dev(output_path, parse):
    """Return the labelled F1 and the span F1 of the dev sentences that end `output_path`."""
    gold_path = get_gold_path(parse, "dev")
    dev_path = select_last_sentences(output_path, gold_path)
    jsonl_path = cache_result("dev.jsonl", lambda path: run_unsrl("convert", dev_path, "-o", path), dev_path)
    return get_f1(dev_path, gold_path, "labelled"), score_spans(jsonl_path, get_data_path("ewt/dev.spans.jsonl.gz"))[
        "f1"
    ]


def publish_ewt_table(marker, *options):
    columns = []
    for parse in TITLE_BY_PARSE:
        source_path, gold_path = get_input_path(parse), get_gold_path(parse)
        silver, clustered = (run_command(command, source_path, *options) for command in ("silver", "cluster"))
        labelled = label_file(source_path, *options)
        dev_f1, span_f1 = score_dev(labelled, parse)
        columns.append(
            {
                "`silver`: identification F1": get_f1(silver, gold_path, "identification"),
                "`cluster` on gold arguments: clustering F1": get_f1(clustered, gold_path, "clustering"),
                "SyntF on gold arguments: clustering F1": get_f1(clustered, gold_path, "baseline"),
                "`cluster` on gold arguments: labelled F1": get_f1(clustered, gold_path, "labelled"),
                "`label`: identification F1": get_f1(labelled, gold_path, "identification"),
                "`label`: labelled F1": get_f1(labelled, gold_path, "labelled"),
                "`label`: labelled F1 on dev": dev_f1,
                "`label`: span F1 on dev": span_f1,
            }
        )
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    publish_result(marker, format_table(["", *TITLE_BY_PARSE.values()], rows))


def publish_other_inputs():
    ud_dev, spacy_dev = get_gold_path("ud", "dev"), get_gold_path("spacy", "dev")
    masc_lth, masc_spacy = (decompress_data(f"masc-{s}.conll", f"masc/spoken.{s}.conll.gz") for s in ("lth", "spacy"))
    runs = {
        "EWT, gold `ud` as CoNLL-X, found predicates": (convert_to_conllx(get_input_path("ud")), get_gold_path("ud")),
        "EWT, MaltParser as CoNLL-X, found predicates": (
            convert_to_conllx(get_input_path("ud-malt")),
            get_gold_path("ud"),
        ),
        "Dev alone, gold `ud`": (ud_dev, ud_dev),
        "Dev alone, MaltParser": (get_input_path("ud-malt", "dev"), ud_dev),
        "Dev alone, spaCy, found predicates": (spacy_dev, spacy_dev, "--predicates", "find"),
        "MASC speech, gold `lth`": (masc_lth, masc_lth),
        "MASC speech, spaCy": (masc_spacy, masc_spacy),
    }
    rows = [
        [name, *(get_f1(label_file(source, *options), gold, m) for m in ("predicates", "identification", "labelled"))]
        for name, (source, gold, *options) in runs.items()
    ]
    publish_result("other-inputs", format_table(["Input", "Predicate F1", "Identification F1", "Labelled F1"], rows))


def publish_ablations():
    ablations = {
        "Full system": [],
        "No role network (`network`)": format_settings(network=False),
        "No verb statistics (`habits`)": format_settings(habits=False),
        "No semantic categories (`kinds`)": format_settings(kinds=False),
        "None of the three": format_settings(network=False, habits=False, kinds=False),
    }
    rows = []
    for name, options in ablations.items():
        outputs = [run_command("cluster", get_input_path(parse), *options) for parse in ("ud", "ud-malt")]
        rows.append([name, *(get_f1(o, get_gold_path("ud"), m) for o in outputs for m in ("clustering", "labelled"))])
    header = ["", *(f"{trees}: {m} F1" for trees in ("Gold trees", "MaltParser") for m in ("clustering", "labelled"))]
    publish_result("ablations", format_table(header, rows))


def publish_languages():
    rows = []
    for language, treebank in {"German": "de", "Spanish": "es_ancora", "English": "en_ewt"}.items():
        path = decompress_data(f"{treebank}.conllu", f"up/{treebank}-up-dev.conllu.gz")
        outputs = [run_command("cluster", path, *options) for options in ([], [NO_WORD_LISTS])]
        figures = [get_f1(output, path, measure) for output in outputs for measure in ("clustering", "labelled")]
        rows.append([language, get_f1(outputs[0], path, "baseline"), *figures])
    header = ["", "SyntF", "Clustering F1", "Labelled F1", "No word lists: clustering F1", "No word lists: labelled F1"]
    publish_result("languages", format_table(header, rows))


def compute_precision_by_coverage(parse):
    """Return the labelled precision of the most confident 1%, 2% and so on of the arguments."""
    system, gold = (
        (
            p
            for chunk in read_chunks([str(path)], InputOptions())
            for r in parse_chunk(chunk).records
            for p in r.propositions
        )
        for path in (label_file(get_input_path(parse)), get_gold_path(parse))
    )
    outcomes = []
    for proposition, gold_proposition in zip(system, gold, strict=True):
        gold_roles = {argument.token_index: argument.role for argument in gold_proposition.arguments}
        outcomes += [(a.confidence, a.role == gold_roles.get(a.token_index)) for a in proposition.arguments]
    is_correct = [flag for _, flag in sorted(outcomes, key=lambda outcome: -outcome[0])]
    return [100 * sum(is_correct[:end]) / end for end in (len(outcomes) * percent // 100 for percent in range(1, 101))]


def publish_confidence():
    curves = {TITLE_BY_PARSE[parse]: compute_precision_by_coverage(parse) for parse in ("ud", "ud-malt")}

    def draw_curves(axes):
        for name, curve in curves.items():
            axes.plot(range(1, 101), curve, label=name.replace("`", ""))
        axes.set(xlabel="coverage (%)", ylabel="labelled precision")
        axes.legend()

    publish_figure("confidence", draw_curves)
    rows = [[name, *curve[24::25]] for name, curve in curves.items()]
    publish_result("confidence", format_table(["Coverage", "25%", "50%", "75%", "100%"], rows))


PARTS = {
    "ewt": partial(publish_ewt_table, "ewt"),
    "other-inputs": publish_other_inputs,
    "confidence": publish_confidence,
    "ablations": publish_ablations,
    "languages": publish_languages,
    "no-word-lists": partial(publish_ewt_table, "no-word-lists", NO_WORD_LISTS),
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
