"""Past conversations by project and day, with search, beside the one that is open."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListView, QProgressBar, QStackedWidget, QWidget

from cardkeep.conversations.records import Conversation, ExchangeAddress
from cardkeep.core.requests import ForgetConversations
from cardkeep.curation.past import Talk, Talks, list_talks
from cardkeep.operations.conversations import forget_conversations
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import (
    Banner,
    EmptyState,
    button,
    choices,
    column,
    label,
    panel,
    split,
    styled,
)
from cardkeep.ui.parts.conversation_reader import ConversationReader, exchanges_in, title_of
from cardkeep.ui.parts.finder import search_field
from cardkeep.ui.parts.list_pane import LIST_WIDTH, ListHeading, list_pane
from cardkeep.ui.parts.rows import Row, RowList
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, counted, day, dotted, hour, say, tr, who

_FIRST_ROWS, _FIRST_HITS = 100, 20
_GATHER_MS = 400


class ConversationsView(QWidget):
    """The view of past conversations, or the way to turn them on."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._limit, self._total = _FIRST_ROWS, 0
        self._heading = ListHeading()
        self._heading.title.setText(tr("Past conversations"))
        self.field = search_field(tr("Search conversations"))
        self.projects = choices(tr("Project"), {"": tr("All projects")})
        self.projects.setMinimumWidth(100)
        self._reading = label(look="small")
        self.bar = styled(QProgressBar(textVisible=False), name=tr("Reading conversations"))
        self._progress = panel(column(self._reading, self.bar, margin=4, gap=4))
        self._progress.hide()
        self._notice = Banner(narrow=True)
        self.list = RowList[Talk](tr("Past conversations"), snippet_lines=2)
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.reader = ConversationReader(session)
        self._unopened = EmptyState("conversation")
        self._erase_all = button(tr("Erase…"), self._erase)
        self._unopened.buttons.addWidget(self._erase_all)
        self._off = EmptyState(
            "conversation",
            tr("Past conversations are not kept"),
            tr(
                "Cardkeep can keep what you and your agents said, so that you and any agent can "
                "search it later. An agent's provider sees what that agent finds."
            ),
        )
        self._off.buttons.addWidget(
            button(tr("Open privacy settings"), self._to_settings, "primary")
        )
        self._right, self._stack = QStackedWidget(), QStackedWidget()
        left = list_pane(
            self._heading, self.field, self.projects, self._progress, self._notice, self.list
        )
        self._browser = split(left, self._right, LIST_WIDTH)
        for widget in (self._unopened, self.reader):
            self._right.addWidget(widget)
        self._stack.addWidget(self._browser)
        self._stack.addWidget(self._off)
        self.setLayout(column(self._stack))
        self._later = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._later.timeout.connect(self.refresh)
        key = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._erase)
        key.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.field.textChanged.connect(self._restart)
        self.projects.activated.connect(self._restart)
        self.list.chosen.connect(self._open_chosen)
        self.list.opened.connect(self.reader.text.setFocus)
        self.list.exhausted.connect(self._more)
        self.reader.changed.connect(self._show_choice)
        self.reader.erasure_requested.connect(self._erase)
        session.conversations_changed.connect(self._refresh_soon)
        self._show_choice()

    def present(self, request: str) -> None:
        """Start afresh, with the search of "?TEXT" or the conversation of "/ADDRESS"."""
        self.projects.setCurrentIndex(0)
        self.field.setText(request[1:] if request.startswith("?") else "")
        self.list.select(set())
        self.reader.open(ExchangeAddress.parse(request[1:]) if request.startswith("/") else None)
        self._restart()

    def refresh(self) -> None:
        if self.isVisible():
            self._load()
            self.reader.refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Steer the list with the keys that the search field does not use."""
        keys = Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter
        if self.field.hasFocus() and event.key() in keys:
            self.list.setFocus()
            self.list.choose(0)
        elif event.key() == Qt.Key.Key_Escape and self.field.text():
            self.field.clear()
        else:
            super().keyPressEvent(event)

    def _refresh_soon(self) -> None:
        if not self._later.isActive():
            self._later.start()

    def _restart(self) -> None:
        self._limit = _FIRST_HITS if self.field.text().strip() else _FIRST_ROWS
        self.list.scrollToTop()
        self._load()

    def _more(self) -> None:
        if self._total > len(self.list.rows):
            self._limit = 2 * max(len(self.list.rows), _FIRST_HITS)
            self._load()

    def _load(self) -> None:
        project, text = self.projects.currentData(), self.field.text()
        work = partial(list_talks, project=project, text=text, limit=self._limit)
        self._session.read(self, work, partial(self._show, text), lane="list", key="list")

    def _show(self, text: str, found: Talks) -> None:
        is_on, status = bool(self._session.state.settings.conversations), found.status
        self._stack.setCurrentWidget(self._browser if is_on or found.kept else self._off)
        self._total = found.total
        self._heading.count(found.total)
        self._progress.setVisible(bool(status.total))
        self._reading.setText(
            tr("Reading conversations: {done} of {due}", done=status.done, due=status.total)
        )
        self.bar.setMaximum(max(status.total, 1))
        self.bar.setValue(status.done)
        if is_on:
            self._notice.announce("\n".join(map(say, status.problems)))
        else:
            off = tr("This is off. Nothing new is kept, and agents cannot see these.")
            self._notice.announce(off, "info", (tr("Open privacy settings"), self._to_settings))
        self._offer_projects(found.projects)
        none = tr("None yet. Talk to an agent, and the conversation appears here.")
        self.list.placeholder = (
            "" if status.total else tr("Nothing matches. Try other words.") if text else none
        )
        self.list.fill([_row(talk) for talk in found.talks])
        if (address := self.reader.address) and not self.list.selected:
            self.list.select({address, ExchangeAddress(address.conversation)})
        self._show_choice()

    def _offer_projects(self, names: list[str]) -> None:
        box, chosen = self.projects, self.projects.currentData()
        if names != [box.itemData(n) for n in range(1, box.count())]:
            box.clear()
            box.addItem(tr("All projects"), "")
            for name in names:
                box.addItem(name, name)
            box.setCurrentIndex(max(box.findData(chosen), 0))
            if box.currentData() != chosen:
                self._restart()

    def _chosen(self) -> list[Conversation]:
        """The selected conversations, or else the open one."""
        selected = {talk.conversation.id: talk.conversation for talk in self.list.selected}
        if len(selected) > 1:
            return list(selected.values())
        return [self.reader.stretch.conversation] if self.reader.stretch else []

    def _open_chosen(self) -> None:
        if len(chosen := self.list.selected) == 1:
            talk = chosen[0]
            self.reader.open(talk.address, {talk.snippet[a:b] for a, b in talk.marks})
        self._show_choice()

    def _show_choice(self) -> None:
        count = len(self._chosen())
        self._erase_all.setVisible(count > 1)
        if count > 1:
            self._unopened.explain(tr("{count} conversations selected", count=count), "")
        else:
            advice = tr("Choose one from the list, or search for something that was said.")
            self._unopened.explain(tr("No conversation is open"), advice)
        is_open = self.reader.address and count <= 1
        self._right.setCurrentWidget(self.reader if is_open else self._unopened)

    def _to_settings(self) -> None:
        self._session.page_requested.emit("settings/privacy")

    def _erase(self) -> None:
        if not (chosen := self._chosen()):
            return
        heading = counted("Erase this conversation?", "Erase {count} conversations?", len(chosen))
        dialog = Dialog(self, heading)
        titles = abridged([title_of(each) for each in chosen], "\n", 5)
        effect = tr(
            "Cardkeep's copy is erased for good, and is not read in again. The agent's own "
            "transcript stays, and so do memories that came from it."
        )
        dialog.content.addWidget(panel(column(label(titles), margin=12), "well"))
        dialog.content.addWidget(label(effect))
        work = partial(
            forget_conversations, request=ForgetConversations(tuple(c.id for c in chosen))
        )

        def erased(_: object) -> None:
            self.reader.open(None)
            self._load()
            self._session.tell(tr("Erased."))

        dialog.offer(tr("Cancel"), dialog.reject).setDefault(True)
        erase = partial(dialog.carry_out, self._session, work, erased)
        dialog.offer(tr("Erase for good"), erase, "danger")
        dialog.open()


def _row(talk: Talk) -> Row[Talk]:
    """A conversation under the heading of its day, or a hit, which is ranked, with its own day."""
    conversation, is_hit = talk.conversation, bool(talk.address.exchange)
    last = day(talk.time) if is_hit else exchanges_in(conversation)
    return Row(
        talk.address,
        talk,
        title_of(conversation),
        dotted(who(conversation.client), conversation.project, last),
        talk.snippet,
        talk.marks,
        aside="" if is_hit else hour(talk.time),
        section="" if is_hit else day(talk.time),
    )
