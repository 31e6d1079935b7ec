"""Draw the manual's screenshots into docs/images, from a sample vault.

    xvfb-run python packaging/screenshots.py              the manual's
    xvfb-run python packaging/screenshots.py --all DIR    every page, language and theme

QT_SCALE_FACTOR=2 draws them at 200%. The home folder is a temporary one, so paths are typed with
`~`, and a picture for the manual is refused if it would show that folder's real path.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from PySide6.QtCore import QEvent  # noqa: E402
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPlainTextEdit, QWidget  # noqa: E402

from cardkeep.clients import agents  # noqa: E402
from cardkeep.server.server import Server  # noqa: E402
from cardkeep.ui.dialogs.arranging import LinkDialog  # noqa: E402
from cardkeep.ui.dialogs.comparing import Comparison  # noqa: E402
from cardkeep.ui.dialogs.importing import ImportDialog  # noqa: E402
from cardkeep.ui.dialogs.meaning import ModelDialog  # noqa: E402
from cardkeep.ui.dialogs.syncing import SyncDialog  # noqa: E402
from cardkeep.ui.pages.agents import AgentsPage  # noqa: E402
from cardkeep.ui.pages.settings import SettingsPage  # noqa: E402
from cardkeep.ui.pages.welcome import WelcomePage  # noqa: E402
from cardkeep.ui.shell import Shell  # noqa: E402
from cardkeep.ui.window import PAGES  # noqa: E402
from tests.support.vaults import SAMPLES, Keeper  # noqa: E402

MANUAL = (
    "window",
    "conflict",
    "delete",
    "activity",
    "health",
    "agents",
    "context",
    "first-sync",
    "import",
)
TEA = """## Green
Let the water cool for five minutes, and steep for two.

## Oolong
Rinse the leaves once. The third cup is the best one.
"""
CHECKLIST = """Ship on **Tuesdays**, never before a holiday.

## Steps
1. Run `make test` on a clean checkout.
2. Bump the version and tag it.
3. Clear the page cache: see [[Cache-key-missed-the-locale]].
4. Post the notes in the team channel.

## If it goes wrong
Roll back first, then restore from [[Backup-with-snapshots]]."""


Shots = Iterator[tuple[str, QWidget]]


def wait(shell: Shell, until: Callable[[], object] = lambda: True) -> None:
    quiet = deadline = time.monotonic()
    while time.monotonic() - quiet < 0.25 and time.monotonic() < deadline + 20:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.005)
        quiet = quiet if shell.session.jobs.idle and until() else time.monotonic()


def surround(keeper: Keeper, user: Path) -> None:
    """Some agents, an old plugin, a project, something to import, and a git remote."""
    for folder in (".claude", ".cursor", ".dsh/profiles/web", "code/app"):
        (user / folder).mkdir(parents=True)
    profile = {"dsh": {"profile": {"bundles": ["viya-memory"]}}}
    (user / ".dsh/profiles/web/package.json").write_text(json.dumps(profile))
    (user / ".dsh/settings.yaml").write_text("viya-memory:\n  softLimit: 600\n")
    agents.connect(keeper.home, "cursor")
    shutil.copytree(SAMPLES / "context/project", user / "project")
    shutil.copy(SAMPLES / "imports/mcp-memory/memory.jsonl", user)
    keeper.write("07-Tools/Router.md", "password: Tr0ub4dor-and-3\n")
    keeper.write("credentials/Bank.md", "The card's PIN is in the safe.\n")
    (user / ".gitconfig").write_text("[user]\nname = Cardkeep\nemail = cardkeep@example.com\n")
    for command in (
        ("init", user / "project"),
        ("init", "--bare", user / "notes.git"),
        ("init", "--initial-branch=main"),
        ("remote", "add", "origin", "~/notes.git"),
        ("add", "credentials"),
        ("commit", "--message=Start"),
        ("push", "origin", "main"),
    ):
        subprocess.run(["git", *command], cwd=keeper.vault, check=True, capture_output=True)


def tour_outside(keeper: Keeper, shell: Shell) -> Shots:
    """Where the window meets git, other tools and models."""
    session, window, user = shell.session, shell.window, Path.home()
    surround(keeper, user)
    window.page(AgentsPage).others.way.setCurrentIndex(1)
    window.page(AgentsPage).detail.told.folder.setText("~/code/app")
    window.page(AgentsPage).detail.told.message.setText("How do we release?")
    (importing := ImportDialog(session, window)).show()
    importing.preview_of("~/memory.jsonl")
    wait(shell)
    yield "import", importing
    importing.reject()
    (model := ModelDialog(session, window, str(user / "no-model"))).show()
    wait(shell)
    yield "model", model
    model.reject()
    (syncing := SyncDialog(session, window)).show()
    wait(shell)
    yield "first-sync", syncing
    syncing.reject()
    # With the secret gone, sync holds nothing back, and the pages show no banner.
    keeper.write("07-Tools/Router.md", "The password is in the safe.\n")
    keeper.set(sync_enabled=True)
    wait(shell, lambda: session.state.sync.last_pass)


def tour(keeper: Keeper, shell: Shell) -> Shots:
    settle = partial(wait, shell)
    for days, file in enumerate(sorted(keeper.vault.rglob("*.md")), 1):
        os.utime(file, (time.time() - days * 50_000,) * 2)
    keeper.rescan()
    agent, window = keeper.agent("Claude Code"), shell.window
    cards, editor = window.cards, window.cards.editor
    keeper.write("Notes/Tea.md", TEA)
    agent.read(title="Notes/Tea.md")
    agent.save(title="Code style", content="Small functions. See [[Naming]].", kind="user")
    path = agent.save(
        title="Release checklist", content=CHECKLIST, kind="projects", tags=["release"]
    )["path"]
    agent.link(source="Code style", target=path, type="part_of")
    agent.search(query="how do we release")
    agent.update(title=path, mode="str", find="Bump the version", content="Raise the version")
    window.resize(1024, 640)
    settle(lambda: shell.session.state.url)
    window.show_card(path)
    settle()
    yield "window", window
    editor.start_typing()
    cards.finder.field.setText("cache")
    editor.body.find("team channel")
    editor.body.insertPlainText("weekly mail")
    agent.update(title=path, mode="str", find="team channel", content="release channel")
    settle(lambda: cards.note.in_conflict)
    yield "search", window
    editor.compare()
    settle()
    for comparison in window.findChildren(Comparison):
        yield "conflict", comparison
        comparison.reject()
    (linking := LinkDialog(shell.session, window, [path])).show()
    settle()
    yield "link", linking
    linking.reject()
    card = keeper.open_vault.catalog.get("02-Projects/灯塔项目发布流程.md")
    for kind, name, about, version, detail in (
        ("forget", "delete", card.path, card.version, "permanent"),
        ("credentials", "credentials", "", "", ""),
    ):
        keeper.open_vault.approvals.ask(
            kind, about, "Claude Code", "", version=version, detail=detail, wait=False
        )
        settle(lambda: shell.prompter.dialog and shell.prompter.dialog.allow.isEnabled())
        yield name, shell.prompter.dialog
        shell.prompter.dialog.reject()
    agent.update(title="Notes/Tea.md", content="Green tea needs water at 80 degrees.")
    settle(lambda: shell.prompter.dialog and shell.prompter.dialog.allow.isEnabled())
    yield "rewrite", shell.prompter.dialog
    shell.prompter.dialog.reject()
    yield from tour_outside(keeper, shell)
    for page in PAGES:
        window.go(page.name)
        settle()
        yield page.name, window
    yield "all-settings", window.page(SettingsPage)
    window.go(AgentsPage.name)
    window.page(AgentsPage).detail.told.folder.setText(
        "~/project"
    )  # Its notice gives the absolute path.
    settle()
    settle()  # The page waits for a pause in the typing.
    yield "context-consent", window
    window.go("welcome")
    window.page(WelcomePage).steps[0].folder.setText(str(keeper.vault))
    window.page(WelcomePage).steps[2].meaning.setChecked(False)  # Or Next would download.
    for number in range(5):
        settle()
        yield f"welcome-{number + 1}", window
        window.page(WelcomePage).next.click()


def visible_text(widget: QWidget) -> str:
    """The text of a widget's labels, fields and text boxes."""
    lines = [*widget.findChildren(QLabel), *widget.findChildren(QLineEdit)]
    texts = [line.property("text") for line in lines if line.isVisible()]
    texts += [box.toPlainText() for box in widget.findChildren(QPlainTextEdit) if box.isVisible()]
    return "\n".join(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--all", type=Path, metavar="DIR")
    folder = parser.parse_args().all
    app = QApplication([])
    looks = [(language, theme) for language in ("en", "zh_CN") for theme in ("light", "dark")]
    refused = False
    for language, theme in looks if folder else looks[:1]:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA"), scratch)
            for name in ("DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME"):
                os.environ.pop(name, None)  # The tour connects an agent, which must not be yours.
            keeper = Keeper(Path(scratch))
            keeper.use("cards")
            keeper.set(language=language, theme=theme)
            server = Server(keeper.manager, "window")
            shell = Shell(app, keeper.manager, server)
            shell.start(hidden=False)
            for name, widget in tour(keeper, shell):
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
