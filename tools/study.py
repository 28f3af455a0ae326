#!/usr/bin/env python3
"""Run the commands of docs/study.md, and put what they print and plot into that page."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Commands, and then the block for their tables if they have one.
BLOCKS = re.compile(r"```sh\n(?P<commands>.*?)```\n(?P<tables>\n```text\n.*?```\n)?", re.DOTALL)


def renewed(block: re.Match[str], tool: Path, folder: Path) -> str:
    printed = subprocess.run(["bash", "-eo", "pipefail", "-c", block["commands"]], cwd=folder, text=True, check=True,
                             env={**os.environ, "PATH": f"{tool.parent}:{os.environ['PATH']}"}, stdout=subprocess.PIPE).stdout
    if block["tables"] is None:
        return block[0]
    found = re.findall(r"^Traffic +(.*)\nRun .* on (\S+) .*\n\n((?:(?!Traffic ).+\n)+)", printed, re.MULTILINE)
    tables = [f"{fabric}: {traffic}\n{rows}" for traffic, fabric, rows in found]
    return f"```sh\n{block['commands']}```\n\n```text\n" + "\n".join(tables) + "```\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tool", type=Path, default=ROOT / "build/ibweave")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/study.md")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page or a plot would change")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {given.page: BLOCKS.sub(lambda block: renewed(block, given.tool.resolve(), folder), given.page.read_text())}
        files.update({given.page.parent / plot.name: plot.read_text() for plot in folder.glob("*.svg")})
    stale = [path for path, text in files.items() if not path.exists() or path.read_text() != text]
    for path in stale:
        print(f"{path.name} is out of date; run tools/study.py" if given.check else f"Wrote {path.name}")
        if not given.check:
            path.write_text(files[path])
    return 1 if given.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
