"""The first start."""

from cardkeep.ui.pages.welcome.page import WelcomePage

__all__ = ["WelcomePage"]
