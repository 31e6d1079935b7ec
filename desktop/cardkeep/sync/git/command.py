"""Running the person's git: no shell, no prompt, and no waiting for one that is stuck."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cardkeep.notes.secrets import mask
from cardkeep.sync.git.failures import NoGit, SyncFailure, stopped
from cardkeep.sync.git.stalls import StallWatch

LOCAL_SECONDS = 120.0

_POLL_SECONDS = 0.1
_LONGEST_REASON = 300
# A Cardkeep started from a git hook inherits these, and they would point at another repository.
_FOREIGN = re.compile(
    "GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE|.*_PATHSPECS)"
)
_QUIET = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LFS_FORCE_PROGRESS": "1",
    "LC_ALL": "C",  # Failures are told apart by git's English words.
}
_LOGIN = re.compile(r"(?<=://)[^/\s]*@|(?<![^\s'])[^\s/:@']+@(?=[^\s/:]+:)")
_QUERY = re.compile(r"(://[^\s?']*)\?[^\s']*")
_CHATTER = re.compile(r"hint:|To |Done$|.*\d+% \(|(remote: )?(Enumerating|Total|Delta) ")


class GitTimeout(SyncFailure):
    """The failure of a git command that ran out of time."""


@dataclass(frozen=True)
class GitReply:
    """The exit code and output of one git command."""

    code: int
    out: bytes
    errors: str

    @property
    def text(self) -> str:
        return os.fsdecode(self.out).removesuffix("\n")

    @property
    def fields(self) -> list[str]:
        """The output of a command run with `-z`, split into its fields."""
        return os.fsdecode(self.out).split("\0")[:-1]

    @property
    def reason(self) -> str:
        """What git complained of, on one line and fit to be shown."""
        lines = (line.strip() for line in self.errors.splitlines())
        said = " ".join(line for line in lines if line and not _CHATTER.match(line))
        return mask(without_login(said))[:_LONGEST_REASON].rstrip(". ")


def without_login(text: str) -> str:
    """The text without the user names, passwords and query strings of its URLs."""
    return _QUERY.sub(r"\1", _LOGIN.sub("", text))


def terminated(fields: Iterable[str]) -> bytes:
    """The fields, each ended by a NUL, as input for a command's `-z`."""
    return b"".join(os.fsencode(field) + b"\0" for field in fields)


@dataclass(frozen=True)
class Git:
    """The git program, run in one folder."""

    folder: Path
    stop: threading.Event
    """Once set, it ends the running command."""

    def run(
        self,
        *arguments: str,
        feed: bytes = b"",
        index: Path | None = None,
        tree: Path | None = None,
    ) -> GitReply:
        """Run a command and raise if it fails, on a private `index` or work `tree` if given."""
        places = {"GIT_INDEX_FILE": index, "GIT_WORK_TREE": tree}
        variables = {name: str(place) for name, place in places.items() if place}
        # Git would start a file watcher for each private work tree.
        options = ("-c", "core.fsmonitor=") if tree else ()
        reply = self.attempt(*options, *arguments, feed=feed, variables=variables)
        if reply.code:
            # Each setting before the command is a `-c` and its value.
            raise failure_of(next(word for word in arguments[::2] if word != "-c"), reply)
        return reply

    def attempt(
        self,
        *arguments: str,
        feed: bytes = b"",
        variables: dict[str, str] | None = None,
        patience: float = LOCAL_SECONDS,
    ) -> GitReply:
        """Run a command and return its reply, whatever its exit code.

        `patience` is how many seconds it may go without moving any data.
        """
        inherited = {k: v for k, v in os.environ.items() if not _FOREIGN.fullmatch(k)}
        # Files, not pipes: an ssh master or a credential daemon outlives git and holds them open.
        with (
            tempfile.TemporaryFile() as source,
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile(buffering=0) as errors,
        ):
            source.write(feed)
            source.seek(0)
            try:
                process = subprocess.Popen(
                    ["git", "-c", "core.longpaths=true", "-C", str(self.folder), *arguments],
                    stdin=source,
                    stdout=out,
                    stderr=errors,
                    env=inherited | _QUIET | (variables or {}),
                    start_new_session=True,  # Without a terminal, ssh cannot ask anything.
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
            except FileNotFoundError:
                raise NoGit("Git is not installed, or not on the PATH.") from None
            try:
                self._wait(process, StallWatch(process.pid, errors, patience))
            finally:
                _end(process)
            out.seek(0)
            errors.seek(0)
            return GitReply(process.returncode, out.read(), errors.read().decode(errors="replace"))

    def _wait(self, process: subprocess.Popen[bytes], watch: StallWatch) -> None:
        while not self.stop.is_set():
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
                return
            if watch.has_stalled():
                raise GitTimeout("A git command took too long and was stopped.")
        raise stopped()


def failure_of(command: str, reply: GitReply) -> SyncFailure:
    return SyncFailure("git {command} failed: {reason}.", command=command, reason=reply.reason)


def _end(process: subprocess.Popen[bytes]) -> None:
    """End a command that still runs, with its ssh. SIGTERM first lets git remove its locks."""
    if process.poll() is not None:
        return
    if sys.platform == "win32":
        subprocess.run(
            ["taskkill", "/T", "/F", "/PID", str(process.pid)],
            capture_output=True,
            creationflags=subprocess.CREATE_NO_WINDOW,
        )
    else:
        for number in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(1)
    process.wait()
