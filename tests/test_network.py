"""Downloads of datasets and models, against a local server that plays the host, the model hub and the proxy."""

import hashlib
import http.server
import json
import os
import shutil
import ssl
import subprocess
import threading
import time
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
import tenacity

from textkin.corpus.download import fetch
from textkin.encoders.source import Source
from textkin.errors import TextkinError
from textkin.workflow.models import fetch_model

COMMIT = "c" * 40
FILES = {"config.json": b"{}", "tokenizer.json": b"{ }", "model.safetensors": b"weights"}
PAGE = 200, {"Content-Type": "text/html"}, b"\n<!DOCTYPE html><title>Sign in</title>"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        faulty = self.server.faults and self.server.faulty_path in self.path
        status, headers, body = self.server.faults.pop(0) if faulty else self.answer()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    do_HEAD = do_CONNECT = do_GET

    def answer(self):
        if "/tree/" in self.path:
            tree = [{"type": "file", "path": name, "size": len(body), "oid": COMMIT} for name, body in FILES.items()]
            return 200, {}, json.dumps(tree).encode()
        if "/api/" in self.path:
            siblings = [{"rfilename": name} for name in FILES]
            return 200, {}, json.dumps({"id": "owner/model", "sha": COMMIT, "siblings": siblings}).encode()
        if (body := FILES.get(Path(self.path).name)) is None:
            return 404, {}, b""
        return 200, {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(body).hexdigest()}, body

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    """Answers with its `faults` first. `waits` has the seconds that would have been slept between attempts."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as host:
        host.url, host.faults, host.faulty_path = f"http://127.0.0.1:{host.server_port}", [], ""
        host.asked, host.waits = [], []
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setattr(tenacity.nap, "time", SimpleNamespace(sleep=host.waits.append))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("TEXTKIN_CACHE", str(tmp_path))
        point_hub_at(host.url, monkeypatch)
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        yield host
        host.shutdown()
        huggingface_hub.close_session()


def point_hub_at(url, monkeypatch):
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(huggingface_hub.constants, "ENDPOINT", url)
    monkeypatch.setattr(huggingface_hub.constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    huggingface_hub.close_session()


def dataset(url):
    return fetch(f"{url}/model.safetensors", None)


def encoder(_url):
    return Source.find("owner/model").verified_weights().read_bytes()


def workflow_model(_url):
    fetch_model("owner/model", optional=False)
    return Path(huggingface_hub.try_to_load_from_cache("owner/model", "model.safetensors")).read_bytes()


@pytest.fixture(params=[dataset, encoder, workflow_model])
def download(request):
    return request.param


def test_a_model_arrives_under_a_timeout_of_decades(server, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_ETAG_TIMEOUT", 1_500_000_000)
    assert encoder(server.url) == b"weights"


def test_passing_faults_are_tried_again_after_ever_longer_waits(download, server):
    server.faults = [(503, {}, b""), (200, {"Content-Length": 99}, b"cut short"), (502, {}, b"")]
    assert download(server.url) == b"weights"
    assert server.waits == [0.5, 1, 2]


def test_retry_after_is_honoured_as_seconds_and_as_a_date(download, server):
    date = formatdate(time.time() + 100, usegmt=True)
    server.faults = [(429, {"Retry-After": "7"}, b""), (503, {"Retry-After": date}, b"")]
    assert download(server.url) == b"weights"
    assert server.waits[0] == 7 and 60 < server.waits[1] <= 100


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        ((503, {}, b""), "503 Service Unavailable", 4),
        ((429, {"Retry-After": "3600"}, b""), "try again in 60 minutes", 1),
        ((404, {}, b""), "404 Not Found", 1),
        ((407, {}, b""), "proxy wants a login", 1),
        ((511, {}, b""), "sign in with a browser", 1),
        (PAGE, "sign in with a browser", 1),
    ],
)
def test_a_lasting_fault_is_one_line_that_names_it(fault, cause, attempts, download, server):
    server.faults = [fault] * 9
    with pytest.raises(TextkinError, match=cause) as raised:
        download(server.url)
    assert len(server.asked) == attempts and "\n" not in str(raised.value)


def test_a_portal_that_redirects(download, server):
    server.faults = [(302, {"Location": f"{server.url}/login"}, b""), PAGE] * 3
    with pytest.raises(TextkinError, match="sign in with a browser"):
        download(server.url)


def test_a_proxy_that_refuses_the_tunnel(download, server, monkeypatch):
    host, server.faults = server.url.replace("http:", "https:"), [(407, {}, b"")] * 9
    monkeypatch.setenv("HTTPS_PROXY", server.url)
    point_hub_at(host, monkeypatch)
    with pytest.raises(TextkinError, match=r"proxy wants a login \(407\)"):
        download(host)
    assert len(server.asked) == 1


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl, to make a certificate")
def test_a_portal_that_shows_its_own_certificate(download, server, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=p -keyout key -out pem"
    subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    context, host = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), server.url.replace("http:", "https:")
    context.load_cert_chain(tmp_path / "pem", tmp_path / "key")
    server.get_request = lambda: (context.wrap_socket(server.socket.accept()[0], server_side=True), ("", 0))
    point_hub_at(host, monkeypatch)
    with pytest.raises(TextkinError, match="certificate is not trusted"):
        download(host)
    assert not server.waits


def test_a_mirrors_password_is_not_shown(server, caplog):
    with caplog.at_level("INFO"), pytest.raises(TextkinError) as raised:
        fetch("/missing", server.url.replace("//", "//me:secret@"))
    assert server.url in caplog.text and "secret" not in caplog.text + str(raised.value)


def test_a_model_is_fetched_until_it_is_whole_and_then_never_again(server):
    server.faults, server.faulty_path = [(403, {}, b"")], "config.json"
    with pytest.raises(TextkinError, match="403"):
        encoder(server.url)
    assert Source.find("owner/model").folder.joinpath("config.json").exists()
    server.asked.clear()
    assert encoder(server.url) == b"weights" and not server.asked


def test_damaged_weights_are_named_and_fetched_again_once_deleted(server):
    stored = Source.find("owner/model").verified_weights().resolve()
    stored.write_bytes(b"weighty")
    with pytest.raises(TextkinError, match=f"{stored} is damaged"):
        encoder(server.url)
    stored.unlink()
    assert encoder(server.url) == b"weights"
