import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bobcrew.runtime.errors import BobError
from bobcrew.workshops.minecraft.placement.player import installing
from support import tools

pytestmark = pytest.mark.slow
ARGUMENTS = "install --ignore-scripts --no-audit --no-fund --global=false --engine-strict=false --prefix"
NPM = f"""
[ "$*" = "{ARGUMENTS} $PWD" ] || {{ echo "unexpected: $*" >&2; exit 2; }}
echo "$NODE_EXTRA_CA_CERTS $npm_config_registry $BOB_RCON_PASSWORD" >> "$HOME/calls"
mkdir -p node_modules/mineflayer
"""
FINISH = "cp package.json node_modules/mineflayer/"


@pytest.fixture
def program(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")

    def write(name, script):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    return write


def install(home, check=lambda: None):
    return installing.installed(home, check)


def left_in(home):
    return [path.name for path in (home / "minecraft").iterdir()]


def test_the_first_use_installs_the_pinned_packages_with_the_users_npm_settings(program, tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "bobcrew")
    program("npm", NPM + FINISH)
    for name, value in {"NODE_EXTRA_CA_CERTS": "ca.pem", "npm_config_registry": "mirror"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("BOB_RCON_PASSWORD", "secret")
    folder = install(tmp_path)
    assert install(tmp_path) == folder
    assert (tmp_path / "user" / "calls").read_text() == "ca.pem mirror \n"
    pinned = json.loads((folder / "package.json").read_text())["dependencies"]
    assert {f"{name}@{version}" for name, version in pinned.items()} < set(tools.WANTED[tools.minecraft].split())
    assert caplog.text.count("Installing mineflayer 4.39.0") == 1


@pytest.mark.parametrize(("ending", "cause"), [("echo E404 gone >&2; exit 1", "E404 gone"), ("", "no reason")])
def test_a_failed_install_says_why_and_leaves_nothing(program, tmp_path, ending, cause):
    program("npm", NPM + ending)
    with pytest.raises(BobError, match=f"(?s){cause}.*try again"):
        install(tmp_path)
    assert left_in(tmp_path) == []


def test_a_cancelled_install_leaves_nothing(program, tmp_path):
    program("npm", NPM + "sleep 100")
    with pytest.raises(ZeroDivisionError):
        install(tmp_path, lambda: 1 / 0)
    assert left_in(tmp_path) == []


def test_two_installs_at_once_both_get_one_whole_copy(program, tmp_path):
    program("npm", NPM + 'until [ "$(wc -l < "$HOME/calls")" = 2 ]; do sleep 0.02; done\n' + FINISH)
    with ThreadPoolExecutor() as pool:
        (folder,) = set(pool.map(install, [tmp_path] * 2))
    assert left_in(tmp_path) == [folder.name]
    assert (folder / "node_modules/mineflayer/package.json").exists()


def test_what_a_killed_install_left_is_cleared_and_a_running_ones_is_not(program, tmp_path):
    program("npm", NPM + FINISH)
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    for pid in (ended.pid, os.getpid()):
        (tmp_path / "minecraft" / f"installing-{pid}-x" / "node_modules").mkdir(parents=True)
    folder = install(tmp_path)
    assert sorted(left_in(tmp_path)) == [f"installing-{os.getpid()}-x", folder.name]


def test_without_node_or_npm_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(BobError, match=r"no `node`.*nodejs.org.*RCON"):
        installing.node()
    with pytest.raises(BobError, match=r"no `npm`.*nodejs.org"):
        install(tmp_path)


def test_node_20_will_do_and_19_will_not(program, tmp_path):
    program("node", "echo v20.0.0")
    assert installing.node() == str(tmp_path / "bin" / "node")
    program("node", "echo v19.9.0")
    with pytest.raises(BobError, match=r"v19\.9\.0 is too old"):
        installing.node()
    program("node", "echo broken library >&2; exit 1")
    with pytest.raises(BobError, match="does not run: broken library"):
        installing.node()
