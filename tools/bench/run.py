#!/usr/bin/env python3
"""Run clusterdoc and its peers side by side, and print a table of ratios. For Linux.

`hugo`, `pagefind` and `mkdocs` (with Material) are taken from PATH. If a part lacks its peer or
its site, nothing is run: choose the other parts with --only.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import editor
import growth
import hugo
import preview
from measure import Command, Cost, row, run, side_by_side

HERE = Path(__file__).resolve().parent
# Each part, with the programs that it needs.
PARTS = {
    "build": ["hugo", "pagefind"],
    "large": [],
    "archer2": ["mkdocs"],
    "serve": ["hugo"],
    "serve-large": ["hugo"],
    "editor": [],
    "endurance": [],
    "growth": [],
}


class Bench:
    def __init__(self, ours: Path, work: Path) -> None:
        self.ours, self.work, self.out = ours, work, work / "out"
        self.build: Command = [ours, "build", "--out", self.out]

    def corpus(self, pages: int) -> Path:
        folder = self.work / f"corpus-{pages}"
        if not folder.exists():
            script = HERE / "make_corpus.py"
            subprocess.run(
                [sys.executable, script, f"--pages={pages}", f"--out={folder}"], check=True
            )
        return folder

    def hugo_site(self, pages: int) -> Path:
        folder = self.work / f"hugo-{pages}"
        if not folder.exists():
            hugo.lay_out(self.corpus(pages) / "content", folder)
        return folder

    def against_hugo(self) -> None:
        peer: Command = ["hugo", "--destination", self.out, "--ignoreCache"]
        builds = [(self.build, self.corpus(1000)), (peer, self.hugo_site(1000))]
        ours, theirs = side_by_side(builds, self.out, 5)
        work = "Cold build, 1,000 pages"
        row(work, ours, f"Hugo {theirs}", speed(ours, theirs))
        index = run(["pagefind", "--site", self.out], self.work)
        both = Cost(theirs.seconds + index.seconds, max(theirs.megabytes, index.megabytes))
        row(work, ours, f"Hugo and Pagefind {both}", speed(ours, both))

    def large(self) -> None:
        sizes = []
        for pages in (1000, 10_000):
            side_by_side([(self.build, self.corpus(pages))], self.out, 1)
            sizes.append(sum(path.stat().st_size for path in self.out.rglob("*") if path.is_file()))
        builds = [(self.build, self.corpus(pages)) for pages in (1000, 10_000)]
        small, large = side_by_side(builds, self.out, 3)
        ratio = f"{large.seconds / small.seconds:.1f}× the time"
        row("Cold build, 10,000 pages", large, f"1,000 pages: {small}", ratio)
        few, many = (f"{size / 1e6:.0f} MB" for size in sizes)
        row("Its output", many, f"1,000 pages: {few}", f"{sizes[1] / sizes[0]:.1f}× the size")

    def against_material(self, checkout: Path) -> None:
        history = shutil.ignore_patterns(".git")
        site = shutil.copytree(checkout, self.work / "archer2", ignore=history)
        peer: Command = ["mkdocs", "build", "--site-dir", self.out]
        builds = [([*self.build, "--allow-errors"], site), (peer, site)]
        ours, theirs = side_by_side(builds, self.out, 5)
        row("Cold build, the archer2 site", ours, f"Material {theirs}", speed(ours, theirs))

    def run(self, part: str, sites: Path | None) -> None:
        match part:
            case "build":
                self.against_hugo()
            case "large":
                self.large()
            case "archer2" if sites:
                self.against_material(sites / "archer2")
            case "serve" | "serve-large":
                pages = 1000 if part == "serve" else 10_000
                preview.compare(self.ours, self.corpus(pages), "hugo", self.hugo_site(pages), pages)
            case "editor":
                editor.typing(self.ours, self.corpus(1000), 1000)
            case "endurance":
                preview.endurance(self.ours, self.corpus(1000))
            case "growth":
                growth.tenfold(self.ours, self.corpus(1000), self.work)


def speed(ours: Cost, theirs: Cost) -> str:
    return f"{theirs.seconds / ours.seconds:.1f}×"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="may be repeated")
    parser.add_argument("--binary", type=Path, help="default: a fresh release build")
    parser.add_argument(
        "--sites",
        type=Path,
        default=os.environ.get("CLUSTERDOC_SITES") or None,
        metavar="FOLDER",
        help="holds archer2, as tools/sites/sites.tsv names it (default: $CLUSTERDOC_SITES)",
    )
    parser.add_argument("--work", type=Path, default=Path("/dev/shm"), help="default: %(default)s")
    args = parser.parse_args()
    parts = args.only or list(PARTS)
    for part in parts:
        if missing := [peer for peer in PARTS[part] if not shutil.which(peer)]:
            parser.error(f"the part `{part}` needs {' and '.join(missing)} on PATH")
    if "archer2" in parts and not (args.sites and (args.sites / "archer2").is_dir()):
        parser.error("the part `archer2` needs that site, in --sites or CLUSTERDOC_SITES")
    if not args.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE, check=True)
    ours = (args.binary or HERE.parents[1] / "target/release/clusterdoc").resolve()
    print("| Work | clusterdoc | Compared with | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory(dir=args.work) as work:
        bench = Bench(ours, Path(work))
        for part in parts:
            bench.run(part, args.sites)


if __name__ == "__main__":
    main()
