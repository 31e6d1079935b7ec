"""What an agent is told in a new conversation, for a working folder and a message."""

import os
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from cardkeep.conversations.records import PREFIX
from cardkeep.core.hosts import UNKNOWN_HOST, Host
from cardkeep.curation.telling import Told, ToldCard, is_reminded, told
from cardkeep.curation.usage import BYTES_PER_TOKEN
from cardkeep.errors import CardkeepError
from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.parts.basics import Banner, button, column, label, monospaced, row, styled
from cardkeep.ui.parts.controls import pick, typed_path
from cardkeep.ui.parts.folding import Fold, ShortList
from cardkeep.ui.parts.rows import Row
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, dotted, say, tr

_TYPING_MS = 200
_LONGEST_SHOWN = 50_000


def _row(card: ToldCard) -> Row[str]:
    reasons = {
        "reminder": tr("Matches the message"),
        "user": tr("About you"),
        "pinned": tr("Pinned"),
        "preference": tr("Your preference"),
        "project": tr("This project"),
        "recent": tr("Recent here"),
        "important": tr("Important"),
        "conversation": tr("Where you left off"),
        "expanded": tr("Always given whole"),
        "listed": tr("Listed by name"),
    }
    title = tr("The last conversation") if card.path.startswith(PREFIX) else card.title
    return Row(
        (card.path, card.reason),
        card.path,
        tr("Your profile") if card.reason == "user" else title,
        card.text or card.path,
        pills=((reasons[card.reason], "info" if card.reason == "reminder" else "plain"),),
    )


class RawText(Fold):
    """A folded text to read and copy. A very long one is shown only in part."""

    def __init__(self, session: Session, heading: str) -> None:
        box = styled(QPlainTextEdit(readOnly=True), "box", heading)
        box.setTabChangesFocus(True)
        box.setFixedHeight(280)
        monospaced(box)
        copy = button(tr("Copy"), lambda: session.copy(self.text))
        super().__init__(heading, column(box, row(None, copy)))
        self.box, self.text = box, ""
        self.opened.connect(self._load)

    def present(self, text: str) -> None:
        if text != self.text:
            self.text = text
            if self.button.isChecked():
                self._load()

    def _load(self) -> None:
        place = self.box.verticalScrollBar().value()
        rest = "\n" + tr("… Copy gives all of it.") if len(self.text) > _LONGEST_SHOWN else ""
        self.box.setPlainText(self.text[:_LONGEST_SHOWN] + rest)
        self.box.verticalScrollBar().setValue(place)


class ToldPanel(QWidget):
    """The cards in an agent's context, each with its reason, above the raw text and JSON."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._host, self._vault, self._root = UNKNOWN_HOST, "", ""
        self.message = styled(QLineEdit(), name=tr("Message"))
        self.message.setPlaceholderText(tr("Try a message, to see what it is reminded of"))
        self.folder = styled(QLineEdit(), name=tr("Working folder"))
        self.folder.setPlaceholderText(tr("The project's folder, to see its memories"))
        choose = button(tr("Choose…"), partial(pick, self, str(Path.home()), self.folder.setText))
        self.notices, self._about = Banner(), label(look="muted")
        self.measure, self._nothing = label(look="small", wrap=False), label(look="muted")
        self.cards = ShortList[str](tr("What it is told"))
        self.raw, self.json = RawText(session, tr("Raw prompt")), RawText(session, "JSON")
        inputs = self._about, self.message, row(self.folder, choose)
        found = self.notices, self._nothing, self.cards, column(self.raw, self.json, gap=0)
        self._heading = label(look="heading", wrap=False)
        self.setLayout(column(row(self._heading, None, self.measure), *inputs, *found))
        self.cards.view.opened.connect(self._open)
        typing = QTimer(self, singleShot=True, interval=_TYPING_MS)
        typing.timeout.connect(self._refresh)
        for field in (self.folder, self.message):
            field.textChanged.connect(lambda _: typing.start())

    def present(self, host: Host, vault: str, *, connected: bool) -> None:
        self._host, self._vault = host, vault
        self._heading.setText(tr("What it is told") if connected else tr("What it would be told"))
        self.message.setVisible(is_reminded(host))
        self._about.setText(
            tr("A new conversation starts with these, so the model's provider sees them.")
            if is_reminded(host)
            else tr(
                "These come with its first call to Cardkeep, so the model's provider sees them. "
                "It has no hook, and so gets no reminders."
            )
        )
        self._refresh()

    def _refresh(self) -> None:
        asked = self._host, typed_path(self.folder), self.message.text(), self._vault
        manager = self._session.manager

        def look() -> tuple[Told, str]:
            found = told(manager, *asked)
            data = msgspec.json.encode(found.preview, enc_hook=str)
            return found, msgspec.json.format(data).decode()

        self._session.run(self, look, self._show, self._refuse, lane="long", key="told")

    def _show(self, result: tuple[Told, str]) -> None:
        found, data = result
        preview = found.preview
        self.cards.fill(list(map(_row, found.cards)))
        self.raw.present(found.text)
        self.json.present(data)
        size = tr("{size} of {budget} bytes", size=f"{found.size:,}", budget=f"{preview.budget:,}")
        tokens = tr("about {count} tokens", count=f"{round(found.size // BYTES_PER_TOKEN, -1):,}")
        over = tr("over the budget") if preview.size > preview.budget else ""
        self.measure.setText(dotted(tokens, over))
        self.raw.button.setText(dotted(tr("Raw prompt"), size))
        if is_reminded(self._host) and self.message.text().strip() and not preview.reminders:
            self._say_nothing(tr("This message brings up no further card."))
        else:
            empty = tr("Only the rules of memory so far. Pin a card, and it appears here.")
            self._say_nothing("" if found.cards else empty)
        self._root = next((source.root for source in preview.sources if not source.used), "")
        in_the_window = self._session.state.sync_notices
        notices = abridged([say(n) for n in preview.notices if n not in in_the_window], "\n", 6)
        actions = [(tr("Allow…"), self._allow)] if self._root else []
        self.notices.announce(notices, "warning", *actions)

    def _say_nothing(self, text: str) -> None:
        self._nothing.setText(text)
        self._nothing.setVisible(bool(text))

    def _refuse(self, error: CardkeepError) -> None:
        self.cards.fill([])
        self.raw.present("")
        self.json.present("")
        self.measure.clear()
        self.raw.button.setText(tr("Raw prompt"))
        self._say_nothing("")
        self.notices.announce(say(error.message), "error")

    def _open(self) -> None:
        session = self._session
        for path in self.cards.view.selected:
            if path.startswith(PREFIX):
                session.page_requested.emit(f"memory/conversations/{path}")
            elif os.path.isabs(path) or (self._vault and not session.state.shows(self._vault)):
                session.tell(tr("{path} is not in this vault.", path=path))
            else:
                session.card_requested.emit(path)

    def _allow(self) -> None:
        session, root = self._session, self._root

        def allow() -> None:
            trusted = dict.fromkeys((*session.state.settings.trusted_projects, root))
            session.configure(self, {"trusted_projects": tuple(trusted)})

        effect = tr(
            "Agents that work in {path} will be given the notes in its .memory folders. Allow "
            "only projects whose authors you trust.",
            path=root,
        )
        confirm(self, tr("Use this project's memory?"), effect, tr("Allow"), allow)
