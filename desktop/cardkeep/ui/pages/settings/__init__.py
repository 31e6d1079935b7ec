"""The Settings page."""

from cardkeep.ui.pages.settings.page import SettingsPage

__all__ = ["SettingsPage"]
