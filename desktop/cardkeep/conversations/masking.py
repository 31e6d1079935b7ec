"""Masking the secrets of a conversation, in which one may be named once and then repeated bare."""

import re
from collections.abc import Iterable

from cardkeep.notes.masking import pattern_of
from cardkeep.notes.secret_labels import Sort, labels
from cardkeep.notes.secret_values import is_random, looks_like_password
from cardkeep.notes.secrets import MASK, find_secrets, masked
from cardkeep.notes.text import beyond_ascii

_MOST_VALUES = 500
_QUESTION = re.compile(r"[^.。\n]{0,200}[?？:：]\W{0,5}\Z")
_ANSWER_CHARACTERS = 300
_TOKEN = re.compile(r"[!#-&*+\--_a-~]+")
_PIN = re.compile(r"\d{4,8}")
_WORD = re.compile(r"[A-Za-z_]+|\d{1,3}")


class Secrets:
    """The secret values that one transcript has shown so far. They are held in memory only."""

    def __init__(self, values: Iterable[str] = ()) -> None:
        self.values = set(values)

    def learn(self, text: str, asked_for: Sort | None = None) -> str:
        """Note a text's secrets, and return it with those masked that show by themselves."""
        spans = [(found.start, found.end) for found in find_secrets(text)]
        found = [text[start:end] for start, end in spans]
        if asked_for:
            tokens = (t.strip("*.:_") for t in _TOKEN.findall(text[:_ANSWER_CHARACTERS]))
            found += (token for token in tokens if _answers(token, asked_for))
        # A password such as "postgres" would take that word out of the whole conversation.
        lasting = [value for value in found if len(value) > 11 or not _WORD.fullmatch(value)]
        self.values.update(lasting[: _MOST_VALUES - len(self.values)])
        return masked(text, spans)

    def mask(self, texts: Iterable[str]) -> list[str]:
        """The texts with every value masked, wherever it stands."""
        pattern = pattern_of(self.values)
        return [pattern.sub(MASK, text) if pattern else text for text in texts]


def asked_for(text: str) -> Sort | None:
    """The sort of secret that a message ends by asking for, which the next may give bare."""
    if not (question := _QUESTION.search(text[-200:].lower())):
        return None
    sorts = (sort for sort, _, _ in labels(question[0], beyond_ascii(question[0])))
    return next((sort for sort in sorts if sort in ("password", "pin", "token", "key")), None)


def _answers(token: str, sort: Sort) -> bool:
    if sort == "pin":
        return bool(_PIN.fullmatch(token))
    if sort == "password":
        is_mixed = token.isalnum() and not (token.isalpha() or token.isdigit())
        return looks_like_password(token) or (is_mixed and len(token) >= 7)
    return is_random(token, 20) and "/" not in token
