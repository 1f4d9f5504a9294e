"""The ways in which Bob's work stops short, each with its exit code."""

from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from pydantic import ValidationError


class BobError(Exception):
    """The work failed. The message names the cause and the next step."""

    exit_code = 1

    def __init__(self, message: str, **fields: object) -> None:
        super().__init__(message)
        self.fields = fields
        """What `--json` gives beside the message."""


class BadInput(BobError):
    """A setting, an argument or a file is wrong."""

    exit_code = 2


class Refused(BobError):
    """Bob will not go on as things stand."""

    exit_code = 3
    is_logged = False
    """Whether `bob why` has it already."""

    def as_logged(self) -> Self:
        self.is_logged = True
        return self


class Busy(Refused):
    """Someone else holds what this work needs."""


class NeedsAnswer(Refused):
    """Only the user can settle a question, and Bob cannot prompt. Its `options` field lists the answers."""


class UnusableAnswer(BobError):
    """A model or an agent answered, but not with what was asked for."""


def faults(error: "ValidationError") -> str:
    """What failed validation, on one line and without the values, which may be secret."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc']))}: ".removeprefix(": ") + fault["msg"].removeprefix("Value error, ")
        for fault in error.errors()[:5]
    )
