"""The ratios as a bar chart, on a logarithmic axis."""

import math

LEFT, PER_DOUBLING, ROW, TOP = 170, 75, 36, 56
SERIES = [("one JVM", "#1f6feb"), ("two JVMs", "#bf8700")]


def place(ratio: float) -> float:
    return LEFT + PER_DOUBLING * math.log2(ratio)


def bars(ratios: dict[str, tuple[float, float]]) -> str:
    bottom = TOP + ROW * len(ratios)
    parts = ['<rect width="100%" height="100%" fill="white"/>',
             '<text x="10" y="22" font-weight="bold">Times faster than parallel HDF5</text>']
    for number, (name, colour) in enumerate(SERIES):
        parts.append(f'<text x="{470 + 90 * number}" y="22" fill="{colour}">&#9632; {name}</text>')
    for tick in (1, 2, 4, 8, 16, 32, 64):
        parts.append(f'<path d="M{place(tick)} {TOP - 6}V{bottom}" stroke="{"black" if tick == 1 else "#ddd"}"/>')
        parts.append(f'<text x="{place(tick)}" y="{TOP - 12}" text-anchor="middle">{tick}x</text>')
    for row, (workload, pair) in enumerate(ratios.items()):
        parts.append(f'<text x="10" y="{TOP + ROW * row + 18}">{workload}</text>')
        for number, ratio in enumerate(pair):
            start, end = sorted((place(1), place(ratio)))
            y = TOP + ROW * row + 14 * number
            parts.append(f'<rect x="{start:.0f}" y="{y}" width="{end - start:.0f}" height="12" fill="{SERIES[number][1]}"/>')
            parts.append(f'<text x="{end + 4:.0f}" y="{y + 10}" font-size="11">{ratio:.1f}</text>')
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="680" height="{bottom + 10}" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])
