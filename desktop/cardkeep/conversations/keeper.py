"""The copy of past conversations, and the steps that keep it true to transcripts and settings."""

import logging
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

import msgspec

from cardkeep.conversations.calendar import Calendar
from cardkeep.conversations.credentials import Credentials
from cardkeep.conversations.filing import Filing, filing
from cardkeep.conversations.follower import Follower
from cardkeep.conversations.indexes import ConversationIndexes, prepare_all
from cardkeep.conversations.kin import Kin
from cardkeep.conversations.masking import Secrets
from cardkeep.conversations.reading import Excerpt, ReadState, read_all, secrets_in
from cardkeep.conversations.records import key_for, store_file
from cardkeep.conversations.rules import KeepingRules
from cardkeep.conversations.store import ConversationStore
from cardkeep.system.home import Home
from cardkeep.system.state_file import StateFile
from cardkeep.system.workers import Worker
from cardkeep.transcripts.form import Transcript
from cardkeep.transcripts.readers import READERS

log = logging.getLogger(__name__)

_BYTES_PER_STEP, _TRANSCRIPTS_PER_STEP = 16_000_000, 50
# With more than this to do, a worker process does the reading and tokenising.
_MANY_TRANSCRIPTS, _MANY_BYTES, _MANY_PARTS = 100, 30_000_000, 200
_RECENT_SECONDS = 600
_RETRY_SECONDS = 1.0
_TRIES_BEFORE_TELLING = 30

T = TypeVar("T")


class Keeper:
    """The store and its indexes, with what is left to read. Only one thread may change them."""

    def __init__(self, home: Home, wake: Callable[[], None] | None) -> None:
        self._erased_file = StateFile(store_file(home).with_name("erased.json"), set[str])
        self._erased = self._erased_file.load() or set()
        self.store = ConversationStore(store_file(home))
        self.indexes = ConversationIndexes(home.cache / "conversations", self.store)
        self.calendar = Calendar(store_file(home).with_name("calendar.json"))
        self._wake = wake
        self._followers: dict[str, Follower] = {}
        self._states = self.store.read_states()
        self._secrets: dict[int, Secrets] = {}
        self._with_secrets: dict[int, Transcript] = {}
        """Those whose secrets are to be found again if they are needed, as none is stored."""
        self._due: dict[int, Transcript] = {}
        self._failed: dict[int, Transcript] = {}
        self._failures: Counter[int] = Counter()
        self._not_understood: dict[int, Transcript] = {}
        self._retry_at = 0.0
        self._has_looked = False
        self._rules: KeepingRules | None = None
        self._worker: Worker | None = None

    def close(self) -> None:
        for follower in self._followers.values():
            follower.close()
        self._end_worker()
        self.indexes.close()
        self.store.close()

    @property
    def left(self) -> int:
        """How many transcripts and parts are left to do."""
        return len(self._due) + len(self.indexes.due)

    @property
    def has_unread(self) -> bool:
        """Whether some conversations, or their ends, may be missing."""
        return not self._has_looked or bool(self._due)

    @property
    def has_backlog(self) -> bool:
        return self._worker is not None

    def not_understood(self) -> dict[str, int]:
        """For each client that has any, how many of its transcripts are in an unknown format."""
        counts = {client: len(each.not_understood) for client, each in self._followers.items()}
        for transcript in self._not_understood.values():
            counts[transcript.client] += os.path.exists(transcript.file)
        return {client: count for client, count in counts.items() if count}

    def unreadable(self) -> list[str]:
        """The files that have failed to be read for some time."""
        failing = (self._failed | self._due if self._failures else {}).items()
        return sorted(
            {t.file for key, t in failing if self._failures[key] >= _TRIES_BEFORE_TELLING}
        )

    def look(self, rules: KeepingRules) -> None:
        """Apply the rules, and find what there is to read."""
        if rules != self._rules:
            self._apply(rules)
        if self.indexes.is_damaged:
            log.warning("The index of past conversations is being rebuilt.")
            self.indexes.wipe()
        if self._failed and time.monotonic() >= self._retry_at:
            left = {key: each for key, each in self._failed.items() if os.path.exists(each.file)}
            self._due, self._failed = left | self._due, {}
        for follower in self._followers.values():
            for transcript in follower.changed():
                key = key_for(transcript.client, transcript.file, transcript.session)
                state = self._state(key)
                # A reader may have learnt a format since it was last tried.
                is_new = state.stamp != transcript.stamp or not state.is_understood
                is_wanted = transcript.modified >= rules.oldest or state.place
                if is_new and is_wanted and state.conversation not in self._erased:
                    self._due[key] = transcript
                if state.has_secrets:
                    self._with_secrets[key] = transcript
        self._has_looked = True
        unread = sum(t.size for key, t in self._due.items() if not self._state(key).place)
        is_much = len(self._due) > _MANY_TRANSCRIPTS or unread > _MANY_BYTES
        if not self._worker and (is_much or len(self.indexes.due) > _MANY_PARTS):
            self._worker = Worker(low_priority=True)
        elif not self.left:
            self._end_worker()

    def read_some(self, rules: KeepingRules, credentials: Credentials) -> None:
        excerpts = self._next_excerpts()
        known = {key: len(excerpt.secrets.values) for key, excerpt in excerpts.items()}
        read = self._run(read_all, list(excerpts.values()), rules, credentials)
        excerpts = dict(zip(excerpts, read, strict=True))
        for key in [key for key, excerpt in excerpts.items() if excerpt.has_failed]:
            self._failed[key] = self._due.pop(key)
            self._failures[key] += 1
            self._retry_at = time.monotonic() + _RETRY_SECONDS
            del excerpts[key]
        kin = Kin(self._states | {key: excerpt.state for key, excerpt in excerpts.items()})
        self._erase_for_cause(excerpts.values(), kin)
        self._mask_secrets_of_kin(excerpts, kin, rules, credentials)
        with filing(self.store, self.indexes.wipe) as filed:
            for key, excerpt in excerpts.items():
                root = kin.root_of(excerpt.state)
                self._file(filed, excerpt, root, rules)
                if len(excerpt.secrets.values) > known[key]:
                    filed.mask(root, excerpt.secrets)
                filed.put_state(key, excerpt.state)
        for key, excerpt in excerpts.items():
            self._states[key] = excerpt.state
            self._not_understood.pop(key, None)
            del self._failures[key]
            if not excerpt.state.is_understood:
                self._not_understood[key] = excerpt.transcript
            if excerpt.secrets.values:
                self._secrets[key] = excerpt.secrets
            if excerpt.state.stamp == excerpt.transcript.stamp:
                del self._due[key]
        if filed.has_removed:
            self.indexes.meaning.drop_outdated()
        self.indexes.notice_changes()

    def index_some(self) -> None:
        self.indexes.index_some(partial(self._run, prepare_all))

    def erase(self, ids: set[str], *, for_good: bool) -> None:
        """Erase conversations. Unless it is `for_good`, they may be read in again."""
        if for_good and not ids <= self._erased:
            self._erased_file.save(self._erased | ids)
            self._erased |= ids
        if not (kept := ids & self.store.conversations.keys()):
            return
        # In this order, a crash leaves nothing that the next start does not find.
        self.indexes.wipe()
        if not for_good:
            self._drop_states(lambda state: not kept.isdisjoint((state.conversation, state.parent)))
        self.store.delete(kept, for_good=for_good)
        self.indexes.meaning.drop_outdated()
        self.indexes.notice_changes()

    def _apply(self, rules: KeepingRules) -> None:
        kept, self._has_looked = self.store.conversations, False
        self.erase(self._erased & kept.keys(), for_good=True)
        self.erase({id_ for id_, each in kept.items() if not rules.keeps(each)}, for_good=False)
        # Whatever was passed over is judged again.
        self._drop_states(lambda state: not (state.place or state.shows_credential))
        for follower in self._followers.values():
            follower.close()
        self._followers = {name: Follower(READERS[name], self._wake) for name in rules.clients}
        self._due, self._failed, self._not_understood, self._rules = {}, {}, {}, rules

    def _next_excerpts(self) -> dict[int, Excerpt]:
        """Those that are going on come first. Then the oldest, so a fork follows its source."""
        recent = time.time() - _RECENT_SECONDS

        def turn(key: int) -> tuple[bool, float]:
            is_going_on = self._due[key].modified > recent and self._state(key).place
            return not is_going_on, self._due[key].modified

        excerpts: dict[int, Excerpt] = {}
        size = 0
        for key in sorted(self._due, key=turn)[:_TRANSCRIPTS_PER_STEP]:
            state, secrets = self._state(key), self._secrets.get(key)
            # Secrets are not stored, so after a restart they must be found again.
            state = ReadState() if state.has_secrets and not (secrets and secrets.values) else state
            state = msgspec.structs.replace(state, stamp="", calls=dict(state.calls))
            excerpts[key] = Excerpt(
                self._due[key], state, Secrets(secrets.values if secrets else ())
            )
            if (size := size + self._due[key].size) > _BYTES_PER_STEP:
                break
        return excerpts

    def _erase_for_cause(self, excerpts: Iterable[Excerpt], kin: Kin) -> None:
        shown, excluded = set[str](), set()
        for excerpt in excerpts:
            state, root = excerpt.state, kin.root_of(excerpt.state)
            # A fork that is already kept was made before its original read the credential.
            inherits = root not in self.store.conversations and kin.inherits_credential(root)
            is_of_erased = state.parent and state.conversation in self._erased
            if state.shows_credential or inherits or is_of_erased:
                shown |= {state.conversation, state.parent, root} - {""}
            elif excerpt.is_excluded:
                excluded.add(state.conversation)
        self.erase(shown, for_good=True)
        self.erase(excluded, for_good=False)

    def _mask_secrets_of_kin(
        self, excerpts: dict[int, Excerpt], kin: Kin, rules: KeepingRules, credentials: Credentials
    ) -> None:
        for key, excerpt in excerpts.items():
            others = set(kin.with_secrets(excerpt.state.conversation)) - {key}
            for other in others if excerpt.said else ():
                if other in excerpts:
                    excerpt.mask(excerpts[other].secrets)
                elif other in self._secrets:
                    excerpt.mask(self._secrets[other])
                elif transcript := self._with_secrets.get(other):
                    self._secrets[other] = self._run(secrets_in, transcript, rules, credentials)
                    excerpt.mask(self._secrets[other])

    def _file(self, filed: Filing, excerpt: Excerpt, root: str, rules: KeepingRules) -> None:
        state = excerpt.state
        is_new = root not in filed.conversations
        is_too_old = state.stamp and is_new and excerpt.ends_before(rules.oldest)
        if excerpt.is_excluded or is_too_old:
            excerpt.state = ReadState(stamp=state.stamp)
        elif root and root not in self._erased:
            filed.add_saves(root, excerpt)
            if not state.parent:
                filed.add_messages(excerpt)

    def _state(self, key: int) -> ReadState:
        return self._states.get(key) or ReadState()

    def _drop_states(self, where: Callable[[ReadState], bool]) -> None:
        keys = [key for key, state in self._states.items() if where(state)]
        self.store.drop_read_states(keys)
        for key in keys:
            del self._states[key]

    def _run(self, function: Callable[..., T], *arguments: object) -> T:
        return self._worker.call(function, *arguments) if self._worker else function(*arguments)

    def _end_worker(self) -> None:
        if self._worker:
            self._worker.close()
            self._worker = None
