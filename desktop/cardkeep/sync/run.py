"""One sync run: commit, fetch, merge, push."""

import os
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import msgspec

from cardkeep.core.access import Access
from cardkeep.core.actor import Actor
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.travelling_guards import MARKERS, guards_marked_by
from cardkeep.notes.names import original_of
from cardkeep.sync import incoming
from cardkeep.sync.consent import give_consent, require_consent
from cardkeep.sync.deletions import Deletions, HeldPull
from cardkeep.sync.git import advancing
from cardkeep.sync.git.advancing import Advance
from cardkeep.sync.git.failures import Rejected, branch_switched
from cardkeep.sync.git.filters import naming_failed_filters
from cardkeep.sync.git.locks import exclusive_run, require_free
from cardkeep.sync.git.merging import merge
from cardkeep.sync.git.objects import Objects
from cardkeep.sync.git.outside_files import OutsideChanges
from cardkeep.sync.git.remote import Remote
from cardkeep.sync.git.repository import Repository
from cardkeep.sync.git.worktree import kept_local
from cardkeep.sync.holds import SecretCheck
from cardkeep.sync.merge_rules import MergeRules
from cardkeep.sync.outgoing import Outgoing
from cardkeep.sync.privacy import Uncovered
from cardkeep.sync.results import SyncResult
from cardkeep.sync.returns import ask_about_returns
from cardkeep.sync.staging import Staging
from cardkeep.sync.subjects import merge_subject, subject_of
from cardkeep.sync.unsent import Unsent, tracked_credentials
from cardkeep.system.home import private_folder
from cardkeep.system.state_file import StateFile

SYNC = Actor("sync", is_person=True)

_ROUNDS = 5
_SCANS = 3
_INDEXING_SECONDS = 2.0


class SyncCheckpoint(msgspec.Struct, frozen=True):
    """What is stored after each commit, for the next one."""

    change: int = 0
    """The newest entry of the history that the commit included."""
    credentials: frozenset[str] = frozenset()
    """Hashes of the credential notes, and of the generated files' lines, that stay for good."""
    quotes: frozenset[str] = frozenset()
    """Hashes of the generated files' lines that wait for their note."""

    @classmethod
    def of(cls, vault: OpenVault) -> "SyncCheckpoint":
        return cls._file(vault).load() or cls()

    def save(self, vault: OpenVault) -> None:
        self._file(vault).save(self)

    @classmethod
    def _file(cls, vault: OpenVault) -> StateFile["SyncCheckpoint"]:
        return StateFile(vault.data / "sync-ledger.json", cls)


@contextmanager
def opened(vault: OpenVault, stop: threading.Event, purpose: str) -> Iterator[Objects]:
    """The vault's repository, with a scratch folder that is outside the vault and left empty."""
    vault.folder.identity()
    repository = Repository.around(vault.folder.root, stop)
    scratch = vault.data / f"sync-{purpose}"
    try:
        with naming_failed_filters():
            yield Objects(repository, private_folder(scratch))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


class SyncRun:
    """One sync of a vault with its remote. It fills in `result` as it goes."""

    def __init__(self, vault: OpenVault, objects: Objects, result: SyncResult) -> None:
        self._vault = vault
        self._objects = objects
        self._result = result
        self._repository = objects.repository
        self._rules = MergeRules(vault, objects)
        self._branch = self._repository.branch()

    def run(self, *, push: bool, by_request: bool) -> None:
        with exclusive_run(self._repository):
            require_free(self._repository, "index")
            incoming.last_change(self._vault)  # Recovers a change that a kill interrupted.
            if advancing.resume(self._objects, self._branch, self._was_brought):
                incoming.rebuild(self._access())
            remote = Remote.of(self._repository, self._branch)
            if not by_request:
                require_consent(self._vault.store, remote)
            give_consent(self._vault.store, remote)
            self._check = SecretCheck(self._vault, remote.url, self._objects.git.stop)
            self._uncovered = Uncovered(self._vault, self._repository, self._check)
            try:
                if push:
                    self._vault.guards.write_markers()
                    self._commit()
                self._exchange(remote, push)
                self._vault.guards.ask_when_indexed(_INDEXING_SECONDS)
                lifted = self._vault.guards.lifted_elsewhere()
                self._result.lifted_guards = sorted({guard.folder for guard in lifted})
            finally:
                self._take_stock(remote)

    def _exchange(self, remote: Remote, push: bool) -> None:
        for _ in range(_ROUNDS):
            theirs = remote.fetch()
            remote.check_not_rewritten(ours := self._head(), theirs)
            if not self._repository.contains(ours, theirs):
                self._take_guards(ours, theirs)
                self._merge(self._commit(), theirs)
                if self._result.would_delete:
                    return
                ours = self._commit()
            HeldPull().save(self._vault)
            if not push:
                return
            if ours != theirs:
                ours = self._with_guards(ours, theirs)
            Unsent(self._vault, self._objects, self._check, ours, theirs).require_clear()
            if ours == theirs:
                return
            if remote.push(ours):
                self._result.sent = self._repository.count(ours, theirs)
                return
        raise Rejected("The remote changed during every push. The next sync tries again.")

    def _head(self) -> str:
        if self._repository.branch() != self._branch:
            raise branch_switched()
        return self._repository.commit_at(self._branch)

    def _take_guards(self, ours: str, theirs: str) -> None:
        """Put new guards into force before the merge, which may wait or fail."""
        if guards := guards_marked_by(self._added(ours, theirs)):
            new = self._added(self._repository.fork(ours, theirs), theirs)
            self._vault.guards.tighten(guards & guards_marked_by(new))

    def _with_guards(self, ours: str, theirs: str) -> str:
        """The commit to push, which has a marker for each guarded folder that it adds notes to."""
        guards = self._vault.guards
        held = guards.held_around(self._added(theirs, ours), self._objects.git.stop)
        return self._commit() if guards.write_markers(held) else ours

    def _added(self, old: str, new: str) -> Iterator[str]:
        added = (d.path for d in self._objects.differences(old, new) if not d.old)
        return filter(None, map(self._repository.in_vault, added))

    def _commit(self) -> str:
        """Commit what may leave the machine, and return the branch's commit."""
        vault, objects = self._vault, self._objects
        head, checkpoint = self._head(), SyncCheckpoint.of(vault)
        # Scan again if a write landed meanwhile. That keeps a change of several files in one
        # commit, without holding up the writer.
        for _ in range(_SCANS):
            change = incoming.last_change(vault)
            vault.indexer.wait_until_current(_INDEXING_SECONDS)
            self._uncovered.catch_up(checkpoint.change)
            outgoing = Outgoing(
                vault,
                objects,
                self._check,
                self._uncovered,
                checkpoint.credentials,
                checkpoint.quotes,
            )
            staging = Staging(objects, head, outgoing)
            if outgoing.stale_indexes:
                incoming.rebuild(self._access())
            if incoming.last_change(vault) == change and staging.is_settled:
                break
        tree = staging.tree()
        self._uncovered.save()
        self._check.ask(outgoing.held)
        self._report(outgoing)
        if differences := objects.differences(head, tree) if tree else []:
            paths = {self._repository.shown(difference.path) for difference in differences}
            subject = subject_of(vault, checkpoint.change, paths)
            advance = Advance(self._branch, head, objects.commit(tree, [head], subject))
            advancing.complete(objects, advance)
            head = advance.new
        if (latest := SyncCheckpoint(change, outgoing.credentials, outgoing.quotes)) != checkpoint:
            latest.save(vault)
        return head

    def _report(self, outgoing: Outgoing) -> None:
        result = self._result
        result.held = printable(held.path for held in outgoing.held if not held.place)
        result.uncovered = printable({held.place for held in outgoing.held if held.place})
        result.ignored = printable(outgoing.ignored)
        result.repositories = printable(outgoing.repositories)
        result.kept_back = printable(outgoing.kept_back)
        result.too_large = printable(outgoing.too_large)
        result.unreadable = printable(outgoing.unreadable)

    def _merge(self, ours: str, theirs: str) -> None:
        vault, objects = self._vault, self._objects
        merged = merge(objects, self._rules, ours, theirs, merge_subject(vault))
        deletions, held = Deletions(vault, objects, ours, merged.commit), HeldPull.of(vault)
        if many := deletions.to_ask_about(held):
            HeldPull(many).ask(vault)
            self._result.would_delete = list(many)
            return
        if held.answer == "keep":
            merged = replace(merged, commit=deletions.reverted(held.notes))
        OutsideChanges(objects, ours, merged.commit).check()
        files = incoming.Incoming(vault, objects, self._rules, ours, merged)
        require_free(self._repository, "index", "HEAD", self._branch)
        advance = Advance(
            self._branch,
            ours,
            merged.commit,
            merge=True,
            awaits=incoming.mark(vault),
            ignored=files.ignored,
        )
        self._uncovered.expect(objects.differences(ours, merged.commit))
        advancing.announce(objects, advance)
        edits = incoming.bring(self._access(), files)
        advancing.complete(objects, advance)
        notes = [edit for edit in edits if not edit.derived]
        self._result.returned += ask_about_returns(vault, objects, ours, theirs, notes)
        # Generated files that arrive alone are taken as they are. Machines count their own
        # credential notes in them, and would otherwise correct each other for ever.
        if notes or merged.commit != theirs:
            incoming.rebuild(self._access())
        self._result.received += dict.fromkeys(edit.path for edit in notes)
        self._result.conflicts += [
            s.path for s in notes if s.before is None and original_of(s.path)
        ]

    def _take_stock(self, remote: Remote) -> None:
        ours, theirs = self._repository.commit_at(self._branch), remote.last_known()
        self._result.ahead = self._repository.count(ours, theirs)
        self._result.behind = self._repository.count(theirs, ours)
        tracked = tracked_credentials(self._vault, self._objects, ours)
        self._result.tracked_credentials = printable(tracked)
        marked = filter(None, map(self._repository.in_vault, kept_local(self._repository)))
        present = (path for path in marked if os.path.lexists(self._vault.folder.root / path))
        self._result.ignored = printable({*self._result.ignored, *present})
        if self._vault.folder.holds(MARKERS):
            markers = f":(literal){self._repository.prefix}{MARKERS}"
            options = ("-z", "--others", "--ignored", "--exclude-standard")
            ignored = self._objects.git.run("ls-files", *options, "--", markers).fields
            names = map(self._repository.shown, ignored)
            self._result.ignored_markers = sorted(g.marker for g in guards_marked_by(names))

    def _was_brought(self, name: str) -> bool:
        return incoming.was_brought(self._vault, name)

    def _access(self) -> Access:
        return Access(self._vault, SYNC)


def printable(paths: Iterable[str]) -> list[str]:
    return sorted(path.encode(errors="replace").decode() for path in paths)
