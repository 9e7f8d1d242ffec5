"""Run the paper's experiments, and write benchmarks/results/zhou.jsonl.

Each run is saved as it ends, and a run that is already there is skipped, so the same command
resumes. `--again` first forgets the runs of the parts that are named.
"""

from __future__ import annotations

import argparse
import json
from pathlib import Path

import torch
from threadpoolctl import threadpool_limits

from benchmarks.zhou.plan import plan
from benchmarks.zhou.tasks import Result, Setup, describe, load_task
from textcluster.core.devices import choose_device

RESULTS = Path(__file__).parents[1] / "results" / "zhou.jsonl"


def save(results: list[Result], path: Path) -> None:
    """Replace the file in one move, so that an interruption loses nothing."""
    draft = path.with_suffix(".part")
    lines = sorted(json.dumps(result, separators=(",", ":")) + "\n" for result in results)
    draft.write_text("".join(lines))
    draft.replace(path)


def main() -> None:
    known = list(dict.fromkeys(run.part for run in plan()))
    parser = argparse.ArgumentParser("python -m benchmarks.zhou", description=__doc__)
    parser.add_argument(
        "parts", nargs="*", default=known, help=f"of {', '.join(known)}; all if none"
    )
    parser.add_argument("--again", action="store_true", help="redo finished runs")
    parser.add_argument("--seeds", type=int, default=8, help="the most seeds for any run")
    parser.add_argument("--device", default="auto", help="where the networks are trained")
    parser.add_argument("--word-vectors", default="en_core_web_lg", help="or glove.840B.300d")
    parser.add_argument("--tiny", action="store_true", help="a few steps on made-up texts")
    parser.add_argument("--out", type=Path, default=RESULTS)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(known):
        parser.error(f"there is no part {unknown.pop()!r}; choose from {', '.join(known)}")
    if options.tiny and options.out == RESULTS:
        parser.error("--tiny needs --out, to keep its results apart from the real ones")

    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Weights that L2 drives toward 0 would slow the arithmetic
    threadpool_limits(1)
    setup = Setup(options.tiny, choose_device(options.device), options.word_vectors)
    lines = options.out.read_text().splitlines() if options.out.exists() else []
    results = [json.loads(line) for line in lines]
    if options.again:
        results = [result for result in results if result["part"] not in options.parts]
    for seed in range(options.seeds):
        for run in plan():
            key = {"part": run.part, "method": run.method, "task": run.task, "seed": seed}
            done = any(key.items() <= result.items() for result in results)
            if run.part in options.parts and seed < run.seeds and not done:
                result = run.work(load_task(run.task, options.tiny), seed, setup)
                results.append({**key, "machine": describe("cpu"), **result})
                save(results, options.out)
                print(
                    *key.values(),
                    f"{result['accuracy']:.1%}",
                    f"{result['seconds']} s",
                    sep=", ",
                    flush=True,
                )


if __name__ == "__main__":
    main()
