"""Writes random statements that one thread runs, aimed at check optimizations.

Each adds what it reads to `S`, so no access is dead, and stands on a line of
its own. Results do not depend on the order of threads: an object that threads
share is only read, or only given one value, or only added to atomically.
Nothing is undefined but the bad accesses; every variable is small as an `int`.
"""

import re
from typing import Callable

from expressions import COUNTS, WRAPS
from mapped_accesses import MappedAccessWriter
from model import MAPPED, Route
from variable_accesses import VariableAccessWriter


class StatementWriter(MappedAccessWriter, VariableAccessWriter):
    """Nests the accesses in branches, loops, blocks and calls."""

    callee_attributes = "__attribute__((noinline))"

    def guard(self) -> None:
        with self.block(f"if ({self.condition()})"):
            self.statements(1)
        if self.chance(0.25):
            with self.block("else"):
                self.statements(1)

    def loop_head(self, j: str) -> tuple[str, str]:
        """The type of `j`, and a `for` over it."""
        count, outer = self.number(COUNTS), f"(int){self.variable()}"
        form = self.rng.randrange(8)
        if form == 0:
            ctype = self.rng.choice(["unsigned char", "signed char", "unsigned"])
            first = self.parameter([WRAPS[ctype] - by for by in (1, 4, 20)], "unsigned")
            end = f"({ctype})({first} + {count})"
            return ctype, f"for ({ctype} {j} = {first}; {j} != {end}; ++{j})"
        if form == 1:
            ctype = self.rng.choice(["unsigned", "unsigned long"])
            return ctype, f"for ({ctype} {j} = {count}; {j}-- > 0;)"
        ctype = self.rng.choice(["int", "int", "long", "short"])
        step = self.number([1, 2, 3, 5])
        clauses = [
            f"0; {j} < {count}; ++{j}",
            f"0; {j} <= {outer} % 11; ++{j}",
            f"{outer} % 16; {j} < {count}; {j} += {step}",
            f"{count}; {j} >= {self.number([-3, 0, 1, 6])}; {j} -= {step}",
            f"{outer}; {j} < {outer} + {count}; ++{j}",
            f"1; {j} < {count} * 4; {j} *= 2",
        ][form - 2]
        return ctype, f"for ({ctype} {j} = {clauses})"

    def loop(self) -> None:
        j = self.fresh("J")
        ctype, head = self.loop_head(j)
        if self.chance(0.15):
            # The bounds of a row of a sparse matrix.
            first, end = self.fresh("First"), self.fresh("End")
            self.emit(f"int {first} = {self.steering_value()};")
            self.emit(f"int {end} = {first} + {self.steering_value()} % 8 - 1;")
            ctype, head = "int", f"for (int {j} = {first}; {j} < {end}; ++{j})"
        if self.chance(0.5):
            self.emit("#pragma nounroll")
        with self.block(head, **{j: ctype}):
            self.exits += ["break;", "break;", "continue;"]
            if self.chance(0.25):
                self.leave_early()
            self.statements(self.rng.randint(1, 2))
            if self.chance(0.2):
                self.leave_early()

    def indirect(self) -> None:
        name = self.fresh("Loaded")
        value = self.steering_value()
        with self.block("", name):
            self.emit(f"int {name} = {value};")
            self.statements(1)

    def stack_array(self) -> None:
        array = self.new_variable(Route.STACK)
        each = f"for (int K = 0; K < {array.extents[0]}; ++K)"
        with self.block(""):
            self.emit(array.definition, each, f"AT({array.name}[K]) = K + S;")
            # Leaving early would make the stores dead.
            self.exits = []
            self.readable, self.writable = [array], [array]
            self.known_variable()
            self.statements(1)
            self.emit(each, f"S += AT({array.name}[K]) * (K + 1UL);")

    def call(self) -> None:
        """Moves some statements into a function that is not inlined."""
        outer, self.lines = self.lines, []
        known, was_in_callee = set(self.declarations), self.in_callee
        first_new = len(self.kernel.objects)
        self.in_callee = True
        with self.block(""):
            self.exits = ["return S;"]
            self.emit("unsigned long S = 0;")
            self.statements(self.rng.randint(1, 2))
            self.emit("return S;")
        body, self.lines, self.in_callee = self.lines, outer, was_in_callee

        known |= {f"P{i}" for i in range(len(self.kernel.parameters))}
        known |= {o.name for o in self.kernel.objects[first_new:] if o.route in MAPPED}
        names = sorted(known & set(re.findall(r"\w+", " ".join(body))))
        for each in self.kernel.objects:
            each.is_evident &= each.name not in names
        function = self.fresh(f"callee{self.kernel.number}x")
        formals = ", ".join(self.declarations[name] for name in names)
        self.callees += [
            f"{self.callee_attributes} static unsigned long {function}({formals})",
            *body,
        ]
        self.emit(f"S += {function}({', '.join(names)});")

    def more_statements(self) -> dict[Callable[[], None], float]:
        return {}

    def statements(self, count: int) -> None:
        # The harness holds only so many parameters and objects.
        has_room = len(self.kernel.objects) < 7 and len(self.kernel.parameters) < 40
        weights: dict[Callable[[], None], float] = {
            self.read: 5,
            self.write: 3,
            self.stencil: 3,
            self.wrapping_neighbours: 2,
            self.add_atomically: 1,
            self.records: 2,
            self.straddle: 2,
            self.select: 2,
            self.walk: 2,
            self.search: 0.7,
            self.global_array: 3,
            self.known_variable: 15 if self.readable or self.writable else 0,
            self.heap_array: 0.7 if self.depth == 0 else 0,
        }
        if has_room and self.depth < 3:
            weights |= {
                self.loop: 18 / (self.depth + 1),
                self.guard: 5,
                self.indirect: 2,
                self.call: 3,
                self.stack_array: 3,
            }
        if has_room:
            weights |= self.more_statements()
        self.depth += 1
        for _ in range(count if has_room else 1):
            self.rng.choices(list(weights), list(weights.values()))[0]()
        self.depth -= 1
