"""Slack's markup, both ways."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from bobcrew.channels.messaging.formatting import Style

MESSAGE_CHARACTERS = 4000
SECTION_CHARACTERS = 3000
JOINER = "\u2060"
SOFT_HYPHEN = "\u00ad"
"""Slack has no escape for its marks, but heeds one only at the edge of a word. This is no edge, and a joiner is."""
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_ESCAPES = str.maketrans(_ENTITIES)
_CHARACTERS = {entity: character for character, entity in _ENTITIES.items()}
_ADDRESS = re.compile(r"(https?://[^\s<>|`]*[^\s<>|`.,;:!?'\")\]*_~])")
_MARK = re.compile(r"`|(?<![^\W_])[*_~](?! )|(?<! )[*_~](?![^\W_])")
_PING = re.compile(r"@(?=here|channel|everyone)", re.IGNORECASE)
_TAG = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<@(\w+)(?:\|[^<>]*)?>")


def _text(text: str) -> str:
    parts = _ADDRESS.split(text)
    return "".join(f"<{_address(part)}>" if place % 2 else _words(part) for place, part in enumerate(parts))


def _words(words: str) -> str:
    inert = _PING.sub(f"@{JOINER}", _MARK.sub(rf"{SOFT_HYPHEN}\g<0>{SOFT_HYPHEN}", words))
    return re.sub("(?m)^>", f"{JOINER}>", inert).translate(_ESCAPES)


def _address(address: str) -> str:
    return re.sub(r"[\s<>|`]", lambda found: quote(found[0]), address).translate(_ESCAPES)


def _code(code: str) -> str:
    return _text(code) if "`" in code else f"`{code.translate(_ESCAPES)}`"


def _block(code: str, _language: str) -> str:
    """Slack would show the language as a line of the code."""
    unfenced = re.sub("`{3,}", lambda run: JOINER.join(run[0]), code)
    return f"```\n{unfenced.translate(_ESCAPES)}\n```"


def _link(label: str, address: str) -> str:
    """An address in the label is a link already, and links do not nest."""
    return f"<{_address(address)}|{re.sub('[<>]', '', label)}>"


STYLE = Style(
    limit=MESSAGE_CHARACTERS,
    limit_with_buttons=SECTION_CHARACTERS,
    length=lambda markup: len(markup.encode("utf-16-le", "surrogatepass")) // 2,
    text=_text,
    bold="*{}*".format,
    italic="_{}_".format,
    struck="~{}~".format,
    code=_code,
    block=_block,
    link=_link,
    quote=lambda markup: "\n".join(f"> {line}" for line in markup.split("\n")),
)


def mentioned(markup: str) -> list[str]:
    return list(dict.fromkeys(_MENTION.findall(markup)))


def plain(markup: str, bot: str, names: Mapping[str, str]) -> str:
    """What the person typed, without their mention of the `bot`."""

    def untagged(tag: re.Match[str]) -> str:
        target, label = tag[1], tag[2] or ""
        match target[:1]:
            case "@":
                return f"@{names.get(target[1:]) or label or target[1:]}"
            case "#":
                return f"#{label or target[1:]}"
            case "!":
                return label or f"@{target[1:]}"
        # Slack makes a link of whatever looks like a host, such as main.py.
        typed = label in (target, re.sub("^[a-z]+:(//)?", "", target))
        return label if typed else f"{label} ({target})" if label else target

    unaddressed = re.sub(rf"<@{re.escape(bot)}(?:\|[^<>]*)?>[,:]? ?", "", markup)
    return re.sub("&(?:amp|lt|gt);", lambda entity: _CHARACTERS[entity[0]], _TAG.sub(untagged, unaddressed)).strip()
