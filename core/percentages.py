"""Shares as percentages, and their uncertainty."""

import math
from decimal import ROUND_HALF_UP, Decimal


def percent(part: float, whole: float) -> float | None:
    """Return a percentage, or None if `whole` is 0. It is unrounded: only `show_percent` rounds."""
    return 100 * part / whole if whole else None


def interval(right: int, rows: int) -> tuple[float, float]:
    """Return Wilson's 95% interval, in per cent."""
    z_squared = 1.96**2
    centre = (right + z_squared / 2) / (rows + z_squared)
    margin = 1.96 * math.sqrt(right * (rows - right) / rows + z_squared / 4) / (rows + z_squared)
    return 100 * max(centre - margin, 0), 100 * min(centre + margin, 1)


def show_percent(value: float | None) -> str:
    # Formatting alone would round 6.25 down, to the even digit.
    return "–" if value is None else f"{Decimal(str(value)).quantize(Decimal('0.1'), ROUND_HALF_UP)}%"
