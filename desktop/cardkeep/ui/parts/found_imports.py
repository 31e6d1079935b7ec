"""The offer to import what other memory tools keep on this computer."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cardkeep.clients.other_memories import OtherMemory, other_memories
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.parts.basics import ElidedLabel, button, clear, column, label, panel, row, styled
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


class FoundImports(QWidget):
    """A row for each store of memories that was found, and one for any other file or folder."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._found: list[OtherMemory] = []
        self._list = column()
        other = button(tr("Import a file or folder…"), self._open, "link")
        self.setLayout(column(self._list, row(other, None)))

    def refresh(self) -> None:
        work = partial(other_memories, self._session.manager.home)
        self._session.run(self, work, self._show, lane="slow", key="imports")

    def _show(self, found: list[OtherMemory]) -> None:
        if found == self._found:
            return
        self._found = found
        clear(self._list)
        names = {
            "claude-code": tr("Claude Code's own memory"),
            "mcp-memory": tr("The MCP memory server's file"),
            "basic-memory": tr("basic-memory's notes"),
        }
        for tool, path in found:
            texts = column(label(names[tool], "strong"), ElidedLabel(path, "small"), gap=0)
            start = button(tr("Import…"), partial(self._open, path))
            start.setMinimumWidth(112)
            styled(start, name=f"{start.text()} {names[tool]}")
            line = row(texts, start, gap=16, grow=texts)
            line.setContentsMargins(16, 8, 8, 8)
            self._list.addWidget(panel(line, "box"))

    def _open(self, path: str = "") -> None:
        (dialog := ImportDialog(self._session, self)).open()
        if path:
            dialog.preview_of(path)
