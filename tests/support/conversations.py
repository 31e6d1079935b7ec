"""Looking at past conversations as an agent and the person do."""

import time

from cardkeep.conversations.records import conversation_id
from cardkeep.conversations.service import Conversations
from cardkeep.core.requests import ListConversations


def days_ago(days):
    return time.time() - days * 86_400


def id_of(writer):
    return conversation_id(writer.client, writer.session)


def kept(keeper, **arguments):
    """The listed conversations, once all that the transcripts hold has been read."""
    keeper.open_vault.indexer.wait_until_current(60)
    service = keeper.manager.services.get(Conversations)
    with service.changing() as copy:
        for follower in copy._followers.values() if copy else ():
            follower._scan_at = 0  # Without the wait for the watcher.
    service.catch_up_fully(lambda status: None)
    return keeper.person(ListConversations(**arguments))


def hits(keeper, agent, query, **arguments):
    kept(keeper)
    return agent.search(query=query, **{"source": "conversations"} | arguments)["results"]


def said_in(keeper, agent, writer):
    """The lines of a conversation's messages, as an agent reads them."""
    kept(keeper)
    body = agent.read(path=f"conversation:{id_of(writer)}")["body"]
    return [line[2:] for line in body.splitlines() if line.startswith("> ")]
