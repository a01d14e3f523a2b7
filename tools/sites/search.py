#!/usr/bin/env python3
"""Build real sites, and score their search in Chromium with the queries in tools/search.

A site that ranking was tuned on fails if search ranks worse or fetches more than its targets. An
untuned site is held to no target, so that nothing gets tuned on it.
"""

import subprocess
import sys
from pathlib import Path

from sites import HERE, SITES, TUNED, copy_of, parse_arguments

SEARCH = HERE.parent / "search"
MAX_BYTES = 60_000
MIN_MRR = 0.80
# The peers were scored on these queries too.
MIN_MRR_OF_SET = {"archer2": 0.85}


def query_sets(name: str) -> list[Path]:
    folder = SEARCH / SITES[name]["kind"]
    return [*folder.glob(f"{name}.jsonl"), *folder.glob(f"{name}-*.jsonl")]


def main() -> int:
    arguments = parse_arguments(__doc__, [name for name in SITES if query_sets(name)], TUNED)
    has_failed = False
    for name in arguments.names:
        with copy_of(name, arguments) as site:
            site.adapt_settings()
            built = site.build()
            for queries in query_sets(name):
                print(queries.relative_to(SEARCH), flush=True)
                command: list[str | Path] = ["node", SEARCH / "measure.js", built, queries]
                if queries.stem == name:
                    command.append(f"--uncovered={name}")
                if name in TUNED:
                    min_mrr = MIN_MRR_OF_SET.get(queries.stem, MIN_MRR)
                    command += [f"--min-mrr={min_mrr}", f"--max-bytes={MAX_BYTES}"]
                has_failed |= subprocess.run(command, check=False).returncode != 0
    return 1 if has_failed else 0


if __name__ == "__main__":
    sys.exit(main())
