"""Carrying out an import's plan as one change, while other writers go on."""

from contextlib import suppress
from functools import partial

from cardkeep.core.access import Access
from cardkeep.core.changes import commit, wait_for_complete_index, writing
from cardkeep.core.hand_moves import HandMoves
from cardkeep.core.indexed_layout.renewal import renew_unrecorded
from cardkeep.errors import CardkeepError
from cardkeep.importing.marks import ACTION
from cardkeep.importing.planning import ImportPlan
from cardkeep.importing.records import Progress, Stage
from cardkeep.vault.file_edits import paths_of

FILES_PER_STEP = 100


def giving_way(access: Access, progress: Progress) -> Progress:
    """`progress`, made to pause while a save is under way.

    A thread that computes makes every other wait for the interpreter after each system call.
    """

    def report(stage: Stage, done: int, total: int) -> None:
        with access.vault.writer.lock:
            pass
        progress(stage, done, total)

    return report


def apply_plan(access: Access, plan: ImportPlan, progress: Progress) -> int:
    """Make the change, and return its id. Raises `FileChanged` if the plan is out of date."""
    progress("writing", 0, len(plan.edits))
    apply = _apply_at_once if len(plan.edits) <= FILES_PER_STEP else _apply_in_steps
    return apply(access, plan, progress)


@writing
def _apply_at_once(access: Access, plan: ImportPlan, progress: Progress) -> int:
    plan.check_names(plan.edits)
    commit(access, ACTION, plan.edits, staged=partial(progress, "writing"))
    return max(access.vault.history.with_action(ACTION))


def _apply_in_steps(access: Access, plan: ImportPlan, progress: Progress) -> int:
    """Put the files in place no faster than they are indexed: every call waits for the index."""
    vault, edits = access.vault, plan.edits

    def staged(done: int, total: int) -> None:
        progress("writing", done // 2, total)  # The other half is putting the files in place.

    def pace(position: int) -> None:
        progress("writing", (len(edits) + position) // 2, len(edits))
        if position % FILES_PER_STEP == 0:
            vault.indexer.mark_dirty(paths_of(edits[max(position - FILES_PER_STEP, 0) : position]))
            wait_for_complete_index(access)
            plan.check_names(edits[position : position + FILES_PER_STEP])

    wait_for_complete_index(access)
    plan.check_names(edits)
    vault.service(HandMoves).follow()
    try:
        change = vault.writer.apply_large(access.actor.name, ACTION, edits, staged, pace)
    except BaseException:
        vault.indexer.mark_dirty(paths_of(edits))
        raise
    vault.indexer.mark_dirty(paths_of(edits[-FILES_PER_STEP:]))
    vault.service(HandMoves).expect(paths_of(edits))
    with suppress(CardkeepError):  # The import stands, and the next write does this again.
        _regenerate(access)
    vault.active.emit(None)
    return change


@writing
def _regenerate(access: Access) -> None:
    """Renew the generated files, which are no part of a large import because saves change them.

    This leaves no change of its own, so that the next undo takes the import back.
    """
    renew_unrecorded(access)
