"""Numbers as a readout shows them."""


def number(value: float, places: int = 2) -> str:
    """With a true minus sign, and never "−0.00"."""
    return f"{value:z,.{places}f}".replace("-", "−")


def percent(share: float) -> str:
    """One decimal, or more where that would round a part to none or to all."""
    margin = min(abs(share), abs(1 - share))
    if margin < 1e-12:
        return f"{share:z.0%}"
    for places in (1, 2, 3):
        if margin >= 0.005 / 10**places:
            return f"{number(100 * share, places)}%"
    return "< 0.001%" if share < 0.5 else "> 99.999%"
