"""What programs rely on: the Python API, commands, flags, JSON fields, routes, variables and extras.

`fixtures/interface.txt` has a line for each. No line may go. To add the new ones, run these tests with RECORD=1.
"""

import os
import runpy
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

import bobcrew
from bobcrew.runtime import settings
from support import writing
from support.bob import Bob
from support.served import served

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
SNAPSHOT = ROOT / "tests" / "fixtures" / "interface.txt"
RECORD = bool(os.environ.get("RECORD"))
TYPES = {str: "text", int: "number", float: "number", bool: "boolean", list: "list", dict: "object"}
MAPS = ("tables", "changed", "materials", "stacks", "trade_offs", "names", "affinities", "schema")
"""Their keys are data."""


@pytest.fixture(scope="module")
def reference():
    return runpy.run_path(str(ROOT / "scripts" / "commands.py"))


def hold(kind, found):
    lines = set(SNAPSHOT.read_text().splitlines())
    kept = {line.removeprefix(f"{kind}: ") for line in lines if line.startswith(f"{kind}: ")}
    assert sorted(kept - found) == [], "Programs rely on these."
    if RECORD:
        SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(lines | {f"{kind}: {one}" for one in found})))
    else:
        assert sorted(found - kept) == [], "These become a promise. If that is meant, run this with RECORD=1."


def fields(value, path=""):
    if path and value is not None:
        yield f"{path} is {TYPES[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")
    elif isinstance(value, dict) and not path.endswith(MAPS):
        for key, item in value.items():
            yield f"{path}.{key}"
            yield from fields(item, f"{path}.{key}")


@pytest.fixture
def seen(reference, monkeypatch):
    """The fields that each command has printed so far."""
    found, call, names = set(), Bob.__call__, [path for path, _ in reference["commands"]()]

    def recording(self, *arguments, code=0):
        ran, line = call(self, *arguments, code=code), f"bob {' '.join(map(str, arguments))} "
        command = max((name for name in names if line.startswith(f"{name} ")), key=len)
        # A field that has a type needs no line of its own.
        printed = set(fields(ran.json))
        typed = {one.partition(" ")[0] for one in printed if " " in one}
        found.update(f"{command} {one}" for one in printed - typed)
        return ran

    monkeypatch.setattr(Bob, "__call__", recording)
    return found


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


def test_the_json_of_the_conversation(bob, model, seen, tmp_path):
    plan, text, verdict = writing.email()
    model.script("Hello.", plan, writing.notes(), text, verdict)
    (tmp_path / "messages.jsonl").write_text('{"text": "hello"}\n')
    for line in (
        *("say hello", "say /status", "room create shed", "room invite shed coder", "room remove shed coder"),
        *("room list", "room show", "room export", "room log", "peek general"),
        *("bots list", "bots show coder", "bots add cook --role Cooks", "bots remove cook", "bots theme"),
        *("memory add blue", "memory list", "memory search blue", "memory forget 1"),
        *("reminders add tomorrow call", "reminders list", "reminders cancel 1"),
        *(f"route {tmp_path}/messages.jsonl", "model", "service status", "completion zsh"),
    ):
        bob(*line.split())
    bob("doc", "Write to my landlord", "--yes")
    bob("cost")
    bob("store", "backup", tmp_path / "bob.tar.gz")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOB_HOME", str(tmp_path / "restored"))
        bob("store", "restore", tmp_path / "bob.tar.gz")
    bob("channel", "add", "telegram", "--no-check", code=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOB_TELEGRAM__TOKEN", "1:a-dummy-token")
        bob("channel", "add", "telegram", "--no-check", "--owner", "5")
    for line in ("channel list", "channel revoke telegram 5", "channel remove telegram", "service install --dry-run"):
        bob(*line.split())
    hold("conversation's json", seen)


def test_the_json_of_software(bob, repo, crew, seen, tmp_path):
    crew.script("a", "touch a")
    crew.script("b", "echo '# b' >> .bob/config.toml")
    bob("status")
    bob("init", "--check", "true")
    repo.commit({})
    (tmp_path / "tasks.md").write_text("- [ ] c\n")
    for line in (
        *("backlog add a", "backlog add b", f"backlog import {tmp_path}/tasks.md", "backlog edit t3 --details More"),
        *("backlog reorder t3 --first", "backlog show t3", "backlog remove t3", "backlog list"),
        *("adr new --title Cents", "adr list", "adr show 1", "hints set 1 agent", "hints list", "hints clear"),
    ):
        bob(*line.split())
    job = bob("sprint", "run", "--parallel", "1", code=1)["id"]
    for line in (
        *("status", "status --all", "approve --show", "answer", "why", "jobs list", f"jobs show {job}"),
        *("sprint journal", "sprint logs", "sprint clean", "approve", "feedback --list", "retro list"),
        *("skills list --bank", "skills show tests-that-can-fail --bank", "skills add tests-that-can-fail --yes"),
        *("intent new Shop", "intent list", "intent show shop", "intent pause shop", "intent resume shop"),
        *("intent edit shop --problem None", "intent prioritize shop", "intent complete shop"),
    ):
        bob(*line.split())
    bob("doctor", code=None)
    crew.script("d", "case $call in 1) hold;; *) touch d;; esac")
    running = bob.start("sprint", "run", "d")
    crew.held("d")
    running.kill()
    running.wait()
    bob("resume", "review")
    bob("resume", "continue")
    hold("software's json", seen)


def test_the_json_of_minecraft(bob, rcon, seen):
    server, site = f"--rcon {rcon.address}", "--at 0,70,0 --yes"
    bob("say", "build a small minecraft well")
    bob.say("you choose the rest")
    for line in (
        *("project status", "project log", "project brief", "project reset"),
        *("mc build well --out well.schem --preview well.png", "mc info well.schem", "mc convert well.schem well.nbt"),
        *("mc gallery add well.schem", "mc gallery list", "mc gallery search well"),
        *(f"mc build well.schem {server} {site}", f"mc builds {server}", f"mc undo {server} --yes"),
        *(f"mc server add home {server}", "mc server list", "mc server check", "mc server use home"),
        *("mc server allow Alex", "mc server region 0,0,0,9,99,9", "mc server remove home"),
    ):
        bob(*line.split())
    hold("minecraft's json", seen)
