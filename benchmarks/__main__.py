"""Every benchmark, or those named: `python -m benchmarks DATA_FOLDER [NAME ...]`."""

import subprocess
import sys

from benchmarks.timing import data_folder

NAMES = (
    "interfaces",
    "reading",
    "algorithms",
    "own_models",
    "analyses",
    "peaks",
    "scanning",
    "scale",
    "page",
    "lab",
)

if __name__ == "__main__":
    folder = data_folder()
    for name in sys.argv[2:] or NAMES:
        print(f"\n## {name}", flush=True)
        # A process each, so that none inherits another's caches or peak memory.
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", folder], check=True)
