"""Search as you type, with its list of cards."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from cardkeep.core.archives import SUPERSEDED
from cardkeep.curation.browsing import CardFilter, ListedCard, Listing, Order, list_cards
from cardkeep.notes.gist import shortened
from cardkeep.notes.names import stem_of
from cardkeep.search.catalog import Entry
from cardkeep.ui.parts.basics import Item, column, styled
from cardkeep.ui.parts.painting import Tone
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.theme import icon
from cardkeep.ui.words import ago, dotted, tr, who

_FIRST_HITS = 20
_FIRST_CARDS = 50
_LONGEST_PILL = 14


def search_field(name: str) -> QLineEdit:
    field = styled(QLineEdit(placeholderText=name), name=name)
    field.setClearButtonEnabled(True)
    field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
    return field


class Finder(QWidget):
    """A search field above a list of cards, which loads more as it is scrolled."""

    listed = Signal(Listing)

    def __init__(self, session: Session, *between: Item, snippet_lines: int = 1) -> None:
        super().__init__()
        self._session = session
        self.card_filter = CardFilter()
        self.order: Order = "best"
        self.left_out = ""
        """The path of a card that is never listed."""
        self.when_empty = tr("No cards yet. Write one, or ask an agent to remember something.")
        self._limit, self._has_more = _FIRST_CARDS, False
        self._listed_text = ""
        self._entered: str | None = None
        """The text at which Enter was pressed before its results had come."""
        self.field = search_field(tr("Search"))
        self.list = RowList[Entry](tr("Cards"), snippet_lines=snippet_lines)
        self.setLayout(column(self.field, *between, self.list, grow=self.list))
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
        if self._has_more:
            self._limit, self._has_more = 2 * self._limit, False
            self.refresh()

    def _fill(self, text: str, listing: Listing) -> None:
        self._listed_text = text
        self._has_more = listing.total > len(listing.cards) >= self._limit
        cards = [card for card in listing.cards if card.entry.path != self.left_out]
        self.list.placeholder = self._why_empty()
        self.list.fill([card_row(card, self.card_filter) for card in cards])
        self.listed.emit(listing)
        self._open_if_listed()

    def _why_empty(self) -> str:
        if self._session.state.indexing:
            return tr("Reading the vault…")
        if self.field.text().strip():
            return tr("No card matches. Try fewer or other words.")
        return self.when_empty


def card_row(card: ListedCard, shown_in: CardFilter) -> Row[Entry]:
    """A card as a row, without what the list that it is in already says."""
    entry = card.entry
    title = tr("Your profile") if card.is_user_file else entry.title or stem_of(entry.path)
    return Row(
        entry.path,
        entry,
        title,
        _detail(card, shown_in),
        card.snippet,
        card.marks,
        card.has_draft,
        icon="lock" if card.is_hidden else "pin" if entry.pinned else "",
        pills=_pills(card, shown_in),
        dimmed=entry.is_outdated,
    )


def _detail(card: ListedCard, shown_in: CardFilter) -> str:
    if card.is_user_file:
        return tr("Given to every conversation")
    edit, folder = card.edit, card.entry.path.rpartition("/")[0]
    when = ago(edit.time) if edit.time else ""
    hidden = tr("Hidden") if card.is_hidden else ""
    if shown_in.among == "memories":
        used = tr("used {when}", when=ago(card.used)) if card.used else tr("never used")
        return dotted(who(edit.client), when, hidden or used)
    is_known = shown_in.kind == "folder" and folder == shown_in.name
    editor = who(edit.client) if edit.client != "editor" else ""
    return dotted(hidden, "" if is_known else folder.rpartition("/")[2], editor, when)


def _pills(card: ListedCard, shown_in: CardFilter) -> tuple[tuple[str, Tone], ...]:
    """One label at most, as the title needs the room."""
    entry = card.entry
    if entry.status == SUPERSEDED:
        return ((tr("Superseded"), "warning"),)
    if entry.is_outdated:
        return ((tr("Expired") if entry.is_expired else tr("Archived"), "warning"),)
    if entry.project and shown_in.kind != "project":
        return ((shortened(entry.project, _LONGEST_PILL), "plain"),)
    return ((tr("Memory"), "plain"),) if card.is_memory and shown_in.among == "every" else ()
