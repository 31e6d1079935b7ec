"""Vaults on disk, and Cardkeep in this process acting on them."""

import json
import shutil
import sqlite3
import time
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from cardkeep.api import Call, open_home
from cardkeep.api.operations import OPERATIONS
from cardkeep.core.access import unwatched
from cardkeep.server.actors import Actors
from cardkeep.server.calls import Caller
from cardkeep.system.home import Home
from cardkeep.vault import versions
from tests.support.git import repository
from tests.support.systems import read_patiently

SAMPLES = Path(__file__).parents[1] / "samples"
SHARED = Path(__file__).parents[3] / "shared"


def copy_vault(source, target):
    shutil.copytree(source, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder in (target, *filter(Path.is_dir, target.rglob("*"))):
        folder.chmod(0o755)
    return target


def outside_sample(name):
    path = SHARED / "samples" / name
    if not path.exists():
        pytest.skip(f"needs the outside data set {name} in ../shared/samples")
    return path


def snapshot(vault):
    """Every file's bytes, and every folder."""
    return {
        path.relative_to(vault).as_posix(): path.read_bytes() if path.is_file() else None
        for path in vault.rglob("*")
    }


def stored_versions(file):
    """Every version that a history file holds, whether or not a change names it."""
    with closing(sqlite3.connect(file)) as db:
        if db.execute("PRAGMA user_version").fetchone() == (1,):
            return [zlib.decompress(data) for (data,) in db.execute("SELECT data FROM contents")]
        return [versions.read(db, key) for (key,) in db.execute("SELECT key FROM versions")]


def private_files_with(home, word):
    """The names of Cardkeep's own files that hold a word, plainly or compressed."""
    found = []
    for file in filter(Path.is_file, home.data.rglob("*")):
        pieces = [file.read_bytes()]
        if file.suffix == ".draft":
            pieces.append(zlib.decompress(pieces[0]))
        if file.name == "history.db":
            pieces += stored_versions(file)
        if any(word.encode() in piece for piece in pieces):
            found.append(file.name)
    return found


def backdate(keeper, days):
    """Move every change so far into the past."""
    file = keeper.open_vault.data / "history.db"
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("UPDATE changes SET time = time - ?", (days * 86400,))


def eventually(check, seconds=20):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


def write_settings(home, **settings):
    home.create()
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in settings.items()
    )
    home.settings_file.write_text("".join(lines), encoding="utf-8")


class Refused(Exception):
    """A tool error; its text starts with the code."""


class Tools:
    """`agent.save(...)` calls memory_save and gives its structured result, or raises `Refused`."""

    text = ""
    """What the model saw of the last call."""

    def result(self, name, arguments):
        raise NotImplementedError

    def __getattr__(self, name):
        def call(**arguments):
            result = self.result(f"memory_{name}", arguments)
            self.text = result["content"][0]["text"]
            if result.get("isError"):
                raise Refused(self.text)
            return json.loads(json.dumps(result["structuredContent"]))

        return call

    def found(self, query, **more):
        return [hit["path"] for hit in self.search(query=query, **more)["results"]]


class Agent(Tools):
    def __init__(self, manager, name, key, vault, cwd=""):
        self.caller = Caller(manager, Actors(), lambda: str(vault), key, str(cwd))
        self.caller.name = name
        self.actor = self.caller.actor({})

    def result(self, name, arguments):
        return self.caller.call_tool(self.actor, name, arguments)


class Keeper:
    """A running Cardkeep without its servers. It opens the vault at the first call."""

    def __init__(self, folder):
        self.vault = folder / "vault"
        self.vault.mkdir()
        self.home = Home(folder / "home")
        write_settings(self.home, vault=str(self.vault), port=0)
        self.manager = open_home(self.home)
        self._agents = 0

    @property
    def open_vault(self):
        return self.manager.open()

    def use(self, sample):
        copy_vault(SAMPLES / sample, self.vault)
        self.rescan()

    def agent(self, name="tester", *, anonymous=False, vault="", project="", cwd=""):
        self._agents += 1
        key = "" if anonymous else f"pipe {self._agents}"
        return Agent(self.manager, name, key, vault, self.checkout(project) if project else cwd)

    def checkout(self, name, remote=""):
        """A git repository in a folder of that name, beside the vault."""
        folder = self.vault.parent / "code" / name
        return folder if folder.exists() and not remote else repository(folder, remote)

    def person(self, request, progress=unwatched):
        (operation,) = (each for each in OPERATIONS.values() if each.request is type(request))
        return operation.run(Call(self.manager, progress=progress), request)

    def set(self, **settings):
        self.manager.settings_file.update(**settings)

    def write(self, path, text):
        """A hand edit, without the wait for the watcher."""
        file = self.vault / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        self.open_vault.indexer.mark_dirty([path])
        return file

    def text(self, path):
        return read_patiently(self.vault / path).decode()

    def rescan(self):
        self.open_vault.indexer.mark_dirty([""])

    def restart(self):
        self.manager.close()
        self.manager = open_home(self.home)
