"""A walk through every page and dialog of the window, for packaging/screenshots.py."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QDialog

from cardkeep.clients import agents
from cardkeep.core.requests import Keep
from cardkeep.ui.dialogs.arranging import LinkDialog
from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.dialogs.meaning import ModelDialog
from cardkeep.ui.dialogs.syncing import SyncDialog
from cardkeep.ui.pages.welcome import WelcomePage
from tests.support.conversations import kept
from tests.support.transcripts import transcript
from tests.support.vaults import SAMPLES, backdate

CARD = "02-Projects/Release checklist.md"
NOTES = {
    "Notes/Tea.md": (
        "## Green\nLet the water cool for five minutes, and steep for two.\n\n"
        "## Oolong\nRinse the leaves once. The third cup is the best one.\n"
    ),
    "Notes/Reading list.md": "- [ ] The Design of Everyday Things\n- [x] [[Walden]]\n\n#books\n",
    "Journal/Monday.md": "A long walk by the river, and an early night. #walks\n",
    "Journal/Tuesday.md": "Rain all day. Made a pot of [[Tea]], and read. #books\n",
    "credentials/Bank.md": "The card's PIN is in the safe.\n",
}
CHECKLIST = """Ship on Tuesdays, and never before a holiday.

## Steps
1. Run `make test` on a clean checkout.
2. Bump the version and tag it.
3. Clear the page cache: see [[Cache-key-missed-the-locale]].
4. Post the notes in the team channel.

## If it goes wrong
**Roll back first**, then restore from [[Backup-with-snapshots]]."""
TALK = (
    "Why do some visitors get the shop in the wrong language?",
    "The page cache's key leaves out the locale, so the first visitor decides for everyone.",
    "Fix it, and remember that.",
    "The key now includes the locale, and I have saved the lesson.",
)


def furnish(keeper):
    """Fill the vault, and let two agents work in it. Their latest changes are unreviewed."""
    keeper.vault = keeper.vault.rename(keeper.vault.with_name("Notebook"))
    keeper.set(vault=str(keeper.vault))
    keeper.use("cards")
    for path, text in NOTES.items():
        keeper.write(path, text)
    for days, file in enumerate(sorted(keeper.vault.rglob("*.md")), 1):
        os.utime(file, (time.time() - days * 50_000,) * 2)
    keeper.rescan()
    keeper.set(hidden_folders=["Journal"], conversations=["claude-code"])
    claude, codex = (keeper.agent(name, project="shop") for name in ("claude-code", "codex"))
    claude.save(title="Release checklist", content=CHECKLIST, kind="projects", tags=["release"])
    claude.save(title="Job queue", content="Background jobs run on Celery.", kind="projects")
    codex.save(title="Test command", content="Run the tests with make test.", kind="tools")
    backdate(keeper, days=2)
    old = tuple(change.id for change in keeper.open_vault.history.changes())
    codex.save(title="Test command", content="The database has to be up first.", kind="tools")
    codex.update(title="Notes/Tea.md", mode="append", content="Order more oolong in March.")
    backdate(keeper, days=0.06)
    claude.search(query="how do we release")
    claude.read(title=CARD)
    moved = "Background jobs now run on arq, with three retries. Celery is gone."
    claude.save(title="Move to arq", content=moved, kind="projects", replaces=["Job queue"])
    claude.update(title=CARD, mode="str", find="Tuesdays", content="Thursdays")
    backdate(keeper, days=0.004)
    keeper.person(Keep(old))
    style = "Wants short answers, with the code first and the explanation after."
    claude.save(title="Answer style", content=style, kind="user")
    writer = transcript("claude-code", keeper.checkout("shop"))
    for number, text in enumerate(TALK):
        (writer.assistant if number % 2 else writer.user)(text)
    kept(keeper)
    user = Path.home()
    for folder in (".claude", ".cursor", ".codex", ".dsh/profiles/web"):
        (user / folder).mkdir(parents=True, exist_ok=True)
    for agent in ("claude-code", "codex"):
        agents.connect(keeper.home, agent)


def _surround(keeper, user):
    """An old plugin, something to import, and a git remote."""
    profile = {"dsh": {"profile": {"bundles": ["viya-memory"]}}}
    (user / ".dsh/profiles/web/package.json").write_text(json.dumps(profile))
    (user / ".dsh/settings.yaml").write_text("viya-memory:\n  softLimit: 600\n")
    shutil.copy(SAMPLES / "imports/mcp-memory/memory.jsonl", user)
    keeper.write("07-Tools/Router.md", "password: Tr0ub4dor-and-3\n")
    (user / ".gitconfig").write_text("[user]\nname = Cardkeep\nemail = cardkeep@example.com\n")
    for command in (
        ("init", "--bare", user / "notes.git"),
        ("init", "--initial-branch=main"),
        ("remote", "add", "origin", "~/notes.git"),
        ("add", "credentials"),
        ("commit", "--message=Start"),
        ("push", "origin", "main"),
    ):
        subprocess.run(["git", *command], cwd=keeper.vault, check=True, capture_output=True)


class Tour:
    """`shots` yields a name and a widget whenever there is something to draw."""

    def __init__(self, keeper, shell):
        self.keeper, self.shell = keeper, shell
        self.session, self.window = shell.session, shell.window

    def shots(self):
        self.window.resize(1024, 640)
        self.wait(lambda: self.session.state.url)
        for part in (self.inbox, self.places, self.card, self.requests, self.outside):
            yield from part()
        yield from self.first_start()

    def wait(self, until=lambda: True):
        quiet = began = time.monotonic()
        while time.monotonic() - quiet < 0.4:
            assert time.monotonic() < began + 30, "the window never settled"
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.005)
            quiet = quiet if self.session.jobs.idle and until() else time.monotonic()

    def go(self, address):
        self.window.go(address)
        self.wait()
        return self.window.current

    def dialog(self, name):
        self.wait()
        (dialog,) = (each for each in self.window.findChildren(QDialog) if each.isVisible())
        yield name, dialog
        dialog.reject()

    def inbox(self):
        yield "inbox", self.window
        self.go("inbox/history")
        yield "history", self.window
        self.window.quick_open()
        yield from self.dialog("quick-open")

    def places(self):
        for name, address in {
            "conversations": "memory/conversations",
            "tidy": "memory/tidy",
            "overview": "memory/overview",
            "vault": "vault/folder/Journal",
            "health": "vault/health",
        }.items():
            page = self.go(address)
            if name in ("conversations", "vault"):
                getattr(page, "conversations", page).list.choose(0)
                self.wait()
            yield name, self.window
        self.go("agents/claude-code").detail.told.folder.setText("~/code/shop")
        self.wait()
        self.wait()  # The page waits for a pause in the typing.
        yield "agents", self.window
        for view in self.go("settings").views:
            self.go(f"settings/{view.part}")
            yield "settings" if view.part == "privacy" else f"settings-{view.part}", self.window

    def card(self):
        page, agent = self.go("memory/"), self.keeper.agent("claude-code", project="shop")
        page.show_card(CARD)
        self.wait()
        yield "memory", self.window
        page.editor.toggle_history()
        self.wait()
        yield "card-history", self.window
        page.editor.toggle_history()
        page.finder.field.setText("cache")
        page.editor.start_typing()
        page.editor.body.find("team channel")
        page.editor.body.insertPlainText("weekly mail")
        agent.update(title=CARD, mode="str", find="team channel", content="release channel")
        self.wait(lambda: page.note.in_conflict)
        yield "search", self.window
        page.editor.compare()
        yield from self.dialog("conflict")
        LinkDialog(self.session, self.window, [CARD]).show()
        yield from self.dialog("link")

    def requests(self):
        vault, prompter = self.keeper.open_vault, self.shell.prompter
        card = vault.catalog.get("02-Projects/灯塔项目发布流程.md")

        def ask(kind, path="", **more):
            vault.approvals.ask(kind, path, "claude-code", "", wait=False, **more)

        def rewrite():
            agent = self.keeper.agent("claude-code")
            agent.read(title="Notes/Tea.md")
            agent.update(title="Notes/Tea.md", content="Green tea needs water at 80 degrees.")

        # With nobody to wait for, the agent's call returns at once.
        vault.approvals.stop_asking()
        for name, request in {
            "delete": lambda: ask("forget", card.path, version=card.version, detail="permanent"),
            "credentials": lambda: ask("credentials"),
            "rewrite": rewrite,
        }.items():
            request()
            self.wait(lambda: prompter.dialog and prompter.dialog.allow.isEnabled())
            yield name, prompter.dialog
            prompter.dialog.reject()
        self.go("inbox/").feed.scrollToTop()
        yield "needs", self.window

    def outside(self):
        """Where the window meets git, other tools and models."""
        session, window, user = self.session, self.window, Path.home()
        _surround(self.keeper, user)
        self.go("agents/dsh")
        yield "old-plugin", window
        (importing := ImportDialog(session, window)).show()
        importing.preview_of("~/memory.jsonl")
        yield from self.dialog("import")
        ModelDialog(session, window, str(user / "no-model")).show()
        yield from self.dialog("model")
        SyncDialog(session, window).show()
        yield from self.dialog("first-sync")

    def first_start(self):
        self.go("welcome")
        page = self.window.page(WelcomePage)
        page.steps[0].folder.setText(str(self.keeper.vault))
        for number, step in enumerate(page.steps, 1):
            self.wait(step.isVisible)
            yield "first-start" if number == 2 else f"first-start-{number}", self.window
            page.steps[2].meaning.setChecked(False)  # Or it would download the model.
            page.next.click()
