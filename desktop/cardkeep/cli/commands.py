"""The list of commands. It imports nothing of the core, so that every command starts quickly."""

from typing import NamedTuple


class Command(NamedTuple):
    """One command of the command line."""

    module: str
    """In `cardkeep.cli`. Its `configure(name, parser)` sets `run(options, home)` as a default."""
    summary: str
    """Empty for a command that is not listed."""
    request: str = ""
    """For a command that runs the operation of its name: the class in `core.requests`."""
    positional: tuple[str, ...] = ()
    """The request's parameters that may be given first, without their names."""


def _operation(request: str, summary: str, *positional: str) -> Command:
    return Command("operations", summary, request, positional)


COMMANDS = {
    "serve": Command("running", "run the server without a window"),
    "mcp": Command("running", "speak MCP on standard input and output"),
    "save": _operation(
        "Save", "save a text as a card, or add it to a known title", "title", "content"
    ),
    "search": _operation("Search", "search the cards", "query"),
    "read": _operation("Read", "print a card", "title"),
    "list": _operation("ListCards", "list the cards", "folder"),
    "recent": _operation("ListRecent", "list the cards that changed last", "folder"),
    "update": _operation(
        "Update", "change a card's text, properties, title or folder", "title", "content"
    ),
    "link": _operation("LinkCards", "link or unlink two cards", "source", "target"),
    "forget": _operation(
        "Forget", "preview a card's deletion, or with --confirm move it to the trash", "title"
    ),
    "stats": _operation("Stats", "count the cards and list their faults"),
    "write": _operation("Write", "indexed layout: write a text to a note", "path", "text"),
    "health": _operation("Health", "indexed layout: show notes, problems and sync"),
    "maintain": _operation(
        "Maintain", "indexed layout: index, lint, or start a new note", "op", "title"
    ),
    "history": _operation("ListHistory", "list changes, newest first", "path"),
    "undo": _operation("Undo", "undo changes, by default the newest", "ids"),
    "restore": _operation("Restore", "bring a card back from the trash, or as it once was", "path"),
    "allow-secret": _operation("AllowSecret", "mark what is masked in a note as no secret", "path"),
    "inbox": Command("reviewing", "list agents' changes that you have not reviewed, or keep them"),
    "activity": Command("reviewing", "list or clear the record of what agents have seen"),
    "conversations": Command(
        "conversations", "list the past conversations that are kept, or erase them"
    ),
    "approvals": Command("approvals", "list what agents wait for, or allow or deny it"),
    "sync": _operation("Sync", "run one git sync"),
    "import": Command("importing", "bring memories from another tool"),
    "context": Command("context", "print what an agent would be given"),
    "hook": Command("hook", "give an agent its context"),
    "connect": Command("connecting", "set an agent up to use Cardkeep"),
    "disconnect": Command("connecting", "take Cardkeep out of an agent's configuration"),
    "doctor": Command("doctor", "check the installation"),
    "index-worker": Command("running", ""),
}
