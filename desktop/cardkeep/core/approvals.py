"""The one queue of what agents wait for the person to decide."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from cardkeep.core.lapses import lapse_of
from cardkeep.core.requests import Decide
from cardkeep.errors import Message, NotFound, TooLong
from cardkeep.system.signals import Signal
from cardkeep.system.state_file import StateFile
from cardkeep.system.waiting import CallCancelled, report_wait, stop_if_cancelled

if TYPE_CHECKING:
    from cardkeep.core.access import Access
    from cardkeep.core.open_vault import OpenVault

PATIENCE_SECONDS = 20.0
GRANT_SECONDS = 600.0
_MOST_WAITING = 1000
_MOST_FOLLOWED = 2 * _MOST_WAITING
_LOOK_SECONDS = 0.1


class ProposedText(msgspec.Struct, frozen=True):
    """One note's whole text, as an agent found it and as it would leave it."""

    path: str
    before: str
    after: str


class Proposal(msgspec.Struct, frozen=True):
    """An edit that waits for the person. The last four fields are as for `write_card`."""

    texts: tuple[ProposedText, ...] = ()
    """Emptied once the person has declined."""
    digest: str = ""
    """The same for two proposals with the same outcome."""
    text: str | None = None
    appended: bool = False
    title: str = ""
    kind: str = ""


class Approval(msgspec.Struct, frozen=True):
    """One request of an agent, and the person's answer once there is one."""

    id: str
    kind: str
    path: str
    """The card; for `project` the project's root; empty for a search of all credentials."""
    client: str
    client_key: str
    version: str
    """The card's version when the agent asked. The request lapses when that changes."""
    detail: str
    """`permanent` for an erasure, the file for an image."""
    time: float
    state: Literal["pending", "denied", "granted"] = "pending"
    vault: str = ""
    """The folder of the vault that the request is about."""
    proposal: Proposal | None = None


class ApprovalKind(msgspec.Struct, frozen=True):
    """The rules for one kind of request. `operations.approval_kinds` lists them all."""

    has_lapsed: Callable[["OpenVault", Approval], bool]
    """Whether events have overtaken a request, so that it is no longer put to the person."""
    subject: Callable[[Approval], Hashable]
    """What a request is about. A refusal also answers later requests with the same subject."""
    allow: Callable[["Access", Approval, Decide], str]
    """Carries out an allowed request, and returns the outcome that the agent is told."""
    is_grant: bool = False
    """Whether allowing it lasts for `GRANT_SECONDS`."""
    decline: Callable[["OpenVault", Approval], None] | None = None
    """Carries out a refusal, if that changes anything."""
    effect: Callable[["OpenVault", Approval], str] | None = None
    """Says in lines what allowing it does, for the command line."""


class _Asked(msgspec.Struct):
    """A request as one agent made it, followed until that agent knows how it ended."""

    kind: str
    path: str
    outcome: str = ""
    times: int = 0


def approvals_file(folder: Path) -> StateFile[list[Approval]]:
    """The queue in a vault's store. If it is damaged, agents simply ask again."""
    return StateFile(folder / "approvals.json", list[Approval], is_cache=True)


def no_such_request(id_: str) -> NotFound:
    return NotFound("No request {id} is waiting. It lapses when its card changes.", id=id_)


class Approvals:
    """One vault's queue of requests, with the refusals and grants that still count."""

    def __init__(self, vault: "OpenVault", kinds: Mapping[str, ApprovalKind]) -> None:
        self.changed: Signal[None] = Signal()
        self.can_ask = False
        """Whether a window will put each request to the person, so that a call may wait."""
        self.kinds = kinds
        self._vault = vault
        self._root = str(vault.folder.root)
        self._file = approvals_file(vault.data)
        self._state = threading.Condition()
        self._asked: dict[tuple[str, str], _Asked] = {}
        """By the request's id and the agent's key."""
        self._requests = [
            msgspec.structs.replace(request, vault=self._root)  # It may have moved since.
            for request in self._file.load() or []
            if request.kind in kinds
        ]

    def pending(self) -> list[Approval]:
        self.drop_lapsed()
        return [request for request in self._requests if request.state == "pending"]

    def has_waiting(self, kind: str) -> bool:
        """Whether a request of this kind waits. Unlike `pending`, it never waits for the writer."""
        waiting = (r for r in self._requests if r.kind == kind and r.state == "pending")
        return not all(map(self._has_lapsed, waiting))

    def get(self, id_: str) -> Approval:
        for request in self.pending():
            if request.id == id_:
                return request
        raise no_such_request(id_)

    def is_granted(self, client_key: str) -> bool:
        """Whether this actor may see credentials just now."""
        granted = (r for r in self._requests if r.state == "granted" and not _expired(r))
        return any(request.client_key == client_key for request in granted)

    def ask(
        self,
        kind: str,
        path: str,
        client: str,
        client_key: str,
        *,
        version: str = "",
        detail: str = "",
        proposal: Proposal | None = None,
        wait: bool = True,
    ) -> str:
        """Queue a request, unless an equal one waits already.

        Returns `pending`, `declined`, or the outcome of allowing it. If the request lapses while
        the call waits, it raises a refusal that says why. If the call is cancelled, the request is
        withdrawn, unless another call has made it too.
        """
        if client_key:  # Cardkeep's own questions belong to no call.
            stop_if_cancelled()
        self.drop_lapsed()
        id_ = secrets.token_hex(4)
        request = Approval(
            id_,
            kind,
            path,
            client,
            client_key,
            version,
            detail,
            time.time(),
            vault=self._root,
            proposal=proposal,
        )
        subject = self.kinds[kind].subject
        with self._state:
            related = [
                other
                for other in self._requests
                if other.kind == kind
                and other.state != "granted"
                and subject(other) == subject(request)
            ]
            if any(other.state == "denied" for other in related):
                return "declined"
            twins = [other for other in related if other.detail == detail]
            if not twins:
                if sum(other.state == "pending" for other in self._requests) >= _MOST_WAITING:
                    raise TooLong("{limit} requests already wait for you.", limit=_MOST_WAITING)
                self._store([*self._requests, request])
            id_ = twins[0].id if twins else id_
            asked = self._asked.setdefault((id_, client_key), _Asked(kind, path))
            asked.times += 1
            if len(self._asked) > _MOST_FOLLOWED:  # Agents that have left never collect theirs.
                del self._asked[next(iter(self._asked))]
        if not twins:
            self.changed.emit(None)
        try:
            return self._wait(id_, client_key, asked) if wait else asked.outcome or "pending"
        except CallCancelled:
            if not twins:
                self._withdraw(id_, client_key)
            raise

    def _withdraw(self, id_: str, client_key: str) -> None:
        with self._vault.writer.lock, self._state:
            if sum(asked.times for key, asked in self._asked.items() if key[0] == id_) != 1:
                return  # It is decided already, or another call wants it.
            self._asked.pop((id_, client_key), None)
            self._store([request for request in self._requests if request.id != id_])
        self.changed.emit(None)

    def _wait(self, id_: str, client_key: str, asked: _Asked) -> str:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not asked.outcome:
            if not self._is_waiting(id_):
                with self._vault.writer.lock:  # Carrying out an answer changes the card too.
                    self.drop_lapsed()
                    if not (asked.outcome or self._is_waiting(id_)):
                        with self._state:
                            self._asked.pop((id_, client_key), None)
                        raise lapse_of(asked.kind, asked.path, self._vault.folder)
            elif not self.can_ask or time.monotonic() > deadline:
                break
            stop_if_cancelled()
            report_wait("Waiting for the user's answer in Cardkeep.")
            with self._state:
                self._state.wait_for(lambda: asked.outcome or not self.can_ask, _LOOK_SECONDS)
        return asked.outcome or "pending"

    def _is_waiting(self, id_: str) -> bool:
        return any(r.id == id_ and not self._has_lapsed(r) for r in self._requests)

    def take_lapses(self, client_key: str) -> list[Message]:
        """Why requests that this agent heard were pending wait no longer. Each is told once."""
        with self._state:
            own = [id_ for id_, key in self._asked if key == client_key]
        # While a change is under way, it may be the answer. The next call then looks again.
        if all(map(self._is_waiting, own)) or not self._vault.writer.lock.acquire(blocking=False):
            return []
        try:
            over = set(own) - {request.id for request in self.pending()}
            with self._state:
                ended = [self._asked.pop((id_, client_key), None) for id_ in own if id_ in over]
        finally:
            self._vault.writer.lock.release()
        lapses = (lapse_of(asked.kind, asked.path, self._vault.folder) for asked in ended if asked)
        return list(dict.fromkeys(lapse.message for lapse in lapses))

    def close(self, request: Approval, outcome: str) -> None:
        """Record the decision, and wake whoever waits for it."""
        with self._state:
            rest = [other for other in self._requests if other.id != request.id]
            if outcome == "declined":
                digest = request.proposal and Proposal(digest=request.proposal.digest)
                rest.append(
                    msgspec.structs.replace(
                        request, state="denied", time=time.time(), proposal=digest
                    )
                )
            elif self.kinds[request.kind].is_grant:
                rest.append(msgspec.structs.replace(request, state="granted", time=time.time()))
            self._store(rest)
            for key in [key for key in self._asked if key[0] == request.id]:
                self._asked.pop(key).outcome = outcome
            self._state.notify_all()
        self.changed.emit(None)

    def carry_over(self, kind: str, path: str, old: str, new: str) -> None:
        """Move a card's other requests to its new version, so that allowing one lapses none."""
        with self._state:
            self._store(
                [
                    msgspec.structs.replace(request, version=new)
                    if (request.kind, request.path, request.version) == (kind, path, old)
                    else request
                    for request in self._requests
                ]
            )

    def follow_move(self, source: str, path: str) -> None:
        """Keep the edits that wait for a note, now that it has another path."""

        def moved(request: Approval) -> Approval:
            if not request.proposal or source not in _paths(request):
                return request
            texts = tuple(
                ProposedText(path, text.before, text.after) if text.path == source else text
                for text in request.proposal.texts
            )
            proposal = msgspec.structs.replace(request.proposal, texts=texts)
            new = path if request.path == source else request.path
            return msgspec.structs.replace(request, path=new, proposal=proposal)

        with self._state:
            if (requests := list(map(moved, self._requests))) != self._requests:
                self._store(requests)

    def drop_about(self, path: str) -> None:
        with self._state:
            self._store([request for request in self._requests if path not in _paths(request)])
        self.changed.emit(None)

    def drop_lapsed(self) -> None:
        if not any(map(self._has_lapsed, self._requests)):
            return
        # Under the writer's lock, so that nothing lapses while a decision is being carried out.
        with self._vault.writer.lock, self._state:
            lapsed = {request.id for request in self._requests if self._has_lapsed(request)}
            self._store([request for request in self._requests if request.id not in lapsed])
        self.changed.emit(None)

    def _has_lapsed(self, request: Approval) -> bool:
        if _expired(request):
            return True
        kind = self.kinds[request.kind]
        return request.state != "granted" and kind.has_lapsed(self._vault, request)

    def stop_asking(self) -> None:
        with self._state:
            self.can_ask = False
            self._state.notify_all()

    def _store(self, requests: list[Approval]) -> None:
        self._file.save(requests)
        self._requests = requests


def _paths(request: Approval) -> set[str]:
    return {
        request.path,
        *(text.path for text in (request.proposal.texts if request.proposal else ())),
    }


def _expired(request: Approval) -> bool:
    """Whether a grant, or a refusal to search all credentials, has run out of time.

    Such a refusal names no card, so no edit could make it lapse.
    """
    timed = request.state == "granted" or (request.state == "denied" and not request.path)
    return timed and time.time() - request.time > GRANT_SECONDS
