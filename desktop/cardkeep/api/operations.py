"""The table of operations. Each is declared here once, for tools, commands and Python callers."""

from typing import Any

from cardkeep.api.operation import Operation, Tool, in_vault
from cardkeep.context.preview import show_context
from cardkeep.core import requests
from cardkeep.core.access import Access
from cardkeep.importing.results import Imported
from cardkeep.operations.allow_secret import allow_secret
from cardkeep.operations.conversations import (
    count_conversations,
    forget_conversations,
    list_conversations,
)
from cardkeep.operations.decide import decide, list_approvals
from cardkeep.operations.forget import forget
from cardkeep.operations.history import list_history, show_change
from cardkeep.operations.link import link
from cardkeep.operations.listing import list_cards, list_recent
from cardkeep.operations.maintain import health, maintain
from cardkeep.operations.read import read
from cardkeep.operations.restore import restore
from cardkeep.operations.review import clear_activity, keep, list_activity, list_inbox
from cardkeep.operations.save import save
from cardkeep.operations.search import search
from cardkeep.operations.stats import counts, stats
from cardkeep.operations.undo import undo
from cardkeep.operations.update import update
from cardkeep.operations.write import write
from cardkeep.sync.results import SyncPreview, SyncResult


# These two features are large and seldom used, so a start does not import them.
def _import(access: Access, request: requests.Import) -> Imported:
    from cardkeep.importing.operation import import_memories

    return import_memories(access, request)


def _sync(access: Access, request: requests.Sync) -> SyncResult | SyncPreview:
    from cardkeep.sync.operation import sync

    return sync(access, request)


SAVE = Operation(
    "save",
    requests.Save,
    in_vault(save),
    Tool(
        "Save a memory",
        "Save one lasting conclusion; a memory of that title is added to. Save preferences, "
        "facts, decisions with reasons, pitfalls with causes and constraints; skip steps, guesses, "
        "what the code shows, and secrets. When a fact changes, save the new one with the old "
        "card in replaces. Give 5-10 keywords, Chinese and English.",
    ),
)
SEARCH = Operation(
    "search",
    requests.Search,
    in_vault(search),
    Tool(
        "Search memory",
        "Search long-term memory before answering about the user, their projects or past "
        'decisions. Takes words, Chinese and English, or a question. "phrase", a|b, wild*, '
        "[key:value] and [ ] (open tasks) work; * lists all.",
        read_only=True,
    ),
)
READ = Operation(
    "read",
    requests.Read,
    in_vault(read),
    Tool(
        "Read a card",
        "Read a card by title, path, search hit or link.",
        read_only=True,
    ),
)
UPDATE = Operation(
    "update",
    requests.Update,
    in_vault(update),
    Tool(
        "Change a card",
        "Change a card, by title or path; only what you give changes. Modes: replace (the body; "
        "read it first), append (to section if given; use it for the user's own notes), section "
        "(replace one; read it first), str (content replaces find; best for corrections), rename "
        "(newTitle).",
        destructive=True,
    ),
)
LINK = Operation(
    "link",
    requests.LinkCards,
    in_vault(link),
    Tool(
        "Link two cards",
        "Link two cards both ways, read as: source TYPE target.",
    ),
)
FORGET = Operation(
    "forget",
    requests.Forget,
    in_vault(forget),
    Tool(
        "Forget a card",
        "Trash a card. Call for a preview, then with confirm; the user decides.",
        destructive=True,
    ),
)
STATS = Operation(
    "stats",
    requests.Stats,
    in_vault(stats),
    Tool(
        "Memory statistics",
        "Count the cards, and list faults and what needs tidying.",
        read_only=True,
    ),
)
WRITE = Operation(
    "write",
    requests.Write,
    in_vault(write),
    Tool(
        "Write a note",
        "Write a note under me, work, life, memory, inbox or kb. Without append, text replaces "
        "the body; read it first.",
        destructive=True,
        indexed_only=True,
    ),
)
HEALTH = Operation(
    "health",
    requests.Health,
    in_vault(health),
    Tool(
        "Vault health",
        "Show the notes per domain, lint problems and the state of sync.",
        read_only=True,
        indexed_only=True,
    ),
)
MAINTAIN = Operation(
    "maintain",
    requests.Maintain,
    in_vault(maintain),
    Tool(
        "Maintain the vault",
        "index: rebuild the generated files. lint: list problems. new: start a note in inbox "
        "from a template.",
        indexed_only=True,
    ),
)

# These have no tool, so they are the person's alone.
COUNTS = Operation("counts", requests.Counts, in_vault(counts))
LIST = Operation("list", requests.ListCards, in_vault(list_cards))
RECENT = Operation("recent", requests.ListRecent, in_vault(list_recent))
HISTORY = Operation("history", requests.ListHistory, in_vault(list_history))
SHOW_CHANGE = Operation("show-change", requests.ShowChange, in_vault(show_change))
UNDO = Operation("undo", requests.Undo, in_vault(undo))
RESTORE = Operation("restore", requests.Restore, in_vault(restore))
ALLOW_SECRET = Operation("allow-secret", requests.AllowSecret, in_vault(allow_secret))
INBOX = Operation("inbox", requests.ListInbox, in_vault(list_inbox))
KEEP = Operation("keep", requests.Keep, in_vault(keep))
ACTIVITY = Operation("activity", requests.ListActivity, in_vault(list_activity))
CLEAR_ACTIVITY = Operation("clear-activity", requests.ClearActivity, in_vault(clear_activity))
CONVERSATIONS = Operation("conversations", requests.ListConversations, in_vault(list_conversations))
COUNT_CONVERSATIONS = Operation(
    "count-conversations", requests.CountConversations, in_vault(count_conversations)
)
FORGET_CONVERSATIONS = Operation(
    "forget-conversations", requests.ForgetConversations, in_vault(forget_conversations)
)
APPROVALS = Operation("approvals", requests.ListApprovals, list_approvals)
DECIDE = Operation("decide", requests.Decide, decide)
IMPORT = Operation("import", requests.Import, in_vault(_import))
SYNC = Operation("sync", requests.Sync, in_vault(_sync))
CONTEXT = Operation("context", requests.ShowContext, show_context)

OPERATIONS: dict[str, Operation[Any, Any]] = {
    value.name: value for value in list(globals().values()) if isinstance(value, Operation)
}
"""Every operation above, by name."""
