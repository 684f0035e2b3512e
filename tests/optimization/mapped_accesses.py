"""Writes random accesses to mapped objects."""

from expressions import COUNTS, STRIDES, THRESHOLDS, WRAPS, ExpressionWriter
from model import Object, Route
from writer import SCALARS


class MappedAccessWriter(ExpressionWriter):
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
