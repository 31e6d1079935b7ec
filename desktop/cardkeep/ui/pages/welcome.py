"""The setup wizard: choose a vault and what agents see, connect an agent, and get the model."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QRadioButton, QStackedWidget, QWidget

from cardkeep.curation.new_vault import proposed_memory_folder, start_vault, top_folders
from cardkeep.errors import CardkeepError
from cardkeep.notes.names import fold
from cardkeep.semantic.download import DEFAULT_MODEL_BYTES, ModelSource
from cardkeep.settings import Settings
from cardkeep.system.obsidian import known_vaults
from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import (
    Banner,
    button,
    choices,
    clear,
    column,
    label,
    menu_text,
    panel,
    row,
    scrolling,
    styled,
    tip,
)
from cardkeep.ui.parts.controls import pick, typed_path
from cardkeep.ui.parts.meaning_progress import MeaningProgress
from cardkeep.ui.session import Session
from cardkeep.ui.words import language_for, megabytes, say, tr


class WizardStep(QWidget):
    """One step of the setup wizard.

    To add one, subclass this and list it in `STEPS`. `chosen` holds the settings chosen so far.
    """

    heading: str
    text: str

    def __init__(self, session: Session, chosen: dict[str, Any]) -> None:
        super().__init__()
        self.session, self.chosen = session, chosen

    def enter(self) -> None:
        """Prepare the step. Called each time that it is shown."""

    def leave(self, go_on: Callable[[], None]) -> None:
        """Handle Next: finish the step's work, and call `go_on` if it succeeds."""
        go_on()


class VaultStep(WizardStep):
    """The wizard step that chooses an existing vault or creates a new one."""

    def __init__(self, session: Session, chosen: dict[str, Any]) -> None:
        super().__init__(session, chosen)
        self.heading = tr("Where should memories live?")
        self.text = tr(
            "Cardkeep keeps what agents remember as Markdown cards in a folder of yours."
        )
        self.found: dict[str, QRadioButton] = {}
        self._found = column()
        self.existing = QRadioButton(tr("A folder that I already have"))
        self.folder = styled(QLineEdit(), name=tr("Vault folder"))
        self.new = QRadioButton(tr("A new vault"))
        self.new.setChecked(True)
        self.place = styled(QLineEdit(str(Path.home() / "Cardkeep")), name=tr("A new vault"))
        self.kind = choices(tr("Layout"), {"cards": tr("Cards"), "indexed": tr("Indexed")})
        rows = []
        for radio, field, more in (
            (self.existing, self.folder, ()),
            (self.new, self.place, (self.kind,)),
        ):
            field.textChanged.connect(partial(lambda radio, _: radio.setChecked(True), radio))
            choose = button(tr("Choose…"), partial(pick, self, str(Path.home()), field.setText))
            rows.append(row(field, choose, *more))
            rows[-1].setContentsMargins(26, 0, 0, 8)
        layouts = label(tr("An indexed vault has domains and generated index files."), "muted")
        layouts.setContentsMargins(26, 0, 0, 0)
        parts = self._found, self.existing, rows[0], self.new, rows[1], layouts
        self.setLayout(column(*parts, None, gap=10))
        self._made = ""
        session.run(self, known_vaults, self._offer)

    def _offer(self, vaults: list[Path]) -> None:
        for vault in vaults:
            radio = QRadioButton(menu_text(tr("Obsidian vault “{name}”", name=vault.name)), self)
            radio.setToolTip(tip(str(vault)))
            place = label(str(vault), "muted")
            place.setContentsMargins(24, 0, 0, 8)
            self._found.addLayout(column(radio, place, gap=2))
            radio.setChecked(not self.found)
            self.found[str(vault)] = radio

    def leave(self, go_on: Callable[[], None]) -> None:
        typed = typed_path(self.place if self.new.isChecked() else self.folder)
        vault = next((path for path, radio in self.found.items() if radio.isChecked()), typed)
        if not os.path.isabs(vault):
            self.session.told.emit(tr("Choose a folder, or type its whole path."), "warning")
            return
        make = self.new.isChecked() and vault != self._made
        indexed = self.kind.currentData() == "indexed"
        language = language_for(self.session.state.settings.language)

        def prepare() -> None:
            if make:
                start_vault(Path(vault), indexed=indexed, language=language)
            top_folders(vault)

        def prepared(_: None) -> None:
            self._made = vault if make else self._made
            self.chosen |= {"vault": vault} | ({"layout": "auto"} if make else {})
            go_on()

        self.session.run(self, prepare, prepared)


class FoldersStep(WizardStep):
    """The wizard step that chooses the folders to hide from agents, and saves the settings."""

    def __init__(self, session: Session, chosen: dict[str, Any]) -> None:
        super().__init__(session, chosen)
        self.heading = tr("Which folders may agents see?")
        self.text = tr("Untick what is private. Notes at the top of the vault are always seen.")
        self.boxes: dict[str, QCheckBox] = {}
        self._list = column()
        self.apart = QCheckBox(
            tr("Keep agents' memories apart from my notes, in the folder Memory")
        )
        self.apart.hide()
        self._proposed = ""
        self.setLayout(column(self._list, None, self.apart))

    def enter(self) -> None:
        self.session.run(self, partial(top_folders, self.chosen["vault"]), self._offer)
        self.session.run(self, partial(proposed_memory_folder, self.chosen["vault"]), self._propose)

    def _propose(self, folder: str) -> None:
        self._proposed = "" if self.session.state.settings.memory_folder else folder
        self.apart.setChecked(bool(self._proposed))
        self.apart.setVisible(bool(self._proposed))

    def _offer(self, folders: list[str]) -> None:
        clear(self._list)
        hidden = set(map(fold, self.session.state.settings.hidden_folders))
        self.boxes = {folder: QCheckBox(menu_text(folder)) for folder in folders}
        for folder, box in self.boxes.items():
            box.setChecked(fold(folder) not in hidden)
        for widget in self.boxes.values() or [label(tr("This vault has no folders yet."), "muted")]:
            self._list.addWidget(widget)

    def leave(self, go_on: Callable[[], None]) -> None:
        offered = set(map(fold, self.boxes))
        hidden = [f for f in self.session.state.settings.hidden_folders if fold(f) not in offered]
        hidden += [folder for folder, box in self.boxes.items() if not box.isChecked()]
        # Save the vault and its hidden folders together, so that no agent sees a private one.
        changes = self.chosen | {"hidden_folders": tuple(hidden)}
        if self._proposed and self.apart.isChecked():
            changes["memory_folder"] = self._proposed
        self.session.configure(self, changes, lambda _: go_on())


class AgentStep(WizardStep):
    """The wizard step that connects an agent."""

    def __init__(self, session: Session, chosen: dict[str, Any]) -> None:
        # These are slow to import, and seldom needed.
        from cardkeep.ui.parts.agent_list import AgentList
        from cardkeep.ui.parts.old_plugins import OldPlugins

        super().__init__(session, chosen)
        self.heading = tr("Connect an agent")
        self.text = tr("Cardkeep adds itself to the agent's settings, and keeps a backup of them.")
        self.agents = AgentList(session)
        copy = button(tr("Copy the settings for another MCP client"), self.agents.copy_snippet)
        self.plugins = OldPlugins(session)
        self.setLayout(column(self.plugins, self.agents, row(copy, None), None, gap=10))

    def enter(self) -> None:
        self.plugins.refresh()
        self.agents.refresh()


class MeaningStep(WizardStep):
    """The wizard step that offers the model's download. Nothing is fetched before the click."""

    def __init__(self, session: Session, chosen: dict[str, Any]) -> None:
        super().__init__(session, chosen)
        self.heading = tr("Search by meaning")
        self.text = tr(
            "With a small model, “my car” finds the card about your Tesla, and “coffee” finds "
            "咖啡. Agents are reminded of the right card far more often."
        )
        self.download = button(tr("Download the model"), self._start, "primary")
        self.mirror = styled(QLineEdit(), name=tr("Model mirror"))
        self.mirror.setPlaceholderText("https://")
        self._problem, self.progress = Banner(), MeaningProgress(session)
        self._offer = QWidget()
        hint = tr("If you cannot reach huggingface.co, give the address of a mirror:")
        self._offer.setLayout(
            column(
                row(self.download, None),
                self._problem,
                column(label(hint, "muted"), self.mirror, gap=4),
                gap=18,
            )
        )
        facts = tr(
            "The model runs on this computer, and no note is sent anywhere. Without it, Cardkeep "
            "searches by words. You can change this later in Settings."
        )
        self.setLayout(column(label(facts, "muted"), self._offer, self.progress, None, gap=18))
        session.meaning_changed.connect(self._refresh)

    def enter(self) -> None:
        settings = self.session.state.settings
        self.mirror.setText(settings.model_mirror)
        self.download.setText(
            tr("Download the model (about {size})", size=megabytes(DEFAULT_MODEL_BYTES))
            if settings.semantic_model == Settings().semantic_model
            else tr("Download the model")
        )
        self._refresh()

    def _refresh(self) -> None:
        self.progress.refresh()
        self._offer.setVisible(self.session.meaning.stage == "off")

    def _start(self) -> None:
        """Turn the search on, once the hub has answered: a failure must leave the switch off."""
        model, mirror = self.session.state.settings.semantic_model, self.mirror.text().strip()
        cache = self.session.manager.home.cache

        def ended(error: CardkeepError | None = None) -> None:
            self.download.setEnabled(True)
            self._problem.announce(say(error.message) if error else "", "error")

        def answered(_: int) -> None:
            changes = {"semantic_search": True, "model_mirror": mirror}
            self.session.configure(self, changes, lambda _: ended(), ended)

        self.download.setEnabled(False)
        self.session.run(
            self,
            lambda: ModelSource(model, cache, mirror).download_size(),
            answered,
            ended,
            lane="download",
        )


STEPS: tuple[type[WizardStep], ...] = (VaultStep, FoldersStep, AgentStep, MeaningStep)


class WelcomePage(Page):
    """The page that leads through the steps of the setup wizard."""

    name = "welcome"
    needs_vault = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        chosen: dict[str, Any] = {}
        self.steps = [kind(session, chosen) for kind in STEPS]
        self._stack = QStackedWidget()
        for step in self.steps:
            self._stack.addWidget(scrolling(column(step)))
        self._count, self._heading, self._text = label(look="muted"), label(look="title"), label()
        self.back = button(tr("Back"), lambda: self._go(self._stack.currentIndex() - 1))
        self.next = button("", self._leave, "primary")
        self._later = button(tr("Not now"), lambda: session.page_requested.emit("memory"))
        top = column(self._count, self._heading, self._text, gap=4)
        buttons = row(self._later, None, self.back, self.next)
        sheet = panel(column(top, self._stack, buttons, gap=18, grow=self._stack))
        sheet.setFixedWidth(620)
        self.setLayout(row(None, sheet, None, margin=30))

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._go(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._leave()
        else:
            super().keyPressEvent(event)

    def _leave(self) -> None:
        number = self._stack.currentIndex()
        self.steps[number].leave(lambda: self._go(number + 1))

    def _go(self, number: int) -> None:
        if number == len(self.steps):
            self.session.page_requested.emit("memory")
            return
        step, last = self.steps[number], number == len(self.steps) - 1
        self._stack.setCurrentIndex(number)
        self._count.setText(
            tr("Step {number} of {count}", number=number + 1, count=len(self.steps))
        )
        self._heading.setText(step.heading)
        self._text.setText(step.text)
        self.back.setVisible(number > 0)
        self._later.setVisible(not last)
        self.next.setText(tr("Finish") if last else tr("Next"))
        self.next.setFocus()
        step.enter()
