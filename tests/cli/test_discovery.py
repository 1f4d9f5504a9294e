"""`bob next` in a repository that has code and no documents. The model's answers here are model-written."""

import json
import re
import shutil
import tarfile

import pytest

from support import tools
from support.bob import Repository, eventually
from support.hosted import hosted
from support.model_server import Call, Refusal
from support.repeats import long

pytestmark = pytest.mark.slow
ARCHITECTURE, KNOWLEDGE, DEBT = DOCUMENTS = ("docs/architecture.md", ".ai/knowledge.md", "docs/technical-debt.md")
CODE = {"cart.py": "def total(prices):\n    return sum(prices)  # FIXME: round it\n"}
ANALYSIS = {
    "overview": "It adds up prices. The tax is in `tax.py`.",
    "knowledge": ["Prices are plain numbers (`cart.py:1`)."],
    "debt": [
        {"title": "Use whole cents", "severity": "high", "references": ["cart.py:2"]},
        {"title": "Mend the far line", "references": ["cart.py:3"]},
    ],
}


@pytest.fixture
def shop(bob, repo):
    repo.commit(CODE)
    bob("init", "--check", "true")
    return repo


def reasons(bob):
    return json.dumps(bob("why").json)


def test_the_documents_land_on_a_context_branch_and_then_bob_asks(bob, shop, model):
    (shop.root / "cart.py").write_text("edited, and not committed")
    files, inner, head = shop.checkout_state()
    placeholder = files.pop(shop.root / ARCHITECTURE)
    model.script(Call(ANALYSIS))

    asked = bob("next", code=3)

    assert (asked["options"], asked["dropped"], asked["unpriced_calls"]) == (["debt", "feature"], 2, 1)
    assert "Add the first tests" in asked["trade_offs"]["debt"]
    assert "2 high-severity items" in asked["trade_offs"]["feature"]
    assert [item["references"] for item in asked["debt"][:3]] == [["cart.py:1"], ["cart.py:2"], ["cart.py:2"]]
    assert (asked["branch"], asked["step"], asked["next"]) == (f"bob/context-{asked['id']}", "discover", "merge")
    assert set(shop.git("diff", "--name-only", "main", asked["branch"]).split()) == set(DOCUMENTS)
    written = "".join(shop.git("show", f"{asked['branch']}:{path}") for path in DOCUMENTS)
    assert all(words in written for words in ("It adds up prices.", "Prices are plain", "`FIXME: round it`"))
    assert not re.search("tax.py|far line|edited", written + model.prompt(0))
    assert all(words in reasons(bob) for words in ("no file 'tax.py'", "no line 3"))
    assert shop.checkout_state() == (files, inner, head)
    assert [path.read_bytes() for path in (bob.home / "backups").rglob("architecture.md")] == [placeholder]
    assert bob("status")["next"] == "merge"

    shop.git("merge", asked["branch"])
    assert bob("status")["state"] == "existing_with_docs"
    assert bob("next", code=3)["question"] == asked["question"]
    bob("answer", asked["question"], "export the cart as CSV")
    assert bob("status")["next"] == "plan"


def test_with_no_model_or_agent_and_failing_checks_it_writes_what_code_measured(bob, repo):
    hook = repo.root / ".git/hooks/commit-msg"
    repo.commit(CODE | {KNOWLEDGE: "\ufeff# Ours\r\n\r\nKeep it small.\r\n"})
    hook.write_text('#!/bin/sh\ngrep -q "^docs: " "$1"\n')
    hook.chmod(0o755)
    bob("init", "--check", "exit 7")
    (repo.root / ARCHITECTURE).write_text("# My draft\n")

    ran = bob("next", "--yes")

    assert (ran["author"], ran["debt"][0]["title"], ran["cost_usd"]) == (None, "Make the checks pass", 0)
    assert all("only what code measured" in repo.git("show", f"{ran['branch']}:{path}") for path in DOCUMENTS)
    assert repo.git("diff", "--numstat", "main", ran["branch"], "--", KNOWLEDGE).split()[1] == "0"
    assert (repo.root / ARCHITECTURE).read_text() == "# My draft\n"
    assert f"uncommitted text in `{ARCHITECTURE}`" in bob.text("jobs", "show", ran["id"]).out
    bob("answer", ran["question"], "debt")
    tasks = [task for task in bob("backlog", "list")["tasks"] if task["status"] == "todo"]
    assert [task["title"] for task in tasks] == [item["title"] for item in ran["debt"]]
    assert ({task["milestone"] for task in tasks}, "cart.py:2" in tasks[2]["details"]) == ({"Technical debt"}, True)


def test_a_model_that_is_down_is_an_error_and_a_useless_answer_is_declared(bob, shop, model, monkeypatch):
    model.script(Refusal(400), "No.", "Still no.")
    failed = bob("next", code=1)
    assert (failed["branch"], "HTTP 400" in failed["error"]) == (None, True)
    assert (bob("backlog", "list")["tasks"], bob("status")["next"]) == ([], "discover")
    assert (shop.root / ARCHITECTURE).exists()

    monkeypatch.setenv("BOB_ASK__OPTIONS", "3")
    ran = bob("next")
    assert "gave no usable answer" in shop.git("show", f"{ran['branch']}:{ARCHITECTURE}")
    assert (ran["question"], ran["answer"], "ask.options is 3" in reasons(bob)) == (None, "debt", True)
    assert len(bob("backlog", "list")["tasks"]) == 1 + len(ran["debt"])


def test_an_agent_stands_in_once_though_bob_is_killed_and_a_hook_refuses(bob, shop, tmp_path):
    shop.commit({".env": "A=1\n"})
    (tmp_path / "answer").write_text(json.dumps(ANALYSIS))
    hook, seen, held = shop.root / ".git/hooks/pre-commit", tmp_path / "seen", tmp_path / "held"
    hook.write_text(f"#!/bin/sh\ntest -e {held} && exit 1\ntouch {held}; sleep 60\n")
    hook.chmod(0o755)
    running = bob.start("next", "--agent", f"command:ls -a >> {seen}; rm cart.py; cat {tmp_path / 'answer'}")
    eventually(held.exists)
    running.kill()
    running.wait()

    assert bob("resume", "continue", code=3)["options"] == ["continue", "keep"]
    hook.unlink()
    ran = bob("next", "continue")

    assert (ran["author"], ran["options"]) == ("the command agent", ["debt", "feature"])
    assert (seen.read_text().count("cart.py"), ".env" in seen.read_text()) == (1, False)
    assert "cart.py" in shop.files(ran["branch"])


@pytest.mark.parametrize("refused", [False, *long(True)])
def test_on_a_forge_it_is_one_context_pull_request_unless_a_check_objects(bob, repo, tmp_path, monkeypatch, refused):
    repo.commit(CODE | {".bob/config.toml": f'checks = ["test ! -e {DEBT if refused else "nothing"}"]'})
    with hosted("github", repo, tmp_path, monkeypatch) as site:
        ran = bob("next", "--yes", code=int(refused))
        assert site.stack() == [(ran["branch"], "main", "open")] * (not refused)
    assert [pull["kind"] for pull in ran["pull_requests"]] == ["context"] * (not refused)
    assert (DEBT in repo.files(ran["branch"]), len(ran["tasks"]), ran["next"]) == (True, 1, "merge")


def test_it_refuses_before_any_job_what_it_could_not_read_or_write(bob, repo):
    (repo.root / "cart.py").write_text(CODE["cart.py"])
    (repo.root / ".ai").symlink_to("..")
    bob("init")
    assert "Commit your code" in bob("next", code=3)["error"]
    repo.commit({})
    assert ".ai, which is not a plain folder" in bob("next", code=3)["error"]
    assert bob.jobs() == []


def inflection(folder):
    with tarfile.open(next(tools.need("sdist").glob("*.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")
    debt = {
        "title": "Return an empty word from camelize unchanged",
        "severity": "high",
        "problem": "`camelize('', False)` raises an IndexError, as it reads the first letter.",
        "references": ["inflection/__init__.py:168"],
    }
    mend = r"sed -i 's/string\[0\].lower()/string[:1].lower()/' inflection/__init__.py"
    proof = "printf '\\n\\ndef test_empty() -> None:\\n    assert not inflection.camelize(\"\", False)\\n'"
    return next(folder.iterdir()), debt, f"{mend}; {proof} >> test_inflection.py", "python -m pytest -q"


def pend(folder):
    shutil.copytree(tools.need("node_package") / "node_modules/pend", folder)
    debt = {
        "title": "Let Pend be called without new",
        "severity": "high",
        "problem": "`Pend()` sets its fields on the global object, and returns nothing.",
        "references": ["index.js:3"],
    }
    mend = "sed -i '3a\\  if (!(this instanceof Pend)) return new Pend();' index.js"
    return folder, debt, f"{mend}; echo 'assert(Pend() instanceof Pend);' >> test.js", "npm test"


@pytest.mark.timeout(300)
@pytest.mark.parametrize("package", [inflection, *long(pend)])
def test_a_real_package_goes_from_bob_next_to_a_finished_sprint(bob, crew, model, tmp_path, package):
    root, debt, work, check = package(tmp_path / "package")
    repo, bob.folder = Repository.create(root, {}), root
    assert bob("next", "--yes")["step"] == "init"
    # The package is older than the type checker that its settings would add as a check.
    bob("init", "--check", check)
    bob("hints", "set", "1 task per milestone")
    model.script(Call({"overview": "A small library.", "debt": [debt]}))
    asked = bob("next", code=3)
    path, line = debt["references"][0].split(":")
    assert json.dumps(f"{line}: {(root / path).read_text().splitlines()[int(line) - 1]}")[1:-1] in model.prompt(0)

    assert bob("next", "merge")["state"] == "existing_with_docs"
    assert bob("next", "debt")["next"] == "sprint"
    crew.script(debt["title"], work)
    model.script(Call({"learned": ["The fix came with a test."]}))
    ran = bob("next", "--yes")

    assert [(task["title"], task["status"]) for task in ran["tasks"]] == [(debt["title"], "done")]
    assert (ran["checks"], ran["next"]) == ([check], "merge")
    assert repo.git("rev-parse", f"{ran['branch']}^") == asked["commit"]
    assert path in repo.git("diff", "--name-only", "main", ran["branch"])
    assert all(words in crew.prompt(debt["title"], 1) for words in ("A small library.", debt["references"][0]))
