"""The prompt: the rules, then the user file."""

import os
import sys
from collections.abc import Container
from pathlib import Path

import msgspec

from cardkeep.context.budget import Budget, size_of
from cardkeep.context.folders import ContextCache
from cardkeep.context.rules import BRIEF_RULES, UNAVAILABLE, rules_for
from cardkeep.context.sources import VaultGuards
from cardkeep.core.access import Access
from cardkeep.core.hosts import HOSTS, Limit
from cardkeep.errors import CardkeepError, Message, NotFound
from cardkeep.notes.masking import Masker
from cardkeep.notes.note import parse_note
from cardkeep.settings import Settings
from cardkeep.system.paths import inside
from cardkeep.vault.folder import Folder

_USER_HEADING = "# From the user, for every conversation\n"
_KEPT_FOR_OVERVIEW = 600
_KEPT_FOR_NOTICE = 80
"""Room for the line that tells the model that the overview did not fit."""
_KEPT_IN_A_HOOK = 300
"""Room for the write reminder and the gaps, which are outside the budget."""


class _UserFile(msgspec.Struct, frozen=True):
    text: str = ""
    path: str = ""
    """Its vault path, or empty if it lies outside."""
    problem: Message | None = None


def budget_for(settings: Settings, hook: Limit | None = None) -> Budget:
    """The budget of the settings, within what a host passes on of a hook's text."""
    most = hook.size - _KEPT_IN_A_HOOK if hook else sys.maxsize
    in_bytes = hook and hook.unit == "bytes"
    return Budget(min(settings.max_context_bytes, most if in_bytes else sys.maxsize), most)


def build_prompt(
    access: Access | None,
    settings: Settings,
    cache: ContextCache,
    budget: Budget,
    *,
    with_rules: bool,
) -> tuple[str, list[Message], str]:
    """The prompt, its notices and the vault path of its user file. Takes its size from `budget`.

    If room is short, the rules are shortened before the user file is left out. The path is then
    empty.
    """
    full = rules_for(settings, indexed=access.layout.indexed) if access else UNAVAILABLE
    brief = BRIEF_RULES if access else UNAVAILABLE
    user = _user_file(access, settings, cache)
    notices = [user.problem] if user.problem else []
    words, given = user.text and _USER_HEADING + user.text, user.path
    if not _has_room(budget, words, brief):
        words, given = user_file_left_out(user.path), ""
        notices.append(
            Message.of(
                "The user file ({size} bytes) is left out, as it is over the budget. Shorten it, "
                "or raise max_context_bytes.",
                size=size_of(user.text),
            )
        )
    rules = full if budget.less(_KEPT_FOR_OVERVIEW).fits(f"{full}\n\n{words}") else brief
    if access and not with_rules:
        rules = ""
    elif rules != full:
        notices.append(Message.of("The rules are shortened to fit the budget."))
    prompt = "\n\n".join(filter(None, (rules, words)))
    if not budget.take(prompt):
        budget.size = 0
    return prompt, notices, given


def split_prompt(prompt: str) -> tuple[str, str]:
    """A prompt's rules, and its user file with the heading."""
    rules, heading, words = prompt.partition(_USER_HEADING)
    return rules.rstrip(), heading + words


def user_file_left_out(path: str) -> str:
    how = f" Read it with memory_read: {path[:200]}" if path else ""
    return f"{_USER_HEADING}The user file is left out: it is over the context budget.{how}"


def hook_notices(prompt: str, settings: Settings) -> list[Message]:
    """Name the hosts whose hooks have no room for the user file of this prompt."""
    _, words = split_prompt(prompt)
    hosts = [
        host.name
        for host in HOSTS.values()
        if host.hook and not _has_room(budget_for(settings, host.hook), words, BRIEF_RULES)
    ]
    notice = Message.of(
        "The user file is too long for the hooks of {clients}, whose models are only told to read "
        "it. Shorten it.",
        clients=", ".join(hosts),
    )
    return [notice] if hosts else []


def _has_room(budget: Budget, words: str, brief_rules: str) -> bool:
    return budget.less(_KEPT_FOR_NOTICE).fits(f"{brief_rules}\n\n{words}")


def _user_file(access: Access | None, settings: Settings, cache: ContextCache) -> _UserFile:
    named = access.layout.user_file if access else Path(settings.user_file)
    if not named.is_absolute():
        return _UserFile()
    place, path = Path(os.path.realpath(named)), ""
    if access and access.layout.user_key:
        # USER.md is the user file too, on a disk that tells letter case apart.
        if not place.exists() and (twins := access.catalog.twins(access.layout.user_key)):
            place = access.folder.root / min(entry.path for entry in twins)
        path = inside(place, access.folder.root) or ""
    if VaultGuards.of(access, settings).withholds(place):
        return _UserFile(problem=Message.of("The user file is in a folder hidden from agents."))
    try:
        data = Folder(place.parent).read(place.name).data
    except NotFound:
        missing = Message.of("The user file {path} is missing.", path=str(named))
        return _UserFile(problem=missing if settings.user_file else None)
    except CardkeepError as error:
        return _UserFile(problem=error.message)
    allowed = access.allowed_secrets(path) if access else ()
    user: _UserFile = cache.remembered(
        (data, place, allowed), lambda: _read(data, place.name, path, allowed)
    )
    return user


def _read(data: bytes, name: str, path: str, allowed: Container[str]) -> _UserFile:
    note = parse_note(data, name)
    if note.is_credential:
        return _UserFile(problem=Message.of("The user file is left out: it is a credential."))
    if note.fatal_problem:
        return _UserFile(problem=note.fatal_problem.message)
    return _UserFile(Masker(note, allowed=allowed).field(note.lf_text.strip()), path)
