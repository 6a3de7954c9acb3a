"""Another sort of figure: a picture with contours, a colour bar and a scatter, in 48 states."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

CONTROLS = {"width": [0.3, 0.4, 0.5, 0.7, 1, 1.4, 2, 3], "count": [5, 10, 20, 50, 100, 200]}
samples = np.random.default_rng(0).normal(size=(200, 2))
grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 60)] * 2), axis=-1)


def draw(width: float, count: int) -> Figure:
    squares = ((grid[:, :, None] - samples[:count]) ** 2).sum(axis=-1)
    density = np.exp(-squares / width**2).mean(axis=-1) / (np.pi * width**2)
    figure, axes = plt.subplots()
    figure.colorbar(axes.imshow(density, origin="lower", extent=(-3, 3, -3, 3)), label="density")
    axes.contour(grid[..., 0], grid[..., 1], density, 4, colors="white", linewidths=0.7)
    axes.scatter(samples[:count, 0], samples[:count, 1], 8, "red")
    axes.set(xlim=(-3, 3), ylim=(-3, 3), title=f"{count} samples, width {width}")
    return figure
