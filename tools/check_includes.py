#!/usr/bin/env python3
"""Fail on an include that the table of folders in docs/architecture.md does not allow.

Usage: tools/check_includes.py [ROOT]
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MANUAL = "docs/architecture.md"
ROW = re.compile(r"^\| `([\w/]+)` \|[^|]*\|([^|]*)\|$", re.MULTILINE)
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
OPENSM = "OpenSM"


def allowed_folders(manual: str) -> dict[str, set[str]]:
    """For each folder, all that it may reach. A row can name only rows above it, which rules out a cycle."""
    allowed: dict[str, set[str]] = {}
    for folder, cell in ROW.findall(manual):
        reach = {folder}
        for name in re.findall(r"`([\w/]+)`", cell):
            if name not in allowed:
                raise ValueError(f"{MANUAL}: {folder} names {name}, which is not above it; reorder the rows")
            reach |= allowed[name] - {OPENSM}
        allowed[folder] = reach | ({OPENSM} if OPENSM in cell else set())
    return allowed


def folder_of(header: str, source: Path, root: Path) -> str | None:
    """None for a header of the system."""
    if header.startswith("opensm/"):
        return OPENSM
    for base in (source.parent, root / "lib", root / "include", root):
        if (base / header).is_file():
            return (base / header).resolve().parent.relative_to(root).as_posix()
    return None


def faults(root: Path) -> Iterator[str]:
    allowed = allowed_folders((root / MANUAL).read_text(encoding="utf-8"))
    tops = [top for top in root.iterdir() if top.name != "tests" and not top.name.startswith(("build", "."))]
    for source in sorted(path for top in tops for path in top.rglob("*") if path.suffix in (".h", ".cpp")):
        name = source.relative_to(root)
        folder = name.parent.as_posix()
        if folder not in allowed:
            yield f"{name}: {folder} is not in {MANUAL}; add a row that says what it may include"
            continue
        for number, line in enumerate(source.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            target = match and folder_of(match[1], source, root)
            if target and target not in allowed[folder]:
                yield f"{name}:{number}: {folder} may not include {target}; move the code, or pass in what it needs"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parent.parent).resolve()
    try:
        found = list(faults(root))
    except ValueError as fault:
        found = [str(fault)]
    print("\n".join(found) or "All includes point the right way.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
