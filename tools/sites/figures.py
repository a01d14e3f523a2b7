#!/usr/bin/env python3
"""Plant wrong figures in real sites, one at a time, and count those that `check` reports.

Each site gets the specs in specs/. A figure of planted.tsv is caught if its line gains an error or
a warning. A line of traps.tsv looks like a fact of the spec but is none, and is sprung if the specs
bring an error or a warning to it. This prints a score, and holds it to no target.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from sites import Finding, Site, copy_of, parse_arguments, read_table

PLANTED = read_table("planted.tsv")
TRAPS = read_table("traps.tsv")


def faults(site: Site) -> set[tuple[Finding, str]]:
    """The errors and warnings, each with its message, since a wrong figure may change only that."""
    return {(found, found.message) for found in site.check() if found.severity != "note"}


def is_reported(row: dict[str, str], found: set[tuple[Finding, str]]) -> bool:
    return any((f.file, f.line) == (row["file"], int(row["line"])) for f, _ in found)


@contextmanager
def wrong_figure(site: Site, row: dict[str, str]) -> Iterator[None]:
    """Gives the site the row's wrong figure for a while."""
    file = site.root / row["file"]
    original = file.read_bytes()
    lines = original.decode().split("\n")
    index, start = int(row["line"]) - 1, int(row["column"]) - 1
    before, rest = lines[index][:start], lines[index][start:]
    if not rest.startswith(row["old"]):
        sys.exit(f"{site.name}/{row['file']}:{row['line']} lacks {row['old']}: is it that commit?")
    lines[index] = before + row["new"] + rest.removeprefix(row["old"])
    file.write_bytes("\n".join(lines).encode())
    yield
    file.write_bytes(original)


def faults_with(site: Site, row: dict[str, str]) -> set[tuple[Finding, str]]:
    with wrong_figure(site, row):
        return faults(site)


def score(site: Site) -> None:
    without_specs = faults(site)
    site.add_specs()
    with_specs = faults(site)
    traps = [row for row in TRAPS if row["site"] == site.name]
    sprung = [row for row in traps if is_reported(row, with_specs - without_specs)]
    for row in sprung:
        print(f"sprung: {row['file']}:{row['line']} ({row['why']})")
    planted: Counter[str] = Counter()
    caught: Counter[str] = Counter()
    for row in (row for row in PLANTED if row["site"] == site.name):
        planted[row["kind"]] += 1
        if is_reported(row, faults_with(site, row) - with_specs):
            caught[row["kind"]] += 1
        else:
            print(f"missed: {row['file']}:{row['line']} {row['new']} for {row['old']}")
    print(f"{site.name}: {caught.total()} of {planted.total()} wrong figures are caught")
    for kind, count in sorted(planted.items()):
        print(f"    {kind}: {caught[kind]} of {count}")
    print(f"{site.name}: {len(sprung)} of {len(traps)} traps are sprung")


def main() -> None:
    names = list(dict.fromkeys(row["site"] for row in PLANTED))
    arguments = parse_arguments(__doc__, names, names)
    for name in arguments.names:
        with copy_of(name, arguments) as site:
            score(site)


if __name__ == "__main__":
    main()
