"""Read what the built lesson publishes, and reach its numbers by other routes."""

import re

import numpy as np
from PIL import Image
from support import ROOT

from lessonkit.api import load_image

DATA = ROOT / "content/data"


def frames(lesson, id, **controls):
    found = lesson.data(id)["frames"]
    return [frame for frame in found if controls.items() <= frame["controls"].items()]


def at(lesson, id, **controls):
    (frame,) = frames(lesson, id, **controls)
    return frame["values"]


def column(lesson, id, name, **controls):
    return np.array([frame["values"][name] for frame in frames(lesson, id, **controls)])


def shown(lesson, id, panel, **controls):
    (frame,) = frames(lesson, id, **controls)
    return lesson.pixels(frame["images"][panel])


def drawn_points(lesson, asset):
    """Each series of dots in a chart, in pixels, with y upwards."""
    series = re.findall('points="([^"]*)"', lesson.page(asset))
    return [np.array([p.split(",") for p in each.split()], float) * (1, -1) for each in series]


def principal(rows):
    """Variances and axes, by the eigenvectors of the covariance."""
    variances, vectors = np.linalg.eigh(np.cov(rows.T, bias=True))
    return variances[::-1], vectors.T[::-1]


def tilt(points):
    """The first axis in degrees, by the closed form for two columns."""
    (xx, xy), (_, yy) = np.cov(points.T)
    return np.degrees(np.arctan2(2 * xy, xx - yy) / 2) % 180


def projected(matrix, k):
    vectors = np.linalg.eigh(matrix.T @ matrix).eigenvectors[:, ::-1][:, :k]
    return matrix @ vectors @ vectors.T


def distance(estimate, truth):
    return np.linalg.norm(estimate - truth) / np.linalg.norm(truth)


def pixels_of(name):
    with Image.open(DATA / name) as image:
        return np.asarray(image, float)


def photograph():
    return load_image(DATA / "camera.png")


def penguins():
    cells = np.loadtxt(DATA / "penguins.csv", str, delimiter=",", skiprows=1)
    whole = cells[cells[:, 2] != "NA"]
    return whole[:, 2:6].astype(float), whole[:, 0]
