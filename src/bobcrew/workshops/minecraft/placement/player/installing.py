"""Finds Node.js, and installs mineflayer in Bob's home on first use."""

import json
import logging
import os
import re
import shutil
import tempfile
from pathlib import Path

import psutil

from bobcrew.runtime import processes
from bobcrew.runtime.errors import BobError
from bobcrew.workshops.minecraft.placement.world import Check

PACKAGES = {"mineflayer": "4.39.0", "minecraft-data": "3.119.0"}
OLDEST_NODE = 20
INSTALL_SECONDS = 900
_NPM = (
    *("install", "--ignore-scripts", "--no-audit", "--no-fund", "--global=false"),
    # mineflayer asks for Node 22, and runs on 20.
    "--engine-strict=false",
)
_GET_NODE = f"Install Node.js {OLDEST_NODE} or later from https://nodejs.org, or connect by RCON, which needs none."

log = logging.getLogger(__name__)


def folder_in(home: Path) -> Path:
    """It exists only once it is complete."""
    return home / "minecraft" / f"mineflayer-{PACKAGES['mineflayer']}"


def node() -> str:
    found = shutil.which("node")
    if found is None:
        raise BobError(f"The player bot needs Node.js, and there is no `node` on the PATH. {_GET_NODE}")
    ran = processes.run([found, "--version"], folder=Path(found).parent, timeout=60)
    version = re.match(r"v(\d+)\.\S+", ran.out)
    if version is None:
        raise BobError(f"{found} does not run: {ran.tail(200) or 'it printed nothing'}. {_GET_NODE}")
    if int(version[1]) < OLDEST_NODE:
        raise BobError(f"Node.js {version[0]} is too old for the player bot. {_GET_NODE}")
    return found


def installed(home: Path, check: Check) -> Path:
    folder = folder_in(home)
    if folder.exists():
        return folder
    npm = shutil.which("npm")
    if npm is None:
        raise BobError(f"Bob installs the player bot with npm, and there is no `npm` on the PATH. {_GET_NODE}")
    log.info("Installing mineflayer %s in %s. It takes about 500 MB, once.", PACKAGES["mineflayer"], folder)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        _clear_abandoned(folder.parent)
        draft = Path(tempfile.mkdtemp(prefix=f"installing-{os.getpid()}-", dir=folder.parent))
        try:
            _fill(draft, npm, check)
            draft.rename(folder)
        finally:
            processes.remove_tree(draft)
    except OSError as error:
        # Of two at once, the first to finish has installed it for both.
        if not folder.exists():
            raise BobError(f"Cannot write to {folder.parent}: {error.strerror}. Check its free space.") from error
    log.info("Installed mineflayer.")
    return folder


def _fill(draft: Path, npm: str, check: Check) -> None:
    (draft / "package.json").write_text(json.dumps({"private": True, "dependencies": PACKAGES}))
    # Trusted, since an .npmrc may name any token, and no package's script runs.
    ran = processes.run(
        [npm, *_NPM, "--prefix", str(draft)],
        folder=draft,
        timeout=INSTALL_SECONDS,
        watch=processes.Watch(check=check),
        trusted=True,
    )
    if ran.code != 0 or not (draft / "node_modules" / "mineflayer" / "package.json").exists():
        cause = f"it took over {INSTALL_SECONDS} s" if ran.code is None else ran.tail(600) or "it gave no reason"
        raise BobError(f"npm could not install mineflayer: {cause}\nCheck the network and `npm ping`, then try again.")


def _clear_abandoned(parent: Path) -> None:
    for draft in parent.iterdir():
        if (owner := re.match(r"installing-(\d+)-", draft.name)) and not psutil.pid_exists(int(owner[1])):
            processes.remove_tree(draft)
