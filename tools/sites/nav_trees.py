"""Writes random small MkDocs sites that use every option of a navigation plugin."""

import json
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

PLUGINS = ["none", "awesome-nav", "awesome-pages", "literate-nav"]
PAGES = ["a", "B", "b2", "b10", "2-x", "10-x", "a-b", "a_c", "Émile", "v1.10", "v1.9", "my page"]
FOLDERS = ["a1", "a1-b", "Zed", "g2", "g10", "my_dir", "x.y"]
TITLES = ["Alpha", "beta", "Gamma 2", "Gamma 10", "2 things", "Épée", "alpha & co", "Zulu"]
GLOBS = ["*", "*.md", "*/", "a*", "**/*.md", "*/*.md", "b?.md", "[a-b]*", "[!a]*", "*/*"]
EXTENDED = ["**", "**/index.md", "@(a|B).md", "!(a*)", "+([0-9])-*", "!(index).md", "g*/**", "**/"]
RESTS = [
    "...",
    "... | a*",
    "... | *.md",
    r"... | regex=\d",
    "... | regex=^(?!a)",
    "... | glob=[bB]*",
]
DEEP_RESTS = ["... | flat", "... | **/index.md", "... | flat | g*/**", "... | */*.md"]
LINK = "https://example.org/"

# An entry of a navigation, as YAML has it.
Item = str | dict[str, Any]


def write_tree(folder: Path, random: Random, depth: int) -> None:
    folder.mkdir(parents=True)
    names = random.sample(PAGES, random.randint(0 if depth < 2 else 1, 4))
    if not names or random.random() < 0.5:
        names.append(random.choice(["index", "index", "README"]))
    for name in names:
        texts = [
            f"# {random.choice(TITLES)}\n",
            f"---\ntitle: {random.choice(TITLES)}\n---\nText\n",
        ]
        # An index page without a title has its folder's, where MkDocs calls it "Index".
        texts += [] if name in ("index", "README") else ["Text\n"]
        (folder / f"{name}.md").write_text(random.choice(texts))
    for name in random.sample(FOLDERS, random.randint(0, 3 - depth)):
        write_tree(folder / name, random, depth + 1)


def some(random: Random, chance: float, **choices: list[Any]) -> dict[str, Any]:
    return {key: random.choice(all_) for key, all_ in choices.items() if random.random() < chance}


def entries(
    random: Random, names: list[str], other: Callable[[], Any], depth: int = 0
) -> list[Any]:
    """A list that picks from `names`. `other` makes an entry that only one plugin has."""
    found: list[Any] = []
    for _ in range(random.randint(1, 4)):
        kind, title = random.random(), random.choice(TITLES)
        if kind < 0.45 and names:
            name = names.pop(random.randrange(len(names)))
            found.append({title: name} if random.random() < 0.4 else name)
        elif kind < 0.55 and depth < 2:
            found.append({title: entries(random, names, other, depth + 1)})
        elif kind < 0.62:
            found.append({title: LINK})
        else:
            found.append(other())
    return [entry for entry in found if entry is not None]


def below(folder: Path, pattern: str) -> list[str]:
    paths = [it for it in folder.glob(pattern) if it.is_dir() or it.suffix == ".md"]
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def awesome_nav(folder: Path, random: Random) -> dict[str, Any]:
    def options() -> dict[str, Any]:
        sort = some(
            random,
            0.5,
            by=["path", "filename", "title"],
            direction=["asc", "desc"],
            type=["natural", "alphabetical"],
            sections=["first", "last", "mixed"],
            ignore_case=[True, False],
        )
        ignore = ["a*", "/*.md", "g*/", ["$inherit", "b*.md"], [], "g*/*.md"]
        switches = ["flatten_single_child_sections", "preserve_directory_names", "append_unmatched"]
        return some(
            random, 0.3, sort=[sort], ignore=ignore, **dict.fromkeys(switches, [True, False])
        )

    def pattern() -> Item:
        glob = random.choice(["*"] * 5 + GLOBS + EXTENDED)
        # The plugin takes a `glob` without any option for the title of a link.
        with_options = {"glob": glob, "ignore_no_matches": True, **options()}
        return glob if random.random() < 0.6 else with_options

    nav = entries(random, below(folder, random.choice(["*", "**/*"])), pattern)
    own = some(random, 0.25, title=TITLES, hide=[True, False], use_index_title=[True, False])
    return options() | own | some(random, 0.6, nav=[nav])


def sorting(random: Random) -> dict[str, Any]:
    return some(
        random,
        0.3,
        order=["asc", "desc"],
        sort_type=["natural"],
        order_by=["filename", "title"],
        ignore_case=[True, False],
        collapse_single_pages=[True, False],
    )


def each_once(random: Random, choices: list[str]) -> Callable[[], str | None]:
    left = random.sample(choices, len(choices))
    return lambda: left.pop() if left else None


def awesome_pages(folder: Path, random: Random) -> dict[str, Any]:
    names = below(folder, "*")
    arrange = random.sample(names, random.randint(0, len(names)))
    nav = entries(random, names, each_once(random, RESTS))
    own = some(
        random, 0.2, title=TITLES, hide=[True, False], collapse=[True, False], arrange=[arrange]
    )
    return sorting(random) | own | some(random, 0.6, nav=[nav])


def with_slashes(folder: Path, nav: list[Any]) -> list[Any]:
    """Gives each folder the title and the slash with which literate-nav follows it."""

    def entry(item: Item) -> Item:
        title, target = next(iter(item.items())) if isinstance(item, dict) else ("", item)
        if isinstance(target, list):
            return {title: with_slashes(folder, target)}
        return {title or "Folder": f"{target}/"} if (folder / target).is_dir() else item

    return [entry(item) for item in nav]


def literate_list(random: Random, nav: list[Any], indent: str, depth: int = 0) -> str:
    text = ""
    for item in nav:
        title, target = (
            next(iter(item.items())) if isinstance(item, dict) else ("*Some* `page`", item)
        )
        text += f"{indent * depth}{random.choice(['*', '-'])} "
        if isinstance(target, list):
            is_page = (
                isinstance(target[0], str) and target[0].endswith(".md") and target[0] not in GLOBS
            )
            own = target.pop(0) if is_page and len(target) > 1 else None
            text += f"[{title}]({own})\n" if own else f"{title}\n"
            text += literate_list(random, target, indent, depth + 1)
        else:
            text += f"{target}\n" if target in GLOBS else f"[{title}]({target})\n"
    return text


def write_site(site: Path, plugin: str, random: Random) -> None:
    docs = site / "docs"
    write_tree(docs, random, 0)
    folders = [docs, *sorted(it for it in docs.rglob("*") if it.is_dir())]
    folders = [folder for folder in folders if random.random() < 0.6]
    config: dict[str, Any] = {"site_name": "Docs", "theme": {"name": None, "custom_dir": "empty"}}
    config["extra"] = {"clusterdoc": {"theme": {"overrides": True}}}
    options: dict[str, Any] = {}
    if plugin == "none":
        config |= some(random, 0.5, not_in_nav=["a*.md", "/g2/\n!index.md"])
    elif plugin == "awesome-nav":
        for folder in folders:
            (folder / ".nav.yml").write_text(json.dumps(awesome_nav(folder, random)))
    elif plugin == "awesome-pages":
        options = sorting(random)
        nav = entries(random, below(docs, "**/*.md"), each_once(random, RESTS + DEEP_RESTS))
        config |= some(random, 0.3, nav=[nav])
        for folder in folders:
            (folder / ".pages").write_text(json.dumps(awesome_pages(folder, random)))
    else:
        options = some(random, 0.4, implicit_index=[True], tab_length=[2])
        # In Markdown, two stars would be emphasis.
        wildcards = [glob for glob in GLOBS if glob.count("*") == 1]

        def listing(folder: Path) -> list[Any]:
            names = below(folder, random.choice(["*", "**/*"]))
            return with_slashes(folder, entries(random, names, lambda: random.choice(wildcards)))

        config |= some(
            random, 0.4, nav=[[*listing(docs), {"More": random.choice(["*/*", *wildcards])}]]
        )
        for folder in folders:
            text = literate_list(random, listing(folder), " " * options.get("tab_length", 4))
            around = random.choice(
                ["{}", "- old\n\nText\n\n{}", "<!--nav-->\n\n{}\nText\n\n- other\n"]
            )
            (folder / "SUMMARY.md").write_text("# Contents\n\n" + around.format(text))
    config["plugins"] = [] if plugin == "none" else [{plugin: options}]
    (site / "mkdocs.yml").write_text(json.dumps(config))
    (site / "empty").mkdir()
    (site / "templates").mkdir()
    (site / "templates/page.html").write_text('<nav id="cd-nav">{{ page.navigation | safe }}</nav>')
