"""What to paste into an MCP client that Cardkeep cannot set up."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from cardkeep.clients import agents
from cardkeep.ui.parts.basics import button, choices, column, label, monospaced, row, styled
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


class OtherClients(QWidget):
    """A pane with the settings for any MCP client, by a command or by HTTP."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        ways = {"stdio": tr("It starts a command"), "http": tr("It speaks HTTP")}
        self.way = choices(tr("How the client connects"), ways)
        self.way.currentIndexChanged.connect(lambda _: self.refresh())
        self.snippet = styled(QPlainTextEdit(readOnly=True), "box", tr("Settings to paste"))
        self.snippet.setTabChangesFocus(True)
        self.snippet.setFixedHeight(320)
        monospaced(self.snippet)
        about = tr("Paste this into the client's MCP settings. It is listed here once it calls.")
        top = column(label(tr("Any other MCP client"), "title"), label(about, "muted"), gap=4)
        bar = row(self.way, None, button(tr("Copy"), self._copy, "primary"))
        self.setLayout(column(top, column(bar, self.snippet), gap=24))

    def refresh(self) -> None:
        if (text := self._text(tr("(Copy fills in the token)"))) != self.snippet.toPlainText():
            self.snippet.setPlainText(text)

    def _text(self, token: str) -> str:
        if self.way.currentData() == "http":
            return agents.http_snippet(self._session.state.url, token)
        return agents.snippet(self._session.manager.home)

    def _copy(self) -> None:
        self._session.copy(self._text(self._session.state.token))
