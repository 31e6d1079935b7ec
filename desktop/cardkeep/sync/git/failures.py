"""Why a sync run stopped. Each kind is a state that the window and the health report show."""

from typing import ClassVar

from cardkeep.errors import IoFailure


class SyncFailure(IoFailure):
    """A reason why a sync run stopped.

    Its message names files only in the fact `path`, and quotes git only in the fact `reason`.
    """

    state: ClassVar[str] = "failed"


class NoGit(SyncFailure):
    """A git that is missing or too old."""

    state = "no_git"


class NoRepository(SyncFailure):
    """A vault that is in no git repository, or in one that ignores it."""

    state = "no_repository"


class NoRemote(SyncFailure):
    """A repository with no remote to sync with."""

    state = "no_remote"


class NoIdentity(SyncFailure):
    """A git with no `user.name` or `user.email` to commit as."""

    state = "no_identity"


class Offline(SyncFailure):
    """A remote that cannot be reached, or does not answer in time."""

    state = "offline"


class LoginRefused(SyncFailure):
    """A login that the remote refused."""

    state = "login_refused"


class Rejected(SyncFailure):
    """A push that the remote rejected."""

    state = "rejected"


class Locked(SyncFailure):
    """A repository that another git or another Cardkeep has locked."""

    state = "locked"


class Detached(SyncFailure):
    """A repository that is on no branch."""

    state = "detached"


class StagedFiles(SyncFailure):
    """A file that the person has staged, and that the sync would touch."""

    state = "staged"


class Unfinished(SyncFailure):
    """A merge, rebase or other git operation that the person has not finished."""

    state = "unfinished"


class Blocked(SyncFailure):
    """A difference between the two sides that only the person can settle."""

    state = "blocked"


class CredentialsCommitted(SyncFailure):
    """An unpushed commit that holds a credential note."""

    state = "credentials"


class SecretCommitted(SyncFailure):
    """An unpushed commit that seems to hold a secret, which the person has not allowed."""

    state = "secret"


class HookRefused(SyncFailure):
    """A commit that the person's `pre-commit` hook refused."""

    state = "hook"


class FilterFailed(SyncFailure):
    """A filter, such as git-crypt or Git LFS, that is not set up or does not run."""

    state = "filter"


class Unconfirmed(SyncFailure):
    """A vault or a remote that the person has not agreed to sync in the background."""

    state = "unconfirmed"


class Stopped(SyncFailure):
    """A sync run that was cut short because Cardkeep is stopping."""

    state = "waiting"


def stopped() -> Stopped:
    return Stopped("Cardkeep stopped during the sync. The next one completes it.")


def branch_switched() -> SyncFailure:
    return SyncFailure("The branch was switched during the sync.")


def no_identity() -> NoIdentity:
    return NoIdentity("Git does not know who you are. Set its user.name and user.email.")


def staged_file(path: str) -> StagedFiles:
    return StagedFiles("You have staged {path} in git. Commit or unstage it.", path=path)


def foreign_conflict(path: str) -> Blocked:
    return Blocked(
        "Both this machine and the remote have changed {path}, which Cardkeep does not manage. "
        "Commit and merge it with git.",
        path=path,
    )


def file_or_folder(path: str) -> Blocked:
    return Blocked(
        "One machine has a file and another a folder at {path}. Rename it here.", path=path
    )
