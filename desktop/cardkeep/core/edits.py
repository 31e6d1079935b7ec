"""The one path by which a tool or a command writes a card, with every guard in its order.

An operation calls `load_for_edit`, works out the new note, and hands it to `write_card`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from cardkeep.core.access import Access
from cardkeep.core.approvals import Proposal
from cardkeep.core.archives import SUPERSEDED, roll_over, status_edits
from cardkeep.core.changes import commit, with_updated_date
from cardkeep.core.images import ImageImport
from cardkeep.core.indexed_layout.dialect import with_fresh_summary
from cardkeep.core.indexed_layout.generated import changelog_edits
from cardkeep.core.moving import Move, plan_move
from cardkeep.core.requests import Request
from cardkeep.core.rewrites import WriteState, hold, reason_to_wait
from cardkeep.core.screening import check_length, length_hints, screen_request, screen_result
from cardkeep.errors import Invalid, Message, Protected
from cardkeep.limits import MAX_FRONTMATTER_BYTES
from cardkeep.notes.edit import with_properties
from cardkeep.notes.head import block_end
from cardkeep.notes.inline_data import PLACEHOLDER
from cardkeep.notes.note import SCOPE_KEYS, SUCCESSOR_KEY, Note, parse_note
from cardkeep.vault.file_edits import FileEdit


@dataclass(frozen=True)
class WrittenCard:
    """What `write_card` has done."""

    note: Note
    """As it is on disk now."""
    move: Move
    edits: list[FileEdit]
    """Every file that changed. Empty if the card was already so, or the edit waits."""
    warnings: list[Message]
    state: WriteState = "done"


def load_for_edit(
    access: Access,
    path: str,
    request: Request,
    text: str,
    *,
    only_adds: bool,
    not_written: Collection[str] = (),
) -> Note | None:
    """Check a request to write at `path`, and return the card there, or None if there is none.

    `text` is what goes into the body. A request that `only_adds` needs no consent to credentials,
    as it learns nothing. Every parameter is checked for secrets, except those `not_written`.
    """
    access.check_place(path)
    old = access.load(path) if access.folder.holds(path) else None
    if old:
        access.check_note(old)
        if not only_adds:
            access.check_grant(old)
    # A first look at the length, before the slower checks. The text may repeat the old one.
    replaced = len(old.head.source) + len(old.prose) if old and not only_adds else 0
    body_length = len(text) - min(block_end(text), MAX_FRONTMATTER_BYTES)
    check_length(access, replaced, body_length, is_memory=not old or access.is_memory(old))
    screen_request(access, request, old or parse_note(b"", path), not_written)
    return old


def write_card(
    access: Access,
    old: Note | None,
    new: Note,
    *,
    action: str = "",
    text: str | None = None,
    appended: bool = False,
    title: str = "",
    kind: str = "",
    asker: Access | None = None,
    widens: bool = False,
    others: Sequence[tuple[Note, Note]] = (),
) -> WrittenCard:
    """Replace `old` with `new`, or create it, as one change in the history; or ask the person.

    `text` is what the caller gave for the body, if anything: its images are copied, and the
    changelog quotes it. A `title` renames the card, and a `kind` moves it. For an edit that the
    person has allowed, `asker` has the rights of the agent, which still decide what else changes.
    A card that `widens` loses its project. `others` are further cards, before and after, whose
    marks or links change with it; the caller has checked that the actor may change them.
    """
    if old and not (appended and new.properties == old.properties):
        access.check_grant(old)
    _check_deleted(access, old, new, writes_text=text is not None)
    if text and (
        unknown := set(PLACEHOLDER.findall(text)) & _placeholders(new) - _placeholders(old)
    ):
        raise Invalid(
            "{name} stands for inline data, which cannot be copied. Embed its note instead.",
            name=min(unknown),
        )
    is_memory = access.is_memory(old or new)
    if old and is_memory and access.layout.indexed and text is not None and not appended:
        new = with_fresh_summary(old, new)
    rolls_over = bool(old and appended and access.is_agent)
    if is_memory:
        kept = roll_over(access, new)[0] if rolls_over else new
        check_length(access, len(old.prose) if old else 0, len(kept.prose), is_memory=True)
    else:
        added = len(text or "") if appended or not old else len(new.prose) - len(old.prose)
        check_length(access, 0, added, is_memory=False)
    images = ImageImport(asker or access, new.path, old)
    final = images.into(new, text or "")
    move = (
        plan_move(asker or access, final, title, kind) if title or kind else Move(final.path, final)
    )
    final = with_updated_date(old, move.note) if old else move.note
    edit = checked_edit(access, old, final)
    marks = _marks_to_drop(access, old, final, widens=widens)
    final = with_properties(final, marks) if marks else final
    if old and (reason := reason_to_wait(access, old, new, moves=bool(move.changed))):
        proposal = Proposal(text=text, appended=appended, title=title, kind=kind)
        state = hold(access, reason, [(old, with_properties(new, marks)), *others], proposal)
        return WrittenCard(old, Move(old.path, old), [], [], state)

    final, archived = roll_over(access, final) if rolls_over else (final, [])
    edits = [*images.edits, replace(edit, after=final.data), *move.edits(final), *archived]
    if old:
        edits += status_edits(access, old, final, edits)
    for before, after in others:
        edits.append(FileEdit(before.path, before.data, after.data))
        edits += status_edits(access, before, after, edits)
    if text is not None and not (old and old.data == final.data):
        edits += changelog_edits(access, final, text, appended=appended)
    if asker:
        asker.record_links(edits)
    edits = commit(access, action or move.action, edits)
    images.ask_for_the_rest(final)
    warnings = list(images.warnings)
    if named := list(filter(access.listable, move.unread)):
        warnings.append(
            Message.of(
                "Links were not repaired in files that cannot be read: {path} ({count} in all).",
                path=named[0].path,
                count=len(move.unread),
            )
        )
    elif move.unread:
        warnings.append(Message.of("Links were not repaired in files that cannot be read."))
    if archived:
        warnings.append(Message.of("The oldest additions moved to {path}.", path=archived[0].path))
    elif is_memory and text is not None:
        warnings += length_hints(access, len(final.prose))
    return WrittenCard(final, move, edits, warnings)


def checked_edit(access: Access, old: Note | None, new: Note) -> FileEdit:
    """The edit from one version of a note to the next, if the actor may make it."""
    access.check_place(new.path)
    if old:
        access.check_note(old)
    access.check_edit(old, new)
    screen_result(access, old, new)
    return FileEdit(old.path if old else new.path, old.data if old else None, new.data)


def _marks_to_drop(access: Access, old: Note | None, new: Note, *, widens: bool) -> dict[str, None]:
    """The properties that Cardkeep keeps itself, and that no longer hold after an edit."""
    keys: list[str] = []
    if old and old.status == SUPERSEDED != new.status:
        keys.append(SUCCESSOR_KEY)
    is_about_user = access.layout.is_about_user
    if new.project and (widens or (old and is_about_user(new.path) > is_about_user(old.path))):
        keys += SCOPE_KEYS
    return {key: None for key in keys if new.value(key) is not None}


def _placeholders(note: Note | None) -> set[str]:
    """Those that stand in the file itself, where they mean nothing."""
    return set(PLACEHOLDER.findall(note.body)) if note else set()


def _check_deleted(access: Access, old: Note | None, new: Note, *, writes_text: bool) -> None:
    """Refuse an agent that marks a card deleted, and any text written to a deleted card.

    No search finds such a card, so the text would be lost.
    """
    if new.status != "deleted":
        return
    if not old or old.status != "deleted":
        if access.is_agent:
            raise Protected("To delete a card, use memory_forget.")
    elif writes_text:
        raise Invalid(
            "{path} is marked deleted. Restore it, or choose another title.", path=old.path
        )
