"""Writes random statements that one thread runs, aimed at check optimizations.

Each adds what it reads to `S`, so no access is dead, and stands on a line of
its own. Results do not depend on the order of threads: an object that threads
share is only read, or only given one value, or only added to atomically.
Nothing is undefined but the bad accesses; every variable is small as an `int`.
"""

import random
import re
from contextlib import contextmanager
from typing import Callable, Iterator, Optional, Sequence

from model import MAPPED, Kernel, Object, Parameter, Route

SCALARS = ["unsigned char", "short", "int", "int", "unsigned long"]
COUNTS = [0, 1, 2, 3, 4, 5, 7, 8, 9, 13]
STRIDES = [-5, -2, -1, -1, 0, 1, 1, 2, 3, 17]
OFFSETS = [-100, -1, 0, 0, 0, 1, 2, 100]
THRESHOLDS = [-1, 0, 1, 2, 3, 5, 8, 31, 32, 63, 64, 70, 1000]
# For each type, the value at which it wraps around.
WRAPS = {
    "signed char": 1 << 7,
    "unsigned char": 1 << 8,
    "short": 1 << 15,
    "unsigned short": 1 << 16,
    "int": 1 << 31,
    "unsigned": 1 << 32,
}


class StatementWriter:
    def __init__(self, kernel: Kernel, rng: random.Random) -> None:
        self.kernel = kernel
        self.rng = rng
        self.lines: list[str] = []
        self.callees: list[str] = []
        # The integers in scope, innermost last.
        self.variables: list[str] = []
        # How a callee would declare each name.
        self.declarations = {"Table": "char **Table"}
        # Ways to leave the enclosing statements early.
        self.exits: list[str] = []
        # Variables that may be read, and written, here.
        self.readable: list[Object] = []
        self.writable: list[Object] = []
        self.inputs: list[Object] = []
        self.in_callee = False
        self.depth = 0
        self.names = 0

    # Names and scopes.

    def emit(self, *lines: str) -> None:
        self.lines += lines

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def parameter(self, values: Sequence[int], ctype: str = "int") -> str:
        name = f"P{len(self.kernel.parameters)}"
        self.kernel.parameters.append(Parameter(ctype, values))
        self.declarations[name] = f"{ctype} {name}"
        return name

    def number(self, values: Sequence[int]) -> str:
        """One of the values, chosen now or at run time."""
        if self.chance(0.35):
            return f"({self.rng.choice([v for v in values if v])})"
        return self.parameter(values)

    def new_object(self, route: Route, element: str, *extents: int) -> Object:
        new = Object(len(self.kernel.objects), route, element, extents)
        self.kernel.objects.append(new)
        inner = "".join(f"[{extent}]" for extent in extents[1:])
        if route == Route.ATTACHED:
            self.declarations[new.name] = f"struct View {new.name}"
        elif route in MAPPED:
            self.declarations[new.name] = f"char *{new.name}"
        elif route != Route.GLOBAL:
            self.declarations[new.name] = f"{element} (*{new.name}){inner}"
        new.is_evident = not self.in_callee and route in (
            Route.SECTION,
            Route.GLOBAL,
            Route.STACK,
        )
        return new

    def mapped(self, element: Optional[str] = None) -> Object:
        route = self.rng.choices(MAPPED, [7, 2, 1, 1])[0]
        return self.new_object(route, element or self.rng.choice(SCALARS))

    def input(self) -> Object:
        """A mapped object that is only read, and that others may read too."""
        if not self.inputs or self.chance(0.7):
            self.inputs.append(self.mapped())
            return self.inputs[-1]
        return self.rng.choice(self.inputs)

    @contextmanager
    def block(self, head: str, *variables: str, **types: str) -> Iterator[None]:
        """Braces. `variables` are ints, and `types` gives those of other types."""
        self.emit(f"{head} {{".lstrip())
        saved = self.variables[:], self.exits[:], self.readable[:], self.writable[:]
        for name, ctype in (dict.fromkeys(variables, "int") | types).items():
            self.variables.append(name)
            self.declarations[name] = f"{ctype} {name}"
        yield
        self.variables, self.exits, self.readable, self.writable = saved
        self.emit("}")

    # Expressions.

    def variable(self) -> str:
        return self.rng.choice(self.variables + self.variables[-1:] * 2)

    def affine(self, ctype: str = "int") -> str:
        terms = []
        for name in sorted({self.variable() for _ in range(self.rng.randint(1, 3))}):
            stride = "" if self.chance(0.5) else f" * {self.number(STRIDES)}"
            terms.append(f"({ctype}){name}{stride}")
        if self.chance(0.6):
            terms.append(self.number(OFFSETS))
        return f"({' + '.join(terms)})"

    def index(self) -> str:
        """Near 0."""
        x = self.affine()
        form = self.rng.randrange(14)
        if form == 0:
            return f"({x} % {self.number([1, 3, 16, 100])})"
        if form == 1:
            return f"({x} {self.rng.choice(['/ 3', '>> 1', '& 31', '^ 5', '| 1'])})"
        if form == 2:
            limit = self.number(THRESHOLDS)
            return f"({x} {self.rng.choice('<>')} {limit} ? {x} : {limit})"
        if form == 3:
            name = self.variable()
            return f"((int){name} * ({self.number([3, 9, 40])} - (int){name}) / 8)"
        return self.affine("long") if form < 7 else x

    def wide_index(self) -> str:
        """One that may wrap around, or differ from another only in high bits."""
        if self.chance(0.75):
            ctype, wrap = self.rng.choice(list(WRAPS.items()))
            near = [wrap + by for by in (-9000, -9000, -300, -64, -9, -1, 0, 9000)]
            start = self.parameter([n % (1 << 32) for n in near], "unsigned")
            return f"(long)({ctype})({self.affine('unsigned')} + {start})"
        huge = [1 << 29, 1 << 32, (1 << 32) + 1, 1 - (1 << 32), (1 << 58) + 1]
        stride = self.parameter([1, -1, 2, 0] * 4 + huge, "long")
        start = self.parameter([0, (1 << 31) - 9, (1 << 32) - 9, -(1 << 33)], "long")
        count = f"(unsigned long)((int){self.variable()} & 127)"
        return f"(long)({count} * {stride} + {start})"

    def steering_value(self) -> str:
        source = self.mapped(self.rng.choice(["unsigned char", "int"]))
        source.steers = True
        name = self.fresh("Key")
        self.emit(f"int {name} = AT({source.pointer}[{self.index()}]); S += {name};")
        return f"({name} & 63)"

    def condition(self) -> str:
        x, limit = f"(int){self.variable()}", self.number(THRESHOLDS)
        form = self.rng.randrange(8)
        if form == 0:
            return f"{self.steering_value()} < {limit}"
        if form == 1:
            return f"(unsigned){self.affine()} < (unsigned){limit}"
        if form == 2:
            return f"{x} % {self.number([2, 3, 64])} == 0"
        if form == 3:
            return f"{limit} > 4"
        return f"{x} {self.rng.choice(['<', '<', '>=', '==', '!='])} {limit}"

    # Accesses to mapped objects.

    def place(self, shared: bool = False) -> tuple[Object, str]:
        """An object, and an index into it."""
        if self.chance(0.3):
            return self.mapped(), self.wide_index()
        return self.input() if shared else self.mapped(), self.index()

    def read(self) -> None:
        source, index = self.place(shared=True)
        self.emit(f"S += AT({source.pointer}[{index}]);")

    def write(self) -> None:
        target, index = self.place()
        value = self.rng.choice(["0", self.parameter([1, 77])])
        for step in range(self.rng.choice([1, 1, 2, 3])):
            self.emit(f"AT({target.pointer}[{index} + {step}]) = {value};")

    def add_atomically(self) -> None:
        target = self.mapped(self.rng.choice(["unsigned", "unsigned long"]))
        place = f"&AT({target.pointer}[{self.index()}])"
        self.emit(f"__atomic_fetch_add({place}, 3, __ATOMIC_RELAXED);")

    def stencil(self) -> None:
        source, centre = self.place(shared=True)
        row = self.number([-9, 4, 16])
        steps = ["-2", "-1", "0", "1", "2", "7", row, f"-{row}"]
        for step in self.rng.sample(steps, self.rng.randint(2, 5)):
            if self.chance(0.15):
                self.leave_early()
            if self.chance(0.2):
                self.emit(f"if ({self.condition()})")
            self.emit(f"S += AT({source.pointer}[{centre} + {step}]);")

    def wrapping_neighbours(self) -> None:
        """Adjacent in the source, but not in memory where the index wraps."""
        source = self.mapped()
        ctype = self.rng.choice([*WRAPS, "int", "int", "unsigned"])
        wrap = WRAPS[ctype]
        start = self.parameter([wrap - by for by in (1, 2, 5, 70, 900)], "unsigned")
        wide = self.rng.choice(["unsigned", "long"])
        centre = f"({wide}){self.variable()} + {start}"
        for step in self.rng.sample([-1, 0, 1, 2], self.rng.randint(2, 3)):
            cast = self.rng.choice(["int", "unsigned"]) if self.chance(0.15) else ctype
            self.emit(f"S += AT({source.pointer}[({cast})({centre} + {step})]);")

    def records(self) -> None:
        # Clang 19 tries to map a member that is reached through a cast, and fails.
        array = self.fresh("Records")
        self.emit(f"struct Record *{array} = {self.mapped('struct Record').pointer};")
        record = f"{array}[{self.index()}]"
        if self.chance(0.25):
            self.emit(f"AT({record}) = (struct Record){{1, {{2, 3, 4}}, 5, 6}};")
            # Its padding is unspecified.
            self.emit(f"AT(((unsigned char *)&{record})[11]) = 0;")
            return
        middle = f"Middle[(unsigned){self.variable()} % 3]"
        members = ["First", middle, "Tag", "Last"]
        for member in self.rng.sample(members, self.rng.randint(1, 4)):
            self.emit(f"S += AT({record}.{member});")

    def straddle(self) -> None:
        """Accesses that are wider than their stride."""
        start = f"{self.mapped('unsigned char').pointer} + {self.index()}"
        if self.chance(0.6):
            self.emit(f"S += AT(*(Unaligned *)({start}));")
        else:
            size = self.number([0, 1, 3, 16, 33])
            self.emit(f"__builtin_memset(SPAN({start}, {size}), 7, {size});")

    def two_objects(self) -> tuple[Object, Object]:
        element = self.rng.choice(SCALARS)
        first, second = self.mapped(element), self.mapped(element)
        first.is_evident = second.is_evident = False
        return first, second

    def select(self) -> None:
        first, second = self.two_objects()
        if self.chance(0.4):
            first.route = second.route = Route.TABLE
            slot = f"{first.id} + ({self.affine()} >> {self.rng.randrange(3)} & 1)"
            pointer = f"(({first.element} *)Table[{slot}])"
        else:
            pointer = self.fresh("Chosen")
            choice = f"{self.condition()} ? {first.pointer} : {second.pointer}"
            self.emit(f"{first.element} *{pointer} = {choice};")
        self.emit(f"S += AT({pointer}[{self.index()}]);")

    def walk(self) -> None:
        """A loop that moves a pointer."""
        first, second = self.two_objects()
        p, q, n = self.fresh("Walker"), self.fresh("Other"), self.fresh("Left")
        count, stride = self.number(COUNTS), self.number(STRIDES)
        self.emit(
            f"{first.element} *{p} = {first.pointer} + {self.index()};",
            f"{first.element} *{q} = {second.pointer} + {self.index()};",
        )
        heads = [
            f"for (int {n} = {count}; {n} > 0; --{n}, {p} += {stride}, --{q})",
            f"for (void *{n} = {p} + {count}; {p} != {n}; ++{p})",
            f"for (void *{n} = {p} - {count}; (void *){p} > {n}; --{p}, ++{q})",
        ]
        head = self.rng.choice(heads)
        with self.block(head):
            self.emit(f"S += AT(*{p});")
            if self.chance(0.3):
                self.emit(f"if ({self.condition()})", "break;")
            self.emit(f"S += AT({q}[1]);")
            if head == heads[0] and self.chance(0.5):
                self.emit(f"void *Swapped = {p};", f"{p} = {q};", f"{q} = Swapped;")
        if self.chance(0.3):
            self.emit(f"S += AT({p}[-1]);")

    def search(self) -> None:
        """A loop whose indices come from the data."""
        keys = self.mapped("unsigned char")
        keys.steers = True
        low, high = self.fresh("Low"), self.fresh("High")
        self.emit(f"int {low} = 0, {high} = {self.number(THRESHOLDS)};")
        with self.block(f"while ({low} < {high})"):
            self.emit(
                f"int Middle = ({low} + {high}) / 2;",
                f"int Probe = AT({keys.pointer}[Middle]); S += Probe;",
                f"if (Probe < ({self.affine()} & 255))",
                f"{low} = Middle + 1;",
                "else",
                f"{high} = Middle;",
            )
        self.emit(f"S += {low};")

    # Accesses to variables.

    def bounded_index(self, extent: int) -> tuple[str, str]:
        """A guard and an index whose range is the extent, or misses it by one."""
        x = self.steering_value() if self.chance(0.15) else self.affine()
        if self.chance(0.3):
            x = f"(int){self.variable()}"
        name = self.fresh("X")
        self.emit(f"int {name} = {x};")
        x, n = name, extent + self.rng.choice([0, 1])
        low = self.rng.choice([0, 0, -1]) if n == extent else 0
        mask = (1 << n.bit_length() - 1) - 1
        limit = self.parameter([extent - 1, extent, extent + 1])
        guard, index = self.rng.choice(
            [
                ("1", f"(int)((unsigned){x} % {n}) + {low}"),
                ("1", f"(int)((unsigned){x} % {limit})"),
                ("1", f"({x} & {mask}) + {n - 1 - mask}"),
                ("1", f"{n - 1} - ({x} & {mask})"),
                ("1", f"({x} < {low} ? {low} : {x} >= {n} ? {n - 1} : {x})"),
                ("1", f"(unsigned char){x} * {n} >> 8"),
                (f"{x} > -2", f"{x} % {n}"),
                (f"{x} >= {low} && {x} < {n}", x),
                (f"(unsigned){x} < {n}", x),
                (f"{x} > -2 && {x} < {limit}", x),
                (f"(unsigned char){x} < {n}", f"{x} % 512"),
            ]
        )
        # Whether the index that is out of range is ever used.
        for bad in (-1, extent):
            if self.chance(0.6):
                guard += f" && ({index}) != {self.parameter([bad, bad, bad, 9999])}"
        return guard, index

    def use_variable(self, variable: Object, writes: bool) -> None:
        variable.is_evident &= not self.in_callee
        *rows, extent = variable.extents
        row = "".join(f"[(unsigned){self.variable()} % {n}]" for n in rows)
        if self.chance(0.3):
            index = self.fresh("K")
            end = self.rng.choice(
                [str(extent), self.parameter([0, extent - 1, extent, extent + 1])]
            )
            start = self.rng.choice(["0", self.parameter([0, 0, 0, 1, -1])])
            self.emit(
                f"for (int {index} = {start}; {index} < {end}; ++{index})"
                if self.chance(0.6)
                else f"for (int {index} = {end} - 1; {index} >= {start}; --{index})"
            )
        else:
            guard, index = self.bounded_index(extent)
            self.emit(f"if ({guard})")
        place = f"AT({variable.name}{row}[{index}])"
        self.emit(f"{place} = 9;" if writes else f"S += {place};")

    def new_variable(self, route: Route) -> Object:
        extents = [self.rng.choice([3, 4, 7, 8, 15, 16, 31, 63, 64])]
        if route != Route.STACK and self.chance(0.25):
            extents.insert(0, self.rng.choice([2, 3]))
        return self.new_object(route, self.rng.choice(SCALARS), *extents)

    def global_array(self) -> None:
        self.use_variable(self.new_variable(Route.GLOBAL), self.chance(0.4))

    def known_variable(self) -> None:
        uses = [(v, False) for v in self.readable] + [(v, True) for v in self.writable]
        self.use_variable(*self.rng.choice(uses))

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

    def heap_array(self) -> None:
        """A block that may be freed in the middle of the loop that reads it."""
        block = self.new_object(Route.HEAP, "int")
        name, size = block.name, self.parameter([4, 5, 9])
        count = f"{size} + {self.parameter([-2, 0, 0, 0, 1])}"
        when = self.parameter([99] * 8 + [0, 2, 3])
        self.emit(
            f"int *{name} = ALLOCATE({block.id}, {size} * sizeof(int));",
            f"for (int K = 0; K < {size}; ++K)",
            f"AT({name}[K]) = K * 5;",
        )
        with self.block(f"for (int K = 0; K < {count}; ++K)"):
            self.emit(f"S += AT({name}[K]);")
            self.emit(f"if (K == {when})", f"RELEASE({block.id}, {name});")
        self.emit(f"if ({when} >= {count})", f"RELEASE({block.id}, {name});")

    # Control flow.

    def leave_early(self) -> None:
        if self.exits:
            self.emit(f"if ({self.condition()})", self.rng.choice(self.exits))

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
            f"__attribute__((noinline)) static unsigned long {function}({formals})",
            *body,
        ]
        self.emit(f"S += {function}({', '.join(names)});")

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
        self.depth += 1
        for _ in range(count if has_room else 1):
            self.rng.choices(list(weights), list(weights.values()))[0]()
        self.depth -= 1
