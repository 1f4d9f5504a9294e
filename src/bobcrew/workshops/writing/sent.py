"""What a document makes of the files that came with its request."""

import re

from bobcrew.runtime import artifacts
from bobcrew.runtime.received.kinds import Kind, Received
from bobcrew.runtime.store.database import Store
from bobcrew.workshops.protocol import Request, Use
from bobcrew.workshops.writing import formats
from bobcrew.workshops.writing.plan import Commission

_ABOUT_PICTURES = re.compile(
    r"(?:(?:add|put|use|include|insert|replace|swap|remove|drop|without|no|here|is|s|the|this|these|that|my|our|a|new|"
    r"attached|logos?|pictures?|photos?|images?|it|them|one|in|on|at|to|top|of|with|and|also|too|instead|please|can|"
    r"could|you|document|file|page)\b\W*)*",
    re.IGNORECASE,
)


def given(work: Commission, request: Request, said: str) -> Commission:
    """With the request's files. A new picture calls for a Word file, unless what was `said` refuses one."""
    pictured = any(is_printable(file) and file not in work.files for file in request.files)
    return work.but(files=request.files, docx=work.docx or (pictured and formats.wants_word([said], so_far=True)))


def changes_only_pictures(before: Commission, after: Commission, change: str) -> bool:
    changed = {*before.files} ^ {*after.files}
    for file in changed:
        change = change.replace(file.name, "")
    pictures = bool(changed) and all(file.kind is Kind.PICTURE for file in changed)
    return pictures and bool(_ABOUT_PICTURES.fullmatch(change.strip()))


def is_printable(file: Received) -> bool:
    return file.kind is Kind.PICTURE and not file.name.lower().endswith(".svg")


def in_order(work: Commission) -> list[Received]:
    """The pictures for the Word file. The first heads it: the one that is called a logo, if any is."""
    return sorted(filter(is_printable, work.files), key=lambda file: "logo" not in file.name.casefold())


def pictures(store: Store, work: Commission) -> list[bytes]:
    from bobcrew.runtime.received.pictures import for_print

    return [for_print(artifacts.read(store, file)) for file in in_order(work)]


def use_of(work: Commission, file: Received) -> Use:
    if file.kind is Kind.TEXT:
        return Use(text="the bots take facts from it")
    if file.kind is Kind.SCHEMATIC:
        return Use(text="the bots that write cannot see a build", used=False)
    if not is_printable(file):
        return Use(text="I cannot put SVG in a Word file, so send it as PNG or JPEG", used=False)
    if not work.docx:
        return Use(text="only a Word file can hold it, so ask for one", used=False)
    place = "at the top" if file == in_order(work)[0] else "at the end"
    return Use(text=f"{place} of the Word file. The Markdown has no pictures")
