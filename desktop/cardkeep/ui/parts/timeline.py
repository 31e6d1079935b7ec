"""The history of the whole vault or of one card, with diffs and Undo."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cardkeep.core.requests import Undo
from cardkeep.curation.activity import MOST_FILES, Event, change_lines, events, text_after
from cardkeep.notes.merge import Line
from cardkeep.notes.names import stem_of
from cardkeep.operations.undo import Undone, undo
from cardkeep.ui.parts.basics import button, column, label, panel, row, split
from cardkeep.ui.parts.diff_view import DiffView
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import action_name, ago, clock, counted, dotted, say, tr, who
from cardkeep.vault.file_edits import KEPT_TEXTS

_PAGE = 200


def headline(event: Event) -> str:
    subject = stem_of(event.subject) if event.is_about_a_card else event.subject
    if event.use and event.use.cards and event.action == "context":
        subject = counted("{count} card", "{count} cards", len(event.use.cards))
    if not subject:
        return action_name(event.action)
    return tr("{action}: {subject}", action=action_name(event.action), subject=subject)


def _way(event: Event) -> str:
    """The tool and code of a refusal, or the way by which context was given."""
    if not event.use or event.use.code:
        return f"{event.use.way} ({event.use.code})" if event.use else ""
    return {
        "hook": tr("by the hook"),
        "plugin": tr("by the plugin"),
        "result": tr("with a tool's result"),
        "reminder": tr("as a reminder"),
        "instructions": tr("as the rules of memory"),
        "resource": tr("as a resource"),
        "prompt": tr("as a prompt"),
        "list": tr("as the list of all cards"),
    }.get(event.use.way, "")


def _file_count(event: Event) -> str:
    """Say how many files a bulk change touched: its headline names one, but Undo reverts all."""
    count = len(event.change.paths) if event.change else 0
    many = count > 1 and event.action in ("import", "sync", "undo")
    return tr("{count} files", count=f"{count:,}") if many else ""


class Timeline(QWidget):
    """A list of events, with the diff of the selected one and a button to undo it."""

    version_chosen = Signal(str)

    def __init__(self, session: Session, *, of_one_card: bool) -> None:
        super().__init__()
        self._session = session
        self._path, self._changes, self._reads, self._limit = "", True, True, _PAGE
        self._shown: Event | None = None
        nothing = tr("Nothing yet. What you and your agents do will be listed here.")
        self.list = RowList[Event](tr("Versions") if of_one_card else tr("Activity"), nothing)
        self.diff = DiffView(tr("What changed"))
        self._about = label(look="muted")
        self.undo_button = button(tr("Undo this change"), self._undo)
        self.other_button = (
            button(tr("Use this version"), self._use)
            if of_one_card
            else button(tr("Open card"), self._open)
        )
        self._of_one_card = of_one_card
        bar = row(self._about, self.other_button, self.undo_button, grow=self._about)
        detail, listing = column(bar, self.diff), column(self.list)
        detail.setContentsMargins(*((0, 10, 0, 0) if of_one_card else (14, 0, 0, 0)))
        listing.setContentsMargins(*((0, 6, 0, 6) if of_one_card else (0, 0, 8, 0)))
        panes = split(
            panel(listing), panel(detail), 170 if of_one_card else 300, upright=of_one_card
        )
        self.setLayout(column(panes))
        self.list.chosen.connect(self._show_selected)
        self.list.exhausted.connect(self._more)
        self._show_selected()

    def narrow(self, path: str = "", *, changes: bool = True, reads: bool = True) -> None:
        """Choose which events to list, and load them. With `path`, only those of that card."""
        self._path, self._changes, self._reads = path, changes, reads
        self._refresh()

    def _refresh(self) -> None:
        work = partial(
            events, limit=self._limit, path=self._path, changes=self._changes, reads=self._reads
        )
        self._session.read(self, work, self._fill, key="events")

    def _more(self) -> None:
        if len(self.list.rows) == self._limit:
            self._limit += _PAGE
            self._refresh()

    def _fill(self, found: list[Event]) -> None:
        self.list.fill(
            [
                Row(
                    event.change.id if event.change else event.time,
                    event,
                    action_name(event.action) if self._of_one_card else headline(event),
                    dotted(
                        who(event.client),
                        ago(event.time),
                        _file_count(event),
                        _way(event),
                        tr("undone") if event.change and event.change.undone else "",
                    ),
                )
                for event in found
            ]
        )
        if not self.list.selected:
            self.list.choose(0)
        self._show_selected()

    def _show_selected(self) -> None:
        event = next(iter(self.list.selected), None)
        change = event.change if event else None
        self.undo_button.setEnabled(bool(change and not change.undone))
        self.other_button.setEnabled(
            bool(change if self._of_one_card else event and event.is_about_a_card)
        )
        rescued = event and event.action in KEPT_TEXTS
        self.undo_button.setText(tr("Bring this text back") if rescued else tr("Undo this change"))
        if event == self._shown:
            return
        self._shown = event
        self._about.setText(
            dotted(who(event.client), clock(event.time), _way(event)) if event else ""
        )
        named = (event.use.cards or (event.subject,)) if event and event.use else ()
        self.diff.present([("same", name) for name in named])
        if change:

            def show(lines: list[Line]) -> None:
                if event == self._shown:
                    if len(change.paths) > MOST_FILES:
                        cut = tr("Only the first {count} files are shown.", count=MOST_FILES)
                        lines = [("file", cut), *lines]
                    self.diff.present(lines)

            self._session.read(self, partial(change_lines, change=change.id), show, key="diff")

    def _undo(self) -> None:
        if self._shown and (change := self._shown.change):
            work = partial(undo, request=Undo(change.id))
            self._session.write(self, work, self._tell_undone)

    def _tell_undone(self, undone: Undone) -> None:
        self._session.tell(" ".join([tr("Undone."), *map(say, undone.warnings)]))

    def _open(self) -> None:
        if self._shown:
            self._session.card_requested.emit(self._shown.subject)

    def _use(self) -> None:
        if self._shown and (change := self._shown.change):
            path = self._path

            def use(text: str | None) -> None:
                if text is not None and path == self._path:
                    self.version_chosen.emit(text)

            self._session.read(self, partial(text_after, change=change.id, path=path), use)
