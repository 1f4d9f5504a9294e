"""Repairs a missing or broken `.bob/config.toml`. What was there is always kept."""

import difflib
import hashlib
import os
import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from bobcrew.runtime import files, questions, reasons
from bobcrew.runtime.asking import Option
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.home import Home
from bobcrew.runtime.questions import Question
from bobcrew.workshops.software import config, layout, salvaging, state
from bobcrew.workshops.software.config import CONFIG, Config
from bobcrew.workshops.software.git import query

TOPIC, REPAIR, LEAVE = "repair", "repair", "leave"
SHOWN_LINES = 60
MAX_SALVAGED_LINES = 2000
_OPTIONS = (
    Option(name=REPAIR, trade_off="Bob can work again at once, and keeps a copy of what is there"),
    Option(name=LEAVE, trade_off="nothing changes, and no sprint runs until you have corrected it"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_SPACES = re.compile(r"(?m)^(?:[^\S\n]|[\u200b\ufeff])+(?=#|$)")


@dataclass(frozen=True, kw_only=True)
class Repair:
    root: Path
    fault: str
    before: str | None = None
    """The file's text, where it has one."""
    after: str
    obstacle: Path | None = None
    """What stands in the file's place, and has to be moved aside."""
    warnings: tuple[str, ...] = ()

    @property
    def alters(self) -> str:
        """What of the user's it would change."""
        return str(self.obstacle or (self.root / CONFIG if self.before is not None else ""))

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.before, self.after, self.obstacle)).encode()).hexdigest()

    def shown(self) -> str:
        if self.before is None:
            lines = [f"Move {self.obstacle} aside, and write a new {CONFIG.as_posix()}."]
        else:
            changes = difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), n=0, lineterm="")
            lines = [line for line in list(changes)[2:] if not line.startswith("@@")] or ["Save it as UTF-8."]
        more = [f"and {len(lines) - SHOWN_LINES} more lines"] * (len(lines) > SHOWN_LINES)
        return "\n".join([*(f"  {line[:200]}" for line in lines[:SHOWN_LINES]), *more, *self.warnings])


def propose(root: Path) -> Repair | None:
    """None if nothing is wrong. Raises if only the user can put it right."""
    found, path = state.detect(root), root / CONFIG
    if found.next != state.REPAIR_CONFIG:
        return None
    for place, needs, mode in ((path.parent, os.R_OK | os.W_OK | os.X_OK, "u+rwx"), (path, os.R_OK, "u+r")):
        if os.access(place, os.F_OK) and place.is_dir() == (place != path) and not os.access(place, needs):
            command = f"chmod {mode} {shlex.quote(str(place))}"
            raise BadInput(f"Bob is not allowed to use {place}, and only its owner can change that. Run: {command}")
    fresh, source = _replacement(root)
    fallback = config.parse(fresh, path)
    if not os.path.lexists(path) and path.parent.is_dir():
        return Repair(root=root, fault=found.detail, after=fresh, warnings=(f"Its settings are {source}.",))
    with suppress(BadInput):
        if path.is_file() and (before := files.read_settings(path)).count("\n") <= MAX_SALVAGED_LINES:
            # UTF-16 without its mark reads as text with a zero beside each letter.
            text = _SPACES.sub("", _CONTROL.sub("", before))
            if len(_CONTROL.findall(before.replace("\0", ""))) * 50 <= len(before) and text.strip():
                saved = salvaging.salvage(text, fallback)
                warnings = _warnings(saved, config.parse(saved.text, path), fallback, source)
                shown = before.replace("\0", "")
                return Repair(root=root, fault=found.detail, before=shown, after=saved.text, warnings=warnings)
    warning = f"Your checks and protected paths cannot be recovered from it. The new settings are {source}."
    obstacle = path if path.parent.is_dir() else path.parent
    return Repair(root=root, fault=found.detail, after=fresh, obstacle=obstacle, warnings=(warning,))


def apply(home: Home, repair: Repair, why: str) -> str:
    """Returns what was done, and where the copy is."""
    path, kept = repair.root / CONFIG, None
    if repair.obstacle:
        names = (f"{repair.obstacle.name}.broken{f'-{number}' * (number > 1)}" for number in count(1))
        kept = next(aside for aside in map(repair.obstacle.with_name, names) if not os.path.lexists(aside))
        try:
            repair.obstacle.rename(kept)
        except OSError as error:
            raise BadInput(f"Cannot move {repair.obstacle} aside: {error.strerror}. Move it yourself.") from error
    kept = files.write(path, repair.after.encode(), backups=home.backups) or kept
    done = f"Repaired {path}. What was there is kept at {kept}." if kept else f"Wrote {path}."
    reasons.log(home, reasons.Kind.ACTED, done, f"{repair.fault} {why}", place=repair.root)
    withdraw(home, repair.root, unless=repair.digest)
    return "\n".join([done, *repair.warnings])


def ask(home: Home, repair: Repair, why: str) -> Question:
    withdraw(home, repair.root, unless=repair.digest)
    with home.store.write() as session:
        return questions.put(
            session,
            workshop="software",
            topic=TOPIC,
            place=repair.root,
            key=repair.digest,
            text=f"{repair.fault}\nShall I make this repair?\n{repair.shown()}",
            why=why,
            options=_OPTIONS,
            default=REPAIR,
        )


def withdraw(home: Home, root: Path, unless: str = "") -> None:
    with home.store.write() as session:
        for question in questions.waiting(session, root, topic=TOPIC):
            if question.key != unless:
                questions.close(session, question, "The configuration has changed since.")


def heed(home: Home, question: Question) -> str:
    root = Path(str(question.place))
    if question.answer != REPAIR:
        return f"{root / CONFIG} stays as it is."
    if (repair := propose(root)) is None:
        return f"{root / CONFIG} needs no repair now."
    if repair.digest != question.key:
        return f"{root / CONFIG} has changed since I asked, so I left it alone. `bob next` looks at it again."
    return apply(home, repair, "You agreed to the repair.")


def _replacement(root: Path) -> tuple[str, str]:
    """The text of a sound configuration, and where it comes from."""
    with suppress(BadInput):
        if text := query(root, "cat-file", "blob", f"HEAD:{CONFIG.as_posix()}"):
            config.parse(text := files.decode(os.fsencode(text)), CONFIG)
            return text + "\n", "those of the last commit"
    detected = config.detect(root)
    return layout.fresh_config(detected.commands, detected.setup), "those that Bob detects, and its defaults"


def _warnings(saved: salvaging.Salvage, now: Config, fallback: Config, source: str) -> tuple[str, ...]:
    warnings = []
    for line, name in sorted(saved.lost.items())[:SHOWN_LINES]:
        if name in salvaging.GUARDS:
            values = ", ".join(now.commands if name == "checks" else getattr(now, name)) or "none"
            whence = f" ({source})" * (getattr(now, name) == getattr(fallback, name))
            warnings.append(f"`{name}` on line {line} could not be recovered as written. Now: {values}{whence}.")
        else:
            warnings.append(f"Line {line} could not be used as written, and is kept as a comment.")
    return tuple(warnings)
