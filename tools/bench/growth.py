"""How cost grows with the size of one page, table or spec, and with a large cluster."""

from pathlib import Path

from measure import median, row, run, side_by_side, write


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


def large_cluster(ours: Path, work: Path) -> None:
    site = work / "cluster"
    write(site / "site.toml", 'title = "Large"\n')
    nodes = (
        f"NodeName=n{n:05} Arch=x86_64 CoresPerSocket={32 + 16 * (n % 4)}\n"
        f"   CPUAlloc=0 CPUEfctv={64 + 32 * (n % 4)} CPUTot={64 + 32 * (n % 4)} CPULoad=0.01\n"
        f"   AvailableFeatures=rack{n // 100},gen{n % 4}\n   ActiveFeatures=rack{n // 100}\n"
        f"   Gres={'gpu:a100:4(S:0-1)' if n % 4 == 0 else '(null)'}\n"
        f"   RealMemory={256000 * (1 + n % 2)} AllocMem=0 FreeMem=250000 Sockets=2 Boards=1\n"
        "   State=IDLE ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A\n"
        "   Partitions=all\n   CfgTRES=cpu=64,mem=250G,billing=64\n   AllocTRES=\n"
        "   CurrentWatts=0 AveWatts=0\n\n"
        for n in range(10_000)
    )
    write(site / "nodes.txt", "".join(nodes))
    write(site / "slurm.conf", "PartitionName=all Nodes=n[00000-09999] Default=YES MaxTime=1-0\n")
    scripts = [f"jobs/{n}.sh" for n in range(1000)]
    for n, script in enumerate(scripts):
        options = f"-N {1 + 7 * n} --ntasks-per-node={1 + n % 170} --mem={n % 600}G -t {n * 2 + 1}"
        wishes = ["-C gen1|gen2", "--gres=gpu:2", "-C [rack1|rack2]", "-x n[00100-00999]"]
        write(site / script, f"#!/bin/bash\n#SBATCH {options} {wishes[n % 4]}\nsrun ./a\n")
    (site / "content").mkdir()
    imports = []
    for _ in range(3):
        (site / "content/big/cluster.toml").unlink(missing_ok=True)
        imports.append(
            run([ours, "import", "slurm", "--cluster=big", "nodes.txt", "slurm.conf"], site)
        )
    row("Importing 10,000 nodes", median(imports))
    lints = [run([ours, "lint", "--cluster=big", *scripts], site, (0, 1)) for _ in range(3)]
    row("Linting 1,000 scripts against them", median(lints))
