"""First use: downloads from a mock of the Hub, what else leaves the computer, and the device."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.client import IncompleteRead
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from string import ascii_lowercase
from urllib.parse import unquote, urlsplit

import huggingface_hub
import numpy as np
import pytest
import torch
from huggingface_hub import constants

from textcluster import load_corpus
from textcluster.core.devices import choose_device
from textcluster.embed.embedder import embed
from textcluster.embed.hub import from_hub
from textcluster.embed.pins import pin_encoder
from textcluster.embed.pretrained import load_pretrained
from textcluster.llm.chat import local_chat
from textcluster.text import datasets

COMMIT = "c0ffee00" * 5
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "good", "Good", "bad", *ascii_lowercase]
TEXTS = ["Good a b", "bad " * 30, "good c"]


class Hub(BaseHTTPRequestHandler):
    """The Hub's three routes: a model's description, its list of files, and a file."""

    def do_GET(self):
        self.server.requests.append((self.command, self.path))
        path = unquote(urlsplit(self.path).path)
        owner, name, *rest = path.removeprefix("/api/models").strip("/").split("/") + [""] * 2
        folder = self.server.models / name
        files = {str(p.relative_to(folder).as_posix()): p for p in folder.rglob("*.*")}
        headers = {"X-Repo-Commit": COMMIT}
        status = 200
        if not path.startswith("/api/") and (file := files.get("/".join(rest[2:-2]))):
            body = file.read_bytes()
            headers["ETag"] = hashlib.sha1(body).hexdigest()
        elif path.startswith("/api/") and rest[0] in ("", "revision"):
            siblings = [{"rfilename": each} for each in files]
            about = {"id": f"{owner}/{name}", "sha": COMMIT, "siblings": siblings}
            body = json.dumps(about).encode()
        elif path.startswith("/api/") and rest[0] == "tree" and not rest[2]:
            tree = [
                {"type": "file", "path": each, "size": p.stat().st_size, "oid": COMMIT}
                for each, p in files.items()
            ]
            body = json.dumps(tree).encode()
        else:
            status = 404
            body = b""
            headers["X-Error-Code"] = "EntryNotFound"
        self.send_response(403 if self.server.refuses else status)
        for header in {} if self.server.refuses else headers:
            self.send_header(header, headers[header])
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET" and not path.endswith(self.server.drops):
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Tiny models whose settings all differ from the libraries' defaults."""
    import transformers

    root = tmp_path_factory.mktemp("models")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    sizes |= {"vocab_size": len(WORDS), "num_hidden_layers": 1, "initializer_range": 1.0}
    config = transformers.BertConfig(id2label={0: "NEGATIVE", 1: "POSITIVE"}, **sizes)
    torch.manual_seed(0)
    networks = {
        "sentiment": transformers.BertForSequenceClassification(config),
        "encoder": transformers.BertModel(config),
        "namer": transformers.LlamaForCausalLM(transformers.LlamaConfig(**sizes)),
    }
    networks["namer"].generation_config.eos_token_id = list(range(len(WORDS)))
    pooling = {"word_embedding_dimension": 8, "pooling_mode_cls_token": True}
    modules = [
        {"idx": i, "name": str(i), "path": path, "type": f"sentence_transformers.models.{kind}"}
        for i, (path, kind) in enumerate([("", "Transformer"), ("1_Pooling", "Pooling")])
    ]
    for name, network in networks.items():
        network.save_pretrained(root / name)
        (root / name / "vocab.txt").write_text("\n".join(WORDS))
        settings = {"tokenizer_class": "BertTokenizer", "do_lower_case": False}
        settings["model_input_names"] = ["input_ids", "attention_mask"]
        (root / name / "tokenizer_config.json").write_text(json.dumps(settings))
    tokenizer = transformers.AutoTokenizer.from_pretrained(root / "encoder")
    tokenizer.backend_tokenizer.save(str(root / "encoder" / "tokenizer.json"))
    (root / "namer" / "chat_template.jinja").write_text("bad {{ messages[0].content }} Good")
    (root / "encoder" / "1_Pooling").mkdir()
    for file, content in {
        "modules.json": modules,
        "1_Pooling/config.json": pooling | {"pooling_mode_mean_tokens": False},
        "sentence_bert_config.json": {"max_seq_length": 20},
    }.items():
        (root / "encoder" / file).write_text(json.dumps(content))
    return root


@pytest.fixture
def hub(models, tmp_path, monkeypatch):
    """The mock, and an empty cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.models = models
        server.requests = []
        server.refuses = False
        server.drops = ()
        server.cache = tmp_path / "cache"
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(server.cache))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", address)
        monkeypatch.setattr(time, "sleep", lambda seconds: None)
        monkeypatch.delenv("SENTENCE_TRANSFORMERS_HOME", raising=False)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    load_pretrained.cache_clear()


def sentiment(name):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    model = from_hub(AutoModelForSequenceClassification, name)
    given = from_hub(AutoTokenizer, name)(TEXTS, padding=True, return_tensors="pt")
    assert given["input_ids"][0, 1] == WORDS.index("Good")
    return model(**given).logits.tolist()


def floats(name):
    load_pretrained.cache_clear()
    return embed(load_pretrained(name), TEXTS, exact=True).tolist()


def integers(name):
    load_pretrained.cache_clear()
    return embed(load_pretrained(name, "cpu", None, True), TEXTS, exact=True).tolist()


def namer(name):
    chat = local_chat(name)
    return [chat("a", text) for text in TEXTS]


USES = {sentiment: "sentiment", floats: "encoder", integers: "encoder", namer: "namer"}


@contextmanager
def no_requests(hub):
    hub.requests.clear()
    yield
    assert hub.requests == []


@pytest.mark.parametrize("use", USES)
def test_an_empty_a_half_filled_and_a_full_cache_give_one_result(hub, use):
    name = f"mock/{USES[use]}"
    result = use(name)
    if use is not integers:  # Which reads no folder
        assert result == use(str(hub.models / USES[use]))
    with no_requests(hub):
        assert use(name) == result
    if not hasattr(huggingface_hub, "get_cached_repo_tree"):
        pytest.skip("This version of the Hub's client keeps no list to check the cache against")
    for file in list(hub.cache.glob("*/snapshots/**/*.*")):
        file.resolve().unlink()
        file.unlink(missing_ok=True)
        assert use(name) == result, file.name


@pytest.mark.parametrize(("use", "model"), [(sentiment, "sentiment"), (floats, "encoder")])
def test_a_cache_of_only_the_weights_is_completed_or_refused(hub, use, model):
    for file in ("config.json", "model.safetensors"):
        huggingface_hub.hf_hub_download(f"mock/{model}", file)
    hub.refuses = True
    with pytest.raises(OSError, match="403"):
        use(f"mock/{model}")
    hub.refuses = False
    assert use(f"mock/{model}") == use(str(hub.models / model))


def test_caches_that_the_libraries_filled_need_no_network(hub):
    from sentence_transformers import SentenceTransformer
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    theirs = SentenceTransformer("mock/encoder").encode(TEXTS[0], normalize_embeddings=True)
    AutoModelForSequenceClassification.from_pretrained("mock/sentiment")
    AutoTokenizer.from_pretrained("mock/sentiment")
    huggingface_hub.snapshot_download("mock/namer")
    with no_requests(hub):
        np.testing.assert_allclose(floats("mock/encoder")[0], theirs, atol=1e-5)
        sentiment("mock/sentiment")
        namer("mock/namer")


@pytest.mark.parametrize("use", USES)
def test_a_dropped_connection_is_an_error_and_the_next_run_recovers(hub, use):
    name = f"mock/{USES[use]}"
    for hub.drops in [("tokenizer.json", "vocab.txt"), (".safetensors",)]:
        shutil.rmtree(hub.cache, ignore_errors=True)
        with pytest.raises(OSError):
            use(name)
    hub.drops = ()
    result = use(name)
    assert use is integers or result == use(str(hub.models / USES[use]))


@pytest.mark.parametrize("use", USES)
def test_a_proxy_that_refuses_is_an_error(hub, use, monkeypatch):
    import httpx2

    def refuse(*_, **__):
        raise httpx2.ProxyError("403 Forbidden")

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", refuse)
    hub.refuses = True  # For the versions of the Hub's client that use another library
    with pytest.raises(OSError):
        use(f"mock/{USES[use]}")


def test_a_folder_with_no_vocabulary_is_refused(models, tmp_path):
    without = shutil.ignore_patterns("vocab.txt", "tokenizer.json")
    shutil.copytree(models, tmp_path / "models", ignore=without)
    with pytest.raises(OSError):
        sentiment(str(tmp_path / "models" / "sentiment"))
    with pytest.raises(OSError, match="Could not load the encoder"):
        floats(str(tmp_path / "models" / "encoder"))


def test_encoders_are_kept_in_sentence_transformers_home(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path / "home"))
    integers("mock/encoder")
    floats("mock/encoder")
    assert list(hub.cache.glob("models*")) == []
    with no_requests(hub):
        integers("mock/encoder")
        floats("mock/encoder")
        assert pin_encoder("mock/encoder")[1].revision == COMMIT


def test_a_local_models_reply_that_never_ends_is_refused(models, tmp_path):
    folder = shutil.copytree(models / "namer", tmp_path / "namer")
    (folder / "generation_config.json").write_text('{"eos_token_id": 99}')
    with pytest.raises(ValueError, match="cut short"):
        namer(str(folder))


def test_a_corpus_that_breaks_off_names_the_way_out(monkeypatch):
    def break_off(**_):
        raise IncompleteRead(b"")

    monkeypatch.delenv("TEXTCLUSTER_DATA", raising=False)
    monkeypatch.setattr(datasets, "fetch_20newsgroups", break_off)
    with pytest.raises(datasets.DataUnavailableError, match="TEXTCLUSTER_DATA"):
        load_corpus("newsgroups")


def test_no_library_starts_its_telemetry(tmp_path):
    """The environment is bare, since ONNX Runtime keeps quiet wherever it sees signs of CI."""
    program = """
import os
import textcluster

assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"  # Or we stop before anything can be sent
assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"
import onnxruntime
from huggingface_hub import constants

assert constants.HF_HUB_DISABLE_TELEMETRY
"""
    bare = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    bare |= dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA"], str(tmp_path))
    subprocess.run(
        [sys.executable, "-c", program], env=bare, cwd=Path(__file__).parents[1], check=True
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("builds", "gpus", "chosen"),
    [
        ("sm_75 sm_80 sm_90 compute_90", [(6, 1)], "cpu"),  # Too old
        ("sm_50 sm_80 sm_90", [(12, 0)], "cpu"),  # Too new
        ("sm_80 sm_90 compute_90", [(12, 0)], "cuda"),
        ("sm_80 sm_86", [(8, 9)], "cuda"),
        ("sm_86", [(8, 0)], "cpu"),
        ("sm_100a compute_100a", [(10, 3)], "cpu"),
        ("sm_90a", [(9, 0)], "cuda"),
        ("sm_75 sm_120", [(6, 1), (12, 0)], "cuda:1"),
        ("gfx90a gfx942", [(9, 4)], "cuda"),
    ],
)
def test_only_a_gpu_with_kernels_is_chosen(monkeypatch, builds, gpus, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: len(gpus))
    monkeypatch.setattr(torch.cuda, "get_arch_list", builds.split)
    monkeypatch.setattr(torch.cuda, "get_device_capability", gpus.__getitem__)
    assert choose_device("auto") == chosen
    if chosen != "cuda":
        with pytest.raises(ValueError, match="no kernels"):
            choose_device("cuda")
