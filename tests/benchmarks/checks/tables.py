"""Writes results as Markdown tables."""

from functools import partial
from typing import Callable, Iterable, Sequence

from codeobject import CodeObject
from device import Measurement, Results, Sizes, Variants, mean, ratio

TITLES = {
    "instructions": "Instructions",
    "memory_ops": "Vector memory operations",
    "vgprs": "VGPRs",
    "code_size": "Code size",
    "own_code": "Without hooks",
    "file_size": "Code object",
    "build_time": "Build time",
}


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def checked_variants(kernels: dict[str, Variants]) -> list[str]:
    return [name for name in next(iter(kernels.values())) if name != "plain"]


def cells(checked: list[str], cost: Callable[[str, str], float]) -> list[str]:
    """For each metric, the cost of each variant, with ours in bold."""
    forms = {v: "**{:.2f}×**" if v == "ours" else "{:.2f}×" for v in checked}
    return [
        " / ".join(form.format(cost(metric, v)) for v, form in forms.items())
        for metric in TITLES
    ]


def costs(kernels: dict[str, Variants]) -> str:
    checked = checked_variants(kernels)
    rows = [
        [kernel, f"{variants['plain'].instructions:,}"]
        + cells(checked, partial(ratio, variants))
        for kernel, variants in kernels.items()
    ]
    return table([" / ".join(checked), "Plain instructions", *TITLES.values()], rows)


def means_table(results: Results) -> str:
    checked = checked_variants(next(iter(results.values())))
    rows = [
        [arch, *cells(checked, partial(mean, kernels))]
        for arch, kernels in results.items()
    ]
    return table([" / ".join(checked), *TITLES.values()], rows)


def stack_of(code: CodeObject) -> str:
    """Private bytes for each lane; `+` marks a dynamic stack."""
    return f"{code.scratch_bytes}{'+' * code.has_dynamic_stack}"


RESOURCES: dict[str, Callable[[Measurement], object]] = {
    "VGPRs": lambda m: m.code.vgprs,
    "Occupancy": lambda m: m.code.occupancy,
    "Scratch bytes": lambda m: stack_of(m.code),
    "Mode": lambda m: "SPMD" if m.code.is_spmd else "generic",
    "Device MiB": lambda m: round(m.device_bytes / (1 << 20)),
}


def resources(kernels: dict[str, Variants]) -> str:
    def cell(values: list[object]) -> str:
        return " / ".join(map(str, values if len(set(values)) > 1 else values[:1]))

    rows = [
        [kernel, *(cell([*map(of, variants.values())]) for of in RESOURCES.values())]
        for kernel, variants in kernels.items()
    ]
    return table([" / ".join(next(iter(kernels.values()))), *RESOURCES], rows)


def device_tables(results: Results) -> str:
    return "\n".join(
        f"### {arch}\n\n{costs(kernels)}\n{resources(kernels)}"
        for arch, kernels in results.items()
    )


def patterns_table(results: Results) -> str:
    def cell(kernel: str, of: Callable[[Variants], str]) -> str:
        return " / ".join(of(kernels[kernel]) for kernels in results.values())

    def multiple(metric: str) -> Callable[[Variants], str]:
        return lambda variants: f"{ratio(variants, metric):.2f}×"

    def change(name: str) -> Callable[[Variants], str]:
        of = RESOURCES[name]
        return lambda variants: f"{of(variants['plain'])} → {of(variants['ours'])}"

    columns = {TITLES[name]: multiple(name) for name in ("instructions", "memory_ops")}
    columns |= {name: change(name) for name in ("VGPRs", "Occupancy")}
    rows = [
        [f"`{kernel}`", *(cell(kernel, of) for of in columns.values())]
        for kernel in next(iter(results.values()))
    ]
    return table([" / ".join(results), *columns], rows)


def size_table(sizes: Sizes) -> str:
    rows = [
        [arch, f"{s['plain']:,}", f"{s['ours']:,}", f"{s['ours'] / s['plain']:.2f}×"]
        for arch, s in sizes.items()
    ]
    return table(["All kernels in one program", "Plain bytes", "Ours", "Ratio"], rows)
