"""Runs LLVM's offload/test by its own RUN lines, plain and with checks."""

import copy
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
from linking import QUICK_LINK

FOLDERS = ["api", "env", "mapping", "offloading", "ompt"]
ARCHITECTURES = "gfx90a"
MODES = "plain,sanitized,data"

OUR_TARGET = r"(?:generic|amdgcn-amd-amdhsa)(?![-\w])"
OTHER_TARGET = r"(?:aarch64|nvptx64|powerpc64|powerpc64le|s390x|x86_64)[-\w]*"


def substitutions(config, arch, sanitize):
    def tool(name):
        return shlex.quote(str(Path(config.project_bin_dir, name)))

    flags = f"-pthread -I{shlex.quote(config.offload_test_dir)} {sanitize}"
    offload = f"{flags} -fopenmp --offload-arch={arch} {QUICK_LINK}"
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
        ("%clang(?!\\S)", tool("clang")),
        ("%flang(?!\\S)", tool("flang")),
        ("-fopenmp-targets=amdgcn-amd-amdhsa", f"--offload-arch={arch}"),
        ("%flags", flags),
        ("%not", "not"),
    ]


def simulator_environment(config, arch, *options):
    """Some RUN lines start their program directly, so all run in this."""
    launcher = Path(config.project_bin_dir, "amdgpu-sim")
    listing = subprocess.check_output(
        [launcher, "--arch", arch, "--devices", "2", *options, "--", "env", "-0"],
        env=config.environment,
        text=True,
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
    def is_sanitized(self):
        return self.path_in_suite[1] != "plain"

    @property
    def checks_data(self):
        return self.path_in_suite[1] == "data"

    @property
    def checks_races(self):
        return self.path_in_suite[1] == "races"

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
        checks = " -fsanitize-address-gpu-checks=data" * self.checks_data
        checks += " -fsanitize-address-gpu-checks=races" * self.checks_races
        return f"{side}-fsanitize=address{checks}"

    def options(self):
        """Reports go to files, where no `not` or FileCheck can overlook them, and
        leave the exit status alone, so that the RUN lines must pass as well."""
        if not self.is_sanitized:
            return {}
        common = f"exitcode=0:log_path='{self.logs}"
        # These expect libomptarget to abort, and a report would end them first.
        aborts = int(expectations.REPORTS.get(self.name) in expectations.FATAL_KINDS)
        return {
            "ASAN_OPTIONS": f"{common}/host'",
            "LIBOMPTARGET_ASAN": (
                f"halt_on_error=0:abort_on_error={aborts}:{common}/device'"
            ),
        }

    def wanted_reports(self):
        if self.checks_data and self.name in expectations.DATA_REPORTS:
            return expectations.DATA_REPORTS[self.name]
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

    def isExpectedToFail(self):
        return self.name not in expectations.REPAIRED and super().isExpectedToFail()


class OffloadSuite(lit.formats.TestFormat):
    """lit's parameters `arch` and `mode` select what is run."""

    def __init__(self, gpu, simulator_options):
        self.gpu = gpu
        self.simulator_options = simulator_options

    def machines(self, config, params):
        """Yields each architecture, and the environment to run its programs in."""
        if self.gpu:
            yield self.gpu, {**config.environment, "OMP_TARGET_OFFLOAD": "mandatory"}
            return
        for arch in params.get("arch", ARCHITECTURES).split(","):
            yield arch, simulator_environment(config, arch, *self.simulator_options)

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

        modes = lit_config.params.get("mode", MODES).split(",")
        if not set(modes) <= set(MODES.split(",")):
            lit_config.fatal(f"mode must be among {MODES}")
        for arch, environment in self.machines(config, lit_config.params):
            for mode, source in itertools.product(modes, sources):
                name = (arch, mode, *source.parts)
                test = OffloadTest(suite, name, copy.copy(config))
                test.config.environment = {
                    **environment,
                    **expectations.ENVIRONMENT.get(test.name, {}),
                    **test.options(),
                }
                if test.name in expectations.LARGE_BAR and not self.gpu:
                    test.config.environment |= simulator_environment(
                        config, arch, *self.simulator_options, "--large-bar"
                    )
                test.config.substitutions = substitutions(config, arch, test.flags())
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
