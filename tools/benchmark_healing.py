#!/usr/bin/env python3
"""Time the healing of one fault under weave and under minhop with `ibweave try`, and print the table of docs/."""

import argparse
import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Case:
    spec: str
    fault: str
    part: str


CASES = [
    Case("xgft:12,12,12:1,12,12", "A leaf's uplink", "0x0002c90200000100:13"),
    Case("xgft:12,12,12:1,12,12", "A middle switch", "0x0002c90200000a00"),
    Case("xgft:12,12,12:1,12,12", "A top switch", "0x0002c90200001200"),
    Case("kns:12,2,4", "A router's cable", "0x0002c90200000090:5"),
    Case("dragonfly:8,4,4", "A global cable", "0x0002c90200000090:13"),
    Case("hyperx:12,12:7", "A cable", "0x0002c90200000200:9"),
]
LARGE = [
    Case("xgft:18,18,36:1,18,18", "A leaf's uplink", "0x0002c90200000100:19"),
    Case("xgft:18,18,36:1,18,18", "A middle switch", "0x0002c90200003000"),
]


def run_try(tool: Path, case: Case) -> dict[str, Any]:
    fabric = subprocess.run([str(tool), "gen", case.spec], stdout=subprocess.PIPE, check=True).stdout
    command = [str(tool), "try", "-", "--json", "-e", "weave,minhop", "--without", case.part]
    done = subprocess.run(command, input=fabric, stdout=subprocess.PIPE, check=False)
    if done.returncode not in (0, 1):  # 1 says that minhop can deadlock
        sys.exit(f"benchmark: {' '.join(command)} failed")
    return json.loads(done.stdout)


def table_line(tool: Path, case: Case, runs: int) -> str:
    reports = [run_try(tool, case) for _ in range(runs)]

    def median(engine: int, key: str) -> float:
        return statistics.median(report["engines"][engine]["after_failure"]["healing"][key] for report in reports)

    ours, theirs = median(0, "seconds"), median(1, "seconds")
    cells = [f"`{case.spec}`", f"{reports[0]['host_count']:,}", case.fault, f"**{1000 * ours:,.1f}**",
             f"{1000 * theirs:,.0f}", f"{theirs / ours:,.0f}", f"{median(0, 'blocks'):,.0f}",
             f"{1000 * median(0, 'floor_seconds'):,.1f}"]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/ibweave", help="a release build of ibweave")
    parser.add_argument("--large", action="store_true", help="the tree of 11,664 hosts instead, which takes minutes")
    parser.add_argument("--runs", type=int, default=3, help="each figure is the median of so many")
    arguments = parser.parse_args()
    print("| Fabric | Hosts | What fails | weave, ms | minhop, ms | Times faster | Blocks | Floor, ms |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for case in LARGE if arguments.large else CASES:
        print(table_line(arguments.tool, case, arguments.runs), flush=True)


if __name__ == "__main__":
    main()
