#!/usr/bin/env python3
"""Write how each language of Material for MkDocs prints a date, from Babel's copy of the CLDR.

usage: pack_calendars.py SITE_PACKAGES

SITE_PACKAGES is the folder where mkdocs-material, and so Babel, is installed. The result replaces
the files in `src/site/calendars/`; `src/site/calendars.rs` describes the format.
"""

import importlib
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

OUT = Path(__file__).resolve().parent.parent / "src/site/calendars"
ALSO = ("en-AU", "en-CA", "en-GB", "en-IE", "en-IN", "en-NZ", "en-ZA", "no")
WIDTHS = ("abbreviated", "wide")


def rows(languages: list[str]) -> Iterator[str]:
    babel = importlib.import_module("babel")
    for language in sorted(languages):
        try:
            locale = babel.Locale.parse(language, sep="-")
        except babel.UnknownLocaleError:
            continue
        lists = [
            [locale.date_formats[name].pattern for name in ("full", "long", "medium", "short")],
            *(
                [locale.months[context][width][month] for month in range(1, 13)]
                for context in ("format", "stand-alone")
                for width in WIDTHS
            ),
            *([locale.days["format"][width][day] for day in range(7)] for width in WIDTHS),
            [str(locale.first_week_day), str(locale.min_week_days)],
        ]
        yield "\t".join([language, *("|".join(names) for names in lists)]) + "\n"


def main(packages: Path) -> None:
    sys.path.insert(0, str(packages))
    files = (packages / "material/templates/partials/languages").glob("*.html")
    languages = [*(file.stem for file in files), *ALSO]
    (OUT / "calendars.tsv").write_text("".join(rows(languages)), "utf-8")
    shutil.copyfile(packages / "babel/locale-data/LICENSE.unicode", OUT / "LICENSE.txt")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
