"""Which of a host's sessions a tool call belongs to.

A host tells only its hook that a conversation has ended, and the hook's event names no pipe. So a
session and a pipe are matched by their host, by the processes that they descend from, and by their
folders. Where several pipes fit equally, the session counts for them all.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple, TypeVar

import msgspec

from cardkeep.core.hosts import host_called
from cardkeep.errors import IoFailure
from cardkeep.system.ancestry import Ancestry, ancestry_of
from cardkeep.system.home import Home
from cardkeep.system.state_file import StateFile

T = TypeVar("T")

_REMEMBERED = 256
_HEAD_START_SECONDS = 30
"""How long before a pipe's parent started a hook of the same host may have run."""
_UNRELATED = 100
_SAME_FOLDER, _NESTED_FOLDER, _OTHER_FOLDER = range(3)


class HostSession(msgspec.Struct, frozen=True):
    """One conversation of a host, as its hook or plugin knows it."""

    id: str
    host: str
    mark: str = ""
    """New whenever the session starts, is cleared or is compacted."""
    cwd: str = ""
    named_only: bool = False
    """Whether only calls that give its id belong to it, as with a sub-agent."""
    is_host_guessed: bool = False
    """Whether its hook named no host, and its events bore no sign of one."""
    has_context: bool = False
    """Whether its hook has been answered in time."""
    ancestors: tuple[int, ...] = ()
    heard: float = 0.0


class Standing(NamedTuple):
    """What the hooks have told of a call's conversation."""

    mark: str = ""
    """Differs from one conversation on a pipe to the next."""
    has_context: bool = False


@dataclass(eq=False)
class Pipe:
    """The way that one client's calls come in. HTTP has neither folder nor ancestry."""

    cwd: str
    ancestry: Ancestry
    name: str = ""
    opened: float = field(default_factory=time.time)
    standing: tuple[object, Standing] = field(default=(None, Standing()))
    """The last one that was worked out, after what it was worked out from."""


class Sessions:
    """The sessions and pipes that have been heard from.

    Sessions are stored, as a grant belongs to a conversation and outlives the server. Closed pipes
    are remembered, so that their sessions do not pass to a neighbour.
    """

    def __init__(self) -> None:
        self._sessions: dict[str, HostSession] | None = None
        self._pipes: deque[Pipe] = deque(maxlen=_REMEMBERED)
        self._changes = 0
        self._lock = threading.Lock()

    def open_pipe(self, cwd: str, pid: int) -> Pipe:
        pipe = Pipe(_real(cwd), ancestry_of(pid))
        if pid:
            with self._lock:
                self._pipes.append(pipe)
                self._changes += 1
        return pipe

    def get(self, home: Home, id_: str) -> HostSession | None:
        with self._lock:
            return self._loaded(home).get(id_)

    def hear(
        self, home: Home, session: HostSession, pid: int = 0, *, starting: bool = False
    ) -> None:
        """Record an event of a session, from the hook with this `pid`."""
        old = self.get(home, session.id)
        if old and not starting and session.mark in ("", old.mark):
            session = msgspec.structs.replace(old, has_context=session.has_context)
        else:
            mark = session.mark or (old.mark if old else "")
            session = msgspec.structs.replace(
                session, mark=mark, cwd=_real(session.cwd), ancestors=ancestry_of(pid).pids
            )
        with self._lock:
            sessions = self._loaded(home)
            is_news = session != max(sessions.values(), key=_heard, default=None)
            sessions[session.id] = msgspec.structs.replace(session, heard=time.time())
            if len(sessions) > _REMEMBERED:
                del sessions[min(sessions.values(), key=_heard).id]
            self._changes += 1
            if is_news:
                with suppress(IoFailure):
                    _file(home).save(list(sessions.values()))

    def standing(self, home: Home, pipe: Pipe, name: str, named: str) -> Standing:
        """The standing of a call by the client `name`, which may have `named` its session."""
        with self._lock:
            pipe.name = name
            sessions = self._loaded(home)
            if named and named in sessions:
                return Standing(sessions[named].mark, sessions[named].has_context)
            if pipe.standing[0] != (basis := (self._changes, pipe.name)):
                pipe.standing = basis, self._standing(pipe, sessions.values())
            return pipe.standing[1]

    def has_pipe(self, home: Home, session: HostSession) -> bool:
        """Whether the host of this session is known to have started a pipe."""
        with self._lock:
            session = self._loaded(home).get(session.id, session)
            return any(_is_surely(pipe, session) for pipe in self._nearest_pipes(session))

    def _standing(self, pipe: Pipe, sessions: Iterable[HostSession]) -> Standing:
        possible = (session for session in sessions if _may_serve(pipe, session))
        nearest = _best(possible, lambda s: _distance(pipe.ancestry.pids, s.ancestors))
        own = [s for s in nearest if not pipe.ancestry.pids or pipe in self._nearest_pipes(s)]
        if not own:
            return Standing()
        latest = max(own, key=_heard)
        # The first session may have been under way when its hook was first heard.
        mark = latest.mark or ("" if latest is own[0] else latest.id)
        # What a hook gave before this pipe was opened may have been for an older one.
        is_anothers = latest.heard < pipe.opened and any(
            other.opened < pipe.opened for other in self._nearest_pipes(latest)
        )
        is_sure = not is_anothers and any(_is_surely(pipe, s) for s in own)
        return Standing(mark, latest.has_context and is_sure)

    def _nearest_pipes(self, session: HostSession) -> list[Pipe]:
        def remoteness(pipe: Pipe) -> tuple[int, int]:
            return _distance(session.ancestors, pipe.ancestry.pids), _folders(pipe, session)

        possible = [pipe for pipe in self._pipes if _may_serve(pipe, session)]
        named = _best((p for p in possible if host_called(p.name).id == session.host), remoteness)
        # A pipe of another name is no rival to those, and joins them only if it is nearer.
        nearest = _best(possible, remoteness)
        return named if any(pipe in named for pipe in nearest) else named + nearest

    def _loaded(self, home: Home) -> dict[str, HostSession]:
        if self._sessions is None:
            self._sessions = {session.id: session for session in _file(home).load() or []}
        return self._sessions


def _may_serve(pipe: Pipe, session: HostSession) -> bool:
    """A client of an unknown name may run another's hooks, but only as their ancestor."""
    if session.named_only or session.heard < pipe.ancestry.started - _HEAD_START_SECONDS:
        return False
    if host_called(pipe.name).id:
        return _is_of_host(pipe, session)
    return not set(pipe.ancestry.pids[:2]).isdisjoint(session.ancestors[:3])


def _is_surely(pipe: Pipe, session: HostSession) -> bool:
    return _is_of_host(pipe, session) and _folders(pipe, session) != _OTHER_FOLDER


def _is_of_host(pipe: Pipe, session: HostSession) -> bool:
    """Whether the pipe's client is the hook's: by name, or as the parent of one that gave none."""
    host = host_called(pipe.name)
    is_parent = not set(pipe.ancestry.pids[:1]).isdisjoint(session.ancestors[:2])
    return host.id == session.host or bool(session.is_host_guessed and host.hook and is_parent)


def _distance(ancestors: Sequence[int], others: Sequence[int]) -> int:
    """How many generations up the first common ancestor is."""
    return next((n for n, pid in enumerate(ancestors) if pid in others), _UNRELATED)


def _folders(pipe: Pipe, session: HostSession) -> int:
    if pipe.cwd == session.cwd:
        return _SAME_FOLDER
    is_nested = not pipe.cwd or PurePath(session.cwd).is_relative_to(pipe.cwd)
    return _NESTED_FOLDER if is_nested else _OTHER_FOLDER


def _best(items: Iterable[T], rank: Callable[[T], int | tuple[int, int]]) -> list[T]:
    """All the items of the lowest rank."""
    ranked = [(rank(item), item) for item in items]
    lowest = min((each for each, _ in ranked), default=None)
    return [item for each, item in ranked if each == lowest]


def _heard(session: HostSession) -> float:
    return session.heard


def _real(folder: str) -> str:
    with suppress(OSError, ValueError):
        return folder and os.path.realpath(folder)
    return folder


def _file(home: Home) -> StateFile[list[HostSession]]:
    return StateFile(home.data / "sessions.json", list[HostSession], is_cache=True)
