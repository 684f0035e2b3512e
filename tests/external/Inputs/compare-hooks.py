"""Usage: compare-hooks.py MANUAL DEFINED EMITTED...

Compares the hooks in the manual's tables with the symbols that our bitcode
defines, and with the calls in files of LLVM IR.
"""

import re
import sys
from pathlib import Path

HOOK = r"__(?:asan|sanitizer|omptarget_asan)_[\w{},]+"


def expand(pattern):
    found = re.search(r"\{(.*?)\}", pattern)
    if not found:
        return {pattern}
    return {
        name
        for choice in found.group(1).split(",")
        for name in expand(pattern.replace(found.group(0), choice, 1))
    }


def require_none(names, problem):
    if names:
        sys.exit(f"{problem}: {', '.join(sorted(names))}")


manual, symbols, *modules = (Path(name).read_text() for name in sys.argv[1:])
listed, promised = set(), set()
for row in re.findall(r"^\| `.*", manual, re.MULTILINE):
    cells = row.split(" | ")
    for pattern in re.findall(HOOK, cells[0]):
        listed |= expand(pattern)
        if not cells[1].startswith(("By hand", "The link")):
            promised |= expand(pattern)
defined = set(re.findall(f" [TW] ({HOOK})", symbols))
emitted = set(re.findall(rf"call .*@({HOOK})\(", "".join(modules)))

require_none(emitted - listed, "emitted, but not in the manual")
require_none(promised - emitted, "said to be emitted, but never seen")
require_none(listed - defined, "in the manual, but not in our bitcode")
require_none(defined - listed, "in our bitcode, but not in the manual")
