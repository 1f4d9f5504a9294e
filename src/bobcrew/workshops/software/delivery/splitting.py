"""Divides commits into those that change what agents are told and held to, and those that change the rest."""

import tempfile
from pathlib import Path

from pydantic import BaseModel

from bobcrew.workshops.software.delivery import commands
from bobcrew.workshops.software.delivery.rewriting import commit_like, tree_of
from bobcrew.workshops.software.git import git

CONTEXT_PATHS = (
    *(".ai/skills/**", "docs/decisions/**", "docs/architecture.md", "tests/acceptance/**"),
    *(".ai/knowledge.md", "docs/technical-debt.md"),
    *("**/CLAUDE.md", "**/AGENTS.md", "**/.cursorrules"),
)
_CONTEXT = tuple(f":(top,glob){pattern}" for pattern in CONTEXT_PATHS)
_CODE = tuple(f":(top,glob,exclude){pattern}" for pattern in CONTEXT_PATHS)
_PLAIN_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=")


class Stack(BaseModel, frozen=True):
    head: str
    commits: dict[str, str]
    """The new commit for each old one: that of its code, if it was divided."""
    context: str | None = None
    """The last commit that changes context. It is `head` if nothing else changes."""


def whole(root: Path, base: str, head: str) -> Stack:
    commits = git(root, "rev-list", "--reverse", f"{base}..{head}", "--").split()
    return Stack(head=head, commits={commit: commit for commit in commits})


def split(root: Path, base: str, head: str, scratch: Path) -> Stack:
    """The same changes, with context first. The last tree is `head`'s.

    They stay undivided where git cannot hold one part alone, as when a file gives way to a context folder of its name.
    """
    undivided = whole(root, base, head)
    if not _changes(root, base, head, _CONTEXT):
        return undivided
    if not _changes(root, base, head, _CODE):
        return undivided.model_copy(update={"context": head})
    scratch.mkdir(parents=True, exist_ok=True)
    tip, commits, ends = base, {}, []
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git(root, *_PLAIN_INDEX, "read-tree", base, environment=index)
        for paths in (_CONTEXT, _CODE):
            for before, commit in zip((base, *undivided.commits), undivided.commits, strict=False):
                if entries := _changes(root, before, commit, paths):
                    git(root, *_PLAIN_INDEX, "update-index", "--index-info", stdin=entries, environment=index)
                    written = commands.attempt(root, *_PLAIN_INDEX, "write-tree", environment=index)
                    if written.code != 0:
                        return undivided
                    tip = commits[commit] = commit_like(root, commit, written.out.strip(), tip)
            ends.append(tip)
    if tree_of(root, tip) != tree_of(root, head):
        return undivided
    return Stack(head=tip, commits={old: commits.get(old, tip) for old in undivided.commits}, context=ends[0])


def _changes(root: Path, before: str, after: str, paths: tuple[str, ...]) -> str:
    """As `git update-index --index-info` reads them. Quoting keeps any file name within ASCII."""
    options = ("-r", "--no-renames", "--ignore-submodules=none")
    raw = git(root, "-c", "core.quotePath=true", "diff-tree", *options, before, after, "--", *paths)
    entries = []
    for line in raw.splitlines():
        facts, _, name = line.partition("\t")
        _, mode, _, content, _ = facts.split()
        entries.append(f"{mode} {content}\t{name}\n")
    return "".join(entries)
