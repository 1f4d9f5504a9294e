"""A disk for each machine that can be filled. Neither kind takes anything from the real one."""

import ctypes
import errno
import os
import resource
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

MEGABYTES = 48
_PROGRAMS = {name: shutil.which(name, path=f"{os.defpath}:/usr/sbin:/sbin") for name in ("unshare", "mount")}


def disk_at(folder):
    folder.mkdir(parents=True, exist_ok=True)
    if all(_PROGRAMS.values()):
        mounting = f'{_PROGRAMS["mount"]} -t tmpfs -o size={MEGABYTES}m,mode=700 none "$0" && echo mounted && read -r _'
        piped = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        keeper = subprocess.Popen([_PROGRAMS["unshare"], "-rm", "sh", "-c", mounting, folder], **piped)
        if keeper.stdout.readline():
            return Small(folder, keeper)
        keeper.communicate()
    return Limited(folder)


def enter(keeper):
    """Have this process see the disk that another keeps."""
    libc = ctypes.CDLL(None, use_errno=True)
    for kind in ("user", "mnt") if keeper else ():
        with Path(f"/proc/{keeper}/ns/{kind}").open() as namespace:
            assert libc.setns(namespace.fileno(), 0) == 0, os.strerror(ctypes.get_errno())


class Small:
    how = f"ENOSPC, on a tmpfs of {MEGABYTES} MB in a mount namespace"

    def __init__(self, folder, keeper):
        self._keeper, self.keeper = keeper, keeper.pid
        self.seen = Path(f"/proc/{keeper.pid}/root{folder}")
        """Where this process finds its files."""

    def fill(self, pid):
        with (self.seen / "filler").open("wb", buffering=0) as filler:
            for _ in range(MEGABYTES + 1):
                try:
                    filler.write(bytes(1 << 20))
                except OSError as error:
                    assert error.errno == errno.ENOSPC  # noqa: PT017
                    return
        raise AssertionError("This is not the small disk")

    def free(self, pid):
        (self.seen / "filler").unlink()

    def close(self):
        self._keeper.communicate()


class Limited:
    how, keeper = "EFBIG, by RLIMIT_FSIZE, as this machine allows no mount namespace", None

    def __init__(self, folder):
        self.seen = folder

    def fill(self, pid):
        _limit(pid, 0)

    def free(self, pid):
        _limit(pid, resource.getrlimit(resource.RLIMIT_FSIZE)[0])

    def close(self):
        pass


def _limit(pid, size):
    for process in [worker := psutil.Process(pid), *worker.children(recursive=True)]:
        with suppress(ProcessLookupError):
            resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
