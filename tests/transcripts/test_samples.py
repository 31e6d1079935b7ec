"""Transcripts that the real clients wrote, each with a sub-agent and a compaction."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cardkeep.transcripts.readers import READERS
from tests.support.transcripts import found, said, uses

SAMPLES = Path(__file__).parents[1] / "samples" / "transcripts"
VARIABLES = {
    "claude-code": ("CLAUDE_CONFIG_DIR", ""),
    "codex": ("CODEX_HOME", ""),
    "dsh": ("DSH_HOME", ""),
    "gemini-cli": ("GEMINI_CLI_HOME", ".gemini"),
    "opencode": ("XDG_DATA_HOME", "opencode"),
}
START = ["> Which font do we use? Remember that we deploy on Fridays.", "Let me look."]
DELEGATE = ["You use Inter.", "> Check the colours with a sub-agent."]
TEAL = "Teal and grey, says the sub-agent."
END = ["> Thanks. And the font again?", "Inter."]
SAID = {
    "claude-code": [*START, "You use Inter, with teal and grey.", *END],
    "codex": [*START, *DELEGATE, TEAL, TEAL, *END],
    "dsh": [*START, *DELEGATE, "I have asked it.", TEAL, "> We also use Go.", "Noted.", *END],
    "gemini-cli": [*START, "You use Inter, with teal and grey.", *END],
    "opencode": [*START, "You use Inter."],
}
TOOLS = {
    "claude-code": (["mcp__cardkeep__memory_search", "Agent"], ["mcp__cardkeep__memory_read"]),
    "codex": (["mcp__cardkeep__memory_search", "spawn_agent"], ["mcp__cardkeep__memory_read"]),
    "dsh": (["memory_search", "subagent"], []),
    "gemini-cli": (["mcp_cardkeep_memory_search", "invoke_agent"], ["complete_task"]),
    "opencode": (["task", "cardkeep_memory_search"], []),
}


@pytest.mark.parametrize("client", READERS)
def test_a_real_transcript_gives_what_was_said_and_done(client, tmp_path, monkeypatch):
    variable, inside = VARIABLES[client]
    monkeypatch.setenv(variable, str(tmp_path / "else where #1"))
    folder = shutil.copytree(SAMPLES / client, tmp_path / "else where #1" / inside)
    if client == "opencode":
        with closing(sqlite3.connect(folder / "opencode.db")) as database:
            database.executescript((folder / "opencode.sql").read_text("utf-8"))

    both = (list(READERS[client].events(each, b"")) for each in found(client))
    main, helper = sorted(both, key=lambda events: events[0].parent)

    assert main[0].folder == helper[0].folder == "/home/user/code/app"
    assert helper[0].parent == main[0].session != helper[0].session
    assert ["> " * (each.role == "user") + each.text for each in said(main)] == SAID[client]
    assert all(1798898900 < each.time < 1798899700 and not each.is_copy for each in said(main))
    assert said(helper) == []
    assert tuple([use[0] for use in uses(events)] for events in (main, helper)) == TOOLS[client]
    ((_, arguments, failed, result),) = (use for use in uses(main) if "search" in use[0])
    assert (arguments.replace(" ", ""), failed) == ('{"query":"font"}', False)
    assert "Fonts.md" in result
