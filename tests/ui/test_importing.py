import json

import pytest

from cardkeep.ui.dialogs.importing import ImportDialog
from cardkeep.ui.words import tr
from tests.support.vaults import snapshot
from tests.support.window import offscreen_remarks, words_in

pytestmark = [offscreen_remarks, pytest.mark.usefixtures("either_language")]


def entities(count):
    fields = {"type": "entity", "entityType": "thing", "observations": ["It is blue."]}
    return "".join(json.dumps(fields | {"name": f"Thing {n}"}) + "\n" for n in range(count))


def previewed(app, source):
    app.start().command(app.window.menuBar().actions()[0].menu(), tr("Import…"))
    dialog = app.dialog(ImportDialog)
    dialog.source.setText(str(source))
    app.click(dialog, tr("Preview"))
    app.until(lambda: dialog.list.rows)
    return dialog


def test_an_import_is_previewed_made_and_undone(app, keeper, tmp_path):
    (source := tmp_path / "memory.jsonl").write_text(entities(2) + "{broken\n")
    dialog = previewed(app, source)
    assert [row.title for row in dialog.list.rows] == [
        f"{tr('Skipped')} · memory.jsonl",
        "Thing 0",
        "Thing 1",
    ]
    assert not snapshot(keeper.vault)
    app.click(dialog, tr("Import"))
    app.visit("memory")
    app.until(lambda: sorted(app.titles) == ["Thing 0", "Thing 1"])
    newest = app.visit("inbox/history").feed.rows[0]
    assert tr("{count} files", count=2) in newest.note
    app.window.go("memory")
    app.click(dialog, tr("Undo the import"))
    app.until(lambda: not app.dialogs() and not app.titles)
    assert not list(keeper.vault.rglob("*.md"))


def test_a_cancelled_import_leaves_nothing(app, keeper, tmp_path):
    (source := tmp_path / "memory.jsonl").write_text(entities(50))
    dialog = previewed(app, source)
    with keeper.open_vault.writer.lock:  # So that it cannot finish before the click.
        app.click(dialog, tr("Import"))
        assert dialog.bar.isVisible()
        app.click(dialog, tr("Cancel"))
    app.until(lambda: tr("Cancelled. Nothing was imported.") in words_in(dialog))
    assert not snapshot(keeper.vault)


def test_a_source_that_changed_since_its_preview_is_refused(app, keeper, tmp_path):
    (source := tmp_path / "memory.jsonl").write_text(entities(1))
    dialog = previewed(app, source)
    source.write_text(entities(2))
    app.click(dialog, tr("Import"))
    app.until(dialog.problem.isVisible)
    assert not snapshot(keeper.vault)
    app.click(dialog, tr("Preview"))
    app.until(lambda: len(dialog.list.rows) == 2)
