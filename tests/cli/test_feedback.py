"""`bob feedback`, as a user runs it."""

import io
import os
import pty
import select
import subprocess
import sys

import pytest

from bobcrew.workshops.software.feedback import consulting, hearing, records
from bobcrew.workshops.software.feedback.points import Board
from support.bob import Repository, eventually
from support.model_server import Call, Refusal

OWN = {"pyproject.toml": '[project]\nname = "bobcrew"\n'}


def backlog(bob, *flags):
    return [(task["id"], task["status"], task["title"]) for task in bob("backlog", "list", *flags)["tasks"]]


def point(quote, change, **fields):
    return {"quotes": [quote], "about": "project", "sentiment": "complaint", "change": change, **fields}


@pytest.mark.slow
def test_a_change_waits_for_approval_and_is_paid_for_and_applied_once(bob, repo, model, home):
    bob("backlog", "add", "Add the export")
    said = "The export needs a header row. Search is slow. Bob asks too many questions."

    def answer(_):
        with home.store.read() as session:
            assert records.recent(session, None, 1)[0].text == said
        points = [
            point("the export needs a header row.", "note", tasks=["t1", "t9"], details="Name the columns."),
            point("Search is slow.", "add", title="Speed up search", after=["t1"], milestone="Speed", first=True),
            point("Bob asks too many questions.", "add", about="bob", title="Ask less of src/x.py", details="def x"),
        ]
        return Call({"points": points})

    model.script(answer)
    waiting = bob("feedback", said, code=3)
    assert [(change["action"], change["backlog"]) for change in waiting["changes"]] == [
        ("note", "project"),
        ("add", "project"),
        ("add", "system"),
    ]
    assert (waiting["options"], waiting["links"], len(waiting["vetoes"])) == (["apply", "discard"], ["t1"], 2)
    assert "before: t1  todo  Add the export" in waiting["error"]
    assert "pull request" in waiting["error"]
    assert "t1  todo  Add the export" in model.prompt(0)
    assert (backlog(bob), backlog(bob, "--system")) == ([("t1", "todo", "Add the export")], [])

    assert bob("feedback", said, "--yes")["applied"]
    assert bob("feedback", *said.split(), "--yes")["repeated"]
    assert backlog(bob) == [("t2", "todo", "Speed up search"), ("t1", "todo", "Add the export")]
    [filed] = bob("feedback", "--system")["tasks"]
    assert (filed["title"], filed["details"]) == (
        "Bob asks too many questions",
        "The user said:\n> Bob asks too many questions.",
    )
    assert bob("backlog", "show", "t1")["feedback"] == [{"id": "f1", "words": "The export needs a header row."}]
    [listed] = bob("feedback", "--list")["feedback"]
    assert (listed["text"], listed["status"], listed["links"], listed["sentiment"]) == (
        said,
        "applied",
        ["t1", "t2"],
        -1,
    )


@pytest.mark.parametrize("answer", [Refusal(401), Call({"points": []})], ids=["failure", "nothing"])
def test_the_rules_read_what_a_model_did_not(bob, repo, model, answer):
    model.script(answer)
    assert bob("feedback", "Search crashes on an empty query", "--yes")["read_by"] == "rules"
    assert backlog(bob) == [("t1", "todo", "Search crashes on an empty query")]


def test_a_models_follow_ups_are_limited(model, home):
    longest = "x" * consulting.MAX_QUESTION_CHARACTERS
    model.script(Call({"questions": [" ", f"{longest}x", longest, "Where?", "Where?", "When?", "Why?"]}))
    row = records.Feedback(answers=[{"text": "It is odd"}], given={})
    assert consulting.follow_ups(home, row, Board()) == [longest, "Where?", "When?"]


def test_a_task_that_changed_since_it_was_shown_is_shown_again(bob, repo):
    bob("backlog", "add", "Add the export")
    first = bob("feedback", "drop t1", code=3)
    bob("backlog", "edit", "t1", "--title", "Add the import")
    second = bob("feedback", "drop t1", "--yes", code=3)
    assert second["question"] != first["question"]
    assert "Add the import" in second["error"]
    assert len(backlog(bob)) == 1
    bob("answer", second["question"], "discard")
    assert (len(backlog(bob)), bob("feedback", "--list")["feedback"][0]["status"]) == (1, "discarded")
    bob("feedback", "--resume", "f1", "--yes")
    assert backlog(bob) == []
    assert "has been applied" in bob("feedback", "--resume", "f1", code=2)["error"]


def test_an_unclear_subject_is_asked_about_and_about_overrides(bob, repo, monkeypatch):
    asked = bob("feedback", "The commit messages are too long", code=3)
    assert asked["options"] == ["project", "bob", "discard"]
    bob("answer", asked["question"], "bob")
    bob("feedback", "Bob is too slow", code=3)
    assert bob("feedback", "Bob is too slow", "--about", "project", "--yes")["about"] == "project"
    assert backlog(bob, "--system") == [("s1", "todo", "The commit messages are too long")]
    assert backlog(bob) == [("t1", "todo", "Bob is too slow")]
    monkeypatch.setenv("BOB_ASK__OPTIONS", "3")
    assert bob("feedback", "The backlog is hard to read", code=3)["options"] == ["apply", "discard"]


def test_praise_changes_nothing_and_a_hint_makes_no_task(bob, repo, home):
    from bobcrew.workshops.software.learning import hints

    bob("backlog", "add", "Add the export")
    praise = bob("feedback", "The export works well, thanks")
    assert (praise["changes"], praise["links"], praise["sentiment"]) == ([], ["t1"], 1)
    [change] = bob("feedback", "Fewer agents at once, please", "--yes")["changes"]
    assert (change["action"], change["becomes"]) == ("hint", "fewer agents, for this repository")
    with home.store.read() as session:
        assert [str(row.hint) for row in hints.bearing_on(session, 1, None)] == ["fewer agents"]
    assert (len(backlog(bob)), backlog(bob, "--system")) == (1, [])


def test_input_that_cannot_be_taken_is_refused_and_a_pipe_is_read_however_it_was_saved(bob, home, monkeypatch):
    assert "bob feedback -" in bob("feedback", code=3)["error"]
    for arguments in ([" "], ["slow", "--about", "project"], ["slow", "--yse"], ["x" * (hearing.MAX_CHARACTERS + 1)]):
        bob("feedback", *arguments, code=2)
    assert bob("feedback", "--list")["feedback"] == []
    bob("feedback", "x" * hearing.MAX_CHARACTERS, code=3)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Trop lent\r\n  à l'init\r\n".encode("utf-16"))))
    piped = bob("feedback", "-", "--yes")
    assert (piped["text"], piped["about"]) == ("Trop lent\n  à l'init", "bob")
    bob("backlog", "remove", "s1", "--system")
    assert backlog(bob, "--system") == []


@pytest.mark.slow
def test_tasks_on_bob_run_once_in_its_own_repository(bob, repo, crew, tmp_path):
    bob("feedback", "Bob is slow", "--yes")
    assert backlog(bob) == []
    for name in ("own", "clone"):
        bob.folder = Repository.create(tmp_path / name, OWN | {"README.md": name}).root
        bob("init")
    assert backlog(bob) == []
    bob.folder = tmp_path / "own"
    bob("init")
    assert backlog(bob) == [("t1", "todo", "Bob is slow")]
    bob("feedback", "t1 is a great idea")
    crew.script("Bob is slow", "touch quicker")
    bob("sprint", "run")
    assert "> t1 is a great idea" in crew.prompt("Bob is slow", 1)
    bob.folder = repo.root
    bob("feedback", "Bob talks too much", "--yes")
    filed = bob("feedback", "--system")["tasks"]
    assert [(task["task"], task["status"]) for task in filed] == [("t1", "done"), ("t2", "todo")]

    (tmp_path / "own" / ".git").rename(tmp_path / "deleted")
    assert bob("feedback", "--system")["tasks"][1]["repository"] == str(tmp_path / "clone")


class Terminal:
    def __init__(self, bob, *arguments):
        self.keys, device = pty.openpty()
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        streams = {"stdin": device, "stdout": device, "stderr": device}
        self.process = subprocess.Popen(["bob", *arguments], cwd=bob.folder, env=environment, **streams)
        bob.started.append(self.process)
        self.unread = ""

    def expect(self, text):
        def shown():
            if select.select([self.keys], [], [], 0)[0]:
                self.unread += os.read(self.keys, 65536).decode(errors="replace")
            return text in self.unread

        eventually(shown)
        self.unread = self.unread.partition(text)[2]

    def answer(self, question, text):
        self.expect(question)
        # A prompt switches bracketed paste on when it is ready.
        self.expect("\x1b[?2004h")
        os.write(self.keys, f"{text}\r".encode())


@pytest.mark.slow
def test_an_interview_that_was_cut_short_goes_on_in_a_terminal(bob, repo, home):
    from bobcrew.workshops.software import repository

    bob("backlog", "add", "Add the export")
    with home.store.write() as session:
        begun = hearing.begin(session, repository.Repository(repo.root), None, None)
    hearing.hear(home, begun, {"topic": "works", "question": "What works well?", "text": "the colours"})
    terminal = Terminal(bob, "feedback")
    terminal.expect("the colours")
    wrong = "Search crashes on an empty query. It has done so ever since the very first release. Smaller milestones"
    terminal.answer("What is wrong, or missing?", wrong)
    eventually(lambda: "Search crashes" in bob("feedback", "--list")["feedback"][0]["text"])
    terminal.answer("What matters most now?", "the crash")
    terminal.answer("first in line", "y")
    assert terminal.process.wait(60) == 0
    assert [change["action"] for change in bob("feedback", "--list")["feedback"][0]["changes"]] == ["add", "hint"]
    assert [title for _, _, title in backlog(bob)] == ["Search crashes on an empty query", "Add the export"]
