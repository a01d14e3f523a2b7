#!/usr/bin/env python3
"""Fail if sibling modules of a crate import each other in a circle.

A module imports its sibling if any code within it names anything within the sibling, directly or
through a re-export. Test code is left out. Paths are read from the text, so a method called on a
value whose type is never named is not seen.
"""

import argparse
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]* | /\*.*?\*/ | \b[bc]?r(\#*)".*?"\1 | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'""",
    re.DOTALL | re.VERBOSE,
)
TEST_ITEM = re.compile(r"#\[cfg\((?:any\()?test\b")
MODULE = re.compile(r"\bmod (\w+)\s*([;{])")
USE = re.compile(r"\buse ([^;]+);")
INLINE_PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")

RustPath = tuple[str, ...]


@dataclass
class Module:
    file: Path
    # Every path that the module's code spells out.
    paths: list[RustPath] = field(default_factory=list)
    # What each name that `use` brings into scope stands for.
    aliases: dict[str, RustPath] = field(default_factory=dict)


def end_of_item(code: str, start: int) -> int:
    """The offset after the item at `start`: after its closing brace or its semicolon."""
    depth = 0
    for mark in re.compile(r"[;{}\[\]]").finditer(code, start):
        depth += (mark[0] in "{[") - (mark[0] in "}]")
        if depth <= 0 and mark[0] in ";}":
            return mark.end()
    return len(code)


def read_code(file: Path) -> str:
    """A file without its comments, literals and test code."""
    code = COMMENT_OR_LITERAL.sub(" ", file.read_text("utf-8"))
    while test := TEST_ITEM.search(code):
        code = code[: test.start()] + code[end_of_item(code, test.start()) :]
    return code


def used_names(tree: str) -> Iterator[tuple[str, RustPath]]:
    """Each name that a `use` tree such as `a::{self, b as c}` declares, with its path."""
    prefixes: list[RustPath] = [()]
    for leaf, alias, mark in re.findall(r"([\w:*]*)(?: as (\w+))?\s*([{},])", f"{tree},"):
        path = prefixes[-1] + tuple(part for part in leaf.split("::") if part not in ("", "self"))
        if mark == "{":
            prefixes.append(path)
            continue
        if leaf:
            yield alias or path[-1], path
        if mark == "}":
            prefixes.pop()


class Crate:
    def __init__(self, source: Path) -> None:
        self.source = source
        self.modules: dict[RustPath, Module] = {}
        self.add((), source / "lib.rs", read_code(source / "lib.rs"))

    def add(self, name: RustPath, file: Path, code: str) -> None:
        """Adds a module, and the modules that it declares."""
        while child := MODULE.search(code):
            path, end = (*name, child[1]), end_of_item(code, child.start())
            if child[2] == "{":
                self.add(path, file, code[child.end() : end])
            else:
                child_file = self.source.joinpath(*path).with_suffix(".rs")
                self.add(path, child_file, read_code(child_file))
            code = code[: child.start()] + code[end:]
        module = self.modules[name] = Module(file)
        for tree in USE.findall(code):
            for alias, path in used_names(tree):
                module.paths.append(path)
                module.aliases[alias] = path
        module.paths += [tuple(path.split("::")) for path in INLINE_PATH.findall(USE.sub("", code))]

    def owner(self, within: RustPath, path: RustPath) -> RustPath:
        """The module that defines what `path` names, or the last module on the way to it."""
        for index, part in enumerate(path):
            alias = self.modules[within].aliases.get(part)
            if part == "crate":
                within = ()
            elif part == "super":
                within = within[:-1]
            elif (*within, part) in self.modules:
                within = (*within, part)
            elif alias and alias[0] != part:
                return self.owner(within, alias + path[index + 1 :])
            elif part != "self":
                break
        return within

    def imports(self) -> dict[RustPath, dict[RustPath, str]]:
        """The siblings that each module imports, each with one place that does so."""
        found: dict[RustPath, dict[RustPath, str]] = defaultdict(dict)
        for name, module in sorted(self.modules.items()):
            for path in module.paths:
                owner = self.owner(name, path)
                for depth, (ours, theirs) in enumerate(zip(name, owner, strict=False), 1):
                    if ours != theirs:
                        place = f"{module.file.relative_to(self.source)} names {'::'.join(path)}"
                        found[name[:depth]].setdefault(owner[:depth], place)
                        break
        return found

    def circles(self, top_level: bool) -> Iterator[list[str]]:
        """The places that make up each circle."""
        imports = self.imports()
        if top_level:
            imports = {name: siblings for name, siblings in imports.items() if len(name) == 1}
        while True:
            try:
                TopologicalSorter(imports).prepare()
                return
            except CycleError as error:
                steps = pairwise(reversed(error.args[1]))
                yield [imports[importer].pop(imported) for importer, imported in steps]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, nargs="?", default=REPOSITORY)
    parser.add_argument("--top-level", action="store_true", help="leave out nested modules")
    arguments = parser.parse_args()
    workspace: Path = arguments.workspace
    circles = 0
    for source in [workspace / "src", *sorted(workspace.glob("crates/*/src"))]:
        for places in Crate(source).circles(arguments.top_level):
            circles += 1
            print(f"A circle in {source.relative_to(workspace)}:", *places, sep="\n    ")
    print(f"Import circles: {circles}")
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
