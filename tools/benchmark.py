#!/usr/bin/env python3
"""Measure our engines beside OpenSM's own with `ibweave try`, and write the table and the plot of docs/."""

import argparse
import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmark_plot import Bar, Legend, Panel, plot

ROOT = Path(__file__).resolve().parent.parent
BEGIN, END = "<!-- comparison: begin -->", "<!-- comparison: end -->"
SAFETY = {"safe": "yes", "granted_sls_only": "only on its SLs", "credit_loop": "**can deadlock**",
          "lost_pairs": "**loses pairs**"}
LEGEND = Legend("ibweave beside the routing engines built into OpenSM", "Shorter is better.", {
    "ours": ("ibweave", 'fill="#0b6bcb"'),
    "safe": ("built-in, safe on any SL", 'fill="#e08a1e"'),
    "risky": ("built-in, can deadlock when applications use one SL", 'fill="#fdf0dc" stroke="#e08a1e"'),
})

Row = dict[str, Any]  # one engine's entry in the output of `ibweave try --json`


@dataclass(frozen=True)
class Case:
    key: str
    title: str
    gen: str
    built_ins: str
    also_qos: bool = False


TREE_ENGINES = "minhop,updn,ftree,sssp"
MESH_ENGINES = "minhop,updn,dor,dfsssp,nue"
CASES = [
    Case("damaged", "Damaged fat tree", "xgft:12,12,12:1,12,12 --cut 35", TREE_ENGINES + ",nue"),
    Case("slimmed", "Slimmed fat tree", "xgft:24,30:1,7", TREE_ENGINES + ",nue"),
    Case("kns", "3D KNS", "kns:8,3,2 --scramble", MESH_ENGINES + ",ftree"),
    Case("kns-cut", "Damaged KNS", "kns:8,3,2 --cut 15 --scramble", MESH_ENGINES, also_qos=True),
    Case("dragonfly", "Dragonfly", "dragonfly:8,4,4 --scramble", MESH_ENGINES, also_qos=True),
    Case("torus", "3D torus", "torus:6,6,6:2 --scramble", MESH_ENGINES, also_qos=True),
    Case("random", "Random graph", "random:128,8,8 --scramble", MESH_ENGINES, also_qos=True),
    Case("tree", "Intact fat tree", "xgft:16,16,16:1,8,8", TREE_ENGINES),
]
LARGE = Case("large", "Large fat tree", "xgft:18,18,36:1,18,18", "minhop,ftree,sssp")


@dataclass(frozen=True)
class Result:
    case: Case
    hosts: int
    switches: int
    rows: list[Row]


def run_try(tool: Path, fabric: bytes, flags: list[str]) -> dict[str, Any]:
    command = [str(tool), "try", "-", "--json", "--fail", "uplink", *flags]
    done = subprocess.run(command, input=fabric, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):  # 1 says that some engine refused or is unsafe
        sys.exit(f"benchmark: {' '.join(command)} failed")
    return json.loads(done.stdout)


def measure(tool: Path, case: Case) -> Result:
    print(f"{case.title}: {case.gen}", file=sys.stderr)
    fabric = subprocess.run([str(tool), "gen", *case.gen.split()], stdout=subprocess.PIPE, check=True).stdout
    report = run_try(tool, fabric, ["-e", f"weave,{case.built_ins}"])
    rows: list[Row] = report["engines"]
    if case.also_qos:
        rows.insert(1, {**run_try(tool, fabric, ["-e", "weave", "--qos"])["engines"][0], "engine": "weave, qos"})
    return Result(case, report["host_count"], report["switch_count"], rows)


def delivers(row: Row) -> bool:
    return row["status"] == "routed" and row["hosts"]["lost_pairs"] == 0


def over_bound(row: Row) -> float:
    return row["peak_load"] / row["load_bound"]


def table_line(row: Row) -> str:
    name = row["engine"] if row["built_in"] else f"**{row['engine']}**"
    if row["status"] != "routed":
        return f"| {name} | | | | | {row['status']} | | |"
    quality = ["", "", ""]
    if delivers(row):
        quality = [f"{row['peak_load']:,.0f}", f"{over_bound(row):.2f}", f"{row['bisection_bandwidth']:.3f}"]
    later = row["after_failure"]
    if delivers(later):
        caveat = "" if later["safety"] == row["safety"] else f" (safe: {SAFETY[later['safety']]})"
        failure = [f"{later['host_entries_changed']:,}", f"{later['peak_load']:,.0f}{caveat}"]
    else:
        failure = [SAFETY.get(later.get("safety"), later["status"]), ""]
    cells = [name, f"{row['seconds']:.3f}", *quality, SAFETY[row["safety"]], *failure]
    return f"| {' | '.join(cells)} |"


def machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"


def markdown(results: list[Result], command: str) -> str:
    lines = [
        f"Measured by `{command}` on {machine()}, in one run of `ibweave try` for each fabric. Engines have",
        "their default options, so no root file. Seconds are those inside the engine, hop tables included. The",
        "last two columns are for a second sweep, after one uplink of one leaf has failed: how many entries for",
        "host LIDs changed, and the peak load then.",
    ]
    for result in results:
        lines += [
            "", f"### {result.case.title}", "",
            f"`ibweave gen {result.case.gen}`: {result.hosts:,} hosts, {result.switches:,} switches.", "",
            "| Engine | Seconds | Peak load | Over bound | Bisection | Safe | Entries changed | Peak load then |",
            "|---|--:|--:|--:|--:|---|--:|--:|",
            *map(table_line, result.rows),
        ]
    return "\n".join(lines)


def load_bars(rows: list[Row]) -> list[Bar]:
    """Ours, the best built-in engine that is safe on any SL, and a better one that is not."""
    routed = sorted(filter(delivers, rows), key=over_bound)
    built_ins = [row for row in routed if row["built_in"]]
    safe = [row for row in built_ins if row["safety"] == "safe"][:1]
    risky = [row for row in built_ins[:1] if not safe or over_bound(row) < over_bound(safe[0])]
    groups = {"ours": [row for row in rows if not row["built_in"] and delivers(row)], "safe": safe, "risky": risky}
    return [Bar(over_bound(row), f"{over_bound(row):.2f}  {row['engine']}", kind)
            for kind, group in groups.items() for row in group]


def time_bars(rows: list[Row]) -> list[Bar]:
    """Ours, and the fastest built-in engine that delivers every pair, safe or not."""
    routed = list(filter(delivers, rows))
    fastest = sorted((row for row in routed if row["built_in"]), key=lambda row: row["seconds"])[:1]
    return [Bar(row["seconds"], f"{row['seconds']:.3f} s  {row['engine']}",
                "ours" if not row["built_in"] else "safe" if row["safety"] == "safe" else "risky")
            for row in [*(row for row in routed if not row["built_in"]), *fastest]]


def picture(results: list[Result]) -> str:
    return plot([(result.case.title, f"{result.hosts:,} hosts") for result in results], [
        Panel("Load on the busiest link", "over the lower bound, against the best built-in engine",
              [load_bars(result.rows) for result in results], logarithmic=False),
        Panel("Time to route", "log scale, against the fastest built-in engine",
              [time_bars(result.rows) for result in results], logarithmic=True),
    ], LEGEND)


def with_section(page: str, section: str) -> str:
    if BEGIN not in page:
        page += f"\n## Beside OpenSM's own engines\n\n{BEGIN}\n{END}\n"
    return f"{page.partition(BEGIN)[0]}{BEGIN}\n{section}\n{END}{page.partition(END)[2]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/ibweave", help="a release build of ibweave")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs", help="where benchmarks.md and benchmark.svg go")
    parser.add_argument("--large", action="store_true", help="add the tree of 11,664 hosts, which takes much longer")
    parser.add_argument("--only", nargs="+", choices=[case.key for case in CASES], help="just these fabrics")
    arguments = parser.parse_args()
    if not arguments.tool.is_file():
        parser.error(f"{arguments.tool} does not exist; run tools/demo.sh first, or give --tool")

    cases = [case for case in CASES if not arguments.only or case.key in arguments.only]
    results = [measure(arguments.tool, case) for case in cases + [LARGE] * arguments.large]
    flags = ["--large"] * arguments.large + (["--only", *arguments.only] if arguments.only else [])
    section = markdown(results, " ".join(["tools/benchmark.py", *flags]))
    arguments.docs.mkdir(parents=True, exist_ok=True)
    page = arguments.docs / "benchmarks.md"
    page.write_text(with_section(page.read_text() if page.exists() else "# Benchmarks\n", section))
    (arguments.docs / "benchmark.svg").write_text(picture(results))
    print(section)


if __name__ == "__main__":
    main()
