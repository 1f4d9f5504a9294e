"""Reads a message as Discord's client does: at each place the first rule that matches wins, else it is text."""

import re

from support.services import Heard

_LINE = r"(?:(?<=\n)|^)"
_RULES = {
    "escaped": r"\\([^0-9A-Za-z\s])",
    "block": r"```(?:[A-Za-z0-9_+.#-]+?\n)?\n*([^\n].*?)\n*```",
    "code": r"``(.*?[^`])``(?!`)|`(.*?[^`])`(?!`)",
    "address": r"""<([^: >]+:/[^ >]+)>|(https?://[^\s<]+[^<.,:;"')\]\s])""",
    "masked": r"\[([^\]]*)\]\(<?https?://[^)]*\)",
    "special": r"<((?:[@#:/]|a:|t:)[^>]*\d)>",
    "bold": r"\*\*((?:\\.|[^\\])+?)\*\*(?!\*)",
    "underlined": r"__((?:\\.|[^\\])+?)__(?!_)",
    "italic": r"\*(?=\S)((?:\*\*|\\.|[^*\\])+?)(?<!\s)\*(?!\*)|\b_((?:__|\\.|[^\\_])+?)_\b",
    "struck": r"~~(.+?)~~(?!_)",
    "spoiler": r"\|\|(.+?)\|\|",
    "heading": _LINE + r" *(?:#{1,3}|-#) +([^\n]+)",
    "quote": _LINE + r" *(?:>>> (.*)|> ([^\n]*))",
}
_COMPILED = {kind: re.compile(rule, re.DOTALL) for kind, rule in _RULES.items()}
_VERBATIM = ("escaped", "block", "code", "address", "special")
_START = re.compile(r"[\\`<\[*_~|#>-]|http|" + _LINE + " ")


def parsed(content, found):
    """The text as it is shown. `found` gains the kind and the text of each piece of markup."""
    shown, place = "", 0
    while start := _START.search(content, place):
        shown, place = shown + content[place : start.start()], start.start()
        for kind, rule in _COMPILED.items():
            if match := rule.match(content, place):
                inner = match[match.lastindex]
                if kind == "code":
                    inner = re.sub(r"^ (?= *`)|(?<=`) $", "", inner)
                inner = inner if kind in _VERBATIM else parsed(inner, found)
                found += [(kind, inner)] if kind != "escaped" else []
                shown, place = shown + inner, match.end()
                break
        else:
            shown, place = shown + content[place], place + 1
    return shown + content[place:]


def heard(message, blobs):
    """`blobs` gives the content at an attachment's address."""
    one = Heard(text=parsed(message["content"], found := []))
    one.blocks, one.bold = ([text for kind, text in found if kind == wanted] for wanted in ("block", "bold"))
    one.pings = bool(re.search(r"@everyone|@here|<@[!&]?\d+>", message["content"]))
    for attached in message["attachments"]:
        if attached["filename"].endswith((".png", ".jpg")):
            one.pictures.append(blobs(attached["url"]))
        else:
            one.files[attached["filename"]] = blobs(attached["url"])
    buttons = (button for row in message.get("components") or () for button in row["components"])
    one.buttons = {button["label"]: (message, button["custom_id"]) for button in buttons}
    return one
