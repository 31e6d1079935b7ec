"""Which of the kept conversations one call is shown."""

import os
import time
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING

from cardkeep.conversations.parts import client_label, project_key
from cardkeep.conversations.records import Conversation, ExchangeAddress, Place
from cardkeep.conversations.rules import KeepingRules
from cardkeep.conversations.service import Conversations
from cardkeep.core.access import Access
from cardkeep.core.hosts import host_called
from cardkeep.notes.names import fold
from cardkeep.search.labels import project_label
from cardkeep.search.query import Query
from cardkeep.vault.folder import is_under

if TYPE_CHECKING:
    from cardkeep.conversations.keeper import Keeper

_LONGEST_TURN_SECONDS = 3600


class ConversationView:
    """The conversations that an actor may see, and those of them that its project has.

    The person sees all that is kept. An agent sees those of the clients that are turned on, less
    any that were held in a folder which is hidden from it.
    """

    def __init__(self, access: Access, keeper: "Keeper") -> None:
        self.store, self.indexes = keeper.store, keeper.indexes
        self._access = access
        self._rules = KeepingRules.of(access.settings)
        place = access.workplace
        own = place.repository if place.project == place.detected else place.project
        self._name = fold(place.project.rpartition("/")[2])
        self._repository = fold(own) if "/" in own else ""

    @classmethod
    def of(cls, access: Access) -> "ConversationView | None":
        service = access.vault.home_services.get(Conversations)
        keeper = service.keeper if service.is_on or not access.is_agent else None
        return cls(access, keeper) if keeper else None

    def get(self, id_: str) -> Conversation | None:
        found = self.store.conversations.get(id_)
        return found if found and self.shows(found) else None

    def shows(self, conversation: Conversation) -> bool:
        return not self._access.is_agent or (
            conversation.client in self._rules.clients
            and self._rules.keeps(conversation)
            and not any(map(self._is_hidden, conversation.places))
        )

    def is_in_project(self, place: Place) -> bool:
        if not self._name or _folded(place.project) != self._name:
            return False
        repositories = place.repositories
        return not (self._repository and repositories) or self._repository in repositories

    def is_callers(self, conversation: Conversation, address: ExchangeAddress) -> bool:
        """Whether an exchange is likely the one from which this call comes."""
        return (
            conversation.is_open
            and address.exchange == conversation.exchanges
            and time.time() - conversation.time < _LONGEST_TURN_SECONDS
            and host_called(self._access.actor.name).id == conversation.client
        )

    def narrowed(self, query: Query) -> Query:
        """The query for this view's parts: those of the project, or without one all."""
        places, labels = self.store.by_place(), list(query.labels)
        if self._access.is_agent:
            labels.append(tuple(map(client_label, self._rules.clients)))
        if self._name:
            keys = {project_key(place) for place in places if self.is_in_project(place)}
            labels.append(tuple(map(project_label, keys or [self._name + "/"])))
        hidden = filter(self._is_hidden, places) if self._access.hidden else ()
        ids = tuple(id_ for place in hidden for id_ in places[place])
        return replace(query, labels=tuple(labels), hidden=ids, project=None, only_project=False)

    def _is_hidden(self, place: Place) -> bool:
        root = f"{self._access.folder.root}{os.sep}"
        within = place.folder.removeprefix(root).replace(os.sep, "/")
        return place.folder.startswith(root) and is_under(within, self._access.hidden)


_folded = lru_cache(4096)(fold)
