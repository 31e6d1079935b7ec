"""Downloading a model from the Hugging Face Hub. Nothing else in search uses the network."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from cardkeep.errors import Invalid, IoFailure, NotFound
from cardkeep.semantic.model_files import needed_files
from cardkeep.system.home import private_folder

log = logging.getLogger(__name__)

DEFAULT_MODEL_BYTES = 125_000_000
"""About what the default model takes to download, for an offer that asks no hub."""

_EXTRA = (
    "huggingface_hub",
    "numpy",
    "onnx",
    "onnxruntime",
    "regex",
    "simsimd",
    "socksio",
    "tokenizers",
)
_NAME = re.compile(r"(?:https://huggingface\.co/)?(\w[\w.-]*/\w[\w.-]*)/?", re.ASCII)
_MIRROR = re.compile(r"(https?://)?([^\s/@?#]+(?:/[^\s/?#]+)*)/*", re.IGNORECASE)
# This file marks a finished download, and holds the revision of the model's repository.
_COMPLETE = "complete"
_TIMEOUT_SECONDS = 30
_PARTIAL_CONTENT = 206


@dataclass(frozen=True)
class _RemoteFile:
    path: str
    url: str
    size: int
    etag: str


def require_extra() -> None:
    if not all(map(find_spec, _EXTRA)):
        raise Invalid(
            "Search by meaning is not installed. In Cardkeep's folder, run "
            '.venv/bin/pip install -e ".[semantic]", and restart Cardkeep.'
        )


class ModelSource:
    """The model that the setting `semantic_model` names, and the folder that holds it or will."""

    def __init__(self, setting: str, cache: Path, mirror: str = "") -> None:
        text = setting.strip().strip('"')
        self._mirror = mirror.strip()
        self._name = ""
        self.folder = Path(os.path.expanduser(text))
        if self.folder.is_absolute():
            if not os.path.isdir(self.folder):
                raise NotFound("There is no model folder {path}.", path=text)
        elif name := _NAME.fullmatch(text):
            self._name = name[1]
            self.folder = cache / "models" / self._name.replace("/", "--")
        else:
            raise Invalid(
                "semantic_model is {value}. Give a name such as owner/model, or a folder's "
                "absolute path.",
                value=repr(setting),
            )

    @property
    def is_here(self) -> bool:
        return not self._name or (self.folder / _COMPLETE).exists()

    def distrust(self) -> None:
        """Have the next download check a model that would not load, and mend it."""
        if self._name:
            (self.folder / _COMPLETE).unlink(missing_ok=True)

    def download_size(self) -> int:
        """The bytes to download; 0 for a model that is here. It only asks the Hub."""
        require_extra()
        if self.is_here:
            return 0
        with self._reporting():
            return sum(file.size for file in self._remote_files()[1])

    def download(self, report: Callable[[int, int], None]) -> None:
        """Download the model's files. What has arrived is kept for the next try.

        `report` gets the bytes done and the total, and stops the download by raising.
        """
        with self._reporting():
            revision, files = self._remote_files()
            done, total = 0, sum(file.size for file in files)
            for file in files:
                for size in self._fetch(file):
                    report(done + size, total)
                done += file.size
            (self.folder / _COMPLETE).write_text(f"{revision}\n", "utf-8")
        log.info("Downloaded the model %s at revision %s.", self._name, revision)

    def _remote_files(self) -> tuple[str, list[_RemoteFile]]:
        """The repository's present revision, and its files at that revision."""
        import huggingface_hub as hub

        _name_socks_version()
        api = hub.HfApi(_endpoint(self._mirror), token=False)
        info = api.model_info(self._name, timeout=_TIMEOUT_SECONDS)
        files = []
        for path in needed_files(self._name, {file.rfilename for file in info.siblings or ()}):
            url = hub.hf_hub_url(self._name, path, revision=info.sha, endpoint=api.endpoint)
            found = api.get_hf_file_metadata(url=url, timeout=_TIMEOUT_SECONDS)
            files.append(_RemoteFile(path, url, found.size or 0, found.etag or ""))
        return info.sha or "", files

    def _fetch(self, file: _RemoteFile) -> Iterator[int]:
        """Download one file, yielding how many of its bytes are here so far.

        The Hub's own downloader cannot be stopped promptly, nor go on where it stopped.
        """
        from huggingface_hub import get_session

        target = self.folder / file.path
        if target.exists() and _is_intact(target, file):
            return
        mark = hashlib.sha256(file.etag.encode()).hexdigest()[:12]
        draft = private_folder(target.parent) / f"{target.name}.{mark}.part"
        with draft.open("ab") as out:
            yield out.tell()
            if out.tell() < file.size:
                headers = {"Range": f"bytes={out.tell()}-", "Accept-Encoding": "identity"}
                with get_session().stream(
                    "GET", file.url, headers=headers, timeout=_TIMEOUT_SECONDS
                ) as response:
                    response.raise_for_status()
                    if response.status_code != _PARTIAL_CONTENT:
                        out.seek(out.truncate(0))
                    for chunk in response.iter_bytes():
                        out.write(chunk)
                        yield out.tell()
        if not _is_intact(draft, file):
            draft.unlink()
            raise IoFailure(
                "{file} of {model} was damaged on its way.", file=file.path, model=self._name
            )
        draft.replace(target)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        import httpx2
        import socksio
        from huggingface_hub.errors import HfHubHTTPError

        try:
            yield
        except (
            httpx2.HTTPError,
            httpx2.InvalidURL,
            socksio.SOCKSError,
            OSError,
            ValueError,
        ) as error:
            if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
                raise NotFound("The hub offers no model {model}.", model=self._name) from error
            raise IoFailure(
                "The model {model} could not be downloaded: {reason}",
                model=self._name,
                reason=first_line(error),
            ) from error


def _endpoint(mirror: str) -> str | None:
    """A mirror's address as the hub's client takes it. None leaves the choice to the client."""
    if not mirror:
        return None
    if not (address := _MIRROR.fullmatch(mirror)):
        raise Invalid(
            "model_mirror must be an address such as https://example.org, without a password."
        )
    return (address[1] or "https://") + address[2]


def _name_socks_version() -> None:
    """Read `socks://`, which GNOME and some proxy programs set and httpx refuses, as version 5."""
    for name, value in os.environ.items():
        if name.lower().endswith("_proxy") and value.startswith("socks://"):
            os.environ[name] = value.replace("socks", "socks5h", 1)


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def _is_intact(path: Path, file: _RemoteFile) -> bool:
    """Whether a file has the size and hash that the Hub gives for it.

    The Hub tags a large file with its SHA-256, and a small one with its git object name.
    """
    if path.stat().st_size != file.size:
        return False
    header = f"blob {file.size}\0".encode()
    digests = {64: hashlib.sha256(), 40: hashlib.sha1(header, usedforsecurity=False)}
    if not (digest := digests.get(len(file.etag))):
        return True
    with path.open("rb") as data:
        return hashlib.file_digest(data, lambda: digest).hexdigest() == file.etag
