"""A progress bar, on a terminal only."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(figures: int) -> Iterator[Callable[[float], object]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    layout = "computing figures {percentage:3.0f}%|{bar}| {elapsed}"
    columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80  # some terminals say 0
    with tqdm(
        total=figures,
        bar_format=layout,
        ncols=columns - 1,
        nrows=2,
        leave=False,
        delay=0.5,
        miniters=0,
    ) as bar:
        yield lambda done: bar.update(done - bar.n)
