"""`cardkeep doctor`: check each part for real, and say how to mend what fails."""

import argparse
import http.client
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import Event, Thread
from typing import Literal
from urllib.parse import urlsplit

from cardkeep import __version__
from cardkeep.cli.asking import Json, ask
from cardkeep.cli.output import fail, json_text
from cardkeep.clients.agents import Agent, connect_command, list_agents
from cardkeep.clients.old_plugins import find_old_plugins
from cardkeep.core.no_answer import NoAnswer
from cardkeep.core.register import VaultRegister
from cardkeep.core.sync_status import ASKING, PULL, PUSH, status_file
from cardkeep.core.travelling_guards import LOOSENING
from cardkeep.errors import CardkeepError, as_refusals
from cardkeep.server.ipc.connection import ANSWER_SECONDS, connect
from cardkeep.settings import SettingsFile
from cardkeep.sync.consent import require_consent
from cardkeep.sync.git.failures import Unconfirmed
from cardkeep.sync.git.remote import Remote
from cardkeep.sync.git.repository import Repository
from cardkeep.system.home import Home, folder_outside_app_data, own_command
from cardkeep.system.paths import working_directory
from cardkeep.vault.history_file import history_problem

_SECONDS = 10
_HTTP_SECONDS = 60  # The first request loads the SDK, which is slow while a scanner checks it.
_INDEX_SECONDS = 120
_RESTART = "Quit Cardkeep and start it again."
_SYNC_REQUESTS = {
    PULL: "a pull that would delete many notes",
    PUSH: "a file that sync holds back because it seems to contain a secret",
    LOOSENING: "a guard that another machine has lifted",
}


@dataclass(frozen=True)
class Check:
    """The outcome of one check, with advice in `mend` if something is wrong."""

    name: str
    state: Literal["ok", "note", "failed"]
    detail: str
    mend: str = ""


def configure(name: str, parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace, home: Home) -> int:
    checks = []
    for check in _checks(home, options.vault):
        checks.append(check)
        if not options.json:
            mend = check.mend and f"\n{'':<8}{check.mend}"
            print(f"{check.state:<8}{check.name}: {check.detail}{mend}", flush=True)
    failed = [check.name for check in checks if check.state == "failed"]
    if options.json:
        report = {"ok": not failed, "checks": list(map(asdict, checks))}
        print(json_text(report))
    return fail(f"these checks failed: {', '.join(failed)}.") if failed else 0


def _checks(home: Home, vault: str) -> Iterator[Check]:
    settings = SettingsFile(home.settings_file)
    chosen = settings.current.vault
    if settings.problem:
        yield Check("settings", "failed", str(settings.problem), f"Edit {home.settings_file}.")
    else:
        yield Check("settings", "ok", str(home.settings_file))
    is_usual = not os.environ.get("CARDKEEP_HOME")
    if sys.platform == "win32" and is_usual and home.data != folder_outside_app_data():
        detail = f"{home.data} is under AppData, of which Claude Desktop keeps a separate copy."
        mend = f"Quit Cardkeep and your agents, and move it to {folder_outside_app_data()}."
        yield Check("folder", "note", detail, mend)
    for store in sorted((home.data / "vaults").glob("*")):
        if problem := history_problem(store):
            yield Check("history", "failed", str(problem))
    yield (server := _server(home))
    if not settings.problem and server.state != "failed":
        yield from (found := list(_vault_and_index(home, vault, vault or chosen)))
        is_main = not vault or os.path.realpath(vault) == os.path.realpath(chosen)
        if settings.current.sync_enabled and chosen and is_main and found[0].state == "ok":
            yield _sync(home, chosen)
        if found[0].state == "ok":
            yield from _sync_requests(home, vault)
        if found[0].state == "ok" and settings.current.conversations:
            yield _conversations(home, vault)
    agents = list_agents(home, working_directory())
    yield from (_connection(a) for a in agents if a.installed or a.connected or a.problem)
    if any(agent.connected for agent in agents):
        yield _command()
    if any(agent.id == "dsh" and agent.connected for agent in agents):
        for clash in dict.fromkeys(plugin.clash for plugin in find_old_plugins() if plugin.clash):
            yield Check("dsh", "failed", "an old memory plugin is still on.", str(clash))


def _server(home: Home) -> Check:
    try:
        connection = connect(home, "look")
    except NoAnswer:
        detail = f"it runs, but does not answer within {ANSWER_SECONDS} seconds."
        return Check("server", "failed", detail, "Resume or end its process, and start it again.")
    if not connection:
        return Check("server", "ok", "not running; a connected agent starts it.")
    connection.close()
    if (version := connection.greeting.get("version")) != __version__:
        running = f"version {version}" if version else "an older version"
        return Check("server", "failed", f"{running} runs, but this is {__version__}.", _RESTART)
    try:
        endpoint = json.loads(home.endpoint_file.read_bytes())
        address = urlsplit(endpoint["url"])
        headers = {
            "Authorization": f"Bearer {endpoint['token']}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
        with closing(http.client.HTTPConnection("127.0.0.1", address.port, _HTTP_SECONDS)) as web:
            web.request("POST", address.path, ping, headers)
            status = web.getresponse().status
    except FileNotFoundError:
        mend = f"If it has not just started, see the log in {home.logs}."
        return Check("server", "note", "it runs, but does not serve HTTP yet.", mend)
    except (OSError, ValueError, KeyError, TypeError, http.client.HTTPException) as error:
        return Check("server", "failed", f"HTTP does not answer ({error}).", _RESTART)
    if status != http.client.OK:
        return Check("server", "failed", f"HTTP answers with status {status}.", _RESTART)
    return Check("server", "ok", f"answers at {endpoint['url']}")


def _vault_and_index(home: Home, named: str, vault: str) -> Iterator[Check]:
    stats = _ask_with_timeout(home, named, "counts", {})
    if stats.get("unanswered"):
        yield Check("owner", "failed", stats["error"], "Then run cardkeep doctor again.")
        return
    if stats.get("error", "").startswith("no_vault"):
        mend = (
            f"Choose a vault in Cardkeep's window, set vault in {home.settings_file}, or connect "
            "the vault's drive."
        )
        yield Check("vault", "failed", stats["error"], mend)
        return
    if any(name in stats.get("error", "") for name in ("vaults.json", "settings.toml")):
        yield Check("vault", "failed", stats["error"], "Mend the file that is named here.")
        return
    if vault and not os.access(vault, os.R_OK | os.W_OK | os.X_OK):
        mend = "Give your account the right to read and write that folder."
        yield Check("vault", "failed", f"{vault} cannot be both read and written.", mend)
    else:
        yield Check("vault", "ok", vault or "the one that the server was started with")
    found = (
        stats
        if "error" in stats
        else _ask_with_timeout(home, named, "search", {"query": "*", "limit": 1})
    )
    if "error" in found:
        mend = f"Quit Cardkeep and delete {home.cache}; it is rebuilt. The log is in {home.logs}."
        yield Check("index", "failed", found["error"], mend)
        return
    yield Check("index", "ok", f"{stats['data']['total']} cards, and search answers.")
    for warning in stats["data"]["warnings"]:
        yield Check("folders", "note", warning)
    for skipped in stats["data"]["skipped"]:
        yield Check("skipped", "note", skipped["reason"])
    if stats["data"]["unreadable"]:
        yield Check("notes", "note", "some cannot be read.", "cardkeep stats lists them.")
    context = _ask_with_timeout(home, named, "context", {"cwd": "", "message": ""})
    if "error" in context:
        yield Check("context", "failed", context["error"], f"See the log in {home.logs}.")
    # Sync has checks of its own.
    elif notices := [text for text in context["data"]["notices"] if not text.startswith("Sync ")]:
        yield Check("context", "note", notices[0], "cardkeep context lists every notice.")


def _sync(home: Home, vault: str) -> Check:
    """Judge sync by its last pass. Running one would send notes, which a check must not."""
    mend = "Mend that and run cardkeep sync, or turn sync_enabled off."
    root = Path(os.path.realpath(vault))
    store = next((store for store in VaultRegister(home).stores() if store.root == root), None)
    try:
        with as_refusals():
            repository = Repository.around(root, Event())
            remote = Remote.of(repository, repository.branch())
            if store:
                require_consent(store, remote)
    except CardkeepError as error:
        return Check("sync", "failed", str(error), "" if isinstance(error, Unconfirmed) else mend)
    if not (last := store and status_file(store.data).load()):
        return Check("sync", "note", "it is on, but has not run yet.", "Run: cardkeep sync")
    if last.state == ASKING:
        return Check("sync", "failed", str(last.error), "Then run cardkeep sync.")
    if last.error:
        detail = f"the pass of {last.last_pass} ended as {last.state}. {last.error}"
        return Check("sync", "failed", detail, mend)
    return Check("sync", "ok", f"the last pass was at {last.last_pass}.")


def _sync_requests(home: Home, vault: str) -> Iterator[Check]:
    """The requests of sync that wait, which a pass by hand may have left while sync is off."""
    requests = _ask_with_timeout(home, vault, "approvals", {}).get("data", [])
    for kind, subject in _SYNC_REQUESTS.items():
        if count := sum(request["kind"] == kind and not request["vault"] for request in requests):
            detail = f"waiting for your answer: {count} about {subject}."
            yield Check(kind, "note", detail, "Run: cardkeep approvals")


def _conversations(home: Home, vault: str) -> Check:
    reply = _ask_with_timeout(home, vault, "count-conversations", {})
    if "error" in reply:
        return Check("conversations", "failed", reply["error"])
    state: Literal["ok", "failed"] = "failed" if reply["data"]["problems"] else "ok"
    return Check("conversations", state, reply["text"].replace("\n", " "))


def _ask_with_timeout(home: Home, vault: str, operation: str, arguments: Json) -> Json:
    """Run an operation, and return an error reply if Cardkeep hangs."""
    reply: Future[Json] = Future()

    def work() -> None:
        try:
            with as_refusals():
                reply.set_result(ask(home, vault, operation, arguments))
        except CardkeepError as error:
            reply.set_result({"error": str(error), "unanswered": isinstance(error, NoAnswer)})

    Thread(target=work, daemon=True).start()
    with suppress(TimeoutError):
        return reply.result(_INDEX_SECONDS)
    return {"error": f"no answer in {_INDEX_SECONDS} seconds."}


def _connection(agent: Agent) -> Check:
    again = f"Run: {connect_command(agent.id, agent.vault)}"
    if agent.problem:
        # Whether Cardkeep is in there cannot be told, and the agent is broken either way.
        return Check(agent.id, "failed", str(agent.problem), again)
    if agent.outdated:
        return Check(agent.id, "failed", "its connection is outdated or incomplete.", again)
    if not agent.connected:
        return Check(agent.id, "note", "installed, but not connected.", again)
    if agent.waiting:
        return Check(agent.id, "note", "connected, but it waits for you.", str(agent.waiting))
    if agent.last_seen is None:
        return Check(agent.id, "note", "connected, but never seen.", f"Restart {agent.name}.")
    return Check(agent.id, "ok", "connected.")


def _command() -> Check:
    """Check that agents can start Cardkeep, which they do without this shell's variables."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "VIRTUAL_ENV"))}
    with suppress(OSError, subprocess.TimeoutExpired):
        command = [*own_command(), "--version"]
        done = subprocess.run(command, env=env, capture_output=True, timeout=_SECONDS)
        if __version__.encode() in done.stdout:
            return Check("command", "ok", sys.executable)
    mend = "Install Cardkeep properly, then connect each agent again."
    return Check("command", "failed", f"agents cannot start {' '.join(own_command())}.", mend)
