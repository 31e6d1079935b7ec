"""What is kept of past conversations, and what a change of the settings would erase."""

from collections import Counter
from typing import Any, NamedTuple

import msgspec

from cardkeep.conversations.rules import KeepingRules
from cardkeep.conversations.service import Conversations, ReadingStatus
from cardkeep.core.vault_manager import VaultManager


class KeptSummary(NamedTuple):
    """How many conversations are kept of each client, their projects, and how the reading goes."""

    counts: Counter[str]
    projects: list[str]
    status: ReadingStatus


def kept(manager: VaultManager) -> KeptSummary:
    service = manager.services.get(Conversations)
    conversations = list(service.kept.values())
    projects = sorted({each.project for each in conversations} - {""}, key=str.casefold)
    return KeptSummary(Counter(each.client for each in conversations), projects, service.status)


def erased_by(manager: VaultManager, changes: dict[str, Any]) -> int:
    """How many kept conversations would be erased if the settings were changed so."""
    rules = KeepingRules.of(msgspec.structs.replace(manager.settings_file.current, **changes))
    conversations = list(manager.services.get(Conversations).kept.values())
    return sum(not rules.keeps(each) for each in conversations)
