"""Generates job options near the limits of a cluster, from what Slurm printed about it.

Nothing here predicts a verdict: the figures only say where the edges are.
"""

import random
import re
from dataclasses import dataclass
from pathlib import Path

Record = dict[str, str]
MEBIBYTES = {"": 1.0, "M": 1.0, "G": 1024.0, "T": 1024.0**2}


def records(path: Path) -> list[Record]:
    """The lines of `scontrol --oneliner show ...`."""
    lines = path.read_text().splitlines()
    return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines if line]


def minutes(text: str) -> int | None:
    match = re.fullmatch(r"(?:(\d+)-)?(\d+):(\d+):\d+", text)
    if not match:
        return None
    days, hours, mins = (int(part or 0) for part in match.groups())
    return (days * 24 + hours) * 60 + mins


def numbers(*texts: str | None) -> list[int]:
    return [int(text) for text in texts if text and text.isdigit() and text != "0"]


@dataclass
class Cluster:
    nodes: list[Record]
    partitions: list[Record]
    qos: list[Record]
    licenses: list[str]
    array_size: int

    @classmethod
    def read(cls, folder: Path) -> "Cluster":
        head, *rows = (folder / "sacctmgr-qos.txt").read_text().splitlines()
        config = (folder / "scontrol-config.txt").read_text()
        settings = dict(re.findall(r"(\w+) += (\S+)", config))
        return cls(
            records(folder / "scontrol-nodes-oneliner.txt"),
            records(folder / "scontrol-partitions-oneliner.txt"),
            [dict(zip(head.split("|"), row.split("|"), strict=True)) for row in rows],
            re.findall(r"\w+:\d+", settings["Licenses"]),
            int(settings["MaxArraySize"]),
        )


class Job:
    """One random job, aimed at one node of one partition."""

    def __init__(self, cluster: Cluster, rng: random.Random) -> None:
        self.cluster, self.rng = cluster, rng
        is_open = {"State": "UP", "RootOnly": "NO", "ReqResv": "NO"}.items()
        weights = [10 if is_open <= partition.items() else 1 for partition in cluster.partitions]
        self.partition = rng.choices(cluster.partitions, weights)[0]
        self.members = [n for n in cluster.nodes if self.name in n.get("Partitions", "").split(",")]
        self.node = rng.choice(self.members)
        attached = {partition["QoS"] for partition in cluster.partitions}
        own = [qos for qos in cluster.qos if qos["Name"] not in attached]
        self.qos = rng.choice(own) if self.chance(0.4) else own[0]
        self.at_edge = False
        self.options = [f"-p {self.name}"]
        self.node_count = 1
        self.node_cpus = 1

    @property
    def name(self) -> str:
        return self.partition["PartitionName"]

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def near(self, edges: list[int]) -> int:
        """An edge or a step to either side of it, or else something within all edges."""
        edges = edges or [4]
        if not self.at_edge:
            return self.rng.randint(1, max(1, min(edges)))
        edge = min(edges) if self.chance(0.5) else self.rng.choice(edges)
        return max(1, edge + self.rng.choice([0, 0, 1, 1, -1]))

    def both_qos(self) -> list[Record]:
        return [self.qos] + [q for q in self.cluster.qos if q["Name"] == self.partition["QoS"]]

    def limits(self, resource: str, minutes_too: bool = False) -> list[int]:
        """The figures that either QoS gives for a resource."""
        pattern = rf"(?:^|,){resource}(?::[\w.]+)?=([\d.]+)([MGT]?)"
        cells = [
            cell
            for qos in self.both_qos()
            for column, cell in qos.items()
            if ("Mins" in column) == minutes_too
        ]
        found = [match for cell in cells for match in re.findall(pattern, cell)]
        return [int(float(number) * MEBIBYTES[unit]) for number, unit in found]

    def add_destination(self) -> None:
        if self.partition["Default"] == "YES" and self.chance(0.4):
            self.options = []
        elif self.chance(0.1):
            other = self.rng.choice(self.cluster.partitions)["PartitionName"]
            self.options = ["-p " + ",".join(self.rng.sample([self.name, other], 2))]
        if self.qos["Name"] != "normal":
            self.options.append(f"-q {self.qos['Name']}")

    def add_nodes(self) -> None:
        partition = self.partition
        edges = numbers(partition["MinNodes"], partition["MaxNodes"], partition["TotalNodes"])
        if self.chance(0.4):
            return
        few = min(max(int(partition["MinNodes"]), self.rng.choice([1, 1, 2, 3])), *edges[-2:])
        self.node_count = self.near(edges + self.limits("node")) if self.at_edge else few
        upper = f"-{self.node_count + self.rng.randint(1, 4)}" if self.chance(0.1) else ""
        self.options.append(f"-N {self.node_count}{upper}")

    def add_tasks(self) -> None:
        rng, node = self.rng, self.node
        cores = int(node["Sockets"]) * int(node["CoresPerSocket"])
        edges = numbers(node["CPUTot"], node.get("CPUEfctv"), self.partition["MaxCPUsPerNode"])
        edges += [cores] + [max(1, limit // self.node_count) for limit in self.limits("cpu")]
        self.node_cpus = self.near(edges)
        each = rng.choice([1, 1, 1, 2, 3, 4, 8])
        tasks = max(1, self.node_cpus // each)
        style = rng.choice(["none", "cpus", "total", "total", "node", "node", "spread"])
        if style == "none":
            self.node_cpus = 1
        elif style == "cpus":
            self.options.append(f"-c {self.node_cpus}")
        else:
            total = tasks * self.node_count * (rng.randint(2, 5) if style == "spread" else 1)
            self.options.append(f"--ntasks-per-node={tasks}" if style == "node" else f"-n {total}")
            if each > 1:
                self.options.append(f"-c {each}")

    def add_memory(self) -> None:
        partition = self.partition
        real = int(self.node["RealMemory"])
        edges = [real, real - int(self.node.get("MemSpecLimit", 0))]
        edges += numbers(partition.get("MaxMemPerNode"))
        edges += [limit // self.node_count for limit in self.limits("mem")]
        edges += [each * self.node_cpus for each in numbers(partition.get("MaxMemPerCPU"))]
        styles = ["node"] * 3 + ["cpu"] * 3 + ["all"]
        style = self.rng.choice(styles) if self.at_edge or self.chance(0.4) else "none"
        if style == "node":
            self.options.append(f"--mem={self.near(edges)}")
        elif style == "cpu":
            per_cpu = self.near([max(1, edge // self.node_cpus) for edge in edges])
            self.options.append(f"--mem-per-cpu={per_cpu}")
        elif style == "all":
            self.options.append("--mem=0")

    def add_gres(self) -> None:
        rng = self.rng
        owned = re.findall(r"(\w+)(:[\w.]+)?:(\d+[KMGT]?)", self.node["Gres"])
        if not owned or self.chance(0.1):
            return
        name, kind, amount = rng.choice(owned)
        has = int(amount.rstrip("KMGT"))
        typed = kind[1:] + ":" if kind and self.chance(0.5) else ""
        count = self.near([has])
        style = rng.choice(["gres", "gres", "node", "job", "task"]) if name == "gpu" else "gres"
        total = self.near([has * self.node_count, *self.limits("gres/gpu")])
        self.options.append(
            {
                "gres": f"--gres={name}:{typed}{count}{amount.lstrip('0123456789')}",
                "node": f"--gpus-per-node={typed}{count}",
                "job": f"--gpus={typed}{total}",
                "task": f"--gpus-per-task={typed}{rng.choice([1, 1, 2])}",
            }[style]
        )
        given = " ".join(self.options)
        if name == "gpu" and "-c " not in given and self.chance(0.2):
            self.options.append(f"--cpus-per-gpu={self.near([int(self.node['CPUTot']) // count])}")
        if name == "gpu" and "--mem" not in given and self.chance(0.3):
            each = self.near([int(self.node["RealMemory"]) // count])
            self.options.append(f"--mem-per-gpu={each}")
        if name == "gpu" and self.chance(0.06):
            self.options.append(f"--ntasks-per-gpu={rng.choice([1, 2, 8])}")

    def add_time(self) -> None:
        texts = [self.partition["MaxTime"], *(qos["MaxWall"] for qos in self.both_qos())]
        edges = [edge for edge in map(minutes, texts) if edge]
        edges += [limit // self.node_count for limit in self.limits("node", minutes_too=True)]
        cpus = self.node_count * self.node_cpus
        edges += [limit // cpus for limit in self.limits("cpu", minutes_too=True)]
        if self.chance(0.8):
            self.options.append(f"-t {self.near(edges) if self.at_edge else 10}")

    def constraint(self) -> str:
        rng = self.rng
        own = rng.choice(self.node.get("AvailableFeatures", "none").split(","))
        pool = self.members if self.chance(0.7) else self.cluster.nodes
        other = rng.choice(rng.choice(pool).get("AvailableFeatures", "none").split(","))
        some = rng.randint(1, self.node_count)
        forms = [own, own, f"{own}&{other}", f"{own}|{other}", f"[{own}|{other}]"]
        return rng.choice([*forms, f"{own}*{some}", f"[{own}*{some}&{other}*1]"])

    def add_extra(self) -> None:
        rng, node = self.rng, self.node
        hosts = rng.sample(self.members, min(len(self.members), rng.randint(1, 3)))
        names = ",".join(host["NodeName"] for host in hosts)
        tasks = self.near([self.cluster.array_size - 1, *numbers(self.qos["MaxSubmitPU"])])
        choices = [
            *["--exclusive", "--hint=nomultithread", f"-C '{self.constraint()}'"] * 3,
            f"--threads-per-core={rng.choice([1, 2])}",
            f"--ntasks-per-core={rng.choice([1, 2])}",
            f"--ntasks-per-socket={self.near([int(node['CoresPerSocket'])])}",
            f"--sockets-per-node={self.near([int(node['Sockets'])])}",
            f"--cores-per-socket={self.near([int(node['CoresPerSocket'])])}",
            f"--mincpus={self.near([int(node['CPUTot'])])}",
            f"--tmp={self.near(numbers(node['TmpDisk']))}",
            f"--array=1-{tasks}%1",
            f"-w {names}",
            f"-x {names}",
            "--hint=multithread",
            "--overcommit",
        ]
        for license_ in self.cluster.licenses:
            name, count = license_.split(":")
            choices.append(f"-L {name}:{self.near([int(count)])}")
        if self.at_edge or self.chance(0.4):
            self.options.append(rng.choice(choices))


def generate(cluster: Cluster, seed: int, count: int) -> list[str]:
    """The directives of `count` different jobs."""
    rng = random.Random(seed)
    jobs: dict[str, None] = {}
    while len(jobs) < count:
        job = Job(cluster, rng)
        job.add_destination()
        steps = [job.add_nodes, job.add_tasks, job.add_memory, job.add_gres]
        steps += [job.add_time, job.add_extra]
        # With every figure at an edge, nearly all jobs would be refused, and for several reasons.
        focus = rng.choice(steps)
        for step in steps:
            job.at_edge = step == focus or job.chance(0.08)
            step()
        jobs[" ".join(job.options)] = None
    return list(jobs)
