#!/usr/bin/env python3
"""Change the specs of real sites, and count the outdated places that `check --since` reports.

Each change of since-changes.tsv is made by itself. since.tsv has the model-labelled lines that then
give an old figure or name: `old` ones should be reported, and `doubtful` ones may be. A line counts
as reported if the change brings it an error or a warning of any rule, since a place gets only one
finding. An `outdated-figure` on any other line is about something else. The rules were tuned on the
set `tuned`, and SINCE_SETS=held or SINCE_SETS=tuned scores only one set.
This prints a score, and holds it to no target.
"""

import os
import sys
from collections import Counter, defaultdict
from pathlib import Path

from sites import Site, copy_of, parse_arguments, read_table, run

RULE = "outdated-figure"
CHANGES = read_table("since-changes.tsv")
LABELS = read_table("since.tsv")


def commit_specs(site: Site) -> None:
    site.add_specs()
    git = ("git", "-C", str(site.root), "-c", "user.name=-", "-c", "user.email=-")
    run(*git, "init", "--quiet")
    run(*git, "add", "--force", "*cluster.toml")
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--message", "Add the specs")


def edit(file: Path, row: dict[str, str]) -> None:
    """Replaces the first `old` after the text `after`, or every one if the row has no such text."""
    text = file.read_text(encoding="utf-8")
    start = text.find(row["after"])
    if start < 0 or row["old"] not in text[start:]:
        sys.exit(f"{row['site']}/{row['spec']} lacks {row['after']} or {row['old']}")
    rest = text[start:].replace(row["old"], row["new"], 1 if row["after"] else -1)
    file.write_text(text[:start] + rest, encoding="utf-8")


def score(site: Site, change: str, edits: list[dict[str, str]]) -> Counter[str]:
    before = {(found, found.message) for found in site.check()}
    for row in edits:
        edit(site.root / "docs" / row["spec"], row)
    brought = [
        found
        for found in site.check("--since", "HEAD")
        if found.severity != "note" and (found, found.message) not in before
    ]
    site.add_specs()
    labels = {
        (row["file"], int(row["line"])): row["label"]
        for row in LABELS
        if (row["site"], row["change"]) == (site.name, change)
    }
    old = {place for place, label in labels.items() if label == "old"}
    reported = {(found.file, found.line) for found in brought}
    ours = {(found.file, found.line): found.message for found in brought if found.rule == RULE}
    for file, line in sorted(old - reported):
        print(f"missed: {site.name} {change} {file}:{line}")
    for file, line in sorted(ours.keys() - labels.keys()):
        print(f"something else: {site.name} {change} {file}:{line} {ours[file, line]}")
    return Counter(
        old=len(old),
        reached=len(old & reported),
        findings=len(ours),
        right=len(old & ours.keys()),
        doubtful=len((labels.keys() - old) & ours.keys()),
    )


def main() -> None:
    names = list(dict.fromkeys(row["site"] for row in CHANGES))
    arguments = parse_arguments(__doc__, names, names)
    sets = os.environ.get("SINCE_SETS", "tuned held").split()
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in arguments.names:
        changes: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
        for row in CHANGES:
            if row["site"] == name and row["set"] in sets:
                changes[row["change"]].append(row)
        with copy_of(name, arguments) as site:
            commit_specs(site)
            for change, edits in changes.items():
                totals[edits[0]["set"]] += score(site, change, edits)
    for name, total in totals.items():
        print(
            f"{name}: {total['reached']} of {total['old']} outdated lines are reported; "
            f"of {total['findings']} lines with {RULE}, {total['right']} are outdated "
            f"and {total['doubtful']} doubtful"
        )


if __name__ == "__main__":
    main()
