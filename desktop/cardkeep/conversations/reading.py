"""Reading on in one transcript. It touches no store, so that a worker process can do it."""

import logging
import time
import traceback
from dataclasses import dataclass, field

import msgspec

from cardkeep.conversations.credentials import Credentials
from cardkeep.conversations.masking import Secrets, asked_for
from cardkeep.conversations.records import Place, conversation_id
from cardkeep.conversations.rules import KeepingRules, place_of
from cardkeep.conversations.tool_uses import Purpose, card_paths, purpose_of, shows_credential
from cardkeep.notes.inline_data import without_data
from cardkeep.notes.secret_labels import Sort
from cardkeep.transcripts.form import (
    Bookmark,
    Header,
    NotUnderstood,
    Said,
    ToolCall,
    ToolResult,
    Transcript,
    Unsaid,
)
from cardkeep.transcripts.readers import READERS

log = logging.getLogger(__name__)

MAX_MESSAGE_CHARACTERS = 100_000
_CUT = "\n[The rest of this long message was not kept.]"
_CUT_MARGIN = 10_000
"""So much more of a long message is scanned, so that the cut halves no secret."""
_SCANNED_RESULT = 20_000
_CHARACTERS_PER_READ, _SECONDS_PER_READ = 2_000_000, 2.0
_MOST_CALLS = 200
_DAY_SECONDS = 86_400


class ReadState(msgspec.Struct, omit_defaults=True):
    """How far a transcript has been read, and what reading on needs. It holds none of its text."""

    stamp: str = ""
    """The transcript's, once it has been read to its end."""
    place: bytes = b""
    conversation: str = ""
    parent: str = ""
    """For a sub-agent, the conversation or sub-agent that started it."""
    original: str = ""
    """For a fork, the conversation that it came from."""
    calls: dict[str, Purpose] = {}
    """The calls whose results are awaited."""
    asked_for: Sort | None = None
    has_secrets: bool = False
    shows_credential: bool = False
    is_understood: bool = True


@dataclass
class Excerpt:
    """A stretch of one transcript. `read_all` fills it, with its secrets masked."""

    transcript: Transcript
    state: ReadState
    secrets: Secrets
    places: list[Place] = field(default_factory=list)
    said: dict[str, Said] = field(default_factory=dict)
    unsaid: list[str] = field(default_factory=list)
    saved: list[tuple[float, str]] = field(default_factory=list)
    """The path of each saved card, after the time of the message before it, if that is here."""
    is_open: bool | None = None
    is_excluded: bool = False
    has_failed: bool = False
    """Whether the file could not be read just now."""

    def ends_before(self, moment: float) -> bool:
        return bool(self.said) and all(said.time < moment for said in self.said.values())

    def mask(self, secrets: Secrets) -> None:
        texts = secrets.mask(said.text for said in self.said.values())
        for (key, said), text in zip(self.said.items(), texts, strict=True):
            self.said[key] = said._replace(text=_cut(text))


def read_all(
    excerpts: list[Excerpt], rules: KeepingRules, credentials: Credentials
) -> list[Excerpt]:
    for excerpt in excerpts:
        try:
            _read(excerpt, rules, credentials)
        except OSError:
            excerpt.has_failed = True
        except Exception as error:  # One transcript must not hold up the others.
            log_if_unexpected(error)
            excerpt.state.is_understood, excerpt.state.stamp = False, excerpt.transcript.stamp
        excerpt.mask(excerpt.secrets)
        excerpt.state.has_secrets = bool(excerpt.secrets.values)
    return excerpts


def secrets_in(transcript: Transcript, rules: KeepingRules, credentials: Credentials) -> Secrets:
    """The secrets of a whole transcript, as far as it can be read."""
    excerpt = Excerpt(transcript, ReadState(), Secrets())
    while not (excerpt.state.stamp or excerpt.has_failed):
        read_all([excerpt], rules, credentials)
        excerpt.said.clear()
    return excerpt.secrets


def log_if_unexpected(error: Exception) -> None:
    """Log where a reader failed, but not the error's text, which may quote the transcript."""
    if not isinstance(error, NotUnderstood):
        where = "".join(traceback.format_tb(error.__traceback__))
        log.error("%s while reading a transcript:\n%s", type(error).__name__, where)


def _read(excerpt: Excerpt, rules: KeepingRules, credentials: Credentials) -> None:
    transcript, state = excerpt.transcript, excerpt.state
    folder, characters, state.is_understood = "", 0, True
    start, deadline = state.place, time.monotonic() + _SECONDS_PER_READ
    for event in READERS[transcript.client].events(transcript, state.place):
        match event:
            case Header(session, folder, parent, original):
                state.conversation = conversation_id(transcript.client, session)
                state.parent = parent and conversation_id(transcript.client, parent)
                state.original = original and conversation_id(transcript.client, original)
                if (place := place_of(folder, credentials.vaults)) not in excerpt.places:
                    excerpt.places.append(place)
                excerpt.is_excluded = not parent and rules.excludes([place])
            case Said():
                characters += _take(excerpt, event)
            case Unsaid(key):
                if not excerpt.said.pop(key, None):
                    excerpt.unsaid.append(key)
            case ToolCall():
                excerpt.is_open = True
                if purpose := purpose_of(event, folder, credentials):
                    state.calls = dict(list(state.calls.items())[-_MOST_CALLS:])
                    state.calls[event.id] = purpose
            case ToolResult() if event.id in state.calls:
                _look_at(excerpt, event, credentials)
            case Bookmark(bookmark):
                state.place = bookmark
                has_enough = characters > _CHARACTERS_PER_READ or time.monotonic() > deadline
                may_be_too_old = not start and excerpt.ends_before(rules.oldest)
                if has_enough and bookmark != start and not may_be_too_old:
                    return
        if excerpt.is_excluded or state.shows_credential:
            break
    state.stamp = transcript.stamp


def _take(excerpt: Excerpt, said: Said) -> int:
    """Add a message, and return its length."""
    if not (text := without_data(said.text).strip()[: MAX_MESSAGE_CHARACTERS + _CUT_MARGIN]):
        return 0
    state = excerpt.state
    text, state.asked_for = excerpt.secrets.learn(text, state.asked_for), asked_for(text)
    is_sound = _DAY_SECONDS < said.time < time.time() + _DAY_SECONDS
    moment = said.time if is_sound else min(excerpt.transcript.modified, time.time())
    excerpt.said[said.key] = said._replace(text=text, time=moment)
    excerpt.is_open = said.role == "user"
    return len(text)


def _look_at(excerpt: Excerpt, result: ToolResult, credentials: Credentials) -> None:
    purpose = excerpt.state.calls[result.id]
    if shows_credential(purpose, result, credentials):
        excerpt.state.shows_credential = True
    elif purpose == "secrets":
        excerpt.secrets.learn(result.text()[:_SCANNED_RESULT])
    elif purpose == "save" and not result.failed:
        last = next((said.time for said in reversed(excerpt.said.values())), 0.0)
        excerpt.saved += [(last, path) for path in card_paths(result.text())[:1]]
    del excerpt.state.calls[result.id]


def _cut(text: str) -> str:
    return text if len(text) <= MAX_MESSAGE_CHARACTERS else text[:MAX_MESSAGE_CHARACTERS] + _CUT
