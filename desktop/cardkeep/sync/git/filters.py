"""Git's clean and smudge filters, such as git-crypt and Git LFS."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cardkeep.sync.git.command import terminated
from cardkeep.sync.git.failures import FilterFailed, SyncFailure
from cardkeep.sync.git.objects import SUBMODULE, Objects, TreeEntry
from cardkeep.sync.git.repository import Repository

LFS = "lfs"
GIT_CRYPT = "git-crypt"

_FAILED = re.compile(
    "external filter|(clean|smudge) filter|initialization for subprocess|filter-process"
)
# How the output of git-crypt, OpenSSL (raw and in Base64), age, GnuPG and Ansible Vault starts.
_CIPHERTEXT = (
    b"\0GITCRYPT\0",
    b"Salted__",
    b"U2FsdGVk",
    b"age-encryption.org/",
    b"-----BEGIN AGE ENCRYPTED FILE-----",
    b"-----BEGIN PGP MESSAGE-----",
    b"$ANSIBLE_VAULT;",
)


def filters_of(repository: Repository, paths: Iterable[str]) -> dict[str, str]:
    """The name of the filter for each of these paths that has one."""
    if not (feed := terminated(paths)):
        return {}
    fields = repository.git.run("check-attr", "-z", "--stdin", "filter", feed=feed).fields
    named = zip(fields[::3], fields[2::3], strict=True)
    return {path: name for path, name in named if name not in ("unspecified", "unset", "set")}


def requiring(repository: Repository, paths: Iterable[str]) -> list[str]:
    """The options that make git fail if a filter of these paths does. Raises if one is missing.

    By default, git stores the file as it is in both cases.
    """
    options = []
    for name, path in {name: path for path, name in filters_of(repository, paths).items()}.items():
        if repository.setting(f"filter.{name}.clean") or repository.setting(
            f"filter.{name}.process"
        ):
            options += ["-c", f"filter.{name}.required=true"]
        elif not repository.setting(f"filter.{name}.smudge"):
            raise FilterFailed(
                "{path} must pass through git's filter {name}, which is not set up in this clone. "
                "Set it up, as git-crypt unlock or git lfs install does.",
                path=repository.shown(path),
                name=name,
            )
    return options


@contextmanager
def naming_failed_filters() -> Iterator[None]:
    """Tell a filter's failure from git's others. Most commands that touch files run filters."""
    try:
        yield
    except SyncFailure as failure:
        reason = str(failure.message.facts.get("reason", ""))
        if type(failure) is not SyncFailure or not _FAILED.search(reason):
            raise
        raise FilterFailed(
            "One of git's filters did not run. Install or mend its program ({reason}).",
            reason=reason,
        ) from None


def is_ciphertext(stored: bytes) -> bool:
    return stored.startswith(_CIPHERTEXT)


def encrypts(objects: Objects, path: str, data: bytes) -> bool:
    """Whether git would store these bytes encrypted. The trial leaves no object behind."""
    repository = objects.repository
    if filters_of(repository, [path]).get(path, LFS) == LFS:
        return False
    apart = {"GIT_OBJECT_DIRECTORY": str(objects.new_folder())}
    store = ("hash-object", "-w", "--stdin", f"--path={path}")
    stored = objects.git.attempt(*store, feed=data, variables=apart).text
    return is_ciphertext(objects.git.attempt("cat-file", "blob", stored, variables=apart).out)


def smudged(objects: Objects, path: str, entry: TreeEntry) -> bytes:
    """A stored file as git would write it at `path`."""
    return objects.git.run("cat-file", "--filters", f"--path={path}", entry.id).out


def readable(objects: Objects, path: str, entry: TreeEntry) -> bytes:
    """What whoever has the repository can read of a stored file: nothing, if it is encrypted."""
    stored = objects.git.run("cat-file", "blob", entry.id).out if entry.mode != SUBMODULE else b""
    if is_ciphertext(stored):
        return b""
    return smudged(objects, path, entry) if entry.is_file else stored
