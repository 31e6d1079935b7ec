"""Starting Qt, and stopping it."""

import os
import signal
import socket
import sys

from PySide6.QtCore import QEvent, QSocketNotifier
from PySide6.QtWidgets import QApplication

from cardkeep.core.vault_manager import VaultManager
from cardkeep.ui.session import ServerHandle
from cardkeep.ui.shell import Shell
from cardkeep.ui.theme import lighten_chinese

# Painting calls into Python often, and each call may wait this long for a busy thread's GIL.
_SWITCH_SECONDS = 0.0005


def run(manager: VaultManager, server: ServerHandle, *, hidden: bool) -> int:
    reach_fcitx()
    lighten_chinese()
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = QApplication(["cardkeep"])
    app.setApplicationName("Cardkeep")
    app.setDesktopFileName("cardkeep")
    shell = Shell(app, manager, server)
    shell.quit_requested.connect(lambda: app.exit(0))
    sys.excepthook = shell.report_crash
    # Python handles a signal only while it runs, so the signal has to wake Qt's loop.
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        signal.set_wakeup_fd(writer.fileno())
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: None)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read, app)
        notifier.activated.connect(lambda: app.exit(0))
        shell.start(hidden=hidden)
        try:
            return app.exec()
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)
            sys.excepthook = sys.__excepthook__
            shell.close()
            app.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def reach_fcitx() -> None:
    """Make the fcitx input method work on Linux.

    Qt's wheel has no fcitx plugin, so use the ibus portal, which fcitx also serves.
    """
    named = " ".join(os.environ.get(name, "") for name in ("QT_IM_MODULE", "XMODIFIERS"))
    if sys.platform == "linux" and "fcitx" in named:
        os.environ |= {"QT_IM_MODULE": "ibus", "IBUS_USE_PORTAL": "1"}
