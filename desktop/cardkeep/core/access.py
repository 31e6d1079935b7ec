"""What one actor may see and change in a vault."""

import copy
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec

from cardkeep.core.actor import Actor
from cardkeep.core.allowed_secrets import AllowedSecrets, SecretMarks
from cardkeep.core.open_vault import OpenVault
from cardkeep.core.projects import Workplace
from cardkeep.core.recording import Recorder
from cardkeep.core.vault_settings import GUARDS
from cardkeep.errors import NotFound, Protected, TooLong, Unreadable
from cardkeep.limits import MAX_NOTE_BYTES, MIB
from cardkeep.notes.masking import Masker
from cardkeep.notes.names import fold, is_instruction_file
from cardkeep.notes.note import ARCHIVE_KEY, EARLIER_KEY, IMPORT_KEY, SCOPE_KEYS, Note
from cardkeep.notes.roles import Role
from cardkeep.search.catalog import Entry, ResolvedLink
from cardkeep.search.stats import StatsTracker, VaultStats
from cardkeep.vault.file_edits import FileEdit
from cardkeep.vault.folder import has_dot_part, in_packages, is_under
from cardkeep.vault.generated_files import marks_indexed
from cardkeep.vault.layout import TRASH

_GUARDED_KEYS = {"defaultopen", "pinned", "formatversion", "supersededby"} | {
    key.replace("_", "") for key in (IMPORT_KEY, ARCHIVE_KEY, EARLIER_KEY)
}
_MEMORY_KEYS = ("source", *SCOPE_KEYS)

Progress = Callable[[str, int, int], None]
"""A callback given a long operation's stage, items done and items in all. It raises to cancel."""


def unwatched(stage: str, done: int, total: int) -> None:
    """The `Progress` callback for a call whose progress nobody shows."""


class NeedsGrant(Protected):
    """The refusal of an agent that has no consent to credentials yet.

    `with_access` catches it and asks the person, once the writer's lock is free.
    """

    def __init__(self, path: str = "", version: str = "") -> None:
        super().__init__("Credentials need the user's consent.")
        self.path = path
        self.version = version


class Access:
    """One actor's rights in one vault. It is made per call, with the settings of that moment."""

    def __init__(
        self,
        vault: OpenVault,
        actor: Actor,
        *,
        complete: bool = True,
        progress: Progress = unwatched,
        workplace: Workplace | None = None,
    ) -> None:
        self.vault = vault
        self.actor = actor
        self.workplace = workplace or Workplace()
        self.project = self.workplace.project
        """The project that this call is about; empty for none."""
        self.progress = progress
        self.complete = complete
        """False while the first indexing is still under way."""
        vault.guards.catch_up()
        self._revision = None if actor.is_person else vault.guards.revision
        """The state of the guards that this call goes by; None if it follows no change."""
        self.settings = vault.settings_file.require()
        if not actor.is_person:
            self.settings = vault.guards.in_force(self.settings)
        self.folder = vault.folder
        self.catalog = vault.catalog
        self.layout = vault.indexer.layout
        self.is_agent = not actor.is_person
        self._hidden = vault.hidden(self.settings) if self.is_agent else ()

    def renewed(self, workplace: Workplace | None = None) -> "Access":
        """A fresh `Access` for the same call, once it has waited for the complete index."""
        workplace = workplace or self.workplace
        return Access(self.vault, self.actor, progress=self.progress, workplace=workplace)

    @property
    def hidden(self) -> tuple[str, ...]:
        """The folders and single notes that do not exist for this actor."""
        self._tighten()
        return self._hidden

    def _tighten(self) -> None:
        """Add the guards that have followed a folder during this call. None is lifted in it."""
        guards = self.vault.guards
        if self._revision is None or (revision := guards.revision) == self._revision:
            return
        self._revision = revision
        now = guards.latest
        both: dict[str, Any] = {
            key: tuple(dict.fromkeys((*getattr(self.settings, key), *getattr(now, key))))
            for key in GUARDS
        }
        self.settings = msgspec.structs.replace(self.settings, **both)
        self._hidden = tuple(dict.fromkeys((*self._hidden, *self.settings.hidden_folders)))

    def hides(self, path: str) -> bool:
        """Whether a path on disk is hidden, also if its folder was renamed only a moment ago."""
        if not self.is_agent:
            return False
        self.vault.guards.look_at(path)
        entry = self.catalog.get(path)
        return not self.visible(entry) if entry else self._in_hidden(path)

    def _in_hidden(self, path: str) -> bool:
        if not self.is_agent or not (self.hidden or self.layout.obsidian.filters):
            return False
        if is_under(path, self.hidden):
            return True
        # A note in the trash is as hidden as it was in its old place.
        if fold(path).startswith(f"{TRASH}/"):
            path = path[len(TRASH) + 1 :]
            if is_under(path, self.hidden) or self._may_be_from_hidden(path.rpartition("/")[0]):
                return True
        return not self.catalog.get(path) and self.vault.hidden_paths.excludes(path)

    def _may_be_from_hidden(self, folder: str) -> bool:
        """Whether a trashed note's folder is gone, and so may be a hidden one under an old name."""
        if not (folder and self.settings.hidden_folders) or self.layout.is_for_memories(folder):
            return False
        return not self.folder.is_folder(folder)

    def is_memory(self, card: Note | Entry) -> bool:
        """Whether a card is a memory, and not one of the person's own notes."""
        is_marked = card.is_marked_memory if isinstance(card, Note) else card.marked_memory
        return self.layout.is_memory(card.path, is_marked=is_marked)

    def is_foreign(self, card: Note | Entry) -> bool:
        """Whether a card belongs to another project than this call's."""
        return bool(card.project) and fold(card.project) != fold(self.project)

    def successor(self, entry: Entry) -> Entry | None:
        """The card at the end of a superseded card's chain of replacements, if it can be seen."""
        seen = {entry.path}
        while entry.status == "superseded" and entry.superseded_by:
            link = self.resolve(entry.superseded_by, entry.path)
            if not (link and link.entry.is_live and self.listable(link.entry)):
                break
            if link.entry.path in seen:
                return None
            entry = link.entry
            seen.add(entry.path)
        return entry if len(seen) > 1 else None

    def visible(self, entry: Entry) -> bool:
        if not self.hidden and entry.role is not Role.TRASHED:
            return True
        if self._in_hidden(entry.path):
            return False
        files = self.vault.hidden_files
        return entry.role is not Role.FILE or not files.hides(entry, self.hidden, self._in_hidden)

    def record_links(self, edits: list[FileEdit]) -> None:
        """Make sure that no link in an agent's edits opens a hidden attachment to it."""
        if self.is_agent:
            files = self.vault.hidden_files
            # Finding links means parsing whole notes. While nothing is hidden, most are spared.
            relevant = edits if self.hidden else list(filter(files.may_matter, edits))
            files.record(relevant, self.visible)

    def listable(self, entry: Entry) -> bool:
        """Whether to bring an entry up unasked, in a suggestion, a backlink or a report."""
        return self.visible(entry) and not (self.is_agent and entry.may_be_credential)

    def resolve(self, target: str, source: str) -> ResolvedLink | None:
        return self.catalog.resolve(target, source, self.visible)

    def referrers(self, path: str) -> list[Entry]:
        """The other cards, and the canvases, that link to a note."""
        entry = self.catalog.get(path)
        found = self.catalog.referrers(entry, self.visible) if entry else []
        return [
            other for other in found if other.role is not Role.RESERVED and self.listable(other)
        ]

    def stats_tracker(self) -> StatsTracker:
        self._tighten()
        fixed = copy.copy(self)  # The tracker outlives the call, and is for one set of folders.
        fixed._revision = None
        return self.vault.stats_tracker(fixed.hidden, fixed.visible, self.settings.hard_limit)

    def stats(self) -> VaultStats:
        return self.stats_tracker().stats()

    def record_read(self, action: str, subject: str, hits: Iterable[str] = ()) -> None:
        """Let the person see what an agent has read or searched for."""
        self.vault.service(Recorder).add_read(self.actor, action, subject, hits)

    def load(self, path: str) -> Note:
        """The note as it is on disk now."""
        if self.hides(path):
            raise NotFound("There is no file {path}.", path=path)
        if self.is_agent and has_dot_part(path):
            raise Protected("{path} is in a folder that agents cannot use.", path=path)
        if self.is_agent and self.layout.is_closed_to_agents(path):
            raise Protected("{path} is closed to agents: old secrets may sit in it.", path=path)
        try:
            return self.folder.note(self.folder.read(path).data, path)
        except TooLong:
            if self.is_agent:  # It must not be told to go around the tools.
                raise
            raise TooLong(
                "{path} is over the limit of {limit} MiB for a note, so Cardkeep cannot open, "
                "change or delete it. Split or delete it with another program.",
                path=path,
                limit=MAX_NOTE_BYTES // MIB,
            ) from None

    def load_to_show(self, path: str) -> Note:
        note = self.load(path)
        self.check_grant(note)
        if note.problem and note.problem.kind == "not-utf8":
            raise Unreadable.saying(note.problem.message)
        return note

    def load_to_change(self, path: str) -> Note:
        self.check_place(path)
        note = self.load(path)
        self.check_note(note)
        self.check_grant(note)
        return note

    def masker(self, note: Note) -> Masker:
        entry = self.catalog.get(note.path)
        known_clean = entry and entry.version == note.version and not entry.has_secret
        active = self.screens(note) and not known_clean
        return Masker(note, active=active, allowed=self.allowed_secrets(note.path))

    def allowed_secrets(self, path: str) -> SecretMarks:
        return self.vault.service(AllowedSecrets).of(path)

    def title_of(self, note: Note) -> str:
        """A note's title as the actor may see it. The catalog spares a long note a second scan."""
        entry = self.catalog.get(note.path)
        if self.screens(note) and entry and entry.version == note.version:
            return entry.title
        return self.masker(note).field(note.title)

    def screens(self, note: Note) -> bool:
        """Whether secrets are refused in this note, and those already in it are masked."""
        return self.is_agent and self.settings.sensitive_scan and not note.is_credential

    def has_grant(self) -> bool:
        return not self.is_agent or self.vault.approvals.is_granted(self.actor.key)

    def check_grant(self, note: Note | None = None) -> None:
        """Require consent for a note if it is a credential, or without a note for all of them."""
        if (note is None or note.is_credential) and not self.has_grant():
            raise NeedsGrant(note.path, note.version) if note else NeedsGrant()

    def check_place(self, path: str) -> None:
        """Refuse a write at this path, whatever is there."""
        if has_dot_part(path):
            raise Protected("{path} is a dot file or in a dot folder.", path=path)
        if in_packages(path):
            raise Protected("{path} is among programs' packages, where no card goes.", path=path)
        if not self.is_agent:
            return
        if is_instruction_file(path):
            raise Protected(
                "{path} gives agents their orders, so only the user changes it.", path=path
            )
        if self.layout.reserves(path):
            raise Protected("Only the user changes {path}.", path=path)
        if self.hides(path) or is_under(path, self.settings.read_only_folders):
            raise Protected("{path} is in a folder that agents may not change.", path=path)

    def check_is_card(self, path: str) -> None:
        if self.layout.role(path) is not Role.CARD:
            raise Protected("{path} is no card, so only the user changes it.", path=path)

    def check_note(self, note: Note) -> None:
        if self.is_agent and note.default_open:
            raise Protected(
                "{path} is given to every conversation, so only the user changes it.",
                path=note.path,
            )

    def check_edit(self, old: Note | None, new: Note) -> None:
        """Refuse an edit by which an agent would change the rules that bind it."""
        if not self.is_agent:
            return
        if not self.layout.indexed and marks_indexed(new.path, new.data):
            raise Protected("That would change the vault's layout, which only the user does.")
        if new.default_open or new.value("defaultopen") != (old and old.value("defaultopen")):
            raise Protected("Only the user sets defaultopen.")
        if old:
            self.check_guarded(old, old.properties, new.properties)
        among_credentials = self.folder.in_credentials(new.path)
        if old and (_typed_credential(old), old.is_credential) != (
            _typed_credential(new),
            new.is_credential or among_credentials,
        ):
            raise Protected("Only the user decides whether {path} is a credential.", path=old.path)
        if not old and new.is_credential and not among_credentials:
            raise Protected("Credentials belong in a folder named credentials.")

    def is_guarded(self, note: Note, key: str) -> bool:
        """Whether a property, however it is spelt, is the person's or Cardkeep's to set."""
        name = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", key).casefold()))
        if name == "source" and self.layout.indexed:
            return False  # There it says where knowledge is from, which the writer knows.
        return name in _GUARDED_KEYS or (name in _MEMORY_KEYS and self.is_memory(note))

    def check_guarded(self, note: Note, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
        """Refuse an agent's change to a guarded property of a note."""
        for key in sorted(old.keys() | new.keys()) if self.is_agent else ():
            if old.get(key) != new.get(key) and self.is_guarded(note, key):
                raise Protected(
                    "Only the user or Cardkeep sets {key}. Leave it out, or use another name.",
                    key=key,
                )


def _typed_credential(note: Note) -> bool:
    return note.prop("type").lower() == "credential"
