#!/usr/bin/env python3
"""Pack the icon sets that ship with Material for MkDocs, with their licences.

usage: pack_icons.py ICONS_DIR

ICONS_DIR is `material/templates/.icons` of an installed mkdocs-material. The result replaces the
files in `src/markdown/icons/`; `src/markdown/icons.rs` describes the format.
"""

import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

SETS = ("fontawesome", "material", "octicons", "simple")
CHUNK_BYTES = 32_000
OUT = Path(__file__).resolve().parent.parent / "src/markdown/icons"


def icons(folder: Path) -> Iterator[tuple[str, str]]:
    for name in SETS:
        for file in (folder / name).rglob("*.svg"):
            svg = re.sub(r'\s*xmlns="[^"]*"', "", " ".join(file.read_text("utf-8").split()))
            yield "-".join(file.relative_to(folder).with_suffix("").parts), svg.removeprefix("<svg ")


def chunks(folder: Path) -> Iterator[tuple[str, bytes]]:
    text = ""
    for name, svg in sorted(icons(folder)):
        if len(text) >= CHUNK_BYTES:
            yield packed(text)
            text = ""
        text += f"{name} {svg}\n"
    yield packed(text)


def packed(text: str) -> tuple[str, bytes]:
    return text.split(" ", 1)[0], zlib.compress(text.encode(), level=9, wbits=-15)


def main(folder: Path) -> None:
    parts = list(chunks(folder))
    index = "".join(f"{first} {len(data)}\n" for first, data in parts) + "\n"
    (OUT / "icons.bin").write_bytes(index.encode() + b"".join(data for _, data in parts))
    for name in SETS:
        shutil.copyfile(next((folder / name).glob("LICENSE*")), OUT / f"LICENSE-{name}.txt")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
