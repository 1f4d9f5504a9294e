"""The JSON of a repository's commands. Those that run a sprint are in `test_sprint_json.py`."""

import pytest

from support.model_server import Call
from support.skills import write
from support.snapshot import hold

pytestmark = pytest.mark.slow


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


def test_the_json_of_plans_and_feedback(bob, repo, seen):
    (repo.root / "tasks.md").write_text("- [ ] Add the export\n- [ ] Speed up search\n- no box\n")
    seen("backlog add 'Add the export'", "backlog add Check --after t1 --agent command:true", "backlog import tasks.md")
    seen("adr add Cents", "adr add Pence --supersedes 1", "adr new Euros --supersedes 2", "adr", "adr show 2")
    seen("intent new Shop", "intent", "hints set 1 agent", "hints set I prefer pairing", "hints", "hints clear mode")
    seen("feedback 'Drop t3. Drop t1.'", code=3)
    seen("answer", "status", "status --all")
    seen(f"answer {seen('answer')['waiting'][0]['id']} apply")
    seen("feedback 't1 crashes on an empty cart' --yes", "feedback 't1 crashes on an empty cart' --yes")
    seen("feedback --about bob 'Bob asks too many questions' --yes", "feedback --list", "feedback --system")
    seen("backlog", "backlog show t1", "backlog show t2", "backlog list --system")
    seen("backlog edit t2 --title Test", "backlog reorder t2 --last", "backlog remove s1 --system")
    hold("plans' json", seen)


def test_the_json_of_skills(bob, repo, model, seen):
    """The model's answer is model-written."""
    ours, bugs, tests = repo.root / ".ai/skills", "reproduce-a-bug-first", "tests-that-can-fail"
    seen(f"skills add {tests}")
    write(ours, {"red.md": "Start with a red test.\n", "money.md": "Use cents.\n", "photo.md": b"\0\xff"})
    write(ours, {"deploy.md": "Run API_TOKEN=abc123def456ghi789 deploy\n", "time.md": "Use UTC.\n"})
    overlaps = [{"first": "repository:red", "second": f"bank:{bugs}", "keep": "first"}]
    additions = [{"skill": f"repository:{name}"} for name in ("deploy", "money", "time")]
    model.script(Call({"overlaps": overlaps, "gaps": [{"skill": "bank:invented"}], "additions": additions}))
    first = seen("skills reconcile", code=3)["proposals"][0]["id"]
    seen("skills", "skills list", f"skills show {first}", "skills approve money", "skills reject --all")
    seen("skills keep deploy", "skills remove money")
    write(ours, {f"{tests}/SKILL.md": "Mine."})
    seen(f"skills add {tests}", f"skills keep {tests}", code=3)
    seen(f"skills keep {tests} --force")
    write(ours, {f"{tests}/SKILL.md": "Mine again."})
    seen(f"skills add {tests} --force")
    hold("skills' json", seen)
