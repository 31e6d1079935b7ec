"""Judging whether a new folder is a guarded one under another name, or holds its notes."""

from typing import TYPE_CHECKING

import msgspec

from cardkeep.core.guard_state import GuardState, Hold
from cardkeep.core.new_folders import NewFolders
from cardkeep.core.traces import Likeness, Trace, is_likely, is_sure, likeness
from cardkeep.core.vault_settings import HIDDEN
from cardkeep.vault.folder import is_under
from cardkeep.vault.layout import ASSETS, TRASH

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault


class Recogniser:
    """The comparer of fresh folders with traces. It keeps each result until told of a change."""

    def __init__(self, vault: "OpenVault", state: GuardState, new: NewFolders) -> None:
        self.vault, self.state, self.new = vault, state, new
        self._likenesses: dict[tuple[str, str], dict[str, Likeness]] = {}
        """By a trace's key and folder, and then by fresh folder."""

    def forget_all(self) -> None:
        self._likenesses.clear()

    def forget_trace(self, trace: Trace) -> None:
        self._likenesses.pop((trace.key, trace.folder), None)

    def forget_folders(self, folders: set[str]) -> None:
        for known in self._likenesses.values():
            for folder in folders:
                known.pop(folder, None)

    def compare(self, trace: Trace) -> "TraceMatches":
        contents, fresh = self.new.contents, self.state.folders.fresh
        known = self._likenesses.get((trace.key, trace.folder), {})
        own = tuple(f"{TRASH}/{name}" for name in (trace.folder, *trace.former))
        own += (trace.folder,)
        others = [f for f in contents if f in known or not is_under(f, own)]
        if unknown := [folder for folder in others if folder not in known]:
            gone = {trace.files[name] for name in (trace.files if trace.lost_at else trace.left)}
            known |= {f: likeness(trace, gone, f, contents[f]) for f in unknown}
        found = self._likenesses[trace.key, trace.folder] = {f: known[f] for f in others}
        same_inode = {f for f in found if trace.inode and fresh[f].inode == trace.inode}
        return TraceMatches(self, trace, found, same_inode)


class TraceMatches(msgspec.Struct, frozen=True):
    """How much of one traced folder each fresh folder holds, and what follows from that."""

    by: Recogniser
    trace: Trace
    likenesses: dict[str, Likeness]
    same_inode: set[str]

    def new_name(self) -> str:
        """The folder that surely is the traced one; "" if none is, or the person has let it go."""
        trace, found, inodes = self.trace, self.likenesses, self.same_inode
        sure = [f for f, like in found.items() if is_sure(trace, like, has_inode=f in inodes)]
        best = max(sure, key=lambda f: (len(found[f].same), f in inodes, -len(f), f), default="")
        return best if best and trace.key not in self.by.state.folders.fresh[best].cleared else ""

    def holds(self, now: float) -> list[Hold]:
        """A hold on each folder that may be the traced one, or may hold its notes."""
        trace, holds = self.trace, []
        for folder, like in self.likenesses.items():
            fresh = self.by.state.folders.fresh[folder]
            if trace.key in fresh.cleared:
                continue
            settled = fresh.is_settled(now)
            # A deleted folder's number goes to one that is made later.
            in_time = not trace.lost_at or fresh.came_before(trace.lost_at)
            has_inode = folder in self.same_inode and in_time and not fresh.returned
            # A card that is restored from the trash goes back to the folder's old name.
            restored = folder in trace.former and self.by.new.has_had(f"{TRASH}/{folder}")
            if has_inode or restored or self._may_be_lost_one(folder) or is_likely(trace, like):
                holds.append(Hold(trace.key, folder, trace.folder, settled or bool(trace.lost_at)))
            elif (like.named or like.renamed) and not settled:
                holds.append(Hold(trace.key, folder, trace.folder, asks=False))
        return holds

    def _may_be_lost_one(self, folder: str) -> bool:
        """Whether a folder has appeared since a hidden one went without a trace."""
        trace, state, vault = self.trace, self.by.state, self.by.vault
        if trace.key != HIDDEN or not trace.lost_at:
            return False
        if trace.answered:
            return any((hold.folder, hold.origin) == (folder, trace.folder) for hold in state.holds)
        fresh = state.folders.fresh[folder]
        return (
            fresh.came_after(trace.lost_at)
            and not fresh.returned
            and trace.folder in vault.settings().hidden_folders
            and not vault.indexer.layout.is_for_memories(folder)
            and not is_under(folder, (ASSETS, TRASH))
        )
