"""What code makes of a model's comparison: proposals, and vetoes. Pure."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

from bobcrew.runtime.layout import escaped
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software import markdown
from bobcrew.workshops.software.skills import proposals
from bobcrew.workshops.software.skills.comparing import Comparison, Overlap, Pick, is_shown_whole
from bobcrew.workshops.software.skills.proposals import Edit, Proposal, Side, unchanged
from bobcrew.workshops.software.skills.skill import MAX_BYTES, Found, Skill

MAX_PROPOSALS = 20
REASON_CHARACTERS = 300
SHORTEST_MERGE = 0.5
"""Of the shorter of the two texts. A merge below that has dropped what it was to keep."""


class _Veto(Exception):
    pass


@dataclass(frozen=True)
class Judgement:
    proposals: list[Proposal] = field(default_factory=list)
    covered: list[tuple[str, str]] = field(default_factory=list)
    """Each a repository's skill, and the bank's that it makes needless."""
    vetoes: list[tuple[str, str]] = field(default_factory=list)
    """What was proposed, and why it was thrown out."""


@dataclass(frozen=True, kw_only=True)
class Judge:
    ours: Found
    banked: Found
    waiting: Sequence[Proposal] = ()
    rejected: Collection[str] = ()
    obstacle: Callable[[Proposal], str | None] = lambda _: None
    made: Judgement = field(default_factory=Judgement, init=False)
    _overlapped: dict[str, str] = field(default_factory=dict, init=False)

    def judge(self, said: Comparison) -> Judgement:
        for skill in self.ours.skills.values():
            if (first := self.ours.like(skill)) and first is not skill:
                self._weigh(f"Remove {skill.name}", partial(self._drop, skill, first, "They are the same."))
        # Overlaps come first: one that is found settles that its bank skill is no gap.
        for item in said.overlaps:
            self._weigh(f"The overlap of {item.first} and {item.second}", partial(self._overlap, item))
        for pick in said.gaps:
            self._weigh(f"The gap {pick.skill}", partial(self._gap, pick))
        for pick in said.additions:
            self._weigh(f"The addition of {pick.skill} to the bank", partial(self._addition, pick))
        return self.made

    def _weigh(self, what: str, propose: Callable[[], Proposal | None]) -> None:
        try:
            if (proposal := propose()) and proposal.key not in [other.key for other in self.waiting]:
                self._admit(proposal)
                self.made.proposals.append(proposal)
        except _Veto as veto:
            self.made.vetoes.append((_line(what), str(veto)))

    def _admit(self, proposal: Proposal) -> None:
        if proposal.key in self.rejected:
            raise _Veto("You rejected it, and its content has not changed since.")
        for other in (*self.made.proposals, *self.waiting):
            if other.key == proposal.key or other.clashes_with(proposal):
                raise _Veto(f"Another proposal deals with that skill: {other.summary}.")
        if obstacle := self.obstacle(proposal):
            raise _Veto(f"It could not be applied: {obstacle}.")
        if len(self.made.proposals) == MAX_PROPOSALS:
            raise _Veto(f"One comparison makes at most {MAX_PROPOSALS} proposals.")

    def _gap(self, pick: Pick) -> Proposal:
        _, skill = self._find(pick.skill, "bank")
        if same := self.ours.like(skill):
            raise _Veto(f"The repository has the same text, as {same.name}.")
        if cover := self._overlapped.get(skill.name):
            raise _Veto(f"The model also said that {cover} covers the same ground.")
        if self.ours.named(skill.name):
            raise _Veto("The repository has another skill of that name.")
        return proposals.gap(skill, _line(pick.reason))

    def _addition(self, pick: Pick) -> Proposal:
        _, skill = self._find(pick.skill, "repository")
        if same := self.banked.like(skill):
            raise _Veto(f"The bank has the same text, as {same.name}.")
        replaced = self.banked.named(skill.name)
        if not replaced and (cover := next((b for b, ours in self._overlapped.items() if ours == skill.name), None)):
            raise _Veto(f"The model also said that the bank's {cover} covers the same ground.")
        return proposals.addition(skill, replaced, _line(pick.reason))

    def _overlap(self, item: Overlap) -> Proposal | None:
        pair = [self._find(item.first, "repository", "bank"), self._find(item.second, "bank", "repository")]
        kept = None if item.keep == "merged" else pair[item.keep == "second"][1]
        (first_side, ours), (side, other) = sorted(pair, key=lambda found: found[0] == "bank")
        reason = _line(item.reason)
        if first_side == "bank":
            raise _Veto("Neither is in the repository.")
        if ours.digest == other.digest:
            raise _Veto("They are the same text.")
        if side == "bank":
            self._overlapped[other.name] = ours.name
        if kept is None and (merged := self._merged(ours, other, item.merged)).digest != ours.digest:
            summary = (
                f"Merge {'the bank' if side == 'bank' else 'the repository'}'s skill {other.name} into {ours.name}"
            )
            rest = Edit(side=side, before=other, after=other if side == "bank" else None)
            return proposals.overlap(
                ours, other, summary, reason, Edit(side="repository", before=ours, after=merged), rest
            )
        if side == "repository":
            return self._drop(ours, other, reason) if kept is other else self._drop(other, ours, reason)
        if kept is not other:
            self.made.covered.append((ours.name, other.name))
            return None
        if self.ours.like(other) or self.ours.named(other.name) not in (None, ours):
            raise _Veto(f"The repository has {other.name} already, or another skill of that name.")
        summary = f"Replace the repository's skill {ours.name} by the bank's {other.name}"
        replacing = Edit(side="repository", before=ours, after=other)
        return proposals.overlap(ours, other, summary, reason, replacing, unchanged("bank", other))

    def _drop(self, dropped: Skill, kept: Skill, reason: str) -> Proposal:
        summary = f"Remove the repository's skill {dropped.name}, and keep {kept.name}"
        removing = Edit(side="repository", before=dropped, after=None)
        return proposals.overlap(dropped, kept, summary, reason, removing, unchanged("repository", kept))

    def _merged(self, ours: Skill, other: Skill, text: str) -> Skill:
        text = encodable(text).replace("\r\n", "\n").strip()
        if not all(is_shown_whole(skill, self.ours, self.banked) for skill in (ours, other)):
            raise _Veto("The model saw only the start of one of them, so its merge would lose the rest.")
        if other.others:
            raise _Veto(f"A merge would lose the other files of {other.name}.")
        if len(text) < SHORTEST_MERGE * min(len(ours.text), len(other.text)):
            raise _Veto("The merged text is too short to hold both.")
        rows = ours.text.split("\n")
        if not markdown.front_matter(text.split("\n")):
            text = "\n".join([*rows[: markdown.front_matter(rows)], "", text])
        merged = ours.saying(text)
        if "\0" in text or "\r" in text or sum(map(len, merged.files.values())) > MAX_BYTES:
            raise _Veto(f"The merged text is not plain text within {MAX_BYTES:,} bytes.")
        return merged

    def _find(self, name: str, *sides: Side) -> tuple[Side, Skill]:
        """A name without its side is looked for on each of `sides` in turn."""
        given, _, rest = name.strip().partition(":")
        for side in sides:
            if skill := (self.banked if side == "bank" else self.ours).named(rest if given == side else name):
                return side, skill
        raise _Veto(f"There is no skill '{_line(name)}' in the {' or the '.join(sides)}.")


def _line(text: str) -> str:
    return escaped(" ".join(text.split())[:REASON_CHARACTERS])
