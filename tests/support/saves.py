"""Replaying a person's saves, some of which make an earlier card untrue.

`samples/saves.json` is invented and model-labelled. A save's `changes` is the title of the earlier
card, and its `project` is the repository that the agent works in.
"""

import json
from functools import cache
from statistics import fmean

from tests.support.vaults import SAMPLES

SAVES = SAMPLES / "saves.json"


def replay(keeper, file=SAVES, *, replacing=True):
    """Make the saves. Gives the pairs of a new and an old path, and two shares.

    The shares are of the changes whose reply named the old card, and of the other new cards whose
    reply named any.
    """
    agent_in = cache(lambda project: keeper.agent(project=project or ""))
    paths, changes, caught, false_alarms = {}, [], [], []
    for save in json.loads(file.read_text(encoding="utf-8"))["saves"]:
        agent = agent_in(save["project"])
        given = {key: save[key] for key in ("title", "content", "kind", "keywords") if key in save}
        saved = agent.save(**given)
        paths[saved["project"], save["title"]] = saved["path"]
        named = [card["path"] for card in saved["similar"]]
        if title := save.get("changes"):
            old = paths.get((saved["project"], title)) or paths["", title]
            changes.append((saved["path"], old))
            caught.append(old in named)
            if replacing and old in named:
                agent.save(**given, replaces=[old])
        elif saved["action"] == "created":
            false_alarms.append(bool(named))
    return changes, fmean(caught), fmean(false_alarms)
