"""Whether a document says anything, or is a template that nobody has filled in."""

import re
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.workshops.software import markdown

_SAMPLED_BYTES = 20_000
_PARTICULARS = re.compile(
    r"\W*(?:(?:date|status|deciders|decision-makers|authors?|consulted|informed|tags|technical story)\W*[:|]"
    r"|(?:proposed|accepted|rejected|deprecated|draft)\W*$|supersede[sd]\b|(?:todo|tbd|tba)\b)",
    re.IGNORECASE,
)
_BLANKS = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\](?!\()|<(?!https?:)[^<>\n]*>")
_PROMPTS = re.compile(
    # The wording of the templates of Nygard, adr-tools and MADR.
    r"What is the (?:status, such as|issue that we|change that we).*|What becomes easier or more difficult.*"
    r"|The issue motivating this decision.*|The change that we.re proposing or have agreed.*"
    r"|Chosen option:|(?:Good|Bad|Neutral),|because|\bn/a\b",
    re.IGNORECASE,
)


def read(path: Path, most: int = _SAMPLED_BYTES) -> str:
    """The start of the file. Empty for what is no file, or cannot be read."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            return files.decode(file.read(most))
    except OSError:
        return ""


def has_content(path: Path) -> bool:
    lines = [line for line in markdown.lines(read(path)) if not line.level]
    if any(line.code and line.text.strip(" `~") for line in lines):
        return True
    prose = "\n".join(line.text for line in lines if not _PARTICULARS.match(line.text))
    return any(map(str.isalpha, _PROMPTS.sub("", _BLANKS.sub("", _BLANKS.sub("", prose)))))
