"""The README's commands, from a fresh copy of the project and from an install outside it."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from support import tools
from support.bob import Repository, read_independently
from support.repeats import long

pytestmark = [pytest.mark.slow, pytest.mark.new_home]


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A fresh clone, with pip kept off the network."""
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # pip reads this as --no-compile.
    copy = tmp_path / "a clone"
    shutil.copytree(tools.ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    return Repository.create(copy, {}).root


def readme_command():
    return shlex.split(re.search(r"^scripts/run .*", (tools.ROOT / "README.md").read_text(), re.MULTILINE)[0])


def assert_builds_the_castle(bob):
    bob.separate = True
    built = bob(*readme_command()[1:])
    blocks = read_independently(built.file(".schem"))
    assert f"{len(blocks):,} blocks" in built.said
    assert len(blocks) > 10_000
    return built


@pytest.mark.long
@pytest.mark.timeout(600)
def test_the_readme_command_sets_itself_up_and_builds_the_pictured_castle(bob, project, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(tools.need("wheels")))
    bob.program = project / readme_command()[0]
    built = assert_builds_the_castle(bob)
    pictured = re.search(r"!\[.*?\]\((.*?)\)", (project / "README.md").read_text())[1]
    made, shown = (Image.open(path).convert("RGB") for path in (built.file(".png"), project / pictured))
    differences = [abs(a - b) for a, b in zip(made.reduce(8).tobytes(), shown.reduce(8).tobytes(), strict=True)]
    assert max(differences) < 16, "draw the README's picture again: docs/development.md has the command"
    assert "Setting up" in built.err
    assert "Setting up" not in bob("jobs").err


def environment_with_libraries(folder):
    """The test above installs Bob's libraries afresh, which takes a minute. These are lent."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (libraries,) = folder.glob("lib/*/site-packages")
    for library in Path(pytest.__file__).parents[1].iterdir():
        if "bobcrew" not in library.name:
            (libraries / library.name).symlink_to(library)
    assert subprocess.run([folder / "bin/python", "-c", "import bobcrew"], capture_output=True).returncode
    return folder / "bin/python"


@pytest.mark.parametrize("source", ["wheel", *long("git")])
def test_an_install_outside_the_checkout_does_the_same_job(source, bob, project, repo, tmp_path, monkeypatch):
    if source == "wheel":
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", project]
        subprocess.run(build, check=True, env=os.environ | {"PYTHONPATH": str(tools.need("builders") / "libraries")})
    else:
        monkeypatch.setenv("PIP_FIND_LINKS", str(tools.need("wheels")))
    requirement = next((tmp_path / "dist").glob("*.whl")) if source == "wheel" else f"git+{project.as_uri()}"
    python = environment_with_libraries(tmp_path / "env")
    subprocess.run([python, "-m", "pip", "install", "--quiet", requirement], check=True)
    shutil.rmtree(project)
    bob.program = tmp_path / "env/bin/bob"
    assert_builds_the_castle(bob)
    assert bob("init")["files"]
    assert bob("skills")["bank"]
    sprint = bob("sprint", "run", "Add a note", "--agent", "command:cat > note")
    assert "Add a note" in repo.git("show", f"{sprint['branch']}:note")
