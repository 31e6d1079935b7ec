"""The top of a card's page: its title, who wrote it, who sees it and whether it is still true."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from cardkeep.core.actor import PERSON, is_agent_name
from cardkeep.core.archives import SUPERSEDED
from cardkeep.curation.editing import OnDisk
from cardkeep.curation.standing import CardStanding, Reach
from cardkeep.notes.gist import shortened
from cardkeep.ui.parts.basics import ElidedLabel, Pill, column, label, panel, row, styled, tip, tool
from cardkeep.ui.parts.painting import Tone
from cardkeep.ui.theme import icon
from cardkeep.ui.words import ago, by, counted, dotted, tr

Badge = tuple[str, Tone]


class CardHeading(QWidget):
    """The card's place with the page's buttons, its title, a byline, and pills for its standing."""

    def __init__(self) -> None:
        super().__init__()
        self.place, self.title = ElidedLabel(look="small"), label(look="title")
        self.byline = label(look="muted")
        self.edit = _switch("pencil", tr("Edit"), tr("Edit the Markdown"))
        why = tr("Agents are told of a pinned card in every conversation, and ask to change it")
        self.pin = _switch("pin", tr("Pin"), why)
        self.history = _switch("activity", tr("History"), tr("Every earlier state of this card"))
        self.more = tool("more", tr("More actions"))
        self.reach, self.truth, self.review = Pill(), Pill(), Pill()
        pills = panel(row(self.truth, self.reach, self.review, None))
        pills.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        bar = row(self.place, self.edit, self.pin, self.history, self.more, gap=2, grow=self.place)
        self.setLayout(column(bar, column(self.title, self.byline, gap=4), pills, gap=12))

    def present(self, disk: OnDisk, standing: CardStanding | None, reads: int) -> None:
        """`standing` is None while it is being looked up."""
        card = disk.note
        project = card.project and tr("Project {name}", name=card.project)
        self.place.setText(dotted(project, card.path))
        self.title.setText(shortened(" ".join(card.title[:500].split()), 120))
        self.pin.setChecked(card.is_pinned)
        self.pin.setText(tr("Pinned") if card.is_pinned else tr("Pin"))
        self.byline.setText(_byline(standing, reads) if standing and disk.exists else " ")
        self.truth.announce(*_truth(disk))
        self.reach.announce(*_reach(standing.reach) if standing else ("", "plain"))
        unreviewed = standing and standing.is_unreviewed
        self.review.announce(tr("Not reviewed") if unreviewed else "", "info")
        self._fit_pills()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_pills()

    def _fit_pills(self) -> None:
        """Where the pills would overlap, the least needed one gives way."""
        room = self.width() - sum(pill.width() + 8 for pill in (self.truth, self.reach))
        self.review.setVisible(bool(self.review.text()) and self.review.width() <= room)


def _switch(picture: str, text: str, hint: str) -> QPushButton:
    widget = styled(QPushButton(icon(picture), text), "quiet")
    widget.setIconSize(QSize(20, 16))
    widget.setCheckable(True)
    widget.setToolTip(tip(hint))
    return widget


def _byline(standing: CardStanding, reads: int) -> str:
    if standing.is_imported:
        origin = tr("Imported")
    elif is_agent_name(standing.creator or PERSON.name):
        origin = tr("Saved by {who}", who=by(standing.creator))
    elif standing.is_memory:
        origin = tr("Saved by {who}", who=by(PERSON.name)) if standing.creator else tr("A memory")
    else:
        origin = tr("Your own note")
    edited, when = "", ago(standing.time) if standing.time else ""
    if standing.editor and standing.editor == standing.creator:
        when = when and tr("edited {when}", when=when)
    elif standing.editor:
        edited = tr("edited by {who}", who=by(standing.editor))
    read = counted("read once", "read {count} times", reads) if reads else ""
    return dotted(origin, edited, when, read)


def _truth(disk: OnDisk) -> Badge:
    card = disk.note
    if not disk.exists:
        return tr("No file"), "plain"
    if disk.trashed:
        return tr("In the trash"), "error"
    if card.status == SUPERSEDED:
        return tr("No longer true"), "warning"
    if card.is_expired:
        return tr("Expired"), "warning"
    if card.status == "archived":
        return tr("Archived"), "warning"
    return tr("Holds until {day}", day=card.expires) if card.expires else tr("Current"), "good"


def _reach(reach: Reach) -> Badge:
    badges: dict[Reach, Badge] = {
        "hidden": (tr("Hidden from agents"), "warning"),
        "credential": (tr("Agents must ask to read it"), "warning"),
        "always": (tr("Given to every conversation"), "plain"),
        "read": (tr("Agents can read it"), "plain"),
        "ask": (tr("Agents can read it, and ask to edit"), "plain"),
        "write": (tr("Agents can read and edit it"), "plain"),
    }
    return badges[reach]
