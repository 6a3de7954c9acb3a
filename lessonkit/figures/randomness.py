"""Make a figure's random numbers the same in every build, whether or not its author seeded them."""

import gc
import random
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import BitGenerator, RandomState, bit_generator


def seed_everything() -> None:
    random.seed(0)
    np.random.seed(0)
    # Each numpy generator that is given no seed takes one from here.
    vars(bit_generator)["randbits"] = random.getrandbits


def remember_generators() -> Callable[[], None]:
    """The result puts every generator back as it is now, so frames may come in any order."""
    # The modules' own generators are named, since `gc` does not list the objects that it froze.
    steps: list[Callable[[], Any]] = [
        partial(random.setstate, random.getstate()),
        partial(np.random.set_state, np.random.get_state(legacy=False)),
    ]
    for item in gc.get_objects():
        if type(item) is random.Random:
            steps.append(partial(item.setstate, item.getstate()))
        elif type(item) is RandomState:
            steps.append(partial(item.set_state, item.get_state(legacy=False)))
        elif issubclass(type(item), BitGenerator):
            steps.append(partial(setattr, item, "state", item.state))

    def restore() -> None:
        for step in steps:
            step()

    return restore
