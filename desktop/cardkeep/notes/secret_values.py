"""What a value looks like: a stand-in, a reference, a name, a password or a random key."""

import re

from cardkeep.system.patterns import lazy_pattern

_PLACEHOLDER = lazy_pattern(
    r"""
    [<{\[(].*[>}\])] | .*⟦.*
  | (?:<[a-z]|\{\{|\{[a-z_]+[}\[.]|\$\{|\$\(|\[\[|\[\w+\]\().*
  | %\w+% | %(?:\(\w+\))?s\b.*
  | (?-i:\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|env:\w+))
  | .*(?:\*{3}|x{4}|\.{3}|…|•).* | x+
  | (?:your|insert|enter|replace)[-_ ].* | .*[-_ ]here
  | (?:my|the|some|new|old)[-_ ]?(?:password|token|secret)
  | pass(?:word|wd)? | pwd | secret | token | change[-_]?me | placeholder | redacted
    """,
    re.X | re.I,
)
_REFERENCE = lazy_pattern(
    r"""
    (?-i:[A-Z]+\d?(?:_(?:[A-Z]+\d?|\d\d?))+)                 # a constant or a variable
  | [@!]?[a-z_][\w.]*[(\[](?:["'].*|[a-z_.]*[)\]]?|\d+[)\]]|\w+=.*|\w\W\d\])   # a call, a look-up
  | [a-z_][\w:.]*(?:<[a-z_&][\w:<>\[\],&]*>|<[a-z]+,?|\[\]|\[[a-z_]+[\[,].*)   # a type
  | (?-i:(?:[A-Z][a-z]+|Ui?nt|Ed)(?:8|16|32|64|25519)(?:[A-Z][a-z]+)+)
  | [a-z_]+(?:\??\.[a-z_]+)+ | [a-z_]\w*(?:(?:\.|::|->)[a-z_]\w*)+\(.*
  | [\w./-]+\.(?:txt|md|json|ya?ml|pem|key|env|kdbx|toml|conf|p12|pfx|jks|gpg|png|jpg|pdf|csv|html)
  | (?:[a-z_]+_)?(?:password|passwd|token|secret|api_?key)(?:_[a-z_]+)?
  | (?-i:[A-Za-z][a-z]+(?:[A-Z][a-z]+)*(?:Password|Token|Secret|Key|String|Hash))
  | (?:~|\.{1,2})[/\\].* | (?-i:/[a-z]+|/Users)(?:/[\w.-]*)+ | id_(?:rsa|ed25519|ecdsa|dsa)\S*
  | (?-i:[a-z][a-z-]*(?:/[a-z\d][a-z\d_-]{0,19}){2,}(?:\#\w+)?)
  | [a-z]:\\.* | [a-z][\w+]*://.* | (?:arn|urn|unix|vault|env|file|ssm|keychain|ref\+\w+):\S+
  | ![a-z]+ | --?[a-z][a-z\d-]* | \#[\da-f]{6}
  | (?:[a-z\d-]+\.)+(?:com|org|net|io|dev|cn|local|internal)(?:[:/].*)? | [\d.]{7,15}:\d+
  | [\w.+-]+@[\w.-]+\.[a-z]{2,12}
  | \d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:.]+z?)? | v?\d{1,3}(?:\.\d{1,3}){1,3}
  | \d{1,3}[km]?[-~/]\d{1,3}[km]?
  | \d[\d,.+-]{0,9}[-/]?(?:char(?:acter)?|digit|bit|byte|word|day|month|year|hour|min(?:ute)?|token
      |k?hz|ms|[kmg]i?b|px|sec)s?
  | (?:1password|(?:hmac-?|scram-)?sha-?\d+|md5|argon2(?:id|i|d)?|pbkdf2|aes-?\d+|rsa-?\d+|sm[234]
      |base(?:32|64)|[ehr]s\d{3}|ed25519|oauth-?2|utf-?\d+|wpa\d|fido2|x\.?509|pkcs\#?\d+
      |\w{2,3}\d{2,3}k_base)
    (?:[-/.+][\w.+/-]{1,16})?
    """,
    re.X | re.I,
)
# Words that say something about a password, where a word could also be the password.
_ORDINARY = lazy_pattern(
    r"""
    (?:.*[-_/ ])?(?:
        false|empty|blank|unknown|unset|optional|required|mandatory|needed|missing|pending
      | string|boolean|number|varchar|secretstr|plaintext|field|value|example|length|variable
      | hidden|forgotten|default|random|strong|secure|private|above|below|elsewhere|separately
      | manager|vault|keychain|keyring|bitwarden|keepass(?:xc)?|lastpass|dashlane|environment
      | (?:un)?(?:chang|stor|sav|shar|us|protect|encrypt|hash|salt|limit|defin)ed|bcrypt|scrypt
      | (?:generat|rotat|updat|expir|enabl|disabl|remov|omitt|mask|provid|revok|manag|bas)ed
      | reset|policy|invalid|incorrect|wrong|correct|never|always|(?:in)?sensitive|specific
      | (?:month|quarter|year|week)ly|unique|bearer|bytes|object|buffer|input
      | vergessen|erforderlich|unbekannt|obligatoire|requis|obligatoria|olvidada|vergeten
    ) | (?:read|write)-only | one-time | single-use | per-\w+
    """,
    re.X | re.I,
)
_WORDS = lazy_pattern(r"[^\W\d_]+(?:[-_/' ][^\W\d_]+)*")
_KEY_TEXT = lazy_pattern(r"(?:base64:)?[\w+/.~%-]+=*", re.A)
_HEX = lazy_pattern(r"(?=.*\d)(?=.*[a-f])(?:[\da-f]{12,}|[\da-f]{8}(?:-[\da-f]{4,12}){4})", re.I)
_PIECE = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_SAYABLE = lazy_pattern(r"[^aeiouy\d]{0,3}(?>[aeiouy]{1,3}(?:[^aeiouy]{1,4}|\Z))++", re.I)
_SHORT_PARTS = lazy_pattern(
    r"(?>(?:[A-Za-z]{1,4}\d{0,4}|\d+[a-z]?|[A-Z]?[a-z]+\d?)(?:[-_./]+|\Z))++"
)
_PASSWORD_SIGN = lazy_pattern(r"[!@#$%^&*?]")
_CODE_SIGN = lazy_pattern(r"[()\[\]{}<>=/\\,;:\"'`|]|\*\*")
_SERIAL = lazy_pattern(r"[A-Z]{1,4}\d{6,}")


def is_placeholder(value: str) -> bool:
    return _PLACEHOLDER.fullmatch(value) is not None


def stands_for_secret(value: str) -> bool:
    """Whether the value is a placeholder, or says where a secret is or what type it has."""
    return is_placeholder(value) or _REFERENCE.fullmatch(value) is not None


def is_random(value: str, shortest: int = 16) -> bool:
    """Whether a machine made the value up: little of it can be read as words."""
    if len(value) < shortest or not _KEY_TEXT.fullmatch(value):
        return False
    if _HEX.fullmatch(value):
        return True
    pieces = _PIECE.findall(value)
    letters = [piece for piece in pieces if not piece.isdigit()]
    if not letters or (not value.isalnum() and _SHORT_PARTS.fullmatch(value)):
        return False
    if value.isalnum() and len(pieces) - len(letters) >= 3:
        return True  # No name has so many numbers between its letters.
    in_words = sum(len(piece) for piece in letters if len(piece) > 2 and _SAYABLE.fullmatch(piece))
    return in_words < 0.6 * sum(map(len, letters)) or len(pieces) > max(len(value) / 2.8, 7)


def could_be_password(value: str, whole: bool) -> bool:
    """Whether a value that is called a password is one. `whole`: it is quoted, or ends a clause."""
    if _WORDS.fullmatch(value.rstrip("!?")):
        return whole and len(value) >= 5 and value.isascii() and not _ORDINARY.fullmatch(value)
    if not value.isascii() and (" " in value or not re.search("[A-Za-z0-9]{4}", value)):
        return False
    return any(map(str.isalnum, value)) and (whole or len(value) >= 6)


def looks_like_password(value: str) -> bool:
    """Whether a value has a password's mix of characters, so that a mere hint marks it as one."""
    if not 6 <= len(value) <= 64 or " " in value or not value.isascii() or _CODE_SIGN.search(value):
        return False
    if not (any(map(str.isdigit, value)) and sum(map(str.isalpha, value)) >= 2):
        return False
    if _PASSWORD_SIGN.search(value):
        return not re.fullmatch(r"[\w.-]*[#@]v?[\d.]{1,3}[\d.]?|[$#]?[\d.]+\w*%?", value) or (
            value[0].isupper() and len(value) >= 8
        )
    mixed_case = value != value.lower() and value != value.upper()
    return len(value) >= 8 and mixed_case and not re.search(r"[-.]|V\d\Z", value)


def could_be_key(value: str) -> bool:
    """Whether a value that is called a token or a secret is one, and not the name of one."""
    if _SERIAL.fullmatch(value):
        return False
    if is_random(value, 12) or looks_like_password(value):
        return True
    if len(value) < 8 or not (value.isascii() and value.isalnum()):
        return False
    return not value.isalpha() and (len(value) >= 24 or not value.isdigit())
