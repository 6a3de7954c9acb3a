"""What a cached result depends on besides the author's own files."""

import hashlib
import sys
from functools import cache
from importlib.util import find_spec

from lessonkit.files import stamp, stamps_in
from lessonkit.project import PACKAGE

DRAWING_LIBRARIES = ("numpy", "matplotlib", "PIL")
PARSING_LIBRARIES = ("markdown", "math_core", "pygments", "yaml", "charset_normalizer", "pybtex")


@cache
def code_version() -> str:
    """Covers Python, the libraries as installed, and lessonkit's own code, importing none."""
    digest = hashlib.sha256(sys.version.encode())
    for library in filter(None, map(find_spec, DRAWING_LIBRARIES + PARSING_LIBRARIES)):
        digest.update(ascii((library.origin, stamp(library.origin or ""))).encode())
    digest.update(stamps_in(PACKAGE, ".py").encode())
    return digest.hexdigest()
