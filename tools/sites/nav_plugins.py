#!/usr/bin/env python3
"""Compares the navigation of random small sites with that of the real MkDocs plugins.

usage: nav_plugins.py BINARY [CASES] [SEED] [PLUGIN...]

Run it with a Python that has mkdocs, mkdocs-awesome-nav, mkdocs-awesome-pages-plugin and
mkdocs-literate-nav. Each site is built with a template that prints nothing but the navigation.
Entries that lead nowhere, and sections that are empty without them, are not compared. Nor is the
title of a page that is listed twice, which depends on the order in which a plugin works.
"""

import logging
import random
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mkdocs.config import load_config  # type: ignore[import-not-found]
from mkdocs.structure.files import get_files  # type: ignore[import-not-found]
from mkdocs.structure.nav import get_navigation  # type: ignore[import-not-found]
from nav_trees import LINK, PLUGINS, write_site
from navigation import Entry, entries


def real(site: Path) -> list[Entry]:
    """The navigation that MkDocs hands to its theme."""
    config = load_config(str(site / "mkdocs.yml"))
    config = config.plugins.on_config(config)
    files = config.plugins.on_files(get_files(config), config=config)
    nav = config.plugins.on_nav(get_navigation(files, config), config=config, files=files)

    def lines(items: list[Any], depth: int) -> list[Entry]:
        found: list[Entry] = []
        for item in items:
            if item.is_page:
                item.read_source(config)
                found.append(Entry(depth, str(item.title), unquote(item.url)))
            elif item.is_section and (inner := lines(item.children, depth + 1)):
                found += [Entry(depth, item.title, None), *inner]
            elif item.is_link and item.url == LINK:
                found.append(Entry(depth, item.title, item.url))
        return found

    return lines(nav.items, 0)


def ours(binary: str, site: Path) -> list[Entry]:
    """The navigation of our build."""
    command = [binary, "build", "--allow-errors"]
    run = subprocess.run(command, cwd=site, capture_output=True, text=True, check=False)
    assert "panicked" not in run.stderr, run.stderr
    return entries(site / "public")


def comparable(lines: list[Entry]) -> list[Entry]:
    times = Counter(line.url for line in lines)
    repeated = {url for url, count in times.items() if count > 1} - {None, LINK}
    return [line._replace(title="") if line.url in repeated else line for line in lines]


def main() -> int:
    binary, cases, seed = str(Path(sys.argv[1]).resolve()), 200, 0
    if len(sys.argv) > 2:
        cases = int(sys.argv[2])
    if len(sys.argv) > 3:
        seed = int(sys.argv[3])
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    results: Counter[tuple[str, str]] = Counter()
    for plugin in sys.argv[4:] or PLUGINS:
        for case in range(seed, seed + cases):
            site = Path(tempfile.mkdtemp(prefix=f"{plugin}-{case}-")).resolve()
            write_site(site, plugin, random.Random(f"{plugin} {case}"))
            found = ours(binary, site)
            try:
                expected = real(site)
            except Exception:
                result = "refused by the plugin"
            else:
                result = "same" if comparable(found) == comparable(expected) else "different"
            results[plugin, result] += 1
            if result == "different":
                for name, lines in [("expected", expected), ("found", found)]:
                    (site / name).write_text("".join(f"{line}\n" for line in lines))
                print(f"diff {site}/expected {site}/found")
            else:
                shutil.rmtree(site)
    for (plugin, result), count in sorted(results.items()):
        print(f"{plugin}: {count} {result}")
    return int(any(result == "different" for _, result in results))


if __name__ == "__main__":
    sys.exit(main())
