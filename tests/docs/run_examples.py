"""Runs the `console` blocks of Markdown files, and compares what they print.

Usage: run_examples.py BUILD_DIR SOURCE_DIR WORK_DIR PAGE...

A line that begins with "$ " is a command, and the lines up to the next are its
output. "..." stands for any lines. A command that shows no output must succeed,
and may print anything.
"""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

# What differs from run to run.
VARYING = r"0x[0-9a-f]+|==\d+==|team \d+ thread \d+|\(and \d+ more times\)"


def examples(page):
    """Yields each command, and the lines that it should print."""
    blocks = re.findall(r"^```(\w*)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    for language, text in blocks:
        if language != "console":
            if re.search(r"^build/bin/", text, re.MULTILINE):
                sys.exit(f"to be run, this must be a console block:\n{text}")
            continue
        for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            command, output = re.split(r"(?<!\\)\n", entry, maxsplit=1)
            yield command, output.splitlines()


def steady(text):
    return re.sub(VARYING, "*", text)


def matches(output, shown):
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else re.escape(steady(line)) + r"\n"
        for line in shown
    )
    return re.fullmatch(pattern, steady(output))


def run_page(page, folder):
    """One shell runs all of a page, so that its variables last."""
    wanted = list(examples(page.read_text()))
    script = "".join(
        f"{{ {command}\n}} >{shlex.quote(str(folder))}/{number}.out 2>&1; echo $?\n"
        for number, (command, _) in enumerate(wanted)
    )
    statuses = subprocess.check_output(
        ["bash", "-c", script], cwd=folder, stdin=subprocess.DEVNULL, text=True
    ).split()
    for number, (command, shown) in enumerate(wanted):
        output = (folder / f"{number}.out").read_text()
        if not (matches(output, shown) if shown else statuses[number] == "0"):
            sys.exit(f"{page}: $ {command}\n{output}(status {statuses[number]})")
    print(f"{page.name}: {len(wanted)} commands")


def main():
    build, source, work, *pages = map(Path, sys.argv[1:])
    shutil.rmtree(work, ignore_errors=True)
    for page in pages:
        folder = work / page.stem
        shutil.copytree(source / "examples", folder / "examples")
        (folder / "build").symlink_to(build)
        run_page(page, folder)


if __name__ == "__main__":
    main()
