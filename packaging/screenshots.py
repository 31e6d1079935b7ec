"""Draw the manual's screenshots into docs/images, from a sample vault.

    xvfb-run python packaging/screenshots.py              the manual's
    xvfb-run python packaging/screenshots.py --all DIR    every page, language and theme

QT_SCALE_FACTOR=2 draws them at 200%. The home folder is a temporary one, so paths are typed with
`~`, and a picture for the manual is refused if it would show that folder's real path.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from PySide6.QtGui import QFont  # noqa: E402
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPlainTextEdit, QWidget  # noqa: E402

from cardkeep.server.server import Server  # noqa: E402
from cardkeep.ui.shell import Shell  # noqa: E402
from cardkeep.ui.theme import lighten_chinese  # noqa: E402
from tests.support.tour import Tour, furnish  # noqa: E402
from tests.support.vaults import Keeper  # noqa: E402

MANUAL = (
    "inbox",
    "history",
    "memory",
    "conversations",
    "vault",
    "health",
    "conflict",
    "delete",
    "agents",
    "settings",
    "first-start",
    "first-sync",
    "import",
)
_MANUALS_FONT = "Noto Sans CJK SC"
_AGENTS_FOLDERS = ("DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")


def visible_text(widget: QWidget) -> str:
    """The text of a widget's labels, fields and text boxes."""
    lines = [*widget.findChildren(QLabel), *widget.findChildren(QLineEdit)]
    texts = [line.property("text") for line in lines if not line.visibleRegion().isEmpty()]
    texts += [box.toPlainText() for box in widget.findChildren(QPlainTextEdit) if box.isVisible()]
    return "\n".join(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="DIR")
    folder = parser.parse_args().all
    lighten_chinese()
    app = QApplication([])
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    else:
        app.setFont(QFont(_MANUALS_FONT, 10))
    looks = [(language, theme) for language in ("en", "zh_CN") for theme in ("light", "dark")]
    refused = False
    for language, theme in looks if folder else looks[:1]:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA"), scratch)
            for name in (*_AGENTS_FOLDERS, "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
                os.environ.pop(name, None)  # The tour connects an agent, which must not be yours.
            keeper = Keeper(Path(scratch))
            keeper.set(language=language, theme=theme)
            furnish(keeper)
            server = Server(keeper.manager, "window")
            shell = Shell(app, keeper.manager, server)
            shell.start(hidden=False)
            for name, widget in Tour(keeper, shell).shots():
                if folder:
                    widget.grab().save(str(folder / f"{language}-{theme}-{name}.png"))
                elif name in MANUAL:
                    if scratch in visible_text(widget):
                        print(f"{name}.png would show {scratch}.", file=sys.stderr)
                        refused = True
                        continue
                    widget.grab().save(str(ROOT / "docs" / "images" / f"{name}.png"))
            shell.close()
            server.stop()
            keeper.manager.close()
    sys.exit(refused)


if __name__ == "__main__":
    main()
