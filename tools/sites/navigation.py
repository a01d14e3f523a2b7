#!/usr/bin/env python3
"""Record the navigation of a built site, or compare a build with such a record.

usage: navigation.py record BUILT_DIR > NAME.navigation.json
       navigation.py compare NAME.navigation.json BUILT_DIR

Reads the sidebar of Material, Zensical or clusterdoc. One page may show only a part of it, so the
parts are put together. A record lists each entry in order: its depth, the hash of its title, and
where it leads. Left out are dead entries, which lead to a file that the build lacks, sections that
hold nothing else, and the ranges into which clusterdoc splits a long list.
"""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from article import Article, pages_of, url_of
from outline import Share

SIDEBAR = re.compile(r"""<nav\b[^>]*(?:\bmd-nav--primary\b|\bid=["']?cd-nav\b)""")
# A page's own headings, the heading of a list on a phone, and icons.
NOT_AN_ENTRY = {"md-nav--secondary", "md-nav__title"}
NOT_A_TITLE = {"svg", "small"}
# A range is named by the starts of its first and last titles, of at least so many characters.
RANGE_START = 12


class Entry(NamedTuple):
    depth: int
    title: str
    # From the top of the site, or as it is written if it is absolute. None for a bare section.
    url: str | None

    def __str__(self) -> str:
        return f"{'  ' * self.depth}{self.title}: {'no page' if self.url is None else self.url}"


@dataclass
class Node:
    title: str = ""
    url: str | None = None
    children: list["Node"] = field(default_factory=list)
    # Whether it is a section whose entries are not known yet.
    is_closed: bool = False

    def complete_from(self, other: "Node") -> None:
        """Fills the closed sections from what another page shows in the same place."""
        if self.is_closed and not other.is_closed:
            self.url, self.children, self.is_closed = other.url, other.children, False
        elif len(self.children) == len(other.children):
            for mine, theirs in zip(self.children, other.children, strict=True):
                mine.complete_from(theirs)

    def is_complete(self) -> bool:
        return not self.is_closed and all(child.is_complete() for child in self.children)


class Sidebar(Article):
    """Collects the tree that one page shows."""

    def __init__(self, page: str) -> None:
        super().__init__("nav")
        self.page, self.top = page, Node()
        # The entries that are open, each with the depth of its <li>.
        self.entries: list[tuple[int, Node]] = [(-1, self.top)]
        self.is_pageless = False

    def entry(self) -> Node:
        while self.entries[-1][0] >= len(self.stack):
            self.entries.pop()
        return self.entries[-1][1]

    def start(self, tag: str, attributes: dict[str, str], ignored: bool) -> bool:
        classes = set(attributes.get("class", "").split())
        if ignored or tag in NOT_A_TITLE or classes & NOT_AN_ENTRY:
            return True
        entry = self.entry()
        if tag == "li":
            is_pruned = "md-nav__item--pruned" in classes
            child = Node(is_closed=is_pruned or "data-section" in attributes)
            entry.children.append(child)
            entry.is_closed = False
            self.entries.append((len(self.stack), child))
            # Such a section links to its first page.
            self.is_pageless = is_pruned or "data-pageless" in attributes
        elif tag == "a" and entry is not self.top and entry.url is None:
            entry.title = ""  # Material gives the current page a <label> before its link.
            if not self.is_pageless:
                entry.url = resolve(self.page, attributes.get("href", ""))
        return False

    def handle_data(self, data: str) -> None:
        if self.is_reading():
            self.entry().title += data


def is_absolute(url: str) -> bool:
    return url.startswith("/") or bool(urlsplit(url).scheme)


def resolve(page: str, href: str) -> str:
    if is_absolute(href):
        return href
    return url_of(unquote(urljoin(f"http://site/{page}", href)).removeprefix("http://site/"))


def read_tree(site: Path) -> Node:
    tree = Node(is_closed=True)
    for url, html in pages_of(site):
        if found := SIDEBAR.search(html):
            sidebar = Sidebar(url)
            sidebar.feed(html[found.start() :].partition("<article")[0])
            tree.complete_from(sidebar.top)
            if tree.is_complete():
                break
    return tree


def is_dead(url: str, site: Path) -> bool:
    path = site / re.split("[#?]", url)[0]
    return not (is_absolute(url) or path.is_file() or (path / "index.html").is_file())


def is_range(node: Node) -> bool:
    inner = list(without_ranges(node.children)) if " – " in node.title else []
    return (
        node.url is None
        and len(inner) > 1
        and node.title.startswith(inner[0].title[:RANGE_START])
        and f" – {inner[-1].title[:RANGE_START]}" in node.title
    )


def without_ranges(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield from without_ranges(node.children) if is_range(node) else [node]


def living_entries(nodes: list[Node], site: Path, depth: int = 0) -> Iterator[Entry]:
    for node in without_ranges(nodes):
        url = None if node.url is None or is_dead(node.url, site) else node.url
        inner = list(living_entries(node.children, site, depth + 1))
        if url is not None or inner:
            yield Entry(depth, " ".join(node.title.split()), url)
            yield from inner


def entries(site: Path) -> list[Entry]:
    return list(living_entries(read_tree(site).children, site))


def record(site: Path) -> list[Entry]:
    return [
        entry._replace(title=hashlib.blake2s(entry.title.encode(), digest_size=4).hexdigest())
        for entry in entries(site)
    ]


def load(path: Path) -> list[Entry]:
    return [Entry(*entry) for entry in json.loads(path.read_bytes())]


class Comparison(NamedTuple):
    # The entries that only the record has, after `-`, and that only the build has, after `+`.
    differences: list[str]
    entries: Share
    others: int

    def __str__(self) -> str:
        return f"{self.entries} entries of the navigation are the same, with {self.others} others"


def compare(expected: list[Entry], actual: list[Entry]) -> Comparison:
    differences, same = [], 0
    matcher = SequenceMatcher(None, expected, actual, autojunk=False)
    for change, start, end, actual_start, actual_end in matcher.get_opcodes():
        if change == "equal":
            same += end - start
        else:
            differences += [f"- {entry}" for entry in expected[start:end]]
            differences += [f"+ {entry}" for entry in actual[actual_start:actual_end]]
    return Comparison(differences, Share(same, len(expected)), len(actual) - same)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["record", site]:
            if not (recorded_entries := record(Path(site))):
                sys.exit(f"no page in {site} has a sidebar of Material, Zensical or clusterdoc")
            print(json.dumps(recorded_entries, separators=(",", ":")))
        case ["compare", recorded, site]:
            result = compare(load(Path(recorded)), record(Path(site)))
            print(*result.differences, result, sep="\n")
        case _:
            sys.exit(__doc__)
