"""The menu bar and its shortcuts."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from cardkeep import __version__
from cardkeep.ui.dialogs.base import inform
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.pages.page import Page
from cardkeep.ui.parts.basics import add_command
from cardkeep.ui.session import Session
from cardkeep.ui.words import tr

Key = QKeySequence.StandardKey

EDIT_MENU = "edit"
"""The name of the menu whose commands act on whatever has the focus."""


class Commands(NamedTuple):
    """What the menus ask of the window."""

    go: Callable[[str], None]
    new_card: Callable[[], None]
    search: Callable[[], None]
    quick_open: Callable[[], None]
    step: Callable[[int], None]
    """Go back (-1) or forward (1)."""
    quit: Callable[[], None]


def fill_menu_bar(
    window: QMainWindow, session: Session, pages: Sequence[type[Page]], commands: Commands
) -> QMenu:
    """Add the menus, and return the View menu, before which a page's own menu goes."""
    go = commands.go

    def about() -> None:
        text = tr("Long-term memory for AI agents, which you can see and control. MIT licence.")
        inform(
            window, f"Cardkeep {__version__}", text + "\n" + tr("Built with Qt, under the LGPL.")
        )

    bar = window.menuBar()
    menu = bar.addMenu(tr("&File"))
    add_command(menu, tr("New card…"), commands.new_card, Key.New)
    importing = add_command(menu, tr("Import…"), lambda: ImportDialog(session, window).open())
    syncing = add_command(menu, tr("Sync now"), session.sync_now)

    def offer_what_works() -> None:
        importing.setEnabled(bool(session.state.open_vault and not session.state.vault_error))
        syncing.setEnabled(session.state.syncs)

    menu.aboutToShow.connect(offer_what_works)
    add_command(menu, tr("Set up another vault…"), partial(go, "welcome"))
    menu.addSeparator()
    add_command(menu, tr("Close window"), window.close, "Ctrl+W")
    add_command(menu, tr("Quit"), commands.quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    menu = bar.addMenu(tr("&Edit"))
    menu.setObjectName(EDIT_MENU)
    for text, method, key in (
        (tr("Undo"), "undo", Key.Undo),
        (tr("Redo"), "redo", Key.Redo),
        (tr("Cut"), "cut", Key.Cut),
        (tr("Copy"), "copy", Key.Copy),
        (tr("Paste"), "paste", Key.Paste),
        (tr("Select all"), "selectAll", Key.SelectAll),
    ):
        add_command(menu, text, partial(_in_focused_widget, method), key)
    menu.addSeparator()
    add_command(menu, tr("Search"), commands.search, Key.Find)

    menu = view = bar.addMenu(tr("&View"))
    add_command(menu, tr("Find a note or a command…"), commands.quick_open, "Ctrl+K")
    # On macOS, Alt with an arrow moves the cursor by words.
    keys = ("Ctrl+[", "Ctrl+]") if sys.platform == "darwin" else ("Alt+Left", "Alt+Right")
    add_command(menu, tr("Go back"), partial(commands.step, -1), keys[0])
    add_command(menu, tr("Go forward"), partial(commands.step, 1), keys[1])
    menu.addSeparator()
    for number, page in enumerate(pages, 1):
        shortcut = f"Ctrl+{number}" if number < 10 else ""
        action = add_command(menu, page.title(), partial(go, page.name), shortcut)
        if page.name == "settings":
            action.setShortcuts([QKeySequence("Ctrl+,"), action.shortcut()])
            action.setMenuRole(QAction.MenuRole.PreferencesRole)

    menu = bar.addMenu(tr("&Help"))
    logs = QUrl.fromLocalFile(session.manager.home.logs)
    add_command(menu, tr("Open the log folder"), partial(QDesktopServices.openUrl, logs))
    add_command(menu, tr("About Cardkeep"), about).setMenuRole(QAction.MenuRole.AboutRole)
    return view


def _in_focused_widget(method: str) -> None:
    if command := getattr(QApplication.focusWidget(), method, None):
        command()
