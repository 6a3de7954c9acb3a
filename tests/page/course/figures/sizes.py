import numpy as np

from lessonkit.api import Figure, Frame, Picture


def figure():
    def frame(n):
        values = np.random.default_rng(n).normal(size=(8, 4 * n))
        title = "Noise" + ", and more noise" * (n - 1)
        return Frame({"noise": Picture(values, title, signed=10**n / 5)}, alt=f"{4 * n} columns.")

    return Figure(range(1, 5), frame)
