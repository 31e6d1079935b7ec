"""What counts as a secret in files that are no notes. Every secret here is made up."""

import json
import random

import pytest

from cardkeep.limits import MIB
from cardkeep.sync import findings as module
from cardkeep.sync.findings import described, findings_in

KEY = "s" + "k-proj-Zq7Lm2Xc9Vb4Nn8Kd3Fs6Hj1Tw5Ry0PaQe4U"
PEM = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + "b3BlbnNzaC1rZXktdjEAAAAABG5vbmU\n" * 3
NOISE = random.Random(1).randbytes(2 * MIB)
PLUGIN = ".obsidian/plugins/helper"

SUSPECT = {
    f"{PLUGIN}/data.json": json.dumps({"apiKey": KEY}),
    f"{PLUGIN}/login.json": json.dumps({"user": "me", "password": "Tr0ub4dor-and-3"}, indent=2),
    f"{PLUGIN}/main.js": f'var k="{KEY}";',
    ".env": "DB_PASSWORD=Tr0ub4dor-and-3\n",
    "app/.env.local": "UPSTREAM=Zq7Lm2Xc9Vb4Nn8Kd3Fs6Hj1\n",
    ".netrc": "machine example.org login me password plain\n",
    "id_ed25519": PEM,
    "me.p12": b"\x30\x82\x09\x00\x02\x01\x03",
    "key.der": b"\x30\x82\x04\xa4\x02\x01\x00\x02\x82\x01\x01\x00" + NOISE[:900],
    "exported": b"\0GITCRYPTKEY\0\0\0\2" + NOISE[:100],
    "Board.canvas": json.dumps({"nodes": [{"text": f"Use this:\n{KEY}"}]}),
    "Escaped.canvas": json.dumps({"nodes": [{"text": "密码：Tr0ub4dor-and-3"}]}),
    "marked.txt": KEY.encode("utf-16"),
    "little.txt": KEY.encode("utf-16-le"),
    "big.txt": KEY.encode("utf-16-be"),
    "wide.txt": KEY.encode("utf-32"),
    "国标.md": "路由器的密码：Tr0ub4dor-and-3\n".encode("gbk"),
    "latin.csv": f"café,{KEY}\n".encode("latin-1"),
    "Broken.md": f"---\nkey: [\n---\n{KEY}\n",
    "Unclosed.md": f"---\ntoken: {KEY}\n",
    "Comment.md": f"<!-- {KEY} -->\n",
    "Router password.md": "Tr0ub4dor-and-3\n",
    "cache.sqlite": NOISE + b"\0" + KEY.encode() + b"\0",
    f"{KEY}.png": b"",
    f"{KEY}/Note.md": "text\n",
}
HARMLESS = {
    "photo.jpg": NOISE,
    ".env": "DEBUG=true\nPORT=8080\nNAME=my-little-service\n",
    ".env.example": "API_KEY=your-key-here\n",
    ".obsidian/workspace.json": json.dumps({"id": "8f3a1c9be2d74f60", "key": "Mod+K"}),
    f"{PLUGIN}/main.js": 'n={password:e.pw2,token:t.x9};o.password="Passw0rd_label"',
    f"{PLUGIN}/data.json": json.dumps({"apiKey": "", "model": "small"}),
    "empty.p12": b"",
}


def found(path, content):
    return findings_in(path, content.encode() if isinstance(content, str) else content)


@pytest.mark.parametrize("path", SUSPECT)
def test_a_secret_is_found_and_described_without_its_value(path):
    findings = found(path, SUSPECT[path])

    assert findings
    assert not [value for value in findings if value in described(findings, b"")]


@pytest.mark.parametrize("path", HARMLESS)
def test_an_ordinary_file_has_none(path):
    assert found(path, HARMLESS[path]) == {}


@pytest.mark.parametrize("filler", ["word ", "word\n"])
@pytest.mark.parametrize("shift", [-16400, -30, -5, 0])
def test_one_is_found_whole_wherever_a_long_text_is_cut(filler, shift):
    text = filler * ((MIB + shift) // 5) + f"{KEY} " + filler * 9000

    assert KEY in found("server.log", text)


def test_a_file_that_takes_too_long_does_not_pass_unchecked(monkeypatch):
    monkeypatch.setattr(module, "_LONGEST_SECONDS", -1)

    assert list(found("server.log", "word\n" * MIB).values()) == ["too long to be checked"]


def test_a_description_gives_the_line():
    data = f"one\ntwo\n{KEY}\n".encode()

    assert described(findings_in("a.txt", data), data) == "API key on line 3"
