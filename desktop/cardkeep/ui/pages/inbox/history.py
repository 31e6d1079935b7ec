"""The Inbox's History tab: every change, read, search and refusal, with search and filters."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMenu, QWidget

from cardkeep.core.access_record import Use
from cardkeep.core.requests import ClearActivity
from cardkeep.curation.activity import ActivityFilter, activity, clients
from cardkeep.curation.card_changes import CardChange
from cardkeep.curation.reviewing import undo_changes
from cardkeep.errors import Message
from cardkeep.notes.names import stem_of
from cardkeep.operations.review import clear_activity
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.dialogs.comparing import bring_back
from cardkeep.ui.pages.inbox.changes import change_row, opening, why_not_undone
from cardkeep.ui.pages.inbox.feed import Feed
from cardkeep.ui.pages.inbox.items import FeedItem, Offer
from cardkeep.ui.parts.basics import (
    EmptyState,
    add_command,
    choices,
    column,
    label,
    row,
    tool,
)
from cardkeep.ui.parts.finder import search_field
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.words import abridged, action_name, counted, day, dotted, hour, say, tr, who
from cardkeep.vault.file_edits import KEPT_TEXTS

_PAGE = 50
_ICONS = {"read": "cards", "search": "search", "refused": "warning", "context": "context"}


class HistoryTab(QWidget):
    """The feed of everything that has happened in the vault, newest first."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._limit = _PAGE
        self._found: list[CardChange | Use] = []
        self._wanted = ActivityFilter()
        self._clients: dict[str, tuple[str, ...]] = {}
        """By the name that is shown, which several clients can share."""
        self.field = search_field(tr("Search by card name or query"))
        self.agents = choices(tr("Agent"), {"": tr("Everyone")})
        self.agents.setMinimumContentsLength(14)
        kinds = {
            "all": tr("Everything"),
            "changes": tr("Changes"),
            "uses": tr("Reads and refusals"),
        }
        self.kinds = choices(tr("Show"), kinds)
        more, self.menu = tool("more", tr("More")), QMenu(self)
        add_command(self.menu, tr("Clear the record…"), self._ask_to_clear)
        more.setMenu(self.menu)
        self.feed, self.empty = Feed(tr("History")), EmptyState("activity")
        self.feed.cover_with(self.empty)
        bar = row(self.field, self.agents, self.kinds, more, grow=self.field)
        bar.setContentsMargins(12, 12, 12, 0)
        self.setLayout(column(bar, self.feed, gap=4, grow=self.feed))
        self.setFocusProxy(self.feed)
        self.field.textChanged.connect(self._restart)
        self.agents.activated.connect(self._restart)
        self.kinds.activated.connect(self._restart)
        self.feed.exhausted.connect(self._more)
        session.changed.connect(self._follow_vault)

    def refresh(self) -> None:
        self._list()
        self._session.read(self, clients, self._offer_clients, lane="slow", key="clients")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.feed.setFocus()
        elif event.key() == Qt.Key.Key_Escape:
            self.field.clear()
        else:
            super().keyPressEvent(event)

    def _list(self) -> None:
        kinds, names = self.kinds.currentData(), self._clients.get(self.agents.currentData(), ())
        wanted = ActivityFilter(self.field.text(), names, kinds != "uses", kinds != "changes")
        known = {card.ids: card for card in self._found if isinstance(card, CardChange)}
        work = partial(activity, wanted=wanted, limit=self._limit, known=known)
        self._session.read(self, work, partial(self._show, wanted), lane="list", key="activity")

    def _restart(self) -> None:
        self._limit = _PAGE
        self._list()

    def _more(self) -> None:
        if len(self._found) == self._limit:
            self._limit += _PAGE
            self._list()

    def _follow_vault(self, old: State, new: State) -> None:
        if old.open_vault is not new.open_vault:
            self._found = []
            self.feed.fill([])

    def _offer_clients(self, found: set[str]) -> None:
        chosen = self.agents.currentData()
        named = groupby(sorted(found, key=who), who)
        shown = {name: tuple(sorted(same)) for name, same in named}
        shown = shown if chosen in ("", *shown) else shown | {chosen: self._clients[chosen]}
        if shown != self._clients:
            self._clients = shown
            self.agents.clear()
            for key in ("", *shown):
                self.agents.addItem(key or tr("Everyone"), key)
            self.agents.setCurrentIndex(self.agents.findData(chosen))

    def _show(self, wanted: ActivityFilter, found: list[CardChange | Use]) -> None:
        if wanted != self._wanted:
            self.feed.fill([])  # Another list starts at its top.
        self._wanted, self._found = wanted, found
        items: list[FeedItem] = []
        for title, of_day in groupby(found, lambda each: day(_time(each))):
            items.append(FeedItem(title, title, "day"))
            items += [self._use(e) if isinstance(e, Use) else self._change(e) for e in of_day]
        self.feed.fill(items)
        if wanted == ActivityFilter():
            nothing = tr("What you and your agents do will be listed here.")
            self.empty.explain(tr("Nothing yet"), nothing)
        else:
            self.empty.explain(tr("Nothing matches"), tr("Try other words, or fewer filters."))
        self.empty.setVisible(not found)

    def _change(self, card: CardChange) -> FeedItem:
        change, offers = card.changes[0], opening(self._session.card_requested, card, tr("Open"))
        if change.action in KEPT_TEXTS:
            bring = partial(bring_back, self._session, self, change.id)
            offers += (Offer("bring", tr("Bring this text back"), bring),)
        elif not change.undone:
            offers += (Offer("undo", tr("Undo"), partial(self._undo, card), "U"),)
        return change_row(self.feed, card, *offers, by=who(change.client))

    def _use(self, use: Use) -> FeedItem:
        title = use.subject
        offers: tuple[Offer, ...] = ()
        if use.action == "read":
            title = stem_of(use.cards[0])
            opener = partial(self._session.card_requested.emit, use.cards[0])
            offers = (Offer("open", tr("Open"), opener),)
        elif use.action == "context" and use.cards:
            title = counted("{count} card", "{count} cards", len(use.cards))
            offers = (Offer("more", tr("Details"), partial(self.feed.fold_or_unfold, use)),)
        names = abridged([stem_of(path) for path in use.cards], most=200)
        return FeedItem(
            use,
            title or action_name(use.action),
            icon=_ICONS[use.action],
            note=dotted(who(use.client), action_name(use.action) if title else "", _way(use)),
            aside=hour(use.time),
            details=(("muted", names),) if use.action == "context" else (),
            offers=offers,
            is_quiet=True,
        )

    def _undo(self, card: CardChange) -> None:
        def tell(result: tuple[int, list[Message]]) -> None:
            session.tell(" ".join([tr("Undone."), *map(say, result[1])]))

        session, work = self._session, partial(undo_changes, ids=card.ids)
        session.write(self, work, tell, lambda e: session.told.emit(why_not_undone(e), "error"))

    def _ask_to_clear(self) -> None:
        dialog = Dialog(self, tr("Clear the record?"))
        text = tr(
            "This deletes the record of agents' reads, searches, refusals and context, and cannot "
            "be undone. The history of changes stays."
        )
        dialog.content.addWidget(label(text))
        work = partial(clear_activity, request=ClearActivity())
        dialog.offer(tr("Cancel"), dialog.reject).setDefault(True)
        dialog.offer(tr("Clear the record"), lambda: dialog.carry_out(self._session, work))
        dialog.close_with_vault(self._session)
        dialog.open()


def _time(each: CardChange | Use) -> float:
    return each.time if isinstance(each, Use) else each.changes[0].time


def _way(use: Use) -> str:
    """The tool and code of a refusal, or the way by which context was given."""
    if use.code:
        return f"{use.way} ({use.code})"
    return {
        "hook": tr("by the hook"),
        "plugin": tr("by the plugin"),
        "result": tr("with a tool's result"),
        "reminder": tr("as a reminder"),
        "instructions": tr("as the rules of memory"),
        "resource": tr("as a resource"),
        "prompt": tr("as a prompt"),
        "list": tr("as the list of all cards"),
    }.get(use.way, "")
