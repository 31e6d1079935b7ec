"""The branch that a vault is synced with. Only this module uses the network."""

import re
from dataclasses import dataclass

from cardkeep.sync.git import stalls
from cardkeep.sync.git.command import Git, GitReply, GitTimeout, failure_of, without_login
from cardkeep.sync.git.failures import (
    Blocked,
    LoginRefused,
    NoRemote,
    Offline,
    Rejected,
    SyncFailure,
)
from cardkeep.sync.git.locks import claiming
from cardkeep.sync.git.repository import Repository
from cardkeep.system.state_file import StateFile

SILENCE_SECONDS = 20.0
_CLAIM_SECONDS = 7 * 86_400
"""A transfer locks the tracking branch at its end, however late that is."""

_SSH_USER = re.compile(r"(?:ssh://)?[^/:@]+@")
_LOGIN = re.compile(
    r"Authentication failed|could not read (Username|Password)|Permission denied \(|"
    r"Permission to .* denied|returned error: 40[13]|Host key verification failed|Access denied"
)
_UNREACHABLE = re.compile(
    "unable to access|Could not read from remote|unable to connect|unable to look up|"
    "not found|hung up|early EOF|Connection re"
)
_OVERTAKEN = re.compile(
    r"\((fetch first|non-fast-forward|failed to update ref|incorrect old value provided)\)|"
    r"cannot lock ref .* but expected"
)


@dataclass(frozen=True)
class Remote:
    """The remote branch that a vault fetches from and pushes to."""

    repository: Repository
    name: str
    branch: str
    url: str
    """Where pushes go, without any login."""
    addresses: tuple[str, ...]
    """Where fetches come from and all places that pushes go to, without passwords and tokens."""

    @classmethod
    def of(cls, repository: Repository, local_ref: str) -> "Remote":
        """The branch's upstream, else its namesake on `origin` or on the only remote."""
        branch = local_ref.removeprefix("refs/heads/")
        names = repository.git.run("remote").text.splitlines()
        name = repository.setting(f"branch.{branch}.remote")
        if name not in names:
            if "origin" not in names and len(names) != 1:
                raise NoRemote("The repository has no remote. Add one: git remote add origin URL")
            name = "origin" if "origin" in names else names[0]
        # In a project, a topic branch often tracks main, and its commits must not land there.
        elif not repository.prefix:
            upstream = repository.setting(f"branch.{branch}.merge")
            branch = upstream.removeprefix("refs/heads/") or branch
        addresses = _addresses(repository, name)
        return cls(repository, name, branch, without_login(addresses[1]), addresses)

    def has_changed(self) -> bool:
        """Whether the last sync of this repository was with another remote."""
        place, _ = self._shared.load() or ("", "")
        return bool(place) and place.rpartition(" ")[0] != self.url

    @property
    def _tracking_ref(self) -> str:
        return f"refs/remotes/{self.name}/{self.branch}"

    def last_known(self) -> str:
        return self.repository.commit_at(self._tracking_ref)

    def forget_last_known(self) -> None:
        self.repository.git.run("update-ref", "-d", self._tracking_ref)

    def fetch(self) -> str:
        """Fetch the branch and return its commit, or "" if the remote has no such branch yet."""
        refspec = f"+refs/heads/{self.branch}:{self._tracking_ref}"
        reply = self._call("fetch", "--no-tags", "--no-write-fetch-head", refspec=refspec)
        if "couldn't find remote ref" in reply.errors:
            return ""
        if reply.code:
            raise _failure(self.url, "fetch", reply)
        return self.last_known()

    def push(self, commit: str) -> bool:
        """Push a commit. False if another machine has pushed since the fetch."""
        if _addresses(self.repository, self.name) != self.addresses:
            raise SyncFailure("The remote was changed during the sync.")
        reply = self._call("push", "--no-follow-tags", refspec=f"{commit}:refs/heads/{self.branch}")
        if not reply.code:
            self._remember(commit)
            return True
        if _OVERTAKEN.search(reply.errors):
            return False
        raise _failure(self.url, "push", reply)

    def check_not_rewritten(self, ours: str, theirs: str) -> None:
        """Refuse to sync if the remote's history was rewritten.

        People rewrite a history to be rid of a secret, and a merge would send it back.
        """
        repository = self.repository
        place, shared = self._shared.load() or ("", "")
        known = theirs and place == self._place
        if known and not repository.contains(theirs, repository.fork(ours, shared)):
            raise Blocked(
                "The remote's history was rewritten, and a sync would bring back what was removed. "
                "Use git to rebase this repository, or to push it."
            )
        if (place, shared) != (self._place, theirs):
            self._remember(theirs)

    @property
    def _place(self) -> str:
        return f"{self.url} {self.branch}"

    @property
    def _shared(self) -> StateFile[tuple[str, str]]:
        """The remote branch, and the last commit that it was seen to have."""
        return StateFile(self.repository.own_dir / "shared.json", tuple[str, str])

    def _remember(self, commit: str) -> None:
        self._shared.save((self._place, commit))

    def _call(self, command: str, *options: str, refspec: str) -> GitReply:
        # Progress reports keep a slow transfer from being taken for a dead one.
        arguments = (*options, "--progress", "--recurse-submodules=no", "--", self.name, refspec)
        # Git reports on a fetch of few files only if it keeps them as a pack, to repack later.
        reporting = () if stalls.COUNTS_BYTES else ("-c", "fetch.unpackLimit=1")
        try:
            with claiming(self.repository, self._tracking_ref, seconds=_CLAIM_SECONDS):
                return self.repository.git.attempt(
                    *reporting, command, *arguments, patience=SILENCE_SECONDS
                )
        except GitTimeout:
            raise _silence(self.url) from None


def main_branch_at(git: Git, address: str) -> str:
    """The branch that a clone of `address` would get, or "" if it has none. Raises as `fetch`."""
    url = without_login(address)
    try:
        asked = "ls-remote", "--symref", "--", address, "HEAD", "refs/heads/*"
        reply = git.attempt(*asked, patience=SILENCE_SECONDS)
    except GitTimeout:
        raise _silence(url) from None
    if reply.code:
        raise _failure(url, "ls-remote", reply)
    # HEAD comes first. It is missing if it names a branch that was never pushed.
    return next(iter(re.findall(r"refs/heads/(\S+)", reply.text)), "")


def _silence(url: str) -> Offline:
    return Offline("The remote {url} did not answer in time.", url=url)


def _failure(url: str, command: str, reply: GitReply) -> SyncFailure:
    facts = {"url": url, "reason": reply.reason}
    if "rejected]" not in reply.errors:
        if _LOGIN.search(reply.errors):
            return LoginRefused(
                "The login to {url} was refused. Make git fetch work there without a prompt, "
                "with an SSH key or a credential helper ({reason}).",
                **facts,
            )
        if _UNREACHABLE.search(reply.errors):
            return Offline("The remote {url} cannot be reached ({reason}).", **facts)
    if command == "push":
        return Rejected("The push to {url} was rejected ({reason}).", **facts)
    return failure_of(command, reply)


def _addresses(repository: Repository, name: str) -> tuple[str, ...]:
    """A remote's URLs. The user of an ssh login stays, as a path may lie in that user's home."""
    fetch = repository.git.run("remote", "get-url", "--", name).text
    push = repository.git.run("remote", "get-url", "--push", "--all", "--", name).text
    urls = (fetch, *push.split("\n"))
    return tuple(url if _SSH_USER.match(url) else without_login(url) for url in urls)
