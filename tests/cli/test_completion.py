"""Following `bob completion --help` to the letter, in the real shells."""

import os
import pty
import re
import select
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support import tools
from support.bob import eventually
from support.repeats import long

pytestmark = pytest.mark.slow
TYPED = "bob sprint run --ta"


@pytest.fixture
def follow(bob, monkeypatch):
    def follow(heading, *shell):
        lines = re.search(rf"^{heading}:\n\n((?:    .*\n)+)", bob.text("completion", "--help").out, re.MULTILINE)[1]
        monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{Path(sys.executable).parent}")
        subprocess.run([*shell, "-c", lines], check=True)

    return follow


@pytest.mark.parametrize("name", ["bash", *long("zsh")])
def test_the_first_tab_completes_in_a_new_terminal(name, follow, monkeypatch):
    shell = shutil.which("bash") if name == "bash" else tools.need("shells") / "env/bin/zsh"
    follow(name, shell)
    monkeypatch.setenv("TERM", "xterm")
    keys, device = pty.openpty()
    screen = bytearray()

    def shows(pattern):
        while select.select([keys], [], [], 0)[0]:
            screen.extend(os.read(keys, 65536))
        return re.search(pattern, screen)

    with subprocess.Popen([shell, "-i"], stdin=device, stdout=device, stderr=device, start_new_session=True) as running:
        try:
            eventually(lambda: shows(rb"[$#%] "))
            os.write(keys, f"{TYPED}\t".encode())
            assert eventually(lambda: shows(b"sk-timeout"))
        finally:
            running.kill()
            os.close(keys)
            os.close(device)


@pytest.mark.long
def test_fish_completes(follow):
    fish = tools.need("shells") / "env/bin/fish"
    follow("fish", fish)
    assert "--task-timeout" in subprocess.check_output([fish, "-c", f"complete -C '{TYPED}'"], text=True)


@pytest.mark.long
def test_powershell_completes(follow, monkeypatch):
    folder = tools.need("shells") / "env"
    monkeypatch.setenv("DOTNET_ROOT", str(folder / "lib/dotnet"))
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{folder}/lib/dotnet")
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    follow("PowerShell", folder / "bin/pwsh")
    press = f"(TabExpansion2 '{TYPED}' {len(TYPED)}).CompletionMatches.CompletionText"
    assert subprocess.check_output([folder / "bin/pwsh", "-c", press], text=True).split() == ["--task-timeout"]


@pytest.mark.parametrize("command", ["worker", "serve"])
def test_other_commands_help_goes_beyond_their_summary_too(bob, command):
    assert bob.text(command, "--help").out.count("SIGTERM") == bob.text(command, "-h").out.count("SIGTERM") > 0
    assert "SIGTERM" not in bob.text("--help").out
