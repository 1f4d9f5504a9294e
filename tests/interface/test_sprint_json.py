"""The JSON of every command that runs, steers or shows a sprint. The model's answers are model-written."""

import pytest

from support.hosted import hosted
from support.model_server import Call
from support.snapshot import hold
from support.terminal import Sitting

pytestmark = pytest.mark.slow


@pytest.fixture
def forge(repo, crew, tmp_path, monkeypatch):
    crew.configure(checks=["true"], retries=0, collaborators=0)
    with hosted("github", repo, tmp_path, monkeypatch) as made:
        yield made


def test_the_json_of_a_sprint_that_has_something_in_every_list(repo, crew, forge, seen, tmp_path):
    once = repr(str(tmp_path / "once"))
    shaky = f"def test_shaky():\n    assert not os.path.exists('a') or os.path.exists({once}) or os.mkdir({once})\n"
    repo.commit({"test_x.py": f"import os\n{shaky}def test_red():\n    assert False\n"})
    repo.git("push", "origin", "main")
    seen("init --check 'pytest -q'")
    crew.task("a", "echo Working; touch a; mkdir -p .ai/skills; echo A lesson. > .ai/skills/new.md")
    job = seen("sprint run")["id"]
    seen(f"jobs show {job}", f"jobs follow {job}", "jobs", "sprint logs")
    forge.hub.merge(1)
    seen("sprint sync")
    hold("a full sprint's json", seen)


def test_the_json_of_a_sprint_that_is_stopped_and_taken_up(bob, crew, forge, seen):
    def killed(title):
        """A sprint whose agent has left a file uncommitted, and does the task when it is called again."""
        crew.task(title, 'touch "$BOB_TASK"; test $call != 1 || hold')
        running = bob.start("sprint", "run")
        crew.held(title)
        running.kill()
        running.wait()
        return seen("status")["interrupted"]

    killed("a")
    seen("resume", "resume restart", "resume discard", "next", code=3)
    seen("resume restart --force")
    killed("b")
    seen("sprint steer Hurry", "sprint pause", "resume continue")
    seen(f"jobs resume {killed('c')}")
    killed("d")
    seen("resume discard --force", "backlog remove t4")
    seen(f"jobs cancel {killed('e')}", "backlog remove t5")
    killed("f")
    seen("sprint stop")
    hold("a stopped sprint's json", seen)


def test_the_json_of_a_sprint_that_asks(bob, repo, crew, forge, seen):
    crew.task("a", "echo '# a' >> .bob/config.toml")
    seen("sprint run", code=1)
    seen("next", code=3)
    seen("approve")
    crew.task("b", "echo '# b' >> .bob/config.toml")
    seen("sprint run", code=1)
    seen("approve --reject", "backlog remove t2")
    away = forge.hub.bare.with_name("away")
    for title, answer in {"c": "jobs answer {id} continue", "d": "next continue"}.items():
        crew.task(title, f"touch {title}; mv {forge.hub.bare} {away}")
        stopped = seen("sprint run", code=3)
        away.rename(forge.hub.bare)
        seen(answer.format(id=stopped["id"]))
    hold("an asking sprint's json", seen)


def test_the_json_of_pairing(bob, forge, seen):
    seen("pair Greet", code=3)
    at = Sitting(bob, "pair", "Greet", "--agent", "command:touch greeting", "--json")
    seen.note(["pair"], at.ends(0))
    hold("pairing's json", seen)


def test_the_json_of_a_retrospective(crew, seen, request):
    crew.configure(retries=0, collaborators=0)
    crew.task("Idle", "true")
    cited = [{"sprint": seen("sprint run", code=1)["id"], "quote": "t1 failed: Idle"}]
    model = request.getfixturevalue("model")
    model.script(Call({"proposals": [{"text": "Why.", "citations": cited, "action": "hint", "change": "1 agent"}]}))
    seen("retro", "retro show", "retro list")
    hold("a retrospective's json", seen)
