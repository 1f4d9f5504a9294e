"""Which model Bob uses. It spends only on one that the user has chosen."""

import os

from bobcrew.runtime import settings
from bobcrew.runtime.errors import BadInput, BobError, NeedsAnswer
from bobcrew.runtime.home import Home

SUGGESTED = {
    "ANTHROPIC_API_KEY": "anthropic:claude-sonnet-5-5",
    "OPENAI_API_KEY": "openai:gpt-6.2-sol",
    "GEMINI_API_KEY": "google:gemini-3.8-flash",
    "GOOGLE_API_KEY": "google:gemini-3.8-flash",
    "OPENROUTER_API_KEY": "openrouter:anthropic/claude-sonnet-5.5",
}
HOW_TO_CHOOSE = "Choose one with `bob model NAME`, or set BOB_MODEL."


def found() -> list[str]:
    """A model for each provider whose key is in the environment."""
    return list(dict.fromkeys(name for variable, name in SUGGESTED.items() if os.environ.get(variable)))


def missing(chosen: settings.Settings, need: str) -> BobError:
    """The error for `need`, which takes a model, when there is none."""
    if chosen.model is None and (offers := found()):
        message = f"{need} needs a model, and you have not chosen one. Keys were found for: {', '.join(offers)}."
        return NeedsAnswer(f"{message} {HOW_TO_CHOOSE}", options=[*offers, settings.NO_MODEL])
    return BadInput(f"{need} needs a model, and none is set. {HOW_TO_CHOOSE}")


def lacks(approved: Home) -> str:
    """What this machine lacks in order to call the model that a job was approved with. Empty if nothing."""
    if url := approved.settings.base_url:
        # A key goes only to the server that it was given for, and `localhost` is another server on each machine.
        return "" if settings.load(approved.path).base_url == url else f"Its base_url is not {url}."
    from bobcrew.runtime.models.providers import connect

    try:
        connect(approved.settings)
    except BadInput:
        return f"It has no key for the model {approved.settings.model}."
    return ""


def choose(home: Home, name: str) -> None:
    """Remember `name` as the model, if it is one that Bob could call."""
    name = name.strip()
    if name.lower() != settings.NO_MODEL:
        from bobcrew.runtime.models.providers import connect

        connect(home.settings.model_copy(update={"model": name}))
    settings.remember(home.path, "model", name)
