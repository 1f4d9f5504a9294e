"""The repository in which a home works on a sprint: the submitter's own, or else a clone in Bob's home.

A clone has no checkout and no branches, and is never registered.
"""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.runtime.home import Home
from bobcrew.workshops.software.delivery import commands
from bobcrew.workshops.software.delivery import remote as remotes
from bobcrew.workshops.software.git import git, query
from bobcrew.workshops.software.plan import Origin, Sprint

CLONES = "clones"
FETCHED = "refs/bob/fetched"


def is_away(home: Home, sprint: Sprint) -> bool:
    """Whether the checkout is another machine's, or is no longer where it was."""
    origin = sprint.origin
    return origin is not None and (origin.home != home.id or not (sprint.site.root / ".git").exists())


def root_of(home: Home, sprint: Sprint) -> Path:
    return folder_for(home, sprint) / sprint.site.root.name if is_away(home, sprint) else sprint.site.root


def folder_for(home: Home, sprint: Sprint) -> Path:
    """What holds the clone of a sprint that roams. Its time of change is when the clone was last used."""
    assert sprint.origin is not None
    # Leases and cached checks go by the path, which two machines must therefore not share.
    made_from = f"{home.id} {sprint.site.remote} {sprint.origin.model_dump_json()}"
    return home.path / CLONES / hashlib.sha256(made_from.encode()).hexdigest()[:12]


def opened(home: Home, sprint: Sprint) -> Path:
    """The same, made if need be. Raises Unreachable for a clone whose remote does not answer."""
    root, remote = root_of(home, sprint), str(sprint.site.remote)
    if sprint.origin and is_away(home, sprint):
        if not root.exists():
            _make(root, remote, sprint.origin)
        root.parent.touch()
        _connect(root, remote, sprint.origin)
    return root


def remember(root: Path, commit: str) -> None:
    """A fetch moves no ref, and without one the next would bring the whole history again."""
    query(root, "update-ref", FETCHED, commit)


def _make(root: Path, remote: str, origin: Origin) -> None:
    root.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=root.parent))
    try:
        git(draft, "init", "--quiet", "--template=")
        git(draft, "config", "--", f"remote.{remote}.url", origin.urls[-1])
        if len(origin.urls) > 1:
            git(draft, "config", "--", _rewrite(origin), origin.urls[-1])
        for part, value in origin.user.items():
            git(draft, "config", "--", f"user.{part}", value)
        (draft / ".git/info").mkdir()
        (draft / ".git/info/exclude").write_text("".join(f"{line}\n" for line in origin.excluded), encoding="utf-8")
        # Another thread may have made it meanwhile.
        with suppress(OSError):
            draft.rename(root)
    finally:
        processes.remove_tree(draft)


def _connect(root: Path, remote: str, origin: Origin) -> None:
    """The submitter's git may rewrite the address, such as to SSH. Only one of the two may work from here."""
    if _ask(root, remote).code == 0:
        return
    if len(origin.urls) > 1 and query(root, "config", "--local", "--unset", _rewrite(origin)) is None:
        git(root, "config", "--", _rewrite(origin), origin.urls[-1])
    ran = _ask(root, remote)
    if ran.code != 0:
        raise remotes.Unreachable(
            f"This machine cannot read {' or '.join(origin.urls)}: {commands.words(ran, remotes.ANSWER_SECONDS)}\n"
            "Give its git access to that address, without a prompt."
        )


def _ask(root: Path, remote: str) -> processes.Finished:
    return commands.attempt(root, "ls-remote", "--", remote, "HEAD", timeout=remotes.ANSWER_SECONDS)


def _rewrite(origin: Origin) -> str:
    return f"url.{origin.urls[0]}.insteadOf"
