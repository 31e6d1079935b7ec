"""What can be asked, as values. Tools, commands and the window all build these.

The command line imports this module for its options, so it stays light.
"""

from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, inspect

Severity = Literal["debug", "info", "warn", "error"]
LinkType = Literal["related", "causes", "explains", "part_of", "contradicts"]
Importance = Annotated[int, Meta(ge=1, le=5)]
Offset = Annotated[int, Meta(ge=0, le=2**31)]
Day = Annotated[str, Meta(description="YYYY-MM-DD")]
Section = Annotated[str, Meta(description="Heading, Parent#Child or ^block")]
Version = Annotated[str, Meta(description="From the last reply")]
Properties = Annotated[dict[str, Any], Meta(description="To set; null removes one")]
Keywords = Annotated[str, Meta(description="Comma-separated")]
Project = Annotated[str, Meta(description="If not this one; or all")]


class Request(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of all requests. A request's fields are its tool's or command's parameters."""


class Parameter(msgspec.Struct, frozen=True):
    """One field of a request, as a tool or a command offers it."""

    field: str
    type: inspect.Type
    """The bare type, without `Annotated` metadata and without None."""
    description: str


@cache
def parameters(kind: type[Request]) -> dict[str, Parameter]:
    struct = inspect.type_info(kind)
    assert isinstance(struct, inspect.StructType)
    found = {}
    for field in struct.fields:
        bare, description = field.type, ""
        while isinstance(bare, inspect.Metadata | inspect.UnionType):
            if isinstance(bare, inspect.UnionType):
                bare = bare.types[0]
            else:
                description = (bare.extra_json_schema or {}).get("description", description)
                bare = bare.type
        found[field.encode_name] = Parameter(field.name, bare, description)
    return found


class Save(Request, frozen=True):
    """A request to create a card, or to append to the one with that title."""

    title: Annotated[
        str, Meta(description='Or "today" for the daily note, or Folder/Name.md for a plain note')
    ]
    content: str
    kind: Annotated[
        str,
        Meta(
            description="Folder: user, projects, knowledge (default), content, prompts, business, "
            "tools, mistakes, or a new one"
        ),
    ] = ""
    tags: tuple[str, ...] = ()
    keywords: Keywords = ""
    importance: Importance | None = None
    links: Annotated[tuple[str, ...], Meta(description="Titles of related cards")] = ()
    severity: Severity | None = None
    occurred_at: Day = ""
    properties: Properties = {}
    replaces: tuple[str, ...] = ()
    expires: Day = ""
    project: Project = ""


class Search(Request, frozen=True):
    """A request for one page of the cards that match a query."""

    query: str
    limit: Annotated[int, Meta(ge=1, le=200)] | None = None
    offset: Offset = 0
    match: Literal["any", "all"] = "any"
    tags: Annotated[tuple[str, ...], Meta(description="All must be present")] = ()
    folder: str = ""
    start_time: Day = ""
    end_time: Day = ""
    threshold: Annotated[float, Meta(ge=0, description="Lowest score")] = 0.0
    include_credentials: Annotated[bool, Meta(description="Asks the user")] = False
    sort: Literal["relevance", "recent"] = "relevance"
    project: Project = ""
    source: Literal["cards", "conversations", "all"] = "cards"


class Read(Request, frozen=True):
    """A request for a card, or for one section or page of it."""

    title: str = ""
    path: str = ""
    section: Section = ""
    offset: Annotated[Offset, Meta(description="For the next page")] = 0
    project: str = ""
    titles: tuple[str, ...] = ()
    depth: Annotated[int, Meta(ge=0, le=2, description="Adds linked cards' summaries")] = 0


class Update(Request, frozen=True):
    """A request to change a card's body, properties, title or folder."""

    title: str = ""
    mode: Literal["replace", "append", "section", "str", "rename"] = "replace"
    content: str | None = None
    section: Section = ""
    find: str = ""
    new_title: str = msgspec.field(default="", name="newTitle")
    kind: Annotated[str, Meta(description="Moves the card")] = ""
    tags: Annotated[tuple[str, ...], Meta(description="Replaces the list")] | None = None
    keywords: Keywords | None = None
    status: str = ""
    importance: Importance | None = None
    severity: Severity | None = None
    occurred_at: Day = ""
    properties: Properties = {}
    version: Version = ""
    path: str = ""
    expires: Day = ""
    project: str = ""


class LinkCards(Request, frozen=True):
    """A request to link or unlink two cards."""

    source: str
    target: str
    type: LinkType = "related"
    weight: Annotated[float, Meta(ge=0, le=1)] | None = None
    description: str = ""
    remove: bool = False


class Forget(Request, frozen=True):
    """A request to preview a card's deletion, or with `confirm` to carry it out."""

    title: Annotated[str, Meta(description="Title or path")]
    confirm: bool = False
    permanent: Annotated[bool, Meta(description="Erase, with no way back")] = False
    version: Version = ""


class Stats(Request, frozen=True):
    """A request for the counts of cards and their faults."""


class Counts(Request, frozen=True):
    """A request for the statistics without what needs tidying, which takes longer to find."""


class Write(Request, frozen=True):
    """A request to write a note at a path, in the indexed layout."""

    path: Annotated[str, Meta(description="domain/name.md")]
    text: str
    append: bool = False
    version: Version = ""


class Health(Request, frozen=True):
    """A request for the health report of a vault in the indexed layout."""


class Maintain(Request, frozen=True):
    """A request to rebuild the generated files, to lint, or to start a note from a template."""

    op: Literal["index", "lint", "new"]
    type: Annotated[str, Meta(description="For new: the template")] = ""
    title: Annotated[str, Meta(description="For new")] = ""


# The rest is for the person alone: no tool leads to it.


class ListHistory(Request, frozen=True):
    """A request for the recorded changes, newest first."""

    path: Annotated[str, Meta(description="Only the changes of this card")] = ""
    limit: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class ListInbox(Request, frozen=True):
    """A request for agents' changes that the person has not reviewed, newest first."""

    limit: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class Keep(Request, frozen=True):
    """A request to mark changes in the inbox as reviewed."""

    ids: tuple[int, ...] = ()
    all: bool = False


class ListActivity(Request, frozen=True):
    """A request for agents' reads, searches, refusals and context, newest first."""

    limit: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class ClearActivity(Request, frozen=True):
    """A request to delete the record that `ListActivity` lists."""


class ListConversations(Request, frozen=True):
    """A request for the kept conversations, the latest first."""

    project: str = ""
    limit: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class CountConversations(Request, frozen=True):
    """A request for how many conversations are kept, and for what is wrong with reading them."""


class ForgetConversations(Request, frozen=True):
    """A request to erase kept conversations: those with these ids, or all of one client."""

    ids: tuple[str, ...] = ()
    client: str = ""


class ListCards(Request, frozen=True):
    """A request for the cards, in the order of their paths."""

    folder: str = ""
    limit: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class ListRecent(Request, frozen=True):
    """A request for the cards that changed last."""

    folder: str = ""
    limit: Annotated[int, Meta(ge=1, le=2**31)] = 20


class ShowChange(Request, frozen=True):
    """A request for the files before and after one recorded change."""

    id: Offset


class Undo(Request, frozen=True):
    """A request to undo changes as one: by their ids, by client and time, or else the newest."""

    id: Offset | None = None
    ids: tuple[Offset, ...] = ()
    client: str = ""
    since: str = ""


class Restore(Request, frozen=True):
    """A request to bring a card back from the trash, or as it was before a change."""

    path: str
    before: Offset | None = None


class AllowSecret(Request, frozen=True):
    """A request to mark a note's present findings as no secret."""

    path: str


class ListApprovals(Request, frozen=True):
    """A request for the list of what agents wait for."""


class Decide(Request, frozen=True):
    """The person's answer to one waiting approval."""

    id: str
    allow: bool
    only_trash: Annotated[bool, Meta(description="Trash a card that an agent would erase")] = False


class Sync(Request, frozen=True):
    """A request to sync once, or to preview what a sync would push."""

    preview: Annotated[bool, Meta(description="Only show what would be pushed")] = False
    ask_again: bool = False


class ShowContext(Request, frozen=True):
    """A request for what an agent would be given, for a working directory and a message."""

    cwd: str = ""
    message: str = ""


class Import(Request, frozen=True):
    """A request to import memories from another tool."""

    source: str
    """An absolute path."""
    kind: str = ""
    again: bool = False
    """Also bring back the records whose cards have been deleted."""
    confirm: bool = False
    """Without it, the answer is a preview."""
    version: str = ""
    """From a preview. The import is refused if it would no longer be the one shown."""
