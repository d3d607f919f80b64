"""The Pareto frontier."""

import math
from collections.abc import Sequence


def on_frontier(points: Sequence[tuple[float, float]]) -> list[bool]:
    """Whether no other point is as high in both numbers and higher in one."""
    highest, best = -math.inf, set()
    for point in sorted(set(points), reverse=True):
        if point[1] > highest:
            highest = point[1]
            best.add(point)
    return [point in best for point in points]
