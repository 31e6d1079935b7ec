"""The errors, each a code and facts that the window, the tools and the commands word."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Self


class Message:
    """An English template and its facts, kept apart so that the window can translate it.

    It is not a dataclass, so that each encoder chooses its form: plain text in a result, template
    and facts in a cache.
    """

    def __init__(self, template: str, facts: dict[str, str | int]) -> None:
        self.template = template
        self.facts = facts

    @classmethod
    def of(cls, template: str, /, **facts: str | int) -> Self:
        return cls(template, facts)

    def __str__(self) -> str:
        return self.template.format_map(self.facts)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


class CardkeepError(Exception):
    """A refusal. Nothing has changed when one is raised."""

    code: ClassVar[str]

    def __init__(self, template: str, /, **facts: str | int) -> None:
        self.message = Message(template, facts)
        super().__init__(str(self.message))

    @classmethod
    def saying(cls, message: Message) -> Self:
        return cls(message.template, **message.facts)


class NoVault(CardkeepError):
    """A vault that is not chosen, or whose folder is missing."""

    code = "no_vault"


class NotFound(CardkeepError):
    """A name that fits no card, file or change."""

    code = "not_found"


class Ambiguous(CardkeepError):
    """A name that fits several things."""

    code = "ambiguous"


class Conflict(CardkeepError):
    """A write to text that has changed since the writer saw it."""

    code = "conflict"


class Secret(CardkeepError):
    """A write that holds a secret, or would uncover one."""

    code = "secret"


class TooLong(CardkeepError):
    """Input that is over a limit."""

    code = "too_long"


class OutsideVault(CardkeepError):
    """A path that leaves the vault."""

    code = "outside_vault"


class Protected(CardkeepError):
    """Something that only the person may do."""

    code = "protected"


class Unreadable(CardkeepError):
    """A file that cannot be read as a note."""

    code = "unreadable"


class Invalid(CardkeepError):
    """A bad argument or setting."""

    code = "invalid"


class IoFailure(CardkeepError):
    """A failure of the disk, of another program or of Cardkeep itself."""

    code = "io"

    @classmethod
    def because(cls, error: OSError, path: str) -> Self:
        # Windows gives the same error for a file in use as for a lack of rights.
        if sys.platform == "win32" and isinstance(error, PermissionError):
            return cls(
                "Windows denies access to {path}. If another program has it open, close it there "
                "and try again.",
                path=path,
            )
        return cls("{path}: {reason}.", path=path, reason=error.strerror or str(error))


@contextmanager
def as_refusals() -> Iterator[None]:
    """The error boundary of every call and job: any failure comes out as a `CardkeepError`.

    An unexpected one is logged first, so whoever catches the refusal only has to show it.
    """
    try:
        yield
    except CardkeepError:
        raise
    except OSError as error:
        raise IoFailure.because(error, str(error.filename or "Cardkeep")) from error
    except Exception as error:
        import logging  # Only now, because the hook imports this module before every prompt.

        logging.getLogger(__name__).exception("An unexpected error")
        raise IoFailure("Cardkeep hit an unexpected error. Its log says where.") from error
