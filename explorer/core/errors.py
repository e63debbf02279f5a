"""The errors that users can act on. Their messages are shown as they are, with no traceback."""


class ExplorerError(Exception):
    """A problem whose message names its cause and its remedy."""


class InputError(ExplorerError, ValueError):
    """A file, value or option cannot be used."""

    @classmethod
    def at(cls, file: object, line: int | None, problem: str) -> InputError:
        """The error for one place in a file; `problem` gives the cause, then the remedy."""
        return cls(f"{file}, line {line}: {problem}" if line else f"{file}: {problem}")


class FitError(ExplorerError):
    """These data give this algorithm no model, or the model no score."""


class StorageError(ExplorerError):
    """A stored model or result cannot be written or read back."""


class CancelledError(ExplorerError):
    """The user stopped the job."""
