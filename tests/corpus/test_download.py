import gzip
import hashlib
import http.server
import json
import socket
import threading
from functools import partial

import pytest

from textkin.corpus import arxiv
from textkin.corpus.download import download, verify
from textkin.corpus.records import Listings, RemoteFile
from textkin.errors import TextkinError


def checksum(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


FILE = RemoteFile(url="https://example.invalid/owner/repo/data.txt", checksum=checksum(b"hello\n"))


@pytest.fixture
def mirror(tmp_path):
    (tmp_path / "mirror/owner/repo").mkdir(parents=True)
    (tmp_path / "mirror/owner/repo/data.txt").write_bytes(b"hello\n")
    return tmp_path / "mirror"


@pytest.fixture
def server(mirror):
    with http.server.HTTPServer(
        ("127.0.0.1", 0), partial(http.server.SimpleHTTPRequestHandler, directory=mirror)
    ) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}"
        host.shutdown()


def test_a_folder_or_a_url_takes_the_place_of_the_host(mirror, server, tmp_path):
    for index, source in enumerate((str(mirror), mirror.as_uri(), server + "/")):
        download(FILE, tmp_path / str(index), source)
        assert (tmp_path / str(index)).read_bytes() == b"hello\n"


def test_a_host_that_does_not_answer_is_named_with_the_file_and_the_setting(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        file = FILE.model_copy(update={"url": f"http://127.0.0.1:{closed.getsockname()[1]}/data.txt"})
        with pytest.raises(TextkinError, match=r"Cannot get data\.txt.*`mirror`.*TEXTKIN_MIRROR"):
            download(file, tmp_path / "out", None)


def test_a_file_that_the_mirror_lacks(server, tmp_path):
    with pytest.raises(TextkinError, match="404"):
        download(FILE, tmp_path / "out", server + "/elsewhere")


def test_a_damaged_download_is_refused_and_not_kept(mirror, tmp_path):
    (mirror / "owner/repo/data.txt").write_bytes(b"hel")
    with pytest.raises(TextkinError, match="damaged"):
        download(FILE, tmp_path / "out/data.txt", str(mirror))
    assert not (tmp_path / "out").exists()


def test_git_blob_ids_are_checksums():
    blob = "git:ce013625030ba8dba906f756967f9e9ca394464a"
    verify(b"hello\n", blob, "file")
    with pytest.raises(TextkinError, match="damaged"):
        verify(b"hello", blob, "file")


def test_the_abstracts_are_built_from_listings_or_taken_ready_made(mirror, tmp_path):
    papers = [("1", "One,\n two", "a"), ("1", "Revised", "a"), ("2", "One, two", "b"), ("3", "Three", "a")]
    papers += [("4", "Four", "b"), ("5", "Five", "c")]
    listing = "\n".join(json.dumps({"id": i, "summary": text, "categories": [first, "b"]}) for i, text, first in papers)
    (mirror / "owner/repo/day.jsonl").write_text(listing)
    (tmp_path / "index").write_text(f"{checksum(listing.encode())[7:]}  day.jsonl\n")
    table = b'text,label\nFour,b\nThree,a\n"One, two",a\n'  # The hashes of the ids begin 4b, 4e and 6b.
    recipe = Listings(
        url="https://example.invalid/owner/repo", index="", limits={"a": 2, "b": 5}, checksum=checksum(table)
    )

    arxiv.build(recipe, tmp_path / "index", tmp_path / "built/set.csv.gz", str(mirror))
    assert [gzip.decompress(path.read_bytes()) for path in (tmp_path / "built").iterdir()] == [table]

    (mirror / "owner/repo/day.jsonl").unlink()
    (tmp_path / "built").rename(mirror / "derived")
    arxiv.build(recipe, tmp_path / "index", tmp_path / "set.csv.gz", str(mirror))
    assert gzip.decompress((tmp_path / "set.csv.gz").read_bytes()) == table
