"""Marking cards as replaced by another from the window, and making them current again."""

from cardkeep.core.access import Access
from cardkeep.core.changes import writing
from cardkeep.core.edits import write_card
from cardkeep.core.landing import Landing
from cardkeep.core.superseding import Replacing, reviving_properties
from cardkeep.errors import Invalid
from cardkeep.notes.edit import with_properties

REPLACE, REVIVE = "replace", "revive"
"""The actions in the history."""


@writing
def mark_replaced(access: Access, paths: list[str], successor: str) -> None:
    """Do what a save to `successor` with `replaces` does, without adding any text."""
    old = access.load_to_change(successor)
    replacing = Replacing(access, paths, Landing(old.path, old.title))
    if not replacing.at_once:
        raise Invalid("A card cannot replace itself. Choose another one.")
    changes = reviving_properties(access, old) | replacing.inherited(old)
    new = with_properties(old, changes) if changes else old
    widens = replacing.widens(old)
    write_card(access, old, new, action=REPLACE, widens=widens, others=replacing.at_once)


@writing
def make_current(access: Access, path: str) -> None:
    """Take from a card the marks by which it is superseded or has expired."""
    old = access.load_to_change(path)
    if changes := reviving_properties(access, old):
        write_card(access, old, with_properties(old, changes), action=REVIVE)
