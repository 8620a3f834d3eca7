"""95% confidence intervals. They take pictures as independent, which one signer's are not quite."""

import math

Interval = tuple[float, float]
_Z = 1.96


def proportion(successes: float, count: int) -> Interval:
    """Wilson's score interval."""
    centre = (successes + _Z**2 / 2) / (count + _Z**2)
    reach = _Z / (count + _Z**2) * math.sqrt(successes * (count - successes) / count + _Z**2 / 4)
    return max(0, centre - reach), min(1, centre + reach)


def paired_difference(lost: float, gained: float, count: int) -> Interval:
    """Agresti and Min's interval for (lost - gained) / count. It has width even when nothing changed."""
    total = count + 2
    centre = (lost - gained) / total
    reach = _Z * math.sqrt(lost + gained + 1 - (lost - gained) ** 2 / total) / total
    return max(-1, centre - reach), min(1, centre + reach)
