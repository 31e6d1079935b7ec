"""What an operation is, and the one way to run it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, TypeVar, get_type_hints

from cardkeep.core.access import Access
from cardkeep.core.call import Call, with_access
from cardkeep.core.requests import Request
from cardkeep.errors import Protected

R = TypeVar("R", bound=Request)
T = TypeVar("T")

_PROGRESS_SECONDS = 0.3


@dataclass(frozen=True)
class Tool:
    """What agents are told about an operation that they are offered."""

    title: str
    description: str
    read_only: bool = False
    destructive: bool = False
    indexed_only: bool = False
    """Offered only in a vault with the indexed layout."""


@dataclass(frozen=True)
class Operation(Generic[R, T]):
    """One thing that can be asked of Cardkeep. Tools and commands are made from these."""

    name: str
    request: type[R]
    function: Callable[[Call, R], T]
    tool: Tool | None = None

    @property
    def person_only(self) -> bool:
        """An operation is the person's alone unless it is declared as a tool."""
        return self.tool is None

    @property
    def result(self) -> Any:
        """The type of what `run` returns."""
        return get_type_hints(self.function)["return"]

    def run(self, call: Call, request: R) -> T:
        """Carry out a request. A refusal is raised as a `CardkeepError`."""
        with call.recording_refusal(self.name, lambda name: getattr(request, name, "")):
            if self.person_only and not call.actor.is_person:
                raise Protected("Only the user can do that.")
            return self.function(call, request)


def in_vault(function: Callable[[Access, R], T]) -> Callable[[Call, R], T]:
    """Adapt a function that works on the one vault which a call is about."""

    @wraps(function)
    def run(call: Call, request: R) -> T:
        with call.manager.pinned(call.vault):
            vault = call.manager.open(call.vault)
            # Only the person waits for the whole index. An agent's host would time out.
            while call.actor.is_person and not vault.indexer.wait_until_current(_PROGRESS_SECONDS):
                call.progress("indexing", *vault.indexer.progress)
            return with_access(
                vault,
                call.actor,
                lambda access: function(access, request),
                progress=call.progress,
                cwd=call.cwd,
                project=getattr(request, "project", ""),
            )

    return run
