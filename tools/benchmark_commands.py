#!/usr/bin/env python3
"""Time each subcommand that runs offline, and print a table of docs/benchmarks.md."""

import argparse
import random
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SMALL = ["xgft:12,12,8:1,12,12", "kns:16,2,4", "dragonfly:8,4,4", "hyperx:12,12:7"]
LARGE = ["xgft:18,18,36:1,18,18", "kns:50,2,4", "dragonfly:14,7,7", "hyperx:25,25:16"]
# In an order in which each finds its input. A row without a name only prepares those after it.
COMMANDS = [
    ("gen", "gen {spec} -o fabric"),
    ("route", "route fabric"),
    ("route -o", "route fabric -o before"),
    ("route --from", "route fabric --from before --without {cable}"),
    ("", "route fabric --from before --without {cable} -o after"),
    ("verify", "verify before"),
    ("diff", "diff before after"),
    ("cabling", "cabling after"),
    ("trace", "trace before {first} {last}"),
    ("report", "report before -o report.html"),
    ("jobs", "jobs before --jobs-file jobs"),
    ("counters", "counters before earlier later --interval 10"),
    ("simulate", "simulate before --load 0.3 --warmup 100 --duration 100"),
]
JOBS = 24


def write_samples(folder: Path, ports: list[tuple[str, str]], chance: random.Random) -> None:
    """Two samples in perfquery's words: random loads, and one port in 20 that waits."""
    for name, share in (("earlier", 0), ("later", 1)):
        (folder / name).write_text("".join(
            f"# Port extended counters: Lid {lid} port {port}\n"
            f"PortXmitData:....{share * chance.randrange(2_400_000_000)}\n"
            f"PortXmitWait:....{share * (chance.random() < 0.05) * chance.randrange(1_000_000_000)}\n"
            for lid, port in ports))


def write_inputs(folder: Path) -> dict[str, str]:
    """Writes the jobs and the counters for the fabric there, and gives the names that commands need."""
    hosts, ports, cables = [], [], []
    for node in (folder / "fabric").read_text().split("\n\n"):
        if switch := re.search(r'^Switch.*# "(.*)" base port 0 lid (\d+)', node, re.M):
            ports += [(switch[2], port) for port in re.findall(r"^\[(\d+)]", node, re.M)]
            cables += [f"{switch[1]}:{port}" for port in re.findall(r'^\[(\d+)]\s+"S-', node, re.M)]
        hosts += re.findall(r'^Ca.*# "(\S+)', node, re.M)
    chance = random.Random(1)
    write_samples(folder, ports, chance)
    scattered = chance.sample(hosts, len(hosts))
    (folder / "jobs").write_text("".join(f"{job} {','.join(scattered[job::JOBS])}\n" for job in range(JOBS)))
    return {"cable": cables[0], "first": hosts[0], "last": hosts[-1]}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(command: list[str], folder: Path) -> str:
    cpu, start = cpu_seconds(), time.monotonic()
    run = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, check=False)
    if run.returncode not in (0, 1):
        sys.exit(f"{shlex.join(command)} failed: {run.stderr}")
    return f"{cpu_seconds() - cpu:.2f} / {time.monotonic() - start:.2f}"


def measure(tool: Path, spec: str) -> dict[str, str]:
    cells, names = {}, {"spec": spec}
    with tempfile.TemporaryDirectory() as scratch:
        for name, arguments in COMMANDS:
            cells[name] = timed([str(tool), *arguments.format(**names).split()], Path(scratch))
            if name == "gen":
                names |= write_inputs(Path(scratch))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("specs", nargs="*", metavar="SPEC", help="as for `ibweave gen` (default: four of 1,000 hosts)")
    parser.add_argument("--large", action="store_true", help="four of 10,000 hosts; needs 5 GB in $TMPDIR")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/ibweave")
    arguments = parser.parse_args()
    specs = arguments.specs or (LARGE if arguments.large else SMALL)
    columns = [measure(arguments.tool.resolve(), spec) for spec in specs]
    print("| CPU / wall seconds |", " | ".join(f"`{spec}`" for spec in specs), "|")
    print("|---|" + "--:|" * len(specs))
    for name, _ in COMMANDS:
        if name:
            print(f"| `{name}` |", " | ".join(column[name] for column in columns), "|")


if __name__ == "__main__":
    main()
