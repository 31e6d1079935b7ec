"""The server's address and token."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.pages.settings.lines import setting_line
from cardkeep.ui.parts.basics import button, column, panel, row, rule, styled
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


class ServerLines(QWidget):
    """Two lines of the Settings page, for agents that speak HTTP."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.address = styled(QLineEdit(readOnly=True), name=tr("Address"))
        self.token = styled(QLineEdit(readOnly=True), name=tr("Token"))
        self.token.setEchoMode(QLineEdit.EchoMode.Password)
        reset = button(tr("Reset…"), self._reset_token)
        layout = column(gap=12)
        layout.setContentsMargins(0, 4, 0, 0)
        for field, about, more in (
            (self.address, tr("For agents that speak MCP over HTTP."), ()),
            (self.token, tr("They send it as a bearer token."), (reset,)),
        ):
            controls = panel(row(field, button(tr("Copy"), partial(self._copy, field)), *more))
            controls.setFixedWidth(320)
            layout.addWidget(rule())
            layout.addLayout(setting_line(field.accessibleName(), about, controls))
        self.setLayout(layout)

    def refresh(self) -> None:
        state = self._session.state
        for field, text in ((self.address, state.url), (self.token, state.token)):
            field.setText(text)
            field.setCursorPosition(0)

    def _copy(self, field: QLineEdit) -> None:
        self._session.copy(field.text())

    def _reset_token(self) -> None:
        effect = tr("Agents that use HTTP stop working until you give them the new one.")
        reset = partial(self._session.run, self, self._session.server.reset_token)
        confirm(self, tr("Reset the token?"), effect, tr("Reset"), reset)
