#!/usr/bin/env python3
"""Route fabrics that have each class of the demand, with --uniform and without, and print the table of docs/."""

import argparse
import json
import random
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RUNS, LOGIN_NODES, TENANTS = 5, 12, 8
FIGURES = {"bottleneck": "rest_peak_load", "first LIDs": "first_lid_peak_load", "rails": "rail_bandwidth",
           "tenants": "tenant_bandwidth"}
CASES = [
    ("bottleneck", "xgft:8,8,8:1,8,8 --cut 12"),
    ("bottleneck", "dragonfly:6,3,3"),
    ("bottleneck", "xgft:18,18,36:1,18,18 --cut 200"),
    ("first LIDs", "dragonfly:4,2,2 --lmc 2"),
    ("first LIDs", "xgft:8,8,8:1,8,8 --cut 12 --lmc 2"),
    ("rails", "rails:16,8,6,8 --cut 6"),
    ("rails", "rails:32,8,16,32 --cut 20"),
    ("tenants", "xgft:18,36:1,18"),
    ("tenants", "rails:32,8,8,32"),
    ("tenants", "xgft:18,18,36:1,18,18"),
]


@dataclass(frozen=True)
class Tool:
    path: Path
    folder: Path

    def text(self, words: str) -> str:
        return subprocess.run([self.path, *words.split()], cwd=self.folder, capture_output=True, text=True,
                              check=True).stdout

    def json(self, words: str) -> Any:
        return json.loads(self.text(words + " --json"))


def with_login_nodes(capture: str) -> str:
    """They are on a switch of their own, with one cable to a new port of the first switch."""
    first = re.search(r'^Switch\t(\d+) ("S-\w+")(.*)\n', capture, re.MULTILINE)
    assert first is not None
    port, side = int(first[1]) + 1, '"S-0002c90500000000"'
    text = capture.replace(first[0], f"Switch\t{port} {first[2]}{first[3]}\n[{port}]\t{side}[{LOGIN_NODES + 1}]\n")
    hosts = [f'"H-0002c906000000{16 * i:02x}"' for i in range(LOGIN_NODES)]
    text += f'\nSwitch\t{LOGIN_NODES + 1} {side}\t# "side"\n'
    text += "".join(f"[{i + 1}]\t{host}[1]\n" for i, host in enumerate(hosts))
    text += f"[{LOGIN_NODES + 1}]\t{first[2]}[{port}]\n"
    return text + "".join(f'\nCa\t1 {host}\t# "login{i}"\n[1]\t{side}[{i + 1}]\n' for i, host in enumerate(hosts))


def scattered_tenants(capture: str) -> str:
    ports: dict[str, list[str]] = {}
    for server, guid in re.findall(r'# "(\S+) \S+"\n\[1\]\((\w+)\)', capture):
        ports.setdefault(server, []).append("0x" + guid)
    servers = random.Random(1).sample(sorted(ports), len(ports))
    return "Default=0x7fff : ALL=limited ;\n" + "".join(
        f"t{key}={key + 1}, defmember=full :\n" + ",\n".join(guid for server in servers[key::TENANTS] for guid in ports[server])
        + " ;\n" for key in range(TENANTS))


def row(tool: Tool, kind: str, spec: str) -> str:
    capture = tool.text("gen " + spec)
    (tool.folder / "fabric").write_text(with_login_nodes(capture) if kind == "bottleneck" else capture)
    (tool.folder / "conf").write_text(scattered_tenants(capture))
    partitions = "--partitions conf" if kind == "tenants" else ""
    figures, peaks, times = [], [], []
    for flag in ("--uniform", ""):
        seconds = statistics.median(tool.json(f"route fabric {partitions} {flag}")["seconds"] for _ in range(RUNS))
        tool.text(f"route fabric {partitions} {flag} -o tables")
        verdict = tool.json(f"verify tables {partitions}")
        figure = verdict["demand"][FIGURES[kind]]
        figures.append(f"{figure:.0%}" if FIGURES[kind].endswith("bandwidth") else f"{figure:,.0f}")
        peaks.append(f"{verdict['peak_load']:,.0f}")
        times.append(f"{1000 * seconds:.0f}")
    return f"| {kind[0].upper()}{kind[1:]} | `{spec}` | " + " | ".join(" → ".join(pair) for pair in (figures, peaks, times)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build" / "ibweave")
    tool = parser.parse_args().tool.resolve()
    print("| Class | Fabric | Its figure | Peak of all pairs | Milliseconds |\n|---|---|--:|--:|--:|")
    for kind, spec in CASES:
        with tempfile.TemporaryDirectory() as folder:
            print(row(Tool(tool, Path(folder)), kind, spec), flush=True)


if __name__ == "__main__":
    main()
