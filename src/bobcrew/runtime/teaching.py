"""Educational mode. The text for each kind of step is in `lessons.toml`. Every command imports this, so it is light."""

import logging
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bobcrew.runtime.home import Home

PREFIX = "Why:"

log = logging.getLogger(__name__)
_explained: set[str] = set()


def explain(home: "Home", step: str) -> None:
    """Say on standard error what a step does and why, the first time that this command takes it.

    A job uses `Context.explain`, whose words reach whoever follows it.
    """
    tell(home, lesson(step))


def tell(home: "Home", text: str) -> None:
    if home.settings.educational and text not in _explained:
        _explained.add(text)
        log.info("%s %s", PREFIX, text)


def start_over() -> None:
    """A new command has explained nothing yet."""
    _explained.clear()


def lesson(step: str) -> str:
    """`step` is a table and a key of `lessons.toml`, such as `sprint.gates`."""
    group, _, name = step.partition(".")
    return " ".join(lessons()[group][name].split())


@cache
def lessons() -> dict[str, dict[str, str]]:
    import tomllib
    from importlib import resources

    return tomllib.loads(resources.files("bobcrew.runtime").joinpath("lessons.toml").read_text(encoding="utf-8"))


def switch(home: "Home", *, on: bool) -> bool:
    """Save the choice. Returns whether it holds, which it does not against BOB_EDUCATIONAL."""
    from bobcrew.runtime import settings

    settings.remember(home.path, "educational", on)
    return settings.load(home.path).educational == on
