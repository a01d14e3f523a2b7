#!/usr/bin/env python3
"""Compares `clusterdoc lint` with a real Slurm, on a cluster that it imports.

A cluster is a folder with `slurm.conf` and `sacctmgr-qos.txt`. What Slurm prints about it is saved
in `show/`, and its verdicts are added to `jobs.jsonl`, which `cargo test` replays. Without new jobs
to ask about, Slurm is not started and the recorded verdicts are compared.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jobs import Cluster, generate

REPOSITORY = Path(__file__).resolve().parents[2]
SCHEDULING_KEYS = re.compile(
    r"Configuration data|AccountingStorage(Enforce|TRES)|ClusterName|(Def|Max)MemPer|EnforcePart"
    r"|GresTypes|JobDefaults|JobSubmitPlugins|Licenses|Max(Array|Job|Tasks)|Select|SLURM_VERSION"
)
PASSING_STATE = re.compile(r" (LastBusyTime|BootTime|SlurmdStartTime|\w*Watts|ExtSensors\w+)=\S+")


def script(options: str) -> str:
    return f"#!/bin/bash\n#SBATCH {options}\nsrun hostname\n"


class Slurm:
    """A running `local-slurm.sh`."""

    def __init__(self, state: Path) -> None:
        self.state = state

    def start(self, *arguments: str) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            ["bash", str(Path(__file__).with_name("local-slurm.sh")), *arguments],
            env=os.environ | {"LOCAL_SLURM_STATE": str(self.state)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def call(self, *arguments: str) -> str:
        with self.start(*arguments) as process:
            output, _ = process.communicate()
        if process.returncode:
            sys.exit(f"local-slurm.sh {arguments[0]} failed")
        return output

    def save_description(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for name in ["scontrol-nodes-oneliner.txt", "scontrol-partitions-oneliner.txt"]:
            text = (self.state / "show" / name).read_text()
            (folder / name).write_text(PASSING_STATE.sub("", text))
        config = self.call("run", "scontrol", "show", "config").splitlines(keepends=True)
        (folder / "scontrol-config.txt").write_text("".join(filter(SCHEDULING_KEYS.match, config)))
        (folder / "sacctmgr-qos.txt").write_text(self.call("run", "sacctmgr", "-P", "show", "qos"))

    def ask(self, jobs: list[str]) -> Iterator[dict[str, str]]:
        loop = Path(__file__).with_name("ask-many.sh").read_text()
        with self.start("run", "bash", "-c", loop) as process:
            assert process.stdin and process.stdout
            for options in jobs:
                print(options, file=process.stdin, flush=True)
                outcome, _, reason = process.stdout.readline().strip().partition(" ")
                if not outcome:
                    sys.exit(f"no verdict on: {options}")
                verdict = {"options": options, "outcome": outcome}
                yield verdict | ({"reason": reason} if reason else {})


@contextmanager
def running(cluster: Path) -> Iterator[Slurm]:
    slurm = Slurm(Path(tempfile.mkdtemp(prefix="clusterdoc-slurm-")))
    slurm.call("start", str(cluster))
    try:
        yield slurm
    finally:
        slurm.call("stop")
        shutil.rmtree(slurm.state)


def read_jobs(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def record(arguments: argparse.Namespace) -> None:
    """Asks Slurm about the jobs that have no verdict yet."""
    cluster: Path = arguments.cluster
    known = {job["options"] for job in read_jobs(cluster / "jobs.jsonl")}
    with running(cluster) as slurm:
        if not (cluster / "show").exists():
            slurm.save_description(cluster / "show")
        asked = arguments.ask.read_text().splitlines() if arguments.ask else []
        asked += generate(Cluster.read(cluster / "show"), arguments.seed, arguments.count)
        with (cluster / "jobs.jsonl").open("a") as file:
            for verdict in slurm.ask([job for job in dict.fromkeys(asked) if job not in known]):
                print(json.dumps(verdict), file=file, flush=True)


def lint(clusterdoc: Path, cluster: Path, jobs: list[dict[str, str]]) -> dict[int, str]:
    """The first error of each job that has one, by the job's index."""
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        (site / "site.toml").write_text('title = "Comparison"\n')
        (site / "content").mkdir()
        shown = sorted(str(path.resolve()) for path in (cluster / "show").iterdir())
        importing = [str(clusterdoc), "import", "slurm", "--cluster", "c", *shown]
        subprocess.run(importing, cwd=site, check=True, capture_output=True)
        for index, job in enumerate(jobs):
            (site / str(index)).write_text(script(job["options"]))
        linting = [str(clusterdoc), "lint", "--cluster", "c", "--format", "json"]
        linting += map(str, range(len(jobs)))
        done = subprocess.run(linting, cwd=site, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    findings = [json.loads(line) for line in reversed(done.stdout.splitlines())]
    return {int(f["file"]): f["message"] for f in findings if f["severity"] == "error"}


def compare(clusterdoc: Path, cluster: Path) -> bool:
    """Prints each disagreement, and says whether at least 98% agree."""
    jobs = read_jobs(cluster / "jobs.jsonl")
    if not jobs or not (cluster / "show").is_dir():
        sys.exit(f"{cluster} has no jobs.jsonl and show/: record them with --count or --ask")
    errors = lint(clusterdoc, cluster, jobs)
    false_alarms = misses = 0
    for index, job in enumerate(jobs):
        if job["outcome"] == "started" and index in errors:
            false_alarms += 1
            print(f"false alarm: {job['options']}  # {errors[index]}")
        elif job["outcome"] != "started" and index not in errors:
            misses += 1
            print(f"miss: {job['options']}  # {job['outcome']}: {job.get('reason', '')}")
    started = sum(job["outcome"] == "started" for job in jobs)
    agreement = 1 - (false_alarms + misses) / len(jobs)
    print(
        f"{cluster.name}: {len(jobs)} jobs, {started} started; {agreement:.1%} agree, "
        f"{false_alarms} false alarms, {misses} misses"
    )
    return agreement >= 0.98


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cluster", type=Path)
    parser.add_argument("--count", type=int, default=0, help="jobs to generate and ask about")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--ask", type=Path, help="a file with the options of one job on each line")
    parser.add_argument("--clusterdoc", type=Path, default=REPOSITORY / "target/debug/clusterdoc")
    arguments = parser.parse_args()
    if arguments.count or arguments.ask:
        record(arguments)
    sys.exit(0 if compare(arguments.clusterdoc.resolve(), arguments.cluster) else 1)


if __name__ == "__main__":
    main()
