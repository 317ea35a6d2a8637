"""The identifier of Munir, Zhao and Li (2021): an ensemble of networks that learn the silver labels without a tree."""

import hashlib
import random
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal, Self

import torch
from msgspec import Struct
from torch import nn

from unsrl_cli.errors import InvalidModelError, UnsrlError
from unsrl_cli.neural.batching import group_by_length, pad_sequences
from unsrl_cli.neural.devices import select_device, use_seed
from unsrl_cli.neural.vocabulary import Vocabulary
from unsrl_cli.neural.weights import export_weights, load_weights
from unsrl_cli.papers.munir.checkpoints import load_checkpoint, save_checkpoint
from unsrl_cli.papers.munir.network import MunirNetwork, NetworkInput
from unsrl_cli.runtime.options import RuntimeOptions
from unsrl_cli.runtime.parallel import map_threads
from unsrl_cli.stages.batch import Batch, Frame, concatenate_batches
from unsrl_cli.stages.stage import SavedState, Stage, TrainingOptions, require_positive

_MAX_WORD_LENGTH = 20
_MIN_RECOMMENDED_FRAMES = 1000


@dataclass(frozen=True)
class MunirIdentifierSettings:
    models: int = 4
    epochs: int = 24
    batch: int = 128
    hidden: int = 128
    dropout: float = 0.3
    rate: float = 1e-3
    adversary: Literal["literal", "shared", "reversal", "off"] = "literal"
    logarithm: bool = True  # Eq. 4 is printed without one.

    def __post_init__(self) -> None:
        require_positive(self, "models", "epochs", "batch", "hidden")
        if self.dropout > 0.9:
            raise UnsrlError("--set dropout: give a rate of at most 0.9.")


class MunirIdentifierState(Struct, forbid_unknown_fields=True):
    vocabularies: tuple[list[str], list[str], list[str], list[str]]  # Words, lemmas, tags and characters.


@dataclass(slots=True)
class _Example:
    frame: Frame
    forms: list[str]
    ids: list[list[int]]  # Of the words, the lemmas and the tags.


def compute_zeta(model_index: int, epoch: int, epoch_count: int) -> float:
    """Return ζ, which rises exponentially from 0.09 to 0.095 for the first model, to 0.1 for the next, and so on."""
    start = 0.09 + 0.005 * model_index
    return float(start * ((start + 0.005) / start) ** (epoch / max(epoch_count - 1, 1)))


class MunirIdentifier(Stage[MunirIdentifierSettings]):
    Settings, State = MunirIdentifierSettings, MunirIdentifierState

    def __init__(
        self, settings: MunirIdentifierSettings, vocabularies: list[Vocabulary], seed: int, runtime: RuntimeOptions
    ) -> None:
        """Build the networks with weights initialized from `seed`."""
        super().__init__(settings)
        self.vocabularies, self.device = vocabularies, select_device(runtime)
        sizes = [vocabulary.size for vocabulary in vocabularies]
        with use_seed(seed):
            networks = [MunirNetwork(sizes, settings.hidden, settings.dropout) for _ in range(settings.models)]
        self.networks = [network.to(self.device) for network in networks]

    @classmethod
    def fit(cls, batches: list[Batch], settings: MunirIdentifierSettings, options: TrainingOptions) -> Self:
        corpus = concatenate_batches(batches)
        sentences = [tree.sentence for tree in corpus.trees]
        vocabularies = [
            Vocabulary.from_tokens((form.lower() for s in sentences for form in s.forms), min_count=2),
            Vocabulary.from_tokens(
                (s.get_lemma(index) for s in sentences for index in range(len(s.forms))), min_count=2
            ),
            Vocabulary.from_tokens(tag for s in sentences for tag in s.tags),
            Vocabulary.from_tokens(
                (character for s in sentences for form in s.forms for character in form), min_count=2
            ),
        ]
        identifier = cls(settings, vocabularies, options.seed, options.runtime)
        identifier._train_networks(identifier._build_examples(corpus), options)
        return identifier

    @classmethod
    def load(cls, state: SavedState, settings: MunirIdentifierSettings, runtime: RuntimeOptions) -> Self:
        # Checked first, because the constructor allocates networks of these sizes.
        if state.get_array(f"{settings.models - 1}.classifier.weight").shape[1] != settings.hidden:
            raise InvalidModelError(f"the weights do not match the setting hidden={settings.hidden}")
        identifier = cls(settings, list(map(Vocabulary, state.values.vocabularies)), 0, runtime)
        load_weights(nn.ModuleList(identifier.networks), state.arrays)
        return identifier

    def get_state(self) -> SavedState:
        words, lemmas, tags, characters = (vocabulary.tokens for vocabulary in self.vocabularies)
        state = MunirIdentifierState((words, lemmas, tags, characters))
        return SavedState(state, export_weights(nn.ModuleList(self.networks)))

    def apply(self, batch: Batch) -> None:
        examples = self._build_examples(batch)
        for indices in group_by_length([len(example.forms) for example in examples], self.settings.batch):
            inputs = self._build_input([examples[index] for index in indices])
            with torch.inference_mode():
                mean = torch.stack([n.classifier(n(inputs)).softmax(1)[:, 1] for n in self.networks]).mean(0)
            for index, row in zip(indices, (mean > 0.5).cpu().split(inputs.lengths.tolist()), strict=True):
                frame = examples[index].frame
                frame.set_argument_indices(set(row.nonzero()[:, 0].tolist()) - {frame.predicate_index})

    def _train_networks(self, examples: list[_Example], options: TrainingOptions) -> None:
        settings, reporter, directory = self.settings, options.runtime.reporter, options.checkpoint_directory
        if len(examples) < _MIN_RECOMMENDED_FRAMES:
            reporter.report_note(
                f"Munir's network learns from the input, which has few verbs ({len(examples)}): expect poor arguments."
            )
        data = [(e.forms, e.ids, e.frame.predicate_index, e.frame.argument_indices) for e in examples]
        run_id = hashlib.sha256(repr((settings, options.seed, data)).encode()).hexdigest()[:16]
        paths = [directory and directory / f"{run_id}-{index}.safetensors" for index in range(settings.models)]
        optimizers = [torch.optim.Adam(network.parameters(), settings.rate, fused=True) for network in self.networks]
        completed = [load_checkpoint(p, self.networks[i], optimizers[i]) if p else 0 for i, p in enumerate(paths)]
        if any(completed):
            reporter.report_note(f"Resuming an interrupted training after epoch {min(completed)}.")

        def train_model(epoch: int, model_index: int) -> None:
            if epoch >= completed[model_index]:
                self._train_epoch(model_index, epoch, optimizers[model_index], examples, options.seed)
                if path := paths[model_index]:
                    save_checkpoint(path, self.networks[model_index], optimizers[model_index], epoch + 1)

        epochs = range(min(completed), settings.epochs)
        for epoch in reporter.track_progress(epochs, "Epochs", len(epochs)):
            list(map_threads(partial(train_model, epoch), range(settings.models), options.runtime.worker_count))
            if options.on_epoch_end:
                options.on_epoch_end(self, epoch)

    def _train_epoch(
        self, model_index: int, epoch: int, optimizer: torch.optim.Optimizer, examples: list[_Example], seed: int
    ) -> None:
        settings, network = self.settings, self.networks[model_index].train()
        random_generator = random.Random(f"{seed} {model_index} {epoch}")
        dropout_generator = torch.Generator().manual_seed(random_generator.getrandbits(63))
        zeta = compute_zeta(model_index, epoch, settings.epochs)
        for indices in group_by_length([len(example.forms) for example in examples], settings.batch, random_generator):
            inputs = self._build_input([examples[index] for index in indices])
            hidden, targets = network(inputs, dropout_generator), inputs.targets[inputs.mask]
            optimizer.zero_grad()
            network.compute_loss(hidden, targets, zeta, settings.adversary, settings.logarithm).backward()
            optimizer.step()

    def _build_examples(self, batch: Batch) -> list[_Example]:
        words, lemmas, tags, _ = self.vocabularies
        examples = []
        for tree, frames in batch.group_frames_by_tree().items():
            sentence = tree.sentence
            ids = [
                words.encode_tokens(map(str.lower, sentence.forms)),
                lemmas.encode_tokens(map(sentence.get_lemma, range(len(sentence.forms)))),
                tags.encode_tokens(sentence.tags),
            ]
            examples += [_Example(frame, sentence.forms, ids) for frame in frames]
        return examples

    def _build_input(self, examples: list[_Example]) -> NetworkInput:
        device, characters = self.device, self.vocabularies[3]
        unique_forms = sorted(dict.fromkeys(form for example in examples for form in example.forms), key=len)
        row_by_form = {form: row for row, form in enumerate(unique_forms)}
        spellings = []
        for _, group in groupby(unique_forms, key=lambda form: min(len(form) // 4, 3)):
            ids = [characters.encode_tokens(form[:_MAX_WORD_LENGTH]) for form in group]
            spellings.append((pad_sequences(ids, device), torch.tensor(list(map(len, ids)), device=device)))
        words, lemmas, tags = (pad_sequences([e.ids[column] for e in examples], device) for column in range(3))
        forms = pad_sequences([[row_by_form[form] for form in example.forms] for example in examples], device)
        predicates = torch.tensor([example.frame.predicate_index for example in examples], device=device)
        flags = (torch.arange(words.shape[1], device=device) == predicates[:, None]).long()
        targets = [[index in e.frame.argument_indices for index in range(len(e.forms))] for e in examples]
        lengths = torch.tensor([len(example.forms) for example in examples], device=device)
        return NetworkInput(words, lemmas, tags, forms, flags, pad_sequences(targets, device), lengths, spellings)
