#!/usr/bin/env python3
"""Draft each spec in specs/ with `import pages`, and compare the draft's figures with the spec's.

The figures of a spec are:

- each limit and default of a partition or QoS that is a number, a size, a time or "unlimited";
- of each node type, its count, sockets, cores per node, threads per core, NUMA domains, memory,
  clock, turbo clock, power, disk size, and the count and memory of its GPUs, whether the type, its
  host list or its processor gives them;
- of each file system, its capacity, quotas and age of purging.

Names, models, paths, flags and `stated` totals are not counted. Partitions and QoS are paired by
name. Node types and file systems may have any key, so they are paired one to one, most alike first.
A figure is got if the draft has the same, and wrong if it has another. The share got is that of the
spec's figures, and the share wrong is that of the figures that both have. A figure that only the
draft has is extra: the spec cannot tell whether it is right.

With the drafts in the specs' places, this also lists the errors and warnings that the site gains,
and marks those that the specs themselves do not bring. It holds the score to no target.
"""

import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sites import HERE, Finding, Site, copy_of, parse_arguments, run

Table = dict[str, Any]
Figures = dict[str, float]

SPECS = HERE / "specs"
DEFAULT_SITES = ["archer2", "cirrus", "csc", "ulhpc"]
STORAGE_KEYS = re.compile(r"capacity|.*quota|purge_after")
LIMIT_KEYS = re.compile(r"(min|max|default)_.*")
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "mo": 30 * 86400}
OUTCOMES = ("got", "wrong", "missed", "extra")


def seconds(text: str) -> float | None:
    if clock := re.fullmatch(r"(?:(\d+)-)?(\d+):(\d+):(\d+)", text):
        parts = zip(clock.groups("0"), "dhms", strict=True)
        return sum(int(number) * SECONDS[unit] for number, unit in parts)
    amounts = re.findall(r"([\d.]+) ?(mo|[smhdw])", text)
    return sum(float(number) * SECONDS[unit] for number, unit in amounts) or None


def amount(key: str, value: object) -> float | None:
    """A figure in its smallest unit. `None` for a limit in words, and for what is no figure."""
    if not isinstance(value, str):
        return value if isinstance(value, int) else None
    text = value.replace(",", "")
    if text == "unlimited":
        return float("inf")
    if not text[:1].isdigit():
        return None
    if key.endswith(("time", "purge_after")):
        return seconds(text)
    parts = re.fullmatch(r"([\d.]+) ?([KMGTP]?)(i?)(B|Hz|W)?", text, re.IGNORECASE)
    if not parts:
        sys.exit(f"cannot read {key} = {value}")
    step = 1024 if parts[3] or "memory" in key else 1000
    return round(float(parts[1]) * int(step ** " KMGTP".index(parts[2].upper() or " ")))


def host_count(hosts: str) -> int:
    count = 0
    for name in re.findall(r"(?:[^,\[]|\[[^\]]*\])+", hosts):
        product = 1
        for ranges in re.findall(r"\[([^\]]*)\]", name):
            ends = [part.split("-") for part in ranges.split(",")]
            product *= sum(int(end[-1]) - int(end[0]) + 1 for end in ends)
        count += product
    return count


def hardware(node: Table, spec: Table) -> Table:
    cpu = spec.get("cpus", {}).get(node.get("cpu"), {})
    gpu, disk = ((node.get(key) or [{}])[0] for key in ("gpus", "disks"))
    sockets, each = node.get("sockets"), node.get("cores_per_socket", cpu.get("cores"))
    return {
        "count": host_count(node["hosts"]) if "hosts" in node else node.get("count"),
        "sockets": sockets,
        "cores": node.get("cores_per_node", sockets * each if sockets and each else None),
        "threads_per_core": node.get("threads_per_core", cpu.get("threads_per_core")),
        "gpu_count": gpu.get("count"),
        "gpu_memory": gpu.get("memory"),
        "disk_size": disk.get("size"),
        **{key: node.get(key) for key in ("numa_domains", "memory", "usable_memory")},
        **{key: cpu.get(key) for key in ("clock", "turbo_clock", "power")},
    }


def figures(spec: Table, kind: str) -> dict[str, Figures]:
    """The figures of each entry of one kind."""
    entries = {}
    for name, entry in spec.get(kind, {}).items():
        if kind == "nodes":
            values = hardware(entry, spec)
        else:
            pattern = STORAGE_KEYS if kind == "filesystems" else LIMIT_KEYS
            values = {key: value for key, value in entry.items() if pattern.fullmatch(key)}
        amounts = {key: amount(key, value) for key, value in values.items()}
        entries[name] = {key: value for key, value in amounts.items() if value is not None}
    return entries


def pairs(kind: str, given: dict[str, Figures], draft: dict[str, Figures]) -> dict[str, str]:
    """The draft's key for each key of the given spec that has one."""
    if kind in ("partitions", "qos"):
        return {name: name for name in given if name in draft}

    def likeness(pair: tuple[str, str]) -> int:
        one, other = given[pair[0]], draft[pair[1]]
        agreeing = sum(value == other.get(key) for key, value in one.items())
        return agreeing + 2 * (pair[0].lower() == pair[1].lower())

    paired: dict[str, str] = {}
    for one, other in sorted(((a, b) for a in given for b in draft), key=likeness, reverse=True):
        if likeness((one, other)) and one not in paired and other not in paired.values():
            paired[one] = other
    return paired


@dataclass
class Comparison:
    """One figure of the given spec or of the draft."""

    place: str
    given: float | None
    drafted: float | None

    def outcome(self) -> str:
        if self.given is None:
            return "extra"
        if self.drafted is None:
            return "missed"
        return "got" if self.given == self.drafted else "wrong"


def compare(given_spec: Table, draft_spec: Table) -> Iterator[Comparison]:
    for kind in ("nodes", "partitions", "qos", "filesystems"):
        given, draft = figures(given_spec, kind), figures(draft_spec, kind)
        paired = pairs(kind, given, draft)
        for name, own in given.items():
            other = draft[paired[name]] if name in paired else {}
            for key in own | other:
                yield Comparison(f"{kind}.{name}.{key}", own.get(key), other.get(key))
        for name in (name for name in draft if name not in paired.values()):
            for key, value in draft[name].items():
                yield Comparison(f"{kind}.{name}.{key}", None, value)


def drafted(site: Site, cluster: str) -> str:
    """The text of a cluster's draft, or none if the import refuses. The site is left as it was."""
    command = ("import", "pages", "--root", site.root, "--cluster", cluster)
    run(site.binary, *command, statuses=(0, 2))
    file = site.root / "docs" / cluster / "cluster.toml"
    text = file.read_text(encoding="utf-8") if file.exists() else ""
    file.unlink(missing_ok=True)
    return text


def faults(site: Site) -> set[Finding]:
    return {found for found in site.check() if found.severity != "note"}


def summary(counts: Counter[str]) -> str:
    got, wrong, missed, extra = (counts[outcome] for outcome in OUTCOMES)
    given = got + wrong + missed
    return (
        f"{got} of {given} figures ({got / max(given, 1):.0%}), "
        f"{wrong} wrong ({wrong / max(got + wrong, 1):.1%}), {extra} extra"
    )


def score(site: Site, specs: Path) -> Counter[str]:
    total: Counter[str] = Counter()
    files: dict[Path, tuple[str, str]] = {}
    for file in sorted(specs.rglob("cluster.toml")):
        text = file.read_text(encoding="utf-8")
        given = tomllib.loads(text)
        cluster = given.get(
            "id", given["name"].lower() if file.parent == specs else file.parent.name
        )
        draft = drafted(site, cluster)
        files[site.root / "docs" / file.relative_to(specs)] = (text, draft)
        counts: Counter[str] = Counter()
        for figure in compare(given, tomllib.loads(draft)):
            counts[figure.outcome()] += 1
            if figure.outcome() != "got":
                print(
                    f"{figure.outcome()}: {cluster} {figure.place} {figure.given} {figure.drafted}"
                )
        print(f"{site.name}, {cluster}: {summary(counts)}")
        total += counts
    list_gained_faults(site, files)
    return total


def list_gained_faults(site: Site, files: dict[Path, tuple[str, str]]) -> None:
    """`files` holds the given text and the drafted one of each spec."""
    before, gained = faults(site), []
    for choice in (0, 1):
        for file, texts in files.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)
            if texts[choice]:
                file.write_text(texts[choice], encoding="utf-8")
        gained.append(faults(site) - before)
    with_specs, with_drafts = gained
    for found in sorted(with_drafts):
        print(
            f"{'found' if found in with_specs else 'only with the draft'}: {found}: {found.message}"
        )
    own = len(with_drafts - with_specs)
    print(f"{site.name}: the drafts bring {len(with_drafts)} findings, {own} that the specs do not")


def main() -> None:
    known = sorted(folder.name for folder in SPECS.iterdir())
    arguments = parse_arguments(__doc__, known, DEFAULT_SITES)
    total: Counter[str] = Counter()
    for name in arguments.names:
        with copy_of(name, arguments) as site:
            total += score(site, SPECS / name)
    print(f"all: {summary(total)}")


if __name__ == "__main__":
    main()
