import threading

from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLabel

from tests.support.vaults import snapshot
from tests.support.window import offscreen_remarks, words_in

pytestmark = offscreen_remarks


def test_searching_and_browsing_change_no_byte(app, keeper, qtbot):
    keeper.use("cards")
    before = snapshot(keeper.vault)
    app.start().visit("memory")
    for row in list(app.until(lambda: app.cards.list.rows)):
        app.open(row.key)
        for toggle in (app.editor.toggle_preview, app.editor.toggle_history):
            toggle()
            app.settle()
    qtbot.keyClicks(app.cards.finder.field, "wrong langu")
    app.settle()
    row = app.cards.list.rows[0]
    assert row.title == "Cache key missed the locale"
    assert [row.snippet[start:end] for start, end in row.marks] == ["wrong", "language"]
    qtbot.keyClick(app.cards.finder.field, Qt.Key.Key_Return)
    app.until(lambda: app.editor.title.text() == row.title)
    assert snapshot(keeper.vault) == before


def test_shelves_sort_and_follow_outside_changes_keeping_the_selection(app, keeper):
    for path, text in (("w/b.md", "#work"), ("w/deep/c.md", "c"), ("d.md", "#work")):
        keeper.write(path, text)
    app.start().visit("vault").sort("title")
    for part, titles in (
        ("tag/work", ["b", "d"]),
        ("folder/w", ["b", "c"]),
    ):
        app.window.sidebar.views.setCurrentItem(app.window.sidebar.views.items[part])
        app.settle()
        assert app.titles == titles
    app.cards.list.choose(1)
    (keeper.vault / "w/a.md").write_text("new")
    app.until(lambda: app.titles == ["a", "b", "c"])
    assert [entry.path for entry in app.cards.list.selected] == ["w/deep/c.md"]


def test_new_link_rename_move_delete_and_restore(app, keeper, qtbot):
    keeper.write("Other.md", "other")
    (keeper.vault / "Work").mkdir()
    app.start().visit("vault").new_card()
    qtbot.keyClicks(app.dialog().title, "Plan")
    app.click(app.dialog(), "Create")
    app.until(lambda: app.note.path == "Plan.md")
    assert (app.window.current.name, keeper.text("Plan.md")) == ("vault", "")

    app.cards.commands["link"].trigger()
    dialog = app.dialog()
    assert [row.key for row in app.until(lambda: dialog.finder.list.rows)] == ["Other.md"]
    qtbot.keyClicks(dialog.finder.field, "other")
    app.settle()
    qtbot.keyClick(dialog.finder.field, Qt.Key.Key_Return)
    app.until(lambda: "[[Plan]]" in keeper.text("Other.md") and "Other" in app.note.text)

    app.cards.commands["rename"].trigger()
    qtbot.keyClicks(app.dialog().title, "Roadmap")
    app.click(app.dialog(), "Rename")
    app.until(lambda: app.note.path == "Roadmap.md" and "Roadmap" in app.titles)
    assert "[[Roadmap]]" in keeper.text("Other.md")

    app.cards.list.selectAll()
    app.click(app.cards, "Move…")
    app.dialog().folder.setEditText("Work")
    app.click(app.dialog(), "Move")
    app.until(lambda: {r.key for r in app.cards.list.rows} == {"Work/Other.md", "Work/Roadmap.md"})

    app.cards.list.selectAll()
    app.click(app.cards, "Delete…")
    assert "No link will break" in words_in(app.dialog())
    app.click(app.dialog(), "Move to trash")
    app.until(lambda: not app.titles)
    app.window.go("vault/trash")
    app.until(lambda: len(app.titles) == 2)
    app.cards.list.selectAll()
    app.click(app.cards, "Restore")
    app.until(lambda: len(list((keeper.vault / "Work").glob("*.md"))) == 2)


def test_the_delete_preview_shows_what_is_lost_and_refuses_a_changed_card(app, keeper):
    keeper.write("only.png", b"1")
    keeper.write("shared.png", b"2")
    keeper.write("Old.md", "gone ![[only.png]] ![[shared.png]]")
    keeper.write("Referrer.md", "first\nsee [[Old]] ![[shared.png]]")
    app.start().open("Old.md")
    app.cards.commands["delete"].trigger()
    dialog = app.dialog()
    app.until(lambda: "gone" in dialog.preview.card.toPlainText())
    assert dialog.preview.consequences.text().splitlines() == [
        "1 link will lead nowhere.",
        "1 image stays in the vault unused: only.png",
    ]
    assert dialog.preview.references.rows[0].snippet.startswith("see [[Old]]")
    dialog.preview.erase.click()
    assert (dialog.action.property("look"), dialog.action.isDefault()) == ("danger", False)
    keeper.write("Old.md", "newer")
    app.click(dialog, "Erase for good")
    app.until(lambda: "has changed" in words_in(dialog))
    assert keeper.text("Old.md") == "newer"


def test_the_list_and_search_work_while_the_vault_is_indexed(app, keeper):
    for number in range(600):
        (keeper.vault / f"Card {number}.md").write_text("tea")
    go_on = threading.Event()
    keeper.manager.opened.connect(
        lambda open_vault: open_vault.indexer.progressed.connect(lambda _: go_on.wait(30))
    )
    try:
        app.start(wait=False).window.go("vault")
        app.until(lambda: app.window.status.text.text().endswith(" of 600"))
        app.cards.finder.field.setText("tea")
        app.until(lambda: any(row.snippet == "tea" for row in app.cards.list.rows))
        assert app.window.status.progress.isVisible()
    finally:
        go_on.set()
    app.until(lambda: app.cards.heading.number.text() == "600" and not app.session.state.indexing)


def test_a_title_is_never_markup(app, keeper):
    keeper.write("A.md", '---\ntitle: "<b>x</b> & {y}"\n---\ntext')
    app.start().open("A.md")
    app.cards.commands["delete"].trigger()
    assert "<b>x</b> & {y}" in words_in(app.dialog())
    labels = [label for label in app.window.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
    assert app.editor.title in labels


def test_open_in_obsidian(app, keeper, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url))
    keeper.write("a/B & C.md", "text")
    app.start().open("a/B & C.md")
    app.cards.commands["obsidian"].trigger()
    link = bytes(opened[0].toEncoded().data()).replace(b"%5C", b"%2F")  # Windows' separator.
    assert link.endswith(b"%2Fa%2FB%20%26%20C.md")


def test_enter_waits_for_the_results_of_what_was_typed(app, keeper, qtbot):
    keeper.write("Zebra.md", "stripes")
    keeper.write("Apple.md", "red")
    field = app.start().visit("vault").finder.field
    other = app.until(lambda: app.titles)[1]
    field.setText(other)
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert app.until(lambda: app.note.path) == f"{other}.md"
    assert app.window.focusWidget() is app.editor.body


def test_a_card_is_marked_as_replaced_and_made_current_again(app, keeper, agent, qtbot):
    old = agent.save(title="Queue", content="Celery.", importance=5)["path"]
    new = agent.save(title="Move to arq", content="It is arq.", project="shop")["path"]
    app.start().open(old)
    assert not app.cards.commands["revive"].isEnabled()
    app.cards.commands["replace"].trigger()
    dialog = app.dialog()
    assert [row.key for row in app.until(lambda: dialog.finder.list.rows)] == [new]
    dialog.finder.field.setText("arq")
    qtbot.keyClick(dialog.finder.field, Qt.Key.Key_Return)

    app.until(lambda: "“Move to arq” replaces it" in words_in(app.editor))
    assert agent.read(title="Queue")["successor"] == new
    successor = agent.read(title=new)
    assert ("project" in successor, successor["properties"]["importance"]) == (False, "5")
    app.until(lambda: any(("Superseded", "warning") in row.pills for row in app.cards.list.rows))
    app.click(app.editor, "Open that card")
    app.until(lambda: app.note.path == new and not app.editor.banner.isVisible())

    app.open(old)
    app.type(" Typed.")
    app.click(app.editor, "Make current again")
    app.until(lambda: "superseded" not in app.note.text and not app.editor.banner.isVisible())
    app.save()
    assert "superseded" not in keeper.text(old)
    assert "Typed." in keeper.text(old)


def test_an_expired_card_says_so_until_it_is_made_current(app, keeper):
    keeper.write("Offer.md", "---\nexpires: 2020-01-31\nshop: Corner\n---\nHalf price.\n")
    app.start().open("Offer.md")
    assert "It held until 2020-01-31." in words_in(app.editor)
    assert app.cards.list.rows[0].pills == (("Expired", "warning"),)
    app.cards.commands["revive"].trigger()
    app.until(lambda: not app.editor.banner.isVisible())
    assert keeper.text("Offer.md") == "---\nshop: Corner\n---\nHalf price.\n"


def test_namesakes_of_two_projects_are_told_apart_and_leave_the_title_free(app, agent, qtbot):
    for project in ("shop", "blog"):
        agent.save(title="Test command", content=f"make {project}", project=project)
    rows = app.start().visit("memory").list.rows
    assert sorted(row.pills[0][0] for row in rows) == ["blog", "shop"]
    app.cards.new_card()
    qtbot.keyClicks(app.dialog().title, "Test command")
    app.click(app.dialog(), "Create")
    app.until(lambda: app.titles == ["Test command"] * 3)


def test_search_takes_filters_keeps_weak_and_replaced_hits_and_sorts_by_day(app, keeper, agent):
    keeper.write("2024-05-01.md", "The boat leaks.\n- [ ] Caulk it\n")
    keeper.write("Mast.md", "---\ndate: 2025-02-01\nwood: oak\n---\nA mast for the boat.\n")
    keeper.write("Boat.md", "---\ndate: 2019-01-01\n---\nThe boat is a sloop.\n")
    agent.save(title="Queue", content="Celery.")
    agent.save(title="Arq", content="It is arq.", replaces=["Queue"])
    app.start().visit("vault")

    def found(text):
        app.cards.finder.field.setText(text)
        app.settle()
        return app.titles

    assert found("boat [wood:oak]") == found("[wood]") == found("[wood] bo") == ["Mast"]
    assert found("[ ]") == ["2024-05-01"]
    assert len(found("is the old harbour boat insured for winter")) >= 3
    assert found("boat")[0] == "Boat"
    app.cards.sort("recent")
    assert found("boat") == ["Mast", "2024-05-01", "Boat"]
    app.visit("memory")
    assert found("celery") == ["Arq", "Queue"]
