import math


def round_step(rough: float) -> float:
    """The nearest of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(rough))
    return power * min((1, 2, 5, 10), key=lambda factor: abs(math.log(factor * power / rough)))


def round_marks(low: float, high: float, about: int) -> list[float]:
    """Evenly spaced round numbers, `about` steps of them, that reach from `low` or below to `high` or above."""
    if high - low < 1e-9:
        low, high = low - 0.5, high + 0.5
    step = round_step((high - low) / about)
    return [round(n * step, 12) for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
