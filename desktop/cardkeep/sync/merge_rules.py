"""What a merge has to know about a vault's files: how each kind merges, and where it may go."""

from cardkeep.core.open_vault import OpenVault
from cardkeep.notes.merge_versions import merge_versions
from cardkeep.notes.names import has_md
from cardkeep.notes.note import parse_note
from cardkeep.sync.git.filters import filters_of
from cardkeep.sync.git.merging import Placement, Side
from cardkeep.sync.git.objects import Objects
from cardkeep.sync.git.texts import MergedFile, merge_log, merge_text, same_text
from cardkeep.sync.placing import Placing, are_two_cards
from cardkeep.sync.rules import COVERAGE, OBSIDIAN_TRASH, is_credential
from cardkeep.vault import generated_files, layout
from cardkeep.vault.folder import is_under


class MergeRules:
    """The vault's rules for a merge. Paths are relative to the vault."""

    def __init__(self, vault: OpenVault, objects: Objects) -> None:
        self._vault = vault
        self._objects = objects

    def is_private(self, path: str, data: bytes) -> bool:
        return is_credential(self._vault, path, data)

    def is_generated(self, path: str, data: bytes) -> bool:
        if path in (generated_files.INDEX, generated_files.KB):
            return generated_files.is_generated_index(data)
        if path == generated_files.MEMORY:
            return COVERAGE.search(data) is not None
        return path == generated_files.CHANGELOG and self._vault.indexer.layout.indexed

    def are_two_cards(self, path: str, one: bytes, other: bytes) -> bool:
        return has_md(path) and are_two_cards(parse_note(one, path), parse_note(other, path))

    def merge(
        self, path: str, base: bytes, ours: bytes, theirs: bytes, *, ours_first: bool
    ) -> MergedFile:
        """Merge one file. Generated text is theirs until it is rebuilt."""
        if same_text(ours, theirs):
            return MergedFile(ours)
        if self.is_generated(path, ours) and self.is_generated(path, theirs):
            if path == generated_files.CHANGELOG:
                return MergedFile(merge_log(base, ours, theirs))
            if path != generated_files.MEMORY:
                return MergedFile(theirs)
            block = COVERAGE.findall(theirs)[0]
            base, ours = (COVERAGE.sub(lambda _: block, side, count=1) for side in (base, ours))
        if not base and not self._may_join(path, ours, theirs):
            return MergedFile(ours, disputed=True)
        notes = (parse_note(side, "note.md") for side in (base, ours, theirs))
        if has_md(path) and (merged := merge_versions(*notes, ours_first=ours_first)):
            return MergedFile(merged.note.data, merged.same_lines or bool(merged.kept_keys))
        return merge_text(self._objects, base, ours, theirs)

    def placement(self, ours: Side, theirs: Side) -> Placement:
        prefix = self._objects.repository.prefix
        return Placing(self._vault.indexer.layout, prefix, ours, theirs, self.may_move).placement()

    def may_follow(self, source: str, path: str) -> bool:
        """Whether an edit may follow a note to its new path: not to the trash, nor off a filter."""
        if path.startswith((f"{layout.TRASH}/", OBSIDIAN_TRASH)):
            return False
        return self._keeps_filter(source, path)

    def may_move(self, source: str, path: str) -> bool:
        """Whether a file is guarded and filtered at another path just as it is at its own."""
        return self._guards(source) == self._guards(path) and self._keeps_filter(source, path)

    def _may_join(self, path: str, ours: bytes, theirs: bytes) -> bool:
        """Whether two files that were made apart may become one."""
        if self.is_generated(path, ours) != self.is_generated(path, theirs):
            return False
        is_private = self.is_private(path, ours) or self.is_private(path, theirs)
        return not is_private and not self.are_two_cards(path, ours, theirs)

    def _guards(self, path: str) -> tuple[bool, ...]:
        vault = self._vault
        settings = vault.guards.in_force(vault.settings())
        return (
            is_under(path, vault.hidden(settings)) or vault.hidden_paths.excludes(path),
            is_under(path, settings.read_only_folders),
            vault.folder.in_credentials(path),
        )

    def _keeps_filter(self, source: str, path: str) -> bool:
        repository = self._objects.repository
        source, path = repository.prefix + source, repository.prefix + path
        filters = filters_of(repository, [source, path])
        return filters.get(source) in (None, filters.get(path))
