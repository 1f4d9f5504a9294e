"""Language models. `choice`, `question` and `tools` do without pydantic-ai, which is slow to load."""

import sys

# pydantic-ai imports httpx, which loads rich, click and pygments for a command line of its own, unless it cannot.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
