"""Makes random kernels that have no race, or one statement too many."""

import random
from dataclasses import dataclass, field
from typing import Iterator, Optional

from model import Event, Race, find_races

TEAMS, THREADS, SIZE = 3, 128, 1024
TYPES = ["char", "short", "int", "int", "float", "double", "double"]
# Each with its accesses: whether it writes, and what guards it.
ACTIONS = {
    "read": ("Sink += {place};", [(False, "")]),
    "write": ("{place} = {value};", [(True, "")]),
    "call": ("put{line}(&{place}, {value});", [(True, "")]),
    "update": ("{place} += 1;", [(False, ""), (True, "")]),
    "atomic": ('_Pragma("omp atomic") {place} += 1;', [(True, "atomic")]),
    "peek": ('_Pragma("omp atomic read") Sink = {place};', [(False, "atomic")]),
    "critical": ('_Pragma("omp critical") {place} += 1;', [(True, "critical")]),
}


@dataclass
class Statement:
    """Its expressions mean the same in C and in Python, in terms of the team T and
    of I, which is the thread or the iteration."""

    action: str
    variable: str
    index: str
    value: str
    condition: str
    line: int = 0


@dataclass
class Block:
    # "serial", "threads", "for", "for nowait", "single", "barrier" or "grid".
    kind: str
    statements: list[Statement] = field(default_factory=list)


class Kernel:
    def __init__(self, rng: random.Random, is_racy: bool) -> None:
        self.rng = rng
        self.types = {name: rng.choice(TYPES) for name in "ABS"}
        # A grid is one collapsed loop for all teams, which may be proved free of races.
        self.is_grid = rng.random() < 0.25
        self.is_generic = rng.random() < 0.3
        self.columns = rng.choice([7, 16, 32])
        kinds = ["threads", "threads", "for", "for nowait", "single", "barrier"]
        kinds += ["barrier", "serial"]
        self.blocks = [Block(rng.choice(kinds)) for _ in range(rng.randint(2, 7))]
        self.blocks.append(Block("threads"))
        if self.is_grid:
            self.blocks = [Block("grid")]
        self.races: set[Race] = set()
        for _ in range(rng.randint(1, 4) if self.is_grid else 14):
            self.try_statement(wants_race=False)
        while is_racy and not self.races:
            self.try_statement(wants_race=True)

    def statements(self) -> list[Statement]:
        return [statement for block in self.blocks for statement in block.statements]

    def try_statement(self, wants_race: bool) -> None:
        rng = self.rng
        block = rng.choice([each for each in self.blocks if each.kind != "barrier"])
        variable = rng.choice("AB" if self.is_grid else "ABS")
        offset, one = rng.randrange(4), rng.randrange(THREADS)
        indices = [f"T * {THREADS} + I", f"T * {THREADS} + (I + {one}) % {THREADS}"]
        indices += [f"2 * I + {offset}", f"I + {offset}", f"T * {THREADS} + {offset}"]
        indices += [f"{offset}", f"T * {THREADS} + I % 5"]
        conditions = ["1", "1", f"I == {one}", "I == 0", f"T == {offset % TEAMS}"]
        conditions += [f"(T == {offset % TEAMS}) & (I == {offset})"]
        if self.is_grid:
            pitches = ["Columns", "(Columns + 1)", "(Columns - 1)", "16"]
            indices = [f"T * {rng.choice(pitches)} + I + {offset % 2}"] * 3
            indices += [f"2 * (T * Columns + I) + {offset}", "I", "T + 16 * I"]
            conditions = ["1", "1", f"I == {offset}"]
        values = ["1", "1", "2", "I % 100", "T"]
        index, value, condition = (rng.choice(x) for x in (indices, values, conditions))
        # A critical section hides races on purpose, so most kernels have none.
        action = rng.choices(list(ACTIONS), [8, 6, 2, 4, 3, 1, 0.5])[0]
        if block.kind == "serial" and action == "critical":
            return
        statement = Statement(action, variable, index, value, condition)
        block.statements.append(statement)
        races = find_races(self.events())
        if bool(races) == wants_race:
            self.races = races
        else:
            block.statements.pop()

    def actors(self, block: Block) -> Iterator[tuple[int, int, int, int]]:
        """The team and the thread, and their T and I."""
        if block.kind == "grid":
            for at in range(12 * self.columns):
                yield (at // THREADS, at % THREADS, *divmod(at, self.columns))
            return
        count = {"serial": 1, "single": 1, "threads": THREADS}.get(block.kind, 160)
        for team in range(TEAMS):
            for i in range(count):
                yield team, i % THREADS, team, i

    def events(self) -> Iterator[Event]:
        epoch = number = 0
        for block in self.blocks:
            epoch += block.kind == "serial"
            for each in block.statements:
                text = f"{each.condition}, {each.index}, {each.value}"
                code = eval(f"lambda T, I, Columns: ({text})")
                for team, thread, t, i in self.actors(block):
                    runs, index, value = code(t, i, self.columns)
                    owner = team if each.variable == "S" else None
                    known = value if each.action in ("write", "call") else None
                    place = (each.variable, owner, index)
                    for writes, guard in ACTIONS[each.action][1] if runs else []:
                        when = (number, team, thread, epoch)
                        yield Event(*when, place, writes, known, guard)
                number += 1
            epoch += block.kind in ("serial", "for", "single", "barrier")

    def write(self, name: str, lines: list[str]) -> None:
        def write_statements(block: Block) -> None:
            for each in block.statements:
                text = ACTIONS[each.action][0].format(
                    place=f"{each.variable}[{each.index}]",
                    value=each.value,
                    line=len(lines) + 1,
                )
                lines.append(f"if ({each.condition}) {{ {text} }}")
                each.line = len(lines)

        lines.append(f"void {name}(int Columns) {{")
        lines += [f"{self.types[each]} {each}[{SIZE}] = {{0}};" for each in "AB"]
        # In generic mode, LLVM takes the main thread's wave out of the limit.
        limit = THREADS if self.is_grid else THREADS + 64
        target = f"target teams num_teams({TEAMS}) thread_limit({limit})"
        if self.is_grid:
            target = target.replace("teams ", "teams distribute parallel for ", 1)
            lines.append(f"#pragma omp {target} collapse(2) num_threads({THREADS})")
            lines.append("for (int T = 0; T < 12; ++T)")
            lines.append("for (int I = 0; I < Columns; ++I) { double Sink = 0;")
            write_statements(self.blocks[0])
            lines.append("}}")
            return

        lines += [f"#pragma omp {target}", f"{{ {self.types['S']} S[{SIZE}];"]
        lines.append("int T = omp_get_team_num();")
        lines[-1] += "stay_generic();" * self.is_generic
        in_region = False
        for block in self.blocks:
            if in_region and block.kind == "serial":
                lines.append("}")
            elif not in_region and block.kind != "serial":
                lines += [f"#pragma omp parallel num_threads({THREADS})", "{"]
            in_region = block.kind != "serial"
            if block.kind.startswith("for"):
                lines.append(f"#pragma omp {block.kind} schedule(static, 1)")
                lines.append("for (int I = 0; I < 160; ++I) { double Sink = 0;")
            else:
                if block.kind in ("single", "barrier"):
                    lines.append(f"#pragma omp {block.kind}")
                lines.append("{ int I = omp_get_thread_num(); double Sink = 0;")
            write_statements(block)
            lines.append("}")
        lines.append("}}}")


class Program:
    def __init__(self, seed: int, kernels: int) -> None:
        rng = random.Random(seed)
        self.kernels = [Kernel(rng, is_racy=n % 2 == 1) for n in range(kernels)]
        self.lines = ["#include <omp.h>", "#pragma omp declare target", ""]
        self.lines.append("#pragma omp end declare target")
        helpers = ["[[gnu::weak]] void stay_generic(void) {}"]
        for number, kernel in enumerate(self.kernels):
            kernel.write(f"kernel{number}", self.lines)
            # Each call has a function of its own, since a site is reported once.
            helpers += (
                f"[[gnu::weak]] void put{each.line}"
                f"({kernel.types[each.variable]} *P, int V) {{ *P = V; }}"
                for each in kernel.statements()
                if each.action == "call"
            )
        self.lines[2] = " ".join(helpers)
        self.lines.append("int main(void) {")
        self.lines += [f"kernel{n}({k.columns});" for n, k in enumerate(self.kernels)]
        self.lines.append("}")

    def find(self, line: int) -> Optional[tuple[Kernel, int]]:
        """The kernel and the number of the statement at a line."""
        for kernel in self.kernels:
            for number, statement in enumerate(kernel.statements()):
                if statement.line == line:
                    return kernel, number
        return None
