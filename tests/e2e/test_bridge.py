"""The real DSH, set up by `cardkeep connect dsh` alone, and what its model is sent."""

import json
import os
import signal
import sys

import pytest

from cardkeep.clients.last_seen import last_seen
from cardkeep.server.tools import TOOLS, listings
from tests.support.dsh import Dsh, news, system_prompt
from tests.support.git import repository
from tests.support.protocols import Call, Reply
from tests.support.vaults import eventually

pytest.importorskip("deepseek_harness_runtime")

CARD_TOOLS = {tool["name"] for tool in listings(indexed=False)}
SEARCH = Call("memory_search", {"query": "font"})


@pytest.fixture
def dsh_home(installation, tmp_path):
    home = tmp_path / "dsh 主目录"
    installation.env["DSH_HOME"] = str(home)
    installation.json("connect", "dsh")
    write(installation.vault / "user.md", "Call me Ann. {{date}} {{{raw}}}")
    write(installation.vault / "Kettle.md", "---\ndescription: Descale {{monthly}}\n---\nVinegar.")
    write(installation.vault / "topics/fonts.md", "---\nkeywords: 字体\n---\nA sans font.")
    write(installation.vault / "topics/deploy.md", "---\nkeywords: [{{x}}, 部署]\n---\nFridays.")
    write(installation.vault / "topics/{{tpl}}.md", "---\nkeywords: template\n---\nBraces.")
    write(installation.vault / "topics/tea.md", "---\nkeywords: [teapot]\n---\nNo soap.")
    return home


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def tools_of(request):
    return {tool["name"] for tool in request["tools"] if tool["name"].startswith("memory_")}


def test_the_first_request_has_prompt_index_and_tools_and_follows_edits(installation, dsh_home):
    with Dsh(home=dsh_home) as dsh:
        (first,) = dsh.turn("hi").requests
        assert "Call me Ann. {{date}} {{{raw}}}" in system_prompt(first)
        assert "memory_search" in system_prompt(first)
        assert "- Kettle.md: Descale {{monthly}}" in news(first)
        assert tools_of(first) == CARD_TOOLS

        write(installation.vault / "user.md", "Call me Bo.")
        (second,) = dsh.turn("hi").requests
        assert "Call me Bo." in system_prompt(second)
        assert "Ann" not in system_prompt(second)
        assert "Kettle.md" not in news(second)
        assert json.dumps(second["messages"]).count("# Memory reminder") == 1
    assert "dsh" in last_seen(installation.home)


def test_a_preference_reaches_another_repository_and_a_projects_fact_does_not(dsh_home, tmp_path):
    shop, blog = (repository(tmp_path / name) for name in ("shop", "blog"))
    preference, fact = "Never force-push a branch.", "The tests run with make verify."
    saves = [
        Call("memory_save", {"title": "Pushing", "content": preference, "kind": "user"}),
        Call("memory_save", {"title": "Tests", "content": fact, "importance": 5}),
    ]
    question = "How do the tests run?"
    with Dsh(home=dsh_home, workspace=shop) as dsh:
        results = dsh.turn("Remember these.", [Reply(calls=saves)]).tool_results
        assert [result["is_error"] for result in results] == [False, False]
    with Dsh(home=dsh_home, workspace=blog) as dsh:
        (first,) = dsh.turn(question).requests
        assert preference in news(first)
        assert "make verify" not in json.dumps(first)
        assert "Tests.md" not in json.dumps(first)
    with Dsh(home=dsh_home, workspace=shop) as dsh:
        assert fact in news(dsh.turn(question).requests[0])


def test_a_reminder_comes_in_the_same_step_and_once(dsh_home):
    with Dsh(home=dsh_home) as dsh:
        turn = dsh.turn("换个字体 template", [Reply("Mind the teapot", [SEARCH])])
        first, second = map(news, turn.requests)
        assert "- topics/fonts.md" in first
        assert "- topics/{{tpl}}.md" in first
        assert "topics/tea.md" not in first
        assert "- topics/tea.md" in second
        assert "topics/" not in news(dsh.turn("字体 and teapot").requests[0])


def test_the_models_reasoning_brings_a_reminder_and_starts_no_step(dsh_home):
    with Dsh(home=dsh_home) as dsh:
        assert len(dsh.turn("hi", [Reply("Hello.", reasoning="A teapot?")]).requests) == 1
        assert "- topics/tea.md" in news(dsh.turn("go on").requests[0])


def test_a_tools_result_brings_no_reminder(dsh_home):
    with Dsh(home=dsh_home) as dsh:
        turn = dsh.turn("hi", [Reply(calls=[Call("memory_read", {"title": "tea"})])])
        assert "teapot" in turn.tool_results[0]["text"]
        assert "look relevant" not in json.dumps(turn.requests)


def test_reminders_return_after_compaction(dsh_home):
    with Dsh(home=dsh_home) as dsh:
        assert "topics/fonts.md" in news(dsh.turn("字体", [Reply("so " * 3000)]).requests[0])
        dsh.turn("more", [Reply("and " * 3000)])
        dsh.compact("They chatted.")
        (request,) = dsh.turn("字体").requests
        assert "topics/fonts.md" in news(request)
        assert "Kettle.md" in json.dumps(request["messages"])


def test_a_project_is_used_only_after_consent_and_follows_the_folder(installation, dsh_home):
    with Dsh(home=dsh_home) as dsh:
        project = dsh.cwd / "app"
        (project / ".git").mkdir(parents=True)
        write(project / ".memory/style.md", "---\ndefaultopen: true\n---\nIndent with tabs.")
        turn = dsh.turn("hi", [Reply(calls=[Call("working_directory", {"cd": "app"})])])
        assert "style.md" not in json.dumps(turn.requests)

        (waiting,) = installation.json("approvals")
        assert (waiting["kind"], waiting["path"]) == ("project", str(project))
        installation.json("approvals", "allow", waiting["id"])
        assert "Indent with tabs." in news(dsh.turn("hi").requests[0])

        dsh.chdir(dsh.cwd)
        left = news(dsh.turn("hi").requests[0])
        assert "Kettle.md" in left
        assert "Indent with tabs." not in left


def test_every_tool_works_and_the_list_follows_vault_and_layout(installation, dsh_home, tmp_path):
    calls = [
        Call("memory_save", {"title": "Bike", "content": "Oil the chain."}),
        SEARCH,
        Call("memory_read", {"title": "Bike"}),
        Call("memory_update", {"title": "Bike", "mode": "append", "content": "Monthly."}),
        Call("memory_link", {"source": "Bike", "target": "Kettle"}),
        Call("memory_forget", {"title": "Bike"}),
        Call("memory_stats"),
    ]
    indexed = [
        Call("memory_write", {"path": "me/Desk.md", "text": "Oak."}),
        Call("memory_health"),
        Call("memory_maintain", {"op": "lint"}),
    ]
    assert {call.name for call in calls + indexed} == set(TOOLS)
    with Dsh(home=dsh_home) as dsh:
        results = dsh.turn("go", [Reply(calls=[call]) for call in calls]).tool_results
        assert [result["is_error"] for result in results] == [False] * len(calls), results
        assert "source: dsh" in next(installation.vault.rglob("Bike.md")).read_text()
        (missing,) = dsh.turn(
            "go", [Reply(calls=[Call("memory_read", {"title": "?"})])]
        ).tool_results
        assert missing["is_error"]
        assert "not_found:" in missing["text"]

        write(tmp_path / "other/user.md", "Another vault.")
        write(tmp_path / "other/MEMORY.md", "# Memory")
        installation.configure(vault=str(tmp_path / "other"), layout="indexed", prompt_order=-5000)
        turn = dsh.turn("go", [Reply(calls=[call]) for call in indexed])
        assert tools_of(turn.requests[0]) == set(TOOLS)
        assert system_prompt(turn.requests[0]).startswith("# Long-term memory")
        assert "Another vault." in system_prompt(turn.requests[0])
        assert [result["is_error"] for result in turn.tool_results] == [False] * 3


def test_the_memory_command_needs_no_model(dsh_home):
    with Dsh(home=dsh_home) as dsh:
        status = dsh.turn("/memory")
        assert status.requests == []
        assert "Sources: 1 found, 1 used" in status.command["text"]
        assert "Descale {{monthly}}" in dsh.turn("/memory preview").command["text"]
        assert "/memory status" in dsh.turn("/memory help").command["text"]
        wrong = dsh.turn("/memory wipe").command
        assert wrong["kind"] == "error"
        assert "wipe" in wrong["text"]


def test_memory_tidy_hands_the_model_the_pairs_to_merge(installation, dsh_home):
    installation.serve()
    with Dsh(home=dsh_home) as dsh:
        nothing = dsh.turn("/memory tidy")
        assert nothing.requests == []
        assert "Nothing" in nothing.command["text"]
        for title, how in (("Job queue", "run on Celery"), ("Move to arq", "now run on {{arq}}")):
            save = Call("memory_save", {"title": title, "content": f"Background jobs {how}."})
            dsh.turn("note it", [Reply(calls=[save])])
        merge = {"title": "Move to arq", "content": "", "replaces": ["Job queue"]}
        before = len(dsh.model.requests)
        dsh.turn("/memory tidy", [Reply(calls=[Call("memory_save", merge)])])
        eventually(lambda: len(dsh.model.requests) == before + 2, 60)
        assert '"Background jobs now run on {{arq}}."' in news(dsh.model.requests[before])
    assert installation.json("read", "Job queue")["status"] == "superseded"


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_stopped_or_hung_cardkeep_fails_no_turn(installation, dsh_home):
    server = installation.serve()
    with Dsh(home=dsh_home) as dsh:
        assert "topics/fonts.md" in news(dsh.turn("字体").requests[0])
        server.send_signal(signal.SIGSTOP)
        try:
            hung = dsh.turn("teapot")
        finally:
            server.kill()
        assert hung.end["kind"] == "completed"
        assert "Call me Ann." in system_prompt(hung.requests[0])

        eventually(lambda: installation.endpoint().get("pid") not in (None, server.pid), 60)
        # The bridge asks for context again once the pipe has answered, as it has after a call.
        assert not dsh.turn("Search.", [Reply(calls=[SEARCH])]).tool_results[0]["is_error"]
        turn = dsh.turn("字体 teapot")
        assert "- topics/tea.md" in news(turn.requests[0])
        assert "- topics/fonts.md" not in news(turn.requests[0])


def test_dsh_works_when_cardkeep_is_gone_and_after_disconnecting(installation, dsh_home):
    launch = dsh_home / "cardkeep-bridge" / "launch.json"
    launch.write_text(json.dumps({"command": os.fspath(dsh_home / "uninstalled"), "args": []}))
    with Dsh(home=dsh_home) as dsh:
        turn = dsh.turn("hi")
        assert turn.end["kind"] == "completed"
        assert "memory (Cardkeep) is unavailable" in system_prompt(turn.requests[0])
        assert "cardkeep doctor" in dsh.turn("/memory").command["text"]
    installation.json("disconnect", "dsh")
    with Dsh(home=dsh_home) as dsh:
        assert "Cardkeep" not in system_prompt(dsh.turn("hi").requests[0])


def test_an_old_plugin_keeps_its_names_and_the_other_tools_work(dsh_home, tmp_path):
    old = tmp_path / "old.mjs"
    old.write_text(
        "export const inject = ['tools', 'commands']\n"
        "export function apply(ctx) {\n"
        "  ctx.commands.register({ name: 'memory', description: 'old', handler: () => ({}) })\n"
        "  ctx.tools.register({ name: 'memory_search', description: 'old', execute: () => 'old',\n"
        "    parameters: { type: 'object' },\n"
        "    output: { schema: { type: 'string' }, render: () => [] } })\n"
        "}\n"
    )
    with Dsh(home=dsh_home, plugins={old: {}}) as dsh:
        turn = dsh.turn("hi", [Reply(calls=[Call("memory_stats")])])
        assert tools_of(turn.requests[0]) == CARD_TOOLS
        assert not turn.tool_results[0]["is_error"]
