"""Downloading, from a small hub on this machine that serves the real model's files."""

import hashlib
import json
import os
import select
import socket
import socketserver
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cardkeep.errors import Invalid, IoFailure, NotFound
from cardkeep.semantic.download import ModelSource
from cardkeep.semantic.service import SemanticSearch
from tests.support.vaults import eventually

NAME, COMMIT, NETWORK = "tests/small", "c" * 40, "onnx/model_quantized.onnx"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        if path == f"/api/models/{NAME}":
            names = [{"rfilename": name} for name in (*hub.files, "onnx/model.onnx", "README.md")]
            data = json.dumps({"id": NAME, "sha": COMMIT, "siblings": names}).encode()
        elif not (data := hub.files.get(path.removeprefix(f"/{NAME}/resolve/{COMMIT}/"))):
            return self.send_error(404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        self.send_header("ETag", f'"{hashlib.sha256(data).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            data = data[start:]
            with suppress(ConnectionError):
                if path.endswith(NETWORK):
                    hub.starts.append(start)
                    self.wfile.write(data[: len(data) // 2])
                    hub.second_half.wait(60)
                    data = data[len(data) // 2 :][:: -1 if hub.garbles else 1]
                self.wfile.write(data)
        return None

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(model, monkeypatch):
    hub = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    hub.files = {name: (model / name).read_bytes() for name in ("tokenizer.json", NETWORK)}
    hub.starts, hub.garbles, hub.second_half = [], False, threading.Event()
    hub.second_half.set()
    # The client reads HF_ENDPOINT once, into both of these.
    hub.address = address = f"http://127.0.0.1:{hub.server_port}"
    files = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", address)
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
    yield hub
    hub.second_half.set()
    hub.shutdown()
    hub.server_close()


def test_the_size_is_known_before_anything_is_downloaded(keeper, hub):
    size = ModelSource(NAME, keeper.home.cache).download_size()
    assert size == sum(map(len, hub.files.values()))
    assert not (keeper.home.cache / "models").exists()


def test_a_cancelled_download_goes_on_where_it_stopped(keeper, agent, cards, hub, ready):
    meaning, seen = keeper.open_vault.service(SemanticSearch), []
    meaning.changed.connect(seen.append)
    hub.second_half.clear()
    keeper.set(semantic_search=True, semantic_model=NAME)
    eventually(lambda: meaning.status.percent >= 40, 60)
    assert agent.found("sedan") == ["Things/Tesla.md"]
    assert "% downloaded" in agent.text
    meaning.cancel()
    assert seen[-1].stage == "off"
    hub.second_half.set()

    keeper.set(semantic_search=True)
    assert ready().stage == "ready"
    assert hub.starts[0] == 0 < hub.starts[1]
    assert agent.found("my car") == ["Things/Tesla.md"]
    eventually(lambda: {"downloading", "loading", "ready"} <= {status.stage for status in seen})

    hub.files.clear()
    keeper.restart()
    assert ready().stage == "ready"


def test_a_file_that_arrives_damaged_is_not_kept(keeper, hub):
    hub.garbles = True
    source = ModelSource(NAME, keeper.home.cache)
    with pytest.raises(IoFailure, match="damaged"):
        source.download(lambda done, total: None)
    assert not source.is_here
    assert not list(source.folder.glob("onnx/*"))


def test_a_model_that_is_damaged_later_is_fetched_again(keeper, hub, ready):
    source = ModelSource(f" https://huggingface.co/{NAME} ", keeper.home.cache)
    source.download(lambda done, total: None)
    (source.folder / "tokenizer.json").write_text("{")
    keeper.set(semantic_search=True, semantic_model=NAME)
    assert ready().stage == "failed"
    keeper.open_vault.service(SemanticSearch).retry()
    assert ready().stage == "ready"
    assert hub.starts == [0]


def test_an_unknown_name_and_a_hub_that_is_away_are_told_apart(keeper, hub):
    with pytest.raises(NotFound, match="no model tests/other"):
        ModelSource("tests/other", keeper.home.cache).download_size()
    hub.shutdown()
    hub.server_close()
    with pytest.raises(IoFailure, match="could not be downloaded"):
        ModelSource(NAME, keeper.home.cache).download_size()


@pytest.fixture
def hub_out_of_reach(hub, monkeypatch):
    """The mock serves only as a mirror: the hub's own address answers nothing but 404."""
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", f"{hub.address}/away")
    files = hub.address + "/away/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", files)


@pytest.mark.usefixtures("hub_out_of_reach")
def test_a_mirror_is_tried_as_soon_as_it_is_set_and_the_revision_is_kept(keeper, hub, ready):
    keeper.set(semantic_search=True, semantic_model=NAME)
    assert ready().stage == "failed"
    keeper.set(model_mirror=f" {hub.address}/ ")
    assert ready().stage == "ready"
    folder = ModelSource(NAME, keeper.home.cache).folder
    assert (folder / "complete").read_text().strip() == COMMIT


@pytest.mark.parametrize("mirror", ["my mirror", "ftp://127.0.0.1", "http://me:pw@127.0.0.1"])
def test_a_mirror_that_is_no_address_is_explained(keeper, hub, mirror):
    with pytest.raises(Invalid, match="model_mirror"):
        ModelSource(NAME, keeper.home.cache, mirror).download_size()


class Socks(socketserver.BaseRequestHandler):
    """SOCKS 5 without a password. It relays to the mock hub only."""

    def handle(self):
        client, port = self.request, self.server.hub_port
        client.recv(257)
        client.sendall(b"\5\0")
        self.server.asked.append(int.from_bytes(client.recv(262)[-2:]))
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection(("127.0.0.1", port)) as hub, suppress(ConnectionError):
            other = {client: hub, hub: client}
            while data := (end := select.select([*other], [], [])[0][0]).recv(65536):
                other[end].sendall(data)


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_download_goes_through_a_socks_proxy(keeper, hub, monkeypatch, request, scheme):
    from huggingface_hub import close_session

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as proxy:
        proxy.asked, proxy.hub_port, proxy.daemon_threads = [], hub.server_port, True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("all_proxy", f"{scheme}://127.0.0.1:{proxy.server_address[1]}/")
        close_session()  # The client reads the proxies when it is made.
        request.addfinalizer(close_session)
        source = ModelSource(NAME, keeper.home.cache)
        source.download(lambda done, total: None)
        proxy.shutdown()
    assert source.is_here
    assert set(proxy.asked) == {hub.server_port}
