import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest

from tests.corpora import THEMES, themed_texts
from textkin import TextClusterer
from textkin.cli import main
from textkin.describe.chat import Chat
from textkin.describe.namer import is_private, read_reply
from textkin.errors import TextkinError

TEXTS = themed_texts([30, 20, 10])[0]
NAMES = ["Groceries", "Car parts", "Classical music"]
KEY = "sk-a-secret-key"


class Handler(BaseHTTPRequestHandler):
    """Answers as a chat server does. `server.faults` replaces the reply on a theme by another, or by a status."""

    def do_GET(self):
        self.send(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(body | {"path": self.path, "key": self.headers["Authorization"]})
        keyword = json.loads(body["messages"][-1]["content"])["keywords"][0]
        theme = next((number for number, words in enumerate(THEMES) if keyword in words), 0)
        reply = self.server.faults.get(theme, {"name": NAMES[theme], "summary": f"On {NAMES[theme]}."})
        if self.server.plain and "response_format" in body:
            reply = 400
        if reply == "hang":
            self.server.closing.wait()
        elif isinstance(reply, int):
            self.send(reply, {"error": {"message": f"Bad {self.headers['Authorization']}"}})
        elif isinstance(reply, list):
            self.send(200, {"choices": reply})
        else:
            self.send(200, {"choices": [{"message": {"content": reply and json.dumps(reply)}}]})

    def send(self, status, content):
        self.send_response(status)
        for header in ("Content-Type", "application/json"), ("Retry-After-Ms", "1"), ("Location", "/elsewhere"):
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("TEXTKIN_NAMER_KEY", KEY)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as made:
        made.requests, made.faults, made.models, made.plain, made.closing = [], {}, ["tiny"], False, threading.Event()
        made.url = f"http://127.0.0.1:{made.server_port}"
        threading.Thread(target=made.serve_forever, args=(0.01,)).start()
        yield made
        made.closing.set()
        made.shutdown()


def fit(url=None, k=3, **settings):
    return TextClusterer(k, **{"encoder": "none", "levels": 1, "namer": url} | settings).fit(TEXTS)


@pytest.fixture(scope="module")
def built_in():
    return fit().cluster_names_


def test_names_and_summaries_outlast_a_renaming_and_the_key_is_kept_nowhere(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    options = f"-k 3 --levels 1 --encoder none --namer {server.url} --namer-model big"
    assert main(f"cluster in.csv -o out {options}".split()) == 0
    said, table = capsys.readouterr(), pd.read_csv("out/clusters.csv")
    assert table["cluster_name"].tolist() == NAMES and table["summary"].tolist() == [f"On {name}." for name in NAMES]
    assert f"5 texts to {server.url}/v1" in said.err and "named 3 of 3" in said.out
    asked = [(one["path"], one["model"], one["key"]) for one in server.requests]
    assert asked == [("/v1/chat/completions", "big", f"Bearer {KEY}")] * 3
    assert not any(KEY.encode() in path.read_bytes() for path in Path("out").rglob("*") if path.is_file())
    assert "On Groceries" not in Path("out/model/model.json").read_text()

    table.assign(cluster_name=["Food", "Other", "Other"]).to_csv("out/clusters.csv", index=False)
    assert main(["rename", "out"]) == main(["rename", "out"]) == 0 and len(server.requests) == 3
    after = pd.read_csv("out/levels.csv").set_index("cluster_name")["summary"].to_dict()
    assert after == {"Food": "On Groceries.", "Other": "On Car parts. On Classical music."}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("hang", "no reply came"),
        (429, "rate limit"),
        (500, "HTTP 500"),
        (None, "no name"),
        ([], "not a chat reply"),
        ({"name": " "}, "no name"),
        ({"name": ["Cars"]}, "no name"),
        ({"name": f"Cars {KEY}"}, "no name"),
        ({"name": "the GROCERIES"}, "another theme's"),
        ({"name": "<b>Cars</b>"}, "not plain"),
        ({"name": "=HYPERLINK(1)"}, "not plain"),
        ({"name": "See cars.example"}, "not plain"),
        ({"name": "Cars " * 20}, "too long"),
        ({"name": "Order 5512 cars"}, "an id"),
    ],
)
def test_a_fault_keeps_one_built_in_name_and_is_told(fault, cause, server, built_in):
    server.faults[1] = fault
    model = fit(server.url, namer_timeout=2 if fault == "hang" else 60)
    assert model.cluster_names_ == [NAMES[0], built_in[1], NAMES[2]]
    assert any("1 theme keeps its built-in name" in note and cause in note for note in model.notes_)
    assert KEY not in str(model.notes_)


@pytest.mark.parametrize(("status", "cause"), [(401, "TEXTKIN_NAMER_KEY"), (404, "no such model"), (307, "HTTP 307")])
def test_a_refusal_ends_the_asking_and_no_redirect_is_followed(status, cause, server, built_in):
    server.faults[0] = status
    model = fit(server.url)
    assert model.cluster_names_ == built_in and len(server.requests) == 1
    assert any("3 themes keep" in note and cause in note for note in model.notes_)


def test_a_server_that_keeps_failing_is_left_alone(server):
    server.faults = dict.fromkeys(range(3), 503)
    assert any("6 themes keep" in note for note in fit(server.url, 6).notes_) and len(server.requests) == 3 * 2


def test_a_server_that_is_down_loses_no_result(server, built_in):
    server.shutdown()
    server.server_close()
    model = fit(server.url)
    assert model.cluster_names_ == built_in and any("could not be reached" in note for note in model.notes_)


def test_a_server_without_schemas_is_asked_plainly(server):
    server.plain = True
    assert fit(server.url).cluster_names_ == NAMES and len(server.requests) == 4


def test_one_of_several_models_must_be_chosen(server):
    server.models = ["tiny", "big"]
    assert any("--namer-model" in note for note in fit(server.url).notes_) and not server.requests


def test_all_levels_are_asked_and_stay_distinct(server):
    model = fit(server.url, (3, 5), levels=2)
    table, only_children = model.levels_, model.levels_["parent"].value_counts().eq(1).sum()
    assert model.cluster_names_ == NAMES and len(server.requests) == 8 - only_children
    assert table["cluster_name"].nunique() == 8 - only_children and table["summary"].all()


@pytest.mark.parametrize(
    "url", ["localhost:11434", "ftp://localhost", "http://me:pw@localhost", "http://localhost?k=1"]
)
def test_a_bad_address_is_refused_before_the_fit(url):
    with pytest.raises(TextkinError, match="address"):
        fit(url, encoder="no/such-model")


def test_openais_key_is_for_no_other_company(monkeypatch):
    monkeypatch.delenv("TEXTKIN_NAMER_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert [Chat(url, None, 1)._key for url in ("http://localhost", "https://chat.example")] == [KEY, ""]


def test_replies_are_read_as_models_write_them():
    reply = '<think>{"name": 1}</think>\n```{"name": "**late\\u202e parcels.**", "summary": "A\nparcel. More"}```'
    assert read_reply(reply) == ("Late parcels", "A parcel.")


def test_a_reply_may_not_carry_rare_words_into_the_model():
    texts = ["Thistlewood has asthma", "the parcel is very late", *(f"parcel {n} is late, very" for n in range(4))]
    names = ["Late parcels", "Delivery delays", "Asthma", "Thistlewood's parcel", "The parcel is very late"]
    assert [is_private(name, " ".join(texts), texts, {"the"}) for name in names] == [False, False, True, True, True]
