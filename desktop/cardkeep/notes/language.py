"""Which of Cardkeep's two languages a text is written in."""

import re

from cardkeep.system.patterns import lazy_pattern

_SAMPLE = 4000
_NOT_PROSE = lazy_pattern(r"```.*?(?:```|\Z)|`[^`\n]*+`|<!--.*?-->|://\S++|## 更新|## Update", re.S)
_HAN = lazy_pattern("[\u4e00-\u9fff]")
_KANA = lazy_pattern("[\u3040-\u30ff]")
_WORD = lazy_pattern(r"[^\W\d_\u4e00-\u9fff]{2,}")


def is_chinese_text(*texts: str) -> bool:
    """Whether the texts are mainly Chinese, however many English names they hold."""
    prose = " ".join(_NOT_PROSE.sub(" ", text[:_SAMPLE]) for text in texts)
    characters = len(_HAN.findall(prose))
    if not characters or 5 * len(_KANA.findall(prose)) > characters:
        return False
    return 2 * characters >= len(_WORD.findall(prose))
