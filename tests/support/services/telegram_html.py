"""Reads a message as Telegram does, and refuses what it refuses."""

import html
import re

from support.services import Heard

TAGS = {"b", "strong", "i", "em", "u", "ins", "s", "strike", "del", "a", "code", "pre", "blockquote", "tg-spoiler"}
_TOKEN = re.compile(r'<(/?)([a-z-]+)((?: [a-z]+="[^"<>]*")*)>|(&(?:lt|gt|amp|quot|#\d+);|[^<>&]+)')
_MENTION = re.compile(r"(?<!\w)@[A-Za-z0-9_]{2,32}")


def read(text, parse_mode):
    """`ValueError` has Telegram's words."""
    heard = _parsed(text) if parse_mode == "HTML" else Heard(text=text, pings=_pings(text))
    if not heard.text.strip():
        raise ValueError("message text is empty")
    if len(heard.text.encode("utf-16-le")) > 2 * 4096:
        raise ValueError("message is too long")
    return heard


def _pings(text):
    return bool(_MENTION.search(re.sub(r"https?://\w+\.\w\S*", "", text)))


def _parsed(text):
    heard, opened, outside_code, at = Heard(), [], "", 0
    while at < len(text):
        if not (token := _TOKEN.match(text, at)):
            raise ValueError(f"can't parse entities: Unexpected character at byte offset {at}")
        at, (closes, tag, attributes, words) = token.end(), token.groups()
        within = {name for name, _ in opened}
        if words:
            heard.text += html.unescape(words)
            outside_code += " " if within & {"code", "pre"} else html.unescape(words)
        elif not closes:
            if tag not in TAGS or tag in within:
                raise ValueError(f'can\'t parse entities: Unsupported start tag "{tag}"')
            heard.pings |= "tg://user" in attributes
            opened.append((tag, len(heard.text)))
        elif not opened or opened[-1][0] != tag:
            raise ValueError("can't parse entities: Unmatched end tag")
        else:
            {"b": heard.bold, "pre": heard.blocks}.get(tag, []).append(heard.text[opened.pop()[1] :])
    if opened:
        raise ValueError("can't parse entities: Can't find end tag")
    heard.pings |= _pings(outside_code)
    return heard
