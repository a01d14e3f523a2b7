#!/usr/bin/env python3
"""Show that MkDocs and Zensical render kept blocks as clusterdoc does.

Writes a site with each kind of table for each of the example's specs, a block in each kind of
container, and a table of random texts that are full of markup. `check --fix` fills the blocks, and
all three generators build the site. Needs `mkdocs`, with Material and the macros plugin, and
`zensical` on PATH.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import textwrap
from html.parser import HTMLParser
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "content"
KINDS = """overview systems hardware processors gpus features partitions shared_limits submission
    qos login_hosts filesystems local_storage network cells switches timeline discrepancies
    comparison"""
MARKUP = r"""| * ** _ __ < > <b> <!-- --> {{ }} {# {% ` `` \ [ ] ( [a](b) [^1] ! & &amp; # $ ~~ ^ ==
    ++ :smile: - é 1. --8<-- <a@b.org> word"""
SETTINGS = """site_name: Docs
theme: {name: material}
plugins: [macros]
markdown_extensions: [admonition, attr_list, footnotes, md_in_html, pymdownx.arithmatex,
  pymdownx.caret, pymdownx.details, pymdownx.emoji, pymdownx.keys, pymdownx.mark,
  pymdownx.snippets, pymdownx.superfences, pymdownx.tilde,
  {pymdownx.tabbed: {alternate_style: true}}]
"""
CONTAINERS = {"": "", "- Item\n": "    ", "!!! note\n": "    ", '=== "Tab"\n': "    ", "\n": "> "}


class Cells(HTMLParser):
    """The text of each cell and paragraph, with the names of the elements within it."""

    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[str, str]] = []
        self.text: str | None = None

    def handle_starttag(self, tag: str, _: list[tuple[str, str | None]]) -> None:
        if tag in {"td", "th", "p"}:
            self.text = ""
        elif self.text is not None:
            self.text += f"<{tag}>"

    def handle_endtag(self, tag: str) -> None:
        if tag in {"td", "th", "p"} and self.text is not None:
            if self.text.strip() or tag != "p":
                self.found.append((tag, " ".join(self.text.split())))
            self.text = None

    def handle_data(self, data: str) -> None:
        if self.text is not None:
            self.text += data


def cells_of(page: Path) -> list[tuple[str, str]]:
    html, cells = page.read_text(encoding="utf-8"), Cells()
    cells.feed(html[html.index("<article") : html.rindex("</article>")])
    return cells.found


def block(call: str) -> str:
    return f"<!-- clusterdoc: begin {call} -->\n<!-- clusterdoc: end -->\n"


def random_spec(seed: int) -> str:
    draw, spec = random.Random(seed), 'name = "Random"\n'
    for number in range(300):
        marks = draw.choices(MARKUP.split(), k=draw.randint(1, 7))
        text = json.dumps(draw.choice(["", " "]).join(marks))
        spec += f"[filesystems.f{number}]\npath = {text}\ndescription = {text}\n"
        spec += f"notes.description = {text}\n"
    return spec


def write_site(root: Path, seed: int) -> list[str]:
    """Returns the addresses of its pages."""
    specs = {spec.parent.name: spec.read_text() for spec in EXAMPLE.glob("*/cluster.toml")}
    specs["random"] = random_spec(seed)
    for name, spec in specs.items():
        (root / "docs" / name).mkdir(parents=True)
        (root / "docs" / name / "cluster.toml").write_text(spec)
        tables = "".join(map(block, KINDS.split()))
        (root / "docs" / name / "index.md").write_text(f"# Tables\n\n{tables}")
    table = block(f'partitions cluster="{min(specs)}"')
    nested = (head + textwrap.indent(table, margin) for head, margin in CONTAINERS.items())
    (root / "docs" / "index.md").write_text(
        "# Home\n\n" + "\nText\n\n".join(nested), newline="\r\n"
    )
    (root / "mkdocs.yml").write_text(SETTINGS)
    return ["", *(f"{name}/" for name in sorted(specs))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the clusterdoc to run")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    if not (shutil.which("mkdocs") and shutil.which("zensical")):
        parser.error("`mkdocs` and `zensical` must be on PATH")
    binary, compared, differing = str(arguments.binary.resolve()), 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        addresses = write_site(root, arguments.seed)
        for command in (
            [binary, "check", "--fix"],
            [binary, "build", "--out", "clusterdoc"],
            ["mkdocs", "build", "--site-dir", "mkdocs"],
            ["zensical", "build"],
        ):
            done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                sys.exit(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")
        for address in addresses:
            own = cells_of(root / "clusterdoc" / address / "index.html")
            compared += sum(tag != "p" for tag, _ in own)
            for generator, folder in (("MkDocs", "mkdocs"), ("Zensical", "site")):
                other = cells_of(root / folder / address / "index.html")
                if other != own:
                    first = next((it for it in zip(own, other, strict=False) if it[0] != it[1]), "")
                    print(f"/{address} differs in {generator}: {first}")
                    differing += 1
    print(f"{compared} cells compared, {differing} pages differ")
    return 0 if compared and not differing else 1


if __name__ == "__main__":
    sys.exit(main())
