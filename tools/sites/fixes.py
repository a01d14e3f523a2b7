#!/usr/bin/env python3
"""Count the errors and warnings of real sites that have a fix, and apply all the fixes.

Each site is taken without specs, and then with them if it has any. Fails if fixing adds a finding,
or if a second run has anything to do. `check --diff --unsafe-fixes` in a site shows the changes.
"""

import json
import sys
from collections import Counter

from sites import SITES, TUNED, Site, copy_of, parse_arguments, run


def count_fixes(site: Site) -> Counter[str]:
    """How many errors and warnings have a safe fix, an unsafe one and none."""
    command = ("check", "--root", site.root, "--format", "json")
    findings = map(json.loads, run(site.binary, *command, statuses=(0, 1)).splitlines())
    return Counter(
        "none" if not found["fix"] else "safe" if found["fix"]["safe"] else "unsafe"
        for found in findings
        if found["allowed"] is None and found["severity"] != "note"
    )


def mend(site: Site, label: str) -> bool:
    """Prints the site's row, and says whether all went well."""
    fixes = count_fixes(site)
    before = Counter((found.file, found.rule) for found in site.check())
    after = Counter((found.file, found.rule) for found in site.check("--fix", "--unsafe-fixes"))
    command = ("check", "--root", site.root, "--diff", "--unsafe-fixes")
    again = run(site.binary, *command, statuses=(0, 1))
    left = count_fixes(site).total()
    print(f"| {label} | {fixes.total()} | {fixes['safe']} | {fixes['unsafe']} | {left} |")
    for file, rule in after - before:
        print(f"  fixing added {rule} to {file}")
    if again:
        print(f"  a second run would change more:\n{again}")
    return not (after - before or again)


def main() -> int:
    arguments = parse_arguments(__doc__, list(SITES), TUNED)
    print("| Site | Errors and warnings | Safe fix | Unsafe fix | Left after fixing |")
    results = []
    for name in arguments.names:
        with copy_of(name, arguments) as site:
            site.adapt_settings()
            results.append(mend(site, name))
        with copy_of(name, arguments) as site:
            if site.add_specs():
                results.append(mend(site, f"{name}, with specs"))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
