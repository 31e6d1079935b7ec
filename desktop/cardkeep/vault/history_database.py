"""The connection to the history's file: its lock, its transactions and its recovery."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing
from functools import wraps
from pathlib import Path
from sqlite3 import Connection
from typing import Concatenate, ParamSpec, TypeVar

from cardkeep.vault import history_file, versions

log = logging.getLogger(__name__)

D = TypeVar("D", bound="HistoryDatabase")
P = ParamSpec("P")
T = TypeVar("T")


def atomic(method: Callable[Concatenate[D, P], T]) -> Callable[Concatenate[D, P], T]:
    """Run as one database transaction. If the file is damaged, run again on a new one."""

    @wraps(method)
    def run(database: D, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return database._run(lambda: method(database, *args, **kwargs))

    return run


class HistoryDatabase:
    """One connection, opened on first use and shared by all threads through `atomic` methods."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._durable: bool | None = None

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = self._durable = None

    @atomic
    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    @property
    def _db(self) -> Connection:
        self._connection = self._connection or history_file.connect(self._path)
        return self._connection

    def _set_durable(self, durable: bool) -> None:
        """Choose whether the next commit waits for the disk."""
        if durable != self._durable:
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._durable = durable

    def _run(self, work: Callable[[], T], again: bool = True) -> T:
        with self._lock:
            try:
                self._set_durable(False)
                with self._db:
                    return work()
            except (sqlite3.Error, versions.VersionUnreadable) as error:
                if not (again and history_file.is_damage(error)):
                    raise history_file.unusable(self._path, error) from error
            self.close()
            try:
                history_file.set_aside(self._path)
            except OSError as error:
                raise history_file.unusable(self._path, error) from error
            log.warning("The history in %s was damaged, and has been set aside.", self._path)
            return self._run(work, again=False)
