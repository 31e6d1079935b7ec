"""Putting agents' requests to the person, one at a time."""

from PySide6.QtCore import QObject, Signal

from cardkeep.core.approvals import Approval
from cardkeep.ui.dialogs.approving import ApprovalDialog, wish
from cardkeep.ui.session import Session
from cardkeep.ui.state import State


class ApprovalPrompter(QObject):
    """The opener of approval dialogs. A request that is put off waits in the Inbox."""

    arrived = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self.dialog: ApprovalDialog | None = None
        self._put_off: set[str] = set()
        session.changed.connect(self._follow)
        session.review_requested.connect(self.review)

    def review(self, request: Approval) -> None:
        """Open a request's dialog because the person has asked for it."""
        if not (self.dialog and self.dialog.request.id == request.id):
            self.close()
            self._open(request)
        if self.dialog:
            self.dialog.activateWindow()

    def close(self) -> None:
        if dialog := self.dialog:
            self.dialog = None
            dialog.finished.disconnect(self._finished)
            dialog.reject()

    def _follow(self, old: State, new: State) -> None:
        before, now = ({request.id for request in state.waiting} for state in (old, new))
        fresh = [request for request in new.waiting if request.id not in before]
        if self.dialog and self.dialog.request.id not in now:
            if fresh:
                self.close()
            else:
                self.dialog.explain_its_end()
        if fresh:
            self.arrived.emit(wish(fresh[-1]))
        self._open_next()

    def _open_next(self) -> None:
        due = (r for r in self._session.state.waiting if r.id not in self._put_off)
        if not self.dialog and (request := next(due, None)):
            self._open(request)

    def _open(self, request: Approval) -> None:
        self.dialog = ApprovalDialog(self._session, request)
        self.dialog.finished.connect(self._finished)
        self.dialog.show()

    def _finished(self, answered: int) -> None:
        assert self.dialog
        is_over = answered or self.dialog.has_ended
        waiting = [self.dialog.request] if is_over else self._session.state.waiting
        self._put_off |= {request.id for request in waiting}
        self.dialog = None
        self._open_next()
