"""Prompts are Markdown templates in a `prompts` folder beside the code that sends them."""

from importlib import resources
from string import Template


def render(package: str, name: str, /, **values: object) -> str:
    """The template with each `$name` filled in. What is filled in stays text, whatever it holds."""
    template = resources.files(package).joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")
    return Template(template).substitute(values).strip()
