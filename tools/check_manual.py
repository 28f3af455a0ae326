#!/usr/bin/env python3
"""Fail where the man pages, the completion or the manual are out of step with the tool or the tree.

Usage: tools/check_manual.py TOOL [--root FOLDER] [--write]. With --write, the flags in ibweave.1 are renewed first.
"""
import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOOL_PAGE, PLUGIN_PAGE = "packaging/man/ibweave.1", "packaging/man/ibweave-engines.7"
FLAG = r"(?<![\w-])--?[A-Za-z][\w-]*"
# The names, the rest of the column, and the text, which may be on the next line.
HELP_ENTRY = re.compile(r"^  (-\S+)((?: \S+)*)(?: {2,}|\n {8,})(\S.*)$", re.MULTILINE)
HELP_COLUMN = 30


@dataclass(frozen=True)
class Option:
    names: list[str]
    value: str
    text: str


Commands = dict[str, list[Option]]


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def options_in(help_text: str) -> Iterator[Option]:
    # A first column that is one short of full leaves a single space before the text.
    spaced = re.sub(rf"^(  -.{{{HELP_COLUMN - 4}}} )(?=[A-Z0-9a-z])(?!.*\n {{8}})", r"\1 ", help_text, flags=re.MULTILINE)
    for names, column, text in HELP_ENTRY.findall(spaced):
        value = re.split(r" (?:Excludes|Needs):| REQUIRED| \.\.\.", column)[0].strip()
        value, _, default = re.sub(r"^KEY=", "KEY\0", value).partition("=")
        choices = re.search(r"\{(.*)\}", value)
        value = choices[1].replace(",", "|") if choices else value.split(":")[0].replace("\0", "=")
        value = {"UINT": "N", "INT": "N", "FLOAT": "NUMBER", "TEXT": "FILE"}.get(value, value)
        text += f" (default: {default.strip('[]')})" if default else ""
        yield Option(re.findall(FLAG, names), value, text)


def commands_of(tool: str) -> Commands:
    names = re.findall(r"^  ([a-z]+) ", output_of(tool, "--help").split("Subcommands:")[1], re.MULTILINE)
    return {name: list(options_in(output_of(tool, name, "--help"))) for name in names}


def flags_of(options: list[Option]) -> set[str]:
    return {name for option in options for name in option.names}


def roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-")


def with_current_flags(page: str, commands: Commands) -> str:
    def renewed(section: re.Match[str]) -> str:
        entries = [f".TP\n\\fB{roff(', '.join(option.names))}\\fP" + (f" \\fI{roff(option.value)}\\fP" if option.value else "")
                   + f"\n{roff(option.text)}.\n" for option in commands.get(section[1], []) if "--help" not in option.names]
        return section[0].split(".TP\n")[0] + "".join(entries)

    return re.sub(r"^\.SS (\w+).*?(?=^\.S[SH] )", renewed, page, flags=re.MULTILINE | re.DOTALL)


def man_faults(root: Path, commands: Commands) -> Iterator[str]:
    page = (root / TOOL_PAGE).read_text(encoding="utf-8")
    for name in sorted(set(re.findall(r"^\.SS (\w+)", page, re.MULTILINE)) ^ set(commands)):
        yield f"{TOOL_PAGE}: only one of the page and the tool has {name}; add or remove its section"
    if page != with_current_flags(page, commands):
        yield f"{TOOL_PAGE}: its flags are not those of --help; run this with --write"
    taken = set(re.findall(r'"(--[a-z-]+)"', (root / "frontend/options.cpp").read_text(encoding="utf-8")))
    listed = set(re.findall(r"--[a-z-]+", (root / PLUGIN_PAGE).read_text(encoding="utf-8").replace("\\-", "-")))
    for flag in sorted(taken ^ listed):
        yield f"{PLUGIN_PAGE}: only one of the page and the plugin has {flag}; add or remove it"


def completion_faults(root: Path, tool: str, commands: Commands) -> Iterator[str]:
    def offered(*words: str) -> set[str]:
        script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ibweave "$1" "${@: -1}" "${@: -2:1}";'
                  'echo "${COMPREPLY[@]}"')
        return set(output_of("bash", "-c", script, str(root / "packaging/completion.bash"), tool, *words).split())

    for word in sorted(offered("") ^ set(commands)):
        yield f"completion.bash and the tool disagree on the subcommand {word}"
    for name, options in commands.items():
        for flag in sorted(offered(name, "-") ^ flags_of(options)):
            yield f"completion.bash and `{name} --help` disagree on {flag}"
        for option in options:
            if "|" in option.value and offered(name, option.names[-1], "") != set(option.value.split("|")):
                yield f"completion.bash lacks the choices of `{name} {option.names[-1]}`"


def command_faults(text: str, commands: Commands) -> Iterator[str]:
    code = re.findall(r"```sh\n(.*?)```", text, re.DOTALL) + re.findall(r"`([^`]+)`", re.sub(r"```.*?```", "", text, flags=re.DOTALL))
    for name, rest in re.findall(r"(?<![\w.-])ibweave ([a-z]+)([^\n|#>&;]*)", "\n".join(code).replace("\\\n", "")):
        if name not in commands:
            yield f"ibweave has no subcommand {name}"
            continue
        for flag in set(re.findall(FLAG, re.sub(r"'[^']*'|\"[^\"]*\"", "", rest))) - flags_of(commands[name]):
            yield f"`ibweave {name}` has no flag {flag}"


def code_faults(text: str, root: Path) -> Iterator[str]:
    examples = [" ".join(path.read_text(encoding="utf-8").split()) for path in (root / "examples").glob("*/*")]
    for block in re.findall(r"```(?:cpp|cmake)\n(.*?)```", text, re.DOTALL):
        if not any(" ".join(block.split()) in example for example in examples):
            yield f"the code that starts `{block.splitlines()[0]}` is in no file of examples/; copy it from there"


def link_faults(text: str, page: Path) -> Iterator[str]:
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE) if anchor and file.is_file() else []
        if not file.exists() or (anchor and anchor not in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]):
            yield f"the link to {target}#{anchor} leads nowhere"


def faults(root: Path, tool: str, commands: Commands) -> Iterator[str]:
    yield from man_faults(root, commands)
    yield from completion_faults(root, tool, commands)
    for page in [root / "README.md", *sorted((root / "docs").rglob("*.md"))]:
        text = page.read_text(encoding="utf-8")
        for fault in [*command_faults(text, commands), *code_faults(text, root), *link_faults(text, page)]:
            yield f"{page.relative_to(root)}: {fault}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parent.parent)
    parser.add_argument("--write", action="store_true")
    given = parser.parse_args()
    commands = commands_of(given.tool)
    if given.write:
        page = given.root / TOOL_PAGE
        page.write_text(with_current_flags(page.read_text(encoding="utf-8"), commands), encoding="utf-8")
    found = list(faults(given.root, given.tool, commands))
    print("\n".join(found) or "The manual is in step.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
