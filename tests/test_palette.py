"""The concepts' colours can be read, and the two axes can be told apart without hue."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from lessonkit.palette import CONCEPTS, THEME


def contrast(*colours):
    """As WCAG 2 defines it."""
    rgb = np.array([to_rgb(colour) for colour in colours])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    luminances = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return luminances.max() / luminances.min()


@pytest.mark.parametrize("theme", [0, 1], ids=["light", "dark"])
def test_concepts_stand_out_from_the_paper_and_the_axes_from_each_other(theme):
    colour = {name: pair[theme] for name, pair in THEME.items()}
    assert min(contrast(colour[name], colour["paper"]) for name in CONCEPTS) >= 4.5
    assert contrast(colour["first"], colour["second"]) >= 1.8
