"""Where Bob's home is. It loads no settings, so that a command can find a running `bob serve` at once."""

import os
from pathlib import Path

import platformdirs


def home_path() -> Path:
    chosen = os.environ.get("BOB_HOME", "").strip()
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("bobcrew", appauthor=False)
