"""The replies to calls that change cards."""

from collections.abc import Iterable

from cardkeep.importing.results import Imported
from cardkeep.operations.forget import Forgotten
from cardkeep.operations.link import Linked
from cardkeep.operations.save import Saved
from cardkeep.operations.update import Updated
from cardkeep.operations.write import Written
from cardkeep.server.wording.lines import Advice, Lines, counted, lines_of, listed
from cardkeep.server.wording.tidying import quoted


def _held(state: str, what: str) -> str:
    if state == "declined":
        return Advice(f"Declined: the user does not want this change to {what}. Do not call again.")
    return Advice(
        f"Pending: this change to {what} waits for the user's approval in Cardkeep, and has not "
        "been made yet. Tell the user so. Do not call again, or make it in smaller steps."
    )


def _after_write(version: str, warnings: Iterable[object], for_agent: bool) -> Lines:
    yield from (f"Note: {warning}" for warning in warnings)
    if for_agent:
        yield Advice("Done; do not repeat the call." + (f" version: {version}" if version else ""))


@lines_of.register
def _saved(saved: Saved, for_agent: bool) -> Lines:
    if saved.state != "done" and not saved.waiting:
        yield _held(saved.state, saved.path)
        return
    yield {
        "created": f"Created {saved.path}",
        "appended": f"Appended to {saved.path}",
        "unchanged": f"Unchanged: {saved.path} already says this",
    }[saved.action] + f" ({counted(saved.words, 'character')})."
    yield f"Project: {saved.project}" if saved.project else ""
    yield listed("Now superseded by it", saved.replaced)
    yield _held(saved.state, "; ".join(saved.waiting)) if saved.waiting else ""
    yield from _after_write(saved.version, saved.warnings, for_agent)
    if saved.similar:
        yield "Cards that may be about the same subject:"
        yield from (f"- {card.path}: {quoted(card.says)}" for card in saved.similar)
        how = 'content: "" and replaces: [its path]' if for_agent else "--replaces PATH"
        yield Advice(f"If a similar card is no longer true, save this title with {how}.")


@lines_of.register
def _updated(updated: Updated, for_agent: bool) -> Lines:
    if updated.state != "done":
        yield _held(updated.state, updated.path)
        return
    if not updated.changed:
        yield f"Unchanged: {updated.path} was already so."
    else:
        changed = ", ".join(updated.changed)
        length = f" ({counted(updated.words, 'character')})" if "body" in updated.changed else ""
        yield f"Updated {changed} of {updated.path}{length}."
    yield (
        f"Repaired the links in {counted(updated.referrers, 'file')}." if updated.referrers else ""
    )
    yield listed("Links left for the user to repair", updated.referrer_failures)
    yield from _after_write(updated.version, updated.warnings, for_agent)


@lines_of.register
def _linked(linked: Linked, for_agent: bool) -> Lines:
    if linked.state != "done":
        yield _held(linked.state, f"{linked.source} and {linked.target}")
        return
    yield f"{linked.status}: {linked.source} -{linked.type}-> {linked.target}"


@lines_of.register
def _forgotten(card: Forgotten, for_agent: bool) -> Lines:
    if card.state == "preview":
        links = counted(card.links, "link")
        yield f"Preview, nothing has changed: {card.title} ({card.path}) has {links}."
        yield listed("Cards that link to it", card.referrers) or "No card links to it."
        yield listed("Its archived parts go with it", card.parts)
        yield listed("Its conflict copies go with it", card.copies)
        yield listed("Erasing cannot reach", card.out_of_reach)
        aim = "erase it for good" if card.permanent else "move it to the trash"
        how = f'call again with confirm: true, version: "{card.version}"'
        yield Advice(f"To {aim}, {how if for_agent else 'add --confirm'}.")
        return
    yield {
        "pending": Advice(f"Pending: the user will decide about {card.path}. Do not call again."),
        "declined": Advice(f"Declined: the user keeps {card.path}. Do not call again."),
        "trashed": f"Trashed: {card.title} is now at {card.path}, and can be restored.",
        "erased": f"Erased: {card.path} is gone for good.",
    }[card.state]
    if card.state == "erased":
        yield listed("Its conflict copies went with it", card.copies)
        yield listed("Erasing cannot reach", card.out_of_reach)


@lines_of.register
def _written(note: Written, for_agent: bool) -> Lines:
    if note.state != "done":
        yield _held(note.state, note.path)
        return
    yield f"committed: true · {note.path}:{note.line} · verify {note.verify} · index {note.index}"
    yield from _after_write(note.version, note.warnings, for_agent)


@lines_of.register
def _imported(result: Imported, for_agent: bool) -> Lines:
    counts = f"{result.created} new cards, {result.appended} added to, {result.images} images"
    yield {
        "preview": f"Would import ({result.format}) into {result.folder or '.'}: {counts}.",
        "imported": f"Imported ({result.format}) into {result.folder or '.'}: {counts}.",
        "unchanged": f"Nothing new to import ({result.format}).",
    }[result.state]
    yield listed("Cards", [card.title for card in result.cards])
    yield listed("Title taken", [f"{c.wanted} -> {c.title}" for c in result.cards if c.wanted])
    if result.known:
        yield f"Already in the vault: {result.known}."
    if result.deleted:
        yield f"Imported before and deleted since: {result.deleted}. --again brings them back."
    yield from (f"Note: {remark.reason}" for remark in result.warnings)
    yield from (f"Skipped: {remark.reason}" for remark in result.skipped)
    if result.change:
        yield f"To take it all back: cardkeep undo {result.change}"
