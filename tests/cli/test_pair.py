"""`bob pair`, driven in a real terminal."""

import os
import shlex
import socket
import sys
import termios
import time
from pathlib import Path

import psutil
import pytest

from support import agents
from support.bob import eventually
from support.model_server import Call, Slow
from support.terminal import Sitting

AGENT = """
import os, select, signal, subprocess
signal.signal(signal.SIGINT, lambda *_: os.write(1, b"caught Ctrl-C\\n"))
signal.signal(signal.SIGWINCH, lambda *_: os.write(1, b"%d columns\\n" % os.get_terminal_size().columns))
print("foreground:", os.tcgetpgrp(0) == os.getpgrp(), "on", os.environ["BOB_TASK"], "as", os.getpid())
def ask():
    print("agent> ", end="", flush=True)
    # Python would leave a signal that comes just before a blocking read unhandled until the read ends.
    while not select.select([0], [], [], 0.05)[0]:
        pass
    return input()
while (line := ask()) != "bye":
    subprocess.run(line, shell=True)
import tty
tty.setraw(0)
"""
SERVER = """
import os, socket
log = open("server.log", "w")
with socket.create_server(("127.0.0.1", int(os.environ["PORT"]))) as server:
    print("serving", flush=True)
    while True:
        with server.accept()[0] as client:
            client.sendall(open("README.md", "rb").read())
"""
PROMPT = "agent> "


def python(folder, name, source):
    (folder / name).write_text(source)
    return shlex.join([sys.executable, "-S", str(folder / name)])


def served(port):
    try:
        with socket.create_connection(("127.0.0.1", port)) as client:
            return client.recv(1000).decode()
    except OSError:
        return None


@pytest.fixture
def preview(repo, tmp_path, monkeypatch):
    """The command of a server. The repository has a check, and its agent runs each line that is typed."""
    repo.commit(
        {
            ".bob/config.toml": 'checks = ["! grep -r broken README.md"]\nsetup = "echo ready > ready.txt"\n',
            "AGENTS.md": "Greetings are in lower case.\n",
            "tests/acceptance/promise.txt": "Kept.\n",
        }
    )
    monkeypatch.setenv("BOB_AGENT", f"command:{python(tmp_path, 'agent.py', AGENT)}")
    return f"{python(tmp_path, 'server.py', SERVER)}; echo ended"


def test_without_a_terminal_nothing_is_made(bob, preview):
    assert "needs a terminal" in bob("pair", "Design the greeting", code=3)["error"]
    assert (bob.jobs(), bob("backlog", "list")["tasks"]) == ([], [])
    assert "1 to" in bob("pair", " ", code=2)["error"]


@pytest.mark.slow
def test_work_that_fails_the_gates_goes_back_to_the_agent_and_then_lands(bob, repo, preview):
    bob("backlog", "add", "Add a --debug flag")
    bob("backlog", "add", "Design the greeting")
    before, at = repo.checkout_state(), Sitting(bob, "pair", "--preview", preview, "--json")
    at.expect("Chose t2 .* It is design")
    port, log = at.expect(r"runs at http://127.0.0.1:(\d+). Its log: (.*)\r").groups()
    at.expect("foreground: True on Design the greeting")
    at.reply(PROMPT, 'cat "$BOB_CONTEXT" ready.txt; echo broken > README.md')
    at.expect(r"(?s)person at the keyboard.*lower case.*Your task: Design the greeting.*already running.*ready")
    at.expect(PROMPT)
    at.press("\x03")
    at.expect("caught Ctrl-C")
    termios.tcsetwinsize(at.keys, (30, 77))
    at.expect("77 columns")
    assert served(int(port)) == "broken\n"
    at.press("bye\r")
    at.expect("(?s)was not accepted.*    broken")
    assert served(int(port)) is None
    at.reply(r"\[keep\]", "perhaps")
    at.reply(r"\[keep\]", "back")
    port = at.expect(r"127.0.0.1:(\d+)")[1]
    at.reply(PROMPT, 'tail -n 12 "$BOB_CONTEXT"; echo hello > README.md; touch new.txt; git commit -qam Mine')
    at.reply(f"(?s)<output>.*broken.*{PROMPT}", "bye")
    at.expect(r"(?s)New files: new.txt\..*Left out of the commit: server.log")
    ran = at.ends(0)

    assert (ran["mode"], ran["cost_usd"], ran["unpriced_calls"]) == ("pair", None, 2)
    assert repo.git("diff", "--name-only", "main", ran["branch"]).split() == ["README.md", "new.txt"]
    assert repo.git("log", "--format=%s", f"main..{ran['branch']}") == "Design the greeting"
    assert "server.log" in repo.files(f"refs/bob/saved/{ran['id']}/with-preview-files-t2")
    assert (served(int(port)), Path(log).read_text().count("serving\n"), repo.checkout_state()) == (None, 2, before)
    journal = bob("sprint", "journal")["journal"]
    assert all(words in journal for words in ("Pairing session.", "was not accepted", "passed the gates", "unknown"))
    rows = [(task["status"], task["recommended"]) for task in bob("backlog", "list")["tasks"]]
    assert rows == [("todo", "sprint"), ("done", None)]


@pytest.mark.slow
def test_a_killed_or_hung_up_session_goes_on_in_its_worktree_and_only_in_a_terminal(bob, repo, preview):
    at = Sitting(bob, "pair", "Say hello", "--preview", preview)
    port, agent = int(at.expect(r"127.0.0.1:(\d+)")[1]), psutil.Process(int(at.expect(r" as (\d+)\r")[1]))
    at.reply(PROMPT, "echo hello > README.md; trap '' HUP; sleep 600 & echo left $!.")
    stray = psutil.Process(int(at.expect(r"left (\d+)\.")[1]))
    at.process.kill()
    eventually(lambda: served(port) is None)
    job = bob("status")["interrupted"]
    assert all(not process.is_running() or process.status() == "zombie" for process in (agent, stray))
    assert "needs you at a terminal" in bob("resume", "continue", code=3).err

    at = Sitting(bob, "resume", "continue")
    port = int(at.expect(r"127.0.0.1:(\d+)")[1])
    at.expect(PROMPT)
    assert served(port) == "hello\n"
    at.hang_up()
    at.process.wait(60)
    assert (served(port), bob("status")["interrupted"]) == (None, job)

    at = Sitting(bob, "pair", "--preview", "echo no such script; exit 7", "--json")
    at.expect(r"ended at once, with exit code 7.*\s+no such script")
    at.reply(PROMPT, "bye")
    ran = at.ends(0)
    assert (ran["id"], repo.git("show", f"{ran['branch']}:README.md")) == (job, "hello")


@pytest.mark.slow
def test_kept_work_is_gone_on_from_and_a_protected_change_waits_for_approval(bob, repo, preview):
    bob("backlog", "add", "Reword the promise")
    at = Sitting(bob, "pair", "--json")
    at.reply(r"(?s)t1: Reword.*\[t1\]", "reword THE promise")
    at.reply(PROMPT, "echo broken > README.md; echo Held. > tests/acceptance/promise.txt")
    at.reply(PROMPT, "bye")
    at.reply(r"\[keep\]", "")
    assert at.ends(1)["branch"] is None
    bob("backlog", "edit", "t1", "--reopen")
    assert "`bob pair t1`. It has failed before" in bob.text("backlog", "show", "t1").out

    at = Sitting(bob, "pair", "T1", "--agent", os.environ["BOB_AGENT"] + " other", "--json")
    at.reply(PROMPT, 'cat "$BOB_CONTEXT"; git checkout -q HEAD README.md')
    at.reply(f"(?s)What failed before.*Earlier work.*{PROMPT}", "bye")
    at.reply(r"(?s)bob approve t1.*\[keep\]", "k")
    assert at.ends(1)["tasks"][0]["status"] == "blocked"
    assert bob("sprint", "run", code=3)["approvals"] == ["t1"]
    assert repo.git("diff", "--name-only", "main", bob("approve")["branch"]) == "tests/acceptance/promise.txt"


@pytest.mark.slow
def test_discarded_work_is_saved_and_no_change_leaves_the_task_open(bob, repo, preview):
    at = Sitting(bob, "pair", "Say hello", "--agent", "command:echo broken > README.md", "--json")
    at.reply(r"\[keep\]", "discard")
    assert repo.git("show", f"{at.ends(1)['tasks'][0]['saved']}:README.md") == "broken"
    stashing = "command:echo aside > README.md; git stash -q"
    at = Sitting(bob, "pair", "--agent", stashing, "--json")
    assert repo.git("show", at.expect(r"kept at (\S+)\r")[1] + ":README.md") == "aside"
    ran = at.ends(1)
    assert (ran["branch"], ran["tasks"][0]["id"], bob("backlog", "show", "t1")["status"]) == (None, "t1", "todo")
    assert "no task 't9'" in Sitting(bob, "pair", "t9", "--json").ends(2)["error"]
    sprint = bob("sprint", "run", "--agent", "command:touch hello")
    assert 'recommended for "Say hello". It has failed before' in sprint.err


@pytest.mark.long
def test_the_builtin_agent_talks_line_by_line(bob, repo, preview, model):
    model.script(
        Slow("Counting.\n" * 6000, 0.05), Call({"path": "hi.txt", "content": "hi\n"}, "write_file"), "Written.", "Yes."
    )
    model.script(Call({"learned": ["Be brief."]}))
    at = Sitting(bob, "pair", "Say hello", "--agent", "builtin", "--json")
    at.reply("You: ", "count")
    eventually(lambda: model.requests)
    at.press("\x03")
    at.reply(r"Stopped.\s+You: ", "write it")
    at.reply(r"Written.\s+You: ", "sure?")
    at.expect(r"Yes.\s+You: ")
    at.press("\x04")
    assert "hi.txt" in repo.files(at.ends(0)["branch"])
    assert model.prompt(3).count("Greetings are in lower case") == 1


@pytest.mark.long
@pytest.mark.timeout(300)
def test_claude_code_gets_the_context_and_keeps_its_conversation(bob, repo, preview, server, monkeypatch):
    agents.aim("claude", server, monkeypatch)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_TERMINAL_TITLE", "1")
    approved = {"approved": [server.key], "rejected": []}
    agents.configure(".claude.json", {"hasCompletedOnboarding": True, "customApiKeyResponses": approved})
    agents.configure(".claude/settings.json", {"permissions": {"allow": ["Bash"], "defaultMode": "acceptEdits"}})
    server.script(Call({"command": "echo broken > README.md"}, "Bash"), "Scrawled.")
    server.script(Call({"command": "echo hello > README.md"}, "Bash"), "Mended.")
    at = Sitting(bob, "pair", "Say hello", "--agent", "claude", "--json")
    at.expect(r"enter\s+to\s+confirm")
    # The dialog takes no answer in its first moments.
    time.sleep(3)
    at.press("\x1b[B")
    # It may redraw the pointer alone. On any choice but yes, it would leave.
    at.reply(r"\u276f", "")
    at.reply("Scrawled", "/exit")
    at.reply(r"\[keep\]", "back")
    at.reply("Mended", "/exit")
    assert repo.git("show", f"{at.ends(0)['branch']}:README.md") == "hello"
    assert "Greetings are in lower case" in server.prompt(0)
    assert all(words in server.prompt(-1) for words in ("Scrawled", "was not accepted"))


@pytest.mark.long
def test_a_hook_can_have_another_subject_and_a_killed_agents_work_does_not_land_unasked(bob, repo, preview):
    hook = repo.root / ".git/hooks/commit-msg"
    hook.write_text('#!/bin/sh\ngrep -q ^feat: "$1" || { echo start with feat; exit 1; }\n')
    hook.chmod(0o755)
    at = Sitting(bob, "pair", "Say hello", "--json")
    at.reply(PROMPT, "echo hello > README.md; stty raw; kill -9 $PPID")
    at.reply(r"(?s)ended by signal 9.*\[keep\]", "back")
    at.reply(PROMPT, "bye")
    at.reply(r"(?s)start with feat.*\[keep\]", "back")
    at.reply(PROMPT, "bye")
    at.reply("Commit subject", "feat: say hello")
    assert repo.git("log", "-1", "--format=%s", at.ends(0)["branch"]) == "feat: say hello"
