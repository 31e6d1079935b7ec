"""What can go wrong, as a code and facts that each front words in its own way."""

from typing import ClassVar, Self

import msgspec


class Message(msgspec.Struct, frozen=True, array_like=True):
    """An English template and its facts, kept apart so that the window can translate it."""

    template: str
    facts: dict[str, str | int]

    @classmethod
    def of(cls, template: str, /, **facts: str | int) -> Self:
        return cls(template, facts)

    def __str__(self) -> str:
        return self.template.format_map(self.facts)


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
