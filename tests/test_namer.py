"""Names from a language model, against a server on this computer that fails in each known way."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.steering import chat
from textcluster.text.samples import make_texts

TEXTS = [
    f"{text} Write to jo{i}@example.com" for i, text in enumerate(make_texts((30, 20))["text"])
]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        requests = self.server.requests
        requests.append((self.path, self.headers.get("Authorization"), body))
        reply = {"choices": [{"message": {"content": f'"Reply {len(requests)}"'}}]}
        status, headers, reply = (self.server.script or [(200, {}, reply)]).pop(0)
        if status is None:  # Hang up
            return
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.script = []
        server.pauses = []
        server.namer = f"tiny:1b@http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setattr(chat, "time", SimpleNamespace(sleep=server.pauses.append))
        monkeypatch.delenv("TEXTCLUSTER_API_KEY", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def model():
    return TextClusterer(2, encoder="bag").fit(TEXTS)


def test_names_summaries_and_what_is_sent(server, monkeypatch, tmp_path):
    monkeypatch.setenv("TEXTCLUSTER_API_KEY", "k3y")
    seeds = {"Mine": ["oven flour"]}
    model = TextClusterer(2, encoder="bag", namer=server.namer, seeds=seeds).fit(TEXTS)
    assert model.describe()["name"].tolist() == ["Mine", "Reply 2"]
    assert model.summary()["summary"].tolist() == ["Reply 1", "Reply 3"]
    for path, key, body in server.requests:
        assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer k3y", "tiny:1b")
        assert all(
            text.endswith("[email]")
            for text in json.loads(body["messages"][1]["content"])["texts"]
            if len(text) < 300
        )
        assert "@example" not in json.dumps(body)
    model.save(tmp_path)
    assert "127.0.0.1" not in (tmp_path / "model.json").read_text()
    assert TextClusterer.load(tmp_path).describe().equals(model.describe())


def test_passing_failures_are_waited_out(server, model):
    server.script = [(429, {"Retry-After": "7"}, {}), (503, {}, {}), (None, {}, {})]
    assert model.rename(namer=server.namer).describe()["name"].tolist() == ["Reply 4", "Reply 6"]
    assert server.pauses[0] == 7 and 1 <= server.pauses[1] < server.pauses[2] < 3


@pytest.mark.parametrize(
    ("answer", "n_requests"),
    [
        ((401, {}, {"error": {"message": "Bad key"}}), 1),
        ((404, {}, {}), 1),
        ((307, {"Location": "/elsewhere"}, {}), 1),
        ((429, {}, {"error": {"code": "insufficient_quota"}}), 1),
        ((429, {"Retry-After": "3600"}, {}), 1),
        ((500, {}, {}), 1 + chat.RETRIES),
        ((400, {}, {}), 4),
        ((200, {}, {"choices": [{"message": {"content": None}}]}), 4),
        ((200, {}, "<html>"), 4),
    ],
)
def test_a_failure_keeps_the_default_names(server, model, answer, n_requests):
    names = model.describe()["name"].tolist()
    server.script = [answer] * 50
    with pytest.warns(UserWarning, match="keep their default names: 2"):
        assert model.rename(namer=server.namer).describe()["name"].tolist() == names
    assert len(server.requests) == n_requests


def test_the_flag_and_a_folder_that_is_no_model(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    make_texts().to_csv("posts.csv")
    assert main(["fit", "posts.csv", "--encoder", "bag", "--namer", str(tmp_path)]) == 0
    assert "The namer failed: could not load" in capsys.readouterr().err
