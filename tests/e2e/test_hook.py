"""`cardkeep hook`, run as its hosts run it: a command that is given JSON."""

import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardkeep.context.prompt import split_prompt
from tests.support.vaults import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


@pytest.fixture
def hook(installation, account, tmp_path):
    installation.json("connect", "claude-code")
    hooks = json.loads((account / ".claude/settings.json").read_text())["hooks"]
    env = {name: value for name, value in installation.env.items() if name != "CARDKEEP_HOME"}
    (installation.vault / "user.md").write_text("叫我小安。", encoding="utf-8")
    (installation.vault / "topics").mkdir()
    (installation.vault / "topics/fonts.md").write_text("---\nkeywords: 字体\n---\n", "utf-8")

    def hook(session="one", **fields):
        kind = "UserPromptSubmit" if "prompt" in fields else "SessionStart"
        event = {"hook_event_name": kind, "session_id": session, "cwd": str(tmp_path), **fields}
        entry = hooks[kind][0]["hooks"][0]
        done = subprocess.run(
            [entry["command"], *entry["args"]],
            input=json.dumps(event).encode(),
            env=env,
            capture_output=True,
        )
        assert (done.returncode, done.stderr) == (0, b"")
        if not done.stdout:
            return ""
        output = json.loads(done.stdout)["hookSpecificOutput"]
        assert output["hookEventName"] == kind
        return output["additionalContext"]

    return hook


def serve(installation):
    server = installation.serve()
    installation.json("stats")
    return server


def test_a_session_gets_each_thing_once_and_again_after_compaction(installation, hook, tmp_path):
    server = serve(installation)
    shown = installation.json("context", "--cwd", tmp_path)
    start = hook(source="startup")
    rules, user_file = split_prompt(shown["prompt"])
    assert start == "\n\n".join((user_file, shown["index"], shown["write_reminder"]))
    assert installation.pipe().greeting["instructions"].startswith(rules)
    assert hook(prompt="hello \ud83d") == ""
    assert hook(prompt="换个字体").endswith("- topics/fonts.md")
    assert "fonts.md" in hook("../two", prompt="字体")

    server.terminate()
    server.wait()
    serve(installation)
    assert hook(source="resume") + hook(prompt="字体") == ""
    assert hook(source="compact") == start
    assert "fonts.md" in hook(prompt="字体")

    (installation.vault / "user.md").write_text("Call me Bo.")
    changed = hook(prompt="hello")
    assert changed.endswith("Call me Bo.")
    assert "- topics" not in changed
    assert not any(b"fonts" in f.read_bytes() for f in (installation.home.cache / "hook").iterdir())


def test_it_stays_within_what_claude_code_passes_on(installation, hook):
    (installation.vault / "user.md").write_text("字" * 4000 + "end", encoding="utf-8")
    for number in range(900):
        (installation.vault / f"A note with a long name {number}.md").touch()
    serve(installation)
    text = hook(prompt="字体")
    assert len(text) <= 10_000
    assert all(part in text for part in ("字" * 4000 + "end", "more notes", "topics/fonts.md"))


def test_a_starting_session_starts_cardkeep(hook):
    assert "叫我小安。" in eventually(lambda: hook(source="startup"), 60)


def test_a_prompt_does_not_wait_for_a_stopped_or_hung_cardkeep(installation, hook):
    server = serve(installation)
    server.send_signal(signal.SIGSTOP)
    assert hook(prompt="字体") == ""
    server.kill()
    server.wait()
    assert hook(prompt="字体") == ""
    caught_up = eventually(lambda: hook(prompt="hello"), 60)
    assert "叫我小安。" in caught_up


@pytest.fixture
def tell(installation, hook):
    """Send an event as it is, and return the whole answer."""
    pinned = "---\nformatVersion: 1\npinned: true\n---\nNever push to main."
    (installation.vault / "topics/Rule.md").write_text(pinned)
    liked = "---\nformatVersion: 1\nimportance: 5\n---\nLikes green tea."
    (installation.vault / "topics/Tea.md").write_text(liked)
    serve(installation)

    def tell(client, name, **fields):
        event = json.dumps({"hook_event_name": name, "session_id": "one", **fields})
        return installation.run("hook", *(client and ("--client", client)), stdin=event).stdout

    return tell


def test_a_subagent_gets_the_persons_rules_and_uses_up_nothing_of_its_parents(tell):
    assert "green tea" in tell("codex", "SessionStart")
    start = tell("codex", "SubagentStart", agent_id="sub")
    assert [text in start for text in ("叫我小安", "Never push", "green tea")] == [
        True,
        True,
        False,
    ]
    asked = tell("codex", "UserPromptSubmit", agent_id="sub", prompt="字体")
    assert ("fonts.md" in asked, "叫我小安" in asked) == (True, False)
    assert "fonts.md" in tell("codex", "UserPromptSubmit", prompt="字体")


def test_our_own_text_in_a_prompt_reminds_of_nothing(tell):
    assert "叫我小安" in tell("gemini-cli", "SessionStart")
    assert tell("gemini-cli", "BeforeAgent", prompt="<hook_context>字体\n</hook_context>\nHi") == ""
    answer = json.loads(tell("gemini-cli", "BeforeAgent", prompt="字体"))["hookSpecificOutput"]
    assert answer["hookEventName"] == "BeforeAgent"
    assert "fonts.md" in answer["additionalContext"]


def test_cursor_is_answered_in_its_own_shape_and_again_after_compaction(tell, tmp_path):
    (tmp_path / "shop/.git").mkdir(parents=True)
    card = "---\nformatVersion: 1\nproject: shop\n---\nPrices are in cents."
    (tmp_path / "vault/topics/Money.md").write_text(card)
    roots = {"workspace_roots": [str(tmp_path / "shop")]}
    eventually(lambda: "in cents" in tell("cursor", "sessionStart", **roots))
    assert tell("cursor", "preCompact", **roots) == ""
    answer = json.loads(tell("cursor", "beforeSubmitPrompt", prompt="Hi", **roots))
    assert answer["continue"] is True
    assert "in cents" in answer["additional_context"]


def test_a_host_that_runs_two_hooks_is_answered_once(tell):
    for name, said in (("SessionStart", "叫我小安"), ("UserPromptSubmit", "fonts.md")):
        fields = {"prompt": "字体"} if name == "UserPromptSubmit" else {}
        with ThreadPoolExecutor() as pool:
            both = [pool.submit(tell, c, name, **fields) for c in ("vscode", "claude-code")]
        assert "".join(answer.result() for answer in both).count(said) == 1


def test_codex_counts_bytes_and_the_person_is_told_what_a_hook_leaves_out(installation, tell):
    (installation.vault / "user.md").write_text("字" * 9800, encoding="utf-8")
    notices = installation.json("context")["notices"]
    assert any("Claude Code" in notice and "OpenCode" not in notice for notice in notices)
    assert "字字" in tell("opencode", "SessionStart")
    assert "memory_read: user.md" in tell("claude-code", "SessionStart", session_id="two")

    (installation.vault / "user.md").write_text("字" * 4000, encoding="utf-8")
    assert installation.json("context")["notices"] == []
    assert "字字" in tell("codex", "SessionStart", session_id="three")
    by_hand = tell("", "SessionStart", session_id="four", transcript_path="/a/rollout-1.jsonl")
    assert len(by_hand.encode()) < 10_000
    assert "Call memory_search" in by_hand


def test_the_prompt_after_a_missed_start_waits_for_cardkeep(installation, hook):
    server = serve(installation)
    server.send_signal(signal.SIGSTOP)
    assert hook(source="startup") == ""
    threading.Timer(2, server.send_signal, [signal.SIGCONT]).start()
    assert "叫我小安。" in hook(prompt="hello")


def test_only_gemini_clis_built_in_sub_agents_are_given_the_user_file(installation):
    def answer(**tool_input):
        event = {"hook_event_name": "BeforeTool", "session_id": "1", "tool_input": tool_input}
        return installation.run("hook", "--client", "gemini-cli", stdin=json.dumps(event)).stdout

    (installation.vault / "user.md").write_text("Call me Ann.")
    serve(installation)
    assert "Call me Ann." in answer(agent_name="generalist", prompt="Count.")
    assert answer(agent_name="remote-helper", prompt="Count.") == ""
    assert answer(prompt="Count.") == ""


@pytest.mark.parametrize("stdin", ["", "{", "[]", '{"hook_event_name": "Stop"}'])
def test_bad_input_fails_no_prompt(installation, stdin):
    done = installation.run("hook", stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("words", [["--client"], ["--vault", ""], ["--vault", "My", "notes"]])
def test_a_mistyped_hook_says_so_and_rejects_no_prompt(installation, words):
    done = installation.run("hook", *words, stdin="{}")
    assert (done.returncode, done.stdout) == (1, "")
    assert "invalid" in done.stderr
