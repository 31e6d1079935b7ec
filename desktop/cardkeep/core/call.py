"""One call into the core: who makes it, about which vault, and how it gets its `Access`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from cardkeep.core.access import Access, NeedsGrant, Progress, unwatched
from cardkeep.core.actor import PERSON, Actor
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.projects import Projects
from cardkeep.core.recording import Recorder
from cardkeep.core.vault_manager import VaultManager
from cardkeep.errors import CardkeepError, Protected
from cardkeep.system.waiting import stop_if_cancelled

T = TypeVar("T")

INDEXING_PATIENCE_SECONDS = 20.0
"""How long a call waits for the index before it answers with what is indexed so far."""
_SUBJECTS = ("title", "path", "source", "query")
_LONGEST_SUBJECT = 10_000


class Call(msgspec.Struct, frozen=True):
    """Everything about a call except its request."""

    manager: VaultManager
    actor: Actor = PERSON
    vault: str = ""
    """The vault's folder. Empty for the manager's main one."""
    progress: Progress = unwatched
    cwd: str = ""
    """The caller's working directory, which decides its project."""

    @contextmanager
    def recording_refusal(self, tool: str, argument: Callable[[str], object]) -> Iterator[None]:
        """Record an agent's refusal in the block. `argument` gives the call's arguments by name.

        The message is left out, because it may quote a note.
        """
        try:
            yield
        except CardkeepError as error:
            if not self.actor.is_person:
                names = (name for name in map(argument, _SUBJECTS) if isinstance(name, str))
                subject = next(filter(None, names), "")[:_LONGEST_SUBJECT]
                with suppress(CardkeepError):  # Without a vault there is no record.
                    recorder = self.manager.open(self.vault).service(Recorder)
                    recorder.add_refusal(self.actor, tool, error.code, subject)
            raise


def with_access(
    vault: OpenVault,
    actor: Actor,
    work: Callable[[Access], T],
    patience: float = INDEXING_PATIENCE_SECONDS,
    progress: Progress = unwatched,
    *,
    cwd: str = "",
    project: str = "",
) -> T:
    """Do `work` once the index has caught up, or on what it has after `patience` seconds.

    If the work reaches for credentials, the person is asked, and it is done again if they agree.
    """

    def attempt() -> T:
        complete = vault.indexer.wait_until_current(patience, cancellable=True)
        stop_if_cancelled()
        place = vault.service(Projects).workplace(cwd, project) if cwd or project else None
        result = work(Access(vault, actor, complete=complete, progress=progress, workplace=place))
        stop_if_cancelled()  # Or the reply, with any context in it, would count as given.
        return result

    try:
        return attempt()
    except NeedsGrant as need:
        outcome = vault.approvals.ask(
            "credentials", need.path, actor.name, actor.key, version=need.version
        )
    if outcome == "declined":
        raise Protected("The user has declined access to credentials. Do not ask again.")
    if outcome == "pending":
        raise Protected(
            "Credentials need the user's consent, and the user will decide in Cardkeep. Do not "
            "call again until they say so."
        )
    return attempt()
