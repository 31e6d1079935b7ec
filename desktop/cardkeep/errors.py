"""What can go wrong, as a code and facts that each front words in its own way."""

from typing import ClassVar, Self


class Message:
    """An English template and its facts, kept apart so that the window can translate it.

    Not a dataclass, so that encoders ask how to write it: as text in a result, whole in a cache.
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
    code = "no_vault"


class NotFound(CardkeepError):
    code = "not_found"


class Ambiguous(CardkeepError):
    code = "ambiguous"


class Conflict(CardkeepError):
    code = "conflict"


class Secret(CardkeepError):
    code = "secret"


class TooLong(CardkeepError):
    code = "too_long"


class OutsideVault(CardkeepError):
    code = "outside_vault"


class Protected(CardkeepError):
    code = "protected"


class Unreadable(CardkeepError):
    code = "unreadable"


class Invalid(CardkeepError):
    code = "invalid"


class IoFailure(CardkeepError):
    code = "io"

    @classmethod
    def because(cls, error: OSError, path: str) -> Self:
        return cls("{path}: {reason}.", path=path, reason=error.strerror or str(error))
