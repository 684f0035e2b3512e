"""Writes random indices and conditions, and exits under such conditions."""

from writer import Writer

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


class ExpressionWriter(Writer):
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

    def leave_early(self) -> None:
        if self.exits:
            self.emit(f"if ({self.condition()})", self.rng.choice(self.exits))
