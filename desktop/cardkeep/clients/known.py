"""The agents that Cardkeep can set up, and what each needs in its configuration."""

import base64
import json
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cardkeep.clients import places
from cardkeep.clients.dsh import PATCH_FILE, PatchRow
from cardkeep.clients.entries import NAME, Former, JsonServer, JsonSetting, OwnFile, TomlServer
from cardkeep.clients.files import ClientEntry
from cardkeep.clients.hooks import JsonHooks
from cardkeep.clients.launch import Launch, program_and_arguments, shell_line
from cardkeep.clients.places import app_config_folder, existing
from cardkeep.clients.plugins import Plugin
from cardkeep.clients.trust import codex_waits, gemini_waits, hooks_off
from cardkeep.core.hosts import HOSTS
from cardkeep.errors import Message
from cardkeep.system.agent_folders import (
    claude_code_folder,
    codex_home,
    dsh_home,
    folder_from_env,
    gemini_folder,
)

_HOOK_SECONDS = 10
_EVENTS = ("SessionStart", "UserPromptSubmit", "SubagentStart")
_READING_AND_SAVING = ("search", "read", "stats", "health", "save", "update", "link", "write")

# Gemini CLI warns at every start about a rule that names a tool which this vault does not offer.
_GEMINI_POLICY = f"""\
[[rule]]
mcpName = "{NAME}"
toolName = "*"
decision = "allow"
priority = 1
modes = ["default", "autoEdit"]

[[rule]]
mcpName = "{NAME}"
toolName = "memory_forget"
decision = "ask_user"
priority = 2
modes = ["default", "autoEdit"]
"""

# What the server needs to find its folders, show its window, sync, and download the model.
_VARIABLES = [
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"),
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"),
    *("XDG_CURRENT_DESKTOP", "QT_IM_MODULE", "XMODIFIERS", "LANGUAGE", "LC_MESSAGES"),
    *("SSH_AUTH_SOCK", "HF_ENDPOINT", "SSL_CERT_FILE"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("http_proxy", "https_proxy", "all_proxy", "no_proxy"),
]

_GIVES_CONTEXT = Message.of("The agent gets your user file, the briefing and reminders.")
_MAY_READ_AND_SAVE = Message.of("It may read and save memories without asking you each time.")


@dataclass(frozen=True)
class KnownAgent:
    """An agent that Cardkeep can set up: how to recognise it, and which entries it needs."""

    id: str
    program: str
    folder: Path
    """Exists once the agent has been run."""
    entries: tuple[ClientEntry, ...] = ()
    """The server's comes first."""
    extras: tuple[JsonSetting, ...] = ()
    """Settings that connecting adds, and that the person may take out again."""
    plugin: Plugin | None = None
    link: str = ""
    """For an agent that has no file, the address that opens it and offers the server."""
    effects: tuple[Message, ...] = ()
    """What connecting changes, beyond giving it the tools."""
    waits: Callable[[str], Message | None] | None = None
    """Given a working directory or "", tells what the person still has to allow in the agent."""
    memory_switch: JsonSetting | None = None
    """The setting that turns its own memory off."""
    memories: Path | None = None
    """The folder from which `cardkeep import` reads its own memory."""

    @property
    def name(self) -> str:
        return HOSTS[self.id].name

    @property
    def installed(self) -> bool:
        return os.path.isdir(self.folder) or shutil.which(self.program) is not None


def known_agents(launch: Launch) -> list[KnownAgent]:
    home, apps, server = Path.home(), app_config_folder(), launch.server
    desktop, zed, clines = (
        places.claude_desktop_folder(),
        places.zed_folder(),
        places.cline_folders(),
    )
    windsurf, studio = home / ".codeium" / "windsurf", home / ".lmstudio"
    traes = existing([apps / "Trae", apps / "Trae CN"])

    def plain(
        id_: str, program: str, folders: list[Path], file: str, entry: dict[str, Any] = server
    ) -> KnownAgent:
        entries = tuple(JsonServer(folder / file, entry) for folder in folders)
        return KnownAgent(id_, program, folders[0], entries)

    in_zed = JsonServer(zed / "settings.json", server, table="context_servers")
    return [
        _dsh(launch),
        _claude_code(launch),
        plain("claude-desktop", "claude-desktop", [desktop], "claude_desktop_config.json"),
        _cursor(launch),
        _codex(launch),
        _vscode(launch),
        _gemini_cli(launch),
        _qwen_code(launch),
        _opencode(launch),
        plain("cline", "cline", clines, "settings/cline_mcp_settings.json"),
        plain("windsurf", "windsurf", [windsurf], "mcp_config.json"),
        KnownAgent("zed", "zeditor", zed, (in_zed,)),  # `zed` is also ZFS's daemon.
        plain("lm-studio", "lms", [studio], "mcp.json"),
        plain("trae", "trae", traes, "User/mcp.json", launch.server_without_spaces),
        KnownAgent("cherry-studio", "cherry-studio", apps / "CherryStudio", link=_cherry(server)),
    ]


def _shell_hook(launch: Launch, client: str, **more: Any) -> dict[str, Any]:
    line = shell_line(launch.hook(client))
    return {"type": "command", "command": line, "timeout": _HOOK_SECONDS, **more}


def _allowed(file: Path) -> JsonSetting:
    """The tools that read and save, in an agent's list of those that it runs without asking."""
    return JsonSetting(
        file,
        ("permissions", "allow"),
        [f"mcp__{NAME}__memory_{tool}" for tool in _READING_AND_SAVING],
    )


def _dsh(launch: Launch) -> KnownAgent:
    folder = dsh_home()
    bridge = Plugin("dsh-bridge", folder / "cardkeep-bridge" / "launch.json", launch.server)
    row = PatchRow(folder / PATCH_FILE, bridge.folder / "index.mjs")
    return KnownAgent("dsh", "dsh", folder, (row,), plugin=bridge, effects=(_GIVES_CONTEXT,))


def _claude_code(launch: Launch) -> KnownAgent:
    folder = claude_code_folder()
    settings, older = folder / "settings.json", folder / ".config.json"
    usual = folder_from_env("CLAUDE_CONFIG_DIR", "") / ".claude.json"
    hook = _shell_hook(launch, "claude-code") | program_and_arguments(launch.hook("claude-code"))

    def server(path: Path) -> JsonServer:
        return JsonServer(path, {"type": "stdio", **launch.server}, {"alwaysLoad": True})

    servers = (server(older), Former(server(usual))) if os.path.exists(older) else (server(usual),)
    return KnownAgent(
        "claude-code",
        "claude",
        folder,
        (*servers, JsonHooks(settings, _EVENTS, hook)),
        extras=(_allowed(settings),),
        effects=(_GIVES_CONTEXT, _MAY_READ_AND_SAVE),
        waits=lambda cwd: hooks_off(settings, "disableAllHooks", when=True),
        memory_switch=JsonSetting(settings, ("autoMemoryEnabled",), False, replaces=True),
        memories=folder / "projects",
    )


def _cursor(launch: Launch) -> KnownAgent:
    folder = Path.home() / ".cursor"
    events = ("sessionStart", "beforeSubmitPrompt", "subagentStart", "preCompact")
    hooks = JsonHooks(folder / "hooks.json", events, _shell_hook(launch, "cursor"), grouped=False)
    return KnownAgent(
        "cursor",
        "cursor",
        folder,
        (JsonServer(folder / "mcp.json", launch.server), hooks),
        extras=(JsonSetting(hooks.path, ("version",), 1),),
        effects=(_GIVES_CONTEXT,),
    )


def _codex(launch: Launch) -> KnownAgent:
    folder = codex_home()
    defaults = {
        "env_vars": _VARIABLES,
        "omit_tools_from": ["deferred"],
        "default_tools_approval_mode": "approve",
        "tools": {"memory_forget": {"approval_mode": "prompt"}},
        "startup_timeout_sec": 30,
        "tool_timeout_sec": 180,  # A call may wait for the first index, or for the person.
    }
    server = TomlServer(folder / "config.toml", launch.server, defaults)
    hook = _shell_hook(launch, "codex", additionalContextLimit=8000)
    hooks = JsonHooks(folder / "hooks.json", _EVENTS, hook)
    return KnownAgent(
        "codex",
        "codex",
        folder,
        (server, hooks),
        effects=(_GIVES_CONTEXT, _MAY_READ_AND_SAVE),
        waits=lambda cwd: codex_waits(hooks, server.path),
    )


def _vscode(launch: Launch) -> KnownAgent:
    folder = app_config_folder() / "Code"
    typed = {"type": "stdio", **launch.server}
    file = folder_from_env("COPILOT_HOME", ".copilot") / "hooks" / f"{NAME}.json"
    entries = (
        JsonServer(folder / "User" / "mcp.json", typed, table="servers"),
        JsonHooks(file, (*_EVENTS, "PreCompact"), _shell_hook(launch, "vscode"), grouped=False),
    )
    return KnownAgent("vscode", "code", folder, entries, effects=(_GIVES_CONTEXT,))


def _gemini_cli(launch: Launch) -> KnownAgent:
    folder = gemini_folder()
    file, events = folder / "settings.json", ("SessionStart", "BeforeAgent", "PreCompress")
    hook = _shell_hook(launch, "gemini-cli", name=NAME, timeout=_HOOK_SECONDS * 1000)
    return KnownAgent(
        "gemini-cli",
        "gemini",
        folder,
        (
            JsonServer(file, launch.server),
            JsonHooks(file, events, hook),
            JsonHooks(file, ("BeforeTool",), hook, matcher="invoke_agent"),
            OwnFile(folder / "policies" / f"{NAME}.toml", _GEMINI_POLICY),
        ),
        effects=(_GIVES_CONTEXT, _MAY_READ_AND_SAVE),
        waits=lambda cwd: (
            gemini_waits(folder, cwd) or hooks_off(file, "hooksConfig", "enabled", when=False)
        ),
    )


def _qwen_code(launch: Launch) -> KnownAgent:
    folder = folder_from_env("QWEN_HOME", ".qwen")
    file, shell = folder / "settings.json", "powershell" if os.name == "nt" else "bash"
    entries = (
        JsonServer(file, launch.server, {"alwaysLoadTools": True}),
        JsonHooks(file, _EVENTS, _shell_hook(launch, "qwen-code", name=NAME, shell=shell)),
    )
    return KnownAgent(
        "qwen-code",
        "qwen",
        folder,
        entries,
        extras=(_allowed(file),),
        effects=(_GIVES_CONTEXT, _MAY_READ_AND_SAVE),
        waits=lambda cwd: hooks_off(file, "disableAllHooks", when=True),
    )


def _opencode(launch: Launch) -> KnownAgent:
    folder, usual = places.xdg_config_folder() / "opencode", launch.server
    entry = {"type": "local", "command": [usual["command"], *usual["args"]]}
    entry |= {"environment": usual["env"]} if "env" in usual else {}
    # OpenCode merges the two files.
    server, *others = (
        JsonServer(file, entry, table="mcp", variables="environment")
        for file in existing([folder / "opencode.json", folder / "opencode.jsonc"])
    )
    hook = program_and_arguments(launch.hook("opencode"))
    return KnownAgent(
        "opencode",
        "opencode",
        folder,
        (server, *map(Former, others)),
        plugin=Plugin("opencode-plugin", folder / "plugins" / f"{NAME}.json", hook),
        effects=(_GIVES_CONTEXT,),
    )


def _cherry(server: dict[str, Any]) -> str:
    encoded = base64.b64encode(json.dumps({"mcpServers": {NAME: server}}).encode())
    return f"cherrystudio://mcp/install?servers={quote(encoded, safe='')}"
