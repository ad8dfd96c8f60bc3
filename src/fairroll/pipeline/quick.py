"""Import this first in a process of the build, which is short and mostly imports.

Almost all that it makes lives on, so Python's frequent search for garbage is a tenth of its time.
"""

import atexit
import gc

gc.set_threshold(100_000, 20, 20)
atexit.register(gc.freeze)  # It would search once more on the way out.
