"""The files that wait because they may be private, and the person's answers."""

import secrets
import threading
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from cardkeep.core.allowed_secrets import AllowedSecrets, SecretMarks
from cardkeep.core.approvals import Approval
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.core.sync_status import PUSH
from cardkeep.notes.secrets import MASK
from cardkeep.notes.text import version_of
from cardkeep.sync.findings import Findings, described, findings_in, findings_in_name, masked_path
from cardkeep.sync.rules import ordinary_entry, read_file
from cardkeep.system.state_file import StateFile

IN_A_COMMIT = "in a commit that is not pushed yet: "
"""How the detail of a request starts if the secret is committed already."""
UNCOVERED = "git ignored or encrypted it until a rule arrived or the note was moved"
"""The detail of a request that is about no secret."""

_UNDECODED = "\ufffd"
_MOST_ASKED = 50
"""Further files are held all the same, and are asked about as these are answered."""


@dataclass(frozen=True)
class Held:
    """A file with the findings that hold it back."""

    path: str
    values: frozenset[str]
    detail: str
    committed: bool = False
    """Whether a commit has them, which then holds back the whole push."""
    place: str = ""
    """The folder or file that the person is asked about instead, for all that lies there."""

    @property
    def subject(self) -> str:
        return self.place or self.path


class _Question(msgspec.Struct, frozen=True):
    marks: frozenset[str]
    committed: bool


class _Answers(msgspec.Struct, frozen=True):
    """The state for one remote. A mark is a salted hash of a path and a value in that file."""

    remote: str = ""
    salt: str = ""
    allowed: frozenset[str] = frozenset()
    declined: frozenset[tuple[str, bool]] = frozenset()
    """Marks, each with whether it was in a commit. Committing a declined file asks again."""
    questions: dict[str, _Question] = {}
    """By the `version` of their requests."""

    def marks(self, path: str, values: Iterable[str]) -> frozenset[str]:
        return SecretMarks(self.salt).adding(f"{path}\0{value}" for value in values).hashes

    def question(self, held: Held) -> _Question:
        return _Question(self.marks(held.subject, held.values), held.committed)

    def answering(self, questions: list[_Question], allow: bool) -> "_Answers":
        marks = {(mark, question.committed) for question in questions for mark in question.marks}
        if allow:
            return replace(self, allowed=self.allowed.union(mark for mark, _ in marks))
        return replace(self, declined=self.declined | marks)

    def is_open(self, question: _Question) -> bool:
        marks = question.marks - self.allowed
        return any((mark, question.committed) not in self.declined for mark in marks)


class Holds(VaultService):
    """The questions about a vault's held files, and their answers."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self._lock = threading.Lock()
        # Losing the answers leaks nothing: the person is only asked again.
        self._file = StateFile(vault.data / "sync-holds.json", _Answers, is_cache=True)
        self._answers = self._file.load() or _Answers()
        self._looked_at: dict[str, tuple[object, bool]] = {}
        self._suspects: dict[str, tuple[str, Findings]] = {}
        """The last version with findings of each file, since a held one is seen by every pass."""

    def findings(self, path: str, data: bytes, stop: threading.Event | None = None) -> Findings:
        entry = ordinary_entry(self.vault, path, data)
        # The indexer has scanned this text already, but it leaves out what the person has marked.
        if entry and not (entry.has_secret or self.vault.service(AllowedSecrets).of(path).hashes):
            return findings_in_name(path)
        version, found = self._suspects.get(path, ("", {}))
        if version != version_of(data) and (found := findings_in(path, data, stop)):
            self._suspects[path] = version_of(data), found
        return found

    def erase(self, path: str) -> None:
        self._suspects = {}

    def is_allowed(self, remote: str, path: str, value: str) -> bool:
        answers = self._answers
        if value in self.vault.service(AllowedSecrets).of(path):
            return True
        return answers.remote == remote and answers.marks(path, [value]) <= answers.allowed

    def ask(self, remote: str, files: list[Held], *, committed: bool) -> None:
        """Put these files to the person, in place of the last scan's."""
        if not (files or self._answers.questions):
            return
        with self._lock:
            answers = self._for(remote)
            asked = [(held, answers.question(held)) for held in files]
            due = {_version(q): (held, q) for held, q in asked if answers.is_open(q)}
            due = dict(list(due.items())[:_MOST_ASKED])
            others = {v: q for v, q in answers.questions.items() if q.committed != committed}
            self._store(replace(answers, questions=others | {v: q for v, (_, q) in due.items()}))
            self._looked_at = {v: seen for v, seen in self._looked_at.items() if v in due}
        approvals = self.vault.approvals
        waiting = {request.version for request in approvals.pending() if request.kind == PUSH}
        for version, (held, _) in due.items():
            if version not in waiting:
                path = masked_path(held.subject)
                detail = IN_A_COMMIT * committed + held.detail
                approvals.ask(PUSH, path, "sync", "", version=version, detail=detail, wait=False)

    def answer(self, request: Approval, allow: bool) -> None:
        with self._lock:
            if question := self._answers.questions.get(request.version):
                self._store(self._answers.answering([question], allow))

    def answer_ahead(self, remote: str, files: list[Held], allow: bool) -> None:
        """Record what the person said to a preview, so that no pass asks again."""
        with self._lock:
            answers = self._for(remote)
            self._store(answers.answering([answers.question(held) for held in files], allow))
        self.vault.approvals.drop_lapsed()

    def ask_again(self) -> None:
        """Drop the refusals, so that the next pass asks about those files once more."""
        self.vault.approvals.drop_lapsed()  # The queue's own record of them goes first.
        with self._lock:
            self._store(replace(self._answers, declined=frozenset()))

    def has_lapsed(self, request: Approval) -> bool:
        question = self._answers.questions.get(request.version)
        if not (question and self._answers.is_open(question)):
            return True
        # A name that is masked or no valid Unicode cannot be found again. The next pass looks.
        is_shown_only = MASK in request.path or _UNDECODED in request.path
        if question.committed or is_shown_only or request.detail == UNCOVERED:
            return False
        self.vault.folder.identity()  # Raises: requests do not lapse because the vault is away.
        marked = self.vault.service(AllowedSecrets).of(request.path)
        try:
            status = (self.vault.folder.root / request.path).lstat()
            state = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, marked)
            seen = self._looked_at.get(request.version)
            if not seen or seen[0] != state:
                found = self.findings(request.path, read_file(self.vault, request.path) or b"")
                left = self._answers.marks(request.path, (v for v in found if v not in marked))
                seen = self._looked_at[request.version] = state, not question.marks <= left
        except OSError as error:
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return seen[1]

    def _for(self, remote: str) -> _Answers:
        """The answers given for this remote. Those for another do not count."""
        same = self._answers.remote == remote
        return self._answers if same else _Answers(remote, secrets.token_hex(16))

    def _store(self, answers: _Answers) -> None:
        if answers != self._answers:
            self._file.save(answers)
            self._answers = answers


def _version(question: _Question) -> str:
    return version_of(repr((sorted(question.marks), question.committed)).encode())


class SecretCheck:
    """The test of whether a file newly seems to hold a secret, for one pass or preview."""

    def __init__(self, vault: OpenVault, remote: str, stop: threading.Event) -> None:
        self._holds = vault.service(Holds)
        self._remote = remote
        self._stop = stop
        self._found: dict[tuple[str, str], Findings] = {}

    def findings(self, path: str, data: bytes) -> Findings:
        if (key := (path, version_of(data))) not in self._found:
            self._found[key] = self._holds.findings(path, data, self._stop)
        return self._found[key]

    def is_allowed(self, path: str, value: str) -> bool:
        return self._holds.is_allowed(self._remote, path, value)

    def held(
        self,
        path: str,
        data: bytes,
        earlier: Iterable[tuple[str, bytes]],
        *,
        committed: bool = False,
    ) -> Held | None:
        """What holds a file back, if anything. What its `earlier` versions have is not new."""
        found = self.findings(path, data).items()
        new = {v: kind for v, kind in found if not self.is_allowed(path, v)}
        versions = iter(earlier)
        while new and (version := next(versions, None)):
            for value in self.findings(*version):
                new.pop(value, None)
        return Held(path, frozenset(new), described(new, data), committed) if new else None

    def ask(self, files: list[Held], *, committed: bool = False) -> None:
        self._holds.ask(self._remote, files, committed=committed)
