"""The colours, dashes and shapes of figures for print."""

from typing import Any

INK, MUTED, LINE = "#1a1a1a", "#555555", "#ebebeb"
# Okabe and Ito's colours, which most colour-blind readers can tell apart, without their yellow.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ([1, 0], [5, 2], [1.5, 1.5], [6, 2, 1.5, 2], [9, 3], [3, 5])
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross")


def colours(count: int) -> dict[str, Any]:
    return {"range": COLOURS} if count <= len(COLOURS) else {"scheme": "tableau20"}
