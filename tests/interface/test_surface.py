"""What programs rely on, other than JSON: the Python API, commands, flags, routes, variables and extras."""

import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

import bobcrew
from bobcrew.runtime import settings
from support.served import served
from support.snapshot import hold

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def test_the_python_api_the_variables_and_the_extras():
    hold("python", set(bobcrew.__all__))
    hold("variable", {"BOB_HOME", *settings.variables()})
    hold("extra", set(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]))


def test_the_commands_and_flags(reference):
    found = set()
    for path, command in reference["commands"]():
        taken = reference["arguments"](command)
        # A new argument that is required changes this line.
        found.add(f"{path} needs {sum(one.required for one in taken)}" if command.default_command else path)
        for one in taken:
            forms = [*reference["flags"](one), *[f"argument {one.index}"] * (one.index is not None)]
            values = [""] if one.is_flag() else [f" {choice}" for choice in one.get_choices() or ["VALUE"]]
            found |= {f"{path} {form}{value}" for form in forms for value in values}
    hold("command", found)


def test_the_command_reference_is_that_of_the_code(reference):
    assert reference["PAGE"].read_text(encoding="utf-8") == reference["page"](), "Run scripts/commands.py"


def test_tab_completes_commands_flags_and_choices_in_bash(bob, tmp_path):
    def offered(line):
        words = " ".join(f"'{word}'" for word in line.split(" "))
        press = f"COMP_WORDS=({words}); COMP_CWORD={line.count(' ')}; COMP_LINE='{line}'; COMP_POINT={len(line)}; _bob"
        script = f'source {tmp_path}/bob.bash; {press}; echo "${{COMPREPLY[*]}}"'
        return set(subprocess.run([shutil.which("bash"), "-c", script], capture_output=True, text=True).stdout.split())

    (tmp_path / "bob.bash").write_text(bob.text("completion", "bash").out)
    assert offered("bob spr") == {"sprint"}
    assert offered("bob mc terrain f") == {"fill", "flatten"}
    assert offered("bob sprint run --ta") == {"--task-timeout"}
    assert offered("bob channel approve --as ") == {"owner", "guest"}
    assert "--no-yes" not in offered("bob say --")
    assert all("sprint" in bob("completion", shell)["script"] for shell in ("zsh", "fish", "powershell"))


def test_the_routes(home):
    with served() as web:
        document = web.request("GET", "/openapi.json").json
    found = {f"{method.upper()} {path}" for path, methods in document["paths"].items() for method in methods}
    for name, shape in document["components"]["schemas"].items():
        found |= {f"{name}.{field}" for field in shape.get("properties", ())}
    hold("route", found | {f"Said needs {document['components']['schemas']['Said']['required']}"})
