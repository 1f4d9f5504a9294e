"""Which files a message means, and how they join a flow and its brief. Pure."""

import re
from collections.abc import Callable, Iterable, Sequence

from bobcrew.bots import enclosures
from bobcrew.crew import flow as flows
from bobcrew.crew.flow import Flow, Move, Phase
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.received import names
from bobcrew.runtime.received.kinds import Kind, Received, listed
from bobcrew.workshops.protocol import Brief, Plan, Use

MAX_FILES = 30
"""Of one request, and of those that are kept for one."""

_NOUNS = {
    Kind.TEXT: "price ?list|spreadsheet|csv|pdf|attachment",
    Kind.PICTURE: "logo|picture|photo|image|attachment",
    Kind.SCHEMATIC: "schematic|blueprint|attachment",
}
_WHICH = r"\b(?:the|my|our|this|that|these|those|attached)"
_POINTS = re.compile(
    rf"\b(?:from|with|using|use|of|on|build|turn|put|sort|translate|summari[sz]e) (?:it|this|that|these|those|them)\b"
    rf"(?! (?!(?:in|into|to|for|on|as|by|and|please)\b)\w)|{_WHICH} (?:file|list|table|document)s?\b",
    re.IGNORECASE,
)
_WITHOUT = r"\b(?:remove|without|drop|forget|leave out|take out|(?:do not|don.?t) use|no)(?: (?:the|my|our))? "
_AND_NO_MORE = r"(?=\s*(?:$|[,.;!]|(?:and|please|after all)\b))"
_REPLACES = re.compile(r"\b(?:instead|replace|swap|(?:new|newer|right|correct|updated) logo)\b", re.IGNORECASE)
_UNUSED = Use(text="this work has no use for it", used=False)


def is_named(file: Received, text: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(file.name)}(?!\w)", text, re.IGNORECASE))


def is_described(file: Received, text: str) -> bool:
    """As prices.csv is by "my prices" and by "the spreadsheet"."""
    own = re.findall(r"[^\W\d_]{4,}", names.split(file.name)[0]) if file.kind is not Kind.SCHEMATIC else []
    nouns = "|".join([_NOUNS[file.kind], *(word.removesuffix("s") for word in own)])
    return bool(re.search(rf"{_WHICH} (?:\w+ )?(?:{nouns})s?\b(?! of\b)", text, re.IGNORECASE))


def points(text: str) -> bool:
    """Whether it works on something just spoken of, as "make a flyer from it" does."""
    return bool(_POINTS.search(text))


def merged(held: Iterable[Received], new: Iterable[Received]) -> tuple[Received, ...]:
    """A later version of a file replaces it. Pictures are numbered instead, as phones call every one the same."""
    files = list(held)
    for file in new:
        if any((one.hash, one.message) == (file.hash, file.message) for one in files):
            continue
        files = [one for one in files if not _gives_way(one, file)]
        files.append(file.model_copy(update={"name": names.unused(file.name, [one.name for one in files])}))
    return tuple(files)


def joined(flow: Flow, new: Sequence[Received], text: str = "") -> Flow:
    """The flow with `new`, and without the files that `text` turns down."""
    held = flow.request.files
    pictures = [file for file in held if file.kind is Kind.PICTURE]
    replaced = len(pictures) == 1 and _REPLACES.search(text) and any(file.kind is Kind.PICTURE for file in new)
    gone = [*(pictures if replaced else ()), *(file for file in held if _is_turned_down(file, text, pictures))]
    files = merged((file for file in held if file not in gone), new)
    if len(files) > MAX_FILES:
        raise BadInput(f'A request can have {MAX_FILES} files, and that makes {len(files)}. Say "without NAME" first.')
    return having(flow, files)


def having(flow: Flow, files: Sequence[Received]) -> Flow:
    return flow.but(request=flow.request.model_copy(update={"files": tuple(files)}))


def bound(plan: Plan, flow: Flow, use_of: Callable[[Plan, Received], Use] | None) -> Plan:
    """The plan with the request's files in its hash, and in its brief what becomes of each."""
    files = flow.request.files
    uses = {file: use_of(plan, file) if use_of else _UNUSED for file in files}
    cuts = {file: f"; {cut}" for file, cut in enclosures.cuts(files).items()}
    used = [f"Your file {file.name}: {use.text}{cuts.get(file, '')}" for file, use in uses.items() if use.used]
    unused = [f"Your file {file.name} is not used: {use.text}" for file, use in uses.items() if not use.used]
    earlier = flow.plan.files if flow.plan else ()
    unused += [f"Your earlier {file.name} is no longer used" for file in earlier if _is_gone(file, files)]

    def naming(brief: Brief) -> Brief:
        scope = {"in_scope": (*brief.in_scope, *used), "out_of_scope": (*brief.out_of_scope, *unused)}
        return brief.model_copy(update=scope)

    for_guests = plan.for_guests and naming(plan.for_guests)
    return plan.model_copy(update={"files": files, "brief": naming(plan.brief), "for_guests": for_guests})


def declined(flow: Flow, reason: str) -> Move:
    """Step back from what the workshop cannot do, and from the files that came with it."""
    files = flow.request.files
    if flow.plan:
        new = flow.request.new_files(flow.plan)
        reason += f" I have not used {listed(new)}." if new else ""
        return flows.declined(having(flow, flow.plan.files), reason)
    if any(file.kind is Kind.SCHEMATIC for file in files):
        # The file was the request, and no answer could mend it.
        return flows.say(flow.but(phase=Phase.IDLE, queue=()), f"{reason} I have not used {listed(files)}.")
    return flows.declined(flow, reason)


def _is_gone(file: Received, files: Sequence[Received]) -> bool:
    return all(one.hash != file.hash for one in files)


def _gives_way(old: Received, new: Received) -> bool:
    is_a_version = old.name == new.name and old.message != new.message and new.kind is not Kind.PICTURE
    return old.hash == new.hash or is_a_version


def _is_turned_down(file: Received, text: str, pictures: Sequence[Received]) -> bool:
    called = [re.escape(file.name)]
    if file in pictures:
        called += ["(?:picture|photo|image)s", *["logo|picture|photo|image"] * (len(pictures) == 1)]
        called += ["logo"] * ("logo" in file.name.casefold())
    return bool(re.search(rf"{_WITHOUT}(?:{'|'.join(called)}){_AND_NO_MORE}", text, re.IGNORECASE))
