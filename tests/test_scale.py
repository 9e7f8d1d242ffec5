"""Large sources, real kills, a full disk, the path for a GPU, and two processes on loopback."""

import json
import multiprocessing
import os
import pickle
import resource
import signal
import socket
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from textcluster import TextClusterer, evaluate, open_texts
from textcluster.cli import main
from textcluster.core import devices
from textcluster.io import tables
from textcluster.neural import batches, runs
from textcluster.neural.distributed import join_process_group
from textcluster.neural.runs import Checkpoint
from textcluster.text.samples import make_texts

POSTS = make_texts((500, 300, 200), n_sentences=2)
TEXTS = POSTS["text"].tolist()
FIT = "fit posts.csv --encoder bag --clusters 3 --sample-size 200 --quiet"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tables, "BATCH_ROWS", 300)
    POSTS.to_csv("posts.csv", index=False)


def run(command):
    return main(command.split())


def contents(folder):
    files = filter(Path.is_file, Path(folder).rglob("*"))
    return {path.relative_to(folder): path.read_bytes() for path in files}


def accuracy(labels):
    return evaluate(POSTS["label"], labels)["accuracy"]


def test_a_large_source_keeps_the_promises():
    rows = [*TEXTS, None, *TEXTS[-1:] * 600]  # The copies make the rarest topic the largest
    source = open_texts(lambda: rows, sample_size=200)
    model = TextClusterer(3, encoder="bag").fit(source)
    assert len(model.state_.training.texts) == 200
    assert accuracy(model.labels_[:1000]) > 0.98
    assert model.labels_[1000:].tolist() == [-1] + [0] * 600
    backwards = TextClusterer(3, encoder="bag").fit(open_texts(lambda: rows[::-1], sample_size=200))
    assert np.array_equal(backwards.labels_[::-1], model.labels_)
    both = (model.assign(texts, novelty=True) for texts in (source, rows))
    pd.testing.assert_frame_equal(*both, atol=1e-4)
    loaded = pickle.loads(pickle.dumps(model))
    for edit in [
        lambda: model,
        lambda: model.merge([1, 2]),
        lambda: model.split(1),
        lambda: model.recut(2),
        lambda: loaded.split(0, texts=source),
    ]:
        edited = edit()
        assert np.array_equal(edited.labels_, edited.predict(rows))
        assert np.array_equal(edited.labels_, edited.predict(source))
        sizes = np.bincount(edited.labels_[edited.labels_ >= 0])[edited.clusters_]
        assert edited.describe()["size"].tolist() == sizes.tolist()
    assert "an even sample" in model.report("report.html").read_text("utf-8")
    with pytest.raises(ValueError, match="known= needs texts that fit"):
        model.fit(source, known=[None] * len(rows))


def test_a_stream_is_learnt_from_its_order():
    # No line shares a word with a line of another style, so only their order joins the styles
    lines = make_texts((1500, 1500, 1500), n_sentences=1)
    styled = [" ".join(f"{w}{i % 2}" for w in t[:-1].split()) for i, t in enumerate(lines["text"])]
    Path("stream.txt").write_text("\n".join(styled))
    model = TextClusterer(3, encoder="bag", pairs="stream")
    labels = model.fit_predict(open_texts("stream.txt", sample_size=1000))
    assert evaluate(lines["label"], labels)["accuracy"] > 0.9


def test_shards_in_and_shards_out():
    Path("shards").mkdir()
    for start in (0, 500):
        POSTS[start : start + 500].to_parquet(f"shards/{start}.parquet")
    assert run(FIT) == run(FIT.replace("posts.csv", "shards") + " --out many") == 0
    assert run("predict many shards") == 0
    expected = pd.read_csv("result/clustered.csv")
    for name in ("many/clustered", "shards_clustered"):
        pd.testing.assert_frame_equal(pd.read_parquet(name).reset_index(drop=True), expected)
    Path("shards_clustered/mine.txt").touch()
    assert run("predict many shards --force") == 1
    assert Path("shards_clustered/mine.txt").exists()


def doomed(command, event, word, nth):
    """Run a command, and be killed just before the nth such event on a path with this word."""
    tables.BATCH_ROWS = 300
    seen = count(1)
    runs.Checkpoint = partial(Checkpoint, seconds=0)

    def watch(name, arguments):
        if name == event and word in str(arguments[0]) and next(seen) == nth:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    sys.exit(run(command))


def exit_code(*job):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["textcluster.clusterer", "textcluster.views.report", "torch._dynamo"]
    )
    (process := context.Process(target=doomed, args=job)).start()
    process.join()
    return process.exitcode


NEVER = "none", "", 0


def test_a_fit_survives_kills_at_every_stage(capsys):
    assert exit_code(f"{FIT} --out alone", *NEVER) == 0
    for moment in [
        ("os.rename", "job.json", 1),
        ("os.rename", "shards.draft", 100),
        ("os.rename", "corpus.draft", 1),
        ("os.rename", "bag.pt", 25),
        ("os.rename", "labels-", 3),
        ("open", "report.html", 1),
    ]:
        assert exit_code(f"{FIT} --resume", *moment) == -signal.SIGKILL
        assert not Path("result").exists()
    kept = contents("result.partial/checkpoints")
    POSTS[1:].to_csv("other.csv", index=False)
    for command, message in [
        (FIT, "Pass --resume"),
        (f"{FIT} --resume --seed 1", "differs: seed."),
        (f"{FIT.replace('posts', 'other')} --resume", "differs: texts."),
    ]:
        assert (run(command), contents("result.partial/checkpoints")) == (1, kept)
        assert message in capsys.readouterr().err
    assert exit_code(f"{FIT} --resume", "os.remove", "-", 20) == -signal.SIGKILL  # While tidying
    assert exit_code(f"{FIT} --resume", *NEVER) == 0
    assert contents("result") == contents("alone")
    assert not Path("result.partial").exists()

    predict = "predict alone posts.csv --quiet --resume"
    assert exit_code(predict, "os.rename", "labels-", 3) == -signal.SIGKILL
    assert exit_code(predict, "os.rename", "labels-", 3) == 0  # Two of the four were left to do
    assert Path("posts_clustered.csv").read_bytes() == Path("alone/clustered.csv").read_bytes()


def test_a_network_survives_a_kill():
    POSTS[::10].to_csv("posts.csv", index=False)
    fit = f"{FIT} --encoder cnn --resume"
    assert exit_code(f"{fit} --out alone", *NEVER) == 0
    assert exit_code(fit, "os.rename", "network.pt", 5) == -signal.SIGKILL
    assert exit_code(fit, "os.rename", "network.pt", 58) == 0  # So it did not start again
    assert contents("result") == contents("alone")


def test_no_room_to_write_loses_nothing(capsys):
    assert run(FIT) == 0
    before = contents("result")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, limits[1]))  # Too little for the report
    try:
        assert run(f"{FIT} --force") == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    [line] = capsys.readouterr().err.splitlines()
    assert "no room" in line and "--resume" in line
    assert contents("result") == before
    assert run(f"{FIT} --force --resume") == 0
    assert contents("result") == before


@pytest.mark.parametrize("encoder", ["bag", "cnn"])
def test_the_path_for_a_gpu_on_the_cpu(monkeypatch, encoder):
    with monkeypatch.context() as patch:
        for module in (devices, batches):
            patch.setattr(module, "is_gpu", lambda _: True)
        patch.setattr(torch.cuda, "is_bf16_supported", lambda **_: True)
        model = TextClusterer(3, encoder=encoder, device="cpu").fit(TEXTS[::5])
        labels = model.predict(TEXTS)
        vectors = model.transform(TEXTS)
        model.save("model")
    assert accuracy(labels) > 0.8
    loaded = TextClusterer.load("model", device="cpu")
    assert np.array_equal(loaded.predict(TEXTS), labels)
    assert np.allclose(loaded.transform(TEXTS), vectors, atol=1e-5)


@pytest.mark.parametrize(
    ("device", "processes", "nccl", "expected"),
    [
        ("auto", 2, True, [1, "cpu:gloo,cuda:nccl"]),
        ("auto", 2, False, [1, "gloo"]),
        ("cpu", 3, True, ["gloo"]),
        ("auto", 3, True, None),
        ("cuda:0", 2, True, None),
    ],
)
def test_each_process_gets_its_own_gpu(monkeypatch, device, processes, nccl, expected):
    calls = []
    for name, value in {
        "WORLD_SIZE": processes,
        "LOCAL_WORLD_SIZE": processes,
        "LOCAL_RANK": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "set_device", calls.append)
    monkeypatch.setattr(torch.distributed, "is_nccl_available", lambda: nccl)
    monkeypatch.setattr(
        torch.distributed, "init_process_group", lambda backend, **_: calls.append(backend)
    )
    for name in ("get_rank", "get_world_size"):
        monkeypatch.setattr(torch.distributed, name, lambda: 1)
    if expected is None:
        with pytest.raises(ValueError, match="need a GPU each"):
            join_process_group(device)
    else:
        join_process_group(device)
    assert calls == (expected or [])


def test_a_gpu_that_cannot_be_used_is_not_chosen(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert devices.choose_device() == "cpu"


def test_training_under_torchrun():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = (
        f"-m torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    command = f"{launch} -m textcluster {FIT} --device cpu --distributed --json"
    done = subprocess.run(
        [sys.executable, *command.split()], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["rows"] == 1000  # One process speaks
    assert accuracy(pd.read_csv("result/clustered.csv")["cluster"]) > 0.98
    assert run(f"{FIT} --device cpu --out alone") == 0
    shared, alone = (
        TextClusterer.load(f"{name}/model").history_["loss"] for name in ("result", "alone")
    )
    # The first loss is at the same weights, but is the mean over both processes' batches
    assert shared[1] == pytest.approx(alone[1], rel=0.01) and not np.allclose(shared, alone)


def test_prediction_with_dask():
    import dask.dataframe as dd
    from distributed import Client

    model = TextClusterer(3, encoder="bag").fit(open_texts("posts.csv", sample_size=200))
    table = pd.DataFrame({"text": [*TEXTS, None, ""]}, index=np.arange(1002) * 2)
    parts = dd.from_pandas(table, npartitions=5).query("index > 600")  # The first is left empty
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with Client(n_workers=1, threads_per_worker=2, processes=True, **options):
        found = parts.assign(label=model.predict(parts["text"])).compute()
        assigned = model.assign(parts["text"], novelty=True).compute()
    expected = model.assign(table["text"].loc[601:], novelty=True)
    assert found["label"].equals(expected["cluster"])
    pd.testing.assert_frame_equal(assigned, expected, check_dtype=False, atol=1e-4)
    with pytest.raises(TypeError, match="Pass the column"):
        model.predict(parts)
