"""Writes a random program that uses the host and two devices, and models it."""

import random
import struct
from dataclasses import dataclass
from typing import Optional

from model import FILL, HOST, UNWRITTEN, Array, Verdicts

FORMATS = {"unsigned char": "B", "unsigned short": "H", "unsigned": "I", "double": "d"}
DEVICES = [0, 0, 1]


@dataclass
class Read:
    verdicts: Verdicts
    # What it must print, if that is known.
    value: Optional[float]


class Program:
    def __init__(self, seed: int, steps: int) -> None:
        self.random = random.Random(seed)
        self.lines = ["#include <stdio.h>", "#include <stdlib.h>", "int main(void) {"]
        self.reads: dict[int, Read] = {}
        self.emit("double r;")
        for number, self.type in enumerate(self.random.sample(list(FORMATS), 2)):
            self.name = f"a{number}"
            self.exercise(steps // 2)
        self.emit("}")

    def emit(self, line: str) -> None:
        self.lines.append(line)

    def exercise(self, steps: int) -> None:
        self.format = FORMATS[self.type]
        size = struct.calcsize(self.format)
        # The long ones span pages, and only a window around a boundary is used.
        self.length = self.random.choice([13, 24, 12288 // size])
        start = self.random.choice([0, 4096 // size - 12])
        start = min(start, self.length - 13)
        self.window = range(start, min(self.length, start + 24))
        self.array = Array(self.length, size)
        memory = f"aligned_alloc(4096, {-(-self.length * size // 4096) * 4096})"
        self.emit(f"{self.type} *{self.name} = {memory};")
        self.emit(f"for (int i = 0; i < {self.length}; ++i) {self.name}[i] = 0;")
        steps_by_weight = [self.enter, self.exit] + [self.update, self.on_host] * 3
        for _ in range(steps):
            self.random.choice(steps_by_weight + [self.region] * 4)()
        for device in list(self.array.mappings):
            self.directive("exit data", device, "map(delete: ", self.part(device))
        self.emit(f"free({self.name});")

    def part(self, side: int) -> range:
        """Some elements that the side has, or could be given."""
        mapping = self.array.mappings.get(side)
        whole = mapping.section if mapping else range(self.length)
        if side != HOST and self.random.random() < 0.5:
            return whole
        near = [index for index in self.window if index in whole]
        first, last = sorted(self.random.choices(near, k=2))
        return range(first, last + 1)

    def directive(self, kind: str, device: int, clause: str, part: range) -> None:
        item = f"{self.name}[{part.start}:{len(part)}]"
        self.emit(f"#pragma omp target {kind} device({device}) {clause}{item})")

    def clause(self, *types: str) -> tuple[str, str, bool]:
        kind = self.random.choice(types)
        always = kind not in ("alloc", "release") and self.random.random() < 0.15
        return f"map({'always, ' * always}{kind}: ", kind, always

    def enter(self) -> None:
        device = self.random.choice(DEVICES)
        part = self.part(device)
        text, kind, always = self.clause("to", "to", "alloc")
        self.directive("enter data", device, text, part)
        self.array.enter(device, part, kind == "to", always)

    def exit(self) -> None:
        if self.array.mappings:
            device = self.random.choice(list(self.array.mappings))
            part = self.part(device)
            text, kind, always = self.clause("from", "release")
            self.directive("exit data", device, text, part)
            self.array.exit(device, part, kind == "from", always)

    def update(self) -> None:
        if not self.array.mappings:
            return self.enter()
        device = self.random.choice(list(self.array.mappings))
        part = self.part(device)
        ends = self.random.choice([(HOST, device), (device, HOST)])
        self.directive("update", device, "to(" if ends[0] == HOST else "from(", part)
        self.array.transfer(ends[0], ends[1], part)

    def may_copy(self, side: int, index: int) -> bool:
        """Whether to copy the element is sure to make no report."""
        mapping = self.array.mappings.get(side)
        # What has arrived unwritten may be out of date as well.
        is_new = (
            mapping is not None
            and index not in mapping.received
            and mapping.values[index] == UNWRITTEN
        )
        return is_new or self.array.verdicts(side, index) == {None}

    def accesses(self, side: int, part: range) -> bool:
        """Emits a few statements. Returns whether the last one sets r."""
        near = [index for index in self.window if index in part]
        for _ in range(self.random.randrange(3)):
            first, last = sorted(self.random.choices(near, k=2))
            if self.random.random() < 0.25 and self.may_copy(side, first):
                self.emit(f"{self.name}[{last}] = {self.name}[{first}];")
                # It must not be forwarded to a read, which would then name this line.
                self.emit('__asm__ volatile("" ::: "memory");')
                if first != last:
                    self.array.write(side, last, self.array.copy_on(side)[first])
                continue
            size = struct.calcsize(self.format)
            fill = struct.unpack(self.format, FILL * size)[0]
            value = self.random.choice([0, 1, 2, fill])
            loop = f"for (int i = {first}; i <= {last}; ++i)"
            self.emit(f"{loop} {self.name}[i] = {value!r};")
            for index in range(first, last + 1):
                self.array.write(side, index, struct.pack(self.format, value))
        if self.random.random() < 0.2:
            return False
        index = self.random.choice(near)
        self.emit(f"r = {self.name}[{index}] + 1.0;")
        own = self.array.copy_on(side)[index]
        known = struct.unpack(self.format, own)[0] if isinstance(own, bytes) else None
        value = None if known is None else known + 1.0
        self.reads[len(self.lines)] = Read(self.array.verdicts(side, index), value)
        return True

    def show(self, line: int) -> None:
        self.emit(f'printf("{line} %a\\n", r);')

    def on_host(self) -> None:
        if self.accesses(HOST, range(self.length)):
            self.show(len(self.lines))

    def region(self) -> None:
        device = self.random.choice(DEVICES)
        part = self.part(device)
        text, kind, always = self.clause("to", "tofrom", "tofrom", "from", "alloc")
        self.directive("map(from: r)", device, text, part)
        self.array.enter(device, part, kind.startswith("to"), always)
        self.emit("{")
        has_read = self.accesses(device, part)
        self.emit("}")
        self.array.exit(device, part, kind.endswith("from"), always)
        if has_read:
            self.show(len(self.lines) - 1)
