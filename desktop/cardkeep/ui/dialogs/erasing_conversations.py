"""The offer to erase what was kept of clients that have been turned off."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from cardkeep.core.access import Access
from cardkeep.core.requests import ForgetConversations
from cardkeep.curation.keeping import KeptSummary, kept
from cardkeep.operations.conversations import forget_conversations
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import label
from cardkeep.ui.session import Session
from cardkeep.ui.words import counted, tr, who


def offer_erasure(session: Session, parent: QWidget, clients: Sequence[str]) -> None:
    """Ask whether to erase these clients' conversations, if any are kept. Enter keeps them."""

    def erase(access: Access) -> None:
        for client in clients:
            forget_conversations(access, ForgetConversations(client=client))

    def erased(_: None) -> None:
        session.tell(tr("Erased."))
        session.schedule_refresh()

    def ask(found: KeptSummary) -> None:
        if not (count := sum(found.counts[client] for client in clients)):
            return
        names = ", ".join(who(client) for client in clients if found.counts[client])
        dialog = Dialog(parent.window(), tr("Erase what was kept of {name}?", name=names))
        effect = counted(
            "Nothing new is kept, but {count} conversation still is. Erasing cannot be undone.",
            "Nothing new is kept, but {count} conversations still are. Erasing cannot be undone.",
            count,
        )
        dialog.content.addWidget(label(effect))
        dialog.offer(tr("Keep them"), dialog.reject).setDefault(True)
        dialog.offer(tr("Erase"), partial(dialog.carry_out, session, erase, erased), "danger")
        dialog.open()

    if clients:
        session.run(parent, partial(kept, session.manager), ask)
