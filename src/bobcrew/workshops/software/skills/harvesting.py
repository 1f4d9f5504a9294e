"""Proposes for the bank the skills that a piece of work added or changed. It needs no model."""

import logging
from pathlib import Path

from bobcrew.runtime import reasons
from bobcrew.runtime.home import Home
from bobcrew.workshops.software import committed
from bobcrew.workshops.software.briefing import SKILLS
from bobcrew.workshops.software.git import git
from bobcrew.workshops.software.skills import approving, bank, changing, proposals, skill
from bobcrew.workshops.software.skills.shelf import MAX_PATHS
from bobcrew.workshops.software.skills.skill import Found

log = logging.getLogger(__name__)


def propose(home: Home, root: Path, base: str, head: str, *, by: str) -> list[str]:
    """Lines for the report. `by` names the work, as in "Sprint 1a2b". It is safe to repeat, and never fails."""
    try:
        return _propose(home, root, base, head, by)
    except Exception as error:
        # The work is delivered by now, and no fault in a proposal may turn that into a failure.
        log.debug("Proposing skills failed.", exc_info=True)
        return [f"Its skills could not be proposed for the bank ({error}). `bob skills keep NAME` copies one there."]


def in_commit(root: Path, tree: committed.Entry | None, commit: str) -> Found:
    if tree is None or tree.kind != "tree":
        return Found()
    names = committed.names(root, tree)[:MAX_PATHS]
    entries = committed.entries(root, commit, [f"{SKILLS}/{name}" for name in names])
    blobs = {path.removeprefix(f"{SKILLS}/"): entry for path, entry in entries.items() if entry.kind == "blob"}
    groups, skipped = skill.admitted({path: blob.size for path, blob in blobs.items()})
    wanted = {path: blobs[path] for paths in groups.values() for path in paths}
    data = committed.contents(root, wanted.values())
    rows = git(root, "ls-tree", "-r", "--full-tree", "-z", tree.id).split("\0")
    programs = {row.partition("\t")[2] for row in rows if row.startswith("100755")}
    return skill.assembled(groups, {path: data[blob] for path, blob in wanted.items()}, programs, skipped)


def _propose(home: Home, root: Path, base: str, head: str, by: str) -> list[str]:
    old, new = (committed.entries(root, commit, [SKILLS]).get(SKILLS) for commit in (base, head))
    if old == new:
        return []
    before, after, banked = in_commit(root, old, base), in_commit(root, new, head), bank.opened(home).read()
    rejected, waiting = approving.rejected(home, root), approving.still_waiting(home, root)
    lines = [
        f"{path} is not proposed for the bank, as {why}."
        for path, why in after.skipped.items()
        if path not in before.skipped
    ]
    for found in after.skills.values():
        if before.like(found) or banked.like(found) or after.like(found) is not found:
            continue
        reason = f"{by} {'changed' if before.named(found.name) else 'wrote'} it in {root.name}."
        proposal = proposals.addition(found, banked.named(found.name), reason, from_checkout=False)
        veto = (
            "you rejected the same text" if proposal.key in rejected else changing.obstacle(home, root, proposal.edits)
        )
        if veto:
            reasons.log(home, reasons.Kind.VETOED, proposal.summary, f"Not proposed, as {veto}.", place=root)
            continue
        others = [(question, approving.proposal_of(question)) for question in waiting if question.key != proposal.key]
        earlier = [asked for asked, other in others if (other.kind, other.skills) == (proposal.kind, proposal.skills)]
        with home.store.write() as session:
            name = approving.put(session, home, root, proposal).name
        approving.withdraw(home, earlier, f"{name} proposes a newer version")
        lines.append(
            f"{found.name} is proposed for the bank. `bob skills show {name}` shows it; nothing waits on that."
        )
    return lines
