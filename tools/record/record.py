#!/usr/bin/env python3
"""Record what a clusterdoc binary prints and writes, for compare.py to hold against another's.

The cases are the example site, the sites and the recorded Slurm clusters in tests/fixtures, and
the folders given. Each case becomes a folder of the record: a transcript of each command, with its
findings, summary and exit status, and a copy of the files that the commands wrote.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
FIXTURES = REPOSITORY / "tests" / "fixtures"
SPECS = REPOSITORY / "tools" / "sites" / "specs"
SAVED_OUTPUT = [
    "scontrol-nodes-oneliner.txt",
    "scontrol-partitions-oneliner.txt",
    "scontrol-config.txt",
    "sacctmgr-qos.txt",
]
BUILD_TIME = re.compile(r" in [\d.]+ m?s\b")


@dataclass
class Recorder:
    """Runs commands in the scratch folder `site`, and keeps their results in `out`."""

    binary: Path
    site: Path
    out: Path
    builds: bool

    def add(self, folder: Path, at: str = "") -> None:
        shutil.copytree(folder, self.site / at, symlinks=True, dirs_exist_ok=True)

    def run(self, name: str, *arguments: str) -> None:
        done = subprocess.run(
            [self.binary, *arguments],
            cwd=self.site,
            env=os.environ | {"NO_COLOR": "1"},
            capture_output=True,
            encoding="utf-8",
            errors="backslashreplace",
            check=False,
        )
        text = f"{done.stdout}{BUILD_TIME.sub('', done.stderr)}[exit {done.returncode}]\n"
        (self.out / f"{name}.txt").write_text(text.replace(str(self.site), "[site]"), "utf-8")

    def check_and_build(self) -> None:
        self.run("check", "check", "--format", "json")
        if self.builds:
            self.run("build", "build", "--allow-errors", "--out", "built")
            if (self.site / "built").is_dir():
                shutil.move(self.site / "built", self.out)


Case = Callable[[Recorder], None]


def example_site(recorder: Recorder) -> None:
    recorder.add(REPOSITORY / "content", "content")
    shutil.copy(REPOSITORY / "site.toml", recorder.site)
    recorder.check_and_build()


def new_site(recorder: Recorder) -> None:
    recorder.run("init", "init", ".")
    recorder.check_and_build()


def site(folder: Path, specs: Path | None, recorder: Recorder) -> None:
    recorder.add(folder)
    if specs:
        recorder.add(specs, "docs")
    recorder.check_and_build()


def recorded_scripts(jobs: Path) -> Iterator[str]:
    for job in map(json.loads, jobs.read_text("utf-8").splitlines()):
        yield job.get("script") or f"#!/bin/bash\n#SBATCH {job['options']}\n"


def cluster(folder: Path, inputs: list[str], jobs: Path | None, recorder: Recorder) -> None:
    """Imports Slurm's output, lints `jobs` and the folder's scripts, and builds the site."""
    recorder.add(folder)
    (recorder.site / "site.toml").write_text('title = "Docs"\n')
    (recorder.site / "content").mkdir()
    (recorder.site / "content" / "index.md").write_text("# Home\n")
    recorder.run("import", "import", "slurm", "--cluster", "c", *inputs)
    spec = recorder.site / "content" / "c" / "cluster.toml"
    if not spec.exists():
        return
    shutil.copy(spec, recorder.out)
    recorder.run("drift", "drift", "--cluster", "c", *inputs)
    if jobs:
        for line, script in enumerate(recorded_scripts(jobs), 1):
            (recorder.site / f"{line:04}.sh").write_text(script, "utf-8")
    if scripts := sorted(script.name for script in recorder.site.glob("*.sh")):
        recorder.run("lint", "lint", "--cluster", "c", *scripts)
    recorder.check_and_build()


def subfolders(folder: Path) -> list[Path]:
    found = sorted(path for path in folder.glob("*") if path.is_dir())
    if not found:
        sys.exit(f"{folder} is missing, or holds no folder")
    return found


def own_cases() -> Iterator[tuple[str, Case]]:
    yield "own/example", example_site
    yield "own/init", new_site
    for settings in sorted(FIXTURES.rglob("site.toml")):
        yield f"own/{settings.relative_to(FIXTURES).parts[0]}", partial(site, settings.parent, None)
    for folder in [*subfolders(FIXTURES / "slurm"), FIXTURES / "slurm-quirks"]:
        jobs = folder / "jobs.jsonl" if (folder / "jobs.jsonl").exists() else None
        for saved in sorted(path.parent for path in folder.rglob(SAVED_OUTPUT[0])):
            name = folder.name if saved.name in (folder.name, "show") else saved.name
            yield f"show/{name}", partial(cluster, saved, SAVED_OUTPUT, jobs)
        inputs = [name for name in ("slurm.conf", "sacctmgr-qos.txt") if (folder / name).exists()]
        yield f"conf/{folder.name}", partial(cluster, folder, inputs, None)


def given_cases(sites: list[Path], clusters: list[Path]) -> Iterator[tuple[str, Case]]:
    for parent in sites:
        for folder in subfolders(parent):
            name = f"{parent.resolve().name}/{folder.name}"
            yield name, partial(site, folder, None)
            if (SPECS / folder.name).is_dir():
                yield f"{name}+specs", partial(site, folder, SPECS / folder.name)
    for parent in clusters:
        for folder in subfolders(parent):
            inputs = sorted(p.name for p in folder.iterdir() if p.suffix in (".conf", ".txt"))
            yield f"{parent.resolve().name}/{folder.name}", partial(cluster, folder, inputs, None)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="the clusterdoc to run")
    parser.add_argument("record", type=Path, help="the folder to write, which must not exist")
    parser.add_argument(
        "patterns", nargs="*", default=["*"], help="the cases to record, such as 'own/*'"
    )
    for option, holds in {
        "--sites": "a site; one that has specs in tools/sites/specs is also recorded with them",
        "--clusters": "a cluster's saved output (*.conf, *.txt) and batch scripts (*.sh)",
    }.items():
        text = f"each folder in it holds {holds}; may be repeated"
        parser.add_argument(
            option, type=Path, action="append", default=[], metavar="FOLDER", help=text
        )
    parser.add_argument("--no-build", action="store_true", help="record findings only")
    return parser.parse_intermixed_args()


def main() -> None:
    arguments = parse_arguments()
    cases = dict([*own_cases(), *given_cases(arguments.sites, arguments.clusters)])
    for pattern in arguments.patterns:
        if not any(fnmatch(name, pattern) for name in cases):
            sys.exit(f"no case matches {pattern}; the cases are {' '.join(cases)}")
    if arguments.record.exists():
        sys.exit(f"{arguments.record} exists")
    chosen = [name for name in cases if any(fnmatch(name, p) for p in arguments.patterns)]
    for name in chosen:
        out = arguments.record / name
        out.mkdir(parents=True)
        with tempfile.TemporaryDirectory() as scratch:
            binary = arguments.binary.resolve()
            cases[name](Recorder(binary, Path(scratch).resolve(), out, not arguments.no_build))
    print(f"recorded {len(chosen)} of {len(cases)} cases")


if __name__ == "__main__":
    main()
