#!/usr/bin/env python3
"""Measures what the sanitizer costs, on the simulator. Fails if over a limit."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import chart
import device
import limits
import races
import tables
from data import DataBenchmark
from host import HostBenchmark
from toolchain import HERE, Toolchain
from unified import MACHINES, UnifiedBenchmark

ROOT = HERE.parents[2]
PAGE = ROOT / "docs" / "performance.md"


def update_page(sections: dict[str, str]) -> None:
    """Replaces what stands between `<!-- NAME -->` and `<!-- end -->`."""
    page = PAGE.read_text()
    for name, text in sections.items():
        pattern = rf"(<!-- {name} -->\n).*?(<!-- end -->)"
        page, count = re.subn(pattern, f"\\1\n{text}\n\\2", page, flags=re.DOTALL)
        if count != 1:
            sys.exit(f"{PAGE} must have one place for '{name}'")
    PAGE.write_text(page)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    parts = ["device", "host", "data", "races", "unified"]
    add("--only", choices=parts, help="measure one part")
    add("--arch", action="append", choices=device.ARCHITECTURES)
    add("--kernel", action="append", choices=device.SOURCES)
    add("--quick", action="store_true", help="leave out stock, host ASan and host time")
    add("--update", action="store_true", help="rewrite the ceilings, page and chart")
    add("--keep", type=Path, metavar="DIR", help="leave programs and code objects here")
    add("--tools", type=Path, default=ROOT / "build" / "bin", help="clang's folder")
    options = parser.parse_args()
    is_narrowed = options.arch or options.kernel
    if options.update and (is_narrowed or options.quick):
        parser.error("--update needs every measurement")
    if is_narrowed:
        options.only = options.only or "device"
    return options


def benchmark(options: argparse.Namespace, tools: Toolchain) -> list[str]:
    """Returns the limits that were exceeded."""
    sections = {}
    missed: list[str] = []
    archs = options.arch or device.ARCHITECTURES
    chosen = options.kernel or list(device.SOURCES)
    kernels = [kernel for kernel in chosen if kernel in device.KERNELS]
    patterns = [kernel for kernel in chosen if kernel in device.PATTERNS]
    fortran = [kernel for kernel in chosen if kernel in device.FORTRAN_KERNELS]
    if not (tools.tools / "flang").exists():
        fortran = []
    if options.only in (None, "device"):
        measure = device.measure_quickly if options.quick else device.measure
        named = {"means": kernels, "patterns": patterns, "fortran": fortran}
        groups = {name: measure(tools, archs, k) for name, k in named.items() if k}
        if options.update:
            limits.write_ceilings(list(groups.values()))
            PAGE.with_suffix(".svg").write_text(chart.draw(groups["means"]))
        for name, results in groups.items():
            print(tables.device_tables(results))
            sections[name] = tables.means_table(results)
            missed += limits.violations(results)
        if patterns:
            sections["patterns"] += "\n" + tables.patterns_table(groups["patterns"])
    if options.only in (None, "device") and not options.kernel:
        every = {a: groups["means"][a] | groups["patterns"][a] for a in archs}
        sections["all"] = tables.means_table(every)
        for arch in archs:
            missed += limits.missed_means(arch, every[arch])
        sizes = device.measure_together(tools, archs)
        sections["size"] = tables.size_table(sizes)
        missed += limits.oversized(sizes)
    if options.only in (None, "host"):
        host = HostBenchmark(tools)
        print(host.call_table())
        sections |= host.tables(timed=not options.quick)
        missed += host.missed
    if options.only in (None, "data"):
        data = DataBenchmark(tools)
        sections["data"] = data.kernel_table(archs, kernels)
        if not options.kernel:
            sections["data-host"] = data.host_table()
        missed += data.missed
    if options.only in (None, "unified"):
        unified = UnifiedBenchmark(tools)
        machines = [arch for arch in MACHINES if arch in (options.arch or MACHINES)]
        if not machines:
            sys.exit(f"only {' and '.join(MACHINES)} are measured on unified memory")
        sections["unified"] = unified.kernel_table(machines, kernels)
        if not options.kernel and not options.quick:
            sections["unified-host"] = unified.host_table()
        missed += unified.missed
    if options.only in (None, "races"):
        sections["races"] = races.kernel_table(tools, archs, kernels, missed)

    print("\n".join(sections.values()))
    if options.update:
        update_page(sections)
    return missed


def main() -> int:
    options = parse_options()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        tools = Toolchain(options.tools.resolve(), folder.resolve())
        missed = benchmark(options, tools)
    for miss in missed:
        print(f"error: {miss}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
