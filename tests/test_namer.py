"""Names from a language model, against a server on this computer that fails in each known way."""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from textcluster import TextClusterer
from textcluster.cli import main
from textcluster.llm import chat
from textcluster.llm.namer import MAX_NAME, first_line
from textcluster.text.samples import make_texts

TEXTS = [
    f"{text} Write to jo{i}@example.com" for i, text in enumerate(make_texts((30, 20))["text"])
]


def said(content, finish_reason="stop"):
    choice = {"message": {"content": content}, "finish_reason": finish_reason}
    return 200, {}, {"choices": [choice]}


def ask(namer):
    return chat.open_chat(namer)("Name them.", "{}")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        requests = self.server.requests
        requests.append((self.path, self.headers, body))
        reply = {"choices": [{"message": {"content": f'"Reply {len(requests)}"'}}]}
        status, headers, reply = (self.server.script or [(200, {}, reply)]).pop(0)
        if status == "slow":
            self.server.done.wait(1)
        if status in (None, "slow"):  # Hang up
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
        server.done = threading.Event()
        server.namer = f"tiny:1b@http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setattr(time, "sleep", server.pauses.append)
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.delenv("TEXTCLUSTER_API_KEY", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.done.set()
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
    for path, headers, body in server.requests:
        key = headers["Authorization"]
        assert (path, key, body["model"]) == ("/v1/chat/completions", "Bearer k3y", "tiny:1b")
        assert all(
            text.endswith("[email]")
            for text in json.loads(body["messages"][0]["content"].splitlines()[0])["texts"]
            if len(text) < 300
        )
        assert "@example" not in json.dumps(body)
    model.save(tmp_path)
    assert "127.0.0.1" not in (tmp_path / "model.json").read_text()
    assert TextClusterer.load(tmp_path).describe().equals(model.describe())


def test_passing_failures_are_waited_out(server, model):
    server.script = [(429, {"Retry-After": "7"}, {}), (503, {}, {}), (None, {}, {})]
    assert model.rename(namer=server.namer).describe()["name"].tolist() == ["Reply 4", "Reply 6"]
    assert server.pauses[0] == 7 and 0.75 <= server.pauses[1] < server.pauses[2] < 3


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
        (said("Lost car", "length"), 4),
        (said("<think>\nThe texts are about"), 4),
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


def test_the_request_holds_only_what_every_server_takes(server):
    ask(server.namer)
    message = {"role": "user", "content": "{}\n\nName them."}
    assert server.requests[0][2] == {"model": "tiny:1b", "messages": [message]}


def test_reasoning_is_left_out_of_the_reply(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}
    parts = [thought, {"type": "text", "text": "Lost "}, {"type": "text", "text": "cards"}]
    server.script = [said(parts), said("<think>\nHmm\n</think>\n\nLost cards")]
    assert [first_line(ask(server.namer), MAX_NAME) for _ in range(2)] == ["Lost cards"] * 2


def test_azures_address_and_header(server, monkeypatch):
    monkeypatch.setenv("TEXTCLUSTER_API_KEY", "k3y")
    path = "/openai/deployments/mine/chat/completions?api-version=2024-10-21"
    for given in (path, path.replace("/chat/completions", "")):
        ask(server.namer.replace("/v1", given))
        assert (server.requests[-1][0], server.requests[-1][1]["api-key"]) == (path, "k3y")


@pytest.mark.parametrize("key", ["", "k3y"])
def test_nothing_meant_for_another_service_is_sent(server, monkeypatch, tmp_path, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
        monkeypatch.setenv(f"OPENAI_{name}", "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: theirs\nAuthorization: theirs")
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/theirs")
    (tmp_path / "netrc").write_text("default login theirs password theirs")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("TEXTCLUSTER_API_KEY", key)
    ask(server.namer)
    [(path, headers, _)] = server.requests
    assert "theirs" not in f"{path} {headers}"
    assert headers["Authorization"] == (f"Bearer {key}" if key else None)


def test_a_proxy_is_used_but_not_for_this_computer(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{server.server_port}")
    ask("m@http://namer.invalid/v1")  # Only the proxy, which is our own server, sees this name
    ask(server.namer)
    paths = [path for path, *_ in server.requests]  # A proxy is given the whole address
    assert paths == ["http://namer.invalid/v1/chat/completions", "/v1/chat/completions"]


def test_a_slow_reply_is_asked_for_once(server, monkeypatch):
    monkeypatch.setattr(chat, "TIMEOUT", 0.3)
    server.script = [("slow", {}, {})] * 5
    with pytest.raises(ConnectionError, match="no answer"):
        ask(server.namer)
    assert (len(server.requests), server.pauses) == (1, [])


def test_no_part_of_the_key_is_shown(server, monkeypatch):
    key = "sk-" + "s3cret" * 30
    monkeypatch.setenv("TEXTCLUSTER_API_KEY", f"{key}\n")
    server.script = [(401, {}, {"error": {"message": f"Incorrect API key provided: {key}"}})]
    with pytest.raises(ConnectionError, match=r"provided: \[key\]") as raised:
        ask(server.namer)
    assert "s3cret" not in str(raised.value)
