"""Settings for the whole process. Together they take a fifth off an audit of 100 MB."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType


@contextmanager
def tuned() -> Iterator[None]:
    gc.set_threshold(1_000_000)  # Rulings pile up and hold no cycles. Collecting only costs time.
    # Beautiful Soup is here for its decoder alone, and its CSS engine is slow to load.
    sys.modules.setdefault("soupsieve", ModuleType("soupsieve"))
    # Having freed so much at once, glibc stops handing back the memory of each block of a log.
    bytes(8 << 20)
    yield
    gc.freeze()  # Or else Python looks through every object again, as it exits.
