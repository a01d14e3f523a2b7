#!/usr/bin/env python3
"""Build and check real MkDocs sites, and compare the results with what is known of them.

The build is compared with records of the site's real build, in the folder of the sites:
NAME.outline.json, NAME.text.json, NAME.navigation.json and NAME.template_code.json, each from the
tool of that name. A comparison whose record is not there is skipped. A site with a patch in
settings/ gets it first. The column `build` of sites.tsv says what a build is held to:
- exact: every URL and heading id, and on 99% of pages as many tables and code blocks;
- close: 99% of URLs;
- either: the same text on 98% of pages, the same navigation, and no more template code;
- none: nothing, so that nothing gets tuned on it.

`check` runs twice: on the site as it is, and with the specs in specs/ laid over its pages. A site
that the rules were tuned on fails unless
- `check` reports every fault in known-faults.tsv;
- every error and warning has a verdict in verdicts.tsv, and at least 95% of them are real, not
  counting those with the verdict `loss`, which rightly say that our build leaves something out;
- with a letter doubled in the first option of each job example's lines, 98% are reported.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import navigation
import outline
import template_code
import text
from sites import HERE, SITES, TUNED, Finding, Site, copy_of, parse_arguments, read_table

HELD = [name for name, row in SITES.items() if row["build"] != "none"]
CLOSE_URLS = 0.99
SAME_TEXT = 0.98
EQUAL_PAGES = 0.99
LEAKED_MARKERS = 2
REAL_FINDINGS = 0.95
FOUND_SLIPS = 0.98
# An option that follows a directive's marker or a Slurm command, and is long enough to misspell.
OPTION = re.compile(r"(?<!#)(?:#SBATCH|\bsrun|\bsalloc|\bsbatch) +--([a-z][a-z-]{4,})")
# The long options of sbatch, srun and salloc, in any release from 19.05 to 26.05.
SLURM_OPTIONS = set((HERE / "slurm-options.txt").read_text("utf-8").split())
# csc's record has a heading "---" on the home page, which the page's text does not have. It is what
# Python-Markdown makes of that page's front matter with its one line, `template:`, taken out.
NOT_IN_THE_SOURCE = "/: missing heading ids: -"


def labels(site: Site, table: str, column: str) -> dict[Finding, str]:
    """One column of a table of findings, whose rows may list several lines."""
    return {
        Finding(row["file"], int(line), row["rule"]): row[column]
        for row in read_table(table)
        if row["site"] == site.name
        for line in row["lines"].split(",")
    }


def shortfall(site: Site, targets: dict[str, bool], differences: list[str]) -> list[str]:
    """Names the targets that are not met, if any, above the differences."""
    missed = [fault for fault, is_met in targets.items() if not is_met]
    return ["\n".join([f"{site.name}: {'; '.join(missed)}", *differences])] if missed else []


def compare_outline(site: Site, built: Path, record: Path) -> list[str]:
    result = outline.compare(json.loads(record.read_bytes()), outline.record(built))
    print(f"{site.name}: {result}")
    if SITES[site.name]["build"] != "exact":
        is_close = result.urls.same >= CLOSE_URLS * result.urls.of
        return shortfall(site, {"too many URLs are missing": is_close}, result.differences)
    excused = site.name == "csc" and NOT_IN_THE_SOURCE in result.differences
    targets = {
        "a URL is missing": result.urls.same == result.urls.of,
        "a heading id is missing": result.ids.same + excused == result.ids.of,
        "too many pages differ in blocks": result.blocks.same >= EQUAL_PAGES * result.blocks.of,
        "too many markers leak into the text": result.leaks <= LEAKED_MARKERS,
    }
    return shortfall(site, targets, result.differences)


def compare_text(site: Site, built: Path, record: Path) -> list[str]:
    pages = json.loads(record.read_bytes())
    differences, summary = text.compare(pages, text.record(built))
    print(f"{site.name}: {summary}")
    is_met = len(pages) - len(differences) >= SAME_TEXT * len(pages)
    return shortfall(site, {"too many pages differ in their text": is_met}, differences)


def compare_navigation(site: Site, built: Path, record: Path) -> list[str]:
    result = navigation.compare(navigation.load(record), navigation.record(built))
    print(f"{site.name}: {result}")
    return shortfall(site, {"the navigation differs": not result.differences}, result.differences)


def compare_template_code(site: Site, built: Path, record: Path) -> list[str]:
    shown = json.loads(record.read_bytes())
    differences, summary = template_code.compare(shown, template_code.record(built))
    print(f"{site.name}: {summary}")
    return shortfall(site, {"readers see template code": not differences}, differences)


COMPARISONS = {
    "outline": compare_outline,
    "text": compare_text,
    "navigation": compare_navigation,
    "template_code": compare_template_code,
}


def compare_build(site: Site, records: Path) -> list[str]:
    """Builds a site, and returns how it falls short of its real build."""
    built, shortfalls = site.build(), []
    for kind, compare in COMPARISONS.items():
        if (record := records / f"{site.name}.{kind}.json").exists():
            shortfalls += compare(site, built, record)
        else:
            print(f"{site.name}: a comparison is skipped, as there is no {record}")
    return shortfalls


def audit(site: Site, state: str, expected: list[Finding]) -> list[str]:
    """Prints how many findings are real, and returns what is missed or has no verdict."""
    label, verdicts = f"{site.name} {state}", labels(site, "verdicts.tsv", "verdict")
    reported = site.check()
    found = [finding for finding in reported if finding.severity != "note"]
    real = Counter(f.rule for f in found if verdicts.get(f) == "real")
    total = Counter(f.rule for f in found if verdicts.get(f) in ("real", "false"))
    losses = sum(verdicts.get(f) == "loss" for f in found)
    unjudged = [f for f in found if f not in verdicts]
    rest = f", and {len(unjudged)} more have no verdict" if unjudged else ""
    print(f"{label}: {real.total()} of {total.total()} errors and warnings are real{rest}")
    if losses:
        print(f"{label}: {losses} more say that the build leaves something out")
    for rule, count in sorted(total.items()):
        print(f"    {rule}: {real[rule]} of {count}")
    failures = [f"{label}: not reported: {fault}" for fault in expected if fault not in reported]
    failures += [f"{label}: no verdict: {f}: {f.message}" for f in unjudged]
    if real.total() < REAL_FINDINGS * total.total():
        failures.append(f"{label}: fewer than {REAL_FINDINGS:.0%} of the findings are real")
    return failures


def misspell(site: Site) -> list[str]:
    """Puts a slip into each line that gives one of Slurm's options, and counts those reported."""
    planted = set()
    for page in sorted((site.root / "docs").rglob("*.md")):
        if page.is_symlink():
            continue
        lines = page.read_text("utf-8").split("\n")
        name = page.relative_to(site.root).as_posix()
        for number, line in enumerate(lines, 1):
            if (option := OPTION.search(line)) and option[1] in SLURM_OPTIONS:
                second = option.start(1) + 1
                lines[number - 1] = line[: second + 1] + line[second:]
                planted.add(Finding(name, number, "unknown-option"))
        page.write_text("\n".join(lines), "utf-8")
    found = len(planted.intersection(site.check()))
    print(f"{site.name}: {found} of {len(planted)} misspelt options are reported")
    return [f"{site.name}: too few slips are found"] if found < FOUND_SLIPS * len(planted) else []


def audit_checks(site: Site) -> list[str]:
    known = labels(site, "known-faults.tsv", "needs")
    failures = audit(site, "as it is", [fault for fault in known if known[fault] != "spec"])
    if site.add_specs():
        failures += audit(site, "with specs", list(known))
    return failures + misspell(site)


def main() -> int:
    arguments = parse_arguments(__doc__, list(SITES), HELD)
    failures = []
    for name in arguments.names:
        with copy_of(name, arguments) as site:
            site.adapt_settings()
            of_build, of_checks = compare_build(site, arguments.sites), audit_checks(site)
        if name in HELD:
            failures += of_build
        if name in TUNED:
            failures += of_checks
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
