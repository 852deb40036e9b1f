"""The exception that burr raises for anything a user can put right."""


class BurrError(Exception):
    """A refusal or failure. Nothing was changed.

    `cause` says what went wrong and `remedy` what to do about it.
    """

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n{self.remedy}".rstrip()


class UnknownError(BurrError):
    """Nothing has the name that was given: no such card, playbook, change or run."""


class AmbiguousError(BurrError):
    """Several things have the name that was given."""


class InputError(BurrError):
    """An argument makes no sense, whatever the store holds."""


class BusyError(BurrError):
    """Another burr process holds a lock for longer than this one will wait."""


class FileSyntaxError(BurrError):
    """A file cannot be parsed. `problem` says what is wrong at `line`."""

    def __init__(self, name: str, line: int, problem: str) -> None:
        super().__init__(f"{name}:{line}: {problem}.", "Correct the file and try again.")
        self.line, self.problem = line, problem


class StaleError(BurrError):
    """A file changed between being listed and being read. Looking again is the cure."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while burr was working on it.", "Run the command again.")


class EncodingError(BurrError):
    """An edit cannot be written in the encoding that its file has."""

    def __init__(
        self, cause: str, remedy: str = "Save the file as UTF-8 in an editor, and try again."
    ) -> None:
        super().__init__(cause, remedy)


class DiscardError(BurrError):
    """A refusal to save something in debugging memory. `reason` is a short, stable name for why."""

    def __init__(self, reason: str, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.reason = reason
        self.args = (reason, cause, remedy)
