from itertools import product

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QApplication

from cardkeep.core.requests import Forget, LinkCards, Undo, Update
from cardkeep.curation.drafts import Drafts
from cardkeep.ui.dialogs.comparing import MergeReview
from cardkeep.ui.dialogs.deleting import ask_to_delete
from cardkeep.ui.theme import icon
from tests.support.systems import WINDOWS
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks

THEIRS = "ONE\ntwo\nthree theirs"


def red_image():
    image = QImage(40, 30, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.red)
    return image


def red_pixels(widget):
    QApplication.processEvents()  # The view grows to its contents.
    shown = widget.grab().toImage()
    points = product(range(shown.width()), range(shown.height()))
    return sum(shown.pixel(*point) == 0xFFFF0000 for point in points)


@pytest.fixture
def clash(app, keeper):
    """The person has typed at the end, and another editor has changed that line and the first."""
    keeper.write("Plan.md", "one\ntwo\nthree")
    app.start().open("Plan.md")
    app.type(" mine")
    (keeper.vault / "Plan.md").write_bytes(THEIRS.encode())
    app.until(lambda: "clashes with" in words_in(app.editor.banner))
    return app


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff---\r\ntags: [a]  # mine\r\n---\r\n\r\nno\xa0break \t\r\nmixed\nend".encode(),
        "line\u2028separator\u2029paragraph \ufdd0 😀\u3000 end".encode(),
        "---\nbroken: [\n---\nend".encode("utf-16"),
        b"a line of a long note\n" * 3000 + b"end",
    ],
    ids=["windows", "separators", "utf-16", "long"],
)
def test_saving_keeps_every_byte_that_was_not_edited(app, keeper, data):
    file = keeper.write("Odd.md", data)
    app.start().open("Odd.md")
    assert not app.note.modified
    app.type("!")
    app.save()
    assert file.read_bytes() == data + (b"!\0" if data[:2] == b"\xff\xfe" else b"!")


def test_shift_enter_is_an_ordinary_line_end(app, keeper, qtbot):
    keeper.write("A.md", "a")
    app.start().open("A.md")
    qtbot.keyClick(app.editor.body, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    assert app.note.text == "\na"


def test_an_unmodified_card_reloads_silently(app, keeper):
    file = keeper.write("A.md", "old")
    app.start().open("A.md")
    file.write_text("new")
    app.until(lambda: app.editor.body.text() == "new")
    assert not app.editor.banner.isVisible()


def test_saving_in_a_conflict_compares_and_writes_nothing(clash, keeper):
    clash.click(clash.editor, "Save")
    dialog = clash.dialog()
    clash.until(lambda: "• ONE" in dialog.right.toPlainText())
    assert "• three mine" in dialog.left.toPlainText()
    assert keeper.text("Plan.md") == THEIRS


@pytest.mark.parametrize(
    ("choice", "text", "after_undo"),
    [
        ("Keep mine", "one\ntwo\nthree mine", THEIRS),
        ("Take theirs", THEIRS, "one\nONE\ntwo\nthree mine\nthree theirs"),
    ],
)
def test_no_choice_loses_text(clash, keeper, choice, text, after_undo):
    clash.click(clash.editor, "Compare…")
    clash.click(clash.dialog(), choice)
    clash.until(lambda: not clash.note.modified)
    assert keeper.text("Plan.md") == clash.editor.body.text() == text
    keeper.person(Undo())
    assert keeper.text("Plan.md") == after_undo


def test_save_as_copy_keeps_both(clash, keeper):
    clash.click(clash.editor, "Save as copy")
    clash.until(lambda: clash.note.path == "Plan copy.md")
    assert keeper.text("Plan copy.md") == "one\ntwo\nthree mine"
    assert keeper.text("Plan.md") == THEIRS
    clash.until(lambda: not keeper.open_vault.service(Drafts).paths())


def test_a_merge_of_one_line_is_shown_before_it_is_saved(clash, keeper):
    clash.click(clash.editor, "Compare…")
    clash.click(clash.dialog(), "Merge")
    clash.click(clash.dialog(MergeReview), "Save")
    clash.until(lambda: keeper.text("Plan.md") == "ONE\ntwo\nthree mine\nthree theirs")


def test_unsaved_text_follows_a_move_and_outlives_a_deletion(app, keeper):
    file = keeper.write("A.md", "text")
    app.start().open("A.md")
    app.type(" more")
    file.rename(keeper.vault / "B.md")
    app.until(lambda: app.note.path == "B.md")
    (keeper.vault / "B.md").unlink()
    app.click(app.editor, "Save it again")
    app.until(lambda: not app.note.modified)
    assert keeper.text("B.md") == "text more"


def test_unsaved_text_survives_switching_renaming_and_quitting(app, keeper):
    keeper.write("A.md", "a")
    keeper.write("B.md", "b")
    app.start().open("A.md")
    app.type("1")
    app.open("B.md")
    app.type("2")
    app.restart()
    keeper.person(Update("A.md", "rename", new_title="C"))
    for path, text in (("C.md", "a1"), ("B.md", "b2")):
        app.open(path)
        assert (app.editor.body.text(), keeper.text(path)) == (text, text[0])


def test_an_erasure_takes_the_draft_and_the_open_text_with_it(app, keeper):
    keeper.write("credentials/Bank.md", "pin")
    app.start().open("credentials/Bank.md")
    app.type(" zebra9")
    app.until(keeper.open_vault.service(Drafts).paths)
    (stored,) = keeper.home.data.rglob("*.draft")
    assert "Bank" not in stored.name
    assert WINDOWS or not stored.stat().st_mode & 0o77
    keeper.person(Forget("Bank", confirm=True, permanent=True))
    app.until(lambda: not app.note.path)
    app.stop()
    assert not list(keeper.home.data.rglob("*.draft"))


def test_a_secret_is_saved_only_after_a_warning(app, keeper):
    keeper.write("A.md", "a")
    app.start().open("A.md")
    app.type(" password: hunter2hunter2")
    app.click(app.editor, "Save")
    dialog = app.dialog()
    assert "hunter2" not in words_in(dialog) + keeper.text("A.md")
    app.click(dialog, "Save anyway")
    app.until(lambda: "hunter2" in keeper.text("A.md"))


def test_the_form_changes_one_property(app, keeper, qtbot):
    keeper.write("A.md", '---\n# mine\nb: 010\ntags: [x, "y,z"]\n---\nbody\n')
    app.start().open("A.md")
    qtbot.keyClick(app.editor.properties.fields["tags"], Qt.Key.Key_End)
    qtbot.keyClicks(app.editor.properties.fields["tags"], ", new")
    app.save()
    assert keeper.text("A.md") == '---\n# mine\nb: 010\ntags: [x, "y,z", new]\n---\nbody\n'


def test_a_suggested_link_to_a_hidden_note_wears_a_lock(app, keeper):
    keeper.write("Diary/Kettle.md", "mine")
    keeper.write("A.md", "see ")
    keeper.set(hidden_folders=["Diary"])
    app.start().open("A.md")
    app.type("[[ket")
    names = app.editor.body.completer.model()
    app.until(lambda: names.rowCount() == 1)
    assert names.item(0).icon().cacheKey() == icon("lock").cacheKey()


def test_links_are_completed_and_followed(app, keeper, qtbot):
    keeper.write("Kettle care.md", "descale")
    keeper.write("A.md", "see ")
    app.start().open("A.md")
    app.type("[[ket")
    popup = app.editor.body.completer.popup()
    app.until(lambda: popup.isVisible() and popup.model().rowCount() == 1)
    qtbot.keyClick(popup, Qt.Key.Key_Return)
    app.save()
    assert keeper.text("A.md") == "see [[Kettle care]]"
    app.editor.body.moveCursor(QTextCursor.MoveOperation.Left)
    qtbot.keyClick(app.editor.body, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    app.until(lambda: app.note.path == "Kettle care.md")
    app.until(
        lambda: app.editor.links.view.toPlainText() == "A mentions this card.\nsee Kettle care"
    )


def test_a_pasted_image_is_previewed_and_one_outside_the_vault_is_not(app, keeper, tmp_path):
    outside = tmp_path / "outside.png"
    red_image().save(str(outside))
    keeper.write("A.md", f"List<T> <img src='{outside}'> [[B|b]] kept\n\n![]({outside})\n\n")
    app.start().open("A.md")
    QApplication.clipboard().setImage(red_image())
    app.type("")
    app.editor.body.paste()
    QApplication.clipboard().clear()
    app.until(lambda: "![[_assets/A/image-" in app.note.text)
    app.editor.toggle_preview()
    preview = app.editor.preview
    app.until(lambda: "b kept" in preview.toPlainText())
    assert preview.toPlainText().startswith("List<T> <img")
    app.until(lambda: red_pixels(preview) == 40 * 30)
    preview.anchorClicked.emit(QUrl.fromLocalFile(outside))
    assert "kept" in preview.toPlainText()


@pytest.mark.parametrize("outside", [False, True])
def test_the_user_file_is_created_wherever_it_lies(app, keeper, tmp_path, outside):
    file = tmp_path / "me.md" if outside else keeper.vault / "user.md"
    keeper.set(user_file=str(file))
    app.start().visit("memory/me").list.choose(0)
    app.until(lambda: "does not exist yet" in words_in(app.editor))
    app.type("I like tea")
    app.save()
    assert file.read_text() == "I like tea"
    file.write_text("I like coffee")
    app.until(lambda: app.editor.body.text() == "I like coffee")


@pytest.mark.parametrize("stays_open", [True, False])
def test_the_persons_own_rename_and_link_are_no_conflict(app, keeper, stays_open):
    keeper.write("A.md", b"---\r\ntitle: A\r\n---\r\n\r\nfirst\r\n")
    keeper.write("B.md", "b")
    app.start().open("A.md")
    app.type("mine")
    if not stays_open:
        app.open("B.md")
    keeper.person(Update("A.md", "rename", new_title="C"))
    keeper.person(LinkCards("C.md", "B.md"))
    if not stays_open:
        app.open("C.md")
    app.until(lambda: "[[B]]" in app.editor.body.text())
    app.settle()
    assert (app.editor.title.text(), app.editor.banner.isVisible()) == ("C", False)
    assert (app.editor.body.textCursor().block().text() == "mine") == stays_open
    linked = (keeper.vault / "C.md").read_bytes()
    assert b"mine" not in linked
    app.save()
    assert (keeper.vault / "C.md").read_bytes() == linked.replace(b"first\r\n", b"first\r\nmine")


def test_a_rename_does_not_hide_someone_elses_edit(clash, keeper):
    keeper.write("B.md", "b")
    keeper.person(LinkCards("Plan.md", "B.md"))
    clash.until(lambda: "[[B]]" in clash.note.disk.note.text)
    assert "clashes with" in words_in(clash.editor.banner)
    assert clash.note.text == "one\ntwo\nthree mine"


def test_an_own_change_to_the_line_being_typed_is_still_compared(app, keeper):
    keeper.write("A.md", "see [[B]]")
    keeper.write("B.md", "b")
    app.start().open("A.md")
    app.type(" now")
    keeper.person(Update("B.md", "rename", new_title="C"))
    app.until(lambda: "clashes with" in words_in(app.editor.banner))
    assert app.note.text == "see [[B]] now"


def test_deleting_warns_of_text_typed_before_a_rename(app, keeper):
    keeper.write("A.md", "a")
    keeper.write("B.md", "b")
    app.start().open("A.md")
    app.type(" mine")
    app.open("B.md")
    keeper.person(Update("A.md", "rename", new_title="C"))
    ask_to_delete(app.session, app.window, ["C.md"])
    assert "You have unsaved text in C" in words_in(app.dialog())


@pytest.mark.parametrize("name", ["drawing.svg", "drawing.png"])
@pytest.mark.parametrize(
    ("inside", "red"),
    [
        ('<rect width="40" height="30" fill="red"/>', 40 * 30),
        ('<image width="40" height="30" href="{}/outside.png"/>', 0),
    ],
    ids=["shapes", "outside file"],
)
def test_a_drawing_shows_no_outside_file(app, keeper, tmp_path, name, inside, red):
    red_image().save(str(tmp_path / "outside.png"))
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30">{}</svg>'
    keeper.write(name, svg.format(inside.format(tmp_path)))
    keeper.write("A.md", f"![[{name}]] end")
    app.start().open("A.md")
    app.until(lambda: "end" in app.editor.preview.toPlainText())
    assert red_pixels(app.editor.preview) == red


def test_a_card_that_takes_a_deleted_ones_name_does_not_overwrite_its_unsaved_text(app, keeper):
    file = keeper.write("A.md", "a")
    keeper.write("B.md", "b")
    app.start().open("A.md")
    app.type(" first")
    app.open("B.md")
    file.unlink()
    app.until(lambda: app.titles == ["B"])
    app.type(" second")
    keeper.person(Update("B.md", "rename", new_title="A"))
    app.until(lambda: keeper.open_vault.service(Drafts).get("A.md").text == "b second")
    keeper.person(Undo())
    assert keeper.text("A.md") == "a first\nb"


def test_the_form_sets_and_clears_the_project_and_the_last_day(app, keeper, agent, qtbot):
    path = agent.save(title="Lease", content="Two rooms.")["path"]
    before = keeper.text(path)
    app.start().open(path)
    form = app.editor.properties
    app.click(app.editor, "Properties")
    qtbot.keyClicks(form.fields["project"], "shop: two")
    qtbot.keyClicks(form.fields["expires"], "2999-2-30")
    assert "no day yet" in words_in(form)
    assert "expires" not in app.note.text
    qtbot.keyClick(form.fields["expires"], Qt.Key.Key_Backspace)
    app.save()

    card = agent.read(title=path)
    assert (card["project"], card["expires"]) == ("shop: two", "2999-02-03")
    assert "Project shop: two" in words_in(app.editor)
    assert "Holds until 2999-02-03" in words_in(app.editor)

    for key in ("project", "expires"):
        form.fields[key].selectAll()
        qtbot.keyClick(form.fields[key], Qt.Key.Key_Delete)
    app.save()
    assert keeper.text(path) == before


def test_an_own_note_has_no_project_field(app, keeper):
    keeper.write("A.md", "---\nproject: Garden\n---\nMine.")
    app.start().open("A.md")
    app.click(app.editor, "Properties")
    assert app.editor.properties.fields["tags"].isVisible()
    assert not app.editor.properties.fields["project"].isVisible()
    assert "Garden" not in words_in(app.editor)
