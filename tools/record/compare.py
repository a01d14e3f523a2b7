#!/usr/bin/env python3
"""Show how a record of record.py differs from an earlier one, and exit with 1 if it does.

Only the later record's cases are compared, and builds only if it has any, so it may be a subset.
"""

import argparse
import difflib
import re
import sys
from pathlib import Path

# Built pages and JSON files have very long lines. A diff is readable once they are broken here.
BREAKS = re.compile(r"(?<=>)(?=<)|(?<=[\]}],)")


def files(case: Path, with_build: bool) -> set[Path]:
    found = {path.relative_to(case) for path in case.rglob("*") if path.is_file()}
    return {path for path in found if with_build or path.parts[0] not in ("build.txt", "built")}


def difference(before: Path, after: Path, is_built: bool) -> list[str]:
    """The lines that show how two files differ; none if they are equal."""
    if not before.exists():
        return ["is new"]
    if not after.exists():
        return ["is gone"]
    if before.read_bytes() == after.read_bytes():
        return []
    try:
        texts = [path.read_bytes().decode() for path in (before, after)]
    except UnicodeDecodeError:
        return ["differs, and is not text"]
    old, new = ((BREAKS.sub("\n", text) if is_built else text).split("\n") for text in texts)
    return list(difflib.unified_diff(old, new, n=2, lineterm=""))[2:] or ["differs in line breaks"]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("before", type=Path)
    parser.add_argument("after", type=Path)
    parser.add_argument("--lines", type=int, default=40, help="lines to show of each file's diff")
    parser.add_argument("--files", type=int, default=5, help="diffs to show of each case")
    arguments = parser.parse_args()
    cases = sorted(case.relative_to(arguments.after) for case in arguments.after.glob("*/*"))
    if not cases:
        sys.exit(f"{arguments.after} holds no record")
    with_build = any(arguments.after.glob("*/*/build.txt"))
    differing = []
    for case in cases:
        before, after = arguments.before / case, arguments.after / case
        paths = files(before, with_build) | files(after, with_build)
        changed = 0
        # Transcripts come first, since a changed finding often explains a changed page.
        for path in sorted(paths, key=lambda path: (len(path.parts), path)):
            if lines := difference(before / path, after / path, path.parts[0] == "built"):
                changed += 1
                if changed <= arguments.files:
                    print(f"=== {case / path}", *lines[: arguments.lines], sep="\n")
                    if len(lines) > arguments.lines:
                        print(f"[{len(lines) - arguments.lines} more lines]")
        if changed:
            differing.append(f"{case}: {changed} of {len(paths)} files differ")
    print(*differing, f"{len(cases) - len(differing)} of {len(cases)} cases are equal", sep="\n")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
