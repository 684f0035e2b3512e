"""The text of a random kernel so far, and the names and objects in its scope."""

import random
from contextlib import contextmanager
from typing import Iterator, Optional, Sequence

from model import MAPPED, VIEWS, Kernel, Object, Parameter, Route

SCALARS = ["unsigned char", "short", "int", "int", "unsigned long"]


class Writer:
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
        if route in VIEWS:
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
        route = self.rng.choices(MAPPED, [7, 2, 0, 0, 0, 1, 1])[0]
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
