"""Hints that something in the vault has changed. They are never trusted to be complete."""

import logging
import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from cardkeep.vault.folder import has_dot_part

log = logging.getLogger(__name__)

_RETURN_SECONDS = 1.0
# Opening and closing are left out: our own reads would feed the watcher for ever.
_WATCHED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]


class Watcher(events.FileSystemEventHandler):
    """A watch on a vault's folder.

    It calls `mark_dirty` with the vault paths of files and folders; "" is the whole vault.
    """

    def __init__(self, root: Path, mark_dirty: Callable[[Iterable[str]], None]) -> None:
        self._root = str(root)
        self._depth = len(root.parts)
        self._mark_dirty = mark_dirty
        self._observer: BaseObserver | None = None
        self.needs_restart = False
        """The watch has ended with its root, or may have lost a folder that left and came back."""
        self._folder_left_at = float("-inf")

    @property
    def running(self) -> bool:
        return self._observer is not None

    def restart(self) -> None:
        self.stop()
        self.needs_restart = False
        observer = Observer()
        try:
            observer.schedule(self, self._root, recursive=True, event_filter=_WATCHED)
            observer.start()
        except OSError as error:
            log.warning("The vault cannot be watched (%s), so it is scanned.", error.strerror)
        else:
            self._observer = observer

    def stop(self) -> None:
        observer, self._observer = self._observer, None
        if observer:
            observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.DirDeletedEvent):
            self._folder_left_at = time.monotonic()
            self.needs_restart |= event.src_path == self._root
        elif isinstance(event, events.DirCreatedEvent):
            # watchdog ends the watch of a folder that has left a moment later, even if it is back.
            self.needs_restart |= time.monotonic() - self._folder_left_at < _RETURN_SECONDS
        places = (os.fsdecode(place) for place in (event.src_path, event.dest_path) if place)
        # Most events of a large change are about its temporary files, and parsing a path is slow.
        places = (p for p in places if p == self._root or p.rpartition(os.sep)[2][:1] != ".")
        # By parts, because macOS may spell the root with its accents decomposed.
        paths = ("/".join(Path(place).parts[self._depth :]) for place in places)
        self._mark_dirty([path for path in paths if not has_dot_part(path)])
