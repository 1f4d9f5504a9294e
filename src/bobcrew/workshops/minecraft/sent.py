"""A schematic or a blueprint that came with a message. Pure."""

import re
from collections.abc import Sequence

from bobcrew.runtime.received.kinds import Kind, Received
from bobcrew.workshops.minecraft.design import reading
from bobcrew.workshops.protocol import Plan, Use, to_use

_THE_FILE = re.compile(
    r"\b(?:(?:this|that|the|my|our) )?(?:(?:attached|new|other) )?(?:schematic|blueprint|attachment)s?\b|"
    r"\b(?:this|that|the|my|our) (?:(?:attached|new|other) )?(?:file|one|build|structure)\b(?! format)|\battached\b",
    re.IGNORECASE,
)
_THE_THING = re.compile(
    r"(?:\b(build|make|place)(?: me| us)?|^\W*(?:here.?s|here is|this is)|^) ?(?:an?|this|that|the|my) "
    r"(?:minecraft )?(\w+)",
    re.IGNORECASE,
)


def latest(files: Sequence[Received]) -> Received | None:
    return next((file for file in reversed(files) if file.kind is Kind.SCHEMATIC), None)


def without_it(text: str, files: Sequence[Received]) -> str:
    """`text` less the words that only point at the files, which would be listed as not understood."""
    if text == to_use(files):
        return ""
    for file in files:
        text = re.sub(re.escape(file.name), "it", text, flags=re.IGNORECASE)
    called = re.findall(r"[^\W_]+", " ".join(file.name for file in files).casefold())

    def plain(found: re.Match[str]) -> str:
        is_it = found[2] == "it" or reading.mentions_a_kind(found[2]) or found[2].casefold() in called
        return f"{found[1] or ''} it" if is_it else found[0]

    return _THE_THING.sub(plain, _THE_FILE.sub("it", text))


def use_of(plan: Plan, file: Received) -> Use:
    if file.kind is not Kind.SCHEMATIC:
        return Use(text="a Minecraft build can come only from words, a schematic or a blueprint", used=False)
    if plan.body.get("path") == file.name:
        return Use(text="its blocks are the build")
    if "source" not in plan.body:
        return Use(text="this plan builds nothing new", used=False)
    return Use(text="a brief holds one build, so send it again to have it built next", used=False)
