"""The list of a vault's findings, beside the chosen one."""

from collections import Counter
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListView, QStackedWidget, QWidget

from cardkeep.curation.health import Found, Report, bring_back, dismiss, report
from cardkeep.ui.parts.basics import EmptyState, button, choices, column, label, split
from cardkeep.ui.parts.finding_pane import FindingPane, kind_names
from cardkeep.ui.parts.list_pane import LIST_WIDTH, ListHeading, list_pane
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, dotted, say, tr

_FIRST_ROWS = 200
_COMPARING_SECONDS = 0.3
_UNSEEN_MS = 2000
_DISMISSED = "dismissed"


class FindingsView(QWidget):
    """The findings about memories, or those about own notes."""

    recounted = Signal()

    def __init__(self, session: Session, heading: str, *, memories: bool) -> None:
        super().__init__()
        self._session, self._memories = session, memories
        self._found: list[Found] = []
        self._limit = _FIRST_ROWS
        self.count = 0
        """How many findings are not dismissed."""
        self._heading = ListHeading()
        self._heading.title.setText(heading)
        self.kinds = choices(tr("Show"), {"": tr("All findings")})
        self._progress = label(look="small")
        self._progress.hide()
        self.list = RowList[Found](heading, tr("Checking…"))
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.pane = FindingPane(session)
        self._empty = EmptyState("tidy" if memories else "health")
        self._all = button("", self._dismiss)
        self._empty.buttons.addWidget(self._all)
        self._right = QStackedWidget()
        self._right.addWidget(self._empty)
        self._right.addWidget(self.pane)
        left = list_pane(self._heading, self.kinds, self._progress, self.list)
        self.setLayout(column(split(left, self._right, LIST_WIDTH)))
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._load)
        key = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._dismiss)
        key.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.kinds.activated.connect(lambda _: self._fill())
        self.list.chosen.connect(self._show_choice)
        self.list.opened.connect(self._open)
        self.list.exhausted.connect(self._more)
        self.pane.dismissal_requested.connect(self._dismiss)
        session.meaning_changed.connect(self.refresh)
        self._show_choice()

    def refresh(self) -> None:
        """Check the vault. Out of sight, where only the count shows, that is done less often."""
        if self.isVisible():
            self._load()
        elif not self._later.isActive():
            self._later.start(0 if self.list.placeholder else _UNSEEN_MS)

    def _load(self) -> None:
        if self._session.state.indexing:  # A partial index would report false dead links.
            self._show_progress(tr("Reading the vault…"))
            return
        seconds = _COMPARING_SECONDS if self.isVisible() else 0
        work = partial(report, memories=self._memories, seconds=seconds)
        self._session.read(self, work, self._show, lane="slow", key="report")

    def _show(self, found: Report) -> None:
        left = found.uncompared
        self._show_progress(tr("Comparing cards: {count} to go", count=left) if left else "")
        order = list(kind_names())
        self._found = sorted(found.found, key=lambda each: order.index(each.finding.kind))
        self.count = sum(not each.is_dismissed for each in self._found)
        self.list.placeholder = ""
        self._offer_kinds()
        self._fill()
        self.recounted.emit()
        if left and self.isVisible():
            self._later.start(100)

    def _show_progress(self, text: str) -> None:
        self._progress.setText(text)
        self._progress.setVisible(bool(text))

    def _offer_kinds(self) -> None:
        """List the kinds that have findings. If the chosen one has none left, show all."""
        counts = Counter(_DISMISSED if f.is_dismissed else f.finding.kind for f in self._found)
        names = [*kind_names().items(), (_DISMISSED, tr("Dismissed"))]
        items = [("", tr("All findings"))]
        items += [(kind, f"{name} ({counts[kind]:,})") for kind, name in names if counts[kind]]
        box, chosen = self.kinds, self.kinds.currentData()
        if items != [(box.itemData(n), box.itemText(n)) for n in range(box.count())]:
            box.clear()
            for kind, text in items:
                box.addItem(text, kind)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        box.setEnabled(len(items) > 1)

    def _fill(self) -> None:
        chosen, place = self.kinds.currentData(), self.list.currentIndex().row()
        wanted = [
            each
            for each in self._found
            if each.is_dismissed == (chosen == _DISMISSED)
            and chosen in ("", _DISMISSED, each.finding.kind)
        ]
        names = kind_names()
        self._heading.count(len(wanted))
        self.list.fill([_row(each, names[each.finding.kind]) for each in wanted[: self._limit]])
        if not self.list.selected:  # The next one takes the place of one that has been seen to.
            self.list.choose(min(max(place, 0), len(self.list.rows) - 1))
        self._show_choice()

    def _more(self) -> None:
        if len(self.list.rows) >= self._limit:
            self._limit *= 2
            self._fill()

    def _show_choice(self) -> None:
        chosen = self.list.selected
        self._all.setVisible(len(chosen) > 1)
        if len(chosen) == 1:
            self.pane.present(chosen[0])
        elif chosen:
            self._empty.explain(tr("{count} findings selected", count=len(chosen)), "")
            self._all.setText(
                tr("Bring back") if chosen[0].is_dismissed else tr("Dismiss for good")
            )
        elif self.list.placeholder or self.list.rows:
            self._empty.explain("", "")
        elif self._memories:
            text = tr("Memories that repeat, contradict or outlive each other will be listed here.")
            self._empty.explain(tr("Nothing needs tidying"), text)
        else:
            text = tr("Dead links, secrets and duplicates in your notes will be listed here.")
            self._empty.explain(tr("Nothing to mend"), text)
        self._right.setCurrentWidget(self.pane if len(chosen) == 1 else self._empty)

    def _open(self) -> None:
        for found in self.list.selected[:1]:
            self._session.card_requested.emit(found.finding.path)

    def _dismiss(self) -> None:
        """Dismiss the chosen findings, or bring them back if they are dismissed."""
        if chosen := self.list.selected:
            findings, back = [each.finding for each in chosen], chosen[0].is_dismissed
            done = tr("Brought back.") if back else tr("Dismissed. The filter can bring it back.")
            work = partial(bring_back if back else dismiss, findings=findings)
            self._session.write(self, work, lambda _: self._session.tell(done))


def _row(found: Found, section: str) -> Row[Found]:
    finding, title, detail = found.finding, found.title, say(found.finding.detail)
    if finding.kind == "dead":
        sources = abridged([found.title, *finding.also], " ", 1)
        title, detail = f"[[{finding.subject}]]", tr("Linked from {names}", names=sources)
    detail = dotted(tr("Hidden") if found.is_hidden else "", detail)
    lock = "lock" if found.is_hidden else ""
    return Row(finding.dismissal, found, title, detail, icon=lock, section=section)
