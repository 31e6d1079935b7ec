"""A card's changes as a row of a feed, and undoing them."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from cardkeep.curation.activity import MOST_FILES, change_lines
from cardkeep.curation.card_changes import CardChange, parted
from cardkeep.errors import CardkeepError, Conflict
from cardkeep.notes.merge import Line
from cardkeep.notes.names import stem_of
from cardkeep.ui.dialogs.base import Dialog
from cardkeep.ui.pages.inbox.feed import Feed
from cardkeep.ui.pages.inbox.items import FeedItem, Ink, Offer, Text
from cardkeep.ui.parts.basics import label
from cardkeep.ui.parts.diff_view import DiffView
from cardkeep.ui.parts.painting import Tone
from cardkeep.ui.session import Session
from cardkeep.ui.words import abridged, action_name, dotted, hour, say, tr

_ICONS = {
    "link": "link",
    "unlink": "link",
    "trash": "trash",
    "image": "image",
    "sync": "sync",
    "undo": "undo",
    "restore": "undo",
    "rename": "folder",
    "move": "folder",
}
_WRITING = {"save", "write", "update"}
_BULK = ("import", "sync", "undo")


def change_row(feed: Feed, card: CardChange, *offers: Offer, by: str = "") -> FeedItem:
    """The row of a card's changes. `by` names who made them, where no heading does."""
    newest, key = card.changes[0], card.ids[-1]
    pills: list[tuple[str, Tone]] = []
    if card.is_own_note:
        pills.append((tr("Your note"), "warning"))
    if card.is_hidden:
        pills.append((tr("Hidden"), "plain"))
    if card.replaces:
        name = abridged([_short(title) for title in card.replaces], " ", most=1)
        pills.append((tr("Replaces: {titles}", titles=name), "info"))
    if newest.undone:
        pills.append((tr("Undone"), "plain"))
    files = len(card.others) + 1
    extent = dotted(
        tr("{count} changes", count=len(card.ids)) if len(card.ids) > 1 else "",
        tr("{count} files", count=f"{files:,}") if files > 1 and newest.action in _BULK else "",
    )
    text, details = _texts(card)
    picture = "plus" if card.is_new else _ICONS.get(card.changes[-1].action, "pencil")
    more = Offer("more", tr("Details"), partial(feed.fold_or_unfold, key))
    return FeedItem(
        key,
        card.title or action_name(newest.action),
        icon="lock" if card.is_hidden else picture,
        note=dotted(by, _deed(card), extent, card.project),
        aside=hour(newest.time),
        pills=tuple(pills),
        text=text,
        details=details,
        offers=(more, *offers),
        ids=card.ids,
    )


def _short(title: str) -> str:
    return title if len(title) <= 28 else f"{title[:27]}…"


def _deed(card: CardChange) -> str:
    """What was done to a card, in a word or two."""
    actions = {change.action for change in card.changes}
    if actions & _WRITING and "trash" not in actions:
        if card.is_new:
            return tr("New note") if card.is_own_note else tr("New memory")
        return tr("Text added") if _only_adds(card) else tr("Edited")
    return action_name(card.changes[0].action)


def _only_adds(card: CardChange) -> bool:
    return bool(card.text) and all(mark == "added" or text == "\n" for mark, text in card.text)


def _texts(card: CardChange) -> tuple[Text, Text]:
    """What a row always shows, and what it shows once it is unfolded."""
    shown: list[Text] = []
    if card.is_credential:
        shown.append(_muted(tr("This note holds credentials, so its text is not shown here.")))
    elif card.text:
        shown.append(tuple(_spans(card)))
    if card.moved and card.changes[0].action != "trash":
        shown.append((("removed", card.moved[0]), ("muted", " → "), ("added", card.moved[1])))
    properties = [tuple(_property(*each, is_new=card.is_new)) for each in card.properties]
    if not shown:
        shown, properties = properties, []
    elif properties and not card.is_new:
        names = abridged([name for name, _, _ in card.properties], most=5)
        shown.append(_muted(tr("Also changed: {names}", names=names)))
    if card.others:
        names = abridged([stem_of(path) for path in card.others], most=8)
        properties.append(_muted(tr("Changed with it: {names}", names=names)))
    if card.is_cut:
        properties.append(_muted(tr("More has changed. Press D to see the files' differences.")))
    return _lines(shown), _lines(properties)


def _spans(card: CardChange) -> Iterator[tuple[Ink, str]]:
    """A new card's text is plain."""
    for ink, text in parted(card.text):
        yield "same" if card.is_new and ink == "added" else ink, text


def _property(name: str, old: str, new: str, *, is_new: bool) -> Iterator[tuple[Ink, str]]:
    yield "muted", f"{name}: "
    if old:
        yield from (("removed", old), ("same", " "))
    yield "muted" if is_new else "added", new


def _muted(text: str) -> Text:
    return (("muted", text),)


def _lines(lines: list[Text]) -> Text:
    line_break: tuple[Ink, str] = "same", "\n"
    return tuple(span for line in lines for span in (line_break, *line))[1:]


def opening(
    signal: SignalInstance, card: CardChange, text: str, key: str = ""
) -> tuple[Offer, ...]:
    """The button that opens a card, unless it is gone."""
    opener = partial(signal.emit, card.path)
    return (Offer("open", text, opener, key, about=card.path),) if card.path else ()


def show_files(session: Session, parent: QWidget, item: FeedItem | None) -> None:
    """Show the differences in every file of a row's changes, line by line."""
    if item and item.ids:
        dialog, view = Dialog(parent, item.title), DiffView(tr("What changed"))
        dialog.resize(760, 520)
        dialog.content.addWidget(view, 1)
        cut = tr("Only the first {count} files are shown.", count=MOST_FILES)
        dialog.content.addWidget(note := label(cut, "muted"))
        note.hide()

        def show(lines: list[Line]) -> None:
            view.present(lines)
            note.setVisible(sum(mark == "file" for mark, _ in lines) == MOST_FILES)

        dialog.offer(tr("Close"), dialog.reject).setDefault(True)
        dialog.close_with_vault(session)
        session.read(dialog, partial(change_lines, ids=item.ids), show, dialog.refuse)
        dialog.open()


def why_not_undone(error: CardkeepError) -> str:
    if isinstance(error, Conflict) and (path := error.message.facts.get("path")):
        return tr(
            "Nothing was undone: “{title}” has been changed in the same place since. Undo the "
            "later change first, or edit the card.",
            title=stem_of(str(path)),
        )
    return say(error.message)
