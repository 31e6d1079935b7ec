"""What sync has to know about a vault's files: which are private, and how to read them."""

import errno
import os
import posixpath
import re
import stat

from cardkeep.core.open_vault import OpenVault
from cardkeep.core.travelling_guards import guards_marked_by
from cardkeep.errors import OutsideVault
from cardkeep.limits import MAX_FRONTMATTER_BYTES, MAX_NOTE_BYTES, MIB
from cardkeep.notes.names import original_of
from cardkeep.notes.text import version_of
from cardkeep.search.catalog import Entry
from cardkeep.vault import generated_files, layout
from cardkeep.vault.disk import read_settled
from cardkeep.vault.folder import is_offloaded

OBSIDIAN_TRASH = ".trash/"
MAX_SYNCED_BYTES = 100 * MIB
"""GitHub and the like refuse more, and one such commit would block every later push."""

COVERAGE = re.compile(
    f"{generated_files.COVERAGE_START}.*?{generated_files.COVERAGE_END}".encode(), re.S
)


def ordinary_entry(vault: OpenVault, path: str, data: bytes) -> Entry | None:
    """The catalog's entry, if it has read just these bytes as a sound note and no credential."""
    entry = vault.catalog.get(path)
    is_ordinary = entry and not (entry.problem or entry.credential)
    return entry if entry and is_ordinary and entry.version == version_of(data) else None


def is_credential(vault: OpenVault, path: str, data: bytes) -> bool:
    """Whether a file is a credential note, whatever its extension: a backup is as secret."""
    if guards_marked_by([path]):  # A marker's path may name a credentials folder.
        return False
    if ordinary_entry(vault, path, data):
        return vault.folder.in_credentials(path)
    head = data if len(data) <= MAX_NOTE_BYTES else data[:MAX_FRONTMATTER_BYTES]
    return vault.folder.note(head, path).is_credential


def names_credential(vault: OpenVault, path: str) -> bool:
    """Whether a path is a credential note's, as far as can be told without its bytes."""
    entry = vault.catalog.get(path)
    return entry.credential if entry else vault.folder.in_credentials(path)


def origins_of(vault: OpenVault, path: str) -> list[str]:
    """The paths that a conflict copy, a trashed note or an archived part has its text from."""
    original = original_of(path) or path
    paths = [original, original.removeprefix(f"{layout.TRASH}/")]
    if (entry := vault.catalog.get(original)) and entry.archive_of:
        memory = f"{posixpath.basename(entry.archive_of)}.md"
        paths += [posixpath.join(posixpath.dirname(part), memory) for part in paths]
    return [origin for origin in dict.fromkeys(paths) if origin != path]


def read_file(vault: OpenVault, path: str) -> bytes | None:
    """A file's bytes or a link's target. None if there is neither."""
    folder, _, name = path.rpartition("/")
    files = vault.folder
    files.identity()  # A vault that has gone away has not had its notes deleted.
    try:
        place = os.path.join(files.absolute(folder) if folder else files.root, name)
        status = os.lstat(place)
    except (FileNotFoundError, NotADirectoryError, OutsideVault):
        status = None
    if is_offloaded(status) if status else files.has_stand_in(path):
        raise OSError(errno.EAGAIN, "The file is only in the cloud")
    if not status:
        return None
    if stat.S_ISLNK(status.st_mode):
        return os.fsencode(os.readlink(place))
    if status.st_size > MAX_SYNCED_BYTES:
        raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))
    return read_settled(place) if stat.S_ISREG(status.st_mode) else None
