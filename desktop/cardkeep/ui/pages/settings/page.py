"""Every setting, in five groups. A change applies at once, unless it erases something."""

from collections.abc import Callable
from functools import partial
from typing import Any, cast

from msgspec import inspect
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from cardkeep.curation.new_vault import top_folders
from cardkeep.errors import CardkeepError, Message
from cardkeep.settings import Settings
from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.dialogs.meaning import ModelDialog
from cardkeep.ui.pages.page import Page, View
from cardkeep.ui.pages.setting_texts import Wording, groups
from cardkeep.ui.pages.settings.conversations import KeptConversations
from cardkeep.ui.pages.settings.lines import setting_line
from cardkeep.ui.pages.settings.server import ServerLines
from cardkeep.ui.pages.settings.sync import SyncPanel, sync_needs
from cardkeep.ui.parts.basics import (
    Banner,
    button,
    column,
    label,
    panel,
    readable,
    row,
    rule,
    scrolling,
    section,
)
from cardkeep.ui.parts.controls import ClientTicks, Control, Items, control_for
from cardkeep.ui.parts.meaning_progress import MeaningProgress
from cardkeep.ui.parts.tab_order import order_tabs
from cardkeep.ui.session import Session
from cardkeep.ui.state import State
from cardkeep.ui.theme import PAGE_MARGINS
from cardkeep.ui.words import counted, say, tr


class SettingsPage(Page):
    """The page with a control for every setting. Its parts are those of `setting_texts.groups`.

    A group is built when it is first shown.
    """

    name = "settings"
    needs_vault = False

    meaning: MeaningProgress
    conversations: KeptConversations
    sync: SyncPanel
    server: ServerLines

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.controls: dict[str, Control] = {}
        self.problems: dict[str, Banner] = {}
        self._groups = groups()
        self._panes: dict[str, QWidget] = {}
        self._refreshers: dict[str, list[Callable[[], None]]] = {part: [] for part in self._groups}
        fields = cast(inspect.StructType, inspect.type_info(Settings)).fields
        self._kinds = {field.name: field.type for field in fields}
        self._stack = QStackedWidget()
        self.setLayout(column(self._stack))
        self.part = next(iter(self._groups))

    @staticmethod
    def title() -> str:
        return tr("Settings")

    @staticmethod
    def badge(state: State) -> int:
        return sync_needs(state)

    def show_part(self, part: str) -> None:
        if part in self._groups:
            self.set_part(part)
        self.refresh()

    def refresh(self) -> None:
        state, part = self.session.state, self.part
        counts = {"sync": sync_needs(state)}
        views = (View(p, g.title, g.icon, counts.get(p, 0)) for p, g in self._groups.items())
        self.set_views(list(views))
        if part not in self._panes:
            self._panes[part] = self._pane(part)
            self._stack.addWidget(self._panes[part])
        self._stack.setCurrentWidget(self._panes[part])
        for key, control in self.controls.items():
            control.present(state.vault if key == "vault" else getattr(state.settings, key))
        for refresh in self._refreshers[part]:
            refresh()

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)
        return super().focusNextPrevChild(forward)

    def _pane(self, part: str) -> QWidget:
        group = self._groups[part]
        content = column(heading := row(label(group.title, "title", wrap=False), None), gap=24)
        if part == "general":
            setup = partial(self.session.page_requested.emit, "welcome")
            heading.addWidget(button(tr("Set up another vault…"), setup))
        for name, wordings in group.sections.items():
            box = panel(lines := column(margin=16, gap=12), "box")
            for key, wording in wordings.items():
                if lines.count():
                    lines.addWidget(rule())
                lines.addLayout(self._setting(key, wording))
            content.addLayout(section(name, box))
        if part == "sync":
            from cardkeep.ui.parts.found_imports import FoundImports  # Slow to import.

            imports = FoundImports(self.session)
            about = label(tr("Bring in memories from another tool, after a preview."), "muted")
            content.addLayout(section(tr("Import"), about, imports))
            self._refreshers[part].append(imports.refresh)
        content.addStretch(1)
        outer = readable(content)
        outer.setContentsMargins(*PAGE_MARGINS)
        return scrolling(outer)

    def _setting(self, key: str, wording: Wording) -> QLayout:
        self.controls[key] = control = control_for(self._kinds[key], wording, self._vault)
        self.problems[key] = Banner()
        control.edited.connect(partial(self._set, key))
        if isinstance(control, ClientTicks):
            lines = column(label(wording.help), label(wording.name, "strong"), control)
        else:
            lines = column(setting_line(wording.name, wording.help, control))
        if isinstance(control, Items):
            lines.addWidget(control.items)
            control.name_wanted.connect(lambda: self.conversations.ask_for_project(control.add))
        lines.addWidget(self.problems[key])
        if companion := self._companion(key):
            lines.addWidget(companion)
        return lines

    def _companion(self, key: str) -> QWidget | None:
        """Make what stands below a setting, if anything."""
        session, refreshers = self.session, self._refreshers[self.part]
        made: MeaningProgress | KeptConversations | SyncPanel | ServerLines
        match key:
            case "credential_folders":
                refreshers.append(partial(self._check_guards, unmatched := Banner()))
                return unmatched
            case "semantic_search":
                made = self.meaning = MeaningProgress(session)
            case "conversations":
                ticks = cast(ClientTicks, self.controls[key])
                made = self.conversations = KeptConversations(session, ticks)
            case "sync_enabled":
                made = self.sync = SyncPanel(session)
            case "port":
                made = self.server = ServerLines(session)
            case _:
                return None
        refreshers.append(made.refresh)
        return made

    def _check_guards(self, banner: Banner) -> None:
        def show(found: list[Message]) -> None:
            banner.announce("\n".join(map(say, found)))

        if open_vault := self.session.state.open_vault:
            self.session.run(self, open_vault.unmatched_guards, show, key="guards")

    def _vault(self) -> str:
        open_vault = self.session.state.open_vault
        return str(open_vault.folder.root) if open_vault else ""

    def _set(self, key: str, value: Any) -> None:
        def refused(error: CardkeepError) -> None:
            self.problems[key].announce(say(error.message).removeprefix("settings.toml: "), "error")
            self.controls[key].revert()

        def apply(then: Callable[[], object] | None = None) -> None:
            def stored(_: Settings) -> None:
                self.problems[key].hide()
                if then:
                    then()

            self.session.configure(self, {key: value}, stored, refused)

        if key == "vault" and value.strip():  # Check first: a typo would cut every agent off.
            self.session.run(self, partial(top_folders, value), lambda _: apply(), refused)
        elif self._ask_first(key, value, apply):
            self.controls[key].revert()
        else:
            apply()

    def _ask_first(self, key: str, value: Any, apply: Callable[..., None]) -> bool:
        """Put a change that needs it to the person, and say whether this one does."""
        settings = self.session.state.settings
        match key:
            case "sync_enabled" if value:
                self.sync.turn_on()
            case "semantic_search" if value:
                ModelDialog(self.session, self, settings.semantic_model).open()
            case "semantic_model" if settings.semantic_search:
                ModelDialog(self.session, self, value).open()
            case "conversations":
                self.conversations.change_clients(value, apply)
            case "excluded_projects" if added := set(value) - set(settings.excluded_projects):
                heading = tr("Exclude “{name}”?", name=added.pop())
                self.conversations.tighten({key: value}, heading, apply)
            case "conversation_days" if value < settings.conversation_days:
                heading = counted(
                    "Keep conversations for {count} day?",
                    "Keep conversations for {count} days?",
                    value,
                )
                self.conversations.tighten({key: value}, heading, apply)
            case "history_days" if value < settings.history_days:
                heading = counted(
                    "Keep history for {count} day?", "Keep history for {count} days?", value
                )
                effect = tr(
                    "Older changes may no longer be undone, and the record of what agents read "
                    "before then is erased."
                )
                confirm(self, heading, effect, tr("Apply"), apply)
            case _:
                return False
        return True
