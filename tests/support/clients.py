"""Run real agents against the scripted model. `sh packaging/clients.sh` installs them."""

import json
import os
import signal
import subprocess
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile

from tests.support.model import RefusingProxy, Request, ScriptedModel
from tests.support.protocols import Json, Reply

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
)
CODEX = Client(
    "codex",
    "@openai/codex@0.177.4",
    ["codex", "exec", "--skip-git-repo-check"],
    {},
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
    {
        ".qwen/settings.json": {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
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
    {
        ".config/opencode/opencode.json": {
            "autoupdate": False,
            "share": "disabled",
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


def repository(folder):
    """Make `folder` a git repository, which is a project to Cardkeep."""
    subprocess.run(["git", "init", "--quiet", folder], check=True)
    return folder


class Agents:
    """The agents of one account, whose home folder is `home`, and the model that they share."""

    def __init__(self, installation, home):
        self.installation, self.home = installation, home
        self._temporary = home / "tmp"
        self._temporary.mkdir()
        self._scripts: dict[str, deque] = {}
        self._requests: dict[str, list[Request]] = {}
        self.model, self.proxy = ScriptedModel(self._answer), RefusingProxy()

    def close(self):
        self.model.close()
        self.proxy.close()

    def configure(self, client):
        """Write the settings that point a client at the scripted model."""
        for name, content in client.files.items():
            text = content if isinstance(content, str) else json.dumps(content)
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(text.replace("MODEL_URL", self.model.url))

    def connect(self, client):
        self.configure(client)
        return self.installation.json("connect", client.name)

    def talk(self, client, cwd, scripts):
        """Hold one conversation, and return the requests that each script answered.

        `scripts` maps a message to the model's replies. The first is the user's message, and the
        others are sub-agents' tasks. A reply may be a function of the request.
        """
        self._scripts = {message: deque(replies) for message, replies in scripts.items()}
        self._requests = {message: [] for message in scripts}
        self.output = self._run(client, cwd, next(iter(scripts)))
        return list(self._requests.values())

    def _answer(self, request):
        # A request without tools is a chore of the client's, such as finding a title.
        for message in reversed(self._scripts) if request.tools else ():
            if message in request.text("user"):
                self._requests[message].append(request)
                if script := self._scripts[message]:
                    reply = script.popleft()
                    return reply(request) if callable(reply) else reply
                break
        return Reply("Done.")

    def _environment(self, client):
        proxies = dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), self.proxy.url)
        proxies["NO_PROXY"] = "127.0.0.1"
        return {
            **{name: os.environ[name] for name in ("PYTHONPATH", "LANG") if name in os.environ},
            "HOME": str(self.home),
            "PATH": f"{FOLDER}/node_modules/.bin:{os.defpath}",
            **proxies,
            **{name.lower(): value for name, value in proxies.items()},
            "NODE_USE_ENV_PROXY": "1",
            "TMPDIR": str(self._temporary),
            **{name: v.replace("MODEL_URL", self.model.url) for name, v in client.env.items()},
        }

    def _run(self, client, cwd, message):
        # A file, because a pipe would stay open for as long as any child of the client lives.
        with TemporaryFile("w+", errors="replace") as log:
            process = subprocess.Popen(
                [*client.command, message],
                cwd=cwd,
                env=self._environment(client),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            with process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(200)
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            log.seek(0)
            output = log.read()
        assert process.returncode == 0, output
        return output
