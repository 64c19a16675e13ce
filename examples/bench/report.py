#!/usr/bin/env python3
"""Turns the output of `bench --json` into Markdown tables of ecsgen against the fastest peer, and an SVG chart."""

import argparse
import json
import math
import statistics
import sys
from collections import defaultdict
from html import escape

PEERS = {"bevy", "hecs", "flecs", "gecs"}
# How their cases' names start. The large factories show only how costs grow.
WHOLE_GAMES = tuple(
    "particles rpg shooter transforms tiny all_pairs grid boids bullets flocking nbody lookup factory/50k wolves "
    "dogfight traffic predator_prey".split()
)


def rows(lines):
    """For each case and each ecsgen variant: its label, our time, the fastest peer with its time, and the ratio."""
    cases = defaultdict(dict)
    for result in map(json.loads, lines):
        cases[result["case"]][result["engine"]] = result["micros"]
    for case, times in cases.items():
        peers = [(micros, engine) for engine, micros in times.items() if engine.split(":")[0] in PEERS]
        for engine, ours in times.items():
            name, _, variant = engine.partition(":")
            if name == "ecsgen" and peers:
                theirs, peer = min(peers)
                yield f"{case} ({variant})" if variant else case, ours, peer, theirs, theirs / ours


def micros(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def table(results):
    lines = ["| Case | ecsgen, µs | Fastest peer | Its µs | Ratio |", "|---|--:|---|--:|--:|"]
    for label, ours, peer, theirs, ratio in results:
        lines.append(f"| {label} | {micros(ours)} | {peer} | {micros(theirs)} | {ratio:.2f}x |")
    return "\n".join(lines)


def chart(results):
    """Bars from 1x on a logarithmic axis: right where ecsgen is faster, left where it is slower."""
    line, top, origin, per_doubling = 20, 56, 470, 52
    height = top + line * len(results) + 12
    x = lambda ratio: origin + per_doubling * math.log2(ratio)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 {height}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-size="15">Time of the fastest peer divided by that of ecsgen</text>',
    ]
    for tick in (0.25, 0.5, 1, 2, 4, 8, 16, 32, 64):
        colour = "#444" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x(tick):.0f} {top - 4}V{height - 10}" stroke="{colour}"/>')
        parts.append(f'<text x="{x(tick):.0f}" y="{top - 10}" text-anchor="middle">{tick:g}x</text>')
    for position, (label, *_, ratio) in enumerate(results):
        y, (left, right) = top + line * position, sorted([origin, x(ratio)])
        colour = "#2a6fb0" if ratio >= 1 else "#c8552b"
        parts.append(f'<text x="12" y="{y + 12}">{escape(label)}</text>')
        parts.append(f'<rect x="{left:.1f}" y="{y + 2}" width="{right - left:.1f}" height="13" fill="{colour}"/>')
        parts.append(f'<text x="{right + 5:.0f}" y="{y + 13}">{ratio:.2f}x</text>')
    return "\n".join(parts + ["</svg>\n"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chart", metavar="FILE", help="also write the chart here")
    arguments = parser.parse_args()
    results = list(rows(sys.stdin))
    games = [result for result in results if result[0].startswith(WHOLE_GAMES)]
    others = [result for result in results if result not in games]
    print(table(games))
    if ratios := [ratio for label, *_, ratio in games if not label.endswith(")")]:
        print(f"| Geometric mean, without variants | | | | {statistics.geometric_mean(ratios):.2f}x |")
    print("\n" + table(others))
    if arguments.chart:
        with open(arguments.chart, "w", encoding="utf-8") as file:
            file.write(chart(games + others))


if __name__ == "__main__":
    main()
