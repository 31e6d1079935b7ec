"""The pane in which one note is read and written."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QTabWidget, QWidget

from cardkeep.core.access import Access
from cardkeep.core.archives import SUPERSEDED
from cardkeep.core.images import read_outside
from cardkeep.curation.editing import paste_image
from cardkeep.curation.retiring import successor_of
from cardkeep.curation.showing import destination
from cardkeep.errors import CardkeepError
from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes.head import read_head
from cardkeep.notes.note import Note
from cardkeep.notes.text import to_lf
from cardkeep.search.catalog import Entry
from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.dialogs.comparing import resolve_conflict
from cardkeep.ui.editor.meter import Meter
from cardkeep.ui.editor.open_note import OpenNote
from cardkeep.ui.editor.properties import PropertyForm
from cardkeep.ui.editor.surroundings import Surroundings
from cardkeep.ui.editor.text_box import MarkdownBox
from cardkeep.ui.parts.basics import Banner, ElidedLabel, button, column, label, row, tool
from cardkeep.ui.parts.preview import CardPreview
from cardkeep.ui.parts.timeline import Timeline
from cardkeep.ui.session import Session
from cardkeep.ui.words import clock, dotted, say, tr


class Editor(QWidget):
    """The pane for one note, with tabs for its text, preview, properties, links and versions."""

    restore_requested = Signal()
    revival_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.note = OpenNote(session, self)
        self._shown_opening = 0
        self._successors: dict[str, Entry | None] = {}
        """The card that has replaced the open one, under the open one's path."""
        self.title, self._place = ElidedLabel(look="title"), ElidedLabel(look="muted")
        self.more = tool("more", tr("More actions"))
        self.banner = Banner(narrow=True)
        self.body = MarkdownBox(session)
        self.preview = CardPreview(session)
        self.properties = PropertyForm()
        self.surroundings = Surroundings(session)
        self.versions = Timeline(session, of_one_card=True)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Views of the card"))
        for view, name in (
            (self.body, tr("Text")),
            (self.preview, tr("Preview")),
            (self.properties, tr("Properties")),
            (self.surroundings, tr("Links")),
            (self.versions, tr("Versions")),
        ):
            self.tabs.addTab(view, name)
        for text_view in (self.body, self.preview):
            text_view.setViewportMargins(0, 8, 0, 0)
        self.meter = Meter()
        self._unsaved = label(tr("Unsaved"), "muted", wrap=False)
        self.save_button = button(tr("Save"), self.save, "primary")
        heading = column(row(self.title, self.more), self._place, gap=2)
        foot = row(self.meter, self._unsaved, self.save_button, grow=self.meter)
        layout = column(heading, self.banner, self.tabs, foot, grow=self.tabs)
        layout.setContentsMargins(22, 14, 18, 10)
        self.setLayout(layout)

        self.note.replaced.connect(self._show_text)
        self.note.changed.connect(self._show_state)
        self.note.secret_found.connect(self._warn_of_secret)
        self.body.edited.connect(self._take_text)
        self.properties.edited.connect(self._take_text)
        self.body.image_pasted.connect(self._paste_image)
        self.body.link_clicked.connect(self._follow)
        self.preview.link_clicked.connect(self._follow)
        self.versions.version_chosen.connect(self._use_version)
        self.tabs.currentChanged.connect(self._show_view)
        session.content_changed.connect(self._refresh_view)
        session.changed.connect(self._show_state)

    def save(self) -> None:
        if not self.note.in_conflict:
            self.note.save()
        elif self.note.disk and self.note.disk.exists:
            self.compare()
        else:
            self._save_again()

    def compare(self) -> None:
        resolve_conflict(self._session, self.note, self)

    def start_typing(self) -> None:
        self.tabs.setCurrentWidget(self.body)
        self.body.setFocus()

    def toggle_preview(self) -> None:
        if self.tabs.currentWidget() is self.preview:
            self.start_typing()
        else:
            self.tabs.setCurrentWidget(self.preview)

    def _show_text(self) -> None:
        note = self.note
        same, self._shown_opening = self._shown_opening == note.openings, note.openings
        head = read_head(note.text[: MAX_FRONTMATTER_BYTES + 100], note.path)
        # Broken properties stay in the text, where they can be seen and mended.
        end = 0 if head.problem or not note.text[: head.end].endswith("\n") else head.end
        locked = bool(note.base and note.base.fatal_problem)
        self.properties.load(
            note.path, note.text[:end], locked=locked or (bool(head.end) and not end)
        )
        self.body.load(note.text[end:], locked=locked, keep_place=same)
        self._show_view()

    def _take_text(self) -> None:
        head, body = self.properties.head, self.body.text()
        if head and body and not head.endswith("\n"):
            head += "\n"
        self.note.type(head + body)

    def _body_text(self) -> str:
        return self.note.text[len(self.properties.head) :]

    def _show_state(self) -> None:
        note, disk = self.note, self.note.disk
        if not (note.base and disk):
            return
        self.title.setText(note.base.title)
        self._place.setText(dotted(*_facts(disk.note), note.path))
        self._unsaved.setVisible(note.modified)
        self.save_button.setEnabled(note.modified)
        self.meter.measure(len(self._body_text().strip()), self._session.state.settings)
        if note.in_conflict and disk.modified is not None:
            text = tr(
                "This card changed on disk at {theirs}. Your unsaved text is from {mine}.",
                theirs=clock(disk.modified),
                mine=clock(note.typed_at),
            )
            offers = (tr("Compare…"), self.compare), (tr("Save as copy"), note.save_copy)
            self.banner.announce(text, "warning", *offers)
        elif note.in_conflict:
            text = tr("This card was deleted. Your unsaved text is still here.")
            offers = (tr("Save it again"), self._save_again), (tr("Set aside"), note.take_theirs)
            self.banner.announce(text, "warning", *offers)
        elif disk.trashed:
            restore = tr("Restore"), self.restore_requested.emit
            self.banner.announce(tr("This card is in the trash."), "info", restore)
        elif note.base.problem:
            self.banner.announce(say(note.base.problem.message))
        elif not disk.exists:
            self.banner.announce(tr("This file does not exist yet. Saving creates it."), "info")
        else:
            self._announce_if_outdated(disk.note)

    def _announce_if_outdated(self, card: Note) -> None:
        revive = tr("Make current again"), self.revival_requested.emit
        if card.status == SUPERSEDED and (successor := self._successors.get(card.path)):
            text = tr("This card is no longer true. “{title}” replaces it.", title=successor.title)
            self.banner.announce(text, "info", (tr("Open that card"), self._open_successor), revive)
        elif card.status == SUPERSEDED:
            self.banner.announce(tr("This card is marked as no longer true."), "info", revive)
        elif card.is_expired:
            text = tr("This card has expired. It held until {day}.", day=card.expires)
            self.banner.announce(text, "info", revive)
        else:
            self.banner.announce("")

    def _find_successor(self) -> None:
        def found(path: str, successor: Entry | None) -> None:
            self._successors = {path: successor}
            self._show_state()

        if (disk := self.note.disk) and disk.note.status == SUPERSEDED:
            work = partial(successor_of, path=disk.note.path)
            self._session.read(self, work, partial(found, disk.note.path), key="successor")

    def _open_successor(self) -> None:
        for successor in filter(None, self._successors.values()):
            self._session.card_requested.emit(successor.path)

    def _show_view(self) -> None:
        if self.tabs.currentWidget() is self.preview:
            self.preview.present(self.note.path, self._body_text())
        self._refresh_view()

    def _refresh_view(self) -> None:
        self._find_successor()
        view, base = self.tabs.currentWidget(), self.note.base
        if base and view is self.surroundings:
            self.surroundings.present(base)
        elif base and view is self.versions:
            self.versions.narrow(base.path, reads=False)

    def _save_again(self) -> None:
        if self.note.disk:
            self.note.keep_mine(self.note.disk, self.note.text)

    def _use_version(self, text: str) -> None:
        if self.note.modified:
            self._session.told.emit(tr("Save or revert your changes first."), "warning")
        else:
            self.note.put(to_lf(text))
            self.start_typing()

    def _warn_of_secret(self, error: CardkeepError, save: Callable[[], None]) -> None:
        advice = tr(
            "Agents will see it masked, but the file holds it in plain text, and so will any "
            "copy or sync of the vault. Notes in a folder named credentials are guarded better."
        )
        confirm(self, say(error.message), advice, tr("Save anyway"), save)

    def _follow(self, target: str) -> None:
        work = partial(destination, target=target, source=self.note.path)
        self._session.read(self, work, self._session.card_requested.emit)

    def _paste_image(self, image: QImage | str) -> None:
        path = self.note.path

        def store(access: Access) -> str:
            if isinstance(image, QImage):
                buffer = QBuffer()
                image.save(buffer, "PNG")  # type: ignore[call-overload]
                return paste_image(access, path, "", bytes(buffer.data().data()))
            if Path(os.path.realpath(image)).is_relative_to(access.folder.root):
                return f"![[{access.folder.relative(image)}]]"
            return paste_image(access, path, *read_outside(access, image))

        def embed(text: str) -> None:
            if self.note.path == path:
                self.body.insertPlainText(text)

        self._session.write(self, store, embed)


def _facts(card: Note) -> Iterator[str]:
    """Whom a card is for, and for how long."""
    yield card.project and tr("Project {name}", name=card.project)
    yield tr("Pinned") if card.is_pinned else ""
    yield tr("Holds until {day}", day=card.expires) if card.expires and not card.is_expired else ""
