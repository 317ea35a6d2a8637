"""The lexicon as a model keeps it: rolesets with their examples analysed, indexed by alias."""

from pathlib import Path

from msgspec import Struct

from unsrl_cli.errors import UnsrlError
from unsrl_cli.lexicon.examples import ExampleAnalyzer
from unsrl_cli.lexicon.frame_files import Roleset, read_frame_files
from unsrl_cli.lexicon.instances import Instance, PartOfSpeech
from unsrl_cli.runtime.progress import Reporter

_MAX_REPORTED_PARTS = 10


class Entry(Struct, frozen=True, array_like=True):
    roleset: Roleset
    examples: list[Instance]


class Lexicon:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._entries_by_alias: dict[tuple[str, str], list[Entry]] = {}
        self._entries_by_stem: dict[str, list[Entry]] = {}
        for entry in sorted(entries, key=lambda entry: entry.roleset.id.rpartition(".")[2]):
            roleset = entry.roleset
            self._entries_by_stem.setdefault(_get_stem(entry), []).append(entry)
            # Trees, not examples, identify auxiliaries and light verbs; PropBank's corpora omit AMR's own rolesets.
            if not (roleset.id.endswith(".LV") or roleset.name.startswith("auxiliary") or "AMR" in roleset.name):
                for alias in dict.fromkeys(roleset.aliases):
                    self._entries_by_alias.setdefault(alias, []).append(entry)

    def find_entries(self, part_of_speech: PartOfSpeech, lemma: str) -> list[Entry]:
        """Return the senses of `lemma`, such as "give_up", by ascending sense number."""
        return self._entries_by_alias.get((part_of_speech, lemma), [])

    def find_related_entries(self, entry: Entry) -> list[Entry]:
        """Return the other entries whose id starts with the same word: go.01 and go_on.15 for go.02."""
        return [other for other in self._entries_by_stem.get(_get_stem(entry), ()) if other is not entry]


def _get_stem(entry: Entry) -> str:
    return entry.roleset.id.partition(".")[0].partition("_")[0]


def load_lexicon(directory: Path, reporter: Reporter) -> Lexicon:
    """Read and analyse the frame files in `directory`, and report the malformed parts."""
    rolesets, skipped_parts = read_frame_files(directory)
    if skipped_parts:
        names, remainder = skipped_parts[:_MAX_REPORTED_PARTS], skipped_parts[_MAX_REPORTED_PARTS:]
        suffix = f" and {len(remainder):,} more" if remainder else ""
        reporter.report_warning(f"--lexicon: skipped malformed XML: {', '.join(names)}{suffix}.")
    analyzer = ExampleAnalyzer(rolesets)
    entries = [Entry(roleset, analyzer.analyze_examples(roleset, examples)) for roleset, examples in rolesets]
    if not any(example.phrases for entry in entries for example in entry.examples):
        raise UnsrlError(
            f"--lexicon {directory}: no roleset has an example with an argument to learn from. "
            "Give frame files in the format of release 3.4."
        )
    return Lexicon(entries)
