"""The tree of the next commit: what a scan clears, as git stores it and `pre-commit` leaves it."""

from contextlib import suppress

from cardkeep.notes.text import version_of
from cardkeep.sync.git.filters import smudged
from cardkeep.sync.git.objects import Edits, Objects
from cardkeep.sync.git.worktree import Edited, Stage
from cardkeep.sync.outgoing import Outgoing
from cardkeep.sync.rules import read_file


class Staging:
    """The edits of one scan, staged on top of the commit `head`."""

    def __init__(self, objects: Objects, head: str, outgoing: Outgoing) -> None:
        self._objects, self._head, self._outgoing = objects, head, outgoing
        self._prefix = prefix = objects.repository.prefix
        self._stage: Stage | None = None
        self.is_settled = True
        """False if a file changed between the scan and git's reading it. It is then left out."""
        judged: dict[Edited, str] = {}
        abridged: dict[Edited, bytes] = {}
        gone: list[str] = []
        for edited, data in outgoing.files():
            if data is None:
                gone.append(prefix + edited.path)
            elif edited.path in outgoing.abridged:
                abridged[edited] = data
            else:
                judged[edited] = version_of(data)
        if not (judged or abridged or gone):
            return
        self._stage = stage = Stage(objects, head)
        stage.set(dict.fromkeys(gone))
        stage.add([prefix + edited.path for edited in judged])
        for edited, data in abridged.items():
            stage.add_as(prefix + edited.path, data, edited.committed)
        changed = [edited for edited, version in judged.items() if self._now(edited) != version]
        stage.set({prefix + edited.path: edited.committed for edited in changed})
        self.is_settled = not changed

    def tree(self) -> str:
        """The tree to commit, once `pre-commit` has agreed. Empty if there is nothing to commit."""
        if not (stage := self._stage):
            return ""
        objects, tree = self._objects, stage.tree()
        if not (staged := {d.path: d.old for d in objects.differences(self._head, tree)}):
            return ""
        # What the hook stages is screened like any edit, since `git add .` is common there.
        in_vault = objects.repository.in_vault
        if hooked := {name: d.new for d in stage.run_hook() if (name := in_vault(d.path))}:
            self._take(stage, staged, hooked)
            return stage.tree()
        return tree

    def _take(self, stage: Stage, staged: Edits, hooked: Edits) -> None:
        """Stage those of the hook's files that may go. `staged` has the committed entries."""
        objects, outgoing, prefix = self._objects, self._outgoing, self._prefix
        edits = []
        for name, entry in hooked.items():
            path = prefix + name
            old = staged[path] if path in staged else objects.entry_at(self._head, path)
            if entry == old:
                stage.set({path: old})
            elif outgoing.is_undecided(name) and (entry is None or entry.is_file):
                edits.append(Edited(name, old, entry is None))

        def read(name: str) -> bytes | None:
            entry = hooked[name]
            return smudged(objects, prefix + name, entry) if entry else None

        cleared = [edited.path for edited, _ in outgoing.screened(edits, read)]
        stage.set({prefix + n: hooked[n] for n in cleared if n not in outgoing.abridged})

    def _now(self, edited: Edited) -> str:
        with suppress(OSError):
            if (data := read_file(self._outgoing.vault, edited.path)) is not None:
                return version_of(data)
        return ""
