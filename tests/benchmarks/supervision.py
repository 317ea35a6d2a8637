"""The tables of docs/supervision.md: accuracy and speed with `--lexicon` and `--labeled`."""

import resource
import tarfile
from collections import Counter

from common import (
    cache_output,
    cache_result,
    decompress_data,
    format_table,
    get_data_path,
    get_ewt_path,
    publish_table,
    read_sentence_blocks,
    run_unsrl,
    sample_labelled_sentences,
    score_output,
)

from unsrl_cli.pipeline.corpus import InputOptions, read_chunks
from unsrl_cli.pipeline.parsing import parse_chunk

PAGE = "supervision.md"
LABELLED_SENTENCE_COUNTS = (3, 30, 100, 1000, None)  # None is all of train.
COUNTS_WITH_LEXICON = (1000, None)


def get_lexicon_path():
    def build(path):
        with tarfile.open(get_data_path("propbank-frames.tar.gz")) as archive:
            archive.extractall(path, filter="data")

    return cache_result("lexicon", build) / "propbank-frames"


def measure_cpu_seconds(*arguments):
    def get_total():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = get_total()
    run_unsrl(*arguments, "--jobs", 1)
    return get_total() - start


def train_model(name, *options):
    """Return a directory with the `model` trained on dev, its `output.conll`, and the CPU `seconds` taken."""

    def build(path):
        path.mkdir(exist_ok=True)
        outputs = "--save", path / "model", "-o", path / "output.conll"
        seconds = measure_cpu_seconds("label", get_ewt_path("ud", "dev"), *options, *outputs)
        (path / "seconds").write_text(str(seconds))

    return cache_result(name, build, *options)


def train_lexicon_model():
    return train_model("lexicon-model", "--lexicon", get_lexicon_path(), "--nominals")


def train_labelled_model(sentence_count, uses_lexicon):
    train_path = get_ewt_path("ud", "train")
    labelled_path = sample_labelled_sentences(train_path, sentence_count) if sentence_count else train_path
    options = ["--lexicon", get_lexicon_path()] if uses_lexicon else []
    return train_model(f"labelled-{sentence_count}-{uses_lexicon}", "--labeled", labelled_path, *options)


def read_records(path):
    return [record for chunk in read_chunks([str(path)], InputOptions()) for record in parse_chunk(chunk).records]


def score_by_part_of_speech(system_path, gold_path):
    """Return {UPOS of the predicate: (labelled F1, sense accuracy)}. Both files must mark the same predicates."""
    counts = {}
    for system, gold in zip(read_records(system_path), read_records(gold_path), strict=True):
        for pair in zip(system.propositions, gold.propositions, strict=True):
            system_roles, gold_roles = ({(a.token_index, a.role) for a in p.arguments} for p in pair)
            counts.setdefault(gold.sentence.upos_tags[pair[1].predicate_index], Counter()).update(
                correct=len(system_roles & gold_roles),
                total=len(system_roles) + len(gold_roles),
                correct_senses=pair[0].sense == pair[1].sense,
                predicates=1,
            )
    return {
        upos: (200 * count["correct"] / count["total"], 100 * count["correct_senses"] / count["predicates"])
        for upos, count in counts.items()
        if count["total"]
    }


def publish_lexicon_table():
    corpora = {
        "EWT dev, gold `ud` trees": get_ewt_path("ud", "dev"),
        "EWT dev, gold `lth` trees": get_ewt_path("lth", "dev"),
        "EWT dev, spaCy's trees": get_ewt_path("spacy", "dev"),
        "MASC speech, spaCy's trees": decompress_data("spoken.spacy.conll", "masc/spoken.spacy.conll.gz"),
    }
    rows = []
    for name, path in corpora.items():
        default, lexicon = (
            score_by_part_of_speech(cache_output(path.stem, "label", path, "--model", directory / "model"), path)
            for directory in (train_model("default-model"), train_lexicon_model())
        )
        nominal_scores = (lexicon.get(upos, (None,))[0] for upos in ("NOUN", "ADJ"))
        rows.append([name, default["VERB"][0], *lexicon["VERB"], *nominal_scores])
    header = ["", "Verbs, default", "Verbs, `--lexicon`", "Verb senses", "Nouns", "Adjectives"]
    publish_table(PAGE, "lexicon", format_table(header, rows))


def publish_labelled_table():
    def score_model(directory):
        scores = score_output(directory / "output.conll", get_ewt_path("ud", "dev"))
        return [scores["identification"]["f1"], scores["labelled"]["f1"]]

    rows = [["0", *score_model(train_model("default-model")), score_model(train_lexicon_model())[1]]]
    for count in LABELLED_SENTENCE_COUNTS:
        lexicon_score = score_model(train_labelled_model(count, True))[1] if count in COUNTS_WITH_LEXICON else None
        name = f"{count:,}" if count else "All of train"
        rows.append([name, *score_model(train_labelled_model(count, False)), lexicon_score])
    header = ["Labelled sentences", "Identification F1", "Labelled F1", "Labelled F1 with `--lexicon`"]
    publish_table(PAGE, "labelled", format_table(header, rows))


def publish_speed_table():
    path = get_ewt_path("ud", "dev")
    word_count = sum(block.count("\n") + 1 for block in read_sentence_blocks(path))
    models = {
        "Default": train_model("default-model"),
        "`--lexicon --nominals`": train_lexicon_model(),
        "`--labeled`, 1,000 sentences": train_labelled_model(1000, False),
        "`--lexicon --labeled`, all of train": train_labelled_model(None, True),
    }
    rows = []
    for name, directory in models.items():
        single, triple = (measure_cpu_seconds("label", *[path] * n, "--model", directory / "model") for n in (1, 3))
        megabytes = sum(file.stat().st_size for file in (directory / "model").iterdir()) / 1e6
        words_per_second = round(2 * word_count / (triple - single), -2)
        rows.append([name, float((directory / "seconds").read_text()), single, f"{words_per_second:,.0f}", megabytes])
    header = ["", "Train and label dev, s", "`--model` on dev, s", "Further words a second", "Model, MB"]
    publish_table(PAGE, "speed", format_table(header, rows))


if __name__ == "__main__":
    publish_lexicon_table()
    publish_labelled_table()
    publish_speed_table()
