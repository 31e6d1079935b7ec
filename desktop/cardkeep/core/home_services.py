"""State that a feature keeps once for a home, whichever vaults are open."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar, cast

from cardkeep.settings import SettingsFile
from cardkeep.system.home import Home

if TYPE_CHECKING:
    from cardkeep.core.open_vault import OpenVault


class HomeService:
    """One feature's state. `HomeServices.get` makes it on first use."""

    def __init__(self, services: "HomeServices") -> None:
        self.services = services

    def tick(self) -> None:
        """Called every second or so in a server."""

    def close(self) -> None:
        """Stop whatever runs in the background, before the vaults close."""


S = TypeVar("S", bound=HomeService)


class HomeServices:
    """The services of one home, and what they may use of it."""

    def __init__(
        self,
        home: Home,
        settings_file: SettingsFile,
        vaults: Callable[[], list["OpenVault"]],
        *,
        watches: bool,
    ) -> None:
        self.home = home
        self.settings_file = settings_file
        self.vaults = vaults
        """Gives the vaults that are open."""
        self.watches = watches
        """False for a command that runs alone, for which watching files is not worth starting."""
        self._services: dict[type[HomeService], HomeService] = {}
        self._lock = threading.Lock()

    def get(self, kind: type[S]) -> S:
        with self._lock:
            if kind not in self._services:
                self._services[kind] = kind(self)
            return cast(S, self._services[kind])

    def all(self) -> list[HomeService]:
        return list(self._services.values())
