#!/usr/bin/env python3
"""Simulate what lanes, congestion control, adaptive routing and routes for the jobs are worth, and write the tables
and the plots of docs/study.md."""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import mean

from benchmark_plot import Bar, Legend, Panel, plot

ROOT = Path(__file__).resolve().parent.parent
BEGIN, END = "<!-- study: begin -->", "<!-- study: end -->"
FABRICS = ["xgft:8,12:1,8", "xgft:12,8:1,4", "kns:7,2,2"]
SPEED, LINK_GB_PER_SECOND = "4xEDR", 12.5
LEGEND = Legend("What each mechanism is worth in the simulator", "Longer is better.", {
    "plain": ("one lane, no control", 'fill="#8c959f"'),
    "lanes": ("lanes", 'fill="#0b6bcb"'),
    "control": ("congestion control", 'fill="#e08a1e"'),
    "routes": ("other routes", 'fill="#1a7f37"'),
})


@dataclass(frozen=True)
class Mechanism:
    name: str
    kind: str  # a key of the legend
    simulate: str = ""
    route: str = ""
    knows_traffic: bool = False


@dataclass(frozen=True)
class Workload:
    name: str
    measure: str
    simulate: str
    senders: str = ""  # whose throughput counts; none for a collective
    known: str = ""  # how `route` is told of it


MECHANISMS = [
    Mechanism("fifo", "plain", "--queues fifo"),
    Mechanism("fifo, path2sl", "lanes", "--queues fifo", "--qos --lanes path2sl"),
    Mechanism("voq", "plain"),
    Mechanism("voq, path2sl", "lanes", route="--qos --lanes path2sl"),
    Mechanism("voq, dbbm", "lanes", route="--qos --lanes dbbm"),
    Mechanism("voq, port", "lanes", route="--qos --lanes port"),
    Mechanism("voq, ib", "control", "--cc ib"),
    Mechanism("voq, dcqcn, pfc", "control", "--cc dcqcn --flow-control pfc"),
    Mechanism("voq, isolate", "control", "--cc isolate"),
    Mechanism("voq, 3sc", "control", "--cc 3sc"),
    Mechanism("voq, adaptive", "routes", "--adaptive"),
    Mechanism("voq, fitted routes", "routes", knows_traffic=True),
]
ENDLESS = [
    Workload("Uniform", "throughput", "", "all"),
    Workload("Hot spots", "the victims' throughput", "--traffic hotspot --hot-hosts 4", "victims"),
    Workload("Incast", "the others' throughput", "--flows flows", "victims", "--traffic-file flows"),
]
COLLECTIVES = [
    Workload(title, "mean busbw", f"--collective {name} --sizes 16M --jobs-file jobs", known="--jobs-file jobs")
    for title, name in [("All-reduce", "allreduce"), ("All-to-all", "alltoall")]
]
WORKLOADS = ENDLESS + COLLECTIVES

Figures = dict[tuple[str, Mechanism, Workload], list[float]]  # shares of line rate, by seed


def write_inputs(tool: Path, folder: Path, spec: str, seed: int) -> None:
    """The fabric; an incast of a sixth of the hosts beside a permutation of the rest; six scattered jobs."""
    fabric = subprocess.run([tool, "gen", spec], stdout=subprocess.PIPE, text=True, check=True).stdout
    (folder / "fabric").write_text(fabric.replace("4xSDR", SPEED))
    hosts = sorted(set(re.findall(r"node\d+", fabric)))
    random.Random(seed).shuffle(hosts)
    count = max(2, len(hosts) // 6)
    hot, senders, rest = hosts[0], hosts[1:count + 1], hosts[count + 1:]
    pairs = [(sender, hot) for sender in senders] + list(zip(rest, rest[1:] + rest[:1]))
    (folder / "flows").write_text("".join(f"{source} {target}\n" for source, target in pairs))
    (folder / "jobs").write_text("".join(f"{job} {','.join(sorted(hosts[job::6]))}\n" for job in range(6)))


def measure(tool: Path, spec: str, seed: int, mechanism: Mechanism, workload: Workload) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(tool, folder, spec, seed)

        def run(words: str) -> bytes:
            return subprocess.run([tool, *words.split()], cwd=folder, stdout=subprocess.PIPE, check=True).stdout

        run(f"route fabric -o tables {mechanism.route} {workload.known if mechanism.knows_traffic else ''}")
        result = json.loads(run(f"simulate tables --json --seed {seed} {mechanism.simulate} {workload.simulate}"))
    only = result["runs"][0]
    return float(only[workload.senders]["throughput"] if workload.senders else only["mean_busbw"] / LINK_GB_PER_SECOND)


def table(spec: str, figures: Figures) -> list[str]:
    def cell(mechanism: Mechanism, workload: Workload) -> str:
        shares = figures.get((spec, mechanism, workload))
        return f"{100 * mean(shares):.0f} ± {50 * (max(shares) - min(shares)):.0f}" if shares else ""

    rows = [[f"`{spec}`", *(workload.name for workload in WORKLOADS)], ["---", *["--:"] * len(WORKLOADS)]]
    rows += [[mechanism.name, *(cell(mechanism, workload) for workload in WORKLOADS)] for mechanism in MECHANISMS]
    return [f"| {' | '.join(row)} |" for row in rows] + [""]


def picture(specs: list[str], workloads: list[Workload], figures: Figures) -> str:
    def bar(spec: str, mechanism: Mechanism, workload: Workload) -> Bar:
        shares = figures.get((spec, mechanism, workload))
        if not shares:
            return Bar(0, "", mechanism.kind)
        return Bar(mean(shares), f"{100 * mean(shares):.0f} {mechanism.name}", mechanism.kind)

    panels = [Panel(workload.name, f"{workload.measure}, % of line rate",
                    [[bar(spec, mechanism, workload) for mechanism in MECHANISMS] for spec in specs], False)
              for workload in workloads]
    return plot([(spec, "") for spec in specs], panels, LEGEND)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/ibweave", help="a release build of ibweave")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", help="where study.md and its plots go")
    parser.add_argument("--fabrics", nargs="+", default=FABRICS, metavar="SPEC", help="as for `ibweave gen`")
    parser.add_argument("--seeds", type=int, default=3, help="how many")
    arguments = parser.parse_args()
    tool, specs = arguments.tool.resolve(), arguments.fabrics
    if not tool.is_file():
        parser.error(f"{tool} does not exist; run tools/demo.sh first, or give --tool")

    cases = [case for case in product(specs, MECHANISMS, WORKLOADS) if case[2].known or not case[1].knows_traffic]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = {case: [pool.submit(measure, tool, case[0], seed + 1, *case[1:]) for seed in range(arguments.seeds)]
                for case in cases}
    figures = {case: [run.result() for run in seeds] for case, seeds in runs.items()}

    section = "\n".join([BEGIN, *(line for spec in specs for line in table(spec, figures)), END])
    arguments.docs.mkdir(parents=True, exist_ok=True)
    page = arguments.docs / "study.md"
    text = page.read_text() if page.exists() else f"{BEGIN}{END}\n"
    page.write_text(text[:text.index(BEGIN)] + section + text[text.index(END) + len(END):])
    (arguments.docs / "study-traffic.svg").write_text(picture(specs, ENDLESS, figures))
    (arguments.docs / "study-collectives.svg").write_text(picture(specs, COLLECTIVES, figures))
    print(section)


if __name__ == "__main__":
    main()
