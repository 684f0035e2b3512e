"""Makes the device image in a program claim the given version of the ABI."""

import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

program = Path(sys.argv[1])
data = bytearray(program.read_bytes())
start = data.index(b"\x7fELF\x02\x01\x01\x40")
with tempfile.NamedTemporaryFile() as image:
    image.write(data[start:])
    image.flush()
    symbols = subprocess.check_output(["llvm-nm", "-D", image.name], text=True)
# Read-only data is at the same offset in the file as in memory.
offset = int(re.search(r"(\w+) R __omptarget_asan_image", symbols).group(1), 16)
struct.pack_into("<I", data, start + offset, int(sys.argv[2]))
program.write_bytes(data)
