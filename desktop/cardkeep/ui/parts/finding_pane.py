"""One finding: what it means, the cards that it is about, and what can be done."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QWidget

from cardkeep.core.access import Access
from cardkeep.core.requests import AllowSecret
from cardkeep.curation.browsing import ListedCard, described
from cardkeep.curation.health import PAIR_KINDS, Found, HealthFinding, Kind, fix
from cardkeep.curation.retiring import mark_replaced
from cardkeep.notes.names import stem_of
from cardkeep.operations.allow_secret import allow_secret
from cardkeep.ui.dialogs.comparing import compare_files
from cardkeep.ui.dialogs.deleting import ask_to_delete
from cardkeep.ui.parts.basics import (
    ElidedLabel,
    Pill,
    button,
    column,
    label,
    panel,
    readable,
    row,
    scrolling,
)
from cardkeep.ui.session import Session
from cardkeep.ui.theme import PAGE_MARGINS
from cardkeep.ui.words import ago, dotted, say, tr, who

_MOST_CARDS = 5


def kind_names() -> dict[Kind, str]:
    """The kinds of finding, the most pressing first."""
    return {
        "copy": tr("Conflict copies"),
        "secret": tr("Secrets"),
        "unreadable": tr("Unreadable notes"),
        "contradicts": tr("Contradictions"),
        "similar": tr("Similar cards"),
        "duplicate": tr("Duplicates"),
        "expired": tr("Expired"),
        "chain": tr("Many additions"),
        "oversized": tr("Oversized cards"),
        "dead": tr("Dead links"),
        "indirect": tr("Links that Obsidian cannot follow"),
        "lint": tr("Layout rules"),
        "skipped": tr("Skipped"),
    }


def _advice(finding: HealthFinding) -> str:
    if finding.fix == "restore":
        return tr("The note of that name is in the trash.")
    if finding.kind in PAIR_KINDS:
        return tr(
            "If only one is still true, let it replace the other. Nothing is deleted that way, "
            "and agents are given the true one."
        )
    return {
        "copy": tr("Two machines changed the same lines. Compare the versions to settle it."),
        "secret": tr("Agents see it masked, but the file holds it in plain text."),
        "unreadable": tr("Cardkeep leaves this file as it is until you mend it."),
        "expired": tr("Agents are no longer reminded of it. Archive it, or give it a later day."),
        "chain": tr("Rewriting it as one text makes it quicker for agents to take in."),
        "oversized": tr("Shorten it or split it, so that agents can read it at little cost."),
        "dead": tr("No note has that name."),
        "indirect": tr("Cardkeep follows it by a title or an alias, but Obsidian does not."),
        "lint": tr("This breaks a rule of the vault's layout."),
        "skipped": tr("Neither search nor agents can reach it."),
    }[finding.kind]


def _remedy(finding: HealthFinding) -> str:
    return {
        "restore": tr("Restore the linked card"),
        "create": tr("Create the linked card"),
        "relink": tr("Link by file name"),
        "guard": tr("Move to credentials"),
        "complete": tr("Fill in what is missing"),
        "redate": tr("Set updated to today"),
        "refile": tr("Set domain to the folder"),
        "archive": tr("Archive"),
    }.get(finding.fix or "", "")


def _cards_of(access: Access, finding: HealthFinding) -> list[ListedCard]:
    is_pair = finding.kind in (*PAIR_KINDS, "copy")
    paths = (finding.path, finding.other) if is_pair else (finding.path, *finding.also)
    return described(access, [e for p in paths[:_MOST_CARDS] if (e := access.catalog.get(p))], {})


class FindingPane(QWidget):
    """The pane that explains the chosen finding."""

    dismissal_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._wanted: Found | None = None
        self._shown: tuple[Found, list[ListedCard]] | None = None
        self._area: QScrollArea | None = None
        self._layout = column()
        self.setLayout(self._layout)

    def present(self, found: Found) -> None:
        if found != self._wanted and self._area:  # Its buttons belong to another finding.
            self._area.hide()
        self._wanted = found
        work = partial(_cards_of, finding=found.finding)
        self._session.read(self, work, partial(self._show, found), key="cards")

    def _show(self, found: Found, cards: list[ListedCard]) -> None:
        if found != self._wanted:
            return
        if self._shown != (found, cards):
            self._shown = found, cards
            if self._area:
                self._area.hide()
                self._area.deleteLater()
            self._area = self._page(found, cards)
            self._layout.addWidget(self._area)
        if self._area:
            self._area.show()

    def _page(self, found: Found, cards: list[ListedCard]) -> QScrollArea:
        finding = found.finding
        title = label(say(finding.detail), "heading")
        away = tr("Keep both") if finding.kind in PAIR_KINDS else tr("Dismiss for good")
        text = tr("Bring back") if found.is_dismissed else away
        top = row(title, button(text, self.dismissal_requested.emit, "link"), grow=title)
        heading = column(top, label(_advice(finding), "muted"), gap=4)
        boxes = [self._box(finding, card) for card in cards] or [label(finding.path)]
        more = len(finding.also) + 1 - _MOST_CARDS
        rest = [label(tr("and {count} more", count=more), "muted")] if more > 0 else []
        actions = row(*self._actions(finding), None)
        layout = readable(column(heading, actions, *boxes, *rest, None, gap=12))
        layout.setContentsMargins(PAGE_MARGINS[0], 14, *PAGE_MARGINS[2:])
        return scrolling(layout)

    def _box(self, finding: HealthFinding, card: ListedCard) -> QFrame:
        entry, edit = card.entry, card.edit
        title = ElidedLabel(entry.title or stem_of(entry.path), "strong")
        opener = button(tr("Open"), partial(self._session.card_requested.emit, entry.path), "link")
        top = row(title, Pill(tr("Hidden") if card.is_hidden else ""), opener, grow=title)
        facts = dotted(entry.project, who(edit.client), ago(edit.time), entry.path)
        lines = [tr("Line {line}: {text}", line=n, text=text) for n, text in finding.lines]
        layout = column(top, label("\n".join(lines) or card.snippet), ElidedLabel(facts, "small"))
        layout.setContentsMargins(16, 8, 12, 12)
        if finding.kind in PAIR_KINDS:
            other = finding.other if entry.path == finding.path else finding.path
            replace = partial(mark_replaced, paths=[other], successor=entry.path)
            keep = button(tr("Replace the other"), partial(self._do, replace))
            delete = partial(ask_to_delete, self._session, self, [entry.path])
            layout.addLayout(row(keep, button(tr("Delete this one…"), delete, "quiet"), None))
        return panel(layout, "box")

    def _actions(self, finding: HealthFinding) -> list[QPushButton]:
        buttons, is_pair = [], finding.kind in PAIR_KINDS
        if finding.fix:
            mend = partial(self._do, partial(fix, finding=finding))
            buttons.append(button(_remedy(finding), mend, "primary"))
        if is_pair or finding.kind == "copy":
            paths = finding.other, finding.path
            compare = partial(compare_files, self._session, self, *paths, copy=not is_pair)
            buttons.append(button(tr("Compare…"), compare, "" if is_pair else "primary"))
        if finding.kind == "secret":
            allow = partial(allow_secret, request=AllowSecret(finding.path))
            done = tr("Agents now see this note unmasked.")
            buttons.append(button(tr("Not a secret"), partial(self._do, allow, done)))
        return buttons

    def _do(self, work: Callable[[Access], object], done: str = "") -> None:
        text = done or tr("Done. History in the Inbox can undo it.")
        self._session.write(self, work, lambda _: self._session.tell(text))
