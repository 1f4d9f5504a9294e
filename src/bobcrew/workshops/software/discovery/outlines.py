"""What a file says of itself, and which public names it defines. Pure."""

import re
from collections.abc import Iterator

SUMMARY_CHARACTERS = 200

_DOCSTRING = re.compile(r"""(?:#.*\n|[ \t]*\n)*r?(\"\"\"|''')\s*([\s\S]{1,2000}?)(?:\1|\n\s*\n)""")
_PACKAGE_COMMENT = re.compile(r"^(?://! ?|// (?=Package ))(.+)", re.MULTILINE)
_DEFINITION = re.compile(
    r"^(?:(?:async )?def|class|(?:export (?:default )?)?(?:async )?(?:function\*?|class)|"
    r"export (?:const|interface|type|enum)|pub (?:async )?(?:fn|struct|enum|trait)) +([A-Za-z]\w*)|"
    r"^(?:func|type) ([A-Z]\w*)|^(?:(?:module\.)?exports|[A-Z]\w*\.prototype)\.([A-Za-z]\w*) ?=",
    re.MULTILINE,
)


def summary(text: str) -> str:
    """The first sentence of a module's own documentation, in Python, Go or Rust."""
    docstring, comment = _DOCSTRING.match(text), _PACKAGE_COMMENT.search(text[:1000])
    words = " ".join((docstring[2] if docstring else comment[1] if comment else "").split())
    sentence = re.split(r"(?<=[.!?]) ", words, maxsplit=1)[0]
    # Under a title of its own, as `~~~~` makes one, the first lines are only the module's name.
    return "" if len(sentence) > SUMMARY_CHARACTERS or re.search(r"[~=-]{4}", sentence) else sentence


def definitions(text: str) -> Iterator[tuple[str, int]]:
    """Each with its line."""
    line, counted = 1, 0
    for found in _DEFINITION.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        yield found[1] or found[2] or found[3], line
