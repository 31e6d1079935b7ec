import sys

import pytest
from PySide6.QtWidgets import QFileDialog

from cardkeep.ui.pages.settings import SettingsPage
from cardkeep.ui.words import megabytes, tr
from tests.semantic.conftest import model  # noqa: F401
from tests.semantic.test_download import NAME, hub  # noqa: F401
from tests.support.window import offscreen_remarks, words_in

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]


def test_the_size_comes_first_then_progress_and_cancel(app, keeper, hub):  # noqa: F811
    keeper.set(semantic_model=NAME)
    hub.second_half.clear()
    page = app.start().go(SettingsPage, "search")
    (switch := page.controls["semantic_search"].field).click()
    app.until(lambda: megabytes(sum(map(len, hub.files.values()))) in words_in(app.dialog()))
    assert not switch.isChecked()
    assert not hub.starts
    app.click(app.dialog(), tr("Download"))
    app.until(lambda: page.meaning.bar.value() >= 40 and switch.isChecked())
    assert "MB" in app.window.status.text.text()
    app.click(page.meaning, tr("Cancel"))
    app.until(lambda: page.meaning.isHidden() and not switch.isChecked())


@pytest.mark.skipif(
    sys.platform != "linux", reason="elsewhere, Qt's file dialog writes to the real user's settings"
)
def test_a_broken_model_is_reported_and_a_folder_is_picked(app, keeper, model, tmp_path):  # noqa: F811
    keeper.write("Tesla.md", "Bought a white Model 3 sedan. I drive it to work.")
    (tmp_path / "empty").mkdir()
    keeper.set(semantic_model=str(tmp_path / "empty"))
    page = app.start().go(SettingsPage, "search")
    page.controls["semantic_search"].field.click()
    app.until(lambda: tr("Only words are searched. {reason}", reason="") in words_in(page.meaning))
    app.click(page.controls["semantic_model"], tr("Choose…"))
    picker = app.dialog(QFileDialog)
    picker.setDirectory(str(model))
    picker.accept()
    app.until(lambda: tr("Search by meaning is ready.") in words_in(page.meaning))
    assert keeper.agent().found("my car") == ["Tesla.md"]


def test_health_compares_cards_again_once_they_have_vectors(app, keeper, model):  # noqa: F811
    keeper.write("Car.md", "I bought a white car in March and drive it to work every day.")
    keeper.write("Commute.md", "In March I purchased a white automobile; I drive it to work daily.")
    page = app.start().visit("vault/health").findings
    assert not page.list.rows
    keeper.set(semantic_search=True, semantic_model=str(model))
    app.until(lambda: [row.value.finding.kind for row in page.list.rows] == ["similar"])
