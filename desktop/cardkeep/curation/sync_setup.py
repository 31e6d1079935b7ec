"""Giving a vault what sync needs of git: a repository, a remote and an identity."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardkeep.core.access import Access
from cardkeep.curation.syncing import require_main_vault
from cardkeep.errors import Invalid, IoFailure
from cardkeep.sync.git.command import Git
from cardkeep.sync.git.failures import NoRemote, NoRepository
from cardkeep.sync.git.remote import Remote, main_branch_at
from cardkeep.sync.git.repository import Repository
from cardkeep.sync.syncer import Syncer
from cardkeep.system.paths import inside, typed_path

_ADDRESS = re.compile(r"(?:https?|ssh|git|file)://\S+|\w[\w.@-]*\.?[\w-]:(?!:|//)\S+")
_EMAIL = re.compile(r"[^\s<>@]+@[^\s<>@]+")


class SyncSetup(NamedTuple):
    """What git knows of a vault. Whatever is missing is empty."""

    repository: str = ""
    """The top folder of the repository."""
    is_shared: bool = False
    """Whether that repository holds more than the vault."""
    url: str = ""
    """Without any login."""
    name: str = ""
    email: str = ""


def sync_setup(access: Access) -> SyncSetup:
    git = _git(access)
    name, email = (git.attempt("config", "--get", f"user.{key}").text for key in ("name", "email"))
    if not (repository := _repository(git)):
        return SyncSetup(name=name, email=email)
    remote = _remote(repository)
    url = remote.url if remote else ""
    return SyncSetup(str(repository.top), bool(repository.prefix), url, name, email)


def set_up_sync(access: Access, address: str, name: str, email: str) -> None:
    """Make the repository if there is none, and set what differs. Nothing is pushed.

    A new address is tried first, so that a typo changes nothing. An empty folder becomes a bare
    repository. The identity is set for this repository only.
    """
    require_main_vault(access)
    git, old = _git(access), sync_setup(access)
    address, name, email = address.strip(), " ".join(name.split()), email.strip()
    if not name or not _EMAIL.fullmatch(email):
        raise Invalid("Give your name and an email address. Git puts them on each commit.")
    if is_new := not address or address != old.url:
        if old.is_shared and old.url:
            raise Invalid(
                "The vault is part of the repository {path}, whose remote Cardkeep leaves alone.",
                path=old.repository,
            )
        address = _usable_address(git, address)
        branch = main_branch_at(git, address)
    if not old.repository:
        git.run("init", "--initial-branch=main")
    repository = Repository.around(git.folder, git.stop)
    if is_new:
        _set_remote(repository, address, branch)
    for key, value, before in (("name", name, old.name), ("email", email, old.email)):
        if value != before:
            git.run("config", "--local", "--", f"user.{key}", value)


def _git(access: Access) -> Git:
    return Git(access.folder.root, access.vault.service(Syncer).stop)


def _repository(git: Git) -> Repository | None:
    with suppress(NoRepository):
        return Repository.around(git.folder, git.stop)
    return None


def _remote(repository: Repository) -> Remote | None:
    with suppress(NoRemote):
        return Remote.of(repository, repository.branch())
    return None


def _usable_address(git: Git, address: str) -> str:
    if _ADDRESS.fullmatch(address):
        return address
    if not (os.path.isabs(path := typed_path(address)) and os.path.isdir(path)):
        raise Invalid(
            "Give the address of a git repository, such as git@github.com:you/notes.git, or the "
            "whole path of a folder."
        )
    if inside(os.path.realpath(path), git.folder) is not None:
        raise Invalid("The remote cannot lie inside the vault.")
    try:
        is_empty = not any(Path(path).iterdir())
    except OSError as error:
        raise IoFailure.because(error, path) from error
    if is_empty:
        Git(Path(path), git.stop).run("init", "--bare", "--initial-branch=main")
    elif not any(Path(path, mark).exists() for mark in ("HEAD", ".git")):
        raise Invalid("{path} is not empty. Choose a new folder.", path=path)
    return path


def _set_remote(repository: Repository, address: str, branch: str) -> None:
    """Set the remote. A repository without commits also takes the name of the remote's `branch`."""
    git, remote = repository.git, _remote(repository)
    git.run("remote", *(("set-url", "--", remote.name) if remote else ("add", "origin")), address)
    if remote:  # What the old remote had says nothing of the new one.
        remote.forget_last_known()
    if branch and not repository.commit_at("HEAD"):
        git.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")
