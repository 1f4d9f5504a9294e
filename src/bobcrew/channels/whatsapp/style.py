"""WhatsApp's markup. It has no escape character, so a mark that is only text is wrapped in invisible ones."""

import re

from bobcrew.channels.messaging.formatting import Style

MAX_TEXT = 4096
MAX_TEXT_WITH_BUTTONS = 1024
_JOINER = "\u2060"
_ADDRESS_OR_MARK = re.compile(r"(https?://[^\s`]+)|[*_~`]")


def _text(words: str) -> str:
    """Addresses, and marks that could neither open nor close, are left alone: the joiners would be copied too."""

    def disarmed(found: re.Match[str]) -> str:
        around = words[max(0, found.start() - 1) : found.start()] + words[found.end() : found.end() + 1]
        inert = len(around) == 2 and (around.isspace() or (around.isascii() and around.isalnum()))
        return found[0] if found[1] or (inert and found[0] != "`") else f"{_JOINER}{found[0]}{_JOINER}"

    return _ADDRESS_OR_MARK.sub(disarmed, words)


def _block(code: str, language: str = "") -> str:
    unfenced = re.sub(r"\A(?=`)|(?<=`)(?=``)|(?<=`)\Z", _JOINER, code)
    return f"```{unfenced}```" if unfenced.strip() else ""


def _link(label: str, address: str) -> str:
    return _text(address) if label in ("", _text(address)) else f"{label} ({_text(address)})"


def length(text: str) -> int:
    """In UTF-16 units. Meta says only "characters", and this is the larger count."""
    return len(text.encode("utf-16-le", "replace")) // 2


STYLE = Style(
    limit=MAX_TEXT,
    limit_with_buttons=MAX_TEXT_WITH_BUTTONS,
    length=length,
    text=_text,
    bold=lambda markup: f"*{markup}*",
    italic=lambda markup: f"_{markup}_",
    struck=lambda markup: f"~{markup}~",
    code=lambda code: _block(code) if "`" in code else f"`{code}`",
    block=_block,
    link=_link,
    quote=lambda markup: "\n".join(f"> {line}" if line else line for line in markup.split("\n")),
)
