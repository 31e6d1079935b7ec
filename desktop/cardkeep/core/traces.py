"""What is remembered of a guarded folder, so that it can be recognised under another name."""

import stat
from collections.abc import Iterator

import msgspec

from cardkeep.errors import CardkeepError
from cardkeep.notes.names import fold, has_md
from cardkeep.notes.text import version_of
from cardkeep.vault.folder import Folder

Contents = dict[str, tuple[str, str]]
"""The `name_hash` and the fingerprint of each file in a folder, by its path."""
_EMPTY = version_of(b"")


class Trace(msgspec.Struct, omit_defaults=True):
    """One guarded folder. Its files' names and contents are kept only as hashes."""

    key: str
    """The setting that guards it, or would under a new name."""
    folder: str
    inode: int = 0
    files: dict[str, str] = {}
    """The fingerprint of each file, by its `name_hash`."""
    left: dict[str, float] = {}
    """When each of those files went that has gone lately."""
    strays: set[str] = set()
    """The fingerprints of files that did not come along at a rename, and may yet turn up."""
    former: list[str] = []
    """Its earlier names, under which its cards lie in the trash."""
    successor: str = ""
    """Its new name, once that is known."""
    lost_at: float = 0.0
    answered: bool = False
    """Whether the person has answered a question since it was lost."""

    def see(self, path: str, content: str | None, now: float) -> None:
        """Record the fingerprint of a file in the folder, or with None that it has gone."""
        name = name_hash(path, self.folder)
        if content is not None:
            self.files[name] = content
            self.left.pop(name, None)
            self.strays.discard(content)
        elif name in self.files:
            self.left.setdefault(name, now)


class Likeness(msgspec.Struct):
    """How much of a guarded folder another folder holds."""

    named: set[str] = msgspec.field(default_factory=set)
    """The `name_hash` of each file that both have, whatever it holds."""
    same: set[str] = msgspec.field(default_factory=set)
    """Those among them with the same content."""
    renamed: int = 0
    """How many files have the content of one that has gone, under another name."""
    strays: int = 0


def name_hash(path: str, folder: str) -> str:
    """The hash of a file's path as seen from a folder that holds it."""
    below = path.split("/", folder.count("/") + 1)[-1]
    return version_of(fold(below).encode(errors="replace"))


def fingerprint(folder: Folder, path: str) -> str | None:
    """A note's version, or an attachment's size. It is "" if that tells nothing, None if gone."""
    status = folder.status(path)
    if not status or stat.S_ISDIR(status.st_mode):
        return None
    if not has_md(path):
        return str(status.st_size or "")
    try:
        return telling(version_of(folder.read(path).data))
    except CardkeepError:
        return ""


def telling(version: str) -> str:
    """A note's version as a fingerprint. All empty notes are alike."""
    return "" if version == _EMPTY else version


def folders_above(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def likeness(trace: Trace, gone: set[str], folder: str, contents: Contents) -> Likeness:
    """Compare a folder with a trace. `gone` has the fingerprints of the files that have left it."""
    like = Likeness()
    for path, (name, content) in contents.items():
        if name in trace.files:
            like.named.add(name)
            if content and trace.files[name] == content:
                like.same.add(name)
        elif content and has_md(path) and path.rpartition("/")[0] == folder:
            like.renamed += content in gone
            like.strays += content in trace.strays
    return like


def is_sure(trace: Trace, like: Likeness, *, has_inode: bool) -> bool:
    """Whether a folder is the traced one. An inode alone is not enough, as they are used again."""
    if has_inode:
        return 2 * (len(like.named) + like.renamed) > len(trace.files)
    most = 2 * len(like.named) > len(trace.files)
    emptied = len(trace.left) == len(trace.files) and len(like.same) > 1
    return most and bool(like.same) and bool(trace.lost_at or emptied)


def is_likely(trace: Trace, like: Likeness) -> bool:
    """Whether a folder holds more of the traced one than a single note that was moved out."""
    if trace.lost_at:
        return bool(like.named or like.renamed or like.strays)
    moved = like.renamed + sum(name in trace.left for name in like.named)
    copied = any(name not in trace.left for name in like.same)
    return copied or bool(like.strays) or moved > 1
