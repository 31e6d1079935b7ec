"""Pipes on a Windows whose code page is not UTF-8."""

import io
import json
import sys

import pytest

from cardkeep.cli import code_page, main
from tests.support.systems import as_on

CHINESE, WESTERN = (936, 936, 936), (1252, 850, 850)


@pytest.fixture
def run(installation, monkeypatch):
    def run(*arguments, pages=CHINESE, by_hand=True, given=b""):
        output = io.TextIOWrapper(io.BytesIO())
        with as_on("win32", main) as patch:
            patch.setenv("CARDKEEP_HOME", str(installation.home.data))
            patch.setattr(code_page, "_code_pages", lambda: pages)
            patch.setattr(code_page, "_is_piped_in_a_console", lambda: by_hand)
            patch.setattr(sys, "argv", ["cardkeep", *arguments])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
            patch.setattr(sys, "stdout", output)
            status = main.main()
        output.flush()
        return output.buffer.getvalue() if status == 0 else None

    monkeypatch.delenv("MSYSTEM", raising=False)
    installation.serve()
    return run


def test_input_may_be_in_the_code_page_unless_that_is_a_guess(run):
    assert run("save", "Tea", given="喜欢绿茶".encode("gbk"))
    assert "喜欢绿茶" in json.loads(run("read", "Tea", "--json"))["body"]
    assert run("save", "Coffee", given="café".encode("cp850"), pages=WESTERN) is None


def test_output_suits_its_reader_and_loses_nothing(run):
    run("save", "Tea", "喜欢绿茶")
    run("save", "Cup", "茶🍵")

    assert "喜欢绿茶" in run("read", "Tea").decode("gbk")
    assert "茶🍵" in run("read", "Cup").decode()
    assert run("read", "Cup", "--json").isascii()
    for reader in ({"by_hand": False}, {"pages": (936, 936, 65001)}, {"pages": WESTERN}):
        assert "喜欢绿茶" in run("read", "Tea", **reader).decode()
