"""Python's own settings, for a process whose job is to answer clicks."""

import gc
import sys


def favour_clicks() -> None:
    # A click lets go of the GIL hundreds of times, and may each time wait this long for a fit to return it.
    sys.setswitchinterval(0.0005)
    # With a class's pages in memory a full collection takes seconds. Panel runs one when a visitor leaves.
    gc.set_threshold(20_000, 10, 100)
