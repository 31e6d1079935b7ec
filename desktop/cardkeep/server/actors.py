"""What a server remembers of its agents' conversations."""

import threading
import time
from collections import OrderedDict

from cardkeep.clients.last_seen import LastSeen
from cardkeep.context.folders import ContextCache
from cardkeep.core.actor import Actor
from cardkeep.server.sessions import Sessions

_REMEMBERED_ACTORS = 512
_ANONYMOUS_PAUSE_SECONDS = 1800
"""After so long, an anonymous caller is taken to be in a new conversation, and given context."""


class Actors:
    """The agents that have called, so that each keeps what it has seen."""

    def __init__(self) -> None:
        self.last_seen = LastSeen()
        self.spare_cache = ContextCache()
        self.sessions = Sessions()
        self._known: OrderedDict[str, Actor] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, name: str, key: str, mark: str = "") -> Actor:
        """The actor with this key, in the conversation with this mark.

        Callers without a key share one anonymous actor per name.
        """
        identity = f"{key or f'anonymous {name}'} {mark}".strip()
        with self._lock:
            if identity not in self._known:
                self._known[identity] = Actor(name, identity, anonymous=not key)
                if len(self._known) > _REMEMBERED_ACTORS:
                    self._known.popitem(last=False)
            self._known.move_to_end(identity)
            actor, now = self._known[identity], time.time()
            if actor.anonymous and now - actor.last_call > _ANONYMOUS_PAUSE_SECONDS:
                actor.given.clear()
            actor.last_call = now
            return actor
