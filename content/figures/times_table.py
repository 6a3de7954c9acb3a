"""A small matrix taken apart into multiplication tables, with every entry in view."""

import numpy as np

from lessonkit.api import Array, Control, Figure, Formula, Frame, linalg, matrix

# Chosen so that each layer is a whole column times a whole row of length 3.
A = np.array([[22.0, 20, 14], [8, 46, 40], [34, 50, 23], [36, 72, 90]])
ROW_LENGTH = 3


def times_table(column: Array, row: Array) -> str:
    def cells(numbers: Array) -> str:
        return " & ".join(f"{entry:z.0f}" for entry in numbers)

    body = r" \\ ".join(rf"\mathbf{{{entry:z.0f}}} & {cells(entry * row)}" for entry in column)
    head = " & ".join(rf"\mathbf{{{entry:z.0f}}}" for entry in row)
    return rf"\begin{{array}}{{r|rrr}} \times & {head} \\ \hline {body} \end{{array}}"


def split(kept: Array) -> str:
    whole, first, rest = (matrix(part, ".0f") for part in (A, kept, A - kept))
    return rf"{whole} = \kept{{{first}}} + \dropped{{{rest}}}"


def figure() -> Figure:
    factors = linalg.svd(A)
    s, rows = factors.s, ROW_LENGTH * linalg.orient(factors.vt)
    columns = rows @ A.T / ROW_LENGTH**2

    def frame(k: int) -> Frame:
        kept = linalg.truncate(factors, k)
        left_over = float(np.sum((A - kept) ** 2))
        dropped = " + ".join(f"{sigma:.0f}²" for sigma in s[k:])
        length = np.linalg.norm(columns[k - 1])
        return Frame(
            panels={
                "sum": Formula(split(kept), "Matrix = layers so far + what is missing"),
                "layer": Formula(times_table(columns[k - 1], rows[k - 1]), f"Layer {k}"),
            },
            readouts={
                "σ = ‖column‖ × ‖row‖": f"{length:.0f} × {ROW_LENGTH} = {s[k - 1]:.0f}",
                "Squares of what is missing": f"{left_over:,.0f}" + f" = {dropped}" * bool(dropped),
            },
            alt=f"After layer {k}, the squares of the missing entries add up to {left_over:.0f}.",
            values={"column": columns[k - 1], "row": rows[k - 1], "missing": left_over},
        )

    return Figure(Control([1, 2, 3], "Layer"), frame, values={"A": A, "s": s})
