#!/usr/bin/env python3
"""Find out how much of weave's distance from the bound on small irregular trees is the bound's fault.

An integer program gives the lowest peak load that any tables can have, whether they can deadlock or not. It is
solved by HiGHS, through SciPy 1.9 or later.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import dok_matrix

ROOT = Path(__file__).resolve().parent.parent
LANE_GBPS = {"SDR": 2, "DDR": 4}  # the rates that `gen irregular` has
PORT = re.compile(r'^\[\d+\]\s*"([SH])-(\w+)".* (\d+)x(\w+)\s*$', re.MULTILINE)

Terms = dict[Hashable, float]


@dataclass(frozen=True)
class Channel:
    start: str
    end: str
    speed: float  # as a share of the fastest


@dataclass(frozen=True)
class Graph:
    hosts: Counter[str]  # by switch
    channels: list[Channel]


def read_graph(capture: str) -> Graph:
    hosts: Counter[str] = Counter()
    links = []
    for guid, ports in re.findall(r'^Switch\s+\d+ "S-(\w+)".*\n((?:\[.*\n)*)', capture, re.MULTILINE):
        hosts[guid] = 0
        for kind, far, lanes, speed in PORT.findall(ports):
            if kind == "H":
                hosts[guid] += 1
            else:
                links.append((guid, far, int(lanes) * LANE_GBPS[speed]))
    fastest = max(gbps for _, _, gbps in links)
    return Graph(hosts, [Channel(start, end, gbps / fastest) for start, end, gbps in links])


class Program:
    """Its variables are whole numbers, and none is negative."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.rows: list[tuple[Terms, float, float]] = []
        self.loads: list[Terms] = [{} for _ in graph.channels]

    def add_flow(self, name: Hashable, to: str, supply: dict[str, int], weight: int) -> None:
        """Whole units, each of `weight` host pairs, go from the switches of `supply` to one other."""
        balance: dict[str, Terms] = defaultdict(dict)
        for number, channel in enumerate(self.graph.channels):
            if channel.start != to:
                self.loads[number][name, number] = weight
                balance[channel.start][name, number] = 1
                balance[channel.end][name, number] = -1
        self.rows += [(terms, supply.get(at, 0), supply.get(at, 0)) for at, terms in balance.items() if at != to]

    def is_feasible(self, peak: int, seconds: float) -> bool | None:
        """None if the time is up. Loads are whole too, and rounding their limits down helps the solver most."""
        rows = self.rows + [(load, 0, int(peak * channel.speed)) for load, channel in zip(self.loads, self.graph.channels)]
        column = {name: i for i, name in enumerate(dict.fromkeys(name for terms, _, _ in rows for name in terms))}
        matrix = dok_matrix((len(rows), len(column)))
        for row, (terms, _, _) in enumerate(rows):
            for name, factor in terms.items():
                matrix[row, column[name]] = factor
        result = milp(np.zeros(len(column)), integrality=np.ones(len(column)), options={"time_limit": seconds},
                      constraints=LinearConstraint(matrix.tocsr(), [r[1] for r in rows], [r[2] for r in rows]))
        solved, infeasible = 0, 2
        return {solved: True, infeasible: False}.get(result.status)


def without_trees(graph: Graph) -> Program:
    """A switch's hosts travel together, but routes to one host that meet may part again. This is a bound."""
    program = Program(graph)
    for to, receivers in (+graph.hosts).items():
        for size in set((+graph.hosts).values()):
            program.add_flow((to, size), to, {at: receivers for at, n in graph.hosts.items() if n == size}, size)
    return program


def with_trees(graph: Graph, peak: int) -> Program:
    """Each switch has one port for each host."""
    program = Program(graph)
    for to, receivers in (+graph.hosts).items():
        for host in range(receivers):
            program.add_flow((to, host), to, graph.hosts, 1)
            ports: dict[str, Terms] = defaultdict(dict)
            for number, channel in enumerate(graph.channels):
                if channel.start != to:
                    flow, port = ((to, host), number), ("port", to, host, number)
                    ports[channel.start][port] = 1
                    most = min(graph.hosts.total() - receivers, int(peak * channel.speed))
                    program.rows.append(({flow: 1, port: -most}, -np.inf, 0))
                    program.rows.append(({flow: 1, port: -graph.hosts[channel.start]}, 0, np.inf))
            program.rows += [(terms, min(1, graph.hosts[at]), 1) for at, terms in ports.items()]
    return program


def optimum(graph: Graph, bound: int, peak: int, seconds: float) -> tuple[int, int]:
    """Two figures between which it lies."""
    least, most = bound, peak
    relaxed = without_trees(graph)
    while least < peak and relaxed.is_feasible(least, seconds) is False:
        least += 1
    # Peaks for which the time is up are taken to be too low, but prove nothing.
    low = least
    while low < most:
        tried = (low + most) // 2
        found = with_trees(graph, tried).is_feasible(tried, seconds)
        if found:
            most = tried
        else:
            low = tried + 1
            least = low if found is False else least
    return least, most


def route(tool: Path, spec: str, seed: int) -> tuple[Graph, int, int]:
    def run(*words: str, text: str = "") -> str:
        return subprocess.run([str(tool), *words], input=text, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                              text=True, check=True).stdout

    capture = run("gen", spec, "--seed", str(seed))
    with tempfile.TemporaryDirectory() as folder:
        run("route", "-", "-o", folder, text=capture)
        figures = json.loads(run("verify", folder, "--json"))
    return read_graph(capture), round(figures["load_bound_by_speed"]), round(figures["peak_load_by_speed"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build" / "ibweave")
    parser.add_argument("--spec", default="irregular:3,3")
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--above", type=float, default=1.1, help="solve the cases with a peak above this times the bound")
    parser.add_argument("--seconds", type=float, default=20, help="for each program")
    given = parser.parse_args()
    print("| Seed | Bound | Optimum | weave |\n|--:|--:|--:|--:|")
    over_bound, over_optimum = [], []
    for seed in range(1, given.seeds + 1):
        graph, bound, peak = route(given.tool, given.spec, seed)
        if peak <= given.above * bound:
            continue
        least, most = optimum(graph, bound, peak, given.seconds)
        print(f"| {seed} | {bound} | {least}{'' if least == most else f' to {most}'} | {peak} |", flush=True)
        over_bound.append(peak / bound)
        over_optimum.append(peak / least)
    if over_bound:
        print(f"\nThese {len(over_bound)} have {statistics.mean(over_bound):.2f} times the bound on average, and at most "
              f"{statistics.mean(over_optimum):.2f} times the optimum.")


if __name__ == "__main__":
    main()
