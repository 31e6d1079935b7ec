"""The Inbox: what needs the person, what agents have changed, and the history."""

from cardkeep.ui.pages.inbox.page import InboxPage

__all__ = ["InboxPage"]
