"""Make a figure's random numbers the same in every build, whether or not its author seeded them."""

import gc
import random
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.random import BitGenerator, default_rng


@wraps(default_rng)
def seeded_rng(seed: Any = None) -> np.random.Generator:
    return default_rng(random.getrandbits(64) if seed is None else seed)


def seed_everything() -> None:
    random.seed(0)
    np.random.seed(0)
    np.random.default_rng = seeded_rng


def remember_generators() -> Callable[[], None]:
    """The result puts every generator back as it is now, so frames may come in any order."""
    generators = [item for item in gc.get_objects() if issubclass(type(item), BitGenerator)]
    states = [generator.state for generator in generators]
    python_state, numpy_state = random.getstate(), np.random.get_state()

    def restore() -> None:
        random.setstate(python_state)
        np.random.set_state(numpy_state)
        for generator, state in zip(generators, states, strict=True):
            generator.state = state

    return restore
