"""The conversation in a real terminal."""

import os
import pty
import select
import subprocess

import pytest

from support.bob import eventually


class Screen:
    def __init__(self, bob):
        self.keys, device = pty.openpty()
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = subprocess.Popen(["bob"], stdin=device, stdout=device, stderr=device, env=environment)
        bob.started.append(self.process)
        self.unread = ""

    def expect(self, text):
        def shown():
            if select.select([self.keys], [], [], 0)[0]:
                self.unread += os.read(self.keys, 65536).decode(errors="replace")
            return text in self.unread

        eventually(shown)
        self.unread = self.unread.partition(text)[2]

    def type(self, text):
        self.expect("You:")
        os.write(self.keys, text.encode())


@pytest.mark.slow
def test_a_model_is_offered_and_remembered_and_a_tower_is_built(bob, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    screen = Screen(bob)
    screen.expect("openai:")
    os.write(screen.keys, b"\r")
    for said, answer in [("build a tower\r", "How big"), ("small brick\r", "Shall I go ahead"), ("yes\r", ".schem")]:
        screen.type(said)
        screen.expect(answer)
    screen.type("\x04")
    assert screen.process.wait(60) == 0
    assert bob("model")["model"] == "none"
