"""The repository around a vault, and whether it is in a state to be synced."""

import re
import threading
from dataclasses import dataclass, field
from pathlib import Path

from cardkeep.sync.git.command import Git, failure_of
from cardkeep.sync.git.failures import Detached, NoGit, NoRepository, Unfinished, no_identity

OLDEST_GIT = (2, 29)

_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick",
    "BISECT_LOG": "bisect",
}


@dataclass(frozen=True)
class Repository:
    """The git repository around a vault.

    Paths in this package are relative to the repository's top, and "" stands for no commit.
    """

    git: Git
    prefix: str
    """The vault's path with a closing slash, or "" if the vault is the top."""
    git_dir: Path
    common_dir: Path
    """Where the branches are. It differs from `git_dir` in a linked work tree."""
    _ancestry: dict[tuple[str, str], bool] = field(default_factory=dict, compare=False)

    @classmethod
    def around(cls, vault: Path, stop: threading.Event) -> "Repository":
        git = Git(vault, stop)
        version = tuple(map(int, re.findall(r"\d+", git.run("version").text)[:2]))
        if version < OLDEST_GIT:
            raise NoGit("Sync needs git {version} or newer.", version="{}.{}".format(*OLDEST_GIT))
        reply = git.attempt(
            "rev-parse",
            "--show-toplevel",
            "--absolute-git-dir",
            "--git-common-dir",
            "--show-prefix",
        )
        if "not a git repository" in reply.errors:
            raise NoRepository("The vault is not in a git repository. Run git init or git clone.")
        if reply.code:
            raise failure_of("rev-parse", reply)
        top, git_dir, common_dir, prefix = reply.text.split("\n")
        if prefix and git.attempt("check-ignore", "--quiet", ".").code == 0:
            raise NoRepository("The git repository around the vault ignores the vault's folder.")
        return cls(Git(Path(top), stop), prefix, Path(git_dir), vault / common_dir)

    @property
    def top(self) -> Path:
        return self.git.folder

    @property
    def own_dir(self) -> Path:
        """The folder where a sync run leaves records for the next one, in case it is killed."""
        return self.git_dir / "cardkeep"

    @property
    def pathspec(self) -> str:
        return f":(literal){self.prefix}" if self.prefix else "."

    def in_vault(self, path: str) -> str | None:
        return path[len(self.prefix) :] if path.startswith(self.prefix) else None

    def shown(self, path: str) -> str:
        """A path as messages give it: relative to the vault if it lies there."""
        return (self.in_vault(path) or path).encode(errors="replace").decode()

    def branch(self) -> str:
        """The branch's full name. Raises if there is none, or a git operation is unfinished."""
        for mark, work in _UNDER_WAY.items():
            if (self.git_dir / mark).exists():
                raise Unfinished(
                    "A git {work} is unfinished in this repository. Finish or abort it.", work=work
                )
        if not (branch := self.git.attempt("symbolic-ref", "--quiet", "HEAD").text):
            raise Detached("The repository is on no branch (detached HEAD). Switch to a branch.")
        return branch

    def commit_at(self, ref: str) -> str:
        return self.git.attempt("rev-parse", "--quiet", "--verify", f"{ref}^{{commit}}").text

    def setting(self, key: str, *options: str) -> str:
        return self.git.attempt("config", *options, "--get", key).text

    def author(self) -> str:
        """Whom a commit would name, as "Name <address>". Raises if git cannot make one."""
        replies = [self.git.attempt("var", f"GIT_{role}_IDENT") for role in ("AUTHOR", "COMMITTER")]
        if any(reply.code for reply in replies):
            raise no_identity()
        return replies[0].text.rpartition(">")[0] + ">"

    def contains(self, commit: str, earlier: str) -> bool:
        """Whether `earlier` is `commit` or one of its ancestors."""
        if not earlier or not commit or commit == earlier:
            return earlier in ("", commit)
        if (pair := (earlier, commit)) not in self._ancestry:
            self._ancestry[pair] = not self.git.attempt("merge-base", "--is-ancestor", *pair).code
        return self._ancestry[pair]

    def fork(self, one: str, other: str) -> str:
        """The merge base of two commits, or "" if they have none."""
        return self.git.attempt("merge-base", one, other).text if one and other else ""

    def forks(self, ours: str, theirs: str) -> list[str]:
        """The earlier commits of ours from which those that only `theirs` has set out."""
        listed = self.git.run("rev-list", "--boundary", *span(theirs, ours), "--").text.split()
        return [line[1:] for line in listed if line[0] == "-" and line[1:] != ours]

    def count(self, commit: str, without: str) -> int:
        """How many commits `commit` has that `without` lacks."""
        if commit in ("", without):
            return 0
        return int(self.git.run("rev-list", "--count", *span(commit, without), "--").text)


def span(commit: str, without: str) -> list[str]:
    return [commit, f"^{without}"] if without else [commit]
