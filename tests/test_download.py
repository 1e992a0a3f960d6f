import hashlib
import io
import json
import os
import subprocess
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from commonwhy.data import download as module
from commonwhy.data.download import download
from commonwhy.data.sources import read_receipt
from commonwhy.errors import UserError
from commonwhy.files import sha256
from support import ROOT

BODY = b"hello\n"
SHA256 = f"sha256:{hashlib.sha256(BODY).hexdigest()}"


@pytest.fixture
def server(monkeypatch):
    """It gives each of `replies` once: a status, a body and headers."""
    monkeypatch.setattr(module, "WAITS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked = dict(self.headers)
            status, body, headers = self.server.replies.pop(0)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.address = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def archive(member):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        info = tarfile.TarInfo(member)
        info.size = len(BODY)
        tar.addfile(info, io.BytesIO(BODY))
    return data.getvalue()


@pytest.mark.parametrize("checksum", [SHA256, "git-blob:ce013625030ba8dba906f756967f9e9ca394464a", None])
def test_a_file_arrives_with_a_receipt(server, tmp_path, checksum):
    server.replies = [(200, BODY, {})]
    download("x", "address", f"{server.address}/a.txt?v=1", checksum, None, tmp_path / "x")
    assert (tmp_path / "x/a.txt").read_bytes() == BODY
    assert read_receipt(tmp_path / "x").sha256 == sha256(tmp_path / "x")


@pytest.mark.parametrize("bad", [(503, b"", {}), (200, b"he", {"Content-Length": 6}), (200, b"hullo\n", {})])
def test_a_passing_fault_is_retried(server, tmp_path, bad):
    server.replies = [bad, bad, (200, BODY, {})]
    download("x", "address", f"{server.address}/a.txt", SHA256, None, tmp_path / "x")
    assert (tmp_path / "x/a.txt").read_bytes() == BODY


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ([(200, b"other", {})] * 3, "its checksum is"),
        ([(404, b"", {})], "404"),
        ([(200, b"<p>", {"Content-Type": "text/html"})], "a web page"),
    ],
)
def test_a_failure_leaves_nothing_and_names_the_way_out(server, tmp_path, replies, message):
    server.replies = list(replies)
    with pytest.raises(UserError, match=rf"(?s){message}.*sources=\{{x: PATH"):
        download("x", "address", f"{server.address}/a.txt", SHA256, None, tmp_path / "x")
    assert not server.replies
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("rest", ["range", "whole"])
def test_a_broken_download_goes_on_where_it_stopped(server, tmp_path, rest):
    body, address = bytes(range(256)) * 1024, f"{server.address}/a.bin"
    server.replies = [
        (200, body[: 2**17], {"Content-Length": len(body), "ETag": '"v1"'}),
        *[(503, b"", {})] * 2,
    ]
    with pytest.raises(UserError, match="cannot get the source x"):
        download("x", "address", address, None, None, tmp_path / "x")
    assert not (tmp_path / "x").exists()
    server.replies = [(206, body[2**17 :], {}) if rest == "range" else (200, body, {})]
    download("x", "address", address, None, None, tmp_path / "x")
    assert (server.asked["Range"], server.asked["If-Range"]) == (f"bytes={2**17}-", '"v1"')
    assert (tmp_path / "x/a.bin").read_bytes() == body
    assert [path.name for path in tmp_path.iterdir()] == ["x"]


def test_an_unreachable_host_is_named_with_the_way_out(server, tmp_path):
    server.shutdown()
    server.server_close()
    with pytest.raises(UserError, match=r"(?s)cannot get the source x from http.*sources=\{x: PATH"):
        download("x", "address", f"{server.address}/a.txt", None, None, tmp_path / "x")


def test_an_archive_is_unpacked(server, tmp_path):
    server.replies = [(200, archive("deep/a.txt"), {})]
    download("x", "address", f"{server.address}/a.tgz", None, None, tmp_path / "x")
    assert (tmp_path / "x/deep/a.txt").read_bytes() == BODY


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    (tmp_path / "a.tgz").write_bytes(archive("../escaped.txt"))
    with pytest.raises(UserError, match="cannot unpack"):
        download("x", "local", str(tmp_path / "a.tgz"), None, None, tmp_path / "x")
    assert not (tmp_path / "escaped.txt").exists()


def test_a_local_copy_is_checked_too(tmp_path):
    (tmp_path / "a.txt").write_bytes(BODY)
    download("x", "local", str(tmp_path / "a.txt"), SHA256, None, tmp_path / "x")
    (tmp_path / "a.txt").write_bytes(b"changed")
    with pytest.raises(UserError, match="its checksum is"):
        download("x", "local", str(tmp_path / "a.txt"), SHA256, None, tmp_path / "x")
    assert (tmp_path / "x/a.txt").read_bytes() == BODY


def test_a_mirror_with_a_timeout_of_years_is_still_asked(server, tmp_path):
    listing = json.dumps([{"type": "file", "path": "config.json", "size": 2, "oid": "a" * 40}])
    about = json.dumps({"id": "a/b", "sha": "f" * 40, "siblings": [{"rfilename": "config.json"}]})
    server.replies = [(200, about.encode(), {}), (200, listing.encode(), {}), *[(404, b"", {})] * 4]
    mirror = {"HF_ENDPOINT": server.address, "HF_HUB_ETAG_TIMEOUT": "1500000000", "HF_HOME": str(tmp_path)}
    script = "from commonwhy.data.download import *; download('x', 'hub', 'a/b', None, 'f' * 40, Path('x'))"
    environment = os.environ | mirror | {"PYTHONPATH": str(ROOT / "workflow_scripts")}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert len(server.replies) < 4 and b"too large" not in done.stderr
