"""An operation that is missing from one of its five places fails here."""

import typing

import msgspec
import pytest

from cardkeep.api import Actor, Call, open_home, operations, requests
from cardkeep.api.operations import OPERATIONS
from cardkeep.cli.commands import COMMANDS
from cardkeep.errors import Protected
from cardkeep.server.tools import listings
from cardkeep.server.wording.lines import lines_of

THE_PERSONS = {
    "counts": requests.Counts(),
    "list": requests.ListCards(),
    "recent": requests.ListRecent(),
    "history": requests.ListHistory(),
    "show-change": requests.ShowChange(1),
    "undo": requests.Undo(),
    "restore": requests.Restore("Tea"),
    "allow-secret": requests.AllowSecret("Tea"),
    "inbox": requests.ListInbox(),
    "keep": requests.Keep(all=True),
    "activity": requests.ListActivity(),
    "clear-activity": requests.ClearActivity(),
    "conversations": requests.ListConversations(),
    "count-conversations": requests.CountConversations(),
    "forget-conversations": requests.ForgetConversations(client="codex"),
    "approvals": requests.ListApprovals(),
    "decide": requests.Decide("id", allow=True),
    "import": requests.Import("/notes"),
    "sync": requests.Sync(),
    "context": requests.ShowContext(),
}
PARTS_OF_OTHER_COMMANDS = {
    "counts",
    "show-change",
    "decide",
    "keep",
    "clear-activity",
    "count-conversations",
    "forget-conversations",
}


def test_every_request_has_an_operation():
    declared = [operation.request for operation in OPERATIONS.values()]
    assert sorted(declared, key=str) == sorted(requests.Request.__subclasses__(), key=str)


def test_the_light_list_of_commands_agrees_with_the_operations():
    assert OPERATIONS.keys() - COMMANDS.keys() == PARTS_OF_OTHER_COMMANDS
    for name, command in COMMANDS.items():
        if command.module == "operations":
            request = OPERATIONS[name].request
            assert command.request == request.__name__
            assert set(command.positional) <= requests.parameters(request).keys()


@pytest.mark.parametrize("operation", OPERATIONS.values(), ids=list(OPERATIONS))
def test_every_result_has_a_wording(operation):
    for result in typing.get_args(operation.result) or [operation.result]:
        assert issubclass(result, msgspec.Struct)
        assert result in lines_of.registry


def test_these_operations_are_the_persons():
    assert {name for name, each in OPERATIONS.items() if each.person_only} == THE_PERSONS.keys()


@pytest.mark.parametrize("name", THE_PERSONS)
def test_the_core_refuses_an_agent_what_is_the_persons(keeper, name):
    with pytest.raises(Protected, match="Only the user"):
        OPERATIONS[name].run(Call(keeper.manager, Actor("agent")), THE_PERSONS[name])


def test_a_python_program_saves_and_searches(installation):
    with open_home(installation.home) as manager:
        call = Call(manager, Actor("my script"))
        saved = operations.SAVE.run(call, requests.Save("Tea", "Green, no sugar."))
        found = operations.SEARCH.run(call, requests.Search("sugar"))

    assert [hit.path for hit in found.results] == [saved.path]
    assert installation.json("history")[0]["client"] == "my script"


@pytest.mark.parametrize("indexed", [False, True])
def test_the_tools_cost_a_conversation_at_most_6000_bytes(indexed):
    keys = ("name", "description", "inputSchema")
    offered = [{key: tool[key] for key in keys} for tool in listings(indexed=indexed)]
    assert len(offered) == (10 if indexed else 7)
    assert len(msgspec.json.encode(offered)) <= 6000
