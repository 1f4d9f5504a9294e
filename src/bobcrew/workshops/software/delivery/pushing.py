"""Pushing commits under a lease, past the user's own pre-push hook."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bobcrew.runtime import processes
from bobcrew.runtime.errors import BobError
from bobcrew.runtime.secrets import without_tokens
from bobcrew.workshops.software import checkouts
from bobcrew.workshops.software.config import Config
from bobcrew.workshops.software.delivery import commands, copies
from bobcrew.workshops.software.delivery.remote import latest
from bobcrew.workshops.software.git import first_hook, path_in

PUSH_SECONDS = 600.0
"""On top of the time of a check, where a pre-push hook may run one."""


class PushRejected(BobError):
    def __init__(self, message: str, *, output: str = "", by_hook: bool = False, moved: bool = False) -> None:
        super().__init__(f"{message}\n{output}".strip())
        self.output = output
        self.by_hook = by_hook
        """The user's own pre-push hook said no."""
        self.moved = moved
        """Someone else's commits are on the branch. Rebasing onto them would let the push through."""


@dataclass(frozen=True, kw_only=True)
class Update:
    branch: str
    commit: str
    expected: str | None
    """What the remote's branch must still be at. None if it must not exist."""


def command(remote: str, *options: str) -> tuple[str, ...]:
    """`git push`, up to the refs, for those refs alone whatever the user's settings would add."""
    alone = ("--no-follow-tags", "--recurse-submodules=no")
    return ("-c", f"remote.{remote}.mirror=false", "push", *alone, *options, "--", remote)


def swapping(remote: str, there: Mapping[str, str], wanted: Mapping[str, str], *options: str) -> tuple[str, ...]:
    """The whole command that sets each `wanted` ref if it is still as it was `there`. An empty commit is no ref."""
    leases = (f"--force-with-lease={ref}:{there.get(ref, '')}" for ref in wanted)
    return (*command(remote, *options, *leases), *(f"{commit}:{ref}" for ref, commit in wanted.items()))


def overtaken(branch: str, output: str = "") -> PushRejected:
    message = f"Someone else has pushed to {branch}, so Bob left it as it is. Rebase onto their commits."
    return PushRejected(message, output=output, moved=True)


def push(
    root: Path,
    config: Config,
    remote: str,
    updates: Sequence[Update],
    scratch: Path,
    watch: processes.Watch | None = None,
    warrant: Mapping[str, str] | None = None,
) -> None:
    """One push for all. The hook sees the files of the last update, as acceptance tests fail without their code.

    The push deletes the refs of its `warrant`, and changes nothing unless they are still at those commits.
    """
    warrant = warrant or {}
    there = {f"refs/heads/{update.branch}": update.expected or "" for update in updates}
    wanted = {f"refs/heads/{update.branch}": update.commit for update in updates} | dict.fromkeys(warrant, "")
    arguments = swapping(remote, {**there, **warrant}, wanted, *["--atomic"] * bool(warrant))
    if hook := first_hook(root, "pre-push"):
        ran = _push_from_copy(root, config, hook, updates[-1], arguments, scratch, watch)
    else:
        ran = commands.attempt(root, *arguments, timeout=PUSH_SECONDS, watch=watch)
    output = commands.words(ran, PUSH_SECONDS)
    for update in updates if ran.code != 0 else ():
        # The push of a killed Bob runs on, and may have arrived first.
        now = latest(root, remote, update.branch)
        if now not in (update.commit, update.expected):
            raise overtaken(update.branch, output)
        if now != update.commit:
            raise PushRejected(f"The remote '{remote}' did not take {update.branch}.", output=output)


def _push_from_copy(
    root: Path,
    config: Config,
    hook: Path,
    last: Update,
    arguments: Sequence[str],
    scratch: Path,
    watch: processes.Watch | None,
) -> processes.Finished:
    with copies.configured(root, last.commit, scratch, branch=last.branch) as folder:
        checkouts.copy_ignored(root, folder, config.copy_files)
        if config.setup:
            ran = processes.run(config.setup, folder=folder, timeout=config.check_timeout, watch=watch)
            if ran.code != 0:
                output = commands.words(ran, config.check_timeout)
                raise PushRejected(f"`{config.setup}` failed in the copy made for your pre-push hook.", output=output)
        # Git's exit code is the same whoever refused, so a hook of ours calls the user's and notes its answer.
        ours = path_in(folder, "bob-hooks")
        ours.mkdir()
        (ours / "pre-push").write_bytes(os.fsencode(_caller_of(hook, ours / "refused")))
        (ours / "pre-push").chmod(0o700)
        timeout = PUSH_SECONDS + config.check_timeout
        ran = commands.attempt(folder, "-c", f"core.hooksPath={ours}", *arguments, timeout=timeout, watch=watch)
        if (ours / "refused").exists():
            output = commands.words(ran, timeout)
            raise PushRejected(f"Your pre-push hook rejected {last.branch}.", output=output, by_hook=True)
    return ran


def _caller_of(hook: Path, refusal: Path) -> str:
    # A hook may run tests that an agent wrote, so it gets no forge token, unless it has to upload files itself.
    uploads = re.search(rb"git[ -]lfs", hook.read_bytes())
    withheld = () if uploads else sorted(filter(str.isidentifier, set(os.environ) - set(without_tokens(os.environ))))
    return (
        f"#!/bin/sh\nunset GIT_CONFIG_PARAMETERS {' '.join(withheld)}\n"
        f'{shlex.quote(hook.as_posix())} "$@" || {{ : > {shlex.quote(refusal.as_posix())}; exit 1; }}\n'
    )
