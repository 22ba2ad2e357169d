"""Shares as percentages, and their uncertainty."""

import math


def percent(part: float, whole: float) -> float | None:
    return round(100 * part / whole, 2) if whole else None


def interval(right: int, rows: int) -> tuple[float, float]:
    """Wilson's 95% interval, in per cent."""
    z_squared = 1.96**2
    centre = (right + z_squared / 2) / (rows + z_squared)
    margin = 1.96 * math.sqrt(right * (rows - right) / rows + z_squared / 4) / (rows + z_squared)
    return 100 * max(centre - margin, 0), 100 * min(centre + margin, 1)


def show_percent(value: float | None) -> str:
    return "–" if value is None else f"{value:.1f}%"
