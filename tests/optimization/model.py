"""What a generated kernel consists of: parameters, objects and lines of C."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Sequence

# Size and alignment.
ELEMENTS = {
    "unsigned char": (1, 1),
    "short": (2, 2),
    "int": (4, 4),
    "unsigned": (4, 4),
    "unsigned long": (8, 8),
    "struct Record": (16, 4),
}


class Route(Enum):
    """How a kernel comes by an object."""

    SECTION = auto()  # map(B[Low : Size])
    ATTACHED = auto()  # map(V, V.Data[Low : Size])
    REPOINTED = auto()  # V.Data, which a kernel has changed behind the host's back
    GLOBAL_VIEW = auto()  # V.Data, where V is declare target
    FIRSTPRIVATE = auto()  # V.Data, of each thread's copy of V
    DEVICE_POINTER = auto()  # is_device_ptr(D)
    TABLE = auto()  # from a mapped array of device pointers
    GLOBAL = auto()
    TEAM = auto()
    STACK = auto()
    HEAP = auto()


VIEWS = (Route.ATTACHED, Route.REPOINTED, Route.GLOBAL_VIEW, Route.FIRSTPRIVATE)
MAPPED = (Route.SECTION, *VIEWS, Route.DEVICE_POINTER, Route.TABLE)


@dataclass
class Object:
    id: int
    route: Route
    element: str
    # Of a variable; the bounds of a mapped object are chosen for each trial.
    extents: tuple[int, ...] = ()
    # Whether what is read from it decides indices or branches.
    steers: bool = False
    # Whether every access shows the compiler which object it is meant for.
    is_evident: bool = True

    @property
    def size(self) -> int:
        return ELEMENTS[self.element][0]

    @property
    def alignment(self) -> int:
        return ELEMENTS[self.element][1]

    @property
    def name(self) -> str:
        return f"{self.route.name.title().replace('_', '')}{self.id}"

    @property
    def pointer(self) -> str:
        """An expression for its first element's address, in device code."""
        if self.route not in MAPPED:
            return self.name
        base = f"Table[{self.id}]" if self.route == Route.TABLE else self.name
        if self.route in VIEWS:
            base += ".Data"
        return f"(({self.element} *){base})"

    @property
    def definition(self) -> str:
        extents = "".join(f"[{extent}]" for extent in self.extents)
        return f"VARIABLE({self.id}, {self.element}, {self.name}, {extents});"


@dataclass
class Parameter:
    type: str
    # A trial takes one of these.
    values: Sequence[int]


@dataclass
class Kernel:
    number: int
    parameters: list[Parameter] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    # Where those are in the program, once it is in one.
    line_numbers: range = range(0)
