"""The control that shows and sets what agents may do in a folder."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QButtonGroup, QMenu, QPushButton, QWidget

from cardkeep.curation.guarding import LEVELS, FolderRights, Level, rights_in, set_level
from cardkeep.ui.parts.basics import add_command, button, column, label, panel, row, styled
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr


def level_name(level: Level) -> str:
    return {"hidden": tr("Hidden"), "read": tr("Read"), "write": tr("Read and write")}[level]


def level_effect(level: Level) -> str:
    return {
        "hidden": tr("Agents cannot see this folder or anything in it."),
        "read": tr("Agents can only read these notes."),
        "write": tr("Agents can read and change these notes."),
    }[level]


def _why_limited(rights: FolderRights) -> str:
    if rights.cause == "obsidian":
        return tr("It is among Obsidian's excluded files.")
    if rights.cause == "question":
        return tr("That holds until you answer the request in the Inbox.")
    if rights.parent == ".":
        return tr("Settings make the whole vault read-only.")
    if rights.parent:
        level = level_name(rights.ceiling)
        return tr("“{folder}” above it is set to {level}.", folder=rights.parent, level=level)
    return ""


def _allows(rights: FolderRights, level: Level) -> bool:
    return LEVELS.index(level) <= LEVELS.index(rights.ceiling)


def _choose(session: Session, folder: str, level: Level) -> None:
    session.write(
        session, partial(set_level, folder=folder, level=level), lambda _: session.check()
    )


def rights_menu(session: Session, parent: QWidget, folder: str) -> QMenu:
    """The same choice as a menu. Its items are enabled once the present level is known."""
    menu = QMenu(parent)
    group = QActionGroup(menu)
    for level in LEVELS:
        action = add_command(menu, level_name(level), partial(_choose, session, folder, level))
        action.setCheckable(True)
        action.setEnabled(False)
        group.addAction(action)

    def show(rights: FolderRights) -> None:
        for level, action in zip(LEVELS, group.actions(), strict=True):
            action.setEnabled(_allows(rights, level))
            action.setChecked(level == rights.level)

    session.read(menu, partial(rights_in, folder=folder), show)
    return menu


class RightsControl(QWidget):
    """Hidden, Read, and Read and write as three buttons, above a line on what is in force."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._folder = session, ""
        self.buttons: dict[Level, QPushButton] = {}
        group = QButtonGroup(self)
        for level in LEVELS:
            self.buttons[level] = button(level_name(level), partial(self._set, level), "segment")
            self.buttons[level].setCheckable(True)
            group.addButton(self.buttons[level])
        bar = panel(row(*self.buttons.values(), margin=2, gap=2), "well")
        self._effect = label(look="small")
        self._effect.setContentsMargins(4, 0, 4, 0)
        self.setLayout(column(styled(bar, name=tr("What agents may do")), self._effect, gap=4))
        self.hide()

    def present(self, folder: str) -> None:
        """Show a folder's rights, or for "" nothing."""
        self._folder = folder
        if folder:
            work = partial(rights_in, folder=folder)
            self._session.read(self, work, partial(self._show, folder), key="rights")
        else:
            self.hide()

    def _set(self, level: Level) -> None:
        _choose(self._session, self._folder, level)
        # After the write, so that a refused choice does not stay marked.
        self._session.write(self, lambda _: None, lambda _: self.present(self._folder))

    def _show(self, folder: str, rights: FolderRights) -> None:
        if folder == self._folder:
            for level, each in self.buttons.items():
                each.setEnabled(_allows(rights, level))
            self.buttons[rights.level].setChecked(True)
            self._effect.setText(f"{level_effect(rights.level)} {_why_limited(rights)}".strip())
            self.show()
