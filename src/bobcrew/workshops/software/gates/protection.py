"""The rules on a diff: protected files, add-only files and Bob's own configuration."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from bobcrew.runtime import files
from bobcrew.workshops.software import layout
from bobcrew.workshops.software.config import CONFIG, Config
from bobcrew.workshops.software.gates.changes import Change, Entry, Patterns
from bobcrew.workshops.software.gates.verdict import printable

Read = Callable[[Iterable[Entry]], Mapping[str, bytes]]
Listing = Callable[[], Mapping[str, Entry]]

_REWRITING_ATTRIBUTE = re.compile(r"\s(?:working-tree-encoding=|filter=|ident\b)")


def concerns(changes: Sequence[Change], config: Config, read: Read, parent: Listing) -> tuple[str, ...]:
    """`read` and `parent` cost a git call each, and are called only for a diff that needs them."""
    protected, add_only = Patterns(config.protected), Patterns(config.add_only)
    guarded = Patterns(map(_folded, (*config.protected, *config.add_only)))
    blobs = read(
        entry
        for change in changes
        if change.path in add_only or change.name in (".gitkeep", ".gitattributes")
        for entry in (change.old, change.new)
    )
    found = []
    for change in changes:
        path, old, new = printable(change.path), blobs.get(change.old.id, b""), blobs.get(change.new.id, b"")
        if _folded(change.path) in (CONFIG.as_posix(), CONFIG.parent.name):
            found.append(f"{CONFIG.as_posix()} sets the checks, and a task may not change it.")
        elif change.name == ".gitkeep" and not old.strip() and not new.strip():
            continue
        elif _alters(change, protected):
            found.append(f"{path} is protected: it may not be changed, moved, deleted or replaced by a link.")
        elif change.new.is_file and old and old == layout.placeholders().get(change.path):
            continue  # Nobody wrote those lines, so the first real document may replace them.
        elif _alters(change, add_only) and not (change.old.is_file and change.new.is_file and only_adds(old, new)):
            found.append(f"{path} is add-only: its lines may not be changed or removed.")
        elif not change.old.exists and _folded(change.path) in guarded and _has_twin(change.path, parent()):
            found.append(f"{path} would overwrite a protected file on a system that ignores case.")
        elif change.name == ".gitattributes" and any(
            _folded(p) in guarded for p in _rewritten(change, old, new, parent)
        ):
            found.append(f"{path} makes git rewrite protected files as it checks them out.")
    return tuple(dict.fromkeys(found))


def only_adds(old: bytes, new: bytes) -> bool:
    """Whether every line of `old` is in `new`, in order. Encoding and line endings are no part of a line."""
    remaining = iter(files.decode(new).splitlines())
    return all(line in remaining for line in files.decode(old).splitlines())


def _alters(change: Change, patterns: Patterns) -> bool:
    if not change.old.exists:
        return False
    if change.path in patterns:
        return True
    # A link or a submodule stands for all the files that are reached through it.
    folder = f"{change.path}/"
    return not change.old.is_file and (
        folder in patterns or any(line.lstrip("/").startswith(folder) for line in patterns.lines)
    )


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _has_twin(path: str, parent: Iterable[str]) -> bool:
    return _folded(path) in map(_folded, parent)


def _rewritten(change: Change, old: bytes, new: bytes, parent: Listing) -> Iterator[str]:
    """The parent's files to which new lines of a .gitattributes give a filter or another encoding."""
    added = set(files.decode(new).splitlines()) - set(files.decode(old).splitlines())
    if rules := [line.split()[0].strip('"') for line in added if _REWRITING_ATTRIBUTE.search(line)]:
        folder, patterns = change.path.removesuffix(change.name), Patterns(rules)
        yield from (path for path in parent() if path.startswith(folder) and path.removeprefix(folder) in patterns)
