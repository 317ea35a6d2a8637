"""User-facing errors: one line each, with a cause and a remedy."""


class UnsrlError(Exception):
    """An error that the user can fix."""


class SentenceError(UnsrlError):
    """An error confined to one sentence, which `--on-error skip` may skip."""


class InvalidModelError(UnsrlError):
    """A saved model's content is inconsistent. The loader adds the directory to the message."""


def quote_text(text: str, max_length: int = 40) -> str:
    """Return `text` truncated to `max_length` and quoted, for use in a message."""
    return repr(text if len(text) <= max_length else text[:max_length] + "…")


def build_write_error(path: object, error: OSError) -> UnsrlError:
    return UnsrlError(f"{path}: cannot be written ({error.strerror or error}). Check the path and the free space.")
