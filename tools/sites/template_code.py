#!/usr/bin/env python3
"""Record how much template code a built site shows, or find the pages of a build that show more.

usage: template_code.py record BUILT_DIR > NAME.template_code.json
       template_code.py compare NAME.template_code.json BUILT_DIR

Template code is `{% … %}`, `{{ … }}` or `{! … !}` in the text that text.py reads, which includes
code blocks. Some pages show it on purpose, so a record holds how often each page does.
"""

import re
from pathlib import Path

from article import read_site
from records import record_or_compare
from text import Text

TEMPLATE_CODE = re.compile(r"\{%.*?%\}|\{\{.*?\}\}|\{!.*?!\}", re.DOTALL)

Record = dict[str, int]


def count(text: Text) -> int:
    return len(TEMPLATE_CODE.findall("".join(text.parts)))


def record(site: Path) -> Record:
    counts = {url: count(text) for url, text in read_site(site, Text).items() if text}
    return {url: found for url, found in counts.items() if found}


def compare(expected: Record, actual: Record) -> tuple[list[str], str]:
    """A line for each page that shows more, and the summary."""
    differences = [
        f"/{url}: template code {expected.get(url, 0)} -> {found}"
        for url, found in actual.items()
        if found > expected.get(url, 0)
    ]
    return differences, f"{len(differences)} pages show more template code"


if __name__ == "__main__":
    record_or_compare(__doc__, record, compare)
