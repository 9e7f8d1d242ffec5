"""The experiments of the text-clustering paper, at a tiny budget."""

import json
import sys
from pathlib import Path

import torch

from benchmarks.zhou import __main__ as program

ROOT = Path(__file__).parents[1]


def read(path):
    results = map(json.loads, path.read_text().splitlines())
    return {(r["method"], r["task"]): r for r in results if r["seed"] == 0}


def test_every_committed_run_can_be_made_and_resumed(tmp_path, monkeypatch, capsys):
    out = tmp_path / "zhou.jsonl"
    (words := tmp_path / "words.txt").write_text("oven 1 2\norbit 3 4\ngoal 0 -1\ncomet 2 2\n")
    options = ["--tiny", "--seeds", "1", "--word-vectors", str(words), "--out", str(out)]
    monkeypatch.setattr(sys, "argv", ["zhou", *options])
    for name in ("set_num_threads", "set_flush_denormal"):  # They would outlast the test
        monkeypatch.setattr(torch, name, bool)
    monkeypatch.setattr(program, "threadpool_limits", bool)
    program.main()
    fresh = read(out)
    committed = read(ROOT / "benchmarks/results/zhou.jsonl")
    assert fresh.keys() == committed.keys()
    for run, result in committed.items():
        assert set(fresh[run]) == set(result), run
    assert fresh["default", "20 classes"]["accuracy"] > 0.9

    lines = out.read_text().splitlines(keepends=True)
    out.write_text("".join(lines[1:]))  # As if the command had been stopped one run early
    capsys.readouterr()
    program.main()
    assert len(capsys.readouterr().out.splitlines()) == 1
    assert {run: r["accuracy"] for run, r in read(out).items()} == {
        run: r["accuracy"] for run, r in fresh.items()
    }
