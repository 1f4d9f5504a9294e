"""Making commits again on another parent, with their authors and messages, signed if the user signs."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from bobcrew.runtime.errors import BobError
from bobcrew.runtime.unicode import encodable
from bobcrew.workshops.software.delivery import commands, copies
from bobcrew.workshops.software.git import GIT_SECONDS, GitFailed, conflicts_in, git, identity, path_in, query

SIGN_SECONDS = 60.0


class Replayed(BaseModel, frozen=True):
    head: str
    commits: dict[str, str]
    """The new commit for each old one. One whose change is already there gets the commit that it would follow."""


class Conflict(BobError):
    def __init__(self, files: Sequence[str]) -> None:
        self.files = tuple(map(encodable, files))
        super().__init__(f"The rebase met a conflict in {', '.join(self.files)}.", files=list(self.files))


def replay(root: Path, base: str, head: str, onto: str, scratch: Path) -> Replayed:
    """The commits `base..head`, on `onto`. They are left in `root`, where no ref moves."""
    return replay_without(root, [base], head, onto, scratch)


def replay_without(root: Path, others: Sequence[str], head: str, onto: str, scratch: Path) -> Replayed:
    """The same, for the commits of `head` that none of `others` has."""
    listed = git(root, "rev-list", "--reverse", "--topo-order", "--parents", head, "--not", *others, "--")
    parents = {commit: rest for commit, *rest in map(str.split, listed.splitlines())}
    if all(rest == [before] for before, rest in zip((onto, *parents), parents.values(), strict=False)):
        return Replayed(head=head if parents else onto, commits={commit: commit for commit in parents})
    tip, commits = onto, {}
    with copies.configured(root, onto, scratch) as folder:
        for commit, rest in parents.items():
            if len(rest) > 1:
                _refuse_edited_merge(root, commit)
            elif (tree := _pick(root, folder, commit)) != tree_of(root, tip):
                tip = commit if rest == [tip] else commit_like(root, commit, tree, tip)
            commits[commit] = tip
    return Replayed(head=tip, commits=commits)


def _pick(root: Path, folder: Path, commit: str) -> str:
    """Add the commit's change to the copy's index, and return the tree."""
    into_root = {"GIT_OBJECT_DIRECTORY": str(path_in(root, "objects")), **identity(root)}
    ran = commands.attempt(folder, "cherry-pick", "--no-commit", commit, environment=into_root)
    if ran.code != 0:
        if unmerged := conflicts_in(folder):
            raise Conflict(unmerged)
        raise GitFailed(f"Cannot rebase commit {commit[:12]}: {commands.words(ran, GIT_SECONDS)}")
    return git(folder, "write-tree", environment=into_root)


def _refuse_edited_merge(root: Path, merge: str) -> None:
    """A rebase leaves merges out, and with them whatever someone wrote in the merge itself."""
    patch = git(root, "-c", "core.quotePath=false", "diff-tree", "--no-commit-id", "--cc", merge).splitlines()
    if files := [line.removeprefix("diff --cc ") for line in patch if line.startswith("diff --cc ")]:
        raise Conflict(files)


def tree_of(root: Path, commit: str) -> str:
    return git(root, "rev-parse", f"{commit}^{{tree}}")


def commit_like(root: Path, original: str, tree: str, parent: str) -> str:
    shown = git(
        root,
        *("log", "-1", "--no-show-signature", "--encoding=UTF-8", "--date=raw"),
        *("--format=format:%an%x00%ae%x00%ad%x00%B", original, "--"),
    )
    name, email, date, message = shown.split("\0", 3)
    author = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": email, "GIT_AUTHOR_DATE": f"@{date}"}
    return make_commit(root, tree, [parent], f"{message}\n", author)


def make_commit(root: Path, tree: str, parents: Sequence[str], message: str, author: Mapping[str, str]) -> str:
    # Unlike `git commit`, commit-tree does not read this setting.
    signs = query(root, "config", "--type=bool", "commit.gpgSign") == "true"
    options = [*(["-S"] if signs else []), *(part for parent in parents for part in ("-p", parent))]
    ran = commands.attempt(
        root,
        *("-c", "i18n.commitEncoding=UTF-8", "commit-tree", *options, tree),
        stdin=message,
        timeout=SIGN_SECONDS,
        environment={**identity(root), **author},
    )
    if ran.code == 0:
        return ran.out.strip()
    said = commands.words(ran, SIGN_SECONDS)
    if not signs:
        raise GitFailed(f"Git cannot make a commit in {root}: {said}")
    raise GitFailed(
        f"Git cannot sign a commit with {_signer(root)}: {said}\n"
        "Bob never switches signing off. Unlock your key, so that `git commit` works without a prompt."
    )


def _signer(root: Path) -> str:
    kind = query(root, "config", "gpg.format") or "openpgp"
    usual = {"ssh": "ssh-keygen", "x509": "gpgsm"}.get(kind) or query(root, "config", "gpg.program") or "gpg"
    return query(root, "config", f"gpg.{kind}.program") or usual
