"""The prompt that hands an agent the list of what needs tidying."""

from cardkeep.context.gathering import ContextRequest
from cardkeep.core.access import Access
from cardkeep.core.call import with_access
from cardkeep.core.recording import Recorder
from cardkeep.operations.tidying import tidying
from cardkeep.server.wording.lines import PARTIAL
from cardkeep.server.wording.tidying import task_for

_LONGEST_LIST = 20
_COMPARING_SECONDS = 1.0


def tidy_prompt(request: ContextRequest, cwd: str) -> tuple[str, bool]:
    """The text for an agent that works in `cwd`, and whether there is anything to tidy."""
    vault = request.manager.open(request.vault)

    def written(access: Access) -> tuple[str, bool]:
        if not access.complete:
            return f"{PARTIAL} Ask for tidying again in a while.", False
        untidy = tidying(access, _LONGEST_LIST, _COMPARING_SECONDS)
        quoted = [card.path for pair in untidy.pairs for card in (pair.older, pair.newer)]
        vault.service(Recorder).add_context(access.actor, "prompt", quoted)
        return task_for(untidy), any(untidy.counts.values())

    return with_access(vault, request.actor, written, cwd=cwd)
