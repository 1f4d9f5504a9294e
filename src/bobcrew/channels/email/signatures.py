"""Takes the greeting and the signature off what a person typed. Pure.

A line that may be a wish stays. Left in, it costs a question. Taken out, it could turn "yes, but" into a yes.
"""

import re
from collections.abc import Sequence

from bobcrew.crew import replies

PICTURE = "\ufffc"
"""Begins a line that stands for a picture in the text."""
MAX_SIGNATURE_LINES = 25
"""That are not empty."""
_MAX_NAME_WORDS = 4

_GREETING = re.compile(
    r"(?:(?:hi|hello|hey|dear|hallo|hola|bonjour|salut|ciao|good (?:morning|afternoon|evening))"
    r"(?:,? (?:bob|there|all|team|crew))?[,!.:]?|bob[,:])",
    re.IGNORECASE,
)
_FAREWELL = re.compile(
    r"(?:(?:(?:with )?(?:best|kind|kindest|warm|warmest) )?(?:regards|wishes)|(?:all the )?best|cheers|br|rgds|"
    r"(?:many )?thanks(?: again| in advance|,? bob| (?:and|&) (?:best |kind )?regards)?|thank you|thx|love|"
    r"(?:yours )?(?:sincerely|truly|faithfully)|(?:mit )?(?:\w+ )?grü(?:ß|ss)en?|gruß|danke|[lv]g|mfg|"
    r"(?:bien )?cordialement|merci|(?:un )?saludos?|gracias|(?:cordiali )?saluti|grazie|"
    r"(?:met vriendelijke )?groet(?:en)?|mvh|atenciosamente|pozdrawiam|\w уважением)[ ,.!]*",
    re.IGNORECASE,
)
_PROGRAMS = (
    r"(?:iphone|ipad|android|ios|galaxy|samsung|huawei|xiaomi|pixel|xperia|blackberry|outlook|gmail|yahoo mail|"
    r"proton ?mail|mail for windows|k-9 mail|thunderbird|(?:smart|mobile |cell ?)?phone|mobile(?: device)?|tablet)"
)
_TAGLINE = re.compile(
    rf"(?:(?:sent (?:from|with|via|using)|get(?= outlook for)|von meinem|gesendet (?:von|mit)|envoyé (?:de|depuis)|"
    rf"enviado (?:desde|do|de)|inviato da|verzonden (?:vanaf|met)|verstuurd vanaf|skickat från|sendt fra|wysłane z|"
    rf"отправлено|obtenir(?= outlook)|obtener(?= outlook)|发自我的)[^.,;!?]{{0,30}}{_PROGRAMS}|"
    rf"{_PROGRAMS}(?:から送信| für \w+ beziehen))(?P<rest>.{{0,90}})",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\S*(?:\w@\w|://|www\.)\S*|\+?\(?\d[\d ()./-]{6,}\d")
_NOTICE = re.compile(
    r"^\W*(?:(?:confidentiality notice|disclaimer|notice|important)\W+)?"
    r"(?:this (?:e-?mail|message|communication)|the (?:information|contents?) (?:contained )?(?:in|of) this)\b"
    r".{0,120}\b(?:confidential|privileged|intended)|^please consider the environment|^if you are not the intended",
    re.IGNORECASE,
)
_POSTSCRIPT = re.compile(r"p\.? ?s\b", re.IGNORECASE)
_MAX_LINE_CHARACTERS = 200


def stripped(typed: Sequence[str], name: str) -> list[str]:
    """`name` is the sender's, as their From gives it."""
    lines = _trimmed([line for line in typed if not _is_a_tagline(line.strip())])
    filled = [place for place, line in enumerate(lines) if line.strip()]
    if len(filled) > 1 and _GREETING.fullmatch(lines[0].strip()):
        return _unsigned(lines[filled[1] :], name)
    return _unsigned(lines, name)


def is_only_a_signature(lines: Sequence[str], name: str) -> bool:
    """One line alone is not, as a name may be an answer."""
    return len(lines) > 1 and _unsigned([".", *lines], name) == ["."]


def _unsigned(lines: list[str], name: str) -> list[str]:
    filled = [place for place, line in enumerate(lines) if line.strip()]
    if "-- " in lines:
        end = lines.index("-- ")
        afterwards = [part for part in _paragraphs(lines[end + 1 :]) if _POSTSCRIPT.match(part[0])]
        return _trimmed([*_unsigned(_trimmed(lines[:end]), name), *(line for part in afterwards for line in part)])
    for count in range(max(1, len(filled) - MAX_SIGNATURE_LINES), len(filled)):
        before, line, *after = (lines[place].strip() for place in filled[count - 1 : count + 2])
        if before.endswith(":") or len(line) > _MAX_LINE_CHARACTERS:
            continue
        parting = line == "--" or _FAREWELL.fullmatch(line)
        if parting and after and (_is_theirs(after[0], name) or _is_a_name(after[0])):
            return _trimmed([*lines[: filled[count]], *_wishes(lines[filled[count + 1] :])])
        if (parting and not after) or _is_theirs(_FAREWELL.sub("", line, count=1) if "," in line else line, name):
            return _trimmed([*lines[: filled[count]], *_wishes(lines[filled[count] :])])
    return _trimmed([line for part in _paragraphs(lines, gaps=True) if not _is_a_footer(part, lines) for line in part])


def _wishes(signature: Sequence[str]) -> list[str]:
    """What does not belong to the signature, of the lines from the name on."""
    (_, *beside), *later = _paragraphs(signature)
    kept = [line for line in beside if _may_be_a_wish(line)]
    for part in later:
        if not _NOTICE.search(" ".join(part)) and not all(map(_is_a_detail, part)):
            kept += ["", *part]
    return kept


def _is_a_footer(part: Sequence[str], lines: Sequence[str]) -> bool:
    """A lawyer's notice at the end of a reply of one line. In a longer mail it may be what the mail is about."""
    return bool(_NOTICE.search(" ".join(part))) and part[0] != lines[0] and not lines[1] and lines[0][-1] != ":"


def _may_be_a_wish(line: str) -> bool:
    words = re.sub(r"\d+", "", _CONTACT.sub("", line[:_MAX_LINE_CHARACTERS])).strip()
    if line.startswith(PICTURE) or len(re.sub(r"\W", "", words)) < 2:
        return False
    stops = replies.read_reply(words) in (replies.Meaning.CANCEL, replies.Meaning.REJECT)
    return stops or bool(_POSTSCRIPT.match(words)) or replies.asks_for_edit(words) or replies.is_vague(words)


def _is_a_detail(line: str) -> bool:
    """Such as a job's title, a street or a phone number."""
    words = re.findall(r"[^\W\d]{4,}", _CONTACT.sub("", line[:_MAX_LINE_CHARACTERS]))
    return line.startswith(PICTURE) or (sum(word.islower() for word in words) == 0 and not _may_be_a_wish(line))


def _is_theirs(line: str, name: str) -> bool:
    words, known = (re.findall(r"\w+", text.casefold()) for text in (line.partition("|")[0], name))
    return bool(words) and set(words) <= set(known) and not _may_be_a_wish(line)


def _is_a_name(line: str) -> bool:
    words = line.lstrip("-~\u2013\u2014 ").split()
    return 0 < len(words) <= _MAX_NAME_WORDS and all(word[0].isupper() for word in words) and not _may_be_a_wish(line)


def _is_a_tagline(line: str) -> bool:
    match = _TAGLINE.fullmatch(line)
    return match is not None and not replies.asks_for_edit(re.sub(r"\d+", "", _CONTACT.sub("", match["rest"])))


def _paragraphs(lines: Sequence[str], *, gaps: bool = False) -> list[list[str]]:
    """With `gaps`, each keeps the empty lines that follow it."""
    found = list[list[str]]()
    for before, line in zip(["", *lines], lines, strict=False):
        if line.strip() and not before.strip():
            found.append([])
        if found and (gaps or line.strip()):
            found[-1].append(line)
    return found


def _trimmed(lines: list[str]) -> list[str]:
    filled = [place for place, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
