#!/usr/bin/env python3
"""Count the wrong and outdated figures of real sites that have a fix, and show what each writes.

Each site gets the specs in specs/, and three trials:

  own      The figures that differ from the spec as the site stands. Every fix is printed.
  planted  Each figure of planted.tsv, one at a time. A fix should give back the original bytes, or
           else a text that agrees with the spec. Those that do not give them back are printed.
  since    Each change of since-changes.tsv, with `check --since`. Every fix is printed.

MEND_TRIALS=planted, say, runs only some. This prints a score, and holds it to no target.
"""

import json
import os
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import since
from figures import PLANTED, wrong_figure
from sites import HERE, TUNED, Site, copy_of, parse_arguments, run

MISMATCHES = ("figure-mismatch", "table-mismatch")
CONTEXT = 45


@dataclass(frozen=True, order=True)
class Edit:
    """New text for some characters of one line, which are counted from 1."""

    file: str
    line: int
    column: int
    end_column: int
    text: str


@dataclass(frozen=True, order=True)
class Fault:
    file: str
    line: int
    rule: str
    message: str
    edits: tuple[Edit, ...] = field(compare=False)


def faults(site: Site, *options: str) -> set[Fault]:
    """The errors and warnings that are not allowed."""
    command = ("check", "--root", str(site.root), "--format", "json", *options)
    found = set()
    for it in map(json.loads, run(site.binary, *command, statuses=(0, 1)).splitlines()):
        if it["allowed"] is None and it["severity"] != "note":
            edits = tuple(
                Edit(*(edit[key] for key in ("file", "line", "column", "end_column", "text")))
                for edit in (it["fix"]["edits"] if it["fix"] else [])
            )
            found.add(Fault(it["file"], it["line"], it["rule"], it["message"], edits))
    return found


def lines_of(site: Site, file: str) -> list[str]:
    return (site.root / file).read_bytes().decode().split("\n")


def apply(site: Site, edits: set[Edit]) -> None:
    for edit in sorted(edits, reverse=True):
        lines = lines_of(site, edit.file)
        line = lines[edit.line - 1]
        lines[edit.line - 1] = line[: edit.column - 1] + edit.text + line[edit.end_column - 1 :]
        (site.root / edit.file).write_bytes("\n".join(lines).encode())


def shown(site: Site, fault: Fault) -> str:
    """The finding, and each of its edits as `«old→new»` in its line."""
    text = f"{site.name}/{fault.file}:{fault.line} {fault.rule}: {fault.message}"
    for edit in fault.edits:
        line = lines_of(site, edit.file)[edit.line - 1]
        start, end = edit.column - 1, edit.end_column - 1
        change = f"{line[:start][-CONTEXT:]}«{line[start:end]}→{edit.text}»{line[end:][:CONTEXT]}"
        text += f"\n        {' '.join(change.split())}"
    return text


def listed(site: Site, found: set[Fault]) -> Counter[str]:
    for fault in sorted(found):
        print("fix:" if fault.edits else "no fix:", shown(site, fault))
    return Counter({"findings": len(found), "with a fix": sum(bool(it.edits) for it in found)})


def try_own(site: Site) -> Counter[str]:
    return listed(site, {it for it in faults(site) if it.rule in MISMATCHES})


def try_planted(site: Site) -> Counter[str]:
    before = faults(site)
    score: Counter[str] = Counter()
    for row in (row for row in PLANTED if row["site"] == site.name):
        original = lines_of(site, row["file"])
        with wrong_figure(site, row):
            place = (row["file"], int(row["line"]))
            brought = faults(site) - before
            found = {it for it in brought if (it.file, it.line) == place and it.rule in MISMATCHES}
            edits = {edit for it in found for edit in it.edits}
            report = "\n    ".join(shown(site, it) for it in sorted(found))
            apply(site, edits)
            if not edits:
                result = "without a fix" if found else "not found as a mismatch"
            elif lines_of(site, row["file"]) == original:
                result = "given back byte for byte"
            else:
                result = "still reported" if faults(site) - before else "written otherwise"
        score.update(["figures", result])
        if found and result != "given back byte for byte":
            print(f"{result} (it was {row['old']}): {report}")
    return score


def try_since(site: Site) -> Counter[str]:
    changes: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
    for row in since.CHANGES:
        if row["site"] == site.name:
            changes[row["change"]].append(row)
    before = faults(site)
    score: Counter[str] = Counter()
    for change, rows in changes.items():
        print(f"# {site.name} {change}")
        for row in rows:
            since.edit(site.root / "docs" / row["spec"], row)
        brought = faults(site, "--since", "HEAD") - before
        score += listed(site, {it for it in brought if not it.file.endswith("cluster.toml")})
        site.add_specs()
    return score


def main() -> None:
    trials = {"own": try_own, "planted": try_planted, "since": try_since}
    names = sorted(path.name for path in (HERE / "specs").iterdir())
    arguments = parse_arguments(__doc__, names, [name for name in names if name in TUNED])
    totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name in arguments.names:
        with copy_of(name, arguments) as site:
            since.commit_specs(site)
            for trial in os.environ.get("MEND_TRIALS", " ".join(trials)).split():
                totals[trial] += trials[trial](site)
    for trial, total in totals.items():
        print(f"{trial}: " + ", ".join(f"{count} {what}" for what, count in total.most_common()))


if __name__ == "__main__":
    main()
