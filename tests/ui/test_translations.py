"""After adding a message, run packaging/translations.py and fill in what it names."""

import runpy
from pathlib import Path
from string import Formatter
from types import SimpleNamespace

import pytest

from tests.support.systems import not_on_wine

tool = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "packaging/translations.py"))


def facts(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("texts", ["window_texts", "core_templates"])
def test_every_text_is_translated(texts):
    known, wanted = tool.translations(), getattr(tool, texts)()
    assert wanted
    assert sorted(text for text in wanted if not known.get(text)) == []


def test_translations_name_the_same_facts():
    pairs = tool.translations().items()
    assert [source for source, text in pairs if text and facts(text) != facts(source)] == []


@not_on_wine("its environment has no launchers for Qt's tools")
def test_the_compiled_file_is_current(tmp_path):
    tool.compile_to(tmp_path / "fresh.qm")
    assert (tmp_path / "fresh.qm").read_bytes() == tool.CATALOGUE.with_suffix(".qm").read_bytes()
