"""Runs LLVM's offload/test by its own RUN lines, plain and with checks."""

import copy
import functools
import itertools
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner

import expectations
import gpus

FOLDERS = ["api", "env", "mapping", "offloading", "ompt", "unified_shared_memory"]
ARCHITECTURES = "gfx90a"
MODES = ["plain", "sanitized", "data", "races"]
DEFAULT_MODES = "plain,sanitized"

OUR_TARGET = r"(?:generic|amdgcn-amd-amdhsa)(?![-\w])"
OTHER_TARGET = r"(?:aarch64|nvptx64|powerpc64|powerpc64le|s390x|x86_64)[-\w]*"


def substitutions(config, arch, sanitize):
    def tool(name):
        return shlex.quote(str(Path(config.project_bin_dir, name)))

    flags = f"-pthread -I{shlex.quote(config.offload_test_dir)} {sanitize}"
    offload = f"{flags} -fopenmp --offload-arch={arch}"
    # A simulated kernel that hangs must not stall the whole suite.
    run = "timeout 300 %t"

    commands = {
        "clang": f"{tool('clang')} {offload}",
        "fcheck": "FileCheck %s",
        "libomptarget-run": run,
        "libomptarget-run-fail": f"not --crash {run}",
    }
    languages = {"": "clang", "xx": "clang++"}
    levels = {"": "", "opt": "-O3"}
    for language, level in itertools.product(languages, levels):
        name = f"libomptarget-compile{level}{language}"
        build = f"{tool(languages[language])} {offload} {levels[level]} %s -o %t"
        commands[name] = build
        commands[f"{name}-and-run"] = f"{build} && {run}"
        commands[f"{name}-run-and-check"] = f"{build} && {run} | FileCheck %s"

    build = f"{tool('flang')} {offload} -J %t.modules %s -o %t"
    build = f"mkdir -p %t.modules && {build}"
    commands["libomptarget-compile-fortran"] = build
    commands["libomptarget-compile-fortran-run-and-check"] = (
        f"{build} && {run} | FileCheck %s"
    )

    return [(f"%{name}-{OUR_TARGET}", text) for name, text in commands.items()] + [
        (rf"%(?:libomptarget[-a-z]*|fcheck)-{OTHER_TARGET}", "true"),
        (
            "%libomptarget-compilexxx-generic-force-usm",
            f"{commands['libomptarget-compilexx']} -fopenmp-force-usm",
        ),
        ("%clang(?!\\S)", tool("clang")),
        ("%flang(?!\\S)", tool("flang")),
        ("-fopenmp-targets=amdgcn-amd-amdhsa", f"--offload-arch={arch}"),
        ("%flags", flags),
        ("%not", "not"),
    ]


@functools.cache
def simulator_environment(config, *options):
    """Some RUN lines start their program directly, so all run in this."""
    launcher = Path(config.project_bin_dir, "amdgpu-sim")
    listing = subprocess.check_output(
        [launcher, *options, "--", "env", "-0"], env=config.environment, text=True
    )
    return dict(entry.split("=", 1) for entry in listing.split("\0") if entry)


def kinds_of_report(log):
    kinds = set(re.findall(r"ERROR: AddressSanitizer: ([-\w]+)", log))
    if "ERROR: LeakSanitizer" in log:
        kinds.add(expectations.HOST_LEAK)
    if "WARNING" in log or (log and not kinds):
        kinds.add("warning")
    return kinds


class OffloadTest(lit.Test.Test):
    """Named ARCH/MODE/FOLDER/FILE, so that each has its own temporary files."""

    @property
    def mode(self):
        return self.path_in_suite[1]

    @property
    def is_sanitized(self):
        return self.mode != "plain"

    @property
    def name(self):
        return "/".join(self.path_in_suite[2:])

    @property
    def logs(self):
        return Path(self.getExecPath() + ".reports")

    def flags(self):
        if not self.is_sanitized:
            return ""
        side = "-Xarch_device " * (self.name in expectations.DEVICE_CHECKS_ONLY)
        if self.mode == "sanitized":
            return f"{side}-fsanitize=address"
        return f"{side}-fsanitize=address -fsanitize-address-gpu-checks={self.mode}"

    def options(self):
        """Reports go to files, where no `not` or FileCheck can overlook them, and
        leave the exit status alone, so that the RUN lines must pass as well."""
        if not self.is_sanitized:
            return {}
        common = f"exitcode=0:log_path='{self.logs}"
        # These expect libomptarget to abort, and a report would end them first.
        aborts = int(expectations.REPORTS.get(self.name) in expectations.FATAL_KINDS)
        zero_copy = int(self.name in expectations.ZERO_COPY)
        return {
            "ASAN_OPTIONS": f"{common}/host'",
            "LIBOMPTARGET_ASAN": (
                f"halt_on_error=0:abort_on_error={aborts}:zero_copy={zero_copy}:"
                f"{common}/device'"
            ),
        }

    def wanted_reports(self):
        if self.name in expectations.FAMILY_REPORTS.get(self.mode, {}):
            return expectations.FAMILY_REPORTS[self.mode][self.name]
        if self.is_sanitized and self.name in expectations.REPORTS:
            return {expectations.REPORTS[self.name]}
        return set()

    @property
    def edits(self):
        edits = expectations.SHORTENED.get(self.name, {})
        if self.is_sanitized and not self.wanted_reports():
            return edits | expectations.EDITED_WHEN_SANITIZED.get(self.name, {})
        return edits

    def getSourcePath(self):
        if self.edits:
            return self.getExecPath()
        return str(Path(self.config.offload_test_dir, self.name))

    def write_edited_copy(self):
        text = Path(self.config.offload_test_dir, self.name).read_text()
        for old, new in self.edits.items():
            assert old in text, f"{self.name} no longer says '{old}'"
            text = text.replace(old, new)
        Path(self.getSourcePath()).write_text(text)

    def needs(self, feature):
        text = Path(self.config.offload_test_dir, self.name).read_text()
        return re.search(rf"REQUIRES:.*\b{feature}\b", text)

    def isExpectedToFail(self):
        return self.name not in expectations.REPAIRED and super().isExpectedToFail()


class OffloadSuite(lit.formats.TestFormat):
    """lit's parameters `arch` and `mode` select what is run."""

    def __init__(self, gpu, simulator_options):
        self.gpu = gpu
        self.simulator_options = simulator_options

    def choose_machine(self, test, config, arch):
        """Returns the architecture that the test is built for, and its environment."""
        features = test.config.available_features
        if arch in gpus.XNACK_ARCHITECTURES:
            features.add("unified_shared_memory")
        if self.gpu:
            return arch, {**config.environment, "OMP_TARGET_OFFLOAD": "mandatory"}
        options = [*self.simulator_options]
        if test.needs("apu") and not options:
            features.add("apu")
            return "gfx942", simulator_environment(config, "--arch=gfx942", "--apu")
        if arch in gpus.XNACK_ARCHITECTURES and test.needs("unified_shared_memory"):
            options.append("--xnack")
        if test.name in expectations.LARGE_BAR:
            options.append("--large-bar")
        options += [f"--arch={arch}", "--devices=2"]
        return arch, simulator_environment(config, *options)

    def getTestsInDirectory(self, suite, path_in_suite, lit_config, config):
        if path_in_suite:
            return
        root = Path(config.offload_test_dir)
        sources = sorted(
            path.relative_to(root)
            for folder in FOLDERS
            for path in (root / folder).rglob("*")
            if path.suffix in (".c", ".cpp", ".f90", ".F90")
        )
        if not sources:
            lit_config.fatal(f"{root} holds no tests")

        modes = lit_config.params.get("mode", DEFAULT_MODES).split(",")
        if not set(modes) <= set(MODES):
            lit_config.fatal(f"mode must be among {','.join(MODES)}")
        archs = (self.gpu or lit_config.params.get("arch", ARCHITECTURES)).split(",")
        for arch, mode, source in itertools.product(archs, modes, sources):
            test = OffloadTest(suite, (arch, mode, *source.parts), copy.copy(config))
            test.config.available_features = set(config.available_features)
            target, environment = self.choose_machine(test, config, arch)
            test.config.environment = {
                **environment,
                **expectations.ENVIRONMENT.get(test.name, {}),
                **test.options(),
            }
            test.config.substitutions = substitutions(config, target, test.flags())
            yield test

    def execute(self, test, lit_config):
        shutil.rmtree(test.logs, ignore_errors=True)
        test.logs.mkdir(parents=True)
        if test.edits:
            test.write_edited_copy()
        result = lit.TestRunner.executeShTest(test, lit_config, False)
        if result.code == lit.Test.UNSUPPORTED:
            return result

        log = "".join(path.read_text(errors="replace") for path in test.logs.iterdir())
        found = kinds_of_report(log)
        wanted = test.wanted_reports()
        if found != wanted:
            return lit.Test.Result(
                lit.Test.FAIL,
                f"Expected the reports {sorted(wanted)}, but got {sorted(found)}.\n"
                f"{log}\n{result.output}",
            )
        if wanted and test.name in expectations.STOPPED_BY_REPORT:
            return lit.Test.Result(lit.Test.PASS, log)
        return result
