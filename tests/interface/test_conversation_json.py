import pytest

from bobcrew.crew.chats import Chat
from support import writing
from support.snapshot import hold

pytestmark = pytest.mark.slow


def test_the_json_of_the_conversation(bob, home, model, seen, tmp_path):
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
    with home.store.write() as session:
        for chat in "56":
            session.add(Chat(room=f"telegram_{chat}", channel="telegram", id=chat, person=chat, thread={}, heard=0))
    for chat in "56":
        bob("reminders", "add", "every day at 9am", "call", "--room", f"telegram_{chat}")
    for line in ("channel list", "channel revoke telegram 5", "channel remove telegram", "service install --dry-run"):
        bob(*line.split())
    hold("conversation's json", seen)


def test_the_json_of_requests_and_rooms(bob, seen):
    (bob.folder / "notes.txt").write_text("Round.")
    (bob.folder / "replies.jsonl").write_text('{"text": "yes"}\n')
    seen("say 'build a small minecraft well'", "project status")
    seen("say 'you choose the rest'", "say 'make it taller'", "project log", "project brief")
    seen("'make it wider'", code=3)
    room = seen("say 'yes' --file notes.txt")["room"]
    seen("say yes", "room", f"peek {room}", "room show", "room export", "room export --out room.jsonl")
    seen("room export --out room.jsonl", "route replies.jsonl --reply")
    seen("say 'build a tower defence game' --room shed")
    seen("'build a tower defence game' --room barn", code=3)
    seen("room show nowhere", code=2)
    hold("requests' json", seen)


def test_the_json_of_bots_memories_and_reminders(bob, seen):
    seen("bots", "memory add blue", "memory add green --replaces 1", "memory add black tea", "memory add mint tea")
    seen("memory")
    seen("reminders add 'every day at 9' call Ann", "reminders add tomorrow call Bea", "reminders")
    seen("reminders cancel call", "memory forget tea", code=3)
    seen("reminders cancel --all")
    hold("crew's json", seen)
