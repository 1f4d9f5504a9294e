"""Discord's own Markdown."""

import re
from functools import partial
from urllib.parse import quote

from bobcrew.channels.messaging.formatting import Style

MESSAGE_CHARACTERS = 2000
_BREAK = "\u200b"
_ADDRESS = re.compile(r"""(https?://[^\s<>`"|\\]*[^\s<>`"|\\.,:;!?'*~)\]])""")
_MARKUP = re.compile(r"[\\*_~`|\[<]|#(?=#*(?:\s|$))|(?<!\S)>")
_PING = re.compile(r"@(?=everyone|here|[!&]?\d)")
_UNSAFE_IN_ADDRESS = re.compile(rf"""[\s<>`"|\\*]|~~|{_PING.pattern}""")


def _text(words: str) -> str:
    """Discord shows a backslash inside an address, so addresses are fenced off and not escaped."""
    marked, parts = "", _ADDRESS.split(words)
    for place, part in enumerate(parts):
        if not place % 2:
            marked += _PING.sub(f"@{_BREAK}", _MARKUP.sub(r"\\\g<0>", part))
        elif part.count("(") > part.count(")") and parts[place + 1].startswith(")"):
            marked, parts[place + 1] = marked + _address(f"{part})"), parts[place + 1][1:]
        else:
            marked += _address(part)
    return marked


def _address(address: str) -> str:
    return f"<{_UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]).replace('~', '%7E'), address)}>"


def _link(label: str, address: str) -> str:
    """The address is always shown, so that a label cannot disguise it."""
    shown = _address(address) if re.match("https?://.", address) else _text(address)
    return shown if label in ("", shown, _text(address)) else f"{label} ({shown})"


def _between(sign: str, marked: str) -> str:
    """Discord looks for the closing sign inside code too, so such words go unmarked."""
    spans = re.findall(r"\\.|(``.*?``|`.*?`)", marked)
    return marked if any(sign[0] in span for span in spans) else f"{sign}{marked}{sign}"


def _code(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    return f"`` {re.sub('`(?=`)', f'`{_BREAK}', code)} ``"


def _block(code: str, language: str) -> str:
    """Any three backticks end a block, whatever opened it."""
    code = re.sub("`(?=``)", f"`{_BREAK}", code)
    return f"```{language}\n{code}\n```"


STYLE = Style(
    limit=MESSAGE_CHARACTERS,
    text=_text,
    bold=partial(_between, "**"),
    italic=partial(_between, "*"),
    struck=partial(_between, "~~"),
    code=_code,
    block=_block,
    link=_link,
    quote=lambda marked: "\n".join(f"> {line}" for line in marked.split("\n")),
    # Discord does not say what it counts as a character, and this count is the largest.
    length=lambda marked: len(marked.encode("utf-16-le", "surrogatepass")) // 2,
)
