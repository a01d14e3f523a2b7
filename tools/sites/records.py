"""The command line of a tool that records a built site, or compares a build with such a record."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

Record = TypeVar("Record")


def record_or_compare(
    usage: str | None,
    record: Callable[[Path], Record],
    compare: Callable[[Record, Record], tuple[list[str], str]],
) -> None:
    """`compare` takes the expected record and the actual one, and gives lines and a summary."""
    match sys.argv[1:]:
        case ["record", site]:
            print(json.dumps(record(Path(site)), separators=(",", ":")))
        case ["compare", recorded, site]:
            expected = json.loads(Path(recorded).read_bytes())
            differences, summary = compare(expected, record(Path(site)))
            print(*differences, summary, sep="\n")
        case _:
            sys.exit(usage)
