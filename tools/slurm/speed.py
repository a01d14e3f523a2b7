#!/usr/bin/env python3
"""Times `import slurm` of a large invented cluster, and `lint` of many scripts against it."""

import argparse
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from compare import REPOSITORY, script
from jobs import Cluster, generate

MODEL = REPOSITORY / "tests/fixtures/slurm/zeta/show"
PARTITIONS = 40
NODE_TYPES = 100


def describe(folder: Path, nodes: int) -> None:
    """Writes saved output in which every partition has a third of the nodes, of many types."""
    shutil.copytree(MODEL, folder)
    size = nodes // NODE_TYPES
    members = {p: range(p % 3, NODE_TYPES, 3) for p in range(PARTITIONS)}
    with (folder / "scontrol-nodes-oneliner.txt").open("w") as file:
        for kind in range(NODE_TYPES):
            cores, gres = 16 + kind % 8 * 8, "(null)" if kind % 4 else f"gpu:g{kind % 5}:4"
            within = ",".join(f"p{p}" for p, kinds in members.items() if kind in kinds)
            for number in range(size):
                print(
                    f"NodeName=t{kind}n{number:04} CoresPerSocket={cores} CPUTot={cores * 4}",
                    f"AvailableFeatures=f{kind},gen{kind % 7} Gres={gres}",
                    f"RealMemory={128000 + kind * 4000} Sockets=2 Boards=1 State=IDLE",
                    f"ThreadsPerCore=2 TmpDisk=0 Weight=1 Partitions={within}",
                    f"CfgTRES=cpu={cores * 4} AllocTRES= CapWatts=n/a",
                    file=file,
                )
    partitions = folder / "scontrol-partitions-oneliner.txt"
    fields = dict(field.split("=", 1) for field in partitions.read_text().splitlines()[0].split())
    with partitions.open("w") as file:
        for p, kinds in members.items():
            fields |= {
                "PartitionName": f"p{p}",
                "Default": "NO" if p else "YES",
                "Nodes": ",".join(f"t{kind}n[0000-{size - 1:04}]" for kind in kinds),
                "TotalNodes": str(len(kinds) * size),
            }
            print(*(f"{key}={value}" for key, value in fields.items()), file=file)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(label: str, command: list[str], site: Path, status: int) -> None:
    wall, cpu = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, cwd=site, capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise SystemExit(done.stdout + done.stderr)
    print(f"{label}: {time.perf_counter() - wall:.2f} s, {cpu_seconds() - cpu:.2f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=10_000)
    parser.add_argument("--scripts", type=int, default=1000)
    parser.add_argument("--clusterdoc", type=Path, default=REPOSITORY / "target/release/clusterdoc")
    arguments = parser.parse_args()
    clusterdoc = str(arguments.clusterdoc.resolve())
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder)
        (site / "site.toml").write_text('title = "Speed"\n')
        (site / "content").mkdir()
        describe(site / "show", arguments.nodes)
        jobs = generate(Cluster.read(site / "show"), 1, arguments.scripts)
        for index, options in enumerate(jobs):
            (site / f"{index}.sh").write_text(script(options))
        shown = sorted(map(str, (site / "show").iterdir()))
        importing = [clusterdoc, "import", "slurm", "--cluster", "c", *shown]
        timed(f"import of {arguments.nodes} nodes", importing, site, 0)
        linting = [clusterdoc, "lint", "--cluster", "c", *(f"{i}.sh" for i in range(len(jobs)))]
        timed(f"lint of {len(jobs)} scripts", linting, site, 1)


if __name__ == "__main__":
    main()
