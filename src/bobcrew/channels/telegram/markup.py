"""Telegram's HTML."""

import html
import re

from bobcrew.channels.messaging.formatting import Style

MESSAGE_UNITS = 4096

_ADDRESS_OR_AT = re.compile(r"\bhttps?://(?:[a-z0-9-]+\.)+[a-z]{2,}/[\w./~%=?&#@+-]*|(?<![A-Za-z0-9])@", re.ASCII)


def unpinged(text: str) -> str:
    """Telegram finds @names by itself, in any text but code and addresses. A word joiner hides them."""
    return _ADDRESS_OR_AT.sub(lambda found: "@\u2060" if found[0] == "@" else found[0], text)


def _length(text: str) -> int:
    """In UTF-16 units, with room for `unpinged`, which a piece's plain form has yet to go through."""
    return len(text.encode("utf-16-le")) // 2 + text.count("@") - text.count("@\u2060")


def _escaped(text: str) -> str:
    return html.escape(text, quote=False)


def _block(code: str, language: str) -> str:
    inner = f'<code class="language-{language}">{_escaped(code)}</code>' if language else _escaped(code)
    return f"<pre>{inner}</pre>"


def _link(label: str, address: str) -> str:
    return '<a href="{}">{}</a>'.format(_escaped(address).replace('"', "&quot;"), label)


STYLE = Style(
    limit=MESSAGE_UNITS,
    text=lambda text: _escaped(unpinged(text)),
    bold="<b>{}</b>".format,
    italic="<i>{}</i>".format,
    struck="<s>{}</s>".format,
    code=lambda code: f"<code>{_escaped(code)}</code>",
    block=_block,
    link=_link,
    quote="<blockquote>{}</blockquote>".format,
    length=_length,
)
