"""Where downloads are kept. It is in the core because the shape methods read their table from there."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def data_folder() -> Path:
    """The download cache, with a folder for each entry of the catalogue. It may be read-only."""
    return Path(os.environ.get("TF_EXPLORER_DATA") or user_cache_path("tf-explorer") / "data").expanduser()
