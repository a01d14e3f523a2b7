#!/usr/bin/env python3
"""Print THIRD-PARTY-NOTICES.txt: the licences of all that is compiled into the binary."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE = re.compile(r"(licen[cs]e|copying|notice|unlicense|copyright)(?!.*\.(rs|py|c|h)$)", re.I)
PLATFORMS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin"]
RULE = "-" * 80
INTRO = """Third-party notices

clusterdoc is built with the works below. Where a work offers a choice of licences that includes
the MIT licence, it is used under that. `clusterdoc licenses` prints this file, followed by the
notices of the highlighting grammars.
"""


def cargo(*args: str) -> str:
    command = ["cargo", *args, "--locked", "--quiet"]
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def linked() -> set[str]:
    """Return `name vVERSION` for each crate that ends up in the binary."""
    targets = [f"--target={platform}" for platform in PLATFORMS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    return {" ".join(line.split()[:2]) for line in tree.splitlines()}


def licence_files(folder: Path, expression: str) -> list[Path]:
    """Return a crate's licence files, and those of any C library that it bundles."""
    own = sorted(path for path in folder.iterdir() if path.is_file() and LICENCE.match(path.name))
    mit = [path for path in own if "mit" in path.name.lower()]
    if mit and " AND " not in expression:
        own = mit + [path for path in own if path.name.lower().startswith("notice")]
    inner = folder.glob("*/**/*") if "-sys-" in folder.name else []
    return own + sorted(path for path in inner if path.is_file() and LICENCE.match(path.name))


def main() -> None:
    works: dict[str, set[str]] = defaultdict(set)
    wanted = linked()
    platforms = [f"--filter-platform={platform}" for platform in PLATFORMS]
    for package in json.loads(cargo("metadata", "--format-version=1", *platforms))["packages"]:
        name, expression = package["name"], package["license"] or ""
        if package["source"] is None or f"{name} v{package['version']}" not in wanted:
            continue
        files = licence_files(Path(package["manifest_path"]).parent, expression)
        texts = [path.read_text("utf-8", "replace") for path in files]
        authors = ", ".join(author.split(" <")[0] for author in package["authors"]) or "its authors"
        for text in texts or [f"By {authors}, under {expression}."]:
            works[text].add(name)
    for path in sorted((ROOT / "src/markdown/icons").glob("LICENSE-*.txt")):
        works[path.read_text("utf-8")].add(f"{path.stem.removeprefix('LICENSE-')} icons")
    works[(ROOT / "src/site/mermaid/LICENSES.txt").read_text("utf-8")].add("mermaid")
    works[(ROOT / "src/site/calendars/LICENSE.txt").read_text("utf-8")].add("Unicode CLDR")

    merged: dict[str, tuple[str, set[str]]] = {}
    for text, names in sorted(works.items()):
        merged.setdefault(" ".join(text.split()), (text, set()))[1].update(names)
    sys.stdout.write(INTRO)
    for text, names in sorted(merged.values(), key=lambda work: (sorted(work[1]), work[0])):
        body = "\n".join(line.rstrip() for line in text.strip().splitlines())
        sys.stdout.write(f"\n{RULE}\n{', '.join(sorted(names))}\n{RULE}\n\n{body}\n")


if __name__ == "__main__":
    main()
