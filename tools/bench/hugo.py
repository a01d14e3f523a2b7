"""Lays a corpus out as a Hugo project.

It gets class-based highlighting, a table of contents, resolved .md links, and a sidebar of all
sections plus the current section's pages.
"""

from pathlib import Path

from measure import write

HUGO = {
    "hugo.toml": """baseURL = "/"
title = "Benchmark"
disableKinds = ["taxonomy", "term", "rss", "sitemap", "robotsTXT", "404"]
[markup.highlight]
noClasses = false
[markup.goldmark.extensions.typographer]
disable = true
[markup.goldmark.renderHooks.link]
useEmbedded = "always"
""",
    "layouts/all.html": """<!doctype html>
<html lang="en"><head><meta charset="utf-8"><title>{{ .Title }} - {{ site.Title }}</title></head>
<body><nav>{{ partialCached "sidebar.html" .CurrentSection .Section }}</nav>
<main data-pagefind-body><h1>{{ .Title }}</h1>{{ .Content }}</main>
<aside>{{ .TableOfContents }}</aside></body></html>
""",
    "layouts/_partials/sidebar.html": """{{ partialCached "sections.html" site }}<ul>
{{- range .RegularPages }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul>""",
    "layouts/_partials/sections.html": """<ul>
{{- range .Sections }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a></li>{{ end }}</ul>""",
}


def lay_out(content: Path, out: Path) -> None:
    """Hugo names a section's page _index.md, so files and links to them are renamed."""
    for name, text in HUGO.items():
        write(out / name, text)
    for page in content.glob("*/*.md"):
        name = "_index.md" if page.name == "index.md" else page.name
        text = page.read_text(encoding="utf-8").replace("/index.md#", "/_index.md#")
        write(out / "content" / page.parent.name / name, text)
