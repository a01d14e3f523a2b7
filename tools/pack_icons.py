#!/usr/bin/env python3
"""Pack the icons and emoji names that ship with Material for MkDocs and Zensical, with licences.

usage: pack_icons.py MATERIAL_PACKAGES ZENSICAL_PACKAGES

These are the folders where mkdocs-material and zensical are installed. The result replaces the
files in `src/markdown/icons/`; `src/markdown/icons.rs` describes the format.
"""

import re
import runpy
import shutil
import sys
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

SETS = ("fontawesome", "material", "octicons", "simple")
CHUNK_BYTES = 32_000
OUT = Path(__file__).resolve().parent.parent / "src/markdown/icons"


def icons(sets: list[Path]) -> Iterator[tuple[str, str]]:
    for folder in sets:
        for file in folder.rglob("*.svg"):
            svg = re.sub(r'\s*xmlns="[^"]*"', "", " ".join(file.read_text("utf-8").split()))
            parts = file.relative_to(folder.parent).with_suffix("").parts
            yield "-".join(parts), svg.removeprefix("<svg ")


def emoji(packages: Path) -> Iterator[tuple[str, str]]:
    index = runpy.run_path(str(packages / "pymdownx/twemoji_db.py"))
    for name, target in ({name: name for name in index["emoji"]} | index["aliases"]).items():
        if codes := index["emoji"][target].get("unicode"):
            first, *rest = (chr(int(code, 16)) for code in codes.split("-"))
            # Older symbols are drawn as plain glyphs unless this selector follows them.
            is_plain = unicodedata.east_asian_width(first) != "W" and rest in ([], ["\u20e3"])
            yield f"emoji-{name.strip(':')}", first + "\ufe0f" * is_plain + "".join(rest)


def chunks(entries: list[tuple[str, str]]) -> Iterator[tuple[str, bytes]]:
    text = ""
    for name, svg in sorted(entries):
        if len(text) >= CHUNK_BYTES:
            yield packed(text)
            text = ""
        text += f"{name} {svg}\n"
    yield packed(text)


def packed(text: str) -> tuple[str, bytes]:
    return text.split(" ", 1)[0], zlib.compress(text.encode(), level=9, wbits=-15)


def main(packages: Path, zensical: Path) -> None:
    sets = [packages / "material/templates/.icons" / name for name in SETS]
    sets.append(zensical / "zensical_ui/templates/.icons/lucide")
    parts = list(chunks([*icons(sets), *emoji(packages)]))
    index = "".join(f"{first} {len(data)}\n" for first, data in parts) + "\n"
    (OUT / "icons.bin").write_bytes(index.encode() + b"".join(data for _, data in parts))
    for folder in sets:
        shutil.copyfile(next(folder.glob("LICENSE*")), OUT / f"LICENSE-{folder.name}.txt")
    licence = next(packages.glob("pymdown_extensions-*/licenses/LICENSE*"))
    shutil.copyfile(licence, OUT / "LICENSE-emoji.txt")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
