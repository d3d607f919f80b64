"""Axes whose numbers read as people write them."""

import math
from typing import Any

import altair as alt

SHORT_COUNT = "replace(replace(format(datum.value, '~s'), 'G', 'B'), 'k', 'K')"
_POWER = "datum.value ? replace(format(datum.value, '.1~e'), '+', '') : '0'"


def log_ticks(low: float, high: float, most: int) -> list[float]:
    """Powers of ten between two positive numbers, with finer steps where there is room."""
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    ticks: list[float] = []
    for firsts in ((1,), (1, 3), (1, 2, 5), range(1, 10)):
        finer = [tick for power in powers for first in firsts if low <= (tick := first * 10.0**power) <= high]
        ticks = finer if len(finer) <= most or not ticks else ticks
    return ticks[:: math.ceil(len(ticks) / most) or 1] if len(ticks) > 1 else [low, high]


def count_axis(title: str | None, ticks: list[float] | None = None, is_huge: bool = False) -> alt.Axis:
    placed: dict[str, Any] = {"tickCount": 4} if ticks is None else {"values": ticks}
    return alt.Axis(
        title=title, labelExpr=_POWER if is_huge else SHORT_COUNT, labelFlush=False, labelSeparation=4, **placed
    )
