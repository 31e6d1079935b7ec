"""Vault: the person's own notes, the folders with what agents may do in each, and the tags."""

from collections import defaultdict

from PySide6.QtWidgets import QMenu

from cardkeep.curation.browsing import CardFilter, Shelf, VaultCounts, vault_counts
from cardkeep.curation.guarding import Level
from cardkeep.curation.organising import Blank
from cardkeep.ui.pages.cards import CardsPage, ListTexts
from cardkeep.ui.pages.page import View
from cardkeep.ui.parts.findings import FindingsView
from cardkeep.ui.parts.folder_rights import RightsControl, level_effect, rights_menu
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr

_SHELVES: tuple[Shelf, ...] = ("folder", "tag", "trash", "drafts")
_MARKS: dict[Level, str] = {"hidden": "lock", "read": "eye", "write": ""}


class VaultPage(CardsPage):
    """The page of own notes. A folder or a tag lists the memories in it too."""

    name = "vault"

    def __init__(self, session: Session) -> None:
        rights = RightsControl(session)
        super().__init__(session, rights)
        self.rights = rights
        self._counts: VaultCounts | None = None
        self.findings = FindingsView(session, tr("Health"), memories=False)
        self.add_view("health", self.findings)
        self.findings.recounted.connect(self._list_views)
        self.show_part("")

    @staticmethod
    def title() -> str:
        return tr("Vault")

    def refresh(self) -> None:
        super().refresh()
        self._show_rights()
        self.session.read(self, vault_counts, self._take_counts, lane="slow", key="counts")
        self.findings.refresh()

    def view_menu(self, part: str) -> QMenu | None:
        shown = self.filter_for(part)
        return rights_menu(self.session, self, shown.name) if shown.kind == "folder" else None

    def filter_for(self, part: str) -> CardFilter:
        kind, _, name = part.partition("/")
        shelf: Shelf = next((each for each in _SHELVES if each == kind), "all")
        return CardFilter(shelf, name, "every" if name else "own")

    def blank_for(self, card_filter: CardFilter) -> Blank:
        return Blank(card_filter.name if card_filter.kind == "folder" else "", is_own=True)

    def texts_for(self, card_filter: CardFilter) -> ListTexts:
        none = tr("You have no notes of your own here. What agents save is in Memory.")
        return {
            "all": ListTexts(tr("My notes"), none),
            "folder": ListTexts(card_filter.name, tr("This folder has no notes.")),
            "tag": ListTexts(f"#{card_filter.name}", tr("No note has this tag.")),
        }.get(card_filter.kind) or super().texts_for(card_filter)

    def _take_counts(self, counts: VaultCounts) -> None:
        self._counts = counts
        self._list_views()
        self._show_rights()

    def _show_rights(self) -> None:
        """Offer the rights of the listed folder, unless it has gone: they would guard nothing."""
        shown = self.finder.card_filter
        exists = not self._counts or any(shown.name == name for name, *_ in self._counts.folders)
        self.rights.present(shown.name if shown.kind == "folder" and exists else "")

    def _list_views(self) -> None:
        if not self._counts:
            return
        count, folders = self._counts.shelves, _folder_tree(self._counts.folders)
        tags = tuple(View(f"tag/{name}", name, "tag", n) for name, n in self._counts.tags)
        self.set_views(
            [
                View("", tr("My notes"), "cards", count["all"]),
                *self.drafts_view(count["drafts"]),
                View("health", tr("Health"), "health", self.findings.count),
                View("trash", tr("Trash"), "trash", count["trash"]),
                *([View("folders", tr("Folders"), children=folders)] if folders else []),
                *([View("tags", tr("Tags"), children=tags)] if tags else []),
            ]
        )


def _folder_tree(folders: list[tuple[str, int, Level]]) -> tuple[View, ...]:
    hints = {level: level_effect(level) for level in _MARKS}
    inside: dict[str, list[View]] = defaultdict(list)
    for folder, count, level in reversed(folders):
        parent, _, name = folder.rpartition("/")
        children = tuple(reversed(inside[folder]))
        inside[parent].append(
            View(f"folder/{folder}", name, "folder", count, _MARKS[level], hints[level], children)
        )
    return tuple(reversed(inside[""]))
