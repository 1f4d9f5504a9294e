"""A folder of skills on disk: the bank, or `.ai/skills` in a checkout."""

import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime import files
from bobcrew.runtime.errors import BadInput
from bobcrew.runtime.layout import escaped
from bobcrew.workshops.software.briefing import SKILLS
from bobcrew.workshops.software.skills import skill
from bobcrew.workshops.software.skills.skill import Found, Skill

MAX_PATHS = 5000
_LINK = "it is a link that Bob does not follow"


@dataclass(frozen=True)
class Shelf:
    folder: Path
    boundary: Path
    """A link that leads out of this is not followed."""

    def read(self) -> Found:
        sizes, links = self._listing()
        groups, skipped = skill.admitted(sizes)
        data = {path: held for paths in groups.values() for path in paths if (held := self._held(path)) is not None}
        programs = [path for path in data if os.access(self.folder / path, os.X_OK)]
        return skill.assembled(groups, data, programs, skipped | links)

    def obstacle(self, before: Skill | None, after: Skill | None) -> str | None:
        """Why `before` cannot be turned into `after`. A change that a crash cut short can be finished."""
        if not self._is_inside(self.folder):
            return f"{self.folder} leads out of {self.boundary}"
        old, new = before.files if before else {}, after.files if after else {}
        for path in sorted({*old, *new}):
            place = self.folder / path
            parents = place.parents[: path.count("/")]
            if barrier := next((p for p in parents if os.path.lexists(p) and (p.is_symlink() or not p.is_dir())), None):
                return f"{barrier} is in the way"
            held = self._held(path)
            now = None if held is None else skill.clean(path, held)
            if (held is None and os.path.lexists(place)) or now not in (old.get(path), new.get(path)):
                return f"{place} {'has changed' if path in old else 'is in the way'}"
        listed = set(self._listing()[0])
        present, later = skill.grouped(listed), skill.grouped(listed - {*old} | {*new})
        if before and (gained := {*present.get(before.main, ())} - {*old, *new}):
            return f"{self.folder / min(gained)} is new"
        if after and {*later.get(after.main, ())} != {*new}:
            return f"{(self.folder / after.main).parent} holds other files"
        if after and not before and len(later) > skill.MAX_SKILLS:
            return f"{self.folder} has {skill.MAX_SKILLS} skills, the most that it may"
        return None

    def change(self, before: Skill | None, after: Skill | None, backups: Path) -> Path | None:
        """Call it only if there is no obstacle. Returns the folder in which `before` is kept, as it was saved."""
        old, new = before.files if before else {}, after.files if after else {}
        saved = {path: held for path in old if (held := self._held(path)) is not None}
        kept = backups / "skills" / hashlib.sha256(repr(saved).encode()).hexdigest()[:12]
        for path, data in saved.items():
            files.write(kept / path, data, mode=0o600)
        try:
            for path in sorted(new, key=lambda path: after is not None and path == after.main):
                # Writing through a link would change a file that was never shown.
                if (self.folder / path).is_symlink():
                    (self.folder / path).unlink()
                files.write(self.folder / path, new[path], mode=0o777 if after and path in after.programs else 0o666)
            for path in {*old} - {*new}:
                (self.folder / path).unlink(missing_ok=True)
                with suppress(OSError):
                    for parent in (self.folder / path).parents[: path.count("/")]:
                        parent.rmdir()
        except OSError as error:
            raise BadInput(f"Cannot change {error.filename}: {error.strerror}. Check its permissions.") from error
        return kept if saved else None

    def _listing(self) -> tuple[dict[str, int], dict[str, str]]:
        """The size of each file, and the links that are left alone."""
        if not self._is_inside(self.folder):
            return {}, {str(self.folder): _LINK}
        sizes, links, count = {}, {}, 0
        for top, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if name not in skill.CLUTTER]
            if (count := count + len(folders) + len(names)) > MAX_PATHS:
                raise BadInput(f"{self.folder} has over {MAX_PATHS:,} files and folders. Move out what is no skill.")
            for place in (Path(top, name) for name in (*folders, *names)):
                path = place.relative_to(self.folder).as_posix()
                if self._is_file(place):
                    sizes[path] = place.stat().st_size
                elif place.is_symlink():
                    links[escaped(path)] = _LINK
        return sizes, links

    def _held(self, path: str) -> bytes | None:
        if not self._is_file(self.folder / path):
            return None
        with suppress(OSError), (self.folder / path).open("rb") as file:
            return file.read(skill.MAX_BYTES + 1)
        return None

    def _is_file(self, place: Path) -> bool:
        # A link to a hidden file, such as `.env`, would send it to a model.
        target = Path(os.path.realpath(place))
        return self._is_inside(place) and not target.name.startswith(".") and os.path.isfile(target)  # noqa: PTH113

    def _is_inside(self, place: Path) -> bool:
        target, boundary = Path(os.path.realpath(place)), Path(os.path.realpath(self.boundary))
        return target.is_relative_to(boundary) and ".git" not in target.relative_to(boundary).parts


def of_checkout(root: Path) -> Shelf:
    return Shelf(root / SKILLS, root)
