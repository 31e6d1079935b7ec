"""What a conversation without a hook is given with its first tool result."""

from collections.abc import Callable
from typing import NamedTuple

from cardkeep.context.briefing import Briefing
from cardkeep.context.gathering import Context
from cardkeep.context.prompt import split_prompt, user_file_left_out
from cardkeep.context.rules import BRIEF_RULES

PROMPT, BRIEFING = "prompt", "briefing"
PARTS = frozenset((PROMPT, BRIEFING))


class Opening(NamedTuple):
    """The text, which of the `PARTS` it settles, and the notes in it."""

    text: str
    parts: frozenset[str]
    cards: list[str]


def settled_by(context: Context) -> frozenset[str]:
    """The `PARTS` that it has in full: none without a vault, and no briefing during indexing."""
    if not context.access:
        return frozenset()
    return PARTS if context.access.complete else PARTS - {BRIEFING}


def opening(
    context: Context, due: frozenset[str], fits: Callable[[str], bool], *, with_rules: bool
) -> Opening:
    """The parts that are `due`. The briefing stays due while the vault is being indexed.

    If room is short, the briefing loses lines, then the rules shrink, then the user file goes.
    """
    if not context.access:
        return Opening("", frozenset(), [])
    prompt, cards = "", []
    if PROMPT in due:
        rules, user = split_prompt(context.prompt)
        full, brief = (rules, BRIEF_RULES) if with_rules else ("", "")
        pointer = user and user_file_left_out(context.user_file)
        choices = (_joined(start, end) for end in (user, pointer) for start in (full, brief))
        prompt = next(filter(fits, choices), "")
        cards = [context.user_file] if user in prompt else []
    parts = due & settled_by(context)
    briefing = context.briefing if BRIEFING in parts else Briefing()
    briefing = briefing.cut_to(lambda text: fits(_joined(prompt, text)))
    cards += [card.path for card in briefing.cards]
    return Opening(_joined(prompt, briefing.text), parts, cards)


def _joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
