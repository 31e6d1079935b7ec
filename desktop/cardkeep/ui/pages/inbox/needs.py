"""The rows for what needs the person: requests, conflicts, lost folders and contradictions."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from cardkeep.core.approvals import Approval
from cardkeep.core.vault_settings import HIDDEN
from cardkeep.curation.health import dismiss_pair
from cardkeep.curation.retiring import mark_replaced
from cardkeep.curation.reviewing import Disagreement
from cardkeep.notes.names import stem_of
from cardkeep.search.catalog import Entry
from cardkeep.ui.dialogs.approving import wish
from cardkeep.ui.dialogs.comparing import compare_files
from cardkeep.ui.pages.inbox.items import FeedItem, Offer
from cardkeep.ui.session import Session
from cardkeep.ui.words import ago, dotted, tr

_MOST_OF_A_KIND = 50


def needs(session: Session, parent: QWidget, pairs: Sequence[Disagreement]) -> Iterator[FeedItem]:
    state = session.state
    for request in state.waiting[:_MOST_OF_A_KIND]:
        yield _request(session, request)
    for path, copy in state.outstanding.conflicts[:_MOST_OF_A_KIND]:
        yield _conflict(session, parent, path, copy)
    for setting, folder in state.outstanding.lost_folders:
        yield _lost_folder(session, parent, setting, folder)
    for pair in pairs:
        yield _disagreement(session, parent, pair)


def _request(session: Session, request: Approval) -> FeedItem:
    review = Offer("open", tr("Review…"), partial(session.review_requested.emit, request))
    return FeedItem(
        request.id,
        wish(request),
        icon="approvals",
        note=ago(request.time),
        offers=(review,),
        is_urgent=True,
    )


def _conflict(session: Session, parent: QWidget, path: str, copy: str) -> FeedItem:
    compare = partial(compare_files, session, parent, path, copy, copy=True)
    return FeedItem(
        copy,
        tr("“{title}” was changed on two devices", title=stem_of(path)),
        icon="sync",
        text=(("muted", tr("Both versions are safe. Choose one, or merge them.")),),
        offers=(Offer("open", tr("Compare…"), compare),),
        is_urgent=True,
    )


def _lost_folder(session: Session, parent: QWidget, setting: str, folder: str) -> FeedItem:
    def drop() -> None:
        folders = getattr(session.state.settings, setting)
        session.configure(parent, {setting: tuple(each for each in folders if each != folder)})

    if setting == HIDDEN:
        title = tr("The hidden folder “{folder}” has gone", folder=folder)
    else:
        title = tr("The guarded folder “{folder}” has gone", folder=folder)
    advice = tr("If its notes are somewhere else now, check what agents may do there.")
    check = partial(session.page_requested.emit, "settings/privacy")
    return FeedItem(
        (setting, folder),
        title,
        icon="warning",
        text=(("muted", advice),),
        offers=(Offer("drop", tr("Forget it"), drop), Offer("open", tr("Check folders…"), check)),
        is_urgent=True,
    )


def _disagreement(session: Session, parent: QWidget, pair: Disagreement) -> FeedItem:
    """Either card may be the true one: the one that changed last need not say the newer thing."""
    first, second = pair.older, pair.newer

    def keep_only(kept: Entry, other: Entry) -> None:
        done = tr("“{title}” is marked as replaced. History can undo it.", title=other.title)
        work = partial(mark_replaced, paths=[other.path], successor=kept.path)
        session.write(parent, work, lambda _: session.tell(done))

    keep_both = partial(dismiss_pair, one=first.path, other=second.path)
    compare = partial(compare_files, session, parent, first.path, second.path, copy=False)
    return FeedItem(
        (first.path, second.path),
        tr("Which is still true?"),
        icon="question",
        note=tr("These may contradict each other"),
        text=(
            ("muted", f"1. {dotted(first.title, first.day)}  "),
            ("same", f"{pair.older_says}\n"),
            ("muted", f"2. {dotted(second.title, second.day)}  "),
            ("same", pair.newer_says),
        ),
        offers=(
            Offer("first", tr("The first"), partial(keep_only, first, second)),
            Offer("second", tr("The second"), partial(keep_only, second, first)),
            Offer("both", tr("Both"), partial(session.write, parent, keep_both)),
            Offer("open", tr("Compare…"), compare),
        ),
        is_urgent=True,
    )
