"""Text that has been typed and not yet saved, kept across switching cards, quitting and a crash."""

import hashlib
import logging
import threading
import zlib
from pathlib import Path

import msgspec

from cardkeep.core.actor import PERSON
from cardkeep.core.erasure import ERASE
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.core.store import VaultStore
from cardkeep.errors import IoFailure
from cardkeep.notes.edit import with_text
from cardkeep.notes.note import Note, parse_note
from cardkeep.system.home import private_folder, write_whole
from cardkeep.system.signals import Signal
from cardkeep.vault.file_edits import SET_ASIDE, FileEdit
from cardkeep.vault.layout import TRASH

log = logging.getLogger(__name__)

_FOLDER = "drafts"


class Draft(msgspec.Struct, frozen=True):
    """The unsaved text of one card."""

    path: str
    base: bytes
    """The file that the typing began from, which a merge needs."""
    text: str
    time: float


class Drafts(VaultService):
    """The service that stores a vault's drafts.

    Like the history, they lie compressed in the private folder: outside vault, index and log.
    """

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self.erased: Signal[set[str]] = Signal()
        """Every path that an erased card has had, so that an editor lets go of it too."""
        self._folder = vault.data / _FOLDER
        self._lock = threading.RLock()
        self._paths: set[str] | None = None

    def paths(self) -> set[str]:
        with self._lock:
            if self._paths is None:
                self._paths = {draft.path for draft in self._all()}
            return set(self._paths)

    def get(self, path: str) -> Draft | None:
        return _read(self._file(path))

    def keep(self, draft: Draft) -> None:
        # Half a surrogate pair cannot be stored, and must not cost the rest of the text.
        draft = msgspec.structs.replace(draft, text=draft.text.encode(errors="replace").decode())
        with self._lock:
            try:
                private_folder(self._folder)
                write_whole(self._file(draft.path), zlib.compress(msgspec.msgpack.encode(draft), 1))
            except OSError as error:
                raise IoFailure.because(error, str(self._folder)) from error
            self._paths = self.paths() | {draft.path}

    def begin(self, draft: Draft) -> None:
        """Store a card's first draft, setting aside any left by an earlier card at that path."""
        if (other := self.get(draft.path)) and other.text != draft.text:
            self.set_aside(parse_note(other.base, other.path), other.text, draft.base or None)
        self.keep(draft)

    def set_aside(self, base: Note, text: str, on_disk: bytes | None) -> None:
        """Record typed text as if the file had replaced it, so that an undo brings it back."""
        edit = FileEdit(base.path, with_text(base, text).data, on_disk)
        self.vault.history.begin(PERSON.name, SET_ASIDE, [edit], [], phase="done")
        self.vault.active.emit(None)

    def drop(self, path: str) -> None:
        with self._lock:
            self._file(path).unlink(missing_ok=True)
            self._paths = self.paths() - {path}

    def erase(self, path: str) -> None:
        history = self.vault.history
        names = {path, path.removeprefix(f"{TRASH}/"), *history.earlier_paths(path)}
        # Another card may have taken one of those names since.
        names = {name for name in names if not self.vault.folder.holds(name)}
        contents = {
            edit.before
            for change in history.with_action(ERASE)
            for edit in history.transaction(change).edits
        }
        with self._lock:
            for draft in self._all():
                moved_by_hand = draft.base in contents and not self.vault.folder.holds(draft.path)
                if draft.path in names or (moved_by_hand and draft.base):
                    names.add(draft.path)
                    self.drop(draft.path)
            for cut_short in self._folder.glob(".*"):
                cut_short.unlink()
        self.erased.emit(names)

    def erase_in_store(self, store: VaultStore, note: Note, paths: set[str]) -> None:
        for file in (store.data / _FOLDER).glob("*.draft"):
            draft = _read(file)
            if not draft or store.vault_holds(draft.path):
                continue
            if draft.path in paths or (draft.base and draft.base == note.data):
                file.unlink()

    def _all(self) -> list[Draft]:
        return list(filter(None, map(_read, self._folder.glob("*.draft"))))

    def _file(self, path: str) -> Path:
        return self._folder / f"{hashlib.sha256(path.encode()).hexdigest()[:32]}.draft"


def _read(file: Path) -> Draft | None:
    try:
        return msgspec.msgpack.decode(zlib.decompress(file.read_bytes()), type=Draft)
    except FileNotFoundError:
        return None
    except (OSError, zlib.error, msgspec.DecodeError):
        log.warning("The draft %s cannot be read.", file)
        return None
