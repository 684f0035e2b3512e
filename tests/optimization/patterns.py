"""Writes the statements that cost real applications most, in random variations."""

from typing import Callable

from expressions import COUNTS
from model import VIEWS, Object, Route
from statements import StatementWriter


class PatternWriter(StatementWriter):
    # "patterns" or "nesting", if any. LLVM takes minutes to link several kernels of
    # which one has a nested region.
    favoured = ""

    def field(self) -> Object:
        return self.new_object(self.rng.choices(VIEWS, [2, 1, 1, 2])[0], "int")

    def rows(self) -> None:
        """A loop over separately mapped rows, in which lanes agree or differ."""
        first, second = self.two_objects()
        first.route = second.route = Route.TABLE
        row, lane = self.fresh("Row"), self.rng.choice(["0", f"(int){self.variable()}"])
        if self.chance(0.7):
            self.emit("#pragma nounroll")
        with self.block(f"for (int {row} = 0; {row} < {self.number(COUNTS)}; ++{row})"):
            pointer = f"(({first.element} *)Table[{first.id} + ({row} + {lane} & 1)])"
            self.emit(f"S += AT({pointer}[{self.index()}]);")

    def view(self) -> None:
        """A strided loop through a pointer in a mapped struct."""
        view, j = self.field(), self.fresh("J")
        start, stride = self.affine(), self.parameter([-70, -1, 0, 1, 33])
        with self.block(f"for (int {j} = 0; {j} < {self.number(COUNTS)}; ++{j})"):
            self.emit(f"S += AT({view.pointer}[{j} * {stride} + {start}]);")

    def look_up(self) -> None:
        table = self.mapped("unsigned char")
        for _ in range(self.rng.randint(1, 2)):
            key = self.steering_value()
            self.emit(f"S += AT({table.pointer}[{key}]);")

    def substitution(self) -> None:
        """Neighbouring bytes through a table, which may lack what no key selects."""
        keys, table = self.mapped("unsigned char"), self.mapped()
        keys.steers = True
        mask, j = self.rng.choice([1, 3, 63, 255]), self.fresh("J")
        with self.block(f"for (int {j} = 0; {j} < {self.number(COUNTS)}; ++{j})"):
            first = self.affine()
            for k in range(self.rng.randint(1, 4)):
                key = self.fresh("Key")
                self.emit(f"int {key} = AT({keys.pointer}[{first} + {j} + {k}]);")
                self.emit(f"S += AT({table.pointer}[{key} & {mask}]);")

    def captures(self) -> None:
        """Several pointers of structs at one index, some under a condition."""
        views = [self.field() for _ in range(3)]
        at = self.affine()
        for _ in range(self.rng.randint(3, 6)):
            if self.chance(0.3):
                self.emit(f"if ({self.condition()})")
            view, offset = self.rng.choice(views), self.rng.randint(0, 2)
            self.emit(f"S += AT({view.pointer}[{at} + {offset}]);")

    def members(self) -> None:
        """Fixed places of one object, between the accesses to another."""
        source, other = self.new_object(Route.SECTION, "int"), self.field()
        at = self.affine()
        for place in self.rng.sample(range(9), self.rng.randint(2, 4)):
            self.emit(f"S += AT({source.pointer}[{place}]);")
            self.emit(f"S += AT({other.pointer}[{at} + {self.rng.randint(0, 2)}]);")

    def blocks(self) -> None:
        """As in a hash: the bytes of a block, at an index that may wrap around."""
        source = self.mapped("unsigned char")
        data, j = self.fresh("Data"), self.fresh("J")
        first = self.parameter([0, 0, 0, 5, (1 << 30) - 2], "unsigned")
        end = f"{first} + {self.number(COUNTS)}"
        self.emit(f"unsigned char *{data} = {source.pointer} + {self.affine()};")
        with self.block(f"for (unsigned {j} = {first}; {j} != {end}; ++{j})"):
            for k in self.rng.sample(range(5), 3):
                self.emit(f"S += AT({data}[4 * {j} + {k}]);")

    def pairs(self) -> None:
        """As in a product of complex numbers, with coefficients at fixed places."""
        routes = [Route.ATTACHED, Route.SECTION]
        *sources, target = (
            self.new_object(self.rng.choice(routes), "int") for _ in range(3)
        )
        at = self.fresh("At")
        self.emit(f"long {at} = {self.affine()};")
        for source in sources:
            for part in self.rng.sample([0, 1], 2):
                self.emit(f"S += AT({source.pointer}[{at} + {part}]);")
            if self.chance(0.5):
                self.emit(f"S += AT({self.mapped().pointer}[{self.rng.randrange(9)}]);")
        for part in (0, 1):
            self.emit(f"AT({target.pointer}[{at} + {part}]) = 1;")

    def two_indices(self) -> None:
        """Their sum may not fit an int, and may then seem to be a good index."""
        source, row, j = self.mapped(), self.fresh("Row"), self.fresh("J")
        far = self.parameter([0, 0, 0, 1 << 30, (1 << 31) - 9, 9 - (1 << 31)])
        shape, start = self.rng.choice(["", "", "[6]"]), self.affine("unsigned")
        self.emit(
            f"S += AT({source.pointer}[{self.affine()}]);",
            f"{source.element} (*{row}){shape} = (void *){source.pointer};",
            f"{row} += (int)({start} + {far});",
        )
        with self.block(f"for (int {j} = 0; {j} < {self.number(COUNTS)}; ++{j})"):
            index = self.rng.choice([j, f"(int)((unsigned){j} * {j} + {far})"])
            self.emit(f"S += AT({row}{shape and '[0]'}[{index}]);")

    def gather(self) -> None:
        """Indices that are loaded between the accesses which they steer."""
        keys, source = self.mapped("unsigned char"), self.mapped()
        keys.steers = True
        first = self.affine()
        for k in range(self.rng.randint(2, 7)):
            key = self.fresh("Key")
            self.emit(f"int {key} = AT({keys.pointer}[{first} + {k}]); S += {key};")
            self.emit(f"S += AT({source.pointer}[{first} + {key}]);")

    def planes(self) -> None:
        """At a run-time stride. A long one may wrap around to a good index."""
        route = self.rng.choice([Route.ATTACHED, Route.SECTION, Route.SECTION])
        source, at = self.new_object(route, "int"), self.fresh("At")
        stride = self.parameter([-2, 0, 1, 1, 2, 3, 1 << 30, 1 - (1 << 30)])
        self.emit(f"unsigned {at} = {self.affine('unsigned')};")
        factors = self.rng.sample([0, 4, *self.rng.sample([1, 2, 3], 2)], 4)
        form = self.rng.choice(
            ["(int)({} + {}U * {})", "{} + {}U * {}", "(long)(int){} + {}L * {}"]
        )
        for k in factors:
            self.emit(f"S += AT({source.pointer}[{form.format(at, k, stride)}]);")

    def column(self) -> None:
        """As in column physics: data decides which neighbours a loop reaches."""
        keys, source, j = self.mapped("unsigned char"), self.mapped(), self.fresh("J")
        keys.steers = True
        first, stride = self.affine(), self.parameter([-1, 1, 1, 3])
        at = f"{first} + {j} * {stride}"
        with self.block(f"for (int {j} = 0; {j} < {self.number(COUNTS)}; ++{j})"):
            for _ in range(self.rng.randint(1, 3)):
                if self.chance(0.7):
                    limit = self.rng.choice([1, 2, 3, 100])
                    self.emit(f"if (AT({keys.pointer}[{j}]) < {limit})")
                offset = self.rng.randint(-2, 2)
                self.emit(f"S += AT({source.pointer}[{at} + {offset}]);")

    def copy(self) -> None:
        """As of a struct. Threads that meet in the target copy the same bytes."""
        source, target = self.mapped("unsigned char"), self.mapped("unsigned char")
        size, at = self.rng.choice([12, 16, 40]), self.index()
        into, out_of = (
            f"SPAN({each.pointer} + {size} * (long){at}, {size})"
            for each in (target, source)
        )
        self.emit(f"__builtin_memcpy({into}, {out_of}, {size});")

    def doubling(self) -> None:
        """As in a prefix sum."""
        array = self.rng.choice(self.readable)
        array.is_evident &= not self.in_callee
        step, at = self.fresh("Offset"), f"((int){self.variable()} & 3)"
        limit = self.parameter([2, 3, 5, 9, array.extents[-1] // 4 + 1])
        row = "[0]" * (len(array.extents) - 1)
        with self.block(f"for (int {step} = 1; {step} < {limit}; {step} *= 2)"):
            self.emit(f"S += AT({array.name}{row}[{step} * ({at} + 1) - 1]);")

    def nested_reduction(self) -> None:
        source, j = self.mapped(), self.fresh("J")
        source.is_evident = False
        self.emit("#pragma omp parallel for reduction(+ : S)")
        with self.block(f"for (int {j} = 0; {j} < {self.number(COUNTS)}; ++{j})"):
            self.emit(f"S += AT({source.pointer}[{j} + {self.affine()}]);")

    def work_array(self) -> None:
        """A block that a callee may free between two loops over it."""
        block = self.new_object(Route.HEAP, "int")
        name, size = block.name, self.parameter([4, 9, 16])
        release = self.fresh(f"release{self.kernel.number}x")
        early = self.parameter([0, 0, 0, 1])
        self.callees += [
            f"{self.callee_attributes} static void {release}(int *Block) {{",
            f"RELEASE({block.id}, Block);",
            "}",
        ]
        self.emit(
            f"int *{name} = ALLOCATE({block.id}, {size} * sizeof(int));",
            f"for (int K = 0; K < {size}; ++K)",
            f"AT({name}[K]) = K * 3;",
            f"if ({early})",
            f"{release}({name});",
            f"for (int K = 0; K < {size} + {self.parameter([-1, 0, 0, 1])}; ++K)",
            f"S += AT({name}[K]);",
            f"if (!{early})",
            f"{release}({name});",
        )

    def more_statements(self) -> dict[Callable[[], None], float]:
        if self.favoured == "nesting":
            return {self.nested_reduction: 200 if self.depth == 0 else 0}
        if not self.favoured:
            return {}
        return {
            self.rows: 12,
            self.view: 12,
            self.look_up: 6,
            self.substitution: 12,
            self.captures: 12,
            self.members: 12,
            self.blocks: 12,
            self.pairs: 12,
            self.two_indices: 12,
            self.gather: 12,
            self.planes: 12,
            self.column: 12,
            self.copy: 12,
            self.doubling: 30 if self.readable else 0,
            self.work_array: 12 if self.depth == 0 else 0,
            self.stack_array: 12 if self.depth < 3 else 0,
        }
