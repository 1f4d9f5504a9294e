"""Reads mrkdwn as Slack's clients are known to: a mark counts only at the edge of a word."""

import re

from support.services import Heard

_FENCE = re.compile(r"```(.*?)```", re.DOTALL)
_CODE = re.compile(r"(?<![\w\u00ad])`([^`\n]+)`")
_TAG = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_MARKED = re.compile(r"(?<![^\W_]|\u00ad)([*_~])(?=\S)(.+?)(?<=\S)\1(?![^\W_]|\u00ad)")


def escaped(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _unescaped(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def read(markup, *, links_names=False):
    """Raises `ValueError` for a control character that was not escaped."""
    heard, kept = Heard(), []

    def keep(text):
        kept.append(text)
        return f"\0{len(kept) - 1}\0"

    def restored(text):
        while "\0" in text:
            text = re.sub(r"\0(\d+)\0", lambda found: kept[int(found[1])], text)
        return _unescaped(text)

    def block(found):
        heard.blocks.append(_unescaped(found[1]))
        return keep(found[1])

    def tag(found):
        heard.pings |= found[1][0] in "@!"
        return keep(found[2] or found[1])

    def marked(found):
        inner = _MARKED.sub(marked, found[2])
        if found[1] == "*":
            heard.bold.append(restored(inner))
        return inner

    if re.search(r"[<>]|&(?!amp;|lt;|gt;)", re.sub(r"(?m)^> ", "", _TAG.sub("", markup))):
        raise ValueError(f"not escaped: {markup[:200]!r}")
    heard.pings = bool(re.search("<[@!]", markup))
    rest = _CODE.sub(lambda found: keep(found[1]), _TAG.sub(tag, _FENCE.sub(block, markup)))
    heard.pings |= links_names and bool(re.search(r"@\w", rest))
    heard.text = restored(_MARKED.sub(marked, re.sub(r"(?m)^(>|&gt;) ?", "", rest))).replace("\u00ad", "")
    return heard
