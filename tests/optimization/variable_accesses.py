"""Writes random accesses to variables, and to the device heap."""

from expressions import ExpressionWriter
from model import Object, Route
from writer import SCALARS


class VariableAccessWriter(ExpressionWriter):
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
