"""Every setting, declared once, and the file that holds them."""

import difflib
import logging
import os
import posixpath
import threading
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta

from cardkeep.errors import CardkeepError, Invalid, IoFailure
from cardkeep.notes.names import fold, has_md
from cardkeep.notes.text import decode
from cardkeep.system.home import write_whole
from cardkeep.system.paths import inside, typed_path
from cardkeep.system.signals import Signal

log = logging.getLogger(__name__)

TranscriptClient = Literal["claude-code", "codex", "dsh", "gemini-cli", "opencode"]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The values of all settings. An empty path means the default that the manual gives."""

    vault: str = ""
    layout: Literal["auto", "cards", "indexed"] = "auto"
    user_file: str = ""
    memory_folder: str = ""
    soft_limit: Annotated[int, Meta(ge=50)] = 1000
    hard_limit: Annotated[int, Meta(ge=100)] = 4000
    search_limit: Annotated[int, Meta(ge=1, le=200)] = 10
    search_budget: Annotated[int, Meta(ge=200)] = 2000
    max_excerpt: Annotated[int, Meta(ge=1)] = 150
    semantic_search: bool = False
    semantic_model: str = "ibm-granite/granite-embedding-97m-multilingual-r2"
    model_mirror: str = ""
    sensitive_scan: bool = True
    approve_forget: bool = True
    approve_rewrites: bool = True
    writes_paused: bool = False
    import_images: Literal["ask", "always", "never"] = "ask"
    hidden_folders: tuple[str, ...] = ()
    read_only_folders: tuple[str, ...] = ()
    credential_folders: tuple[str, ...] = ()
    memory_directory: str = ""
    project_sources: bool = True
    reminders: bool = True
    recall_own_notes: bool = False
    reviewed_only: bool = False
    briefing_bytes: Annotated[int, Meta(ge=0, le=1_048_576)] = 3072
    proactive: bool = True
    trusted_projects: tuple[str, ...] = ()
    max_context_bytes: Annotated[int, Meta(ge=1024, le=16_777_216)] = 32768
    prompt_order: int = 9600
    conversations: tuple[TranscriptClient, ...] = ()
    excluded_projects: tuple[str, ...] = ()
    conversation_days: Annotated[int, Meta(ge=1, le=100_000)] = 365
    sync_enabled: bool = False
    sync_credentials: Literal["ask", "yes", "no"] = "ask"
    sync_interval_seconds: Annotated[int, Meta(ge=1)] = 300
    port: Annotated[int, Meta(ge=0, le=65535)] = 47615
    history_days: Annotated[int, Meta(ge=0)] = 90
    language: Literal["system", "en", "zh_CN"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    start_at_login: bool = False


_HOLD_NO_CARDS = ("_trashed", "_assets", "node_modules")
_TYPES = {field.name: field.type for field in msgspec.structs.fields(Settings)}


def parse_settings(values: Mapping[str, Any]) -> Settings:
    """Settings from values as a person types them. Raises `Invalid`, naming the key."""
    typed = {}
    for key, value in values.items():
        if key in _TYPES:
            typed[key] = _typed(key, value)
        else:
            _unknown(key, value)
    for key in typed.keys() & {"vault", "memory_directory"}:
        typed[key] = _absolute(key, typed[key])
    for key in typed.keys() & {"hidden_folders", "read_only_folders", "credential_folders"}:
        typed[key] = tuple(
            _in_vault(key, folder, typed.get("vault", ""))
            for folder in typed[key]
            if folder.strip()
        )
    if typed.get("memory_folder", "").strip():
        typed["memory_folder"] = _memory_folder(typed["memory_folder"], typed.get("vault", ""))
    else:
        typed.pop("memory_folder", None)
    typed["user_file"] = _path("user_file", typed.get("user_file", ""))
    projects = (_absolute("trusted_projects", path) for path in typed.get("trusted_projects", ()))
    typed["trusted_projects"] = tuple(filter(None, projects))
    return Settings(**typed)


def _typed(key: str, value: Any) -> Any:
    kind = _TYPES[key]
    if isinstance(value, str) and get_origin(kind) is tuple:
        if "," in value or "，" in value:
            raise Invalid('settings.toml: write {key} as a list, such as ["A", "B"].', key=key)
        value = [value]
    elif isinstance(value, str) and get_origin(kind) is Literal:
        value = value.strip().lower()
        if key == "language" and value != "system":
            value = {"zh": "zh_CN", "en": "en"}.get(value.replace("-", "_").split("_")[0], value)
    if key == "conversations" and isinstance(value, list | tuple):
        value = ["-".join(str(client).lower().replace("_", " ").split()) for client in value]
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        reason = str(error)
        if get_origin(kind) is Literal:
            reason = " | ".join(kind.__args__)
        elif key == "conversations":
            reason = f"a list of: {', '.join(get_args(TranscriptClient))}"
        raise Invalid(
            "settings.toml: {key} has a bad value ({reason}).", key=key, reason=reason
        ) from None


def _unknown(key: str, value: Any) -> None:
    """Refuse an unknown key that looks like a typo, and warn of any other.

    Ignoring a misspelt `hidden_folders` would expose the folders that it names.
    """
    if isinstance(value, dict):
        raise Invalid("settings.toml: remove the heading [{key}]; settings are flat.", key=key)
    guard = ["hidden_folders"] if isinstance(value, list) else []
    if meant := difflib.get_close_matches(key.lower(), _TYPES, 1, 0.7) or guard:
        raise Invalid(
            "settings.toml: {key} is no setting. Did you mean {meant}?", key=key, meant=meant[0]
        )
    log.warning("settings.toml: %s is no setting, and is ignored.", key)


def _path(key: str, text: str) -> str:
    if min(text, default=" ") < " ":  # TOML reads the \n of "Work\notes" as a line end.
        raise Invalid("settings.toml: write {key} in single quotes, for its backslashes.", key=key)
    return typed_path(text)


def _absolute(key: str, text: str) -> str:
    path = _path(key, text)
    if path and not os.path.isabs(path):
        raise Invalid("settings.toml: {key} must be an absolute path.", key=key)
    return path


def _in_vault(key: str, text: str, vault: str) -> str:
    path = _path(key, text).replace("\\", "/")
    if os.path.isabs(path):
        real = Path(os.path.realpath(path))
        if vault and (relative := inside(real, vault)):
            path = relative
        elif os.path.splitdrive(path)[0] or (
            len(real.parts) > 1 and os.path.exists(Path(*real.parts[:2]))
        ):
            path = ".."  # A place on this computer, rather than "/Private" for "Private".
    folder = posixpath.normpath(path.removesuffix("/**").removesuffix("/*").strip("/"))
    whole_vault = folder == "." and key in ("hidden_folders", "credential_folders")
    no_folder = folder.split("/")[0] == ".." or "*" in folder or has_md(folder)
    if whole_vault or no_folder:
        raise Invalid(
            "settings.toml: {key} names {folder}, which is no folder as seen from the vault.",
            key=key,
            folder=repr(text),
        )
    return folder


def _memory_folder(text: str, vault: str) -> str:
    folder = _in_vault("memory_folder", text, vault)
    parts = fold(folder).split("/")
    if folder != "." and any(part[0] == "." or part in _HOLD_NO_CARDS for part in parts):
        raise Invalid("settings.toml: memory_folder cannot be {folder}.", folder=repr(text))
    return "" if folder == "." else folder


class SettingsFile:
    """settings.toml, read again whenever it has changed.

    While the file is bad, `problem` says why and `current` keeps the last good settings.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.changed: Signal[Settings] = Signal()
        self.problem: CardkeepError | None = None
        self._good: Settings | None = None
        self._stamp: object = object()
        self._lock = threading.RLock()

    @property
    def current(self) -> Settings:
        self.reload()
        return self._good or Settings()

    def require(self) -> Settings:
        """Return the settings, or raise if the file has never been readable.

        Falling back on the defaults would unhide the hidden folders.
        """
        current = self.current
        if self._good is None and self.problem:
            raise type(self.problem).saying(self.problem.message)
        return current

    def reload(self) -> None:
        with self._lock:
            try:
                status = os.stat(self.path)
                stamp: object = (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
            except OSError:
                stamp = None
            if stamp == self._stamp:
                return
            self._stamp = stamp
            try:
                text = self._text()
                # An editor that saves in place leaves the file empty or absent for a moment.
                if text or self._good is None:
                    self._good = parse_settings(_load(text))
                self.problem = None
            except CardkeepError as error:
                if isinstance(error, IoFailure):  # A lock ends without a change of the stamp.
                    self._stamp = object()
                    if self.problem and self.problem.message == error.message:
                        return
                self.problem = error
                if self._good:
                    log.warning("%s The earlier settings stay in force.", error)
            settings = self._good or Settings()
        self.changed.emit(settings)

    def update(self, **changes: Any) -> Settings:
        """Set some keys. Comments and every other line of the file stay."""
        import tomlkit  # Slow to import, and only the window writes settings.

        with self._lock:
            text = self._text()
            values = _load(text)
            new = parse_settings(values | changes)
            # The person agreed to sync one vault, having seen what it would send.
            if new.sync_enabled and not _same_folder(new.vault, values.get("vault", "")):
                changes = {"sync_enabled": False} | changes
            document = tomlkit.parse(text)
            for key, value in changes.items():
                document[key] = list(value) if isinstance(value, tuple) else value
            try:
                write_whole(self.path, tomlkit.dumps(document).encode())
            except OSError as error:
                raise IoFailure.because(error, str(self.path)) from error
            self._stamp = object()
        return self.current

    def _text(self) -> str:
        try:
            return decode(self.path.read_bytes())
        except FileNotFoundError:
            return ""
        except UnicodeDecodeError:
            raise Invalid("settings.toml is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise IoFailure.because(error, str(self.path)) from error


def _same_folder(vault: str, written: Any) -> bool:
    with suppress(Invalid):
        before = parse_settings({"vault": written}).vault
        return os.path.realpath(before) == os.path.realpath(vault) if before else not vault
    return False


def _load(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Invalid(
            "settings.toml: {reason}. Text needs straight quotes, and single ones if it holds a "
            "backslash.",
            reason=str(error),
        ) from None
