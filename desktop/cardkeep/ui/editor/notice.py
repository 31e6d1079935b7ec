"""The banner on a card's page, which says what needs the person and offers the ways out."""

from PySide6.QtCore import Signal

from cardkeep.core.archives import SUPERSEDED
from cardkeep.curation.editing import OnDisk
from cardkeep.search.catalog import Entry
from cardkeep.ui.editor.open_note import OpenNote
from cardkeep.ui.parts.basics import Banner
from cardkeep.ui.words import by, clock, say, tr


class Notice(Banner):
    """Word of a conflict, or that the card is in the trash, unreadable or no longer true."""

    resolution_requested = Signal()
    restore_requested = Signal()
    revival_requested = Signal()
    successor_requested = Signal()

    def __init__(self, note: OpenNote) -> None:
        super().__init__(narrow=True)
        self._note = note

    def present(self, disk: OnDisk, successor: Entry | None) -> None:
        note, card, resolve = self._note, disk.note, self.resolution_requested.emit
        revive = tr("Make current again"), self.revival_requested.emit
        if note.in_conflict and disk.modified is not None:
            text = tr(
                "This card was changed by {who} at {theirs}, and that clashes with your unsaved "
                "text from {mine}.",
                who=by(*disk.authors),
                theirs=clock(disk.modified),
                mine=clock(note.typed_at),
            )
            offers = (tr("Compare…"), resolve), (tr("Save as copy"), note.save_copy)
            self.announce(text, "warning", *offers)
        elif note.in_conflict:
            text = tr("This card was deleted. Your unsaved text is still here.")
            offers = (tr("Save it again"), resolve), (tr("Set aside"), note.take_theirs)
            self.announce(text, "warning", *offers)
        elif disk.trashed:
            restore = tr("Restore"), self.restore_requested.emit
            self.announce(tr("This card is in the trash."), "info", restore)
        elif card.problem:
            self.announce(say(card.problem.message))
        elif not disk.exists:
            self.announce(tr("This file does not exist yet. Saving creates it."), "info")
        elif card.status == SUPERSEDED and successor:
            title = successor.title[:100]
            text = tr("This card is no longer true. “{title}” replaces it.", title=title)
            follow = tr("Open that card"), self.successor_requested.emit
            self.announce(text, "info", follow, revive)
        elif card.status == SUPERSEDED:
            self.announce(tr("This card is marked as no longer true."), "info", revive)
        elif card.is_expired:
            text = tr("This card has expired. It held until {day}.", day=card.expires)
            self.announce(text, "info", revive)
        else:
            self.announce("")
