import json
import shutil
import time
from unittest import mock

import pytest

from cardkeep.core.actor import PERSON
from cardkeep.core.call import with_access
from cardkeep.core.requests import ClearActivity, ListActivity, Save
from cardkeep.curation.usage import BYTES_PER_TOKEN, weekly_usage
from cardkeep.server.context import answer_context_call
from cardkeep.server.resources import Resources
from tests.support.vaults import SAMPLES, Refused


def usage(keeper):
    return with_access(keeper.open_vault, PERSON, weekly_usage)


def tokens(*texts):
    return len("".join(texts).encode()) // BYTES_PER_TOKEN


def test_an_agents_week_is_added_up_over_its_names_and_a_restart(keeper):
    first, second = keeper.agent("codex-mcp-client"), keeper.agent("codex")
    first.save(title="Tea", content="Green.")
    first.search(query="tea")
    second.read(title="Tea")
    with pytest.raises(Refused):
        second.read(title="Milk")
    keeper.person(Save("Mine", "Not an agent's."))
    before = usage(keeper)
    keeper.restart()

    assert {agent: used[:4] for agent, used in before.items()} == {"codex": (1, 1, 1, 1)}
    assert usage(keeper) == before


@pytest.mark.parametrize("name", ["cursor", "claude-code"])
def test_a_call_costs_its_arguments_and_the_form_that_the_host_shows(keeper, name):
    keeper.write("Tea.md", "乌龙茶 is roasted. " * 50)
    agent = keeper.agent(name)
    data = agent.read(title="Tea")
    shown = agent.text
    if name == "claude-code":
        shown = json.dumps(data, ensure_ascii=False, separators=(",", ":"))

    cost = usage(keeper)[name].tokens
    assert sum(cost.values()) == pytest.approx(tokens('{"title":"Tea"}', shown), abs=1)
    assert cost["context"] == tokens(data.get("context", ""))


def test_the_tool_list_and_context_count_and_standing_context_only_once(keeper):
    keeper.write("user.md", "I am left-handed.")
    hooked, plugged = keeper.agent("claude-code"), keeper.agent("dsh")
    rules = Resources(hooked.caller).instructions(hooked.actor)
    request = hooked.caller.context_request(hooked.actor)
    hook = answer_context_call(request, "cardkeep/hook", {"starting": True})
    for _ in range(3):
        request = plugged.caller.context_request(plugged.actor)
        standing = answer_context_call(request, "cardkeep/context", {})

    found = usage(keeper)
    assert 1000 < found["claude-code"].tokens["tools"] - tokens(rules) < 1600
    assert found["claude-code"].tokens["context"] == tokens(hook["text"])
    assert found["dsh"].tokens["context"] == tokens(standing["prompt"], standing["index"])


def test_sizes_leave_with_the_week_with_the_record_and_at_zero_days(keeper, agent):
    with mock.patch("time.time", return_value=time.time() - 8 * 86400):
        keeper.open_vault.store.record.add_size("old", "calls", 400)
    agent.search(query="tea")
    assert list(usage(keeper)) == ["tester"]
    keeper.open_vault.store.record.prune(7)
    assert list(keeper.open_vault.store.record.totals(90)) == ["tester"]

    keeper.person(ClearActivity())
    keeper.set(history_days=0)
    agent.search(query="tea")
    assert usage(keeper) == {}


def test_a_record_of_the_first_format_keeps_its_entries_and_gains_sizes(keeper, agent):
    keeper.set(history_days=100_000)
    shutil.copyfile(SAMPLES / "stored/access-1.db", keeper.open_vault.data / "access.db")
    agent.search(query="milk")

    searches = [use.subject for use in keeper.person(ListActivity()) if use.action == "search"]
    assert searches == ["milk", "which tea"]
    assert usage(keeper)["tester"].tokens["calls"] > 0
