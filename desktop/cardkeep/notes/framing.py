"""Making somebody else's text safe to set in a frame that a model reads."""

import re
import unicodedata

# Hosts frame their own orders in tags such as <system-reminder> and <|im_start|>.
_TAG_START = re.compile(r"<(?=\s*[/|!]|[a-z]+[-_:]|system|user|assistant|human)", re.I)
# Emoji and some scripts need their joiners.
_NEEDLESS_JOINER = re.compile(r"(?<![^\0-\x7f])[\u200c\u200d]|(?<=[\u200c\u200d])[\u200c\u200d]")


def on_one_line(text: str) -> str:
    """Text that can start no line and no host's tag, and that hides nothing in invisible signs."""
    if not text.isprintable():
        text = _NEEDLESS_JOINER.sub("", "".join(map(_visible, text)))
    return _TAG_START.sub("‹", text)


def _visible(sign: str) -> str:
    """Wide spaces stay, since a path with a plain one in their place is another file's."""
    if sign.isprintable() or sign in "\u200c\u200d" or unicodedata.category(sign) == "Zs":
        return sign
    return " " if sign.isspace() else ""
