"""Refusing a corpus that changes in a way that cannot be handled sentence by sentence, as `cat a b` may.

Workers record whether each sentence agrees with its corpus profile. The parent then looks for a long run of
disagreement, so a stray sentence is no error.
"""

from enum import Enum, auto

from unsrl_cli.core.sentence import Sentence
from unsrl_cli.errors import UnsrlError


class CorpusProperty(Enum):
    SCHEME = auto()
    LANGUAGE = auto()
    PREDICATE_MARKS = auto()
    ARGUMENTS = auto()


MIN_LANGUAGE_RUN_LENGTH = 20
# The run length that is refused, and the message. Gold corpora leave a few sentences in a row unannotated.
_LIMITS = {
    CorpusProperty.SCHEME: (
        5,
        "from here the relations are in no built-in label scheme. Label this part separately, with --scheme FILE.",
    ),
    CorpusProperty.LANGUAGE: (
        MIN_LANGUAGE_RUN_LENGTH,
        "the language changes here between English and another. Label each language separately, or give "
        "--language en or --language other to treat all the text alike.",
    ),
    CorpusProperty.PREDICATE_MARKS: (
        50,
        "from here verbs are not marked as predicates, although they are elsewhere in the input. "
        "Choose --predicates find or --predicates given.",
    ),
    CorpusProperty.ARGUMENTS: (
        50,
        "from here the input has verbs but no arguments. Pipe all of it through `unsrl silver` first, or run "
        "`unsrl label`.",
    ),
}

type Observations = dict[CorpusProperty, list[str | None]]  # A disagreeing sentence's location, or None for agreement.


def add_observation(observations: Observations, name: CorpusProperty, sentence: Sentence, agrees: bool) -> None:
    locations = observations.setdefault(name, [])
    if not agrees:
        locations.append(sentence.get_location())
    elif not locations or locations[-1] is not None:
        locations.append(None)


class ChangeDetector:
    def __init__(self) -> None:
        self._runs: dict[CorpusProperty, list[str]] = {name: [] for name in CorpusProperty}

    def check_observations(self, observations: Observations) -> None:
        """Raise UnsrlError at the start of a run that reaches its limit. Call it in corpus order."""
        for name, locations in observations.items():
            run, (max_length, message) = self._runs[name], _LIMITS[name]
            for location in locations:
                if location is None:
                    run.clear()
                    continue
                run.append(location)
                if len(run) == max_length:
                    raise UnsrlError(f"{run[0]}: {message}")
