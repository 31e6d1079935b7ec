"""One past conversation, to read and to take a passage from."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextBrowser, QTextEdit, QWidget

from cardkeep.conversations.records import Conversation, ExchangeAddress, KeptMessage
from cardkeep.curation.organising import Blank
from cardkeep.curation.past import Stretch, read_stretch
from cardkeep.errors import CardkeepError
from cardkeep.ui.dialogs.arranging import NewCardDialog
from cardkeep.ui.parts.basics import (
    ElidedLabel,
    add_command,
    button,
    column,
    label,
    readable,
    row,
    rule,
    styled,
    tool,
)
from cardkeep.ui.session import Session
from cardkeep.ui.theme import PAGE_MARGINS, colours, font
from cardkeep.ui.words import counted, day, dotted, hour, tr, who

_MOST_MARKS = 100


def title_of(conversation: Conversation) -> str:
    return conversation.title or tr("Untitled conversation")


def exchanges_in(conversation: Conversation) -> str:
    return counted("{count} exchange", "{count} exchanges", conversation.exchanges)


class ConversationReader(QWidget):
    """The pane with a conversation's messages, which are always shown as plain text."""

    erasure_requested = Signal()
    changed = Signal()
    """Another conversation is open, or none."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.address: ExchangeAddress | None = None
        self.stretch: Stretch | None = None
        self._words: set[str] = set()
        self._colours = colours()
        self._starts: dict[int, int] = {}
        """Where each exchange starts in the text."""
        self._title, self._facts = ElidedLabel(look="heading"), ElidedLabel(look="muted")
        self.text = styled(QTextBrowser(), name=tr("Conversation"))
        self.text.setUndoRedoEnabled(False)
        self.text.document().setDocumentMargin(0)
        flag = Qt.TextInteractionFlag
        self.text.setTextInteractionFlags(
            flag.TextSelectableByMouse | flag.TextSelectableByKeyboard
        )
        self.text.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._earlier = tool("back", tr("Earlier messages"), partial(self._turn, -1))
        self._later = tool("forward", tr("Later messages"), partial(self._turn, 1))
        self._page = label(look="small", wrap=False)
        self._hint = ElidedLabel(look="small")
        self._hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._keep = button(tr("Make a memory…"), self._make_card, "primary")
        erase = button(tr("Erase…"), self.erasure_requested.emit, "quiet")
        head = column(row(self._title, erase, grow=self._title), self._facts, gap=0)
        foot = row(self._earlier, self._page, self._later, self._hint, self._keep, grow=self._hint)
        layout = readable(column(head, rule(), self.text, foot, gap=12, grow=self.text))
        layout.setContentsMargins(PAGE_MARGINS[0], 12, *PAGE_MARGINS[2:])
        self.setLayout(layout)
        self.text.selectionChanged.connect(self._show_selection)
        self.text.customContextMenuRequested.connect(self._offer_menu)
        self._show_selection()

    def open(self, address: ExchangeAddress | None, words: set[str] | None = None) -> None:
        """Show a conversation at an exchange, with `words` marked. None closes it."""
        self.address, self._words = address, words or set()
        if not (address and self.stretch and self.stretch.conversation.id == address.conversation):
            self.stretch = None
            self.text.clear()
        self._load(None, scroll=True)
        self.changed.emit()

    def refresh(self) -> None:
        if self.stretch:
            self._load(self.stretch.number, scroll=False)

    def _turn(self, step: int) -> None:
        if self.stretch:
            self._load(self.stretch.number + step, scroll=True)

    def _load(self, number: int | None, *, scroll: bool) -> None:
        if not (address := self.address):
            return

        def show(stretch: Stretch) -> None:
            if address == self.address:
                self._show(stretch)
                if scroll:
                    self._bring_into_view(address.exchange)

        def failed(error: CardkeepError) -> None:
            if address == self.address:
                self.open(None)
                if scroll:  # Otherwise it has just been erased.
                    self._session.show_error(error)

        work = partial(read_stretch, address=address, number=number)
        self._session.read(self, work, show, failed, key="open" if scroll else "again")

    def _show(self, stretch: Stretch) -> None:
        conversation, shown = stretch.conversation, self.stretch.messages if self.stretch else []
        self._title.setText(title_of(conversation))
        facts = who(conversation.client), conversation.project, day(conversation.time)
        self._facts.setText(dotted(*facts, exchanges_in(conversation)))
        self._page.setText(f"{stretch.number + 1} / {stretch.pages}")
        self._earlier.setEnabled(stretch.number > 0)
        self._later.setEnabled(stretch.number + 1 < stretch.pages)
        for part in (self._earlier, self._page, self._later):
            part.setVisible(stretch.pages > 1)
        # New messages are only added, so that a live conversation keeps the selection.
        if not shown or stretch.messages[: len(shown)] != shown or colours() != self._colours:
            shown, self._starts, self._colours = [], {}, colours()
            self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for message in stretch.messages[len(shown) :]:
            self._write(cursor, message, conversation)
        cursor.endEditBlock()
        self.stretch = stretch
        self.changed.emit()

    def _write(self, cursor: QTextCursor, message: KeptMessage, conversation: Conversation) -> None:
        palette, is_own = colours(), message.role == "user"
        above, lines = QTextBlockFormat(), QTextBlockFormat()
        above.setTopMargin(24 if is_own else 12)
        above.setBottomMargin(4)
        lines.setLineHeight(120, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        name, when, words = QTextCharFormat(), QTextCharFormat(), QTextCharFormat()
        name.setFont(font("section"))
        name.setForeground(QColor(palette.link if is_own else palette.muted))
        when.setFont(font("small"))
        when.setForeground(QColor(palette.muted))
        if cursor.position():
            cursor.insertBlock(above)
        else:
            above.setTopMargin(0)
            cursor.setBlockFormat(above)
        self._starts.setdefault(message.exchange, cursor.position())
        cursor.insertText(who("person" if is_own else conversation.client), name)
        other_day = day(message.time) if day(message.time) != day(conversation.time) else ""
        cursor.insertText(f"   {dotted(other_day, hour(message.time))}", when)
        cursor.insertBlock(lines)
        cursor.insertText(message.text, words)

    def _bring_into_view(self, exchange: int) -> None:
        document, start = self.text.document(), self._starts.get(exchange, 0)
        cursor = QTextCursor(document)
        cursor.setPosition(start)
        self.text.setTextCursor(cursor)
        top = document.documentLayout().blockBoundingRect(cursor.block()).top()
        document.size()  # Finishes the layout, so that the scroll bar reaches that far.
        self.text.verticalScrollBar().setValue(int(top))
        marks: list[QTextEdit.ExtraSelection] = []
        for word in self._words:
            found = document.find(word, start)
            while not found.isNull() and len(marks) < _MOST_MARKS:
                marks.append(mark := QTextEdit.ExtraSelection())
                mark.cursor = found
                mark.format.setBackground(QColor(colours().mark))
                found = document.find(word, found)
        self.text.setExtraSelections(marks)

    def _show_selection(self) -> None:
        has_passage = self.text.textCursor().hasSelection()
        self._keep.setEnabled(has_passage)
        self._hint.setText("" if has_passage else tr("Select a passage to keep it."))

    def _offer_menu(self, point: QPoint) -> None:
        menu = self.text.createStandardContextMenu()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addSeparator()
        add_command(menu, self._keep.text(), self._make_card).setEnabled(self._keep.isEnabled())
        menu.popup(self.text.viewport().mapToGlobal(point))

    def _make_card(self) -> None:
        passage = self.text.textCursor().selection().toPlainText().strip()
        if self.stretch and passage:
            blank = Blank(project=self.stretch.conversation.project, body=passage)
            NewCardDialog(self._session, self, blank, self._session.card_requested.emit).open()
