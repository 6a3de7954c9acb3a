"""Frames are PNG files that another reader decodes to the very same levels."""

import io
import itertools

import numpy as np
import pytest
from PIL import Image

from lessonkit.figures.draw.picture import LEVELS, Picture, encode


def decoded(levels, signed=False):
    return Image.open(io.BytesIO(encode(levels, signed)))


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (200, 300), (1, 1, 3), (40, 30, 3)])
@pytest.mark.parametrize("top", [4, 256])
def test_levels_come_back_exactly(shape, top):
    levels = np.random.default_rng(0).integers(top, size=shape, dtype=np.uint8)
    assert np.array_equal(decoded(levels), levels)
    assert np.array_equal(decoded(np.asfortranarray(levels)), levels)


def test_every_tie_between_three_neighbours_is_broken_as_png_does():
    corner, upper, left = np.array(list(itertools.product([*range(9), 127, 254, 255], repeat=3))).T
    levels = np.array([np.c_[corner, upper].ravel(), np.c_[left, left].ravel()], np.uint8)
    assert np.array_equal(decoded(levels), levels)


def test_zero_is_clear_in_a_signed_picture_and_its_ends_differ():
    levels = Picture(np.array([[-2, 0, 2]]), signed=2).levels()
    assert levels.tolist() == [[0, LEVELS, 2 * LEVELS]]
    ((low, zero, high),) = np.asarray(decoded(levels, True).convert("RGBA")).tolist()
    assert (low[3], zero[3], high[3]) == (255, 0, 255) and low != high
