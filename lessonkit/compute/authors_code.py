"""The package that holds an author's figures, so that one of them may be called `random`.

The folder comes from the environment, which the processes of an author's own pool inherit.
"""

import os

__path__ = os.environ.get("LESSONKIT_FIGURES", "").splitlines()
