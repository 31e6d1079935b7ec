"""The third step: search by meaning, and past conversations."""

from collections.abc import Callable
from typing import Any, get_args

from PySide6.QtWidgets import QCheckBox, QLineEdit

from cardkeep.errors import CardkeepError
from cardkeep.semantic.download import DEFAULT_MODEL_BYTES, ModelSource
from cardkeep.settings import Settings, TranscriptClient
from cardkeep.ui.dialogs.erasing_conversations import offer_erasure
from cardkeep.ui.pages.setting_texts import wordings
from cardkeep.ui.pages.welcome.step import Chosen, WizardStep, explained
from cardkeep.ui.parts.basics import Banner, column, label, panel, section, styled
from cardkeep.ui.parts.controls import ClientTicks
from cardkeep.ui.session import Session
from cardkeep.ui.words import megabytes, say, tr


class SearchStep(WizardStep):
    """The step that offers the model and past conversations. Nothing is fetched before Next."""

    def __init__(self, session: Session, chosen: Chosen) -> None:
        super().__init__(session, chosen)
        self.heading = tr("How much should agents find?")
        self.text = tr("Search by words always works. These two are up to you.")
        self.meaning = QCheckBox(tr("Turn it on"))
        self.meaning.setChecked(True)
        about = tr(
            "“My car” then finds the card about your Tesla, and “coffee” finds 咖啡. A small "
            "model runs on this computer, and no note is sent anywhere."
        )
        self.problem = Banner()
        self.mirror = styled(QLineEdit(), name=tr("Model mirror"))
        self.mirror.setPlaceholderText("https://")
        hint = label(tr("Untick it to go on without, or give the address of a mirror:"), "small")
        self._mirror = panel(column(hint, self.mirror, gap=4))
        self._mirror.hide()
        wording = wordings()["conversations"]
        self.conversations = ClientTicks(wording, get_args(TranscriptClient), columns=3)
        meaning = explained(self.meaning, label(about, "small"), self.problem, self._mirror)
        past = section(wording.name, label(wording.help), self.conversations)
        self.setLayout(column(section(tr("Search by meaning"), meaning), past, None, gap=24))

    def enter(self) -> None:
        settings = self.session.state.settings
        self.mirror.setText(settings.model_mirror)
        self.conversations.present(settings.conversations)
        self.problem.hide()
        is_due = settings.semantic_model == Settings().semantic_model
        self.meaning.setText(
            tr(
                "Turn it on, and download the model (about {size})",
                size=megabytes(DEFAULT_MODEL_BYTES),
            )
            if is_due and not settings.semantic_search
            else tr("Turn it on")
        )

    def leave(self, go_on: Callable[[], None]) -> None:
        """Turn the search on only once the hub has answered: a failure must leave it off."""
        session, settings = self.session, self.session.state.settings
        mirror, cache = self.mirror.text().strip(), session.manager.home.cache

        def save(**more: Any) -> None:
            self.problem.hide()
            changes = {"conversations": self.conversations.ticked, **more}
            session.configure(self, changes, saved)

        def saved(now: Settings) -> None:
            go_on()
            off = [client for client in settings.conversations if client not in now.conversations]
            offer_erasure(session, self, off)

        def answered(_: int) -> None:
            if self.isVisible() and self.meaning.isChecked():
                save(semantic_search=True, model_mirror=mirror)

        def failed(error: CardkeepError) -> None:
            self.problem.announce(say(error.message), "error")
            self._mirror.show()

        if settings.semantic_search or not self.meaning.isChecked():
            save(semantic_search=self.meaning.isChecked())
            return
        self.problem.announce(tr("Asking for the download… Untick it to go on without."), "info")
        session.run(
            self,
            lambda: ModelSource(settings.semantic_model, cache, mirror).download_size(),
            answered,
            failed,
            lane="download",
            key="model",
        )
