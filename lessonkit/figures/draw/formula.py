"""A formula as a panel, and an array as the TeX of a matrix."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Formula:
    """TeX, set as the prose's displayed formulas are, with the site's macros."""

    tex: str
    title: str = ""


def matrix(array: ArrayLike, format: str = ".3g") -> str:
    """The TeX of a matrix in brackets. A flat array is a column."""
    values = np.asarray(array)
    if values.ndim not in (1, 2):
        raise ValueError(f"a matrix is a column, or rows × columns, and this is {values.shape}")
    rows = values.reshape(len(values), -1).tolist()
    body = r" \\ ".join(" & ".join(as_tex(value, format) for value in row) for row in rows)
    return rf"\left[\begin{{array}}{{{'r' * len(rows[0])}}}{body}\end{{array}}\right]"


def as_tex(value: float, form: str) -> str:
    text = format(value, form).replace("%", r"\%").replace(",", "{,}")
    text = re.sub(r"^-(?=[0.]+(?:$|e|\\))", "", text)  # a rounded zero has no sign
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)
