#!/usr/bin/env python3
"""Pack Mermaid's own build from npm, with its licence and those of the libraries bundled in it.

usage: pack_mermaid.py

The result replaces the files in `src/site/mermaid/`; `src/site/mermaid.rs` describes the format.
Run `notices.py` afterwards.
"""

import json
import re
import subprocess
import tarfile
import tempfile
import zlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

# Material for MkDocs loads the latest release of this major version.
MERMAID = "mermaid@11.17.2"
# These come inside the builds of roughjs and venn.js, so no source map names them.
NESTED = (
    "fmin@0.0.4",
    "hachure-fill@0.5.2",
    "path-data-parser@0.1.0",
    "points-on-curve@0.2.0",
    "points-on-path@0.2.1",
)
OUT = Path(__file__).resolve().parent.parent / "src/site/mermaid"
MODULE = re.compile(r"dist/(mermaid\.esm\.min|chunks/mermaid\.esm\.min/[^/]+)\.mjs")
BUNDLED = re.compile(r"node_modules/\.pnpm/(@?[^@/]+@[\d.]+)")
LICENCE = re.compile(r"(licen[cs]e|notice|thirdpartynotices)[^/]*", re.I)

Package = dict[str, bytes]


def download(specs: Iterable[str]) -> dict[str, Package]:
    """Return the files of each package, by its name and version."""
    packages = {}
    with tempfile.TemporaryDirectory() as folder:
        command = ["npm", "pack", "--json", "--ignore-scripts", *specs]
        done = subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE)
        for packed in json.loads(done.stdout):
            with tarfile.open(Path(folder, packed["filename"])) as archive:
                files = ((member.name, archive.extractfile(member)) for member in archive)
                packages[packed["id"]] = {
                    name.split("/", 1)[1]: file.read() for name, file in files if file
                }
    return packages


def pack(modules: Package) -> bytes:
    """Renames `.mjs` to `.js`, since some web servers give it a type that browsers refuse."""
    index, body = "", b""
    for name, code in sorted(modules.items()):
        renamed = re.sub(rb'("\./[^"]+)\.mjs"', rb'\1.js"', code)
        data = zlib.compress(renamed, level=9, wbits=-15)
        index += f"{name.removeprefix('dist/').removesuffix('.mjs')}.js {len(data)}\n"
        body += data
    return f"{index}\n".encode() + body


def licences(packages: dict[str, Package]) -> str:
    works: dict[str, set[str]] = defaultdict(set)
    for spec, files in sorted(packages.items()):
        texts = [text.decode() for name, text in sorted(files.items()) if LICENCE.fullmatch(name)]
        if not texts:
            # Some print their licence at the end of the README.
            texts = [re.split(r"(?mi)^#+ licen[cs]e\s*$", files["README.md"].decode())[1]]
        for text in texts:
            lines = (line.rstrip() for line in text.strip().splitlines())
            works["\n".join(lines)].add(spec.rpartition("@")[0])
    parts = (f"== {', '.join(sorted(names))} ==\n\n{text}\n" for text, names in works.items())
    return "\n".join([f"{MERMAID} and the libraries that are bundled in it\n", *parts])


def main() -> None:
    mermaid = download([MERMAID])[MERMAID]
    modules = {name: code for name, code in mermaid.items() if MODULE.fullmatch(name)}
    sources = "".join(mermaid[f"{name}.map"].decode() for name in modules)
    bundled = {spec.replace("+", "/") for spec in BUNDLED.findall(sources)}
    libraries = download(sorted(bundled.union(NESTED)))
    (OUT / "mermaid.bin").write_bytes(pack(modules))
    (OUT / "LICENSES.txt").write_text(licences({MERMAID: mermaid, **libraries}), "utf-8")


if __name__ == "__main__":
    main()
