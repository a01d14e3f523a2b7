#!/usr/bin/env python3
"""Build and check three real MkDocs sites, and compare the results with what is known of them.

For each site this fails unless
- the build has the URLs, heading ids, tables and code blocks that Material gave it;
- `check` reports every fault in known-faults.tsv;
- every error and warning has a verdict in verdicts.tsv, and at least 95% of them are real;
- with a letter doubled in the first option of each job example's lines, 98% are reported.

`check` runs twice: on the site as it is, and with the specs in specs/ laid over its pages.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SITES = ("archer2", "cscs", "csc")
EQUAL_PAGES = 0.99
LEAKED_MARKERS = 2
REAL_FINDINGS = 0.95
FOUND_SLIPS = 0.98
# An option that follows a directive's marker or a Slurm command, and is long enough to misspell.
OPTION = re.compile(r"(?<!#)(?:#SBATCH|\bsrun|\bsalloc|\bsbatch) +--([a-z][a-z-]{4,})")
# csc's record has a heading "---" on the home page, which the page's text does not have. It is what
# Python-Markdown makes of that page's front matter with its one line, `template:`, taken out.
NOT_IN_THE_SOURCE = "/: missing heading ids: -"
OUTLINE = re.compile(r"URLs (\d+)/(\d+) .* ids (\d+)/(\d+) .* counts (\d+)/(\d+) .* markers (\d+)")


class Finding(NamedTuple):
    site: str
    file: str
    line: int
    rule: str

    def __str__(self) -> str:
        return f"{self.site}/{self.file}:{self.line} {self.rule}"


def read_table(name: str, column: str) -> dict[Finding, str]:
    """One column of a table of findings, whose rows may list several lines."""
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        return {
            Finding(row["site"], row["file"], int(line), row["rule"]): row[column]
            for row in csv.DictReader(file, delimiter="\t")
            for line in row["lines"].split(",")
        }


def run(*command: str | Path, statuses: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} exited with {done.returncode}\n{done.stderr}")
    return done.stdout


def compare_outline(binary: Path, root: Path, records: Path) -> list[str]:
    """Builds a site, and returns how it falls short of Material's build."""
    built = root.with_name(f"{root.name}-built")
    run(binary, "build", "--root", root, "--out", built, "--allow-errors")
    record = records / f"{root.name}.outline.json"
    report = run(sys.executable, records / "outline.py", "compare", record, built)
    summary = report.splitlines()[-1]
    print(f"{root.name}: {summary}")
    figures = OUTLINE.match(summary)
    if not figures:
        return [f"{root.name}: outline.py printed no summary"]
    urls, all_urls, ids, all_ids, equal, pages, leaks = map(int, figures.groups())
    ids += root.name == "csc" and NOT_IN_THE_SOURCE in report.splitlines()
    targets = {
        "a URL is missing": urls == all_urls,
        "a heading id is missing": ids == all_ids,
        "too many pages differ in tables or code blocks": equal >= EQUAL_PAGES * pages,
        "too many markers leak into the text": leaks <= LEAKED_MARKERS,
    }
    missed = [fault for fault, is_met in targets.items() if not is_met]
    return [f"{root.name}: {'; '.join(missed)}\n{report}"] if missed else []


def check(binary: Path, root: Path) -> list[tuple[Finding, str]]:
    """The findings of a site that are not allowed, each with its severity."""
    output = run(binary, "check", "--root", root, "--format", "json", statuses=(0, 1))
    return [
        (Finding(root.name, found["file"], found["line"], found["rule"]), found["severity"])
        for found in map(json.loads, output.splitlines())
        if found["allowed"] is None
    ]


def audit(label: str, findings: list[tuple[Finding, str]], expected: list[Finding]) -> list[str]:
    """Prints how many findings are real, and returns what is missed or has no verdict."""
    verdicts = read_table("verdicts.tsv", "verdict")
    reported = {finding for finding, _ in findings}
    found = [finding for finding, severity in findings if severity != "note"]
    real = Counter(f.rule for f in found if verdicts.get(f) == "real")
    total = Counter(f.rule for f in found)
    print(f"{label}: {real.total()} of {total.total()} errors and warnings are real")
    for rule, count in sorted(total.items()):
        print(f"    {rule}: {real[rule]} of {count}")
    failures = [f"{label}: not reported: {fault}" for fault in expected if fault not in reported]
    failures += [f"{label}: no verdict: {f}" for f in found if f not in verdicts]
    if real.total() < REAL_FINDINGS * total.total():
        failures.append(f"{label}: fewer than {REAL_FINDINGS:.0%} of the findings are real")
    return failures


def misspell(binary: Path, root: Path, shared: Path) -> list[str]:
    """Puts a slip into each line that gives one of Slurm's options, and counts those reported."""
    table = (shared / "slurm" / "sbatch-options.tsv").read_text("utf-8")
    options = {row.split("\t")[0] for row in table.splitlines()}
    planted = set()
    for page in sorted((root / "docs").rglob("*.md")):
        lines = page.read_text("utf-8").split("\n")
        name = page.relative_to(root).as_posix()
        for number, line in enumerate(lines, 1):
            if (option := OPTION.search(line)) and option[1] in options:
                second = option.start(1) + 1
                lines[number - 1] = line[: second + 1] + line[second:]
                planted.add(Finding(root.name, name, number, "unknown-option"))
        page.write_text("\n".join(lines), "utf-8")
    found = len(planted & {finding for finding, _ in check(binary, root)})
    print(f"{root.name}: {found} of {len(planted)} misspelt options are reported")
    return [f"{root.name}: too few slips are found"] if found < FOUND_SLIPS * len(planted) else []


def verify(binary: Path, records: Path, root: Path) -> list[str]:
    site = root.name
    with tarfile.open(records / f"{site}.tar.gz") as archive:
        archive.extractall(root.parent, filter="data")
    known = {
        f: needs for f, needs in read_table("known-faults.tsv", "needs").items() if f.site == site
    }
    failures = compare_outline(binary, root, records)
    without_spec = [fault for fault, needs in known.items() if needs != "spec"]
    failures += audit(f"{site} as it is", check(binary, root), without_spec)
    shutil.copytree(HERE / "specs" / site, root / "docs", dirs_exist_ok=True)
    failures += audit(f"{site} with specs", check(binary, root), list(known))
    return failures + misspell(binary, root, records.parent)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", type=Path, help="the clusterdoc to run")
    parser.add_argument(
        "--shared",
        type=Path,
        default=HERE.parents[2] / "shared",
        help="the folder whose sites/ holds the archives (default: ../shared)",
    )
    arguments = parser.parse_args()
    records = arguments.shared / "sites"
    if not records.is_dir():
        print(f"{records} is not there: the real sites were not compared")
        return 0
    with tempfile.TemporaryDirectory() as scratch:
        failures = [
            failure
            for site in SITES
            for failure in verify(arguments.binary.resolve(), records, Path(scratch) / site)
        ]
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
