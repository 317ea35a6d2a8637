"""The programs that `speed.py` times in a process of their own: `baselines.py conllu|bert|labeller ARGUMENT...`."""

import json
import os
import sys
import time
from pathlib import Path

CONLL09_FIELDS = "id form lemma plemma pos ppos feat pfeat head phead deprel pdeprel fillpred pred".split()
BERT_NAME = "google-bert/bert-base-cased"
BERT_BATCH_SIZE = 32


def read_with_conllu(*paths):
    import conllu

    for path in paths:
        with open(path, encoding="utf-8") as stream:
            for _ in conllu.parse_incr(stream, fields=CONLL09_FIELDS):
                pass


def run_bert(path):
    """Encode a JSON list of word lists: float32, on all cores, in batches sorted by subword count.

    Print the seconds that this took, without imports and loading.
    """
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    torch.set_num_threads(os.process_cpu_count())  # Whatever OMP_NUM_THREADS says.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    tokenizer = AutoTokenizer.from_pretrained(BERT_NAME)
    model = AutoModel.from_pretrained(BERT_NAME, dtype=torch.float32).eval()
    start_time = time.perf_counter()
    sentences = json.loads(Path(path).read_bytes())
    sequences = sorted(tokenizer(sentences, is_split_into_words=True, truncation=True)["input_ids"], key=len)
    with torch.inference_mode():
        for start in range(0, len(sequences), BERT_BATCH_SIZE):
            model(**tokenizer.pad({"input_ids": sequences[start : start + BERT_BATCH_SIZE]}, return_tensors="pt"))
    print(time.perf_counter() - start_time)


def run_labeller(path, model_directory):
    """Print the seconds of one `Labeller.label` call per sentence, and of one call for all, after a warm-up."""
    from unsrl_cli.api import Labeller

    labeller, text = Labeller(model_directory), Path(path).read_text("utf-8")
    labeller.label(text)
    for texts in (text.strip().split("\n\n"), [text]):
        start_time = time.perf_counter()
        for part in texts:
            labeller.label(part + "\n")
        print(time.perf_counter() - start_time)


if __name__ == "__main__":
    {"conllu": read_with_conllu, "bert": run_bert, "labeller": run_labeller}[sys.argv[1]](*sys.argv[2:])
