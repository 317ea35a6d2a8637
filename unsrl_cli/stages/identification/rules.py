"""The default rules: every phrase that the tree links to the predicate is an argument."""

from unsrl_cli.stages.batch import Batch
from unsrl_cli.stages.identification.valency_filter import remove_implausible_objects
from unsrl_cli.stages.stage import NoSettings, Stage


class GrammarRules(Stage[NoSettings]):
    needs_training = False

    def apply(self, batch: Batch) -> None:
        for frame in batch.frames:
            remove_implausible_objects(frame.clause)
            frame.set_argument_indices(frame.clause.links)
