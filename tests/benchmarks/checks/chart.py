"""Draws executed instructions over the plain build as an SVG bar chart."""

import math

from device import Results, mean, ratio

SERIES = {"ours": ("omptarget-asan", "#0b6bcb"), "stock": ("Stock ASan", "#b4bcc6")}
LABELS, PANEL, GAP, TOP, ROW, BAR = 130, 330, 50, 92, 32, 12


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style and " " + style}>{words}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} fill="{colour}"/>'


def draw(results: Results) -> str:
    panels = {
        arch: {
            name: [ratio(variants, "instructions", v) for v in SERIES]
            for name, variants in kernels.items()
        }
        | {"geometric mean": [mean(kernels, "instructions", v) for v in SERIES]}
        for arch, kernels in results.items()
    }
    names = list(next(iter(panels.values())))
    most = math.ceil(max(max(row) for rows in panels.values() for row in rows.values()))
    scale = PANEL / most
    width, bottom = LABELS + len(panels) * (PANEL + GAP), TOP + len(names) * ROW
    bold = 'font-weight="bold"'

    title = "Instructions executed, as a multiple of the plain build's"
    parts = [
        box(0, 0, width, bottom + 28, "#ffffff"),
        text(12, 24, title, f'font-size="16" {bold}'),
        text(12, 44, "Counted on a simulator, at -O2. Shorter is better."),
    ]
    for number, (label, colour) in enumerate(SERIES.values()):
        parts.append(box(width - 140, 14 + 20 * number, BAR, BAR, colour))
        parts.append(text(width - 122, 24 + 20 * number, label))
    for row, name in enumerate(names):
        style = 'text-anchor="end"' + f" {bold}" * (name == names[-1])
        parts.append(text(LABELS - 8, TOP + row * ROW + BAR + 7, name, style))

    for number, (arch, rows) in enumerate(panels.items()):
        left = LABELS + number * (PANEL + GAP)
        parts.append(text(left, TOP - 10, arch, bold))
        for tick in [1, *range(0, most + 1, math.ceil(most / 8))[1:]]:
            x = left + tick * scale
            parts.append(box(x, TOP, 1, bottom - TOP, "#e6e9ed"))
            parts.append(text(x, bottom + 16, f"{tick}×", 'text-anchor="middle"'))
        for row, costs in enumerate(rows.values()):
            for place, (cost, (_, colour)) in enumerate(zip(costs, SERIES.values())):
                y = TOP + row * ROW + 3 + place * (BAR + 1)
                parts.append(box(left, y, cost * scale, BAR, colour))
                x = left + cost * scale + 4
                parts.append(text(x, y + 10, f"{cost:.2f}", 'font-size="11"'))

    size = f'width="{width}" height="{bottom + 28}"'
    font = 'font-family="sans-serif" font-size="12" fill="#1f2328"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join([head, f"<title>{title}</title>", *parts, "</svg>\n"])
