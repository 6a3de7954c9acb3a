"""A lecturer's usual figure: two charts, two controls and 120 states, not written for speed."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

CONTROLS = {"degree": list(range(1, 21)), "ridge": [0, 1e-6, 1e-4, 1e-2, 1, 100]}
x, t = np.linspace(-1, 1, 25), np.linspace(-1, 1, 200)
y = np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.2, 25)


def draw(degree: int, ridge: float) -> Figure:
    u, s, vt = np.linalg.svd(np.vander(x, degree + 1), full_matrices=False)
    weights = vt.T @ (s / (s * s + ridge) * (u.T @ y))
    figure, (fit, kept) = plt.subplots(1, 2, figsize=(8, 3.2))
    fit.plot(x, y, "o", label="data")
    fit.plot(t, np.polyval(weights, t), label="fit")
    fit.set(ylim=(-2, 2), xlabel="$x$", title=f"Degree {degree}")
    fit.legend(loc="upper left")
    kept.bar(range(len(s)), s * s / (s * s + ridge))
    kept.set(
        xlim=(-1, 21), ylim=(0, 1.05), xlabel="$i$", ylabel=r"$\sigma_i^2/(\sigma_i^2+\lambda)$"
    )
    return figure
