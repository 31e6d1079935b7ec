"""Secrets that have no shape of their own, known by the words before them.

The weaker a label is, the more the value itself must look like a secret.
"""

import re
from collections.abc import Iterator
from typing import Literal, cast

from cardkeep.notes.secret_shapes import Finding, places
from cardkeep.notes.secret_values import (
    could_be_key,
    could_be_password,
    is_random,
    looks_like_password,
    stands_for_secret,
)
from cardkeep.notes.text import beyond_ascii
from cardkeep.system.patterns import lazy_pattern

Sort = Literal["password", "phrase", "pin", "hint", "account", "token", "key"]
Span = tuple[int, int]

# Each label is a stem that is quick to find, and a pattern that is tried at the stem's end.
_LABELS: dict[str, str] = {
    "pass": r"(?P<phrase>[ _-]?phrase)|(?P<password>word|wd|wort|wörter|code|ord|(?<=de pass)e"
    r"|(?<=requirepass)|(?<=storepass)|(?<=keypass))|(?P<hint>(?<!bypass)(?<!compass))",
    "pw": r"(?P<password>d)|(?P<hint>(?<![a-z]pw))",
    "psk": r"(?P<password>)",
    "pin": r"(?<![a-z_]pin)(?P<pin>(?: ?(?:code|码|碼))?)",
    " code": r"(?P<pin>(?<=door code)|(?<=gate code)|(?<=alarm code)|(?<=lock code)|(?<=safe code))"
    r"|(?P<password>(?<=recovery code)|(?<=backup code))",
    "secret": r"(?P<token>(?:[_-]?key)?(?:[_-](?:base|prod|dev|test|live|v?\d))?)",
    "token": r"(?P<token>(?:_(?:prod|dev|test|live|v?\d))?)",
    "bearer": r"(?P<token>)",
    "cred": r"(?P<account>(?:ential)?)",
    "login": r"(?P<account>)",
    "account": r"(?P<account>)",
    "key": r"(?P<key>(?:[_-](?:data|prod|dev|test|live|v?\d))?)",
    "auth": r"(?P<key>(?:orization)?)",
    "salt": r"(?P<key>)",
    "seed": r"(?P<phrase> (?:phrase|words))|(?P<key>)",
    "recovery phrase": r"(?P<phrase>)",
    "mnemonic": r"(?P<phrase>)",
    "sig=": r"(?<=[?&]sig=)(?P<key>)",
    "sessionid": r"(?P<key>)",
    **dict.fromkeys(("kennwort", "wachtwoord", "senha", "salasana"), r"(?P<password>)"),
    "parola": r"(?P<password>(?: d'(?:accesso|ordine))?)",
}
_FOREIGN: dict[Sort, str] = {
    "password": "密码,密碼,口令,授权码,授權碼,パスワード,暗証番号,비밀번호,암호,пароль,hasło,"
    "lösenord,şifre,mật khẩu,contraseña,كلمة المرور",
    "phrase": "助记词,助記詞",
    "token": "密钥,秘钥,密鑰,金鑰,私钥,令牌,凭证,凭据,憑證,токен,トークン,토큰",
    "account": "账号,帳號,帐号,账户,アカウント",
    "key": "キー,ключ,clé api,clé,schlüssel,sk：",
}
_FOREIGN_LABELS = [
    (beyond_ascii(label), label, sort) for sort in _FOREIGN for label in _FOREIGN[sort].split(",")
]
_FOREIGN_SIGN = lazy_pattern("|".join(sign for sign, _, _ in _FOREIGN_LABELS))
_TAILS = {
    stem: lazy_pattern(rf"(?:{tail})(?:(?<![a-z])|s?(?![a-z]))") for stem, tail in _LABELS.items()
}
_SECRET_KEY = lazy_pattern(
    r"(?:api|access|secret|private|auth|app|account|encryption|master|signing|license|licence"
    r"|recovery|wi-?fi|shared|product)[-_ ]?\Z|[?&]\Z"
)
_PASSWORD_OWNER = lazy_pattern(
    r"(?:[A-Z](?<!LOW)(?<!HIGH)(?<!BAND)|db|sql|smtp|mail|ftp|ssh|admin|user|root|auth|wifi)_\Z"
)
_OPEN_KEY = lazy_pattern(
    r"(?:pub|public|publishable|site|host|cache|idempotency|primary|foreign|partition|sort|object"
    r"|s3|gpg|pgp|ssh|row|dedupe?|mon|hot|page|next|recv|continuation)[-_ ]?\Z"
)
# What stands between a label and its value, such as ":", "is" or "改成".
_CONNECTOR = lazy_pattern(
    r"""
    (?:[ ]?[(（][^()（）\n]{1,24}[)）])?                    # password (admin)
    (?:[ ](?:for|of|to|on|at|für|de|del|du|da|do|от|для)
       (?:[ ][\w.@'-]{1,30}){1,4}?(?=[ ](?:is|was)[ ]|[ ]?[:：]))?
    (?>[*_`"'”’」】\]\\]|==(?=[:：])){0,4}+[ \t\u3000]{0,40}+
    (?:
        (?P<assigned>:=|=>|::|[:=：＝]|>(?=\S)|value=|\r?\n[ ]{1,40}value:)
      | (?P<told>(?:[都就也还则仍已经被现在我他她]|默认|暂时|统一|目前){0,4}
            (?:是|为|為|叫|は|는|은
              |(?:修改|更改|更新|重置|设置|设定|改|设|换)(?:成|为|為)了?)[ ]?[:：]?)
      | (?P<said>(?:(?:is|was|are|has[ ]been)[ ](?:now[ ]|still[ ]|just[ ])?)?
            (?:(?:re)?set|changed|updated)[ ]to[ ]
          | (?:is|was|are)(?:[ ]now|[ ]still|[ ]just)?(?::|[ ]) | (?:ist|lautet|est|es|é|è)[ ]
          | to[ ] | ->|→|(?<=[ ])\||\|(?=[ ])|[-–—][ ])
    )?
    (?:(?:\*\*|__|==)(?=[ ]))?[ \t\u3000]{0,40}+
    (?:\*\*|==|~~)?
    """,
    re.X,
)
_QUOTED = lazy_pattern(
    r"""\\?"([^"\r\n]{1,200}?)\\?"|'([^'\r\n]{1,200})'|`([^`\r\n]{1,200})`"""
    r"|[“‘「『]([^”’」』\r\n]{1,200})[”’」』]"
)
# A value is judged by its start, so that a long run of labels costs no more than its length.
_SAMPLE = 200
_RUN = lazy_pattern(
    r"""["'`]?((?>(?!</|\]\(|\]\]|&\w{1,30}=|[;,]\w[\w ]{0,30}=)[!#-_a-~¡-ɏ£¥€])++)"""
)
_CLAUSE_END = lazy_pattern(
    r"""[.,;!)*=~"'`]{0,4}(?:[ \t]{0,40}(?:[\r\n|#<（(，。；、！）]|\Z)|(?<=[,;]))"""
)
_PLAIN_WORD = lazy_pattern(r"[A-Za-z][a-zà-ÿ]*[!?]?")
_PHRASE = lazy_pattern(r"[a-z]{2,12}(?: [a-z]{2,12}){3,23}(?=[.`\"']?[ \t]{0,9}(?:[\r\n]|\Z))")
_SENTENCE_WORD = lazy_pattern(
    r"\b(?:the|an?|in|on|at|is|are|of|to|for|and|or|with|see|ask|use|not|as|my|from|by|words)\b"
)
_APP_PASSWORD = lazy_pattern(r"[a-z]{4}(?: [a-z]{4}){3}(?![ \w])")
_PIN = lazy_pattern(r"\d{4,8}")
# A user's name and then a password, as in "admin / ...".
_USER = lazy_pattern(r"[\w.@+-]{1,64}+(?: ?[/／] ?|:| )", re.A)
# A few words on, a value still belongs to its label, unless those words say that it is public.
_LATER_VALUE = lazy_pattern(r"(?<![!#-&(-_a-~])[!#-&*-_a-~]{8,}+")
_SAME_SENTENCE = lazy_pattern(r"(?>[^\r\n.。|\[{]|\.(?=\S)){0,100}+")
_PUBLIC = lazy_pattern(
    r"commit|sha|hash|md5|\bid\b|_id|fingerprint|digest|public|fixed|address|contract|提交|指纹|地址"
)


def labels(lowered: str, foreign: str) -> Iterator[tuple[Sort, int, int]]:
    """The sort, start and end of each label in a lower-cased text.

    `foreign` is the text's characters beyond ASCII, which are often few and so quick to search.
    """
    for stem in [stem for stem in _TAILS if stem in lowered]:
        for start, end in places(lowered, stem):
            if match := _TAILS[stem].match(lowered, end):
                yield cast(Sort, match.lastgroup), start, match.end() - (stem == "sig=")
    signs = set(_FOREIGN_SIGN.findall(foreign))
    for sign, label, sort in _FOREIGN_LABELS if signs else ():
        for start, end in places(lowered, label) if sign in signs else ():
            yield sort, start, end - label.endswith("：")


def sort_in_place(text: str, sort: Sort, start: int, end: int) -> Sort | None:
    """What a label means among the words around it. None if it is no label there."""
    before = text[max(start - 14, 0) : start]
    if sort in ("key", "token") and _OPEN_KEY.search(before.lower()):
        return None
    if sort == "key" and _SECRET_KEY.search(before.lower()):
        return "token"
    if sort == "hint" and before.endswith("_"):
        # DB_PASS is a password, while low_pass and render_pass are none.
        return "password" if _PASSWORD_OWNER.search(before) else "account"
    if sort == "pin" and text[start:end] in ("pin", "pins", "Pin", "Pins"):
        return None
    return sort


def kind_of(sort: Sort) -> str:
    return "key or token" if sort in ("token", "key") else "password"


def secret_after(text: str, lowered: str, sort: Sort, end: int) -> Finding | None:
    """The secret that follows, on its line, the label that ends at `end`."""
    connector = _CONNECTOR.match(lowered, end)
    assert connector
    connected = bool(connector["assigned"] or connector["told"] or connector["said"])
    chinese = not text[end - 1].isascii() and text[end - 1] > "\u2e80"
    if not (connected or chinese or " " in connector[0] or text.startswith(",", connector.end())):
        return None  # As in secret-santa-2026.
    start, span = connector.end(), None
    if connected or chinese:
        span = value_at(text, start, sort, stated=connected, in_prose=bool(connector["said"]))
    elif sort != "account":
        span = _unconnected(text, start, sort)
    span = span or _after_user(text, start, sort) or _later(text, lowered, end, sort)
    return (kind_of(sort), *span) if span else None


def value_at(
    text: str, start: int, sort: Sort, *, stated: bool = True, in_prose: bool = False
) -> Span | None:
    """The span of the value at `start`, if it is a secret of this sort.

    It is `stated` after a colon or the like, and `in_prose` after a word such as "is".
    """
    if stated and sort in ("phrase", "password"):
        words = (_PHRASE if sort == "phrase" else _APP_PASSWORD).match(text, start)
        if words and not _SENTENCE_WORD.search(words[0]) and (sort == "phrase" or not in_prose):
            return words.span()
    if quoted := _QUOTED.match(text, start):
        span, whole = quoted.span(quoted.lastindex or 0), stated
    elif run := _RUN.match(text, start, start + _SAMPLE):
        span = _without_punctuation(run)
        whole = stated and bool(_CLAUSE_END.match(text, span[1]))
        if in_prose and _PLAIN_WORD.fullmatch(text, *span):
            return None  # "The password is wrong."
    else:
        return None
    value = text[slice(*span)]
    if sort == "token" and whole and len(value) >= 8 and _is_surely_secret(text, start):
        sort = "password"
    if len(value) < 4 or not _fits(value, sort, whole) or stands_for_secret(value):
        return None
    if not quoted and (run := _RUN.match(text, start)):
        return _without_punctuation(run)
    return span


def _is_surely_secret(text: str, start: int) -> bool:
    """Whether the label before a value never introduces a name, unlike "secret" and "token"."""
    before = text[max(start - 16, 0) : start]
    return re.search(r"(?:[钥鑰][：:是为]|_SECRET(?:_KEY)?=) ?\Z", before) is not None


def _fits(value: str, sort: Sort, whole: bool) -> bool:
    if sort in ("password", "phrase"):
        return could_be_password(value, whole)
    if sort == "pin":
        return _PIN.fullmatch(value) is not None
    if sort == "hint":
        plain = whole and len(value) >= 7 and re.fullmatch(r"[a-z]{3,}\d{1,4}", value)
        return bool(plain) or looks_like_password(value) or is_random(value)
    return could_be_key(value) if sort == "token" else is_random(value)


def _unconnected(text: str, start: int, sort: Sort) -> Span | None:
    """A value after a mere space, as in a command or a configuration file."""
    if sort in ("password", "phrase"):
        return value_at(text, start, "token", stated=False)
    span = value_at(text, start, sort, stated=False)
    return span if span and (sort != "token" or is_random(text[slice(*span)][:_SAMPLE])) else None


def _after_user(text: str, start: int, sort: Sort) -> Span | None:
    if sort in ("password", "hint", "account") and (user := _USER.match(text, start)):
        span = value_at(text, user.end(), "hint", stated=user[0].rstrip()[-1] in "/／")
        if span and (user[0].rstrip()[-1] in "/／" or _has_sign(text[slice(*span)])):
            return span
    return None


def _has_sign(value: str) -> bool:
    return re.search(r"[!@#$%^&*]", value) is not None


def _later(text: str, lowered: str, end: int, sort: Sort) -> Span | None:
    """A value further on in the sentence, which must be a secret by its look alone."""
    sentence = _SAME_SENTENCE.match(text, end)
    if sort == "pin" or not sentence:
        return None
    for run in _LATER_VALUE.finditer(text, end, sentence.end()):
        if run[0].isalpha() and len(run[0]) < 20:
            continue
        span = value_at(text, run.start(), "key" if sort in ("token", "key") else "hint")
        if span and not _PUBLIC.search(lowered, end, run.start()):
            value = text[slice(*span)]
            if is_random(value[:_SAMPLE]) if sort in ("token", "key") else _has_sign(value):
                return span
    return None


def _without_punctuation(run: re.Match[str]) -> tuple[int, int]:
    value = run[1].rstrip(".,;:'")
    for closing in ("**", "~~", "|", ")", "]", "}"):
        if {")": "(", "]": "[", "}": "{"}.get(closing, "\n") not in value:
            value = value.removesuffix(closing)
    return run.start(1), run.start(1) + len(value.rstrip(".,;'"))
