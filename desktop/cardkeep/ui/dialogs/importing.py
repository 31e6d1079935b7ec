"""Bringing memories from another tool: a preview, the import, and one Undo."""

import threading
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QProgressBar, QWidget

from cardkeep.core.access import Access
from cardkeep.core.requests import Import, Undo
from cardkeep.errors import CardkeepError
from cardkeep.importing.operation import Cancelled, import_memories
from cardkeep.importing.records import Stage
from cardkeep.importing.results import Imported
from cardkeep.operations.undo import undo
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import button, label, row, styled
from cardkeep.ui.parts.controls import pick, typed_path
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import counted, dotted, say, tr

_PROGRESS_MS = 100


class _Run:
    """One preview or import, shared between its thread and the dialog."""

    def __init__(self, session: Session, request: Import) -> None:
        self._session, self.request = session, request
        self.cancelled = threading.Event()
        self.progress: tuple[Stage, int, int] = "reading", 0, 0

    def __call__(self, access: Access) -> Imported | None:
        try:
            return import_memories(access, self.request, self._report)
        except Cancelled:
            return None

    def _report(self, stage: Stage, done: int, total: int) -> None:
        if self.cancelled.is_set() or self._session.jobs.closed:
            raise Cancelled
        self.progress = stage, done, total


def _summary(found: Imported) -> str:
    tool = {
        "mcp-memory": tr("the MCP memory server"),
        "basic-memory": "basic-memory",
        "markdown": tr("Markdown notes"),
    }[found.format]
    folder = found.folder or tr("Top level")
    headline = {
        "preview": tr("This would import from {tool} into {folder}.", tool=tool, folder=folder),
        "imported": tr("Imported from {tool} into {folder}.", tool=tool, folder=folder),
        "unchanged": tr("There is nothing new to import."),
    }[found.state]
    counts = (
        (found.created, counted("{count} new card", "{count} new cards", found.created)),
        (found.appended, tr("{count} added to", count=f"{found.appended:,}")),
        (found.images, counted("{count} image", "{count} images", found.images)),
        (found.known, tr("{count} already in the vault", count=f"{found.known:,}")),
        (len(found.skipped), tr("{count} skipped", count=f"{len(found.skipped):,}")),
    )
    return f"{headline}\n{dotted(*(text for count, text in counts if count))}".strip()


def _rows(found: Imported) -> list[Row[None]]:
    """The rows of the list: skipped files and warnings first, then the cards."""
    remarks = [(tr("Skipped"), remark) for remark in found.skipped]
    remarks += [(tr("Worth a look"), remark) for remark in found.warnings]
    rows = [
        Row(number, None, dotted(kind, remark.file), say(remark.reason), flagged=True)
        for number, (kind, remark) in enumerate(remarks)
    ]
    actions = {"created": tr("New card"), "appended": tr("Added to")}
    for card in found.cards:
        taken = tr("the title “{title}” is taken", title=card.wanted) if card.wanted else ""
        rows.append(
            Row(card.path, None, card.title, dotted(actions[card.action], taken, card.path))
        )
    return rows


class ImportDialog(Dialog):
    """A dialog that previews an import, runs it, and offers to undo it."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent, tr("Import memories"), 600)
        self.resize(720, 540)
        self._session = session
        self._run: _Run | None = None
        self._found: Imported | None = None
        self.source = styled(QLineEdit(), name=tr("What to import"))
        self.source.setPlaceholderText(tr("The whole path of a file or folder"))
        choose = partial(pick, self, str(Path.home()), self.preview_of)
        self._inputs: list[QWidget] = [
            self.source,
            button(tr("File…"), partial(choose, file=True)),
            button(tr("Folder…"), choose),
        ]
        about = tr(
            "From the MCP memory server's file, a basic-memory project, or a folder of Markdown "
            "such as Claude Code's memory. The source is never changed."
        )
        nothing = tr("You will see what it adds before anything is written.")
        self.list = styled(RowList[None](tr("What the import adds"), nothing), "box")
        self.summary, self.again = label(), QCheckBox()
        self.bar = styled(QProgressBar(textVisible=False), name=tr("Import memories"))
        self.content.addWidget(label(about, "muted"))
        self.content.addLayout(row(*self._inputs))
        for widget in (self.list, self.summary, self.bar, self.again):
            self.content.addWidget(widget, 1 if widget is self.list else 0)
        self._undo_button = self.offer(tr("Undo the import"), self._undo)
        self._leave = self.offer("", self.reject)
        self._next = self.offer("", self._go_on, "primary")
        self._next.setDefault(True)
        self._ticks = QTimer(self, interval=_PROGRESS_MS)
        self._ticks.timeout.connect(self._show_progress)
        self.source.textChanged.connect(lambda _: self._start_over())
        self.again.clicked.connect(lambda: self._preview())
        self.close_with_vault(session)
        self._start_over()

    def reject(self) -> None:
        """Cancel the running work, or close the dialog if there is none.

        After cancelling it stays open to show the result, as the import may have finished.
        """
        if self._run:
            self._run.cancelled.set()
        else:
            super().reject()

    def done(self, result: int) -> None:
        if self._run:
            self._run.cancelled.set()
        super().done(result)

    def _start_over(self) -> None:
        self.again.setChecked(False)
        self.problem.hide()
        self._show(None)

    def preview_of(self, path: str) -> None:
        self.source.setText(path)
        self._preview()

    def _request(self) -> Import:
        return Import(typed_path(self.source), again=self.again.isChecked())

    def _preview(self) -> None:
        self._start(self._request())

    def _go_on(self) -> None:
        if self._found and self._found.state == "preview":
            self._start(replace(self._request(), confirm=True, version=self._found.version))
        else:
            self._preview()

    def _start(self, request: Import) -> None:
        self._run = _Run(self._session, request)
        self.problem.hide()
        self._ticks.start()
        self._show_progress()
        self._show_buttons()
        self._session.read(self, self._run, self._finish, self._fail, lane="long")

    def _finish(self, found: Imported | None) -> None:
        self._show(found)
        if not found:
            self.problem.announce(tr("Cancelled. Nothing was imported."), "info")

    def _fail(self, error: CardkeepError) -> None:
        self._show(None)
        self.refuse(error)

    def _show(self, found: Imported | None) -> None:
        self._run, self._found = None, found
        self._ticks.stop()
        self.summary.setText(_summary(found) if found else "")
        self.list.fill(_rows(found) if found else [])
        if found and found.deleted:
            self.again.setText(
                counted(
                    "Bring back {count} card that was imported before and deleted since",
                    "Bring back {count} cards that were imported before and deleted since",
                    found.deleted,
                )
            )
        self.again.setVisible(bool(found and found.deleted) or self.again.isChecked())
        self._show_buttons()

    def _show_buttons(self) -> None:
        state, busy = self._found.state if self._found else "", bool(self._run)
        for widget in (*self._inputs, self.again):
            widget.setEnabled(not busy and state != "imported")
        self.bar.setVisible(busy)
        self.summary.setVisible(bool(self.summary.text()))
        self._undo_button.setVisible(state == "imported")
        over = state in ("imported", "unchanged") and not busy
        self._leave.setText(tr("Close") if over else tr("Cancel"))
        self._next.setText(tr("Import") if state == "preview" else tr("Preview"))
        self._next.setVisible(state != "imported")
        self._next.setEnabled(not busy and bool(typed_path(self.source)))

    def _show_progress(self) -> None:
        if self._run:
            stage, done, total = self._run.progress
            name = {
                "reading": tr("Reading the source…"),
                "comparing": tr("Comparing with the vault…"),
                "planning": tr("Preparing the cards…"),
                "writing": tr("Writing the cards…"),
            }[stage]
            self.summary.setText(dotted(name, f"{done:,} / {total:,}" if total else ""))
            self.bar.setRange(0, total)
            self.bar.setValue(done)

    def _undo(self) -> None:
        if self._found:
            session, done = self._session, tr("Undone.")
            work = partial(undo, request=Undo(self._found.change))
            self.carry_out(session, work, lambda _: session.tell(done))
