"""Runs a lit test on several architectures and optimization levels."""

import itertools
import re
import zlib
from pathlib import Path

import lit.formats
import lit.TestRunner

ARCHITECTURES = ["gfx90a", "gfx1100", "gfx942"]
LEVELS = ["-O0", "-O1", "-O2", "-O3"]
COMPILERS = {".cpp": "%clangxx", ".F90": "mkdir -p %t.modules && %flang -J %t.modules"}


def header(source, key, default):
    found = re.search(rf"^(?://|!) {key}: (.*)$", source, re.MULTILINE)
    return found.group(1).split() if found else default


class Cell(lit.Test.Test):
    """A file's test for one architecture and level, named as `FILE.gfx90a-O2`."""

    def __init__(self, whole, arch, level):
        *folders, name = whole.path_in_suite
        super().__init__(whole.suite, (*folders, f"{name}.{arch}{level}"), whole.config)
        self.source = whole.getSourcePath()
        compiler = COMPILERS.get(Path(name).suffix, "%clang")
        self.settings = [("%compiler", compiler), ("%arch", arch), ("%level", level)]

    def getSourcePath(self):
        return self.source


class MatrixTest(lit.formats.ShTest):
    """A file that says %build, %offload or %arch is one test for each of its cells.

    `// ARCHS:` and `// LEVELS:` narrow the matrix, and so do lit's parameters
    `arch` and `level`. Unless `matrix=full`, each level runs on only one
    architecture, which varies with the test's name. With `matrix=once`, only the
    first architecture runs, at one level. A `gpu` is the only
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
        if params.get("matrix") == "once":
            return list(zip(archs, ["-O2"] if "-O2" in levels else levels[:1]))
        start = zlib.crc32(test.path_in_suite[-1].encode())
        rotation = itertools.islice(itertools.cycle(archs), start % 6, None)
        return list(zip(rotation, levels))

    def getTestsForPath(self, suite, path, lit_config, config):
        for test in super().getTestsForPath(suite, path, lit_config, config):
            source = Path(test.getSourcePath()).read_text(errors="replace")
            if not re.search(r"%(build|arch|offload)", source):
                yield test
                continue
            for arch, level in self.cells(test, source, lit_config.params):
                yield Cell(test, arch, level)

    def execute(self, test, lit_config):
        settings = test.settings if isinstance(test, Cell) else []
        return lit.TestRunner.executeShTest(test, lit_config, False, settings)
