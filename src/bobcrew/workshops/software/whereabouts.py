"""Which folder a software request is about: the current repository, a registered one, or a new one."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from bobcrew.workshops.protocol import Declined, Question, Request
from bobcrew.workshops.software import repository
from bobcrew.workshops.software.repository import Repository

WHERE = "where"

_PLACE = r"(?:folder|directory|repo|repository|project)"
_NAME = r"[\"'`]?([\w.-]*\w(?: (?!(?:and|that|which|with|for|to|using|in|instead|please)\b)[\w.-]*\w){0,3})"
_NEW_PROJECT = rf"(?:new|separate|fresh) {_PLACE}\b(?! (?:for|in|under|inside)\b)(?: (?:called|named) {_NAME})?"
_IN_NEW_PROJECT = re.compile(rf"\b(?:in|as|into|start|use) an? {_NEW_PROJECT}", re.IGNORECASE)
_RENAMING = re.compile(rf"\b(?:call|name|rename) the {_PLACE} (?:to )?{_NAME}", re.IGNORECASE)
_FILLER = frozenset(
    [
        "a",
        "an",
        "the",
        "me",
        "my",
        "our",
        "us",
        "for",
        "to",
        "of",
        "in",
        "that",
        "which",
        "with",
        "and",
        "please",
        "can",
        "could",
        "you",
        "i",
        "want",
        "need",
        "build",
        "make",
        "create",
        "write",
        "new",
        "folder",
        "directory",
        "repo",
        "repository",
        "project",
        "simple",
        "small",
        "little",
    ]
)


def named_in(text: str, known: Sequence[Repository], leads: str = "in|to|for") -> list[Repository]:
    """The registered repositories that `text` names as a place, as in "in acme" or "the acme repo"."""

    def is_named(name: str) -> bool:
        word = rf"{re.escape(name)}(?![\w-]|\.\w|/)"
        return bool(re.search(rf"\b(?:{leads}) {word}|(?<![\w-]){word} (?:repo|project)", text, re.IGNORECASE))

    return [candidate for candidate in known if is_named(candidate.root.name)]


def locate(request: Request, known: Sequence[Repository]) -> Path | Question:
    """The repository's root or the new folder, or the question that would settle it."""
    start = request.folder or Path.home()
    current = repository.around(request.folder) if request.folder else None
    parent = current.root.parent if current else start
    fresh, trouble = unused_folder(parent, request.text), ""
    if answers := request.answers_to(WHERE):
        found = _from_answer(answers[-1], start, fresh, known)
        if isinstance(found, Path):
            return found
        trouble = f"{found} "
    elif new := _IN_NEW_PROJECT.search(request.text):
        found = _new(parent / new[1]) if new[1] else fresh
        if isinstance(found, Path):
            return found
        trouble = f"{found} "
    elif len(named := named_in(request.text, known)) == 1 and current in (None, named[0]):
        return named[0].root
    elif current and not named:
        return current.root
    options = tuple(dict.fromkeys(str(place.root) for place in (current, *known) if place))
    listed = "".join(f"\n{number}. {option}" for number, option in enumerate(options, start=1))
    text = f"{trouble}Where should the code go? Give a repository, or a name for a new folder.{listed}"
    # Beside a repository that the user may have meant, a new folder is no safe guess.
    default = None if current or (known and request.folder is None) else str(fresh)
    return Question(key=WHERE, text=text, options=options, default=default, bot="coder")


def new_name_in(text: str) -> str | None:
    """The name in "in a new folder called notes", or in "call the folder notes"."""
    new = _IN_NEW_PROJECT.search(text) or _RENAMING.search(text)
    return new[1] if new else None


def moved_by(change: str, root: Path, known: Sequence[Repository]) -> Path:
    """Where work that was planned for `root` goes after a change such as "do it in acme instead"."""
    if new := _IN_NEW_PROJECT.search(change) or (not root.exists() and _RENAMING.search(change)):
        found = _new(root.parent / new[1]) if new[1] else unused_folder(root.parent, f"{root.name} new")
        if isinstance(found, str):
            raise Declined(found)
        return found
    named = named_in(change, known, leads="in|meant|mean|use|repo|repository|switch to|move it to")
    return named[0].root if len(named) == 1 else root


def _from_answer(answer: str, start: Path, fresh: Path, known: Sequence[Repository]) -> Path | str:
    """The folder, or why the answer names none."""
    answer = answer.strip().strip("\"'`")
    if new := re.fullmatch(rf"(?:(?:in|make|create) )?(?:an? )?(?:new|{_NEW_PROJECT})\.?", answer, re.IGNORECASE):
        return _new(fresh.parent / new[1]) if new[1] else fresh
    if re.fullmatch(
        r"(?:right )?here|(?:in )?(?:this|the current) (?:one|folder|repo|repository)", answer, re.IGNORECASE
    ):
        current = repository.around(start)
        return current.root if current else _checked(start)
    if len(named := named_in(f"in {answer}", known)) == 1:
        return named[0].root
    if len(answer) > 1000 or "\n" in answer or (" " in answer and not re.search(r"[/\\]", answer)):
        return "I could not read a folder's name in that."
    try:
        # A bare name goes beside the current repository, never inside it.
        parent = start if re.search(r"[/\\]", answer) or answer in (".", "..") else fresh.parent
        return _checked((parent / Path(answer).expanduser()).resolve())
    except (OSError, RuntimeError, ValueError):
        return "That is not a path that I can use."


def _new(folder: Path) -> Path | str:
    return (
        f"{folder} is a repository already; give its path if you mean it."
        if (folder / ".git").exists()
        else _checked(folder)
    )


def _checked(folder: Path) -> Path | str:
    if (folder / ".git").exists() or not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return folder
    return f"{folder} has files but is not a git repository; run `git init` there and commit them if you mean it."


def unused_folder(parent: Path, text: str) -> Path:
    words = [word for word in re.findall(r"[a-z0-9]+", text.lower()) if word not in _FILLER]
    name = "-".join(words[:3])[:40] or "project"
    return next(path for n in count(1) if not (path := parent / (name if n == 1 else f"{name}-{n}")).exists())
