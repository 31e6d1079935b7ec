"""When sync runs, and how the last run went. What runs git is imported when it is needed."""

import os
import threading
import time
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from cardkeep.core.indexed_layout.renewal import Renewal
from cardkeep.core.open_vault import OpenVault, VaultService
from cardkeep.core.sync_status import ASKING, SyncStatus, status_file
from cardkeep.errors import CardkeepError, IoFailure, Message, as_refusals
from cardkeep.sync.consent import settle_consent
from cardkeep.sync.git.failures import Stopped, SyncFailure
from cardkeep.sync.results import SyncResult
from cardkeep.system.signals import Signal


class Syncer(VaultService):
    """The service that syncs a vault on a timer or on request, and publishes the status."""

    def __init__(self, vault: OpenVault) -> None:
        super().__init__(vault)
        self.changed: Signal[SyncStatus] = Signal()
        """Emitted on whichever thread changed the status."""
        self.result = SyncResult()
        """The result of the last run since the vault was opened."""
        self.stop = threading.Event()
        self._file = status_file(vault.data)
        self._clock = vault.data / "sync-clock"
        self._last = self._file.load() or SyncStatus("waiting")
        self._run_lock = threading.Lock()
        self._state = threading.RLock()
        self._busy = self._wanted = False
        self._thread: threading.Thread | None = None
        self._was_on = self._is_on()
        self._pulled = self._answered = False
        self.status = SyncStatus()
        """The full status, for the person. Agents get `vault.sync_status`."""
        if self._was_on:
            with suppress(IoFailure):  # Each run tries again.
                settle_consent(vault)
        self._publish()

    def sync_now(self) -> None:
        """Start a run, or another after the running one, and return at once."""
        with self._state:
            self._wanted = True
            self._start(push=True)

    def resume(self) -> None:
        """Go on at the next tick with a run that has waited for the person's answer."""
        self._answered = True

    def run_pass(self) -> SyncResult:
        """Sync once on the caller's thread, whether or not sync is on. Raises why it stopped.

        Asking for it is the person's consent to sync this vault with its present remote.
        """
        return self._run(push=True, by_request=True)

    def _run(self, *, push: bool, by_request: bool) -> SyncResult:
        with self._run_lock:
            result = SyncResult(ahead=self._last.ahead, behind=self._last.behind)
            self._busy = True
            self._publish()
            failure = None
            try:
                with as_refusals():
                    self._attempt(result, push, by_request)
            except CardkeepError as error:
                failure = error
                raise
            finally:
                self._record(result, failure, push)
            return result

    def tick(self) -> None:
        on, was_on = self._is_on(), self._was_on
        self._was_on = on
        if on and not was_on:
            self.sync_now()
        elif self._answered and not self._thread:
            self._answered = False
            self._start(push=on)
        elif on and not self._busy and ((due := self._is_due()) or not self._pulled):
            # A pull alone would say that all is well, although pushing may still fail.
            self._start(push=due or bool(self._last.error))
        self._publish()

    def interrupt(self) -> None:
        with self._state:
            self.stop.set()

    def close(self) -> None:
        self.interrupt()
        if thread := self._thread:
            thread.join()
        with self._run_lock:  # Wait for a run on a command's thread.
            pass

    def _is_on(self) -> bool:
        """Whether sync is on for this vault. The setting is only about the main one."""
        settings = self.vault.settings()
        chosen = os.path.realpath(settings.vault or self.vault.folder.root)
        return settings.sync_enabled and chosen == str(self.vault.folder.root)

    def _is_due(self) -> bool:
        """Whether the interval has passed since the last run that could push.

        The time is kept in a file, as an agent's server may live for only a minute.
        """
        if not self._clock.exists():
            self._clock.touch()
        waited = abs(time.time() - self._clock.stat().st_mtime)
        return waited >= self.vault.settings().sync_interval_seconds

    def _start(self, push: bool) -> None:
        with self._state:
            if not self._thread and not self.stop.is_set():
                self._thread = threading.Thread(None, self._work, "sync", (push,), daemon=True)
                self._thread.start()

    def _work(self, push: bool) -> None:
        while True:
            with self._state:
                push, self._wanted = push or self._wanted, False
            with suppress(CardkeepError), as_refusals():  # A failure is in the status.
                self._run(push=push, by_request=False)
            with self._state:
                if not self._wanted or self.stop.is_set():
                    self._thread = None
                    return

    def _attempt(self, result: SyncResult, push: bool, by_request: bool) -> None:
        from cardkeep.sync.run import SyncRun, opened

        settle_consent(self.vault)
        while not self.stop.is_set() and not self.vault.indexer.wait_until_current(0.2):
            pass
        self.vault.service(Renewal).catch_up()
        with opened(self.vault, self.stop, "pass") as objects:
            SyncRun(self.vault, objects, result).run(push=push, by_request=by_request)

    def _record(self, result: SyncResult, failure: CardkeepError | None, push: bool) -> None:
        if not isinstance(failure, Stopped):
            self.result = result
            state, error = _outcome(result, failure)
            self._last = SyncStatus(
                state=state,
                last_pass=datetime.now().astimezone().isoformat(timespec="seconds"),
                ahead=result.ahead,
                behind=result.behind,
                error=error,
            )
            with suppress(OSError, IoFailure, UnicodeEncodeError):
                if push:
                    self._clock.touch()
                self._file.save(self._last)
        self._pulled = True
        self._busy = False
        self._publish()

    def _publish(self) -> None:
        on = self._is_on()
        with self._state:
            state = "syncing" if self._busy else self._last.state if on else "off"
            status, previous = replace(self._last, state=state), self.status
            self.status = status
            self.vault.sync_status = status.for_agents()
            if status != previous:
                self.changed.emit(status)


def _outcome(result: SyncResult, failure: CardkeepError | None) -> tuple[str, Message | None]:
    """The state that a run leaves, and what the person is told if that is not `ok`."""
    if failure:
        return getattr(failure, "state", SyncFailure.state), failure.message
    if result.would_delete:
        return ASKING, Message.of(
            "A pull would delete {count} notes, so sync waits. Answer in the Inbox, or with "
            "cardkeep approvals.",
            count=len(result.would_delete),
        )
    return "ok", None
