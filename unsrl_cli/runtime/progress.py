"""The interface through which library code reports notes and progress."""

from collections.abc import Iterable


class Reporter:
    """Discards everything. The command line's subclass prints."""

    def report_note(self, message: str) -> None:
        """Report a one-line informational message."""

    def report_warning(self, message: str) -> None:
        """Report a one-line message that `--quiet` does not suppress."""

    def track_progress[T](self, items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
        """Yield `items`, reporting how many have been consumed."""
        return items


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
