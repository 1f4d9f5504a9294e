"""A proposed change to skills, and how it is shown. Pure."""

import difflib
import re
from typing import Literal

from pydantic import BaseModel

from bobcrew.bots.remembering.wording import looks_secret
from bobcrew.runtime.layout import escaped
from bobcrew.runtime.secrets import redact
from bobcrew.workshops.software.briefing import SKILLS
from bobcrew.workshops.software.skills.skill import Skill, as_text

Side = Literal["repository", "bank"]
LISTED_SECRETS = 3
_CREDENTIAL = re.compile(
    r"(?:key|token|secret|passw(?:or)?d|bearer)[\"']?(?: ?[:=] ?| )[\"']?(?=[a-z/+_-]{0,200}\d)[\w/+-]{12}"
    r"|://[^\s:/@]{1,200}:[^\s/@$<{]{1,200}@",
    re.IGNORECASE,
)


class Edit(BaseModel, frozen=True):
    """Where `before` and `after` are equal, the proposal only relies on that skill staying as it is."""

    side: Side
    before: Skill | None
    after: Skill | None

    @property
    def changes(self) -> bool:
        return self.before != self.after

    @property
    def names(self) -> set[tuple[Side, str]]:
        return {(self.side, skill.name.casefold()) for skill in (self.before, self.after) if skill}


class Proposal(BaseModel, frozen=True):
    kind: Literal["gap", "overlap", "addition"]
    skills: tuple[str, ...]
    key: str
    """Made of the content that it concerns, so a rejection lasts until that changes, whatever the names."""
    summary: str
    reason: str
    edits: tuple[Edit, ...]

    @property
    def changes(self) -> list[Edit]:
        return [edit for edit in self.edits if edit.changes]

    @property
    def only_adds(self) -> bool:
        return all(edit.before is None for edit in self.changes)

    @property
    def warnings(self) -> list[str]:
        return [line for edit in self.changes if edit.side == "bank" and edit.after for line in secrets_in(edit.after)]

    @property
    def diff(self) -> str:
        return "\n".join(map(diff_of, self.changes))

    @property
    def shown(self) -> str:
        return redact("\n".join(filter(None, (f"{self.summary}? {self.reason}".strip(), *self.warnings, self.diff))))

    def clashes_with(self, other: "Proposal") -> bool:
        """Whether applying either would leave the other out of date."""
        return any(a.names & b.names and (a.changes or b.changes) for a in self.edits for b in other.edits)


def unchanged(side: Side, skill: Skill) -> Edit:
    return Edit(side=side, before=skill, after=skill)


def gap(skill: Skill, reason: str) -> Proposal:
    return Proposal(
        kind="gap",
        skills=(skill.name,),
        key=f"gap {skill.digest}",
        summary=f"Add the bank's skill {skill.name} to the repository",
        reason=reason,
        edits=(Edit(side="repository", before=None, after=skill), unchanged("bank", skill)),
    )


def addition(skill: Skill, replaced: Skill | None, reason: str, *, from_checkout: bool = True) -> Proposal:
    """One that is not `from_checkout` comes from a commit, which cannot change."""
    add, replace = f"Add the skill {skill.name} to the bank", f"Replace the bank's skill {skill.name} by this version"
    return Proposal(
        kind="addition",
        skills=(skill.name,),
        key=f"addition {skill.digest}",
        summary=replace if replaced else add,
        reason=reason,
        edits=(Edit(side="bank", before=replaced, after=skill), *[unchanged("repository", skill)] * from_checkout),
    )


def overlap(one: Skill, other: Skill, summary: str, reason: str, *edits: Edit) -> Proposal:
    key = " ".join(["overlap", *sorted((one.digest, other.digest))])
    return Proposal(kind="overlap", skills=(one.name, other.name), key=key, summary=summary, reason=reason, edits=edits)


def secrets_in(skill: Skill) -> list[str]:
    """A warning for each place that looks like a secret. It never quotes the place."""
    places = [
        f"Warning: line {number} of {path} looks like a secret, and the bank's skills go to other repositories."
        for path, data in skill.files.items()
        for number, line in enumerate((as_text(data) or "").split("\n"), start=1)
        if looks_secret(line) or _CREDENTIAL.search(line)
    ]
    if not places and any(redact(text := as_text(data) or "") != text for data in skill.files.values()):
        return [f"Warning: {skill.name} holds the value of one of your secret variables."]
    return places[:LISTED_SECRETS]


def diff_of(edit: Edit) -> str:
    old, new = edit.before.files if edit.before else {}, edit.after.files if edit.after else {}
    folder, lines = "bank" if edit.side == "bank" else SKILLS, []
    for path in sorted(path for path in {*old, *new} if old.get(path) != new.get(path)):
        before, after = as_text(old.get(path, b"")), as_text(new.get(path, b""))
        lines.append(f"--- {f'{folder}/{path}' if path in old else '/dev/null'}")
        lines.append(f"+++ {f'{folder}/{path}' if path in new else '/dev/null'}")
        if before is None or after is None:
            lines.append(f"Not text: {len(old.get(path, b'')):,} bytes before, {len(new.get(path, b'')):,} after.")
        else:
            lines += list(difflib.unified_diff(_rows(before), _rows(after), lineterm=""))[2:]
    return "\n".join(lines)


def _rows(text: str) -> list[str]:
    """What cannot be seen is spelled out, since an agent would read it."""
    return ["\t".join(map(escaped, row.split("\t"))) for row in text.removesuffix("\n").split("\n")] if text else []
