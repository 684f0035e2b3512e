"""Prints a random C program that runs the same functions on host and device.

The functions have no undefined behaviour under -fwrapv and -ffp-contract=off,
and use only operations that IEEE 754 defines exactly, so the results must agree
to the bit.
"""

import argparse
import random
from dataclasses import dataclass
from typing import Callable


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    kind: str  # "signed", "unsigned" or "float"

    @property
    def is_float(self) -> bool:
        return self.kind == "float"


INTEGERS = [
    Type(f"{prefix}{bits}", bits, kind)
    for bits in (8, 16, 32, 64)
    for prefix, kind in (("I", "signed"), ("U", "unsigned"))
]
FLOATS = [Type(f"F{bits}", bits, "float") for bits in (16, 32, 64)]
TYPES = INTEGERS + FLOATS
VECTOR_ELEMENTS = ["I16", "U16", "U8", "F16", "F32"]
ELEMENTWISE = [
    f"__builtin_elementwise_{name}" for name in ("min", "max", "add_sat", "sub_sat")
]
VARIABLES_PER_TYPE = 2
ARRAY_SIZE = 8


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.functions = 0

    def pick(self, *choices: Callable[[], str]) -> str:
        return self.random.choice(choices)()

    def variable(self, of: Type) -> str:
        return f"{of.name}V{self.random.randrange(VARIABLES_PER_TYPE)}"

    def constant(self, of: Type) -> str:
        if of.is_float:
            return repr(self.random.choice([0.5, -1.0, 2.0, 4.0, 0.1, -37.25, 1e4]))
        width = self.random.choice([3, 6, of.bits])
        return f"{self.random.getrandbits(width)}ULL"

    def element(self, depth: int) -> str:
        index = self.expression(self.random.choice(INTEGERS), depth)
        return f"Local[(U32){index} % {ARRAY_SIZE}]"

    def condition(self, depth: int) -> str:
        of = self.random.choice(TYPES)
        operator = self.random.choice(["<", "<=", ">", ">=", "==", "!="])
        test = f"({self.variable(of)} {operator} {self.expression(of, depth)})"
        return self.pick(
            lambda: test,
            lambda: f"(!{test})",
            lambda: f"({test} {self.random.choice('&|^')} {self.condition(0)})",
        )

    def conversion(self, to: Type, depth: int) -> str:
        source = self.random.choice(TYPES)
        value = self.expression(source, depth)
        if not source.is_float or to.is_float:
            return value
        low = 0 if to.kind == "unsigned" else -(2 ** (to.bits - 2))
        return f"within({value}, {low}.0, {2 ** (to.bits - 2)}.0)"

    def vector_operation(self, of: Type, depth: int) -> str:
        def pair() -> str:
            return f"({of.name}x2){{{self.variable(of)}, {self.expression(of, depth)}}}"

        operators = "+-*" if of.is_float else "+-*&^"
        if of.is_float or self.random.random() < 0.5:
            result = f"({pair()} {self.random.choice(operators)} {pair()}.yx)"
        else:
            result = f"{self.random.choice(ELEMENTWISE)}({pair()}, {pair()})"
        return f"combine{of.name}({result})"

    def integer_operation(self, of: Type, depth: int) -> str:
        def operand() -> str:
            return self.expression(of, depth)

        unsigned = f"U{of.bits}"
        return self.pick(
            lambda: f"{operand()} {self.random.choice('+-*')} {operand()}",
            lambda: f"{operand()} {self.random.choice('&|^')} {operand()}",
            lambda: f"{operand()} * {operand()} + {operand()}",
            lambda: f"{operand()} {self.random.choice('/%')} "
            f"({of.name})divisor({operand()})",
            lambda: f"({unsigned}){operand()} << ({operand()} & {of.bits - 1})",
            lambda: f"{operand()} >> ({operand()} & {of.bits - 1})",
            lambda: f"({operand()} >> {self.random.randrange(of.bits)}) & "
            f"{2 ** self.random.randrange(1, of.bits) - 1}ULL",
            lambda: f"{self.random.choice('~-')}{operand()}",
            lambda: f"{self.random.choice(ELEMENTWISE)}({operand()}, {operand()})",
            lambda: f"__builtin_rotateleft{of.bits}({operand()}, {operand()})",
            lambda: f"__builtin_bitreverse{of.bits}({operand()})",
            lambda: f"__builtin_bswap{max(of.bits, 16)}({operand()})",
            lambda: f"__builtin_popcountg(({unsigned}){operand()})",
            lambda: f"__builtin_c{self.random.choice('lt')}zg("
            f"({unsigned}){operand()}, {of.bits})",
            lambda: f"(__int128){operand()} * {operand()} >> {of.bits}",
            lambda: self.element(depth),
            lambda: self.condition(depth),
        )

    def float_operation(self, of: Type, depth: int) -> str:
        def operand() -> str:
            return self.expression(of, depth)

        suffix = "" if of.bits == 64 else "f"
        unary = ["fabs", "floor", "ceil", "trunc", "rint", "round"]
        choices: list[Callable[[], str]] = [
            lambda: f"{operand()} {self.random.choice('+-')} {operand()}",
            lambda: f"{operand()} * {operand()}",
            lambda: f"-{operand()}",
            lambda: f"__builtin_{self.random.choice(unary)}{suffix}({operand()})",
            # Adding zero hides the sign of a zero, which C leaves open here.
            lambda: f"__builtin_fm{self.random.choice(['in', 'ax'])}{suffix}("
            f"{operand()}, {operand()}) + 0",
        ]
        # The GPU's half-precision forms of these do not round as the host's do.
        if of.bits > 16:
            choices += [
                lambda: f"{operand()} / {operand()}",
                lambda: f"__builtin_sqrt{suffix}({operand()})",
                lambda: f"__builtin_fma{suffix}({operand()}, {operand()}, {operand()})",
                lambda: f"__builtin_ldexp{suffix}({operand()}, I8V0)",
            ]
        return self.pick(*choices)

    def expression(self, of: Type, depth: int) -> str:
        roll = self.random.random()
        if depth <= 0:
            text = self.variable(of) if roll < 0.8 else self.constant(of)
        elif roll < 0.2:
            text = self.conversion(of, depth - 1)
        elif roll < 0.3:
            first, second = (self.expression(of, depth - 1) for _ in range(2))
            text = f"{self.condition(depth - 1)} ? {first} : {second}"
        elif roll < 0.4 and of.name in VECTOR_ELEMENTS:
            text = self.vector_operation(of, depth - 1)
        elif of.is_float:
            text = self.float_operation(of, depth - 1)
        else:
            text = self.integer_operation(of, depth - 1)
        return f"(({of.name})({text}))"

    def assignment(self) -> str:
        of = self.random.choice(TYPES)
        target = self.variable(of)
        value = self.expression(of, self.random.randint(1, 3))
        widened = f"bitsOf({target})" if of.is_float else target
        return f"{target} = {value}; Hash = mix(Hash, {widened});"

    def block(self, depth: int) -> str:
        count = self.random.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth) for _ in range(count)) + "\n}"

    def statement(self, depth: int) -> str:
        if depth == 0 or self.random.random() < 0.55:
            return self.assignment()
        small = f"((U32){self.variable(self.random.choice(INTEGERS))} % 4)"
        inner = depth - 1
        return self.pick(
            lambda: f"if {self.condition(1)} {self.block(inner)}",
            lambda: f"if {self.condition(1)} {self.block(inner)} "
            f"else {self.block(inner)}",
            lambda: f"for (U32 Left = {small}; Left; --Left) {{ {self.block(inner)} "
            f"if {self.condition(1)} break; {self.assignment()} }}",
            lambda: f"switch {small} {{ case 0: {self.block(inner)} break; "
            f"case 1: {self.block(inner)} default: {self.block(inner)} }}",
            lambda: f"{self.element(1)} = {self.expression(INTEGERS[5], 2)};",
            lambda: f"if ({self.condition(1)} && Hash % 8 == 0) return Hash;",
            lambda: f"Hash = Mixers[{small}](Hash, {self.variable(INTEGERS[7])});",
        )

    def function(self, index: int) -> str:
        lines = [f"INLINE U64 function{index}(U64 Hash) {{"]
        for of in TYPES:
            draw = "drawFloat" if of.is_float else "drawInteger"
            lines += [
                f"{of.name} {of.name}V{number} = ({of.name}){draw}(&Hash);"
                for number in range(VARIABLES_PER_TYPE)
            ]
        draws = ", ".join(f"Hash >> {shift}" for shift in range(ARRAY_SIZE))
        lines.append(f"U32 Local[{ARRAY_SIZE}] = {{{draws}}};")
        lines += [self.statement(2) for _ in range(10)]
        return "\n".join(lines + ["return Hash;", "}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--functions", type=int, default=4)
    arguments = parser.parse_args()

    generator = Generator(arguments.seed)
    print('#include "Differential.h"')
    for index in range(arguments.functions):
        print(generator.function(index))
    print("int main(void) {\nint Failures = 0;")
    for index in range(arguments.functions):
        print(
            f"""{{
U64 Varying[NumInputs], Uniform[NumInputs];
#pragma omp target teams distribute parallel for map(from : Varying)
for (int I = 0; I < NumInputs; ++I)
  Varying[I] = function{index}(I);
// All lanes of a team agree, which moves the work to the scalar unit.
#pragma omp target teams ompx_bare num_teams(NumInputs) thread_limit(1) \\
    map(from : Uniform)
Uniform[teamNumber()] = function{index}(teamNumber());
Failures += compare({index}, function{index}, Varying, Uniform);
}}"""
        )
    print('printf("%d differences\\n", Failures);\nreturn Failures != 0;\n}')


if __name__ == "__main__":
    main()
