"""The preview command, which runs in the worktree for as long as the agent is open."""

import socket
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bobcrew.runtime import processes
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.processes.background import beside
from bobcrew.workshops.software.git import GitFailed
from bobcrew.workshops.software.sprint.worktree import Worktree

START_SECONDS = 2.0
"""The agent opens after this, or as soon as the preview listens on its port or ends."""
SHOWN_CHARACTERS = 600
_WRITTEN = "preview wrote "


@dataclass(frozen=True, kw_only=True)
class Preview:
    command: str
    worktree: Worktree
    log: Path
    context: Context

    @contextmanager
    def running(self, ports: Mapping[str, str]) -> Iterator[None]:
        context, port, before = self.context, ports["BOB_PORT"], self._files()
        processes.Log(self.log).write(f"$ {self.command}")
        variables = {**ports, "PORT": port}
        with beside(
            self.command, folder=self.worktree.folder, environment=variables, log=self.log, watch=context.watch
        ) as child:
            listens, deadline = False, time.monotonic() + START_SECONDS
            while not (child.has_exited or (listens := _listens(int(port))) or time.monotonic() > deadline):
                context.check()
                time.sleep(0.05)
            self._note_written(self._files() - before)
            if ended := child.has_exited:
                self._report_end(child, "at once")
            else:
                where = f"at http://127.0.0.1:{port}" if listens else f"with BOB_PORT={port}"
                context.progress(f"The preview runs {where}. Its log: {self.log}")
            try:
                yield
            finally:
                self._note_written(self._open_for_writing(child))
            if child.has_exited and not ended:
                self._report_end(child, "before the agent did")

    def _report_end(self, child: processes.Child, when: str) -> None:
        # Its last lines are being read on another thread.
        deadline = time.monotonic() + START_SECONDS
        while child.finished.code is None and time.monotonic() < deadline:
            time.sleep(0.02)
        ran = child.finished
        ending = f"The preview command ended {when}, with exit code {ran.code}. Its log: {self.log}"
        self.context.progress(f"{ending}\n{ran.tail(SHOWN_CHARACTERS)}".strip())

    def _files(self) -> set[str]:
        with suppress(GitFailed):
            return set(self.worktree.uncommitted())
        return set()

    def _open_for_writing(self, child: processes.Child) -> set[str]:
        """Only Linux tells how a file is open."""
        folder, names = self.worktree.folder.resolve(), set()
        for process in processes.members(child.identity):
            with suppress(psutil.Error):
                paths = (Path(file.path) for file in process.open_files() if getattr(file, "mode", "r") != "r")
                names |= {path.relative_to(folder).as_posix() for path in paths if path.is_relative_to(folder)}
        return names

    def _note_written(self, names: set[str]) -> None:
        if names := {name for name in names if name.isprintable()}:
            with self.context.write() as session:
                known = written(self.context, self.worktree.name)
                self.context.note(session, f"{_WRITTEN}{self.worktree.name}", sorted({*known, *names}))


def written(context: Context, worktree: str) -> list[str]:
    """The files that the preview was seen to write: before the agent opened, or by having them open."""
    return context.recall(f"{_WRITTEN}{worktree}", list[str]) or []


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
