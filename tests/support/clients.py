"""The real agents that the tests run. `sh packaging/clients.sh` installs them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tests.support.protocols import Call, Json

TASK = "Count the spoons."
_TASK = {"description": "Spoons", "prompt": TASK}
FOLDER = Path(__file__).parents[2] / os.environ.get("CARDKEEP_CLIENTS", "build/clients")


@dataclass(frozen=True)
class Client:
    """How to run one agent. `MODEL_URL` in a value stands for the scripted model's address."""

    name: str
    """Its name in `cardkeep connect`."""
    package: str
    """Its package and version on npm."""
    command: Sequence[str]
    """The user's message follows it."""
    env: Mapping[str, str]
    delegate: Sequence[Call]
    """The calls with which its model gives `TASK` to a sub-agent, and waits for it."""
    files: Mapping[str, Json | str] = field(default_factory=dict)
    """Its settings, by their path in the home folder."""


CLAUDE_CODE = Client(
    "claude-code",
    "@anthropic-ai/claude-code@2.1.358",
    ["claude", "--print"],
    {
        "ANTHROPIC_BASE_URL": "MODEL_URL",
        "ANTHROPIC_API_KEY": "scripted",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        # As with Anthropic's own address, where tools hide behind a search.
        "ENABLE_TOOL_SEARCH": "true",
    },
    [Call("Agent", {**_TASK, "run_in_background": False})],
)
CODEX = Client(
    "codex",
    "@openai/codex@0.177.4",
    [
        *("codex", "exec", "--skip-git-repo-check"),
        # Codex withholds this variable, which may say which Cardkeep is under test.
        *("--config", f"mcp_servers.cardkeep.env.PYTHONPATH='{os.environ.get('PYTHONPATH', '')}'"),
    ],
    {},
    [
        Call("spawn_agent", {"task_name": "spoons", "message": TASK, "fork_turns": "none"}),
        Call("wait_agent"),
    ],
    {
        ".codex/config.toml": """\
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
model_providers.scripted = { name = "Scripted", base_url = "MODEL_URL/v1", wire_api = "responses" }
"""
    },
)
GEMINI_CLI = Client(
    "gemini-cli",
    "@google/gemini-cli@0.72.0",
    ["gemini", "--model", "gemini-2.5-pro", "--prompt"],
    {
        "GOOGLE_GEMINI_BASE_URL": "MODEL_URL",
        "GEMINI_API_KEY": "scripted",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    },
    [Call("invoke_agent", {"agent_name": "generalist", "prompt": TASK})],
    {
        ".gemini/settings.json": {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
    },
)
QWEN_CODE = Client(
    "qwen-code",
    "@qwen-code/qwen-code@0.24.4",
    ["qwen", "--prompt"],
    {
        "OPENAI_BASE_URL": "MODEL_URL/v1",
        "OPENAI_MODEL": "scripted",
        "OPENAI_API_KEY": "scripted",
        "QWEN_CODE_NO_RELAUNCH": "true",
    },
    (),  # Its built-in sub-agents are not given what a hook answers.
    {
        ".qwen/settings.json": {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            # Otherwise it asks the model whether a tool may run.
            "tools": {"approvalMode": "default"},
            # Its own memory would put each conversation to the model once more.
            "memory": {"enableManagedAutoMemory": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
    },
)
OPENCODE = Client(
    "opencode",
    "opencode-ai@1.19.5",
    ["opencode", "run"],
    {
        "OPENCODE_DISABLE_MODELS_FETCH": "1",
        "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        "npm_config_offline": "true",  # It would install a package for plugins' authors.
    },
    [Call("task", {**_TASK, "subagent_type": "general"})],
    {
        ".config/opencode/opencode.json": {
            "autoupdate": False,
            "share": "disabled",
            "snapshot": False,
            "model": "scripted/scripted",
            "enabled_providers": ["scripted"],
            "provider": {
                "scripted": {
                    "npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": "MODEL_URL/v1"},
                    "models": {"scripted": {}},
                }
            },
        }
    },
)

CLIENTS = (CLAUDE_CODE, CODEX, GEMINI_CLI, QWEN_CODE, OPENCODE)
PACKAGES = " ".join(["node@22", *(client.package for client in CLIENTS)])


def installed():
    """Whether the pinned versions are in `FOLDER`."""
    marker = FOLDER / "installed"
    return marker.exists() and marker.read_text().strip() == PACKAGES
