"""The dialog that shows the size of a model's download before it starts."""

from PySide6.QtWidgets import QWidget

from cardkeep.errors import CardkeepError
from cardkeep.semantic.download import ModelSource
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.parts.basics import label
from cardkeep.ui.session import Session
from cardkeep.ui.words import megabytes, tr


class ModelDialog(Dialog):
    """A dialog that asks before downloading `model`, then turns search by meaning on.

    If the model is already on this computer, it goes ahead without waiting for an answer.
    """

    def __init__(self, session: Session, parent: QWidget, model: str) -> None:
        super().__init__(parent, tr("Search by meaning"), 500)
        self._session, self._model = session, model
        self._text = label(tr("Asking for the size of {model}…", model=model))
        self.content.addWidget(self._text)
        self._agree = self.cancel_or(tr("Download"), self._turn_on)
        self._agree.setEnabled(False)
        cache, self._mirror = session.manager.home.cache, session.state.settings.model_mirror
        session.run(
            self,
            lambda: ModelSource(model, cache, self._mirror).download_size(),
            self._show,
            self._stop,
            lane="download",
        )

    def _show(self, size: int) -> None:
        if not self.isVisible():  # Cancelled, and not yet deleted.
            return
        if not size:
            self._turn_on()
            return
        self._text.setText(
            tr(
                "This downloads {size} from {source}: the model {model}. It runs on this "
                "computer, and no note is sent anywhere. Word search answers meanwhile.",
                size=megabytes(size),
                source=self._mirror.strip() or "huggingface.co",
                model=self._model,
            )
        )
        self._agree.setEnabled(True)
        self.fit()

    def _stop(self, error: CardkeepError) -> None:
        self._text.hide()
        self.refuse(error)
        self.fit()

    def _turn_on(self) -> None:
        changes: dict[str, object] = {"semantic_search": True}
        if self._model != self._session.state.settings.semantic_model:
            changes["semantic_model"] = self._model
        self._session.configure(self, changes, lambda _: self.accept(), self._stop)
