"""Runs checks. They see a clean copy of a commit, never the folder that an agent worked in."""

import hashlib
import os
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from bobcrew import __version__
from bobcrew.runtime import leases, processes
from bobcrew.runtime.errors import Busy
from bobcrew.runtime.home import Home
from bobcrew.runtime.secrets import redact
from bobcrew.workshops.software import checkouts, ports
from bobcrew.workshops.software.config import Check, Config
from bobcrew.workshops.software.gates import imports
from bobcrew.workshops.software.gates.changes import EXECUTABLE, LINK
from bobcrew.workshops.software.gates.recording import Recording
from bobcrew.workshops.software.gates.runner_files import Earlier
from bobcrew.workshops.software.gates.runs import Run, signs_in
from bobcrew.workshops.software.gates.verdict import OUTPUT_CHARACTERS

_TURN_SECONDS = 0.05
_TELLING_VARIABLES = ("PATH", "VIRTUAL_ENV", "PYTHONPATH", "PYTEST_ADDOPTS", "NODE_OPTIONS", "GOFLAGS")


@dataclass(frozen=True, kw_only=True)
class Ground:
    """Where, and under which settings, checks run."""

    home: Home
    root: Path
    """The user's repository, which holds every commit in question. It is only read."""
    config: Config
    scratch: Path
    watch: processes.Watch
    ignored: frozenset[str] = frozenset()
    """Commands that fail on the base for a reason that no test accounts for, and that the user said to ignore."""
    founded: bool = False
    """Whether a commit that brings the first code must pass outright, as there is nothing to compare it with."""


def run_set_up(ground: Ground, folder: Path, environment: Mapping[str, str]) -> Run | None:
    """Copy the listed files and run the set-up command. Returns its run if it failed."""
    config = ground.config
    checkouts.copy_ignored(ground.root, folder, config.copy_files)
    if not config.setup:
        return None
    with _desk(ground) as desk:
        variables = {"PYTHONPATH": imports.python_path(desk, ground.root, folder), **environment}
        ran = processes.run(
            config.setup, folder=folder, timeout=config.check_timeout, environment=variables, watch=ground.watch
        )
    if ran.code == 0:
        return None
    output = ran.tail(OUTPUT_CHARACTERS)
    return Run(command=config.setup, code=ran.code, seconds_allowed=config.check_timeout, output=output)


def circumstances(ground: Ground) -> str:
    """A digest of all that Bob knows to bear on a run, apart from the tree and the check."""
    known = (__version__, ground.root, ground.config.setup, [os.environ.get(name) for name in _TELLING_VARIABLES])
    digest = hashlib.sha256(ascii(known).encode())
    for source in (ground.root / name for name in ground.config.copy_files):
        for path in filter(Path.is_file, (source, *sorted(source.rglob("*") if source.is_dir() else ()))):
            with path.open("rb") as file:
                digest.update(os.fsencode(path) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@dataclass(kw_only=True)
class Copy:
    """One commit's clean copy, which is made only once a check has to run."""

    ground: Ground
    commit: str
    tree: str
    checks: Sequence[Check]
    """All that may be asked for, in order."""
    put_back: Sequence[Earlier] = ()
    """Files to replace after set-up."""
    _held: ExitStack = field(default_factory=ExitStack, init=False)
    _folder: Path | None = field(default=None, init=False)
    _ports: Mapping[str, str] = field(default_factory=dict, init=False)
    _failed_set_up: Run | None = field(default=None, init=False)
    _done: set[Check] = field(default_factory=set, init=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def run(self, check: Check, *, lenient: bool) -> Run:
        """With `lenient`, runners go on after a failing test, and those that can leave it out of their exit code."""
        folder = self._folder or self._make()
        if self._failed_set_up and self._failed_set_up.command not in self.ground.ignored:
            return self._failed_set_up
        run = self._execute(check, folder, lenient)
        if not run.green and run.code is not None and not self._done.issuperset(self._ahead_of(check)):
            # It may need what they build. Most do not, which is why a cached check is not simply run again first.
            return self.run_afresh(check, lenient=lenient)
        return run

    def run_afresh(self, check: Check, *, lenient: bool) -> Run:
        """After the checks ahead of it, in another copy, where nothing that it left behind can make it pass."""
        with replace(self) as other:
            for earlier in self._ahead_of(check):
                other.run(earlier, lenient=lenient)
            return other.run(check, lenient=lenient)

    def _ahead_of(self, check: Check) -> Sequence[Check]:
        return self.checks[: self.checks.index(check)]

    def _make(self) -> Path:
        ground = self.ground
        self._ports = self._held.enter_context(ports.reserved(ground.home.store))
        self._folder = self._held.enter_context(checkouts.throwaway(ground.root, self.commit, ground.scratch))
        with ExitStack() as turn:
            if ground.config.setup:
                turn.enter_context(_turn(ground))
            self._failed_set_up = run_set_up(ground, self._folder, self._ports)
        # What was added goes first, as it may stand where an earlier file's folder belongs.
        for earlier in sorted(self.put_back, key=lambda earlier: earlier.entry.exists):
            _put_back(self._folder, earlier)
        return self._folder

    def _execute(self, check: Check, folder: Path, lenient: bool) -> Run:
        ground, seconds = self.ground, check.timeout or self.ground.config.check_timeout
        self._done.add(check)
        with _desk(ground) as desk:
            recording = Recording(folder, desk, lenient=lenient)
            environment = {**self._ports, **recording.environment(ground.root)}
            with _turn(ground), recording.listening():
                ran = processes.run(
                    check.run, folder=folder, timeout=seconds, environment=environment, watch=ground.watch, daemons=True
                )
            found = recording.gather(ran)
        said = "" if ran.code == 0 else redact(f"{ran.out}\n{ran.err}").replace(str(folder), "")
        return Run(
            command=check.run,
            code=ran.code,
            seconds_allowed=seconds,
            output=ran.tail(OUTPUT_CHARACTERS),
            tests=found.tests,
            forgiven=frozenset(found.forgiven),
            signs=signs_in(said),
            unreadable=tuple(dict.fromkeys(found.unreadable)),
        )


@contextmanager
def _desk(ground: Ground) -> Iterator[Path]:
    ground.scratch.mkdir(parents=True, exist_ok=True)
    desk = Path(tempfile.mkdtemp(dir=ground.scratch)).absolute()
    try:
        yield desk
    finally:
        processes.remove_tree(desk)


@contextmanager
def _turn(ground: Ground) -> Iterator[None]:
    """Wait until fewer than `parallel_checks` commands run for this repository, in any process."""
    with ExitStack() as held:
        while not any(_take(held, ground, slot) for slot in range(ground.config.parallel_checks)):
            ground.watch.check()
            time.sleep(_TURN_SECONDS)
        yield


def _take(held: ExitStack, ground: Ground, slot: int) -> bool:
    try:
        held.enter_context(leases.hold(ground.home.store, f"checks:{slot}:{ground.root.as_uri()}"))
    except Busy:
        return False
    return True


def _put_back(folder: Path, earlier: Earlier) -> None:
    path = folder / earlier.path
    # A link or a file in place of one of its folders would lead the write elsewhere.
    for above in reversed(Path(earlier.path).parents[:-1]):
        if (folder / above).is_symlink() or (folder / above).is_file():
            (folder / above).unlink()
    if path.is_dir() and not path.is_symlink():
        processes.remove_tree(path)
    path.unlink(missing_ok=True)
    if not earlier.entry.exists:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if earlier.entry.mode == LINK:
        path.symlink_to(os.fsdecode(earlier.content))
    else:
        path.write_bytes(earlier.content)
        path.chmod(0o755 if earlier.entry.mode == EXECUTABLE else 0o644)
