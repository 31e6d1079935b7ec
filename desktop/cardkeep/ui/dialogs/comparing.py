"""Dialogs that show two versions of a note side by side, to keep one or merge them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from cardkeep.core.access import Access
from cardkeep.curation.editing import OnDisk, kept_text, save_over
from cardkeep.curation.health import keep_copy
from cardkeep.notes.merge import Line as Marked
from cardkeep.notes.merge import MergedText, combine, merge, side_by_side
from cardkeep.notes.names import stem_of
from cardkeep.notes.note import Note
from cardkeep.operations.forget import discard
from cardkeep.ui.dialogs.base import Dialog, confirm
from cardkeep.ui.dialogs.deleting import ask_to_delete
from cardkeep.ui.editor.open_note import OpenNote
from cardkeep.ui.editor.text_box import TextBox
from cardkeep.ui.parts.basics import ElidedLabel, button, column, label, row, styled
from cardkeep.ui.parts.diff_view import DiffView
from cardkeep.ui.session import Session
from cardkeep.ui.words import by, clock, counted, tr

Side = tuple[str, str]
"""A caption and a text."""


class Comparison(Dialog):
    """A dialog that shows two texts side by side, with their differences marked."""

    def __init__(
        self, session: Session, parent: QWidget, heading: str, left: Side, right: Side
    ) -> None:
        super().__init__(parent, heading, 720)
        self.resize(900, 540)
        self.left, self.right = DiffView(left[0]), DiffView(right[0])
        self.sides = (
            column(ElidedLabel(left[0], "strong"), self.left, grow=self.left),
            column(ElidedLabel(right[0], "strong"), self.right, grow=self.right),
        )
        panes = row(gap=12)
        for side in self.sides:
            panes.addLayout(side, 1)
        self.content.addLayout(panes, 1)
        for view, other in ((self.left, self.right), (self.right, self.left)):
            view.verticalScrollBar().valueChanged.connect(
                partial(self._sync_scrolling, view, other)
            )
        self._syncing_scroll = False
        session.run(self, partial(side_by_side, left[1], right[1]), self._present)

    def _present(self, sides: tuple[list[Marked], list[Marked]]) -> None:
        first = next((n for n, (mark, _) in enumerate(sides[0]) if mark != "same"), 0)
        # In a very long text, skip to just before the first difference.
        skipped = first - 20 if first > 1000 else 0
        self.left.present(sides[0][skipped:])
        self.right.present(sides[1][skipped:])
        self.left.scroll_to(max(first - skipped - 3, 0))

    def _sync_scrolling(self, view: DiffView, other: DiffView, position: int) -> None:
        """Scroll `other` to the same line of text as `view`; the two wrap lines differently."""
        if not self._syncing_scroll:
            self._syncing_scroll = True
            top = view.document().findBlockByLineNumber(position)
            other.scroll_to(top.blockNumber(), position - top.firstLineNumber())
            self._syncing_scroll = False

    def choice(self, text: str, then: Callable[[], object], look: str = "") -> None:
        """Add a button that closes the dialog and then calls `then`."""
        self.offer(text, partial(self.close_and, then), look)

    def offer_under(self, side: int, text: str, clicked: Callable[[], object]) -> None:
        """Add a button beneath the text that it is about."""
        self.sides[side].addLayout(row(button(text, clicked), None))

    def close_and(self, then: Callable[[], object]) -> None:
        self.accept()
        then()


def _clash_summary(merged: MergedText) -> str:
    return counted(
        "Both changed the same lines in {count} place. Both versions are there, yours first, "
        "from line {lines}.",
        "Both changed the same lines in {count} places. Both versions are there, yours first, "
        "from lines {lines}.",
        len(merged.clashes),
        lines=", ".join(str(start + 1) for start, _ in merged.clashes[:12]),
    )


class MergeReview(Dialog):
    """A dialog in which the person checks and edits a merged text.

    The `save` callback is given the dialog, and must close it once the text is safe.
    """

    def __init__(
        self,
        parent: QWidget,
        merged: MergedText,
        advice: str,
        save: Callable[["MergeReview"], object],
    ) -> None:
        super().__init__(parent, tr("Check the merged text"), 640)
        self.resize(720, 520)
        self._merged = merged.text
        self.text = styled(TextBox(tr("Merged text")), "box")
        self.text.load(merged.text)
        self.text.tint(merged.clashes)
        self.content.addWidget(label(advice))
        self.content.addWidget(self.text, 1)
        self.offer(tr("Cancel"), self.reject)
        self.offer(tr("Save"), lambda: save(self), "primary")

    def reject(self) -> None:
        if self.text.text() == self._merged:
            super().reject()
        else:
            leave = partial(self.done, self.DialogCode.Rejected)
            effect = tr("The two versions stay as they were.")
            confirm(
                self, tr("Discard your edits to the merged text?"), effect, tr("Discard"), leave
            )


def resolve_conflict(session: Session, note: OpenNote, parent: QWidget) -> None:
    """Show the unsaved text beside the changed file, and let the person choose or merge."""
    base, theirs, mine = note.base, note.disk, note.text
    if not (base and theirs and theirs.modified is not None):
        return

    def keep(text: str) -> None:
        if note.path == base.path:
            note.keep_mine(theirs, text)

    def keep_checked(checked: MergeReview) -> None:
        checked.accept()
        keep(checked.text.text())

    def review(merged: MergedText) -> None:
        if merged.clashes:
            MergeReview(parent, merged, _clash_summary(merged), keep_checked).open()
        else:
            keep(merged.text)

    saved = tr("Saved by {who} at {time}", who=by(*theirs.authors), time=clock(theirs.modified))
    dialog = Comparison(
        session,
        parent,
        tr("Two versions of “{title}”", title=base.title),
        (tr("Your text, typed at {time}", time=clock(note.typed_at)), mine),
        (saved, theirs.note.lf_text),
    )
    dialog.content.addWidget(label(tr("Whichever you choose, the other text is kept."), "muted"))
    merging = partial(merge, base.lf_text, mine, theirs.note.lf_text)
    dialog.offer(tr("Cancel"), dialog.reject)
    dialog.choice(tr("Save as copy"), note.save_copy)
    dialog.offer_under(0, tr("Keep mine"), partial(dialog.close_and, partial(keep, mine)))
    dialog.offer_under(1, tr("Take theirs"), partial(dialog.close_and, note.take_theirs))
    dialog.choice(tr("Merge"), lambda: session.run(parent, merging, review), "primary")
    dialog.open()


def _merge_copy(session: Session, parent: QWidget, original: Note, copy: Note) -> None:
    def save(review: MergeReview) -> None:
        work = partial(keep_copy, original=original, copy=copy, text=review.text.text())
        review.carry_out(session, work)

    advice = tr("The lines of both versions are here. Remove those that you do not want.")
    work = partial(combine, original.lf_text, copy.lf_text)
    session.run(parent, work, lambda merged: MergeReview(parent, merged, advice, save).open())


def bring_back(session: Session, parent: QWidget, change: int) -> None:
    """Offer a text that was set aside or rescued, joined with what its card says now."""

    def review(found: tuple[OnDisk, MergedText, tuple[str, ...]]) -> None:
        now, joined, keys = found

        def save(checked: MergeReview) -> None:
            work = partial(save_over, theirs=now, base=now.note, text=checked.text.text())
            checked.carry_out(session, work, lambda _: session.tell(tr("The text is back.")))

        advice = tr(
            "The text that was kept is here together with what the card says now. Where they "
            "differ, the lines are marked. Remove those that you do not want."
        )
        staying = tr("These properties stay as they are now: {names}", names=", ".join(keys))
        MergeReview(parent, joined, f"{advice}\n{staying}" if keys else advice, save).open()

    session.read(parent, partial(kept_text, change=change), review)


def compare_files(session: Session, parent: QWidget, one: str, other: str, *, copy: bool) -> None:
    """Show two notes side by side, and let the person keep one.

    `copy` says that `other` is a sync tool's conflict copy of `one`.
    """
    show = partial(_compare_with_copy if copy else _compare_cards, session, parent)

    def load(access: Access) -> tuple[Note, Note]:
        return access.load(one), access.load(other)

    session.read(parent, load, lambda notes: show(*notes))


def _compare_cards(session: Session, parent: QWidget, one: Note, other: Note) -> None:
    sides = (one.path, one.lf_text), (other.path, other.lf_text)
    dialog = Comparison(session, parent, tr("Compare two cards"), *sides)
    effect = tr("Keeping one deletes the other. You are shown first what that would break.")
    dialog.content.addWidget(label(effect, "muted"))
    for side, going in enumerate((other, one)):
        delete = partial(ask_to_delete, session, parent, [going.path])
        dialog.offer_under(side, tr("Keep only this one…"), partial(dialog.close_and, delete))
    dialog.offer(tr("Close"), dialog.reject)
    dialog.open()


def _compare_with_copy(session: Session, parent: QWidget, card: Note, copy: Note) -> None:
    dialog = Comparison(
        session,
        parent,
        tr("Two versions of “{title}”", title=card.title[:100]),
        (tr("The card as it is now"), card.lf_text),
        (tr("The copy: {name}", name=stem_of(copy.path)), copy.lf_text),
    )
    effect = tr(
        "It was changed in two places at once, so sync kept one version as a copy. The copy goes "
        "to the trash, and text that is replaced stays in the card's history."
    )
    dialog.content.addWidget(label(effect, "muted"))
    choices: dict[str, Callable[[Access], object]] = {
        tr("Keep the card"): lambda access: discard(access, copy.path, copy.version, False),
        tr("Use the copy"): partial(keep_copy, original=card, copy=copy),
    }
    for side, (text, work) in enumerate(choices.items()):
        dialog.offer_under(side, text, partial(dialog.carry_out, session, work))
    dialog.offer(tr("Cancel"), dialog.reject)
    if copy.text and not card.fatal_problem:
        dialog.choice(tr("Merge…"), partial(_merge_copy, session, parent, card, copy), "primary")
    dialog.open()
