"""Messages and progress, on stderr."""

import re
import sys
from collections.abc import Iterable, Iterator
from time import monotonic

lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from unsrl_cli.runtime.progress import Reporter

_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    """Escape the control characters in users' text, so that a terminal does not interpret them."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match[0])[1:-1], text)


def print_message(message: str) -> None:
    print(escape_control_characters(message), file=sys.stderr, flush=True)


class TerminalReporter(Reporter):
    def __init__(self, is_quiet: bool) -> None:
        self.is_quiet = is_quiet
        self._reported_notes: set[str] = set()
        self._is_bar_active = False

    def report_note(self, message: str) -> None:
        if not self.is_quiet and message not in self._reported_notes:
            self._reported_notes.add(message)
            print_message(message)

    def report_warning(self, message: str) -> None:
        print_message(message)

    def track_progress[T](self, items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
        if self.is_quiet or self._is_bar_active or not sys.stderr.isatty():
            return items
        return self._track_with_bar(items, description, total)

    def _track_with_bar[T](self, items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
        # No refresh thread, since workers may be forked meanwhile; and no bar for work that is over at once.
        columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
        bar = Progress(
            *columns, console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False
        )
        task = bar.add_task(description, total=total)
        next_refresh_time, is_shown = monotonic() + 0.5, False
        try:
            for item in items:
                yield item
                bar.advance(task)
                if monotonic() > next_refresh_time and (is_shown or not self._is_bar_active):
                    self._is_bar_active = is_shown = True
                    bar.start()
                    bar.refresh()
                    next_refresh_time = monotonic() + 0.1
        finally:
            if is_shown:
                self._is_bar_active = False
                bar.stop()
