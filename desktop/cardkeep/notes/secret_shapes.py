"""Secrets that their form gives away: vendors' tokens, private keys, addresses and commands."""

import re
from collections.abc import Iterator

from cardkeep.notes.secret_values import (
    is_placeholder,
    is_random,
    looks_like_password,
    stands_for_secret,
)
from cardkeep.system.patterns import lazy_pattern

Finding = tuple[str, int, int]
"""A secret's kind, start and end."""

# In these patterns ~ stands for a letter or a digit, and % for a hexadecimal digit.
_TOKENS = {
    "API key": r"""
        sk-[\w-]{16,} | as_sk_~{16,} | (?:gsk_|xai-|pplx-|r8_|lin_api_|pul-|sbp_|ntn_|secret_)~{32,}
      | tvly-(?:[a-z]{3,4}-)?~{24,} | (?:nvapi-|pcsk_|figd_|xkeysib-|lsv2_[ps][tk]_)[\w-]{32,}
      | PMAK-%{24}-%{34} | NRAK-~{27} | key-%{32} | %{32}-us\d\d? | re_~{8}_~{24} | sk_%{48}
      | sb_secret_[\w-]{20,} | pat~{14}\.%{64} | pat-(?:na|eu)\d-[\da-f-]{36} | SK%{32}""",
    "access token": r"""
        do[por]_v1_%{64} | shp(?:at|ca|pa|ss)_%{32} | sq0(?:atp|csp)-[\w-]{22,} | dapi%{32}
      | dp\.(?:ct|pt|st|sa|said|scim|audit)\.(?:[\w-]{2,35}\.)?~{40,} | hv[sbr]\.[\w-]{24,}
      | (?:glsa_|glc_|dckr_[po]at_|sntry[su]_|tskey-|nf[pcou]_|fo1_|vc[pk]_|HRKU-)[\w-]{24,}
      | pscale_(?:tkn|pw|oauth)_[\w.-]{32,} | AT[AC]TT3x[\w=-]{40,} | rubygems_%{48}
      | ops_eyJ[\w-]{40,} | (?:AKCp|EAA[AC])~{60,} | [MNO]~{23,27}\.[\w-]{6}\.[\w-]{27,}
      | SEC%{64}""",
    "Stripe key": r"[sr]k_(?:live|test)_~{16,} | whsec_[A-Za-z0-9+/]{24,}",
    "GitHub token": r"gh[pousr]_~{20,} | github_pat_\w{20,}",
    "GitLab token": r"gl(?:pat|rt|dt|ptt|oas|cbt|ft|agent)-[\w-]{20,}(?:\.\w\w\.\w{9,})?",
    "AWS access key": r"(?:AKIA|ASIA(?=[A-Z]{0,15}\d))[A-Z0-9]{16}(?!~)",
    "Alibaba Cloud access key": r"LTAI~{12,}",
    "Tencent Cloud key": r"AKID~{28,}",
    "Google API key": r"AIza[\w-]{30,}",
    "Google token": r"ya29\.[\w-]{20,}",
    "Google client secret": r"GOCSPX-[\w-]{20,}",
    "Slack token": r"(?:xox[abposre]|xapp-\d)-[A-Za-z0-9-]{10,}",
    "Hugging Face token": r"hf_~{30,}",
    "npm token": r"npm_~{30,}",
    "PyPI token": r"pypi-AgE[\w-]{30,}",
    "SendGrid key": r"SG\.[\w-]{20,30}\.[\w-]{30,}",
    "age secret key": r"AGE-SECRET-KEY-1[A-Z0-9]{40,}",
    "JWT": r"(?<![_-])eyJ[\w-]{7,}+\.[\w-]{10,}+\.[\w-]{10,}",
    "Telegram bot token": r"\d{8,10}:AA[\w-]{30,}",
}
_TOKEN_KINDS = list(_TOKENS)
# Not \b: to it a Chinese character is a letter, which would hide a token that touches one.
_TOKEN = lazy_pattern(
    f"(?<!~)(?:{'|'.join(f'({pattern})' for pattern in _TOKENS.values())})".replace(
        "~", "[A-Za-z0-9]"
    ).replace("%", "[0-9a-f]"),
    re.X | re.A,
)
# Turns each character of a token into "a", so that a plain search finds the long runs of them.
_RUNS = bytes(ord("a" if re.match(r"[\w-]", chr(code), re.A) else " ") for code in range(256))
_LONG_RUN = b"a" * 16
_NAME = lazy_pattern(rb"(?!.*sk-)(?>[A-Z]?[a-z]{2,15}+[_-]*+|[A-Z]{2,12}+_|[\d_-]{1,4}+(?!\d))++")
_REST_OF_TOKEN = lazy_pattern(r"[\w.:+/=-]*+", re.A)
_LONGEST_PREFIX = 48
_WORD = lazy_pattern(r"[A-Z]?[a-z]{0,15}\d{0,2}|[A-Z]{1,8}|\d{1,4}")

_ARGUMENT = r"""(?:"([^"\n]{4,200})"|'([^'\n]{4,200})'|([!#-&(-_a-~]{4,200}))"""


def _option(rest_of_name: str, option: str) -> str:
    return rf"{rest_of_name} (?:[^\n|;&]{{0,200}}? )??{option}{_ARGUMENT}"


# What follows each sign, in lower case. The last group that matches is the password.
_COMMANDS = {
    "mysql": _option(r"\w{0,5}", r"-p(?!\d+:\d)"),
    "mariadb": _option(r"[\w-]{0,6}", r"-p(?!\d+:\d)"),
    "mongo": _option(r"\w{0,7}", r"-p (?!\d+:\d)"),
    "sshpass": _option("", "-p ?"),
    "redis-cli": _option("", "-a "),
    " login -": rf"(?:[^\n|;&]{{0,200}}? -)??p {_ARGUMENT}",
    "sqlcmd": _option("", "-P ?"),
    "mosquitto_": _option("[ps]ub", "-P "),
    "ldap": _option("[a-z]{3,6}", "-w "),
    "zip -": rf"(?:[^\n|;&]{{0,80}}? -)??P {_ARGUMENT}",
    "7z ": rf"[aex] (?:[^\n|;&]{{0,200}}? )??-p{_ARGUMENT}",
    "smbclient": _option("", r"-U ?[\w\\/.-]{1,64}%"),
    "curl ": r"(?:[^\n]{0,200}? )??(?:-u|--user) ?['\"]?[\w.@-]{1,64}:([!#-&(-_a-~]{4,})",
    "htpasswd -": rf"[a-zA-Z]{{0,3}}b[a-zA-Z]{{0,3}}(?: \S{{1,200}}){{1,2}} {_ARGUMENT}",
}
_OPTION = lazy_pattern(r" -(?:[pPawuU]|-user|[a-zA-Z]{0,3}b)")
_STATEMENTS = {
    "/user:": rf"\S{{1,64}} (?!/){_ARGUMENT}",
    "identified ": rf"(?i:(?:with \w{{1,40}} )?by )(?=['\"]|\S{{4,200}};){_ARGUMENT}",
    "securestring ": rf"(?:-String )?(?=['\"]){_ARGUMENT}",
    "basic ": r"(?:(?<=ion: Basic )|(?<=['\"]Basic ))([A-Za-z0-9+/]{8,}+=*)(?<![a-z]{7})",
    "auth=(": rf"['\"][^'\"\n]{{1,64}}['\"], ?(?=['\"]){_ARGUMENT}",
}
_AFTER_COMMAND = [(sign, lazy_pattern(pattern)) for sign, pattern in _COMMANDS.items()]
_AFTER_STATEMENT = [(sign, lazy_pattern(pattern)) for sign, pattern in _STATEMENTS.items()]
_LOGIN = lazy_pattern(r"://[^\s:/@]{0,128}+:([^\s/]{1,256})@(?=[\w\[])")
_ADDRESS = lazy_pattern(
    r"""://(?:
        ([\w-]{20,200})@
      | hooks\.slack\.com/services/([A-Za-z0-9/]{24,})
      | discord(?:app)?\.com/api/webhooks/(\d{1,30}/[\w-]{40,})
      | open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/([\w-]{30,})
    )""",
    re.X | re.A,
)
# A user and a password, known by what follows them. One character rules most texts out.
_BEFORE_SIGN = (
    ("@", "@tcp(", lazy_pattern(r"\w:(\S{4,100})\Z")),
    ("|", "chpasswd", lazy_pattern(r"\w:([^\s'\"]{4,100})['\"]? ?\| ?(?:sudo )?\Z")),
)

_KEY_OPENING = lazy_pattern(r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
_KEY_CLOSING = lazy_pattern(r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}")
# A key that was cut short reaches as far as its lines look like a key's.
_KEY_LINES = lazy_pattern(
    r"(?>(?>[\s>]|\\[rn])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info|Version|Comment): .*+"
    r"|[A-Za-z0-9+/=]++(?=[\r\n]|\Z)))*+"
)


def shaped_secrets(text: str, lowered: str) -> Iterator[Finding]:
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    yield from _tokens(text)
    for sign, pattern in _AFTER_STATEMENT + (_AFTER_COMMAND if _OPTION.search(text) else []):
        if sign not in lowered:
            continue
        for _, end in places(lowered, sign):
            match = pattern.match(text, end)
            if match and not _is_no_argument(text[slice(*_last(match))]):
                yield "password", *_last(match)
    for match in _LOGIN.finditer(text) if "@" in text else ():
        if not is_placeholder(match[1]):
            yield "password in a URL", *match.span(1)
    for match in _ADDRESS.finditer(text):
        if is_random(text[slice(*_last(match))][-200:]):
            yield "key or token", *_last(match)
    for mark, sign, pattern in _BEFORE_SIGN:
        for start, _ in places(lowered, sign) if mark in text else ():
            user = pattern.search(text, max(start - 120, 0), start)
            if user and not is_placeholder(user[1]):
                yield "password", *user.span(1)


def _last(match: re.Match[str]) -> tuple[int, int]:
    return match.span(match.lastindex or 0)


def places(text: str, sign: str) -> Iterator[tuple[int, int]]:
    """The start and end of each occurrence. This is far quicker than a pattern's search."""
    start = text.find(sign)
    while start >= 0:
        yield start, start + len(sign)
        start = text.find(sign, start + len(sign))


def _is_no_argument(value: str) -> bool:
    return stands_for_secret(value[:200]) and not looks_like_password(value)


def _tokens(text: str) -> Iterator[Finding]:
    """Every token has a long run of characters, so the patterns are tried only around those."""
    plain = text.encode("ascii", "replace")
    runs = plain.translate(_RUNS) + b" "
    done = 0
    while (start := runs.find(_LONG_RUN, done)) >= 0:
        earliest, done = max(start - _LONGEST_PREFIX, done), runs.find(b" ", start)
        if _NAME.fullmatch(plain, start, done) or not (rest := _REST_OF_TOKEN.match(text, done)):
            continue
        done = rest.end()
        word = max(plain.rfind(b" ", earliest, start), plain.rfind(b"/", earliest, start))
        for match in _TOKEN.finditer(text, max(word, earliest), done):
            if not _is_no_token(match[0]):
                yield _TOKEN_KINDS[(match.lastindex or 1) - 1], *match.span()


def _is_no_token(value: str) -> bool:
    """Words joined by hyphens, as in sk-learn-pipeline-notes-2026, or a run of x for a key."""
    parts = re.split(r"[-_.]", value)
    if len(parts) > 2 and all(map(_WORD.fullmatch, parts)):
        return True
    return value.lower().endswith("x" * 8)


def _private_keys(text: str) -> Iterator[Finding]:
    position = 0
    while opening := _KEY_OPENING.search(text, position):
        closing = _KEY_CLOSING.search(text, opening.end())
        if not closing or closing[1] == "BEGIN":
            closing = _KEY_LINES.match(text, opening.end())
        position = (closing or opening).end()
        yield "private key", opening.start(), position
