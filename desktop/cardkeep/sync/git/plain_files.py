"""Files as they stand in a work tree, before git's filters and line-end rules."""

import posixpath
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path, PurePosixPath

from cardkeep.sync.git.command import terminated
from cardkeep.sync.git.filters import requiring
from cardkeep.sync.git.objects import Objects

_ATTRIBUTES = ".gitattributes"


class PlainFiles:
    """The files of one commit, each checked out when it is first asked for."""

    def __init__(self, objects: Objects, commit: str) -> None:
        self.commit = commit
        self._objects = objects
        self._read: dict[str, bytes] = {}

    def __getitem__(self, path: str) -> bytes:
        return self.read([path])[path]

    def read(self, paths: Collection[str]) -> dict[str, bytes]:
        if missing := [path for path in paths if path not in self._read]:
            folder = check_out(self._objects, self.commit, missing)
            self._read |= {path: (folder / path).read_bytes() for path in missing}
        return {path: self._read[path] for path in paths}


def check_out(objects: Objects, commit: str, paths: Collection[str]) -> Path:
    """A new folder with these files as git would write them: line ends, filters and all."""
    folder = objects.new_folder()
    if paths:
        index, feed = _index_for(objects, commit, paths), terminated(paths)
        objects.git.run("checkout-index", "-z", "--stdin", feed=feed, index=index, tree=folder)
    return folder


def check_in(objects: Objects, tree: str, files: Mapping[str, bytes]) -> dict[str, str]:
    """Store files as git would in a work tree that holds `tree`. Returns their object ids."""
    if not files:
        return {}
    folder, index = objects.new_folder(), _index_for(objects, tree, files)
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    add = (*requiring(objects.repository, files), "update-index", "--add", "-z", "--stdin")
    objects.git.run(*add, feed=terminated(files), index=index, tree=folder)
    listed = objects.git.run("ls-files", "--stage", "-z", index=index).fields
    entries = (line.split("\t", 1) for line in listed)
    return {path: facts.split()[1] for facts, path in entries if path in files}


def _index_for(objects: Objects, tree: str, paths: Iterable[str]) -> Path:
    """A private index of the tree, with those attributes of the paths that are not committed."""
    git, index, paths = objects.git, objects.index_of(tree), set(paths)
    folders = {folder for path in paths for folder in PurePosixPath(path).parents}
    places = {posixpath.normpath(folder / _ATTRIBUTES) for folder in folders} - paths
    if present := [f":(literal){place}" for place in places if (git.folder / place).is_file()]:
        changed = git.run("ls-files", "-z", "--modified", "--others", "--", *present).out
        git.run("update-index", "--add", "--replace", "-z", "--stdin", feed=changed, index=index)
    return index
