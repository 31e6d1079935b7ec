"""The first two steps: the vault, and what agents may do in it."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QRadioButton

from cardkeep.curation.new_vault import proposed_memory_folder, start_vault, top_folders
from cardkeep.notes.names import fold
from cardkeep.system.obsidian import known_vaults
from cardkeep.ui.pages.welcome.step import Chosen, WizardStep, explained
from cardkeep.ui.parts.basics import (
    button,
    choices,
    clear,
    column,
    label,
    menu_text,
    row,
    section,
    styled,
    tip,
)
from cardkeep.ui.parts.controls import pick, typed_path
from cardkeep.ui.parts.folding import Fold
from cardkeep.ui.session import Session
from cardkeep.ui.words import language_for, tr

_COLUMNS = 3
_LONGEST_NAME = 20


class VaultStep(WizardStep):
    """The step that chooses an existing vault or creates a new one."""

    def __init__(self, session: Session, chosen: Chosen) -> None:
        super().__init__(session, chosen)
        self.heading = tr("Where should memories live?")
        self.text = tr(
            "Welcome. Cardkeep keeps what your agents remember as Markdown cards, in a folder of "
            "yours that it calls the vault."
        )
        self.found: dict[str, QRadioButton] = {}
        self._found = column(gap=16)
        self.new = QRadioButton(tr("A new vault"))
        self.new.setChecked(True)
        self.place = styled(QLineEdit(str(Path.home() / "Cardkeep")), name=tr("A new vault"))
        self.existing = QRadioButton(tr("A folder that I already have"))
        self.folder = styled(QLineEdit(), name=tr("Vault folder"))
        self.kind = choices(tr("Layout"), {"cards": tr("Cards"), "indexed": tr("Indexed")})
        layouts = label(tr("An indexed vault has domains and generated index files."), "small")
        more = Fold(tr("Layout"), row(self.kind, layouts, grow=layouts))
        layout = column(self._found, gap=16)
        for radio, field, extra in (
            (self.new, self.place, [more]),
            (self.existing, self.folder, []),
        ):
            field.textChanged.connect(partial(lambda radio, _: radio.setChecked(True), radio))
            choose = button(tr("Choose…"), partial(pick, self, str(Path.home()), field.setText))
            layout.addLayout(explained(radio, row(field, choose), *extra))
        layout.addStretch(1)
        self.setLayout(layout)
        self._made = ""
        session.run(self, known_vaults, self._offer)

    def _offer(self, vaults: list[Path]) -> None:
        for vault in vaults:
            radio = QRadioButton(menu_text(tr("Obsidian vault “{name}”", name=vault.name)), self)
            self._found.addLayout(explained(radio, label(str(vault), "small")))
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
            self.chosen.vault, self.chosen.is_new = vault, vault == self._made
            go_on()

        self.session.run(self, prepare, prepared, key="vault")


class AccessStep(WizardStep):
    """The step that says where memories go and what agents may read, and saves the vault."""

    def __init__(self, session: Session, chosen: Chosen) -> None:
        super().__init__(session, chosen)
        self.heading = tr("What may agents do there?")
        self.text = tr("You can change all of this later, in Vault and in Settings.")
        self._offered: Chosen | None = None
        self.memories = styled(QLineEdit(), name=tr("Memory folder"))
        self.memories.setPlaceholderText(tr("The top of the vault"))
        self.boxes: dict[str, QCheckBox] = {}
        self._folders, self._about = QGridLayout(), label(look="small")
        self._folders.setSpacing(8)
        self.asks = QCheckBox(tr("Agents ask before they rewrite one of my own notes"))
        apart = label(tr("A folder of their own keeps them apart from your notes."), "small")
        undo = label(tr("Whatever they write shows in your Inbox, and can be undone."), "small")
        self.setLayout(
            column(
                section(tr("Where memories go"), column(self.memories, apart, gap=4)),
                section(tr("Folders that agents may read"), self._about, self._folders),
                explained(self.asks, undo),
                None,
                gap=24,
            )
        )

    def enter(self) -> None:
        def look() -> tuple[list[str], str]:
            folders = [] if chosen.is_new else top_folders(chosen.vault)
            return folders, proposed_memory_folder(chosen.vault)

        chosen = replace(self.chosen)
        self._offered = None
        self.asks.setChecked(self.session.state.settings.approve_rewrites)
        self.session.run(self, look, lambda found: self._offer(chosen, *found))

    def _offer(self, chosen: Chosen, folders: list[str], proposed: str) -> None:
        self._offered, settings = chosen, self.session.state.settings
        self.memories.setText("" if chosen.is_new else settings.memory_folder or proposed)
        clear(self._folders)
        hidden = set(map(fold, settings.hidden_folders))
        self.boxes = {}
        for number, folder in enumerate(folders):
            short = folder if len(folder) <= _LONGEST_NAME else folder[: _LONGEST_NAME - 1] + "…"
            self.boxes[folder] = box = styled(QCheckBox(menu_text(short)), name=folder)
            box.setToolTip(tip(folder))
            box.setChecked(fold(folder) not in hidden)
            self._folders.addWidget(box, *divmod(number, _COLUMNS))
        self._about.setText(
            tr("Untick what is private. Notes at the top of the vault are always seen.")
            if folders
            else tr("There are no folders of your own yet. You can hide one later, in Vault.")
        )

    def leave(self, go_on: Callable[[], None]) -> None:
        if self._offered != self.chosen:  # The person has not yet seen this vault's folders.
            return
        offered = set(map(fold, self.boxes))
        hidden = [f for f in self.session.state.settings.hidden_folders if fold(f) not in offered]
        hidden += [folder for folder, box in self.boxes.items() if not box.isChecked()]
        # Save the vault and its hidden folders together, so that no agent sees a private one.
        changes: dict[str, Any] = {
            "vault": self.chosen.vault,
            "hidden_folders": tuple(hidden),
            "memory_folder": self.memories.text().strip(),
            "approve_rewrites": self.asks.isChecked(),
        }
        if self.chosen.is_new:
            changes["layout"] = "auto"
        self.session.configure(self, changes, lambda _: go_on())
