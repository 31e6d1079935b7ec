"""The page that leads through the steps of the first start."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QPushButton, QStackedWidget

from cardkeep.ui.pages.page import Page
from cardkeep.ui.pages.welcome.agent_steps import ConnectStep, FirstMemoryStep
from cardkeep.ui.pages.welcome.search_step import SearchStep
from cardkeep.ui.pages.welcome.step import Chosen, WizardStep
from cardkeep.ui.pages.welcome.vault_steps import AccessStep, VaultStep
from cardkeep.ui.parts.basics import Banner, button, column, label, panel, row, scrolling
from cardkeep.ui.parts.tab_order import order_tabs
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr

STEPS: tuple[type[WizardStep], ...] = (
    VaultStep,
    AccessStep,
    SearchStep,
    ConnectStep,
    FirstMemoryStep,
)


class WelcomePage(Page):
    """One step at a time, above buttons that stay in place.

    It shows the window's messages itself, above those buttons.
    """

    name = "welcome"
    needs_vault = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        chosen = Chosen()
        self.steps = [kind(session, chosen) for kind in STEPS]
        self._stack = QStackedWidget()
        for step in self.steps:
            self._stack.addWidget(scrolling(column(step)))
        self._count, self._heading = label(look="small", wrap=False), label(look="title")
        self._text = label(look="muted")
        self._progress = QProgressBar(textVisible=False, maximum=len(self.steps))
        self._progress.setFixedWidth(120)
        self.message = Banner(dismissible=True)
        self.back = button(tr("Back"), lambda: self._go(self._stack.currentIndex() - 1))
        self.next = button("", self._leave, "primary")
        self.next.setMinimumWidth(136)
        self._later = button(tr("Not now"), partial(session.page_requested.emit, "inbox"), "quiet")
        top = column(row(self._count, None, self._progress), self._heading, self._text, gap=4)
        foot = column(self.message, row(self._later, None, self.back, self.next), gap=12)
        sheet = panel(column(top, self._stack, foot, gap=20, grow=self._stack))
        sheet.setFixedWidth(620)
        self.setLayout(row(None, sheet, None, margin=28))
        session.told.connect(self._tell)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._go(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            focused = self.focusWidget()
            (focused if isinstance(focused, QPushButton) else self.next).click()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forward)

    def _tell(self, text: str, tone: str) -> None:
        if self.isVisible():
            self.message.announce(text, tone)

    def _leave(self) -> None:
        number = self._stack.currentIndex()

        def go_on() -> None:
            if self.isVisible() and number == self._stack.currentIndex():
                self._go(number + 1)

        self.steps[number].leave(go_on)

    def _go(self, number: int) -> None:
        if number == len(self.steps):
            self.session.page_requested.emit("inbox")
            return
        step, last = self.steps[number], number == len(self.steps) - 1
        self._stack.setCurrentIndex(number)
        self._count.setText(
            tr("Step {number} of {count}", number=number + 1, count=len(self.steps))
        )
        self._progress.setValue(number + 1)
        self._progress.setAccessibleName(self._count.text())
        self._heading.setText(step.heading)
        self._text.setText(step.text)
        self.message.hide()
        self.back.setVisible(number > 0)
        self._later.setVisible(not last)
        self.next.setText(tr("Open the Inbox") if last else tr("Next"))
        self.next.setFocus()
        step.enter()
