"""How cost grows with the size of one page, table or spec."""

from pathlib import Path

from measure import row, side_by_side, write


def spec(size: int) -> str:
    parts = ['name = "Big"\n[scheduler]\nkind = "slurm"\n[cpus.c]\ncores = 64\n']
    for n in range(size):
        parts.append(f'[nodes.t{n}]\nhosts = "t{n}n[001-100]"\ncpu = "c"\nsockets = 2\n')
        parts.append(f'threads_per_core = 1\nmemory = "256 GiB"\nfeatures = ["f{n}"]\n')
        parts.append(f'[partitions.p{n}]\nnodes = ["t{n}"]\nmax_time = "{n + 1} hours"\n')
        parts.append(f"[qos.q{n}]\nmax_nodes = {n + 1}\n")
    return "".join(parts)


def inputs(corpus: Path, factor: int) -> dict[str, dict[str, str]]:
    """Return sites whose one large part is `factor` times a size that is large in real use."""
    pages = sorted(corpus.glob("content/*/page-*.md"))[: 20 * factor]
    page = "\n".join(path.read_text("utf-8").split("---\n", 2)[2] for path in pages)
    rows = "".join(f"| p{n % 20} | 100 | {n % 20 + 1} hours |\n" for n in range(500 * factor))
    return {
        "A page of 120 kB": {"a.md": page.replace("](../", "](https://example.org/")},
        "A table of 500 rows": {
            "cluster.toml": spec(20),
            "a.md": f"| Partition | Nodes | Time limit |\n|---|---|---|\n{rows}",
        },
        "A spec of 20 node types, partitions and QoS": {"cluster.toml": spec(20 * factor)},
    }


def tenfold(ours: Path, corpus: Path, work: Path) -> None:
    small, large, out = inputs(corpus, 1), inputs(corpus, 10), work / "out"
    for number, name in enumerate(small):
        sites = [work / f"growth-{number}-{size}" for size in ("small", "large")]
        for site, files in zip(sites, (small[name], large[name]), strict=True):
            write(site / "site.toml", 'title = "Growth"\n')
            for path, text in files.items():
                write(site / "content" / path, text)
        one, ten = side_by_side([([ours, "build", "--out", out], site) for site in sites], out, 5)
        row(f"{name}, tenfold", ten, f"once: {one}", f"{ten.seconds / one.seconds:.1f}× the time")
