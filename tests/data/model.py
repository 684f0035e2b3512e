"""What a program of maps, copies, reads and writes must report, byte for byte.

Beside each copy it keeps the one memory that host and devices would share.
"""

from dataclasses import dataclass, field
from typing import Optional, Union

STALE, UNINITIALIZED = "stale-read", "uninitialized-read"

# In place of an element's bytes. The manual says of a char or a short that a copy
# may lose its being unwritten.
UNWRITTEN, PERHAPS_UNWRITTEN = "unwritten", "perhaps unwritten"
Value = Union[bytes, str]
# The reports that are right for a read; None stands for no report.
Verdicts = set[Optional[str]]
HOST = -1
# What unwritten bytes hold. It is legal data too.
FILL = b"\xfa"


@dataclass
class Mapping:
    section: range
    values: dict[int, Value]
    count: int = 1
    # The elements that a copy has reached.
    received: set[int] = field(default_factory=set)


class Array:
    def __init__(self, length: int, element_size: int) -> None:
        self.is_narrow = element_size < 4
        self.host: dict[int, Value] = dict.fromkeys(range(length), bytes(element_size))
        self.shared = dict(self.host)
        self.mappings: dict[int, Mapping] = {}

    def copy_on(self, side: int) -> dict[int, Value]:
        return self.host if side == HOST else self.mappings[side].values

    def carried(self, value: Value, side: int) -> Value:
        is_lost = value == UNWRITTEN and self.is_narrow and side != HOST
        return PERHAPS_UNWRITTEN if is_lost else value

    def transfer(self, source: int, destination: int, part: range) -> None:
        for index in part:
            value = self.carried(self.copy_on(source)[index], destination)
            self.copy_on(destination)[index] = value
        if destination != HOST:
            self.mappings[destination].received.update(part)

    def enter(self, device: int, part: range, copies: bool, always: bool) -> None:
        is_new = device not in self.mappings
        if is_new:
            self.mappings[device] = Mapping(part, dict.fromkeys(part, UNWRITTEN))
        else:
            self.mappings[device].count += 1
        if copies and (is_new or always):
            self.transfer(HOST, device, part)

    def exit(self, device: int, part: range, copies: bool, always: bool) -> None:
        self.mappings[device].count -= 1
        is_last = not self.mappings[device].count
        if copies and (is_last or always):
            self.transfer(device, HOST, part)
        if is_last:
            del self.mappings[device]

    def write(self, side: int, index: int, value: Value) -> None:
        self.copy_on(side)[index] = self.carried(value, side)
        self.shared[index] = value

    def verdicts(self, side: int, index: int) -> Verdicts:
        own, shared = self.copy_on(side)[index], self.shared[index]
        if own == PERHAPS_UNWRITTEN:
            return {None, STALE, UNINITIALIZED}
        if own == UNWRITTEN and isinstance(shared, bytes) and not shared.strip(FILL):
            # By chance it holds the right value.
            return {None, STALE, UNINITIALIZED}
        if own == UNWRITTEN:
            # What was copied back unwritten may be out of date as well.
            return {STALE, UNINITIALIZED}
        if isinstance(shared, str):
            # Another copy has been overwritten with what nobody wrote.
            return {None, STALE}
        return {None if own == shared else STALE}
