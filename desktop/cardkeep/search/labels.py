"""Labels: the facts about a card that filters match. The first character tells the kind."""

import re

from cardkeep.notes.links import WIKILINK
from cardkeep.notes.names import fold, without_md
from cardkeep.notes.values import valid_tag

EVERY_CARD, OUTDATED, OPEN_TASKS = "card", "outdated", "tasks"
# These start the labels of a project, of a card's last day, and of a language.
PROJECT, EXPIRES, LANGUAGE = "@", "!", "~"

_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST = 200


def folder_label(folder: str) -> str:
    path = fold(valid_text(folder)).strip("/")
    return f"/{path}" if path else EVERY_CARD


def tag_label(tag: str) -> str:
    return "#" + fold(valid_tag(valid_text(tag)[:1000].strip().lstrip("#")))


def project_label(project: str) -> str:
    """The label of a project's cards, or for "" of those of no project."""
    return PROJECT + _key(project)


def name_label(name: str) -> str:
    """The label of the cards with this title, file name or alias."""
    return "=" + without_md(_key(name))


def property_label(key: str, value: str | None = None) -> str:
    """The label of the cards that have a property, or that have this value in it."""
    return f":{_key(key)}" if value is None else f":{_key(key)}\n{_key(value)}"


def valid_text(text: str) -> str:
    """The text without halves of surrogate pairs, which UTF-8 cannot hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _key(text: str) -> str:
    if "[[" in text:
        text = WIKILINK.sub(lambda link: link["name"].rpartition("/")[2], text)
    return " ".join(fold(valid_text(text[:_LONGEST])).split())
