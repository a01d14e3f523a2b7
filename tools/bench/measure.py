"""Runs commands and measures them."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def row(work: str, ours: object, peer: object = "", ratio: str = "") -> None:
    print(f"| {work} | {ours} | {peer} | {ratio} |", flush=True)


def run(command: Command, folder: Path, accepted: tuple[int, ...] = (0,)) -> Cost:
    """Return the wall time and the peak memory of one run."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in accepted:
        sys.exit(f"{' '.join(map(str, command[:4]))} in {folder} exited with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )


def side_by_side(builds: list[tuple[Command, Path]], out: Path, runs: int) -> list[Cost]:
    """Run the builds in turn, each into an empty `out`, and return the median of each."""
    costs: list[list[Cost]] = [[] for _ in builds]
    for _ in range(runs):
        for (command, folder), its_costs in zip(builds, costs, strict=True):
            shutil.rmtree(out, ignore_errors=True)
            its_costs.append(run(command, folder))
    return [median(its_costs) for its_costs in costs]
