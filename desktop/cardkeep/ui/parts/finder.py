"""Search as you type, with its list of cards."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from cardkeep.core.archives import SUPERSEDED
from cardkeep.curation.browsing import CardFilter, Listed, Listing, Order, list_cards
from cardkeep.notes.names import stem_of
from cardkeep.search.catalog import Entry
from cardkeep.ui.parts.basics import column, row, styled
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.theme import icon
from cardkeep.ui.words import ago, dotted, tr, who

_FIRST_HITS = 20
_FIRST_CARDS = 100


class Finder(QWidget):
    """A search field above a list of cards, which loads more as it is scrolled."""

    listed = Signal(Listing)

    def __init__(self, session: Session, *tools: QWidget) -> None:
        super().__init__()
        self._session = session
        self.card_filter = CardFilter()
        self.order: Order = "best"
        self._limit, self._total = _FIRST_CARDS, 0
        self._listed_text = ""
        self._entered: str | None = None
        """The text at which Enter was pressed before its results had come."""
        self.field = styled(QLineEdit(placeholderText=tr("Search")), name=tr("Search"))
        self.field.setClearButtonEnabled(True)
        self.field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.list = RowList[Entry](tr("Cards"))
        self.setLayout(column(row(self.field, *tools, gap=4), self.list))
        self.field.textChanged.connect(self.restart)
        self.list.exhausted.connect(self._more)

    def restart(self) -> None:
        """Reload the list from the top, after the text, filter or order has changed."""
        self._limit = _FIRST_HITS if self.field.text().strip() else _FIRST_CARDS
        self.list.scrollToTop()
        self.refresh()

    def refresh(self) -> None:
        text = self.field.text()
        work = partial(
            list_cards, card_filter=self.card_filter, text=text, order=self.order, limit=self._limit
        )
        self._session.read(self, work, partial(self._fill, text), lane="list", key="list")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Steer the list with the keys that the search field does not use."""
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if step:
            self.list.choose(self.list.currentIndex().row() + step if self.list.selected else 0)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._entered = self.field.text()
            self._open_if_listed()
        elif event.key() == Qt.Key.Key_Escape and self.field.text():
            self.field.clear()
        else:
            super().keyPressEvent(event)

    def _open_if_listed(self) -> None:
        """Act on a pending Enter: open the selected or top row once the results have arrived.

        Opening a result of an earlier text would send the next keys into the wrong card.
        """
        if self._entered != self.field.text():
            self._entered = None
        elif self._entered == self._listed_text:
            self._entered = None
            if self.list.rows:
                if not self.list.selected:
                    self.list.choose(0)
                self.list.opened.emit()

    def _more(self) -> None:
        if self._total > len(self.list.rows) >= self._limit:
            self._limit *= 2
            self.refresh()

    def _fill(self, text: str, listing: Listing) -> None:
        self._listed_text, self._total = text, listing.total
        self.list.placeholder = self._why_empty()
        self.list.fill([_row(card, card.entry.path in listing.drafts) for card in listing.cards])
        self.listed.emit(listing)
        self._open_if_listed()

    def _why_empty(self) -> str:
        if self._session.state.indexing:
            return tr("Reading the vault…")
        if self.field.text().strip():
            return tr("No card matches. Try fewer or other words.")
        if self.card_filter.kind == "trash":
            return tr("The trash is empty.")
        if self.card_filter.kind == "drafts":
            return tr("Everything is saved.")
        return tr("No cards yet. Write one, or ask an agent to remember something.")


def _row(card: Listed, unsaved: bool) -> Row[Entry]:
    entry = card.entry
    detail = dotted(
        _why_outdated(entry),
        entry.project,
        entry.path.rpartition("/")[0].rpartition("/")[2],
        ago(entry.modified) if entry.modified else "",
        who(entry.source),
    )
    title = entry.title or stem_of(entry.path)
    return Row(entry.path, entry, title, detail, card.snippet, card.marks, unsaved)


def _why_outdated(entry: Entry) -> str:
    if entry.status == SUPERSEDED:
        return tr("Superseded")
    return tr("Expired") if entry.is_expired else ""
