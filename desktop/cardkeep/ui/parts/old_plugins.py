"""The offer to take over the settings of a DSH plugin that Cardkeep replaces."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from cardkeep.clients.old_plugins import OldPlugin, find_old_plugins
from cardkeep.curation.new_vault import top_folders
from cardkeep.settings import Settings
from cardkeep.ui.dialogs.base import confirm
from cardkeep.ui.pages.setting_texts import wordings
from cardkeep.ui.parts.basics import Banner, clear, column
from cardkeep.ui.session import Session
from cardkeep.ui.words import say, tr


def _changes(plugin: OldPlugin, settings: Settings) -> dict[str, Any]:
    """The settings to take over, except the sync switch, which needs its preview first."""
    return {k: value for k, value in plugin.changes(settings).items() if k != "sync_enabled"}


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return tr("Yes") if value else tr("No")
    return str(value) or tr("not set")


class OldPlugins(QWidget):
    """A list of banners, one for each old DSH plugin that clashes or has settings to take over."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._due: list[tuple[OldPlugin, dict[str, Any]]] = []
        self._list = column(gap=6)
        self.setLayout(self._list)
        self.hide()

    def refresh(self) -> None:
        self._session.run(self, find_old_plugins, self._show, key="plugins")

    def _show(self, found: list[OldPlugin]) -> None:
        pairs = ((plugin, _changes(plugin, self._session.state.settings)) for plugin in found)
        due = [(plugin, changes) for plugin, changes in pairs if changes or plugin.clash]
        if due == self._due:
            return
        self._due = due
        clear(self._list)
        for plugin, changes in due:
            offer = tr(
                "DSH has settings for {plugin} ({profiles}), which Cardkeep can take over.",
                plugin=plugin.name,
                profiles=", ".join(plugin.profiles),
            )
            lines = [offer] if changes else []
            if plugin.clash:
                lines.append(say(plugin.clash))
            take = tr("Take over its settings…"), partial(self._ask, plugin, changes)
            buttons = [take] if changes else []
            self._list.addWidget(banner := Banner())
            tone = "warning" if plugin.clash else "info"
            banner.announce("\n".join(lines), tone, *buttons)
        self.setVisible(bool(due))

    def _ask(self, plugin: OldPlugin, changes: dict[str, Any]) -> None:
        session, settings = self._session, self._session.state.settings
        names = {key: text.name for key, text in wordings().items()}
        lines = [
            tr(
                "{name}: {new} (now {old})",
                name=names[key],
                new=_shown(value),
                old=_shown(getattr(settings, key)),
            )
            for key, value in changes.items()
        ]
        lines.append("")
        if plugin.skipped:
            keys = ", ".join(plugin.skipped)
            lines.append(tr("Left out, as Cardkeep cannot use their values: {keys}", keys=keys))
        if plugin.settings.get("sync_enabled"):
            lines.append(tr("It synced its vault. To go on with that, turn it on in Settings."))
        lines.append(tr("DSH's own files stay as they are."))

        def taken(_: Settings) -> None:
            session.tell(tr("Settings taken over."))
            self.refresh()

        def apply(_: object = None) -> None:
            session.configure(self, changes, taken)

        def take() -> None:
            if "vault" in changes:  # A vault that has gone would cut every agent off.
                session.run(self, partial(top_folders, changes["vault"]), apply)
            else:
                apply()

        heading = tr("Take over the settings of {plugin}?", plugin=plugin.name)
        confirm(self, heading, "\n".join(lines), tr("Take over"), take)
