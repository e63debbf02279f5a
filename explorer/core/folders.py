"""Where downloads are kept. This is in the core because the shape methods read their table from there."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The user's own cache, which can be deleted at any time."""
    return user_cache_path("tf-explorer", appauthor=False)


def data_folder() -> Path:
    """Where downloads are kept. `TF_EXPLORER_DATA` moves it."""
    return Path(os.environ.get("TF_EXPLORER_DATA") or cache_folder() / "data").expanduser().absolute()


def data_folders() -> list[Path]:
    """A shared data folder may be read-only, so what it lacks goes to the user's own."""
    return list(dict.fromkeys([data_folder(), cache_folder() / "data"]))
