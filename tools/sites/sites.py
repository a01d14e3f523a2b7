"""What the tools for real sites share: the list of sites, copies of them, and their findings."""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent


def read_table(name: str) -> list[dict[str, str]]:
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


SITES = {row["name"]: row for row in read_table("sites.tsv")}
TUNED = [name for name, row in SITES.items() if row["kind"] == "tuned"]


@dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    rule: str
    severity: str = field(default="", compare=False)
    message: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.file}:{self.line} {self.rule}"


def run(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}\n{done.stderr}")
    return done.stdout


@dataclass
class Site:
    """A copy of a real site, which may be changed."""

    name: str
    root: Path
    binary: Path

    def add_specs(self) -> bool:
        """Lays the site's specs over its pages, and says whether it has any."""
        specs = HERE / "specs" / self.name
        if specs.is_dir():
            shutil.copytree(specs, self.root / "docs", dirs_exist_ok=True)
        return specs.is_dir()

    def adapt_settings(self) -> None:
        """Makes the change to its settings that the site would make on switching, if it has one."""
        if (patch := HERE / "settings" / f"{self.name}.patch").exists():
            run("git", "-C", self.root, "apply", patch)

    def build(self) -> Path:
        """Builds the site, whatever errors it has, and returns the folder of the result."""
        built = self.root.with_name("built")
        run(self.binary, "build", "--root", self.root, "--out", built, "--allow-errors")
        return built

    def check(self, *options: str) -> list[Finding]:
        """The findings that are not allowed."""
        command = ("check", "--root", str(self.root), "--format", "json", *options)
        output = run(self.binary, *command, statuses=(0, 1))
        return [
            Finding(*(found[key] for key in ("file", "line", "rule", "severity", "message")))
            for found in map(json.loads, output.splitlines())
            if found["allowed"] is None
        ]


@contextmanager
def copy_of(name: str, arguments: argparse.Namespace) -> Iterator[Site]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch) / name
        if (arguments.sites / name).is_dir():
            history = shutil.ignore_patterns(".git")
            shutil.copytree(arguments.sites / name, root, symlinks=True, ignore=history)
        else:
            with tarfile.open(arguments.sites / f"{name}.tar.gz") as archive:
                archive.extractall(scratch, filter="data")
        yield Site(name, root / SITES[name]["folder"], arguments.binary.resolve())


def holds(sites: Path, name: str) -> bool:
    """Whether the folder has that site. Only a git checkout can be asked for its commit."""
    folder = sites / name
    if (folder / ".git").exists():
        return run("git", "-C", folder, "rev-parse", "HEAD").startswith(SITES[name]["commit"])
    return folder.is_dir() or (sites / f"{name}.tar.gz").is_file()


def parse_arguments(about: str | None, known: list[str], default: list[str]) -> argparse.Namespace:
    """Reads `binary`, `names` and `sites`, and exits unless each named site is in that folder."""
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="the clusterdoc to run")
    parser.add_argument("names", nargs="*", default=default, help=f"default: {' '.join(default)}")
    parser.add_argument(
        "--sites",
        type=Path,
        default=os.environ.get("CLUSTERDOC_SITES") or None,
        metavar="FOLDER",
        help="holds each site of sites.tsv, as NAME/ or NAME.tar.gz (default: $CLUSTERDOC_SITES)",
    )
    arguments = parser.parse_intermixed_args()
    if not arguments.sites:
        parser.error("give the folder of the sites with --sites or CLUSTERDOC_SITES")
    if not arguments.binary.is_file():
        parser.error(f"there is no file {arguments.binary}")
    for name in arguments.names:
        if name not in known:
            parser.error(f"{name} is not one of {', '.join(known)}")
        if not holds(arguments.sites, name):
            source = f"{SITES[name]['repository']} at commit {SITES[name]['commit']}"
            parser.error(f"{arguments.sites / name} must hold {source}")
    return arguments
