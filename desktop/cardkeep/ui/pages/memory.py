"""Memory: what agents have saved, by pin, project and state."""

from cardkeep.core.access import Access
from cardkeep.curation.browsing import CardFilter, MemoryCounts, is_in_memory, memory_counts
from cardkeep.curation.organising import Blank
from cardkeep.ui.pages.cards import CardsPage, ListTexts
from cardkeep.ui.pages.page import View
from cardkeep.ui.parts.conversations import ConversationsView
from cardkeep.ui.parts.findings import FindingsView
from cardkeep.ui.parts.overview import MemoryCharts
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr

_CONVERSATIONS = "conversations"


class MemoryPage(CardsPage):
    """The page of memories, with what needs tidying, the charts and past conversations."""

    name = "memory"

    def __init__(self, session: Session) -> None:
        super().__init__(session, snippet_lines=2)
        self._counts: MemoryCounts | None = None
        self.findings = FindingsView(session, tr("Needs tidying"), memories=True)
        self.charts = MemoryCharts()
        self.conversations = ConversationsView(session)
        self.add_view(_CONVERSATIONS, self.conversations)
        self.add_view("tidy", self.findings)
        self.add_view("overview", self.charts)
        self.findings.recounted.connect(self._list_views)
        self.show_part("")

    @staticmethod
    def title() -> str:
        return tr("Memory")

    @staticmethod
    def holds(access: Access, path: str) -> bool:
        return is_in_memory(access, path)

    def refresh(self) -> None:
        super().refresh()
        self.session.read(self, memory_counts, self._take_counts, lane="slow", key="counts")
        self.findings.refresh()
        self.conversations.refresh()

    def show_part(self, part: str) -> None:
        super().show_part(part)
        if part.startswith(_CONVERSATIONS):
            self.conversations.present(part.removeprefix(_CONVERSATIONS))

    def start_search(self) -> bool:
        if not self.conversations.field.isVisible():
            return super().start_search()
        self.conversations.field.setFocus()
        self.conversations.field.selectAll()
        return True

    def filter_for(self, part: str) -> CardFilter:
        kind, _, name = part.partition("/")
        for shelf in ("pinned", "me", "project", "superseded", "unused", "trash", "drafts"):
            if kind == shelf:
                return CardFilter(shelf, name, "memories")
        return CardFilter(among="memories")

    def blank_for(self, card_filter: CardFilter) -> Blank:
        vault = self.session.state.open_vault
        about_me = "me" if vault and vault.indexer.layout.indexed else "user"
        return Blank(about_me if card_filter.kind == "me" else "", project=card_filter.name)

    def texts_for(self, card_filter: CardFilter) -> ListTexts:
        days = self.session.state.settings.history_days
        unused = tr("No agent has read, found or been given these in {days} days.", days=days)
        return {
            "all": ListTexts(
                tr("All memories"), tr("No memories yet. Ask an agent to remember something.")
            ),
            "pinned": ListTexts(
                tr("Pinned"),
                tr("Nothing is pinned. Open a memory and choose Pin."),
                tr("Agents are told these first, and ask before changing them."),
            ),
            "me": ListTexts(tr("About me"), "", tr("What agents know about you in every project.")),
            "project": ListTexts(card_filter.name, tr("This project has no memories.")),
            "superseded": ListTexts(
                tr("Superseded"),
                tr("Every memory is current."),
                tr("Replaced, expired or archived. Agents are not reminded of these."),
            ),
            "unused": ListTexts(
                tr("Never used"),
                tr("Agents have used every memory."),
                unused if days else tr("Use is not recorded while the history is off."),
            ),
        }.get(card_filter.kind) or super().texts_for(card_filter)

    def _take_counts(self, counts: MemoryCounts) -> None:
        self._counts = counts
        self.charts.present(counts)
        self._list_views()

    def _list_views(self) -> None:
        if not self._counts:
            return
        count = self._counts.shelves
        projects = tuple(
            View(f"project/{name}", name, "project", number)
            for name, number in self._counts.projects
        )
        upkeep = (
            View("tidy", tr("Needs tidying"), "tidy", self.findings.count),
            View("unused", tr("Never used"), "unused", count["unused"]),
            View("superseded", tr("Superseded"), "superseded", count["superseded"]),
            View("trash", tr("Trash"), "trash", count["trash"]),
            View("overview", tr("Overview"), "chart"),
        )
        self.set_views(
            [
                View("", tr("All memories"), "cards", count["all"]),
                *self.drafts_view(count["drafts"]),
                View("pinned", tr("Pinned"), "pin", count["pinned"]),
                View("me", tr("About me"), "person", count["me"] + 1),
                View(_CONVERSATIONS, tr("Conversations"), "conversation"),
                *([View("projects", tr("Projects"), children=projects)] if projects else []),
                View("upkeep", tr("Upkeep"), children=upkeep),
            ]
        )
