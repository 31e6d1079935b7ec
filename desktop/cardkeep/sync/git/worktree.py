"""What differs between the vault's files and its last commit, and committing a choice of it."""

import os
import posixpath
import re
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from cardkeep.sync.git.command import failure_of, terminated
from cardkeep.sync.git.failures import HookRefused, Unfinished, staged_file
from cardkeep.sync.git.filters import requiring
from cardkeep.sync.git.objects import PLAIN, Difference, Objects, TreeEntry
from cardkeep.sync.git.repository import Repository

_STATUS = ("--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
# The writer's temporary files, and Vim's swap files, which hold the text of any open note.
TRANSIENT = re.compile(r"(?:^|/)\.(?:cardkeep-[^/]*\.tmp|[^/]+\.(?:sw[a-p]|icloud))$")


@dataclass(frozen=True)
class Edited:
    """A file that is new, changed or gone since the last commit. `path` is vault-relative.

    A path that ends in a slash is another repository, whose files git does not see.
    """

    path: str
    committed: TreeEntry | None
    gone: bool = False


def edited_files(repository: Repository) -> list[Edited]:
    """The vault's files that differ from the last commit.

    Raises if the person has staged any of them, or has a conflict to resolve.
    """
    found = []
    for line in repository.git.run("status", *_STATUS, "--", repository.pathspec).fields:
        if line[0] == "u":
            raise Unfinished(
                "Git has an unresolved conflict in {path}. Resolve it.",
                path=repository.shown(line.split(" ", 10)[10]),
            )
        if line[0] == "1":
            _, states, _, mode, _, _, committed, _, path = line.split(" ", 8)
            if states[0] != "." or states[1] == "A":  # The second is `git add -N`.
                raise staged_file(repository.shown(path))
            name = path.removeprefix(repository.prefix)
            found.append(Edited(name, TreeEntry.of(mode, committed), states[1] == "D"))
        elif line[0] == "?":
            found.append(Edited(line[2:].removeprefix(repository.prefix), None))
    return [edited for edited in found if not TRANSIENT.search(edited.path)]


def ignored(repository: Repository, paths: Iterable[str]) -> set[str]:
    """Those of these paths that git's rules ignore, even if it has come to track them."""

    @cache
    def is_linked(folder: str) -> bool:
        above = posixpath.dirname(folder)
        return bool(folder) and (os.path.islink(repository.top / folder) or is_linked(above))

    # Git gives up at a path beyond a link. It takes no option for literal paths here, and a
    # leading colon would be special.
    if not (feed := terminated(f"./{p}" for p in paths if not is_linked(posixpath.dirname(p)))):
        return set()
    reply = repository.git.attempt("check-ignore", "--no-index", "-z", "--stdin", feed=feed)
    if reply.code > 1:
        raise failure_of("check-ignore", reply)
    return {path.removeprefix("./") for path in reply.fields}


def ignored_places(repository: Repository) -> list[str]:
    """The outermost ignored folder or file around each of the vault's files that stay for that."""
    options = ("--porcelain", *_STATUS[1:], "--ignored=matching")
    lines = repository.git.run("status", *options, "--", repository.pathspec).fields
    paths = set()
    for path in (line[3:].rstrip("/") for line in lines):
        while path and repository.in_vault(path):
            paths.add(path)
            path = posixpath.dirname(path)
    found = ignored(repository, paths)
    outermost = (path for path in found if posixpath.dirname(path) not in found)
    return [path.removeprefix(repository.prefix) for path in outermost]


def kept_local(repository: Repository, index: Path | None = None) -> set[str]:
    """The files marked skip-worktree, whose local text neither a pass nor `git add` takes.

    An ignored file gets that mark when another machine's file arrives at its path, because git
    ignores no file that it tracks.
    """
    lines = repository.git.run("ls-files", "-t", "-z", index=index).fields
    return {line[2:] for line in lines if line[0] == "S"}


class Stage:
    """The next commit, in a private index, so that the person's own index stays as it is."""

    def __init__(self, objects: Objects, commit: str) -> None:
        self.objects = objects
        self._repository = objects.repository
        self._index = objects.new_folder() / "index"
        # The copy knows which files are unchanged, so a hook's git need not read them all.
        with suppress(FileNotFoundError):
            shutil.copy2(self._repository.git_dir / "index", self._index)
        objects.git.run("read-tree", "--reset", commit or objects.empty_tree, index=self._index)

    def add(self, paths: Collection[str]) -> None:
        """Add files from the work tree. `git add` does the same, but is slow with many paths."""
        options = requiring(self._repository, paths)
        add = ("update-index", "--add", "--remove", "--replace", "-z", "--stdin")
        self.objects.git.run(*options, *add, feed=terminated(paths), index=self._index)

    def add_as(self, path: str, data: bytes, committed: TreeEntry | None) -> None:
        """Add a file as if it held `data`."""
        options = requiring(self._repository, [path])
        store = ("hash-object", "-w", "--stdin", f"--path={path}")
        stored = self.objects.git.run(*options, *store, feed=data).text
        self.set({path: TreeEntry(committed.mode if committed else PLAIN, stored)})

    def set(self, entries: dict[str, TreeEntry | None]) -> None:
        if entries:
            self.objects.edit(self._index, entries)

    def tree(self) -> str:
        return self.objects.tree_of(self._index)

    def run_hook(self) -> list[Difference]:
        """Run `pre-commit`, if there is one. Returns what it staged, which is taken out again."""
        git, objects = self.objects.git, self.objects
        hook = git.folder / git.run("rev-parse", "--git-path", "hooks/pre-commit").text
        if not (hook.is_file() and os.access(hook, os.X_OK)):
            return []
        before = self.tree()
        hooks_index = objects.new_folder() / "index"
        shutil.copy2(self._index, hooks_index)
        variables = {
            "GIT_INDEX_FILE": str(hooks_index),
            "GIT_EDITOR": ":",
            "CARDKEEP_HOOK": hook.as_posix(),
        }
        # `git hook run` needs git 2.36. An alias also starts it in git's shell and environment.
        reply = git.attempt(
            "-c", 'alias.run-hook=!"$CARDKEEP_HOOK" >&2', "run-hook", variables=variables
        )
        if reply.code:
            raise HookRefused(
                "Git's pre-commit hook refused the commit ({reason}).",
                reason=reply.reason or f"exit code {reply.code}",
            )
        return objects.differences(before, objects.tree_of(hooks_index))
