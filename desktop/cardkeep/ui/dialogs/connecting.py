"""What connecting an agent changes, and the offers about its own memory."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from cardkeep.clients.agents import Agent
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import label
from cardkeep.ui.words import say, tr


class ConnectDialog(Dialog):
    """A dialog for an agent that has a memory of its own. Both of its offers start unticked."""

    def __init__(
        self, parent: QWidget, agent: Agent, has_vault: bool, then: Callable[[bool, bool], None]
    ) -> None:
        """`then` is told whether to import that memory, and whether to switch it off."""
        super().__init__(parent, tr("Connect {name}", name=agent.name), 520)
        self.importing = QCheckBox(tr("Import its own memory, after a preview"))
        self.switching_off = QCheckBox(tr("Switch its own memory off while it is connected"))
        self.content.addWidget(label("\n".join(map(say, agent.effects))))
        offers = {
            self.importing: agent.memories and has_vault,
            self.switching_off: agent.own_memory,
        }
        for box, is_offered in offers.items():
            self.content.addWidget(box)
            box.setVisible(bool(is_offered))
        self.cancel_or(tr("Connect"), self.accept)
        self.accepted.connect(
            lambda: then(self.importing.isChecked(), self.switching_off.isChecked())
        )
