"""Reads the article of each page of a built site, whichever generator built it."""

import re
import sys
from collections.abc import Callable, Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple, TypeVar

VOID = {
    *("area", "base", "br", "col", "embed", "hr", "img"),
    *("input", "link", "meta", "source", "track", "wbr"),
}
REDIRECT = re.compile(r"""<meta[^>]+http-equiv=["']?refresh""", re.IGNORECASE)


class Open(NamedTuple):
    tag: str
    ignored: bool


class Article(HTMLParser):
    """Follows the open elements within the first `root` element. Subclasses collect from them."""

    def __init__(self, root: str) -> None:
        super().__init__()
        self.root, self.found = root, False
        self.stack: list[Open] = []

    def start(self, tag: str, attributes: dict[str, str], ignored: bool) -> bool:
        """Takes an element, which is `ignored` if its parent is. Says whether to ignore it."""
        raise NotImplementedError

    def inside(self, tags: set[str]) -> bool:
        return any(element.tag in tags for element in self.stack)

    def is_reading(self) -> bool:
        return bool(self.stack) and not self.stack[-1].ignored

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if not self.stack and (self.found or tag != self.root):
            return
        if tag == "td" and self.stack[-1].tag == "td":
            self.stack.pop()  # Minifiers omit </td>.
        attributes = {name: value or "" for name, value in attrs}
        ignored = self.start(tag, attributes, self.found and not self.is_reading())
        self.found = True
        if tag not in VOID:
            self.stack.append(Open(tag, ignored))

    def handle_endtag(self, tag: str) -> None:
        while self.inside({tag}) and self.stack.pop().tag != tag:
            pass  # This also closes children whose end tag was omitted.


Reader = TypeVar("Reader", bound=Article)


def read_page(html: str, reader: Callable[[str], Reader]) -> Reader | None:
    """Reads the first <article>, or else <main>. None for a redirect or a page with neither."""
    if REDIRECT.search(html):
        return None
    for root in ("article", "main"):
        if (start := html.find(f"<{root}")) >= 0:
            article = reader(root)
            article.feed(html[start:])
            return article
    return None


def pages_of(site: Path) -> Iterator[tuple[str, str]]:
    """The URL and the HTML of every page but 404.html."""
    files = {f.relative_to(site).as_posix(): f for f in site.rglob("*.html") if f.is_file()}
    files.pop("404.html", None)
    if not files:
        sys.exit(f"there are no pages in {site}")
    for name, file in sorted(files.items()):
        yield url_of(name), file.read_text("utf-8", "replace")


def url_of(path: str) -> str:
    return re.sub(r"(^|/)index\.html$", r"\1", path)


def read_site(site: Path, reader: Callable[[str], Reader]) -> dict[str, Reader | None]:
    """Reads every page, by its URL."""
    return {url: read_page(html, reader) for url, html in pages_of(site)}
