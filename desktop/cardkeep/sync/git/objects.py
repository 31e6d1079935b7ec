"""Reading and making blobs, trees and commits, away from the person's index and files."""

import io
import platform
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from pathlib import Path

from cardkeep.limits import MIB
from cardkeep.sync.git.command import failure_of, terminated
from cardkeep.sync.git.failures import no_identity
from cardkeep.sync.git.repository import Repository, span

PLAIN, EXECUTABLE, SUBMODULE = "100644", "100755", "160000"

_BATCH_BYTES = 32 * MIB
_RAW = ("--raw", "-r", "-z", "--no-renames", "--no-abbrev")
_NO_IDENTITY = re.compile("tell me who you are|empty ident|auto-detect")


@dataclass(frozen=True)
class TreeEntry:
    """A tree's entry for one path: its file mode and object id."""

    mode: str
    id: str

    @classmethod
    def of(cls, mode: str, id: str) -> "TreeEntry | None":
        return cls(mode, id) if int(mode) else None

    @property
    def is_file(self) -> bool:
        return self.mode in (PLAIN, EXECUTABLE)


@dataclass(frozen=True)
class Difference:
    """A path whose entry differs between two trees. None stands for no file."""

    path: str
    old: TreeEntry | None
    new: TreeEntry | None


Edits = Mapping[str, TreeEntry | None]


class Objects:
    """A repository's object database. `scratch` is a private folder that the caller empties."""

    def __init__(self, repository: Repository, scratch: Path) -> None:
        self.repository = repository
        self.git = repository.git
        self._scratch = scratch

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    @cached_property
    def empty_tree(self) -> str:
        return self.git.run("hash-object", "-t", "tree", "--stdin").text

    def differences(self, old: str, new: str) -> list[Difference]:
        trees = (old or self.empty_tree, new or self.empty_tree)
        return _parsed(self.git.run("diff-tree", *_RAW, *trees, "--").fields)

    def staged(self, commit: str) -> list[Difference]:
        tree = commit or self.empty_tree
        return _parsed(self.git.run("diff-index", "--cached", *_RAW, tree, "--").fields)

    def introduced(self, commit: str, without: str) -> list[Difference]:
        """What each commit changes that pushing `commit` would send, the oldest first.

        For a merge, those are the files that differ from all its parents.
        """
        if self.repository.contains(without, commit):
            return []
        order = ("--reverse", "--topo-order")
        commits = self.git.run("rev-list", *order, *span(commit, without), "--").out
        options = ("--stdin", "--root", "-c", "--no-commit-id", *_RAW)
        return list(
            dict.fromkeys(_parsed(self.git.run("diff-tree", *options, feed=commits).fields))
        )

    def messages(self, commit: str, without: str) -> list[tuple[str, str]]:
        """The short id and the message of each such commit, without this machine's name."""
        if self.repository.contains(without, commit):
            return []
        options = ("-z", "--format=%h %B", "--no-show-signature")
        log = self.git.run("log", *options, *span(commit, without), "--").fields
        entries = (entry.partition(" ") for entry in log)
        return [(id_, text.removesuffix(_device_trailer())) for id_, _, text in entries]

    def entry_at(self, commit: str, path: str) -> TreeEntry | None:
        if not commit:
            return None
        for line in self.git.run("ls-tree", "-z", commit, "--", f":(literal){path}").fields:
            mode, kind, id_ = line.partition("\t")[0].split()
            if kind != "tree":
                return TreeEntry(mode, id_)
        return None

    def paths(self, commit: str) -> list[str]:
        return self.git.run("ls-tree", "-r", "-z", "--name-only", commit or self.empty_tree).fields

    def read(self, items: Iterable[TreeEntry | None]) -> dict[TreeEntry | None, bytes]:
        """The bytes of those items that are files, as git stores them."""
        files = list({item for item in items if item and item.is_file})
        return dict(zip(files, self._blobs(files), strict=True))

    def each_blob(self, items: list[TreeEntry]) -> Iterator[bytes]:
        """The bytes of each file or link in turn, with only a few of them in memory at a time."""
        if not items:
            return
        sizes = self.git.run(
            "cat-file", "--batch-check=%(objectsize)", feed=_ids(items)
        ).out.split()
        totals = zip(items, accumulate(map(int, sizes)), strict=True)
        for _, batch in groupby(totals, key=lambda pair: pair[1] // _BATCH_BYTES):
            yield from self._blobs([item for item, _ in batch])

    def _blobs(self, items: list[TreeEntry]) -> Iterator[bytes]:
        if items:
            stream = io.BytesIO(self.git.run("cat-file", "--batch", feed=_ids(items)).out)
            for _ in items:
                yield stream.read(int(stream.readline().split()[2]))
                stream.readline()

    def index_of(self, commit: str) -> Path:
        """A new private index file that holds the commit's tree."""
        index = self.new_folder() / "index"
        self.git.run("read-tree", commit or "--empty", index=index)
        return index

    def edit(self, index: Path, edits: Edits) -> None:
        gone = TreeEntry("0", "0" * len(self.empty_tree))
        items = ((path, item or gone) for path, item in edits.items())
        lines = (f"{item.mode} {item.id}\t{path}" for path, item in items)
        self.git.run("update-index", "-z", "--index-info", feed=terminated(lines), index=index)

    def tree_of(self, index: Path) -> str:
        return self.git.run("write-tree", index=index).text

    def commit(self, tree: str, parents: list[str], subject: str) -> str:
        options = [part for parent in parents if parent for part in ("-p", parent)]
        if self.repository.setting("commit.gpgSign", "--bool") == "true":
            options.append("-S")
        message = subject + _device_trailer()
        reply = self.git.attempt("commit-tree", *options, tree, feed=message.encode())
        if reply.code and _NO_IDENTITY.search(reply.errors):
            raise no_identity()
        if reply.code:
            raise failure_of("commit-tree", reply)
        return reply.text

    def device_of(self, commit: str, path: str) -> str:
        """The device that last changed a file; for a commit made by hand, its author."""
        shape = "--format=%(trailers:key=Device,valueonly)%an"
        last = self.git.run(
            "log", "-1", "--no-show-signature", shape, commit, "--", f":(literal){path}"
        )
        return last.text.partition("\n")[0]


def this_device() -> str:
    """The name that commits and conflict copies give this machine."""
    return platform.node().partition(".")[0]


def _device_trailer() -> str:
    return f"\n\nDevice: {this_device()}\n"


def _ids(items: list[TreeEntry]) -> bytes:
    return "".join(f"{item.id}\n" for item in items).encode()


def _parsed(fields: list[str]) -> list[Difference]:
    """Git's raw differences. A merge has an old side for each parent, of which the first counts."""
    found = []
    for facts, path in zip(fields[::2], fields[1::2], strict=True):
        *sides, _ = facts.lstrip(":").split()
        modes, ids = sides[: len(sides) // 2], sides[len(sides) // 2 :]
        found.append(Difference(path, *(TreeEntry.of(modes[i], ids[i]) for i in (0, -1))))
    return found
