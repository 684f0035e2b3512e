"""Runs a lit test on several architectures and optimization levels."""

import itertools
import re
import zlib
from pathlib import Path

import lit.formats
import lit.TestRunner

ARCHITECTURES = ["gfx90a", "gfx1100", "gfx942"]
LEVELS = ["-O0", "-O1", "-O2", "-O3"]


def header(source, key, default):
    found = re.search(rf"^// {key}: (.*)$", source, re.MULTILINE)
    return found.group(1).split() if found else default


class MatrixTest(lit.formats.ShTest):
    """A test that says %build, %offload or %arch runs once for each of its cells.

    `// ARCHS:` and `// LEVELS:` narrow the matrix, and so do lit's parameters
    `arch` and `level`. Unless `matrix=full`, each level runs on only one
    architecture, which varies with the test's name. A `gpu` is the only
    architecture, whatever the test says.
    """

    def __init__(self, gpu):
        super().__init__()
        self.gpu = gpu

    def cells(self, test, source, params):
        def axis(key, param, default):
            values = header(source, key, default)
            return [v for v in values if v in params.get(param, v).split(",")]

        archs = [self.gpu] if self.gpu else axis("ARCHS", "arch", ARCHITECTURES)
        levels = axis("LEVELS", "level", LEVELS)
        if params.get("matrix") == "full":
            return list(itertools.product(archs, levels))
        start = zlib.crc32(test.path_in_suite[-1].encode())
        rotation = itertools.islice(itertools.cycle(archs), start % 6, None)
        return list(zip(rotation, levels))

    def execute(self, test, lit_config):
        path = Path(test.getSourcePath())
        source = path.read_text(errors="replace")
        if not re.search(r"%(build|arch|offload)", source):
            return super().execute(test, lit_config)

        compiler = "%clangxx" if path.suffix == ".cpp" else "%clang"
        result = lit.Test.Result(lit.Test.UNSUPPORTED, "no cell was selected")
        for arch, level in self.cells(test, source, lit_config.params):
            cell = [("%compiler", compiler), ("%arch", arch), ("%level", level)]
            result = lit.TestRunner.executeShTest(test, lit_config, False, cell)
            if result.code != lit.Test.PASS:
                result.output = f"With {arch} {level}:\n{result.output}"
                break
        return result
