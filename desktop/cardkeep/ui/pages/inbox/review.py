"""The Inbox's first tab: what needs the person, and then the changes to keep or undo."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from cardkeep.core.access import Access
from cardkeep.core.inbox import Inbox
from cardkeep.curation.card_changes import CardChange
from cardkeep.curation.reviewing import (
    Disagreement,
    Review,
    Sitting,
    disagreements,
    keep_changes,
    review,
    undo_changes,
    undoable,
)
from cardkeep.errors import CardkeepError, Conflict, Message
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.pages.inbox.changes import change_row, opening, why_not_undone
from cardkeep.ui.pages.inbox.feed import Feed
from cardkeep.ui.pages.inbox.items import FeedItem, Offer
from cardkeep.ui.pages.inbox.needs import needs
from cardkeep.ui.parts.basics import (
    Banner,
    ElidedLabel,
    EmptyState,
    button,
    column,
    label,
    row,
    rule,
)
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.words import counted, day, dotted, hour, say, tr, who

_PAGE = 50
_MOST_PAIRS = 2
_COMPARING_SECONDS, _COMPARING_PAUSE_MS = 0.05, 2000

T = TypeVar("T")
Ids = tuple[int, ...]


class ReviewTab(QWidget):
    """The feed of what waits, with a line that says what was done last and can take it back."""

    listed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.feed = Feed(tr("To review"))
        self.empty = EmptyState("inbox")
        self.problem = Banner(dismissible=True)
        self.done = ElidedLabel(look="muted")
        self.take_back_button = button(tr("Take back"), self.take_back, "link")
        self._rule = rule()
        self._keys = label(look="small", wrap=False)
        self._keys.setText(tr("K keep · E edit · U undo · Space details · Shift+K keep the group"))
        agents = partial(session.page_requested.emit, "agents")
        self.empty.buttons.addWidget(button(tr("See your agents"), agents))
        self.empty.explain(
            tr("Nothing to review"),
            tr(
                "What agents save or change appears here, for you to keep or undo. Try telling "
                "one: “Remember that I prefer short answers.”"
            ),
        )
        self.feed.cover_with(self.empty)
        foot = row(self._keys, self.done, self.take_back_button, gap=16, grow=self.done)
        foot.setContentsMargins(12, 0, 12, 0)
        self.done.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        policy = self.take_back_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.take_back_button.setSizePolicy(policy)
        self.setLayout(column(self.feed, self.problem, self._rule, foot, gap=2, grow=self.feed))
        self.setFocusProxy(self.feed)
        self._comparing = QTimer(self, singleShot=True, interval=_COMPARING_PAUSE_MS)
        self._comparing.timeout.connect(self._find_pairs)
        self.feed.exhausted.connect(self._more)
        self.feed.undo_requested.connect(self.take_back)
        session.changed.connect(self._follow_vault)
        self._start_afresh()

    @property
    def ids(self) -> Ids:
        """Every change that waited at the last look, listed or not."""
        return self._left(self._review.ids if self._review else ())

    def refresh(self) -> None:
        work = partial(review, limit=self._limit, earlier=self._review or Review())
        self._session.read(self, work, partial(self._adopt, set(self._settled)), key="review")
        self._show()

    def reveal(self, change: int) -> None:
        """Select the row of a change, as soon as it is listed."""
        self._wanted = change
        self.refresh()

    def keep(self, ids: Ids, title: str = "") -> None:
        def kept(marked: list[int]) -> None:
            many = counted("Kept {count} change.", "Kept {count} changes.", len(marked))
            said = tr("Kept “{title}”.", title=title) if title else many
            self._remember(said, lambda access: access.vault.service(Inbox).put_back(marked))

        self._act(ids, keep_changes, kept)

    def undo(self, ids: Ids, title: str = "") -> None:
        def undone(result: tuple[int, list[Message]]) -> None:
            many = counted("Undid {count} change.", "Undid {count} changes.", len(ids))
            said = tr("Undid “{title}”.", title=title) if title else many
            self._remember(said, partial(undo_changes, ids=[result[0]]))
            self.problem.announce("\n".join(map(say, result[1][:5])), "info")

        self._act(ids, undo_changes, undone)

    def ask_to_undo(self, ids: Ids) -> None:
        def go_ahead() -> None:
            dialog.accept()
            self.undo(ids)

        heading = counted("Undo {count} change?", "Undo {count} changes?", len(ids))
        dialog = Dialog(self, heading)
        effect = tr(
            "New cards go, and the others lose what was written. History can bring it back."
        )
        dialog.content.addWidget(label(effect))
        dialog.cancel_or(tr("Undo all"), go_ahead).setFocus()
        dialog.close_with_vault(self._session)
        dialog.open()

    def take_back(self) -> None:
        """Reverse the last Keep or Undo, so that its changes wait again."""
        if self._reversals:
            work = self._reversals.pop()
            self.done.setText("")
            self.take_back_button.setVisible(bool(self._reversals))
            self._session.write(self, work, lambda _: self.refresh(), self._refuse)

    def _act(self, ids: Ids, work: Callable[[Access, Ids], T], then: Callable[[T], None]) -> None:
        """Take the changes off the list at once, so that the next key meets the next row."""

        def succeeded(result: T) -> None:
            then(result)
            self._settled.update(ids)
            self.refresh()

        def failed(error: CardkeepError) -> None:
            self._leaving.difference_update(ids)
            self._refuse(error)
            self.refresh()
            if isinstance(error, Conflict) and work is undo_changes:
                offer = partial(self._offer_the_rest, error)
                self._session.read(self, partial(undoable, ids=ids), offer)

        if ids := self._left(ids):
            self.feed.setFocus()  # The banner may have it.
            self.problem.announce("")
            self._leaving.update(ids)
            self._show()
            self._session.write(self, lambda access: work(access, ids), succeeded, failed)

    def _remember(self, said: str, reversal: Callable[[Access], object]) -> None:
        self._reversals.append(reversal)
        self.done.setText(said)
        self.take_back_button.show()

    def _refuse(self, error: CardkeepError) -> None:
        self.problem.announce(why_not_undone(error), "error")

    def _offer_the_rest(self, error: Conflict, ids: Ids) -> None:
        if ids and self.problem.isVisible():
            text = counted("Undo the other change", "Undo the other {count} changes", len(ids))
            self.problem.announce(why_not_undone(error), "error", (text, partial(self.undo, ids)))

    def _follow_vault(self, old: State, new: State) -> None:
        if old.open_vault is not new.open_vault:
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._review: Review | None = None
        self._pairs: Sequence[Disagreement] = ()
        self._limit = _PAGE
        self._wanted = 0
        self._leaving: set[int] = set()
        """The changes that have been kept or undone, but may still be in `_review`."""
        self._settled: set[int] = set()
        """Those of them whose job has ended, so that any later look is right about them."""
        self._reversals: list[Callable[[Access], object]] = []
        self.done.setText("")
        self.take_back_button.hide()
        self._show()

    def _adopt(self, settled: set[int], found: Review) -> None:
        self._review = found
        self._leaving -= settled & self._settled
        self._settled -= settled
        self._show()
        for item in self.feed.rows:
            if self._wanted in item.ids:
                self.feed.choose(item)
        self._wanted = 0
        self._find_pairs()

    def _more(self) -> None:
        if self._review and len(self._review.ids) > self._limit:
            self._limit += _PAGE
            self.refresh()

    def _find_pairs(self) -> None:
        def show(found: tuple[list[Disagreement], int]) -> None:
            self._pairs, uncompared = found
            self._show()
            if uncompared:
                self._comparing.start()

        if self.isVisible():
            work = partial(disagreements, limit=_MOST_PAIRS, seconds=_COMPARING_SECONDS)
            self._session.read(self, work, show, lane="slow", key="pairs")

    def _left(self, ids: Ids) -> Ids:
        return tuple(i for i in ids if i not in self._leaving) if self._leaving else ids

    def _show(self) -> None:
        urgent = list(needs(self._session, self, self._pairs))
        heading = [FeedItem("needs", tr("Needs you"), "day")] if urgent else []
        self.feed.fill([*heading, *urgent, *self._changes()])
        self.empty.setVisible(bool(self._review) and not (self.feed.items or self.ids))
        for foot in (self._rule, self._keys):
            foot.setVisible(bool(self.ids))
        self.listed.emit()

    def _changes(self) -> Iterator[FeedItem]:
        for each in self._review.days if self._review else ():
            if items := [item for sitting in each.sittings for item in self._sitting(sitting)]:
                ids, title = self._left(each.ids), day(each.time)
                offers = self._offers_for_all(ids, tr("Keep the day"), tr("Undo the day"))
                yield FeedItem(title, title, "day", note=_count(ids), offers=offers, ids=ids)
                yield from items

    def _sitting(self, sitting: Sitting) -> Iterator[FeedItem]:
        if cards := [card for card in sitting.cards if self._left(card.ids)]:
            ids = self._left(sitting.ids)
            hours = "–".join(dict.fromkeys((hour(sitting.start), hour(sitting.end))))
            yield FeedItem(
                ("group", sitting.ids[-1]),
                who(sitting.client),
                "group",
                note=dotted(hours, _count(ids)),
                offers=self._offers_for_all(ids, tr("Keep all"), tr("Undo all")),
                ids=ids,
            )
            yield from map(self._row, cards)

    def _offers_for_all(self, ids: Ids, keep: str, undo: str) -> tuple[Offer, ...]:
        return (
            Offer("keep", keep, partial(self.keep, ids)),
            Offer("undo", undo, partial(self.ask_to_undo, ids)),
        )

    def _row(self, card: CardChange) -> FeedItem:
        ids = self._left(card.ids)
        return change_row(
            self.feed,
            card,
            Offer("keep", tr("Keep"), partial(self.keep, ids, card.title), "K"),
            *opening(self._session.edit_requested, card, tr("Edit"), "E"),
            Offer("undo", tr("Undo"), partial(self.undo, ids, card.title), "U", about=ids),
        )


def _count(ids: Ids) -> str:
    return counted("{count} change", "{count} changes", len(ids))
