"""Wraps random statements in OpenMP constructs, and those in a program."""

import random

from model import Kernel, Route
from patterns import PatternWriter

TRIPS = [0, 1, 2, 3, 7, 31, 32, 33, 64, 65, 100, 130, 257, 300]


class KernelWriter(PatternWriter):
    def __init__(self, kernel: Kernel, rng: random.Random, must_reduce: bool) -> None:
        super().__init__(kernel, rng)
        self.must_reduce = must_reduce
        if must_reduce:
            # LLVM then keeps half of the kernel's registers for matrix operations.
            self.callee_attributes = "__attribute__((noinline, optnone))"
        self.directive = ""

    def thread_body(self, slot: str, count: int, reduces: bool = False) -> None:
        """One iteration's work. No two iterations at once have the same `slot`."""
        label = self.fresh("Done")
        self.emit("unsigned long S = 1;")
        with self.block(""):
            self.exits = [f"goto {label};"]
            if self.chance(0.15):
                self.leave_early()
            self.statements(count)
        self.emit(f"{label}:")
        if reduces:
            self.emit("Total += S;")
        else:
            result = self.new_object(Route.SECTION, "unsigned long")
            self.emit(f"AT({result.pointer}[{slot}]) += S;")

    def canonical_loop(self, name: str, trips: list[int]) -> tuple[str, str]:
        """The type of `name`, and a loop over it that OpenMP can share out."""
        ctype = self.rng.choice(["int"] * 4 + ["unsigned", "long", "unsigned long"])
        if self.chance(0.08):
            ctype = "short"
        starts = [0, 1, 9] if "unsigned" in ctype else [-9, 0, 0, 1, 9]
        start = "0" if self.chance(0.5) else self.parameter(starts, ctype)
        end = self.parameter(trips, ctype)
        step = self.number([1, 2, 3, 7]) if self.chance(0.3) else "1"
        forms = [
            f"{start}; {name} < {end}; {name} += {step}",
            f"{start}; {name} <= {end}; {name} += {step}",
            # Well above 0, where an unsigned one would wrap around.
            f"{end} + 8; {name} > {start} + 8; {name} -= {step}",
        ]
        clauses = self.rng.choices(forms, [4, 1, 2])[0]
        return ctype, f"for ({ctype} {name} = {clauses})"

    def schedule(self) -> str:
        chunk = self.number([1, 2, 5, 64])
        choices = ["", f" schedule(static, {chunk})", f" schedule(dynamic, {chunk})"]
        return self.rng.choices(choices, [12, 5, 1])[0]

    def combined(self) -> None:
        has_teams, reduces = self.chance(0.85), self.chance(0.2)
        reduces |= self.must_reduce
        self.directive = "teams distribute " * has_teams + "parallel for"
        self.directive += self.schedule() + " reduction(+ : Total)" * reduces
        if has_teams and self.chance(0.5):
            self.directive += f" num_teams({self.number([1, 2, 3])})"
            self.directive += f" thread_limit({self.number([7, 32, 64, 96])})"
        if has_teams and self.chance(0.2):
            self.directive += f" dist_schedule(static, {self.number([1, 16, 50])})"

        count = self.rng.randint(1, 3)
        if self.chance(0.75):
            ctype, head = self.canonical_loop("I", TRIPS)
            with self.block(head, I=ctype):
                self.thread_body("I", count, reduces)
            return
        self.directive += " collapse(2)"
        row_type, rows = self.canonical_loop("Row", [0, 1, 2, 5, 12])
        ctype, columns = self.canonical_loop("I", [0, 1, 3, 16, 21])
        self.emit(rows)
        with self.block(columns, Row=row_type, I=ctype):
            self.thread_body("(int)Row * 64 + (int)I", count, reduces)

    def serial(self) -> None:
        with self.block("", "I"):
            self.emit(f"int I = {self.parameter([-1, 0, 5, 64])};")
            self.thread_body("0", 2)

    def team_phase(self, in_parallel: bool) -> None:
        """Work for all of a team's threads, and then a barrier."""
        slot = "Team * 512 + (int)I"
        if in_parallel and self.chance(0.6):
            with self.block(f"EACH_THREAD(I, {self.number([1, 17, 32, 64])})", "I"):
                self.thread_body(slot, 1)
            self.emit("#pragma omp barrier")
            return
        self.emit(f"#pragma omp {'' if in_parallel else 'parallel '}for")
        ctype, head = self.canonical_loop("I", TRIPS[:-3])
        with self.block(head, I=ctype):
            self.thread_body(slot, 1)

    def team_phases(self, in_parallel: bool) -> None:
        """A team fills its array, and then writes and reads it in turns."""
        tile = self.new_variable(Route.TEAM)
        size = f"sizeof({tile.name}[0]) * {tile.extents[0]} / {tile.size}"
        self.emit(tile.definition)
        if in_parallel:
            self.emit("#pragma omp parallel")
        with self.block(""):
            self.emit(
                f"#pragma omp {'' if in_parallel else 'parallel '}for",
                f"for (int K = 0; K < {size}; ++K)",
                f"AT((({tile.element} *){tile.name})[K]) = K + Team;",
            )
            steps = f"for (int Step = 0; Step < {self.number([0, 1, 2, 3])}; ++Step)"
            with self.block(steps, "Step"):
                if self.chance(0.6):
                    self.writable = [tile]
                    self.team_phase(in_parallel)
                self.readable, self.writable = [tile], []
                self.team_phase(in_parallel)
            # Without this, a store to the array might be dead.
            result = self.new_object(Route.SECTION, "unsigned long")
            self.emit(
                f"#pragma omp {'' if in_parallel else 'parallel '}for",
                f"for (int K = 0; K < {size}; ++K)",
                f"AT({result.pointer}[Team * 256 + K]) ="
                f" AT((({tile.element} *){tile.name})[K]);",
            )

    def teams(self) -> None:
        # A kernel that stays generic gives one wave to its main thread.
        self.directive = "teams distribute thread_limit(128)"
        head = f"for (int Team = 0; Team < {self.parameter([1, 2, 3])}; ++Team)"
        with self.block(head, "Team"):
            if self.chance(0.3):
                with self.block(""):
                    self.thread_body("Team", 1)
            self.team_phases(in_parallel=self.chance(0.6))
        # The parallel regions may stay functions of their own.
        for each in self.kernel.objects:
            each.is_evident = False

    def write_kernel(self) -> None:
        weights = [1, 0, 0] if self.must_reduce else [13, 5, 2]
        self.rng.choices([self.combined, self.teams, self.serial], weights)[0]()
        kernel = self.kernel
        variables, before, after = [], [], []
        clauses = ["map(tofrom : Total)"]
        for number, parameter in enumerate(kernel.parameters):
            if any(f"P{number}" in line for line in [self.directive, *self.lines]):
                before.append(f"{parameter.type} P{number} = Parameters[{number}];")
        for each in kernel.objects:
            name, bounds = each.name, f"Objects[{each.id}]"
            section = f"[{bounds}.Low : {bounds}.High - {bounds}.Low]"
            if each.route == Route.SECTION:
                before.append(f"char *{name} = baseOf({each.id});")
                clauses.append(f"map({name}{section})")
            elif each.route == Route.ATTACHED:
                before.append(f"struct View {name} = {{0, baseOf({each.id})}};")
                clauses.append(f"map(to : {name}, {name}.Data{section})")
            elif each.route == Route.REPOINTED:
                before.append(f"struct View {name};")
                before.append(f"repoint(&{name}, {each.id});")
                clauses.append(f"map(to : {name})")
                after.append(f"#pragma omp target exit data map(delete : {name})")
            elif each.route == Route.GLOBAL_VIEW:
                variables.append(f"struct View {name};")
                before.append(f"{name}.Data = DevicePointers[{each.id}];")
                before.append(f"#pragma omp target update to({name})")
            elif each.route == Route.FIRSTPRIVATE:
                data = f"DevicePointers[{each.id}]"
                before.append(f"struct View {name} = {{0, {data}}};")
                clauses.append(f"firstprivate({name})")
            elif each.route == Route.DEVICE_POINTER:
                before.append(f"char *{name} = DevicePointers[{each.id}];")
                clauses.append(f"is_device_ptr({name})")
            elif each.route == Route.GLOBAL:
                variables.append(each.definition)
                before.append(f"COPY({name}, {bounds}.Bytes, sizeof({name}));")
                before.append(f"#pragma omp target update to({name})")
                after.append(f"#pragma omp target update from({name})")
                after.append(f"COPY({bounds}.Bytes, {name}, sizeof({name}));")
        if any(each.route == Route.TABLE for each in kernel.objects):
            before.append("char **Table = DevicePointers;")
            clauses.append("map(to : Table[0 : MaxObjects])")

        lines = [
            "#pragma omp begin declare target",
            *variables,
            *self.callees,
            "#pragma omp end declare target",
            f"static unsigned long kernel{kernel.number}(void) {{",
            "unsigned long Total = 0;",
            *before,
            f"#pragma omp target {self.directive} {' '.join(clauses)}",
            *self.lines,
            *after,
            "return Total;",
            "}",
            "",
        ]
        kernel.lines = [s.replace("Global", f"Global{kernel.number}x") for s in lines]


def generate(seed: int, number: int, must_reduce: bool, favoured: str) -> Kernel:
    """A kernel depends on these alone, so it can be built without the rest."""
    kernel = Kernel(number)
    rng = random.Random(f"kernel {seed} {number}")
    writer = KernelWriter(kernel, rng, must_reduce)
    writer.favoured = favoured
    writer.write_kernel()
    return kernel


def program(kernels: list[Kernel]) -> str:
    table = ", ".join(f"[{k.number}] = kernel{k.number}" for k in kernels)
    lines = ['#include "Harness.h"', ""]
    for kernel in kernels:
        first = len(lines) + 1
        lines += kernel.lines
        kernel.line_numbers = range(first, len(lines) + 1)
    lines += [
        "int main(void) {",
        f"unsigned long (*const Kernels[])(void) = {{{table}}};",
        "return runTrials(Kernels);",
        "}",
    ]
    text, depth, hangs = "", 0, False
    for line in lines:
        depth -= line == "}"
        text += ("" if line[:1] in "#" else "  " * (depth + hangs)) + line + "\n"
        depth += line.endswith("{")
        hangs = line.startswith(("if ", "for ", "else")) and not line.endswith("{")
    return text
